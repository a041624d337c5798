const PAUSE_MS = 300; // in the typing, after which the text is sent

export default function ({ parentElement: root, data, setStateValue }) {
  const box = root.querySelector("textarea");
  root.querySelector("label").textContent = data.label;
  if (box.sent === undefined) box.value = box.sent = data.text;

  function send() {
    clearTimeout(box.sending);
    if (box.value !== box.sent) setStateValue("text", (box.sent = box.value));
  }

  box.onblur = send;
  box.oninput = () => {
    clearTimeout(box.sending);
    box.sending = setTimeout(send, PAUSE_MS);
  };
  window.onbeforeunload = (event) => {
    if (box.isConnected && box.value !== box.sent) (send(), event.preventDefault());
  };
}

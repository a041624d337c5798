const SEND_MS = 90; // between reports during a drag
const REST_MS = 200; // while a film follows the thumb, the rest of the page waits until it rests
const RESEND_MS = 3000; // a report may be lost while the page is drawn for another reason
const HOLD_MS = 500; // after a touch, frames already on their way must not pull the thumb back

export default function ({ parentElement: root, data, setTriggerValue }) {
  const slider = root.querySelector("input");
  const share = (position) => `${(100 * position) / Math.max(data.labels.length - 1, 1)}%`;

  function paint() {
    root.querySelector(".step").textContent = slider.ariaValueText = data.labels[slider.value];
    root.querySelector(".health").style.visibility = +slider.value === data.position ? "" : "hidden";
    slider.style.setProperty("--shown", share(slider.value));
  }

  function follow() {
    clearTimeout(slider.following);
    const idle = performance.now() - (slider.touched ?? -Infinity);
    const isAhead = slider.isConnected && window.seqlabFilm?.isAhead;
    if (+slider.value !== data.position && (slider.matches(":active") || idle < HOLD_MS || isAhead)) {
      slider.following = setTimeout(follow, SEND_MS);
      if (isAhead && Math.min(idle, performance.now() - slider.sent) > RESEND_MS) send(0);
    } else {
      slider.value = data.position;
    }
    paint();
  }

  function send(wait) {
    clearTimeout(slider.sending);
    slider.sending = setTimeout(() => {
      slider.sent = performance.now();
      if (slider.isConnected) setTriggerValue("wish", { position: +slider.value });
    }, wait);
  }

  slider.oninput = () => {
    slider.touched = performance.now();
    const film = window.seqlabFilm;
    const isHeld = film && (film.thumb !== null || slider.matches(":active")) && film.show(+slider.value);
    follow();
    send(isHeld ? REST_MS : Math.max(0, (slider.sent ?? 0) + SEND_MS - performance.now()));
  };
  slider.onchange = () => window.seqlabFilm?.isAhead && send(0);
  root.querySelector(".timeline").onpointermove = () => window.seqlabFilm?.fetch();

  for (const [name, { label, icon, help = "", disabled = false, wish }] of Object.entries(data.buttons)) {
    const button = root.querySelector(`.${name}`);
    // A press is lost if the text under the pointer is replaced before the release.
    if (button.textContent !== label) button.textContent = button.ariaLabel = label;
    Object.assign(button, { title: help, disabled });
    button.dataset.icon = icon;
    button.onclick = wish ? () => setTriggerValue("wish", wish) : () => (slider.stepUp(), slider.oninput());
  }

  root.querySelector(".pin").style.display = data.buttons.pin ? "" : "none";
  slider.max = data.labels.length - 1;
  slider.ariaLabel = data.name;
  slider.style.setProperty("--trained", share(data.trained));
  root.querySelector(".status").textContent = data.status;
  Object.assign(root.querySelector(".health"), { textContent: data.health?.label ?? "", title: data.health?.why ?? "" });
  root.querySelector(".health").classList.toggle("behind", !data.health?.leads);
  follow();

  // For the presenter. A remote control sends Page Up and Page Down.
  const move = (by) => (slider.stepUp(by), slider.oninput());
  const keys = { " ": () => root.querySelector(".play").onclick(), ArrowRight: () => move(1), ArrowLeft: () => move(-1) };
  Object.assign(keys, { PageDown: keys.ArrowRight, PageUp: keys.ArrowLeft });
  slider.listening?.abort(); // each bar has its own, so that one on its way out cannot silence its successor
  const listening = (slider.listening = new AbortController());
  const onKey = (event) => {
    if (!slider.isConnected) return listening.abort();
    if (!data.keys || !keys[event.key]) return;
    event.preventDefault();
    document.activeElement?.blur(); // or the key would also press the button that has the focus
    keys[event.key]();
  };
  addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
  const onStatus = ({ detail }) => (root.querySelector(".status").textContent = detail);
  addEventListener("seqlab-status", onStatus, { signal: listening.signal });
}

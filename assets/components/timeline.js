const SEND_MS = 90; // between reports during a drag
const HOLD_MS = 500; // after a touch, frames already on their way must not pull the thumb back

export default function ({ parentElement: root, data, setTriggerValue }) {
  const slider = root.querySelector("input");
  const share = (position) => `${(100 * position) / Math.max(data.labels.length - 1, 1)}%`;

  function paint() {
    root.querySelector(".step").textContent = slider.ariaValueText = data.labels[slider.value];
    slider.style.setProperty("--shown", share(slider.value));
  }

  function follow() {
    clearTimeout(slider.following);
    if (slider.matches(":active") || performance.now() - (slider.touched ?? -HOLD_MS) < HOLD_MS) {
      if (+slider.value !== data.position) slider.following = setTimeout(follow, SEND_MS);
    } else {
      slider.value = data.position;
    }
    paint();
  }

  slider.oninput = () => {
    const wait = Math.max(0, (slider.sent ?? 0) + SEND_MS - performance.now());
    slider.touched = performance.now();
    paint();
    clearTimeout(slider.sending);
    slider.sending = setTimeout(() => {
      slider.sent = performance.now();
      setTriggerValue("seek", { position: +slider.value });
    }, wait);
  };

  slider.max = data.labels.length - 1;
  slider.ariaLabel = data.name;
  slider.style.setProperty("--trained", share(data.trained));
  root.querySelector(".status").textContent = data.status;
  follow();
}

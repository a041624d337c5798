// Shows an SVG that the server has drawn, and reports which of its parts was pressed.
export default function ({ parentElement: root, data, setTriggerValue }) {
  const picture = root.querySelector(".picture");
  root.host.showFrame = ({ svg }) => picture.shown === svg || (picture.innerHTML = picture.shown = svg);
  root.host.showFrame(data);
  picture.role = "img";
  picture.ariaLabel = data.name;
  picture.onpointerdown = ({ target }) => {
    if (target.matches(".slur")) return target.classList.remove("slur");
    const part = target.closest("[data-pick]");
    if (part) setTriggerValue("pick", part.dataset.pick);
  };
}

// Shows an SVG that the server has drawn, and reports which of its parts was pressed.
export default function ({ parentElement: root, data, setTriggerValue }) {
  const picture = root.querySelector(".picture");
  if (picture.shown !== data.svg) picture.innerHTML = picture.shown = data.svg;
  picture.role = "img";
  picture.ariaLabel = data.name;
  picture.onpointerdown = ({ target }) => {
    if (target.matches(".slur")) return target.classList.remove("slur");
    const part = target.closest("[data-pick]");
    if (part) setTriggerValue("pick", part.dataset.pick);
  };
}

// Asks for the page's next frame once its run has moved, and shows the frames of a film. It only draws.
const GONE = 410; // the page has been drawn again, or is being drawn
const AGAIN_MS = 1500;
const BOX = "[data-testid=stElementContainer]";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function watch(address, signal, redraw) {
  while (!signal.aborted) {
    const reply = await fetch(address, { signal }).catch(() => null);
    if (signal.aborted || reply?.status === GONE) return;
    const { moved = true, status } = (await reply?.json().catch(() => null)) ?? {};
    if (signal.aborted) return;
    if (moved) {
      redraw();
      await pause(AGAIN_MS);
    } else {
      dispatchEvent(new CustomEvent("seqlab-status", { detail: status }));
    }
  }
}

// Vega moves the marks that it has much faster than it builds new ones.
function replaceRows(view, name, columns) {
  const fields = Object.keys(columns), rows = view.data(name), first = columns[fields[0]];
  if (rows.length !== first.length) {
    return view.data(name, first.map((_, n) => Object.fromEntries(fields.map((field) => [field, columns[field][n]]))));
  }
  const changes = view.changeset();
  // Every row is marked, since this may replace a change that Vega has not drawn yet.
  rows.forEach((row, n) => fields.forEach((field) => changes.modify(row, field, columns[field][n])));
  view.change(name, changes);
}

function paint(element, frame) {
  if (frame.datasets) {
    const view = element.querySelector("svg.marks .mark-group > g")?.__data__?.context.dataflow;
    if (view) Object.entries(frame.datasets).forEach(([name, columns]) => replaceRows(view, name, columns));
    return view?.runAsync();
  }
  if (frame.html) return (element.innerHTML = frame.html);
  const host = [...element.querySelectorAll("div")].find((one) => one.showFrame);
  host?.showFrame(frame);
  return host;
}

class Film {
  thumb = null; // where a drag has taken the pictures, until the server has drawn the page there
  drawn = null; // where the server has drawn it

  constructor(address) {
    this.address = address;
  }

  async fetch() {
    if (this.isAsked) return;
    this.isAsked = true;
    const films = await fetch(this.address).then((reply) => reply.json()).catch(() => null);
    if (films) return (this.films = Object.entries(films));
    await pause(AGAIN_MS);
    this.isAsked = false;
  }

  get isAhead() {
    return this.thumb !== null && this.thumb !== this.drawn;
  }

  // Whether any picture could follow. Those that did are marked, so that page.css dims only the rest.
  show(position) {
    const painted = (this.films ?? []).filter(([name, frames]) => {
      const element = document.querySelector(`.${name}`);
      const follows = element && frames[position] && paint(element, frames[position]);
      return follows && ((element.querySelector(BOX) ?? element.closest(BOX)).dataset.follows = true);
    });
    this.thumb = painted.length ? position : null;
    document.body.toggleAttribute("data-rewinding", this.isAhead);
    return painted.length > 0;
  }
}

// The server draws this last, so the rest of the page is at `data.position` by now.
export default function ({ parentElement: root, data, setTriggerValue }) {
  if (window.seqlabFilm?.address !== data.film) {
    window.seqlabFilm = data.film ? new Film(data.film) : null;
    document.querySelectorAll("[data-follows]").forEach((element) => delete element.dataset.follows);
  }
  const film = window.seqlabFilm;
  if (film) film.drawn = data.position;
  if (film?.isAhead) requestAnimationFrame(() => film.isAhead && film.show(film.thumb));
  else if (film) film.thumb = null;
  document.body.toggleAttribute("data-rewinding", !!film?.isAhead);

  document.body.toggleAttribute("data-moving", !!data.watch);
  window.seqlabWatch?.abort();
  const watching = (window.seqlabWatch = new AbortController());
  if (data.watch) watch(data.watch, watching.signal, () => setTriggerValue("moved", data.watch));
  return () => {
    watching.abort();
    setTimeout(() => {
      if (root.isConnected || window.seqlabWatch !== watching) return;
      window.seqlabFilm = null; // the visitor has left the lab
      for (const name of ["data-rewinding", "data-moving"]) document.body.removeAttribute(name);
    });
  };
}

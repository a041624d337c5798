// Draws words as points, in two or three dimensions. The server computes every position; this only looks at them.
const GLIDE_MS = 450;
const REACH = 14; // pixels within which the pointer is on a point
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, 1], [1, 1], [-1, -1]];

export default function show({ parentElement: root, data, setTriggerValue }) {
  root.host.showFrame = (frame) => show({ parentElement: root, data: { ...data, ...frame }, setTriggerValue });
  const canvas = root.querySelector("canvas");
  const tip = root.querySelector("output");
  const view = (canvas.view ??= { zoom: 1, x: 0, y: 0, yaw: 0.5, pitch: 0.3, at: new Map() });
  const solid = data.points[0].length === 3;
  const began = performance.now();
  const from = data.words.map((word, n) => view.at.get(word) ?? data.points[n]);
  const labels = data.labels ?? data.words;
  let spots = [];
  let hovered = -1;

  // A word's place on the screen, and how near it is to the eye.
  function project([x, y, z], { width, height }) {
    if (solid) {
      [x, z] = [x * Math.cos(view.yaw) + z * Math.sin(view.yaw), z * Math.cos(view.yaw) - x * Math.sin(view.yaw)];
      [y, z] = [y * Math.cos(view.pitch) - z * Math.sin(view.pitch), z * Math.cos(view.pitch) + y * Math.sin(view.pitch)];
    }
    const near = solid ? 3.6 / Math.max(4 - z, 1) : 1;
    const [across, up] = [width / 2 - 40, height / 2 - 14].map((half) => half * view.zoom * near);
    return { x: width / 2 + view.x + x * across, y: height / 2 + view.y - y * up, near };
  }

  function draw() {
    const box = canvas.getBoundingClientRect();
    const style = getComputedStyle(canvas);
    const t = Math.min((performance.now() - began) / GLIDE_MS, 1);
    const places = data.points.map((to, n) => to.map((end, axis) => end + ((from[n][axis] ?? 0) - end) * (1 - t) ** 2));
    view.at = new Map(data.words.map((word, n) => [word, places[n]]));
    spots = places.map((place) => project(place, box));

    [canvas.width, canvas.height] = [box.width * devicePixelRatio, box.height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [chosen, ...neighbours] = data.marked;
    for (const n of neighbours) {
      pen.beginPath();
      pen.moveTo(spots[chosen].x, spots[chosen].y);
      pen.lineTo(spots[n].x, spots[n].y);
      pen.strokeStyle = data.accent;
      pen.stroke();
    }
    spots.forEach(({ x, y, near }, n) => {
      pen.beginPath();
      pen.arc(x, y, (n === chosen ? 7 : data.marked.includes(n) ? 4.5 : 3) * near, 0, 2 * Math.PI);
      pen.globalAlpha = data.marked.includes(n) ? 1 : Math.min(0.75 * near ** 2, 1);
      pen.fillStyle = data.marked.includes(n) ? data.accent : data.palette[data.colours[n]];
      pen.fill();
    });
    label(pen, box, style);
    cancelAnimationFrame(view.frame);
    if (t < 1) view.frame = requestAnimationFrame(draw);
  }

  // In order of importance, each label takes the first free side of its point, or is left out.
  function label(pen, { width, height }, style) {
    const taken = (canvas.labels = []);
    Object.assign(pen, { globalAlpha: 1, textBaseline: "top", lineWidth: 3, lineJoin: "round" });
    Object.assign(pen, { fillStyle: style.color, strokeStyle: style.backgroundColor });
    function write(n, size, weight, corners, point) {
      const text = typeof n === "number" ? labels[n] : n; // a word's number, or else the text itself
      pen.font = `${weight} ${size}px ${style.fontFamily}`;
      const [w, h] = [pen.measureText(text).width + 4, size + 1];
      const fits = ([x, y]) => x >= 0 && y >= 0 && x + w <= width && y + h <= height;
      const free = ([x, y]) => taken.every((b) => x > b.x + b.w || b.x > x + w || y > b.y + b.h || b.y > y + h);
      const [x, y] = corners(w, h).find((corner) => fits(corner) && free(corner)) ?? [];
      if (x === undefined) return;
      taken.push({ n, text, x, y, w, h });
      if (point) {
        pen.save();
        pen.beginPath();
        pen.moveTo(point.x, point.y);
        pen.lineTo(Math.min(Math.max(point.x, x), x + w), Math.min(Math.max(point.y, y), y + h));
        Object.assign(pen, { lineWidth: 1, strokeStyle: style.color, globalAlpha: 0.5 }).stroke();
        pen.restore();
      }
      if (data.blurred.includes(n)) { // until it is clicked, and so chosen
        pen.save();
        Object.assign(pen, { globalAlpha: 0.3, filter: "blur(3px)" }).fillRect(x + 2, y + 3, w - 4, h - 5);
        return pen.restore();
      }
      pen.strokeText(text, x + 2, y);
      pen.fillText(text, x + 2, y);
    }
    data.ends.forEach((text, side) =>
      write(text, 18, 700, (w, h) => [
        [[0, height / 2], [width - w, height / 2], [(width - w) / 2, height - h], [(width - w) / 2, 0]][side],
      ]),
    );
    for (const n of new Set([hovered, ...data.marked, ...spots.keys()].filter((n) => n >= 0))) {
      const { x, y } = spots[n];
      if (n === hovered || data.marked.includes(n)) {
        const around = (w, h) => [6, 20, 36, 52].flatMap((d) => SIDES.map(([a, b]) => [x + a * d + (a - 1) * w / 2, y + b * d + (b - 1) * h / 2]));
        write(n, 16, 700, around, spots[n]);
      } else if (taken.length < 70 * view.zoom && x > 0 && x < width && y > 0 && y < height) {
        write(n, 14, 400, (w, h) => [[x + 3, y - h / 2]]);
      }
    }
  }

  function under({ offsetX, offsetY }) {
    const distances = spots.map(({ x, y }) => Math.hypot(x - offsetX, y - offsetY));
    const nearest = distances.indexOf(Math.min(...distances));
    const named = canvas.labels.find(({ x, y, w, h }) => offsetX > x && offsetX < x + w && offsetY > y && offsetY < y + h);
    return typeof named?.n === "number" ? named.n : distances[nearest] < REACH ? nearest : -1;
  }

  function zoom(factor, x = 0, y = 0) {
    const by = Math.min(Math.max(view.zoom * factor, 1), 20) / view.zoom;
    view.zoom *= by;
    [view.x, view.y] = view.zoom < 1.001 ? [0, 0] : [x + (view.x - x) * by, y + (view.y - y) * by];
    draw();
  }

  canvas.onpointerdown = () => (view.dragged = 0);
  canvas.onpointermove = (event) => {
    if (event.buttons) {
      view.dragged += Math.hypot(event.movementX, event.movementY);
      if (solid) [view.yaw, view.pitch] = [view.yaw + event.movementX / 150, view.pitch + event.movementY / 150];
      else [view.x, view.y] = [view.x + event.movementX, view.y + event.movementY];
      draw();
    } else if (hovered !== (hovered = under(event))) {
      canvas.style.cursor = hovered < 0 ? "" : "pointer";
      tip.textContent = data.tips?.[hovered] ?? "";
      draw();
    }
  };
  canvas.onclick = (event) => {
    const n = hovered < 0 ? under(event) : hovered;
    if (n >= 0 && view.dragged < 5) setTriggerValue("pick", data.words[n]);
  };
  // Until the map has been clicked, the wheel scrolls the page.
  canvas.onwheel = (event) => {
    if (!canvas.matches(":focus") && !event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 400), event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
  };
  canvas.onkeydown = ({ key }) => zoom({ "+": 1.4, "=": 1.4, "-": 1 / 1.4, 0: 0 }[key] ?? 1);

  canvas.style.height = `${data.height}px`;
  canvas.role = "img";
  canvas.ariaLabel = data.name;
  view.resizing?.disconnect();
  (view.resizing = new ResizeObserver(draw)).observe(canvas);
  draw();
}

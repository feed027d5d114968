// Carries a stroke on the pad for digits to the engine, and shows it until the engine has drawn it.

const SVG = "http://www.w3.org/2000/svg";
const CHECK_MS = 100;

let gestures = Math.floor(Math.random() * 2 ** 30); // unlike any that a reload repeats

/**
 * @param {import("./figure.js").Figure} figure
 * @param {{left: number, top: number, side: number}} pad In the figure's pixels.
 * @param {PointerEvent} down
 */
export function write(figure, { left, top, side }, down) {
  if (down.button !== 0 || !down.isPrimary) return;
  const { element, channel } = figure;
  const gesture = ++gestures;
  const echo = element.appendChild(document.createElementNS(SVG, "svg"));
  const line = echo.appendChild(document.createElementNS(SVG, "polyline"));
  echo.classList.add("knn-echo");
  line.style.strokeWidth = String(side / 22);
  const done = new AbortController();

  /** @type {(event: PointerEvent, live: boolean) => void} */
  const follow = (event, live) => {
    if (event.pointerId !== down.pointerId) return;
    const [x, y] = figure.offsetOf(event);
    const place = [(x - left) / side, (y - top) / side].map((each) => Math.min(1, Math.max(0, each)));
    line.setAttribute("points", `${line.getAttribute("points") ?? ""} ${left + place[0] * side},${top + place[1] * side}`);
    channel.send({ op: "ink", path: [place], gesture, live, merge: `ink ${gesture}` });
    last = event;
    if (live) return;
    done.abort();
    const timer = setInterval(() => {
      if (channel.pending("ink", (edit) => edit.gesture === gesture)) return;
      clearInterval(timer);
      echo.remove();
    }, CHECK_MS);
  };
  let last = down;
  element.setPointerCapture(down.pointerId);
  element.addEventListener("pointermove", (event) => follow(event, true), done);
  element.addEventListener("pointerup", (event) => follow(event, false), done);
  element.addEventListener("pointercancel", () => follow(last, false), done);
  follow(down, true);
}

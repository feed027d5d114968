// The plot from the keyboard: arrows move a cursor, Enter uses the tool there, and Shift with an
// arrow moves the query. With the Move tool, Enter picks a point up and puts it down.

import { begin, queryNear } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const STRIDE = 10; // pixels, or 1 with Alt
const REACH = 11;

export class Keyboard {
  constructor(plot, channel, controls) {
    Object.assign(this, { plot, channel, controls, pixel: [4 * STRIDE, 0] });
    const { element } = plot;
    this.cursor = element.appendChild(Object.assign(document.createElement("div"), { className: "knn-cursor" }));
    this.voice = element.appendChild(Object.assign(document.createElement("div"), { className: "knn-unseen", role: "status" }));
    element.addEventListener("keydown", (event) => plot.parts && this.press(event) && event.preventDefault());
    element.addEventListener("focus", () => plot.parts && element.matches(":focus-visible") && this.draws && this.show());
    for (const type of ["blur", "pointerdown"]) element.addEventListener(type, () => this.rest());
  }

  get draws() {
    return !["query", "pan"].includes(this.controls.tool);
  }

  press({ key, shiftKey, altKey, ctrlKey, metaKey }) {
    const step = ARROWS[key]?.map((sign) => sign * (altKey ? 1 : STRIDE));
    if (ctrlKey || metaKey) return false;
    if (step && shiftKey) this.moveQuery(step);
    else if (step && this.draws) this.moveCursor(step);
    else if ((key === "Enter" || key === " ") && this.draws) this.use();
    else if (key === "Escape" && this.carried) this.drop();
    else return false;
    return true;
  }

  moveQuery(step) {
    const { about, view } = this.plot.parts;
    const from = this.channel.pending((edit) => edit.op === "query" && edit.at)?.at ?? about.queries[about.active];
    const at = from.map((value, i) => value + step[i] * view.unit * view.stretch[i]);
    this.channel.send({ op: "query", index: about.active, at, merge: "query keys" });
  }

  moveCursor(step) {
    const wanted = this.pixel.map((value, i) => value + step[i]);
    this.pixel = this.plot.clamp(wanted);
    if (!this.plot.contains(wanted)) this.plot.pin(this.plot.spotOf(wanted), this.pixel, 1, false);
    this.carried?.drag(this.pixel, true);
    this.show();
  }

  use() {
    const { plot, channel, pixel } = this;
    const { tool, label } = this.controls;
    const spot = plot.spotOf(pixel);
    if (this.carried) return this.drop();
    const action = begin({ tool, label, pixel, reach: REACH, plot, channel });
    if (tool === "move" && (plot.pointNear(spot, REACH) || queryNear(spot, plot, channel) >= 0)) this.carried = action;
    else action.tap();
    this.show();
  }

  drop() {
    this.carried?.drag(this.pixel, false);
    this.carried = null;
    this.cursor.classList.remove("knn-carrying");
    this.cursor.replaceChildren();
  }

  rest() {
    this.drop();
    this.cursor.style.display = "none";
  }

  show() {
    const [x, y] = this.plot.cornerOffsetOf(this.pixel);
    Object.assign(this.cursor.style, { display: "grid", left: `${x}px`, top: `${y}px` });
    this.cursor.classList.toggle("knn-carrying", Boolean(this.carried));
    this.cursor.replaceChildren(this.carried?.carries ?? "");
    const spot = this.plot.spotOf(this.pixel);
    this.voice.textContent = this.plot.describe(this.plot.pointNear(spot, REACH) ?? { spot });
  }
}

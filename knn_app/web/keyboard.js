// The plot from the keyboard: arrows move a cursor, Enter uses the tool there, and Shift with an
// arrow moves the query. With the Move tool, Enter picks a point up and puts it down.

import { make } from "./dom.js";
import { begin, queriesOf, targetAt } from "./tools.js";

/** @type {Record<string, Pair | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const STRIDE = 10; // pixels, or 1 with Alt
const REACH = 11;
const STAR_INSET = 12; // so that the whole ★ stays in view

export class Keyboard {
  pixel = [4 * STRIDE, 0];
  /** @type {Action | null} */
  carried = null;

  /**
   * @param {import("./plot.js").Plot} plot
   * @param {import("./controls.js").Controls} controls
   */
  constructor(plot, controls) {
    this.plot = plot;
    this.controls = controls;
    const { element } = plot;
    this.cursor = element.appendChild(make("div", { className: "knn-cursor" }));
    this.voice = element.appendChild(make("div", { className: "knn-unseen", role: "status" }));
    element.addEventListener("keydown", (event) => plot.parts && this.press(event) && event.preventDefault());
    element.addEventListener("focus", () => plot.parts && element.matches(":focus-visible") && this.draws && this.show());
    for (const type of ["blur", "pointerdown"]) element.addEventListener(type, () => this.rest());
  }

  get draws() {
    return !["query", "pan"].includes(this.controls.tool);
  }

  /** @param {KeyboardEvent} event */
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

  /** @param {Pair} step */
  moveQuery(step) {
    const { plot } = this;
    const index = plot.parts.about.active;
    const from = queriesOf(plot)[index];
    const wanted = plot.parts.about.snap
      ? plot.pixelAt(from.map((value, i) => value + Math.sign(step[i])))
      : plot.pixelAt(from).map((value, i) => value + step[i]);
    plot.channel.send({ op: "query", index, at: plot.spotOf(plot.clamp(wanted, STAR_INSET)), unit: plot.view.unit, merge: "query keys" });
  }

  /** @param {Pair} step */
  moveCursor(step) {
    const wanted = this.pixel.map((value, i) => value + step[i]);
    this.pixel = this.plot.clamp(wanted);
    if (!this.plot.contains(wanted)) this.plot.pin(this.plot.spotOf(wanted), this.pixel, 1, false);
    this.carried?.drag(this.pixel, true);
    this.show();
  }

  use() {
    const { plot, pixel } = this;
    const { tool, label } = this.controls;
    if (this.carried) return this.drop();
    const action = begin({ tool, label, pixel, reach: REACH, plot });
    const { query, point } = targetAt(plot, plot.spotOf(pixel), REACH, tool);
    if (["move", "pointer"].includes(tool) && (point || query >= 0)) this.carried = action;
    else action.tap?.();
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
    this.voice.textContent = this.plot.describe(this.plot.pointsNear(spot, REACH)[0] ?? { spot });
  }
}

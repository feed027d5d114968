// Turns mouse, pen and touch events on the plot into taps, drags and pinches.

import { make } from "./dom.js";
import { BRUSH, begin, gap, targetAt } from "./tools.js";

// In pixels: how near a press must be to a point, and how far a tap may wander.
const MOUSE = { reach: 11, wander: 4 };
const FINGER = { reach: 20, wander: 9 };
const HOLD_MS = 180;
const WHEEL_REST_MS = 160;

export class Gestures {
  /** @type {Map<number, Pair>} */
  pointers = new Map();
  /** @type {{action: Action, origin: Pair, pixel: Pair, wander: number, dragging: boolean, hold?: number} | null} */
  press = null;
  /** @type {{middle: Pair, spread: number, spot: Pair} | null} */
  pinch = null;
  /** @type {PointerEvent | undefined} */
  latest;
  /** @type {Action["carries"]} */
  carried;
  wheeling = 0;

  /**
   * @param {import("./plot.js").Plot} plot
   * @param {import("./controls.js").Controls} controls
   */
  constructor(plot, controls) {
    this.plot = plot;
    this.controls = controls;
    const { element } = plot;
    this.ring = element.appendChild(make("div", { className: "knn-ring" }));
    this.tooltip = element.appendChild(make("div", { className: "knn-tooltip" }));

    /** @type {(type: string, handle: (event: any) => void) => void} */
    const on = (type, handle) => element.addEventListener(type, (event) => plot.parts && handle.call(this, event), { passive: false });
    on("pointerdown", this.down);
    on("pointermove", this.move);
    on("pointerup", this.up);
    on("pointercancel", this.up);
    on("pointerleave", () => this.decorate());
    on("frame", () => this.latest && !this.press && this.decorate(this.latest)); // what is under the pointer may have gone
    on("wheel", this.wheel);
    on("contextmenu", (event) => event.preventDefault());
  }

  /** @param {PointerEvent} event */
  down(event) {
    const { plot, controls } = this;
    const pixel = plot.pixelOf(event);
    if (!plot.contains(pixel)) return;
    plot.element.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, pixel);
    this.finish(false);
    if (this.pointers.size > 1) {
      this.pinch = this.pointers.size === 2 ? this.fingers() : null;
      return;
    }
    const { reach, wander } = event.pointerType === "touch" ? FINGER : MOUSE;
    const tool = event.button !== 0 || event.shiftKey ? "pan" : controls.tool;
    const action = begin({ tool, label: controls.label, pixel, reach, plot });
    this.press = { action, origin: pixel, pixel, wander, dragging: false };
    if (action.startsOnHold) this.press.hold = setTimeout(() => this.drag(), HOLD_MS);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const pixel = this.plot.pixelOf(event);
    if (this.pointers.has(event.pointerId)) this.pointers.set(event.pointerId, pixel);
    if (this.pinch) {
      const now = this.fingers();
      this.plot.pin(this.pinch.spot, now.middle, now.spread / this.pinch.spread, true);
      this.pinch.spread = now.spread;
    } else if (this.press && this.pointers.has(event.pointerId)) {
      this.press.pixel = pixel;
      if (this.press.dragging || gap(pixel, this.press.origin) > this.press.wander) this.drag();
    }
    this.decorate(event);
  }

  /** @param {PointerEvent} event */
  up(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    if (this.pinch) this.plot.zoom(1); // at rest, so the regions are drawn sharp
    this.pinch = null;
    this.finish(event.type === "pointerup");
    this.decorate(event.pointerType === "touch" ? undefined : event);
  }

  drag() {
    if (!this.press) return;
    this.press.dragging = true;
    this.press.action.drag(this.press.pixel, true);
  }

  /** @param {boolean} released */
  finish(released) {
    if (!this.press) return;
    const { action, dragging, pixel, hold } = this.press;
    this.press = null;
    clearTimeout(hold);
    if (dragging) action.drag(pixel, false);
    else if (released) action.tap?.();
  }

  fingers() {
    const [a, b] = this.pointers.values();
    const middle = a.map((value, i) => (value + b[i]) / 2);
    return { middle, spread: Math.max(1, gap(a, b)), spot: this.plot.spotOf(middle) };
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    const pixel = this.plot.pixelOf(event);
    if (!this.plot.contains(pixel)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    this.plot.zoom(Math.exp(-Math.max(-150, Math.min(150, pixels)) / 500), pixel, true);
    clearTimeout(this.wheeling);
    this.wheeling = setTimeout(() => this.plot.zoom(1), WHEEL_REST_MS);
  }

  /**
   * The cursor, the ring that follows the pointer, and the label of the point under it.
   * @param {PointerEvent} [event]
   */
  decorate(event) {
    const { plot, press, ring, tooltip } = this;
    const { tool } = this.controls;
    this.latest = event;
    const pixel = event && plot.pixelOf(event);
    const over = pixel && plot.contains(pixel) && !this.pinch;
    const spot = over && !press ? plot.spotOf(pixel) : null;
    const grabs = tool !== "pan" && !BRUSH[tool];
    const target = spot && grabs ? targetAt(plot, spot, MOUSE.reach, tool) : null;
    const point = target ? target.point : spot && plot.pointsNear(spot, MOUSE.reach)[0];
    const onQuery = target && target.query >= 0;
    if (plot.parts.targets.anywhere) plot.point(onQuery ? null : spot);
    const carrying = press?.dragging ? press.action.carries : undefined;
    const radius = (pixel && (carrying ? 13 : over && BRUSH[tool])) || 0;

    const grabbable = onQuery || (point && tool === "add") || tool === "move" || tool === "pointer";
    plot.element.style.cursor = carrying ? "grabbing" : !over ? "" : grabbable ? "grab" : "crosshair";
    if (carrying !== this.carried) ring.replaceChildren(carrying ?? "");
    this.carried = carrying;
    ring.style.display = radius ? "grid" : "none";
    tooltip.style.display = point ? "block" : "none";
    if (!pixel) return;

    const [x, y] = plot.cornerOffsetOf(plot.clamp(pixel));
    ring.style.width = ring.style.height = `${2 * radius}px`;
    ring.style.transform = `translate(${x - radius}px, ${y - radius}px)`;
    if (!point) return;
    tooltip.textContent = plot.describe(point);
    tooltip.style.transform = `translate(${Math.min(x + 14, plot.element.clientWidth - tooltip.offsetWidth)}px, ${y + 16}px)`;
  }
}

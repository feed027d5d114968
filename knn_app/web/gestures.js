// Turns mouse, pen and touch events on the plot into taps, drags and pinches.

import { BRUSH, begin, gap, queryNear } from "./tools.js";

// In pixels: how near a press must be to a point, and how far a tap may wander.
const MOUSE = { reach: 11, wander: 4 };
const FINGER = { reach: 20, wander: 9 };
const HOLD_MS = 180;
const WHEEL_REST_MS = 160;

export class Gestures {
  constructor(plot, channel, controls) {
    Object.assign(this, { plot, channel, controls, pointers: new Map() });
    const { element } = plot;
    const add = (className) => element.appendChild(Object.assign(document.createElement("div"), { className }));
    this.ring = add("knn-ring");
    this.tooltip = add("knn-tooltip");

    const on = (type, handle) =>
      element.addEventListener(type, (event) => plot.parts && handle.call(this, event), { passive: false });
    on("pointerdown", this.down);
    on("pointermove", this.move);
    on("pointerup", this.up);
    on("pointercancel", this.up);
    on("pointerleave", () => this.decorate());
    on("wheel", this.wheel);
    on("contextmenu", (event) => event.preventDefault());
  }

  down(event) {
    const { plot, channel, controls } = this;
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
    const action = begin({ tool, label: controls.label, pixel, reach, plot, channel });
    this.press = { action, origin: pixel, pixel, wander, dragging: false };
    if (action.startsOnHold) this.press.hold = setTimeout(() => this.drag(), HOLD_MS);
  }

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

  up(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    if (this.pinch) this.plot.zoom(1); // at rest, so the regions are drawn sharp
    this.pinch = null;
    this.finish(event.type === "pointerup");
    this.decorate(event.pointerType === "touch" ? undefined : event);
  }

  drag() {
    this.press.dragging = true;
    this.press.action.drag(this.press.pixel, true);
  }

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

  wheel(event) {
    const pixel = this.plot.pixelOf(event);
    if (!this.plot.contains(pixel)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    this.plot.zoom(Math.exp(-Math.max(-150, Math.min(150, pixels)) / 500), pixel, true);
    clearTimeout(this.wheeling);
    this.wheeling = setTimeout(() => this.plot.zoom(1), WHEEL_REST_MS);
  }

  // The cursor, the ring that follows the pointer, and the label of the point under it.
  decorate(event) {
    const { plot, press, ring, tooltip } = this;
    const pixel = event && plot.pixelOf(event);
    const over = pixel && plot.contains(pixel) && !this.pinch;
    const { tool } = this.controls;
    const spot = over && !press && plot.spotOf(pixel);
    const onQuery = spot && tool !== "pan" && !BRUSH[tool] && queryNear(spot, plot, this.channel) >= 0;
    const point = spot && !onQuery && plot.pointNear(spot, MOUSE.reach);
    if (plot.parts.targets.anywhere) plot.point((!onQuery && spot) || null);
    const carrying = press?.dragging && press.action.carries;
    const radius = pixel && (carrying ? 13 : over && BRUSH[tool]);

    const grabbable = onQuery || (point && tool === "add") || tool === "move";
    plot.element.style.cursor = carrying ? "grabbing" : !over ? "" : grabbable ? "grab" : "crosshair";
    if (carrying !== this.carried) ring.replaceChildren((this.carried = carrying) || "");
    ring.style.display = radius ? "grid" : "none";
    tooltip.style.display = point ? "block" : "none";
    if (!over && !radius) return;

    const [x, y] = plot.cornerOffsetOf(plot.clamp(pixel));
    ring.style.width = ring.style.height = `${2 * radius}px`;
    ring.style.transform = `translate(${x - radius}px, ${y - radius}px)`;
    if (!point) return;
    tooltip.textContent = plot.describe(point);
    tooltip.style.transform = `translate(${Math.min(x + 14, plot.element.clientWidth - tooltip.offsetWidth)}px, ${y + 16}px)`;
  }
}

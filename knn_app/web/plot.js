// A figure of the plane that can be panned and zoomed. It converts between screen and plane.

import { Figure } from "./figure.js";

export class Plot extends Figure {
  constructor(element, channel, redraw) {
    super(element, channel);
    this.redraw = redraw;
  }

  viewEdit(live) {
    const { centre, unit } = this.view;
    return { op: "view", centre, size: this.size.map((side) => side * unit), live, merge: "view" };
  }

  restoring() {
    return [...super.restoring(), ...(this.parts ? [this.viewEdit(false)] : [])];
  }

  take(frame) {
    super.take(frame);
    // While a pan or zoom is on its way to Python, the browser's view is the newer one.
    if (!this.view || !this.channel.pending((edit) => edit.op === "view")) this.view = this.parts?.view;
  }

  adjust(layout) {
    const [low, high] = [-0.5, 0.5].map((half) => this.spotOf(this.size.map((side) => half * side)));
    const ranged = (axis, i) => ({ ...axis, range: [low[i], high[i]] });
    return { ...layout, xaxis: ranged(layout.xaxis, 0), yaxis: ranged(layout.yaxis, 1) };
  }

  // The plotting area's width and height, inside the axes.
  get size() {
    const { width, height, margin } = this.parts.layout;
    return [width - margin.l - margin.r, height - margin.t - margin.b];
  }

  // A pointer's position in pixels from the middle of the plotting area, with y upwards.
  pixelOf(event) {
    const [x, y] = this.offsetOf(event);
    const { margin } = this.parts.layout;
    const [width, height] = this.size;
    return [x - margin.l - width / 2, margin.t + height / 2 - y];
  }

  // The other way: from the figure's top left corner.
  cornerOffsetOf([x, y]) {
    const { margin } = this.parts.layout;
    const [width, height] = this.size;
    return [margin.l + width / 2 + x, margin.t + height / 2 - y];
  }

  contains(pixel) {
    return pixel.every((offset, i) => Math.abs(offset) <= this.size[i] / 2);
  }

  clamp(pixel) {
    return pixel.map((offset, i) => Math.min(this.size[i] / 2, Math.max(-this.size[i] / 2, offset)));
  }

  spotOf(pixel) {
    const { centre, unit, stretch } = this.view;
    return pixel.map((offset, i) => centre[i] + offset * unit * stretch[i]);
  }

  // How many pixels lie between two places.
  apart([x, y], [otherX, otherY]) {
    const { unit, stretch } = this.view;
    return Math.hypot((x - otherX) / stretch[0], (y - otherY) / stretch[1]) / unit;
  }

  // Move the view so that `spot` lies under `pixel`, magnified by `factor`.
  pin(spot, pixel, factor, live) {
    const [finest, widest] = this.parts.view.limits;
    const before = this.view.unit;
    const unit = Math.min(Math.max(widest, before), Math.max(Math.min(finest, before), before / factor));
    const centre = spot.map((value, i) => value - pixel[i] * unit * this.view.stretch[i]);
    this.view = { ...this.view, centre, unit };
    this.channel.send(this.viewEdit(live));
    this.redraw();
  }

  zoom(factor, pixel = [0, 0], live = false) {
    if (this.parts) this.pin(this.spotOf(pixel), pixel, factor, live);
  }

  // A class's marker, as the legend has it.
  markerOf(label) {
    return this.element.closest(".knn").querySelector(`[name=label][value="${label}"] + svg`)?.cloneNode(true) ?? " ";
  }

  // A point's class, number and place, or a place alone, to the nearest pixel.
  describe({ label, row, spot }) {
    const { unit, stretch } = this.view;
    const decimals = stretch.map((side) => Math.min(100, Math.max(0, Math.ceil(-Math.log10(unit * side)))));
    const place = `(${spot.map((value, i) => String(Number(value.toFixed(decimals[i]))).replace("-", "−")).join(", ")})`;
    return row === undefined ? place : `${this.parts.about.names[label]} #${row + 1} ${place}`;
  }

  // The drawn point nearest to `spot`, if one is within `reach` pixels.
  pointNear(spot, reach) {
    let found = null;
    for (const trace of this.parts.data) {
      for (let i = 0; i < trace.x.length; i++) {
        const gap = this.apart([trace.x[i], trace.y[i]], spot);
        if (gap > reach) continue;
        reach = gap;
        found = { row: trace.customdata[i], label: trace.meta, spot: [trace.x[i], trace.y[i]] };
      }
    }
    return found;
  }
}

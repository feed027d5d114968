// A figure of the plane that can be panned and zoomed. It converts between screen and plane.

import { Figure } from "./figure.js";

export class Plot extends Figure {
  /**
   * @param {HTMLElement} element
   * @param {import("./channel.js").Channel} channel
   * @param {() => void} redraw
   */
  constructor(element, channel, redraw) {
    super(element, channel);
    this.redraw = redraw;
  }

  /** @param {boolean} live */
  viewEdit(live) {
    const { centre, unit } = this.view;
    return { op: "view", centre, size: this.size.map((side) => side * unit), live, merge: "view" };
  }

  /** @param {Parts} frame */
  take(frame) {
    super.take(frame);
    // While a pan or zoom is on its way to Python, the browser's view is the newer one.
    if (!this.view || !this.channel.pending("view")) this.view = this.parts?.view;
    if (this.parts) this.element.dispatchEvent(new Event("frame"));
  }

  /** @param {any} layout */
  adjust(layout) {
    const [low, high] = this.corners;
    /** @type {(axis: object, i: number) => object} */
    const ranged = (axis, i) => ({ ...axis, range: [low[i], high[i]] });
    return { ...layout, xaxis: ranged(layout.xaxis, 0), yaxis: ranged(layout.yaxis, 1) };
  }

  /**
   * The plotting area's width and height, inside the axes.
   * @returns {Pair}
   */
  get size() {
    const { width, height, margin } = this.parts.layout;
    return [width - margin.l - margin.r, height - margin.t - margin.b];
  }

  get corners() {
    return [-0.5, 0.5].map((half) => this.spotOf(this.size.map((side) => half * side)));
  }

  /**
   * A pointer's position in pixels from the middle of the plotting area, with y upwards.
   * @param {MouseEvent} event
   */
  pixelOf(event) {
    const [x, y] = this.offsetOf(event);
    const { margin } = this.parts.layout;
    const [width, height] = this.size;
    return [x - margin.l - width / 2, margin.t + height / 2 - y];
  }

  /**
   * The other way: from the figure's top left corner.
   * @param {Pair} pixel
   * @returns {Pair}
   */
  cornerOffsetOf([x, y]) {
    const { margin } = this.parts.layout;
    const [width, height] = this.size;
    return [margin.l + width / 2 + x, margin.t + height / 2 - y];
  }

  /** @param {Pair} pixel */
  contains(pixel) {
    return pixel.every((offset, i) => Math.abs(offset) <= this.size[i] / 2);
  }

  /** @param {Pair} pixel */
  clamp(pixel, inset = 0) {
    return pixel.map((offset, i) => Math.min(this.size[i] / 2 - inset, Math.max(inset - this.size[i] / 2, offset)));
  }

  /** @type {(pixel: Pair) => Pair} */
  spotOf(pixel) {
    const { centre, unit, stretch } = this.view;
    return pixel.map((offset, i) => centre[i] + offset * unit * stretch[i]);
  }

  /** @type {(spot: Pair) => Pair} */
  pixelAt(spot) {
    const { centre, unit, stretch } = this.view;
    return spot.map((value, i) => (value - centre[i]) / (unit * stretch[i]));
  }

  /**
   * How many pixels lie between two places.
   * @type {(a: Pair, b: Pair) => number}
   */
  apart([x, y], [otherX, otherY]) {
    const { unit, stretch } = this.view;
    return Math.hypot((x - otherX) / stretch[0], (y - otherY) / stretch[1]) / unit;
  }

  /**
   * Move the view so that `spot` lies under `pixel`, magnified by `factor`.
   * @type {(spot: Pair, pixel: Pair, factor: number, live: boolean) => void}
   */
  pin(spot, pixel, factor, live) {
    const [finest, widest] = this.parts.view.limits;
    const before = this.view.unit;
    const unit = Math.min(Math.max(widest, before), Math.max(Math.min(finest, before), before / factor));
    const centre = spot.map((value, i) => value - pixel[i] * unit * this.view.stretch[i]);
    this.view = { ...this.view, centre, unit };
    this.channel.send(this.viewEdit(live));
    this.redraw();
  }

  /** @param {number} factor */
  zoom(factor, pixel = [0, 0], live = false) {
    if (this.parts) this.pin(this.spotOf(pixel), pixel, factor, live);
  }

  /**
   * A class's marker, as the legend has it.
   * @param {number} label
   */
  markerOf(label) {
    return this.element.closest(".knn")?.querySelector(`[name=label][value="${label}"] + svg`)?.cloneNode(true) ?? " ";
  }

  /**
   * A point's class, number and place, or a place alone, to the nearest pixel.
   * @param {Partial<Drawn> & {spot: Pair}} point
   */
  describe({ label = 0, row, spot }) {
    /** @type {{unit: number, stretch: Pair}} */
    const { unit, stretch } = this.view;
    const decimals = stretch.map((side) => Math.min(100, Math.max(0, Math.ceil(-Math.log10(unit * side)))));
    const place = `(${spot.map((value, i) => String(Number(value.toFixed(decimals[i]))).replace("-", "−")).join(", ")})`;
    return row === undefined ? place : `${this.parts.about.names[label]} #${row + 1} ${place}`;
  }

  /**
   * The drawn points within `reach` pixels of `spot`, nearest first.
   * @param {Pair} spot
   * @param {number} reach
   */
  pointsNear(spot, reach) {
    /** @type {(Drawn & {gap: number})[]} */
    const found = [];
    for (const trace of this.parts.data) {
      for (let i = 0; i < trace.x.length; i++) {
        const gap = this.apart([trace.x[i], trace.y[i]], spot);
        if (gap <= reach) found.unshift({ row: trace.customdata[i], label: trace.meta, spot: [trace.x[i], trace.y[i]], gap });
      }
    }
    return found.sort((a, b) => a.gap - b.gap);
  }
}

// Draws Python's figure with Plotly, and converts between the screen and the plane.

const CONFIG = { staticPlot: true, displayModeBar: false, showSendToCloud: false };
const nextFrame = () => new Promise(requestAnimationFrame);

let webGL;
const hasWebGL = () => (webGL ??= Boolean(document.createElement("canvas").getContext("webgl")));

export class Plot {
  constructor(element, channel, plotlyLoaded) {
    this.element = element;
    this.channel = channel;
    this.plotlyLoaded = plotlyLoaded;
    this.graph = element.appendChild(document.createElement("div"));
    new ResizeObserver(() => {
      if (element.clientWidth) channel.send(this.screenEdit());
    }).observe(element);
  }

  screenEdit() {
    const { clientWidth: width, clientHeight: height } = this.element;
    return { op: "screen", width, height, density: devicePixelRatio, merge: "screen" };
  }

  viewEdit(live) {
    const { centre, unit } = this.view;
    return { op: "view", centre, size: this.size.map((side) => side * unit), live, merge: "view" };
  }

  // The edits that bring a server that does not know this plot up to date.
  restoring() {
    return this.parts ? [this.screenEdit(), this.viewEdit(false)] : [this.screenEdit()];
  }

  show(parts) {
    this.parts = parts;
    // While a pan or zoom is on its way to Python, the browser's view is the newer one.
    const moving = this.channel.pending((edit) => edit.op === "view");
    this.view = moving ? this.view : parts.view;
    this.redraw();
  }

  // Draws the newest frame, skipping any that arrived while the last one was being drawn.
  async redraw() {
    this.stale = true;
    this.markBusy();
    if (this.drawing) return;
    this.drawing = true;
    try {
      await this.plotlyLoaded;
      while (this.stale) {
        this.stale = false;
        await this.paint(this.parts);
      }
    } finally {
      this.drawing = false;
      this.markBusy();
    }
  }

  markBusy() {
    this.element.setAttribute("aria-busy", Boolean(this.stale || this.drawing || this.channel.edits.length));
  }

  async paint({ data, layout, images, about }) {
    await this.decode(images[0]?.source);
    const { centre, unit } = this.view;
    const [x, y] = this.size.map((side, i) => [-0.5, 0.5].map((half) => centre[i] + half * side * unit));
    const ranged = { xaxis: { ...layout.xaxis, range: x }, yaxis: { ...layout.yaxis, range: y } };
    for (const trace of data) if (trace.type === "scattergl" && !hasWebGL()) trace.type = "scatter";
    await Plotly.react(this.graph, data, { ...layout, ...ranged, images }, CONFIG);
    await nextFrame();
    Object.assign(this.element.dataset, { k: about.k, points: about.points });
  }

  // An image that is already decoded replaces the old one with no blank frame between.
  async decode(source) {
    if (!source || source === this.decoded?.src) return;
    this.decoded = Object.assign(new Image(), { src: source });
    await this.decoded.decode();
  }

  // The plotting area's width and height, inside the axes.
  get size() {
    const { width, height, margin } = this.parts.layout;
    return [width - margin.l - margin.r, height - margin.t - margin.b];
  }

  // A pointer's position in pixels from the middle of the plotting area, with y upwards.
  pixelOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    const { margin } = this.parts.layout;
    const [width, height] = this.size;
    return [clientX - left - margin.l - width / 2, top + margin.t + height / 2 - clientY];
  }

  contains(pixel) {
    return pixel.every((offset, i) => Math.abs(offset) <= this.size[i] / 2);
  }

  clamp(pixel) {
    return pixel.map((offset, i) => Math.min(this.size[i] / 2, Math.max(-this.size[i] / 2, offset)));
  }

  spotOf(pixel) {
    return pixel.map((offset, i) => this.view.centre[i] + offset * this.view.unit);
  }

  // Move the view so that `spot` lies under `pixel`, magnified by `factor`.
  pin(spot, pixel, factor, live) {
    const [finest, widest] = this.parts.view.limits;
    const before = this.view.unit;
    const unit = Math.min(Math.max(widest, before), Math.max(Math.min(finest, before), before / factor));
    const centre = spot.map((value, i) => value - pixel[i] * unit);
    this.view = { centre, unit };
    this.channel.send(this.viewEdit(live));
    this.redraw();
  }

  zoom(factor, pixel = [0, 0], live = false) {
    if (this.parts) this.pin(this.spotOf(pixel), pixel, factor, live);
  }

  // The drawn point nearest to `spot`, if one is within `reach`.
  pointNear([x, y], reach) {
    let found = null;
    for (const trace of this.parts.data) {
      for (let i = 0; i < trace.x.length; i++) {
        const gap = Math.hypot(trace.x[i] - x, trace.y[i] - y);
        if (gap > reach) continue;
        reach = gap;
        found = { row: trace.customdata[i], label: trace.meta, spot: [trace.x[i], trace.y[i]] };
      }
    }
    return found;
  }
}

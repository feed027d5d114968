// Draws one of Python's figures with Plotly, and sends the edit of the target that is pointed at.

import { scrub } from "./scrub.js";

const CONFIG = { staticPlot: true, displayModeBar: false, showSendToCloud: false };
const PIECES = ["data", "layout", "images", "targets", "view"];

let webGL;
const hasWebGL = () => (webGL ??= Boolean(document.createElement("canvas").getContext("webgl")));

export class Figure {
  constructor(element, channel) {
    Object.assign(this, { element, channel, name: element.dataset.figure });
    this.graph = element.appendChild(document.createElement("div"));
    this.observer = new ResizeObserver(() => element.clientWidth && channel.send(this.screenEdit()));
    this.observer.observe(element);
    element.addEventListener("pointerdown", (event) => this.press(event));
    element.addEventListener("pointermove", (event) => this.hover(event));
    element.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && this.point(null));
  }

  close() {
    this.observer.disconnect();
    this.parts = null;
    window.Plotly?.purge(this.graph);
  }

  screenEdit() {
    const { clientWidth: width, clientHeight: height } = this.element;
    return { op: "screen", figure: this.name, width, height, density: devicePixelRatio * this.magnified, merge: `screen ${this.name}` };
  }

  // More than 1 while presenting.
  get magnified() {
    return Number(getComputedStyle(this.element).getPropertyValue("--zoom")) || 1;
  }

  // A pointer's position in the figure's own pixels, from its corner.
  offsetOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top].map((offset) => offset / this.magnified);
  }

  restoring() {
    return [this.screenEdit()];
  }

  take(frame) {
    if (!frame.about.figures.includes(this.name)) return;
    const pieces = PIECES.map((piece) => [piece, frame[`${this.name}.${piece}`]]);
    this.parts = { ...Object.fromEntries(pieces), about: frame.about };
  }

  // What the browser knows better than the frame does.
  adjust(layout) {
    return layout;
  }

  async paint() {
    if (!this.parts) return;
    const { data, layout, images } = this.parts;
    const showing = [data, layout, images, this.view];
    if (showing.every((piece, i) => piece === this.shown?.[i])) return;
    this.shown = showing;
    await this.decode(images[0]?.source);
    if (!this.parts) return;
    for (const trace of data) if (trace.type === "scattergl" && !hasWebGL()) trace.type = "scatter";
    await Plotly.react(this.graph, data, { ...this.adjust(layout), images }, CONFIG);
    // Plotly leaves shapes of this layer behind when their number shrinks.
    for (const shape of this.graph.querySelectorAll(".layer-between [data-index]")) {
      if (shape.dataset.index >= layout.shapes.length) shape.remove();
    }
  }

  // An image that is already decoded replaces the old one with no blank frame between.
  async decode(source) {
    if (!source || source === this.decoded?.src) return;
    this.decoded = Object.assign(new Image(), { src: source });
    await this.decoded.decode();
  }

  // A target has an `x`, a `y` or both, in pixels from the figure's corner.
  nearest(targets, event, reach = Infinity) {
    const [x, y] = this.offsetOf(event);
    let found = null;
    for (const target of targets) {
      const gap = Math.hypot((target.x ?? x) - x, (target.y ?? y) - y);
      if (gap < reach) [found, reach] = [target, gap];
    }
    return found;
  }

  press(down) {
    this.hover(down);
    const groups = this.parts?.targets.press;
    if (!groups) return;
    const sent = [];
    scrub(this.element, down, (event, live) =>
      groups.forEach((targets, i) => {
        const { edit } = this.nearest(targets, event);
        if (edit !== sent[i] || !live) this.channel.send({ ...edit, live, merge: `set ${edit.name}` });
        sent[i] = edit;
      }),
    );
  }

  hover(event) {
    const targets = this.parts?.targets.hover;
    if (targets) this.point(this.nearest(targets, event, 30)?.at ?? null);
  }

  // Tell Python what the pointer is over, or null for nothing.
  point(at) {
    if (String(at) === String(this.pointed ?? null)) return;
    this.pointed = at;
    this.channel.send({ op: "point", at, merge: "point" });
  }
}

// Draws one of Python's figures with Plotly, and sends the edit of the target that is pointed at.

import { all, make } from "./dom.js";
import { write } from "./pad.js";
import { scrub } from "./scrub.js";

const CONFIG = { staticPlot: true, displayModeBar: false, showSendToCloud: false };
const PIECES = ["data", "layout", "images", "targets", "view"];

/** @type {boolean | undefined} */
let webGL;
function hasWebGL() {
  webGL ??= Boolean(make("canvas").getContext("webgl"));
  return webGL;
}

export class Figure {
  /** @type {any} This figure's parts of the latest frame, once it has been measured and drawn. */
  parts = null;
  /** @type {any} Which part of the plane it shows, if the browser may move that. */
  view;
  /** @type {unknown[]} */
  shown = [];
  /** @type {HTMLImageElement[]} */
  decoded = [];
  /** @type {Pair | number | null} */
  pointed = null;

  /**
   * @param {HTMLElement} element
   * @param {import("./channel.js").Channel} channel
   */
  constructor(element, channel) {
    this.element = element;
    this.channel = channel;
    this.name = String(element.dataset.figure);
    this.graph = element.appendChild(make("div"));
    this.observer = new ResizeObserver(() => element.clientWidth && channel.send(this.screenEdit()));
    this.observer.observe(element);
    element.addEventListener("pointerdown", (event) => this.press(event));
    element.addEventListener("click", (event) => {
      const target = this.nearest(this.parts?.targets.tap ?? [], event, 30);
      if (target) channel.send(target.edit);
    });
    element.addEventListener("pointermove", (event) => this.hover(event));
    element.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && this.point(null));
  }

  close() {
    this.observer.disconnect();
    this.parts = null;
    if (this.shown.length) Plotly.purge(this.graph);
  }

  screenEdit() {
    const { clientWidth: width, clientHeight: height } = this.element;
    return { op: "screen", figure: this.name, width, height, density: this.density, merge: `screen ${this.name}` };
  }

  // The screen's pixels to one of the figure's own.
  get density() {
    return devicePixelRatio * this.magnified;
  }

  // More than 1 while presenting.
  get magnified() {
    return Number(getComputedStyle(this.element).getPropertyValue("--zoom")) || 1;
  }

  /**
   * A pointer's position in the figure's own pixels, from its corner.
   * @param {MouseEvent} event
   */
  offsetOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top].map((offset) => offset / this.magnified);
  }

  /** @param {Parts} frame */
  take(frame) {
    if (!frame.about.figures.includes(this.name)) return;
    const pieces = PIECES.map((piece) => [piece, frame[`${this.name}.${piece}`]]);
    this.parts = { ...Object.fromEntries(pieces), about: frame.about };
  }

  /**
   * What the browser knows better than the frame does.
   * @param {any} layout
   */
  adjust(layout) {
    return layout;
  }

  async paint() {
    if (!this.parts) return;
    const { data, layout, images } = this.parts;
    const showing = [data, layout, images, this.view];
    if (showing.every((piece, i) => piece === this.shown[i])) return;
    this.shown = showing;
    await this.decode(images);
    if (!this.parts) return;
    for (const trace of data) if (trace.type === "scattergl" && !hasWebGL()) trace.type = "scatter";
    // Plotly's WebGL pixels are half size on any screen: four times the work where that cannot show.
    const plotGlPixelRatio = this.density > 1 ? 2 : 1;
    await Plotly.react(this.graph, data, { ...this.adjust(layout), images }, { ...CONFIG, plotGlPixelRatio });
    // Plotly leaves shapes of this layer behind when their number shrinks.
    for (const shape of all(this.graph, ".layer-between [data-index]")) {
      if (Number(shape.dataset.index) >= layout.shapes.length) shape.remove();
    }
  }

  /**
   * An image that is already decoded replaces the old one with no blank frame between.
   * @param {{source: string}[]} images
   */
  async decode(images) {
    this.decoded = images.map(({ source }) => this.decoded.find(({ src }) => src === source) ?? make("img", { src: source }));
    await Promise.all(this.decoded.map((image) => image.decode()));
  }

  /**
   * A target has an `x`, a `y` or both, in pixels from the figure's corner.
   * @param {any[]} targets
   * @param {MouseEvent} event
   * @returns {any}
   */
  nearest(targets, event, reach = Infinity) {
    const [x, y] = this.offsetOf(event);
    let [found, least] = [null, reach];
    for (const target of targets) {
      const gap = Math.hypot((target.x ?? x) - x, (target.y ?? y) - y);
      if (gap < least) [found, least] = [target, gap];
    }
    return found;
  }

  /** @param {PointerEvent} down */
  press(down) {
    this.hover(down);
    if (this.parts?.targets.pad) return write(this, this.parts.targets.pad, down);
    /** @type {any[][] | undefined} */
    const groups = this.parts?.targets.press;
    if (!groups) return;
    /** @type {Edit[]} */
    const sent = [];
    scrub(this.element, down, (event, live) => {
      for (const [i, targets] of groups.entries()) {
        const { edit } = this.nearest(targets, event);
        if (edit !== sent[i] || !live) this.channel.send({ ...edit, live, merge: `set ${edit.name}` });
        sent[i] = edit;
      }
    });
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const targets = this.parts?.targets.hover;
    if (targets) this.point(this.nearest(targets, event, 30)?.at ?? null);
  }

  /**
   * Tell Python what the pointer is over, or null for nothing.
   * @param {Pair | number | null} at
   */
  point(at) {
    if (String(at) === String(this.pointed)) return;
    this.pointed = at;
    this.channel.send({ op: "point", at, merge: "point" });
  }
}

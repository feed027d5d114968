// The figures of the current page: one for each element with `data-figure`.

import { all } from "./dom.js";
import { Figure } from "./figure.js";
import { Gestures } from "./gestures.js";
import { Keyboard } from "./keyboard.js";
import { Plot } from "./plot.js";

const nextFrame = () => new Promise(requestAnimationFrame);

export class Figures {
  /** @type {Map<HTMLElement, Figure>} */
  figures = new Map();
  stale = false;
  drawing = false;

  /**
   * @param {HTMLElement} root
   * @param {import("./channel.js").Channel} channel
   * @param {import("./controls.js").Controls} controls
   * @param {Promise<unknown>} plotlyLoaded
   * @param {() => void} onRest
   */
  constructor(root, channel, controls, plotlyLoaded, onRest) {
    this.root = root;
    this.channel = channel;
    this.controls = controls;
    this.plotlyLoaded = plotlyLoaded;
    this.onRest = onRest;
  }

  /** @param {Parts} parts */
  show(parts) {
    const holders = all(this.root, "[data-figure]");
    for (const [holder, figure] of this.figures) {
      if (holders.includes(holder)) continue;
      figure.close();
      this.figures.delete(holder);
    }
    for (const holder of holders) {
      const figure = this.figures.get(holder) ?? this.open(holder);
      this.figures.set(holder, figure);
      figure.take(parts);
    }
    this.redraw();
  }

  /** @param {HTMLElement} holder */
  open(holder) {
    if (!holder.hasAttribute("data-movable")) return new Figure(holder, this.channel);
    const plot = new Plot(holder, this.channel, () => this.redraw());
    new Gestures(plot, this.controls);
    new Keyboard(plot, this.controls);
    return plot;
  }

  /** @param {number} factor */
  zoom(factor) {
    for (const figure of this.figures.values()) if (figure instanceof Plot) figure.zoom(factor);
  }

  screenEdits() {
    return [...this.figures.values()].map((figure) => figure.screenEdit());
  }

  /** @returns {HTMLElement | null} */
  get main() {
    return this.root.querySelector("[data-knn-canvas]");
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
        const [about, main] = [this.channel.parts?.about, this.main?.dataset];
        await Promise.all([...this.figures.values()].map((figure) => figure.paint()));
        await nextFrame();
        if (main && about && (!main.figure || about.figures.includes(main.figure)))
          Object.assign(main, { k: about.k, points: about.points });
      }
    } finally {
      this.drawing = false;
      if (!this.markBusy()) this.onRest();
    }
  }

  markBusy() {
    const unmeasured = [...this.figures.values()].some((figure) => !figure.parts);
    const busy = this.stale || this.drawing || this.channel.waiting.length > 0 || this.channel.early || unmeasured;
    this.main?.setAttribute("aria-busy", String(busy));
    return busy;
  }
}

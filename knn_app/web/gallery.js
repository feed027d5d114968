// The figures of the current page: one for each element with `data-figure`.

import { Figure } from "./figure.js";
import { Gestures } from "./gestures.js";
import { Keyboard } from "./keyboard.js";
import { Plot } from "./plot.js";

const nextFrame = () => new Promise(requestAnimationFrame);

export class Gallery {
  constructor(root, channel, controls, plotlyLoaded, onRest) {
    Object.assign(this, { root, channel, controls, plotlyLoaded, onRest, figures: new Map() });
  }

  show(parts) {
    this.about = parts.about;
    const holders = [...this.root.querySelectorAll("[data-figure]")];
    for (const [holder, figure] of this.figures) {
      if (holders.includes(holder)) continue;
      figure.close();
      this.figures.delete(holder);
    }
    for (const holder of holders) {
      if (!this.figures.has(holder)) this.figures.set(holder, this.open(holder));
      this.figures.get(holder).take(parts);
    }
    this.redraw();
  }

  open(holder) {
    if (!holder.hasAttribute("data-movable")) return new Figure(holder, this.channel);
    const plot = new Plot(holder, this.channel, () => this.redraw());
    new Gestures(plot, this.channel, this.controls);
    new Keyboard(plot, this.channel, this.controls);
    return plot;
  }

  zoom(factor) {
    for (const figure of this.figures.values()) figure.zoom?.(factor);
  }

  // The edits that bring a server that does not know these figures up to date.
  restoring() {
    return [...this.figures.values()].flatMap((figure) => figure.restoring());
  }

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
        const { about, main } = this;
        await Promise.all([...this.figures.values()].map((figure) => figure.paint()));
        await nextFrame();
        if (about.figures.includes(main.dataset.figure)) Object.assign(main.dataset, { k: about.k, points: about.points });
      }
    } finally {
      this.drawing = false;
      if (!this.markBusy()) this.onRest();
    }
  }

  markBusy() {
    const unmeasured = [...this.figures.values()].some((figure) => !figure.parts);
    const busy = Boolean(this.stale || this.drawing || this.channel.edits.length || unmeasured);
    this.main?.setAttribute("aria-busy", busy);
    return busy;
  }
}

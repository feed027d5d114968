// Puts the pieces together. Python decides everything; these modules carry events and draw.

import { Channel } from "./channel.js";
import { Controls } from "./controls.js";
import { Gestures } from "./gestures.js";
import { Keepsake } from "./keepsake.js";
import { patch } from "./patch.js";
import { Plot } from "./plot.js";

const load = (tag, attributes) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror })),
  );
const beside = (name) => new URL(name, import.meta.url).href;
const plotly = load("script", { src: beside("plotly.min.js") });
await load("link", { rel: "stylesheet", href: beside("canvas.css") });

class Canvas {
  constructor() {
    this.root = document.createElement("div");
    this.keepsake = new Keepsake();
    this.channel = new Channel({
      onVisit: () => [...this.keepsake.restoring(), ...(this.plot?.restoring() ?? [])],
      onFrame: (parts) => this.draw(parts),
      onEdit: () => this.plot?.markBusy(),
      onWait: (waiting) => this.root.classList.toggle("knn-waiting", waiting),
    });
    this.controls = new Controls(this.root, this.channel, (factor) => this.plot.zoom(factor));
  }

  draw(parts) {
    patch(this.root, parts.html);
    this.controls.refresh();
    if (!this.plot) {
      this.plot = new Plot(this.root.querySelector("[data-knn-canvas]"), this.channel, plotly);
      new Gestures(this.plot, this.channel, this.controls);
    }
    if (parts.layout) {
      this.plot.show(parts);
      this.keepsake.keep(parts);
    }
  }
}

// One canvas for the life of the page: if Streamlit remounts the component, it only moves house.
const canvas = new Canvas();

export function show({ parentElement, data, setStateValue }) {
  if (canvas.root.parentNode !== parentElement) parentElement.append(canvas.root);
  canvas.channel.receive(data, (message) => setStateValue("outbox", message));
}

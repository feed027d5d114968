// Puts the pieces together. Python decides everything; these modules carry events and draw.

import { Channel } from "./channel.js";
import { Controls } from "./controls.js";
import { Files } from "./files.js";
import { Gallery } from "./gallery.js";
import { Keepsake } from "./keepsake.js";
import { patch } from "./patch.js";
import { Player } from "./player.js";

const load = (tag, attributes) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror })),
  );
const beside = (name) => new URL(name, import.meta.url).href;
const plotly = load("script", { src: beside("plotly.min.js") });
await load("link", { rel: "stylesheet", href: beside("canvas.css") });

class Canvas {
  constructor() {
    this.frame = Object.assign(document.createElement("div"), { innerHTML: '<div class="knn"><div></div><div></div></div>' });
    const root = (this.root = this.frame.firstChild);
    const channel = (this.channel = new Channel({
      onVisit: () => [...this.keepsake.restoring(), ...this.gallery.restoring()],
      onFrame: (parts) => this.draw(parts),
      onEdit: (edit) => {
        this.gallery.markBusy();
        this.player.notice(edit);
      },
      onWait: (waiting) => root.classList.toggle("knn-waiting", waiting),
    }));
    this.keepsake = new Keepsake(channel);
    this.files = new Files(root, channel);
    this.player = new Player(root, channel);
    this.controls = new Controls(root, channel, (factor) => this.gallery.zoom(factor));
    this.gallery = new Gallery(root, channel, this.controls, plotly, () => this.player.advance());
  }

  draw(parts) {
    this.root.lang = parts.about.lang;
    patch(this.root.firstChild, parts.html);
    patch(this.root.lastChild, parts.over);
    this.controls.refresh();
    this.files.show(parts);
    this.gallery.show(parts);
    if (parts.about.figures.length) this.keepsake.keep(parts);
  }
}

// One canvas for the life of the page: if Streamlit remounts the component, it only moves house.
const canvas = new Canvas();

export function show({ parentElement, data, setStateValue }) {
  if (canvas.frame.parentNode !== parentElement) parentElement.append(canvas.frame);
  canvas.channel.receive(data, (message) => setStateValue("outbox", message));
}

// Puts the pieces together. Python decides everything; these modules carry events and draw.

import { Channel } from "./channel.js";
import { Controls } from "./controls.js";
import { Files } from "./files.js";
import { Gallery } from "./gallery.js";
import { Host } from "./host.js";
import { Keepsake } from "./keepsake.js";
import { patch } from "./patch.js";
import { Player } from "./player.js";
import { Room } from "./room.js";

const load = (tag, attributes) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror })),
  );
const beside = (name) => new URL(name, import.meta.url).href;
const plotly = load("script", { src: beside("plotly.min.js") });
await load("link", { rel: "stylesheet", href: beside("canvas.css") });

// Each of these is filled with the frame's part of that name.
const SKELETON = `<div data-part="lesson"></div>
  <div class="knn-room"><div class="knn-sheet"><div data-part="html"></div><div data-part="over"></div></div></div>
  <div class="knn-status" role="status" hidden><p></p><progress></progress></div>`;

class Canvas {
  constructor() {
    const root = (this.root = Object.assign(document.createElement("div"), { className: "knn", innerHTML: SKELETON }));
    this.slots = new Map([...root.querySelectorAll("[data-part]")].map((slot) => [slot.dataset.part, slot]));
    const channel = (this.channel = new Channel({
      onVisit: () => [this.keepsake, this.room, this.gallery].flatMap((each) => each.restoring()),
      onFrame: (parts) => this.draw(parts),
      onEdit: (edit) => {
        this.gallery.markBusy();
        this.player.notice(edit);
      },
      onForgotten: () => this.host.rerun(),
      onStatus: (news) => this.host.tell(news),
    }));
    this.host = new Host(root.lastElementChild, channel);
    this.keepsake = new Keepsake(channel);
    this.room = new Room(root, channel);
    this.files = new Files(root, channel);
    this.player = new Player(root, channel);
    this.controls = new Controls(root, channel, (factor) => this.gallery.zoom(factor));
    this.gallery = new Gallery(root, channel, this.controls, plotly, () => this.player.advance());
  }

  // The holder of a part that is shown elsewhere on Streamlit's page.
  slotFor(part) {
    if (!this.slots.has(part)) this.slots.set(part, Object.assign(document.createElement("div"), { className: "knn-sidebar" }));
    patch(this.slots.get(part), this.channel.parts[part] ?? "");
    return this.slots.get(part);
  }

  draw(parts) {
    this.room.show(parts);
    for (const [part, slot] of this.slots) patch(slot, parts[part]);
    this.controls.refresh();
    this.files.show(parts);
    this.gallery.show(parts);
    this.host.show(parts);
    if (parts.about.figures.length) this.keepsake.keep(parts);
  }
}

// One canvas for the life of the page: if Streamlit remounts the component, it only moves house.
const canvas = new Canvas();

export function show({ parentElement, data, setTriggerValue }) {
  if (canvas.root.parentNode !== parentElement) parentElement.append(canvas.root);
  canvas.host.update(data, () => setTriggerValue("rerun", true));
}

export function lodge({ parentElement, data: part }) {
  const slot = canvas.slotFor(part);
  if (slot.parentNode !== parentElement) parentElement.append(slot);
}

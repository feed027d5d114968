// Puts the lab in an element. Python decides everything; these modules carry events and draw.
//
// No module may await at its top level: WebKit before Safari 27 can then run its importer too soon.

import { Channel } from "./channel.js";
import { Controls } from "./controls.js";
import { Display } from "./display.js";
import { all, make } from "./dom.js";
import { Figures } from "./figures.js";
import { Files } from "./files.js";
import { Glossary } from "./glossary.js";
import { patch } from "./patch.js";
import { Player } from "./player.js";
import { Status } from "./status.js";
import { TabStorage } from "./tab_storage.js";

// Each `data-part` is filled with the frame's part of that name.
const SKELETON = `<div data-part="nav"></div><div data-part="sidebar"></div><div data-part="lesson"></div>
  <div class="knn-room"><div class="knn-page"><div data-part="html"></div></div></div>
  <div data-part="notices"></div><div data-part="panel"></div>`;

/** @param {string} name */
const beside = (name) => new URL(name, import.meta.url).href;

/** @type {(element: HTMLElement) => Promise<unknown>} */
const load = (element) => new Promise((onload, onerror) => document.head.append(Object.assign(element, { onload, onerror })));

/**
 * @param {HTMLElement} element
 * @param {Transport} transport
 * @param {{start?: Start | null, onScene?: (link: string) => void}} [host] `onScene` is given the link of each new scene.
 */
export async function mount(element, transport, { start = null, onScene } = {}) {
  const plotly = load(make("script", { src: beside("plotly.min.js") }));
  const style = load(make("link", { rel: "stylesheet", href: beside("lab.css") }));
  /** @type {AboutTheEngine} */
  const { kinds, words } = await (await fetch(beside("engine.json"))).json();
  await style;

  const root = element.appendChild(make("div", { className: "knn", innerHTML: SKELETON }));
  const slots = all(root, "[data-part]");
  const channel = new Channel(transport, kinds, {
    opening: () => [storage.resumption(), display.themeEdit(), ...figures.screenEdits()],
    unreadable: () => storage.startAfresh(),
    edit(edit) {
      figures.markBusy();
      if (kinds[edit.op].stored) storage.storeSoon();
      if (!kinds[edit.op].passive && !edit.played) player.stop(false);
    },
    news: (news) => status.show(news?.word === "offline" && !storage.store() ? { word: "offline_unstored" } : news),
    frame(parts) {
      for (const slot of slots) patch(slot, parts[String(slot.dataset.part)]);
      display.show(parts);
      controls.refresh();
      files.show(parts);
      figures.show(parts);
      storage.take(parts);
    },
  });
  const status = new Status(root, words);
  const display = new Display(root, channel, Boolean(start));
  new Glossary(root, channel);
  const files = new Files(root, channel);
  const player = new Player(root, channel);
  /** @type {Controls} */
  const controls = new Controls(root, channel, (factor) => figures.zoom(factor));
  const figures = new Figures(root, channel, controls, plotly, () => player.advance());
  /** @type {TabStorage} */
  const storage = new TabStorage(channel, start, onScene);
  channel.open(storage.unfinished());
  return { startFrom: storage.startFrom.bind(storage) };
}

// Plays an animation. The button with `data-play` holds the edit that leads to the next frame, which
// is sent once this frame has been painted and shown for a while.

import { all, around, inputs } from "./dom.js";

export class Player {
  playing = false;
  paused = false;
  timer = 0;
  sentAt = 0;

  /**
   * @param {HTMLElement} root
   * @param {import("./channel.js").Channel} channel
   */
  constructor(root, channel) {
    this.root = root;
    this.channel = channel;
    root.addEventListener("click", (event) => {
      if (!around(event, "[data-play]")) return;
      if (this.playing) this.stop(true);
      else this.start();
    });
  }

  /** @returns {{first?: Edit, next?: Edit, delay: number}} */
  get script() {
    return JSON.parse(all(this.root, "[data-play]")[0]?.dataset.play ?? "{}");
  }

  start() {
    const { first, next } = this.script;
    this.playing = true;
    this.root.classList.add("knn-playing");
    this.send((this.paused && next) || first || next);
  }

  /** @param {boolean} paused */
  stop(paused) {
    this.playing = false;
    this.paused = paused;
    this.root.classList.remove("knn-playing");
    clearTimeout(this.timer);
    this.timer = 0;
  }

  /** @param {Edit} [edit] */
  send(edit) {
    this.timer = 0;
    this.sentAt = performance.now();
    if (edit) this.channel.send({ ...edit, played: true });
    else this.stop(false);
  }

  advance() {
    if (!this.playing || this.timer) return;
    const { next, delay } = this.script;
    const speed = Number(inputs(this.root, "[name=speed]:checked")[0]?.value ?? 1);
    const left = delay / speed - (performance.now() - this.sentAt);
    if (next) this.timer = setTimeout(() => this.send(next), left);
    else this.stop(false);
  }
}

// Plays an animation. The button with `data-play` holds the edit that leads to the next frame, which
// is sent once this frame has been painted and shown for a while. Any other edit pauses it.

const PASSIVE = ["screen", "point", "view", "fit", "theme"];

export class Player {
  constructor(root, channel) {
    Object.assign(this, { root, channel });
    root.addEventListener("click", ({ target }) => {
      if (!target.closest("[data-play]")) return;
      if (this.playing) this.stop(true);
      else this.start();
    });
  }

  get script() {
    const { play } = this.root.querySelector("[data-play]")?.dataset ?? {};
    return play ? JSON.parse(play) : {};
  }

  start() {
    const { first, next } = this.script;
    this.playing = true;
    this.root.classList.add("knn-playing");
    this.send((this.paused && next) || first || next);
  }

  stop(paused) {
    Object.assign(this, { playing: false, paused });
    this.root.classList.remove("knn-playing");
    clearTimeout(this.timer);
    this.timer = null;
  }

  send(edit) {
    this.timer = null;
    this.sentAt = performance.now();
    if (edit) this.channel.send({ ...edit, played: true });
    else this.stop(false);
  }

  advance() {
    if (!this.playing || this.timer) return;
    const { next, delay } = this.script;
    const speed = Number(this.root.querySelector("[name=speed]:checked")?.value ?? 1);
    const left = delay / speed - (performance.now() - this.sentAt);
    if (next) this.timer = setTimeout(() => this.send(next), left);
    else this.stop(false);
  }

  notice(edit) {
    if (!edit.played && !PASSIVE.includes(edit.op)) this.stop(false);
  }
}

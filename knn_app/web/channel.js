// The browser's end of ../engine.py. One message is in flight at a time, and it holds every edit
// that the engine has not acknowledged, so none is lost and no backlog builds up.

/**
 * @typedef {object} Listener
 * @property {() => Edit[]} opening The edits that bring an engine that does not know this page up to date.
 * @property {() => Edit[]} unreadable The engine cannot read those. What is to follow them instead?
 * @property {(edit: Edit) => void} edit
 * @property {(news: News | null) => void} news
 * @property {(parts: Parts) => void} frame
 */

export const randomName = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @implements {TransportListener} */
export class Channel {
  /** @type {Numbered[]} Every edit that the latest snapshot does not include, answered or not. */
  log = [];
  /** @type {Parts | undefined} */
  parts;
  visit = "";
  lastId = 0;
  sentId = 0;
  appliedId = 0;
  free = false; // connected, with no message in flight
  newConnection = true;
  early = false; // the latest frame lacks some long work, which has to be asked for

  /**
   * @param {Transport} transport
   * @param {AboutTheEngine["kinds"]} kinds
   * @param {Listener} listener
   */
  constructor(transport, kinds, listener) {
    this.transport = transport;
    this.kinds = kinds;
    this.listener = listener;
  }

  get waiting() {
    return this.log.filter((edit) => edit.id > this.appliedId);
  }

  // What has to be done again on top of the latest snapshot.
  get sinceSnapshot() {
    return this.log.filter((edit) => this.kinds[edit.op].stored);
  }

  /** @param {Edit[]} edits */
  open(edits) {
    this.beginVisit(edits.filter((edit) => edit.op in this.kinds));
    this.transport.open(this);
  }

  /** @param {Edit[]} edits */
  beginVisit(edits) {
    this.visit = randomName();
    this.log = [...this.listener.opening(), ...edits].map((edit, i) => ({ ...edit, id: i + 1 }));
    this.lastId = this.log.length;
    this.sentId = this.appliedId = 0;
  }

  /**
   * Edits with the same `merge` replace each other while they wait; their paths are joined.
   * @param {Edit} edit
   */
  send(edit) {
    const last = this.log.at(-1);
    if (edit.merge && last?.merge === edit.merge && last.id > this.sentId) {
      Object.assign(last, edit, edit.path && { path: [...last.path, ...edit.path] });
    } else {
      this.log.push({ ...edit, id: ++this.lastId });
    }
    this.listener.edit(edit);
    this.flush();
  }

  /**
   * The latest edit of a kind that is not yet part of a frame.
   * @param {string} op
   * @param {(edit: Edit) => unknown} test
   */
  pending(op, test = () => true) {
    return this.log.findLast((edit) => edit.id > this.appliedId && edit.op === op && test(edit));
  }

  nextMessage() {
    const { waiting } = this;
    const file = waiting.findIndex((edit) => this.kinds[edit.op].alone);
    return file < 0 ? waiting : waiting.slice(0, file + 1);
  }

  flush() {
    const edits = this.free ? this.nextMessage() : [];
    if (!this.free || !(edits.length || this.newConnection || this.early)) return;
    this.sentId = Math.max(this.sentId, edits.at(-1)?.id ?? 0);
    this.free = false;
    this.transport.send(JSON.stringify({ visit: this.visit, edits }));
  }

  connected() {
    this.free = this.newConnection = true;
    this.flush();
  }

  /** @param {string} [word] */
  disconnected(word) {
    this.free = false;
    if (word) this.listener.news({ word });
  }

  forgotten() {
    this.beginVisit(this.log.filter(({ op, id }) => this.kinds[op].stored || (id > this.appliedId && op !== "resume")));
  }

  /** @param {number} id */
  refused(id) {
    reportError(new Error(`The engine could not read edit ${id}.`));
    if (id === 1) this.beginVisit(this.listener.unreadable());
    else this.log = this.log.filter((edit) => edit.id !== id);
  }

  /** @param {News} news */
  progress(news) {
    this.listener.news(news);
    const urgent = this.nextMessage().some(({ id, op, name }) => {
      const { interrupts } = this.kinds[op];
      return id > this.sentId && (Array.isArray(interrupts) ? interrupts.includes(name) : interrupts);
    });
    if (urgent) this.transport.interrupt();
  }

  /** @param {Reply} reply */
  reply({ applied, parts, gone = [], failed }) {
    this.listener.news(failed ? { word: "failed" } : null);
    const frame = /** @type {Parts} */ ({ ...(!this.newConnection && this.parts), ...parts });
    for (const name of gone) delete frame[name];
    if (!failed) this.log = this.log.filter((edit) => edit.id > frame.covered);
    this.appliedId = applied;
    this.free = true;
    this.newConnection = false;
    this.early = !failed && frame.about.early;
    this.flush(); // the engine starts on the next frame while this one is drawn
    if (failed) return reportError(new Error("The engine could not make a frame. Its log says why."));
    this.parts = frame;
    this.listener.frame(frame);
  }
}

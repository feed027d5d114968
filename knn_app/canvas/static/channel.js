// The browser's end of `Channel` in ../__init__.py. One message is in flight at a time, and it
// holds every edit that Python has not acknowledged, so none is lost and no backlog builds up.

const RETRY_MS = 2000;
const SLOWEST_BYTES_PER_MS = 100;
const SLOW_MS = 700;

export class Channel {
  constructor(listeners) {
    this.listeners = listeners;
    this.edits = [];
    this.lastId = 0;
    this.sentId = 0;
    this.applied = 0;
    this.attempts = 0;
    this.parts = {};
  }

  // Edits with the same `merge` key replace each other while they wait; their paths are joined.
  send(edit) {
    const last = this.edits.at(-1);
    if (edit.merge && last?.merge === edit.merge && last.id > this.sentId) {
      const path = edit.path && [...last.path, ...edit.path];
      Object.assign(last, edit, path && { path });
    } else {
      this.edits.push({ ...edit, id: ++this.lastId });
    }
    this.listeners.onEdit(edit);
    this.flush();
  }

  // The latest edit that passes `test` and is not yet part of a frame.
  pending(test) {
    return this.edits.findLast(test);
  }

  receive(frame, post) {
    this.post = post;
    const returning = frame.visit !== this.visit && this.visit;
    if (frame.visit !== this.visit) this.begin(frame);
    else if (frame.serial <= this.serial) return;

    this.applied = frame.applied;
    this.edits = this.edits.filter((edit) => edit.id > frame.applied);
    this.complete = frame.whole || (this.complete && frame.serial === this.serial + 1);
    this.serial = frame.serial;
    if (!this.complete && !this.pending((edit) => edit.op === "resend")) this.send({ op: "resend" });
    // Python starts on the next frame while this one is drawn.
    this.flush();

    if (!this.complete) return;
    this.parts = { ...(frame.whole ? {} : this.parts), ...frame.parts };
    // A server that has forgotten us is about to be told the scene: keep showing it meanwhile.
    if (!returning) this.listeners.onFrame(this.parts);
  }

  // A first visit, or the server has forgotten this one: what it must know goes before the rest.
  begin(frame) {
    this.visit = frame.visit;
    this.complete = false;
    this.lastId = this.sentId = frame.applied;
    const edits = [...this.listeners.onVisit(), ...this.edits];
    this.edits = edits.map((edit) => ({ ...edit, id: ++this.lastId }));
  }

  flush() {
    if (this.sentId > this.applied) return;
    clearInterval(this.retry);
    clearTimeout(this.patience);
    this.listeners.onWait(false);
    if (!this.edits.length) return;
    this.transmit();
    const upload = this.edits.reduce((bytes, edit) => bytes + (edit.content?.length ?? 0), 0);
    this.retry = setInterval(() => this.transmit(), RETRY_MS + upload / SLOWEST_BYTES_PER_MS);
    this.patience = setTimeout(() => this.listeners.onWait(true), SLOW_MS);
  }

  transmit() {
    this.sentId = this.lastId;
    this.post({ visit: this.visit, edits: this.edits, attempt: ++this.attempts });
  }
}

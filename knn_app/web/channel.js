// The browser's end of ../channel.py. One message is in flight at a time, and it holds every edit
// that Python has not acknowledged, so none is lost and no backlog builds up.

const UNKNOWN_VISIT = 4404;
const RECONNECT_MS = 700;
const SILENCE_MS = 5000; // Python speaks several times a second while it works
const SLOWEST_BYTES_PER_MS = 30;

const leavesTheScene = ({ op, name }) => ["page", "data"].includes(name) || ["undo", "redo", "bring_back", "lesson", "guess", "leave"].includes(op);

// A message has room for one file, and so has a frame.
function upToFirstFile(edits) {
  const file = edits.findIndex((edit) => edit.content || edit.op === "download");
  return file < 0 ? edits : edits.slice(0, file + 1);
}

export class Channel {
  constructor(listeners) {
    Object.assign(this, { listeners, edits: [], lastId: 0, sentId: 0, parts: {}, failures: 0 });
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

  // A first visit, or the server has forgotten this one: what it must know goes before the rest.
  begin(path, visit, applied) {
    this.address = new URL(path, document.baseURI).href.replace(/^http/, "ws");
    this.visit = visit;
    this.lastId = this.sentId = applied;
    const edits = [...this.listeners.onVisit(), ...this.edits];
    this.edits = edits.map((edit) => ({ ...edit, id: ++this.lastId }));
    this.connect();
  }

  connect() {
    this.hangUp();
    this.socket = Object.assign(new WebSocket(this.address), {
      onopen: () => this.transmit(),
      onmessage: ({ data }) => this.receive(JSON.parse(data)),
      onclose: ({ code }) => {
        this.lose();
        if (code === UNKNOWN_VISIT) this.listeners.onForgotten();
      },
    });
    this.expectAnswer(0);
  }

  hangUp() {
    clearTimeout(this.timer);
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    Object.assign(this, { socket: null, asking: false });
  }

  lose() {
    this.hangUp();
    this.failures++; // the first retry is immediate, and usually goes unnoticed
    if (this.failures > 1) this.listeners.onStatus({ word: "offline" });
    this.timer = setTimeout(() => this.connect(), RECONNECT_MS * Math.min(3, this.failures - 1));
  }

  // A connection can die unannounced. One that is only slow gets longer each time.
  expectAnswer(bytes) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lose(), SILENCE_MS * Math.min(6, 1 + this.failures) + bytes / SLOWEST_BYTES_PER_MS);
  }

  receiveProgress(progress) {
    this.listeners.onStatus(progress);
    // Hanging up is what tells Python to drop long work.
    const unsent = upToFirstFile(this.edits).filter((edit) => edit.id > this.sentId);
    if (unsent.some(leavesTheScene)) this.connect();
    else this.expectAnswer(0);
  }

  receive(reply) {
    if (reply.task) return this.receiveProgress(reply);
    const { applied, parts, failed } = reply;
    this.listeners.onStatus(failed && { word: "failed" });
    clearTimeout(this.timer);
    Object.assign(this, { asking: false, failures: 0, edits: this.edits.filter((edit) => edit.id > applied) });
    this.flush(); // Python starts on the next frame while this one is drawn
    if (failed) return reportError(new Error("The server could not make a frame. Its log says why."));
    this.parts = { ...this.parts, ...parts };
    this.listeners.onFrame(this.parts);
  }

  flush() {
    if (this.edits.length && !this.asking && this.socket?.readyState === WebSocket.OPEN) this.transmit();
  }

  transmit() {
    const edits = upToFirstFile(this.edits);
    const message = JSON.stringify({ visit: this.visit, edits });
    this.sentId = Math.max(this.sentId, edits.at(-1)?.id ?? 0);
    this.asking = true;
    this.socket.send(message);
    this.expectAnswer(message.length);
  }
}

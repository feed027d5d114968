// The transport to Python in a worker of this page: the other end of python_worker.js.
//
// A busy worker hears no messages, and an ordinary server's page may not share memory with it.
// So a connection is a blob's address. Revoking it hangs up, and long work looks whether it is gone.

const QUIET_MS = 500; // work that is done sooner shows no progress
const BEAT_MS = 200;

/** @implements {Transport} */
export class WorkerTransport {
  worker = new Worker(new URL("python_worker.js", import.meta.url), { type: "module" });
  /** @type {TransportListener | undefined} */
  listener;
  connection = "";
  ready = false;
  timer = 0;
  /** @type {News} */
  news = {};
  onFetched = () => {};

  /** @param {Cover} cover Says how the start is going, and what has gone wrong for good. */
  constructor(cover) {
    this.cover = cover;
    this.worker.onmessage = ({ data }) => this.receive(data);
    // An error with no message is a script that did not arrive.
    this.worker.onerror = ({ message }) => this.stop(message ? "stopped" : "unfetched");
  }

  /** @param {TransportListener} listener */
  open(listener) {
    this.listener = listener;
    if (this.ready) this.connect();
  }

  /** @param {string} message */
  send(message) {
    this.worker.postMessage({ connection: this.connection, message });
    this.news = { task: "" };
    this.timer = setTimeout(() => this.beat(), QUIET_MS);
  }

  interrupt() {
    this.hangUp();
    this.connect();
  }

  // Resolves once the worker has asked for all that it may yet import, with or without success.
  fetchTheRest() {
    this.worker.postMessage({ fetchTheRest: true });
    return new Promise((resolve) => {
      this.onFetched = () => resolve(null);
    });
  }

  connect() {
    this.connection = URL.createObjectURL(new Blob(["open"]));
    this.listener?.connected();
  }

  hangUp() {
    clearTimeout(this.timer);
    URL.revokeObjectURL(this.connection);
    this.listener?.disconnected();
  }

  /** @param {string} word */
  stop(word) {
    this.hangUp();
    this.worker.terminate();
    this.cover.fail(word);
  }

  beat() {
    this.timer = setTimeout(() => this.beat(), BEAT_MS);
    if (this.news.task && this.cover.element.isConnected) this.cover.show(this.news);
    this.listener?.progress(this.news);
  }

  /** @param {FromWorker} data */
  receive({ starting, ready, failure, fetched, connection, news, answer, unfetched }) {
    if (starting) this.cover.show(starting);
    if (failure) this.stop(failure);
    if (fetched) this.onFetched();
    this.ready ||= Boolean(ready);
    if (ready && this.listener) this.connect();
    if (connection !== this.connection) return;
    if (news) this.news = news;
    if (answer) this.take(JSON.parse(answer), Boolean(unfetched));
  }

  /**
   * @param {Reply | {refused: number}} answer
   * @param {boolean} unfetched A package that the frame needed did not arrive.
   */
  take(answer, unfetched) {
    clearTimeout(this.timer);
    if ("refused" in answer) {
      this.listener?.refused(answer.refused);
      this.interrupt();
    } else if (answer.failed && this.cover.element.isConnected) {
      this.stop(unfetched ? "unfetched" : "stopped");
    } else {
      this.listener?.reply(answer);
      if (answer.failed) this.listener?.progress({ word: unfetched ? "unfetched" : "undrawn" });
    }
  }
}

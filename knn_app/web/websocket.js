// The transport to a server: the browser's end of ../hosts/streamlit/channel.py.

const MALFORMED = 4400;
const UNKNOWN_VISIT = 4404;
const RECONNECT_MS = 700;
const SILENCE_MS = 5000; // the server speaks several times a second while it works
const SLOWEST_BYTES_PER_MS = 30;

/** @implements {Transport} */
export class WebSocketTransport {
  /** @type {WebSocket | null} */
  socket = null;
  /** @type {TransportListener | undefined} */
  listener;
  failures = 0;
  timer = 0;
  everOpened = false;

  /** @param {string} address */
  constructor(address) {
    this.address = address;
  }

  /** @param {TransportListener} listener */
  open(listener) {
    this.listener = listener;
    this.connect();
  }

  /** @param {string} message */
  send(message) {
    this.socket?.send(message);
    this.expectAnswer(message.length);
  }

  // Hanging up is what tells the server to drop long work.
  interrupt() {
    this.connect();
  }

  connect() {
    this.hangUp();
    const socket = new WebSocket(this.address);
    this.socket = socket;
    socket.onopen = () => {
      this.everOpened = true;
      this.listener?.connected();
    };
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) => {
      this.lose();
      if (code === UNKNOWN_VISIT) this.listener?.forgotten();
      if (code === MALFORMED) this.listener?.refused(Number(/^edit (\d+)/.exec(reason)?.[1]));
    };
    this.expectAnswer(0);
  }

  /** @param {string} [word] */
  hangUp(word) {
    clearTimeout(this.timer);
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
    this.listener?.disconnected(word);
  }

  lose() {
    this.failures++; // the first retry is immediate, and usually goes unnoticed
    this.hangUp(this.failures < 2 ? undefined : this.everOpened ? "offline" : "blocked");
    this.timer = setTimeout(() => this.connect(), RECONNECT_MS * Math.min(3, this.failures - 1));
  }

  /**
   * A connection can die unannounced. One that is only slow gets longer each time.
   * @param {number} bytes
   */
  expectAnswer(bytes) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lose(), SILENCE_MS * Math.min(6, 1 + this.failures) + bytes / SLOWEST_BYTES_PER_MS);
  }

  /** @param {Reply | News | {coming: number}} answer */
  receive(answer) {
    if ("applied" in answer) {
      clearTimeout(this.timer);
      this.failures = 0;
      this.listener?.reply(answer);
    } else if ("coming" in answer) {
      this.expectAnswer(answer.coming);
    } else {
      this.expectAnswer(0);
      this.listener?.progress(answer);
    }
  }
}

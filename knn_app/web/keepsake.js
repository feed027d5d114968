// Keeps the address current, and this tab's drawn points in the tab, so that a refresh, the Back
// button, a lost connection or a restarted server takes nothing away.

const KEY = "knn-lab";
const SETTLE_MS = 250; // browsers limit how often the address may change
const ROOM = 4_000_000; // characters of the tab's storage; the oldest entries of its history give way
const NOT_REPLAYED = ["screen", "view", "point", "refresh", "theme", "open", "classify", "download", "panel"];

export class Keepsake {
  constructor(channel) {
    this.channel = channel;
    // A link that is followed or typed is a new entry, so it opens as it is written.
    this.entry = history.state?.[KEY] ?? `${Date.now()} ${Math.random()}`;
    addEventListener("pagehide", () => this.store());
    // Going to an address that differs only after the # loads no page by itself.
    addEventListener("popstate", () => {
      if (history.state?.[KEY] === this.entry) return;
      clearTimeout(this.timer);
      location.reload();
    });
  }

  keep(parts) {
    const first = !this.parts;
    this.parts = parts;
    clearTimeout(this.timer);
    if (first) this.write();
    else this.timer = setTimeout(() => this.write(), SETTLE_MS);
  }

  write() {
    const embedding = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
    const query = [new URLSearchParams(embedding), this.parts.address].join("&").replace(/^&/, "");
    history.replaceState({ ...history.state, [KEY]: this.entry }, "", `?${query}`);
    this.store();
  }

  store() {
    if (!this.parts) return;
    const unanswered = this.channel.edits.filter((edit) => !NOT_REPLAYED.includes(edit.op)).map((edit) => ({ ...edit, live: false }));
    const others = stored().filter(([entry]) => entry !== this.entry);
    const entries = [...others, [this.entry, [this.snapshot(), ...unanswered]]];
    while (JSON.stringify(entries).length > ROOM && entries.length > 1) entries.shift();
    storage()?.setItem(KEY, JSON.stringify(entries));
  }

  snapshot() {
    return { op: "restore", links: this.parts.kept };
  }

  // The edits that bring a server that does not know this tab up to date.
  restoring() {
    if (this.parts) return [this.snapshot()];
    // The server never sees what follows the #.
    const link = location.search.slice(1).replace(/(^|&)embed[^&]*/g, "") + location.hash;
    return new Map(stored()).get(this.entry) ?? (location.hash.includes("=") ? [{ op: "restore", links: [link] }] : []);
  }
}

const stored = () => JSON.parse(storage()?.getItem(KEY) ?? "[]");

function storage() {
  try {
    return sessionStorage;
  } catch {
    return null; // the browser is set to refuse site data
  }
}

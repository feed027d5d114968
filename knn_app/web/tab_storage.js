// Keeps the address current, and the visitor's work in the tab: the engine's latest snapshot, and
// every edit since. Each load of the page takes that up again, so a refresh, Back, a lost connection
// or a restarted server takes nothing away. If the page was asked for another link, it then follows
// that link, and the engine keeps the drawing that this replaces.

import { randomName } from "./channel.js";

/**
 * @typedef {object} Stored
 * @property {string} entry Which entry of the tab's history the work belongs to.
 * @property {string[]} addresses That entry's address, for when the browser has lost its state.
 * @property {string | null} former Its address before that, which a refresh may already have asked for.
 * @property {Record<string, any> | null} snapshot
 * @property {Edit[]} edits
 */

const NAME = "knn-lab-work";
const PREFERENCES = "knn-lab-preferences"; // these outlive the tab
const SETTLE_MS = 350; // browsers limit how often the address may change
const SMALL = "(max-width: 699px), (max-height: 449px)";

const here = () => location.search.slice(1) + location.hash;
const refreshed = () => performance.getEntriesByType("navigation").some((load) => "type" in load && load.type === "reload");
/** @type {() => {key: string, entry: string, link: string | null} | undefined} */
const entryState = () => history.state?.[NAME];

export class TabStorage {
  /** @type {Stored["snapshot"]} */
  snapshot = null;
  /** @type {string | undefined} */
  wantedAddress;
  preferences = read(() => localStorage, PREFERENCES);
  addresses = [here()];
  /** @type {string[]} The page goes on storing until a slow refresh arrives at this address. */
  refreshedAt = [];
  /** @type {Stored["former"]} */
  former = null;
  told = "";
  timer = 0;
  warned = false;
  outdated = false;

  /**
   * @param {import("./channel.js").Channel} channel
   * @param {Start | null} start With one, the address is the host's, and is left alone.
   * @param {(link: string) => void} [onScene]
   */
  constructor(channel, start, onScene) {
    this.channel = channel;
    this.start = start;
    this.onScene = onScene;
    // A frame comes back at its first address whenever the page around it loads, so that names it.
    this.framed = window !== window.top;
    this.key = start ? `${NAME} hosted` : (entryState()?.key ?? (this.framed ? `${NAME} ${here()}` : NAME));
    this.entry = start ? start.name + here() : (entryState()?.entry ?? randomName());

    // A refresh asks for the address as it was, even if this last chance changes it.
    // On the way to the browser's own error page, what is stored at pagehide can come too late.
    addEventListener("pagehide", () => this.store(true));
    addEventListener("beforeunload", () => {
      this.refreshedAt = [here()];
      this.store(true);
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.store(true));
    // Going to an address that differs only after the # loads no page.
    addEventListener("popstate", () => this.changeEntry());
    // A page that comes back from the browser's cache has missed what later pages did.
    addEventListener("pageshow", ({ persisted }) => {
      this.outdated ||= persisted;
      if (persisted) location.reload();
    });
  }

  // The link that this load of the page was asked to open.
  get asked() {
    const shared = new URLSearchParams(location.search).has("v");
    return this.start && !shared ? this.start.link : (entryState()?.link ?? here());
  }

  /** @type {(link: string) => Edit} */
  follow(link) {
    return { op: "follow", link, small: matchMedia(SMALL).matches, hosts: link === this.start?.link };
  }

  /** @returns {Edit} */
  resumption() {
    return { op: "resume", locale: navigator.language, snapshot: this.snapshot, preferences: this.preferences };
  }

  // Takes up the stored snapshot, and returns the edits that are to follow it.
  unfinished() {
    /** @type {Stored | null} */
    const stored = read(() => sessionStorage, this.key);
    if (!stored) return this.startAfresh();
    this.snapshot = stored.snapshot;
    const known = this.start || entryState();
    const addressed = stored.addresses.includes(here()) || (refreshed() && stored.former === here());
    const returning = known ? stored.entry === this.entry : this.framed || addressed;
    return returning ? stored.edits : [...stored.edits, this.follow(this.asked)];
  }

  startAfresh() {
    this.snapshot = null;
    return [this.follow(this.asked)];
  }

  /** @param {Start} start */
  startFrom(start) {
    if (start.name === this.start?.name) return;
    this.start = start;
    this.entry = start.name + here();
    this.told = "";
    this.channel.send(this.follow(start.link));
  }

  changeEntry() {
    const state = entryState();
    if (this.start || state?.entry === this.entry) return;
    this.entry = state?.entry ?? randomName();
    if (state || !this.addresses.includes(here())) this.channel.send(this.follow(this.asked));
    this.store();
  }

  /** @param {Parts} parts */
  take(parts) {
    this.remember(parts.preferences);
    if (!parts.snapshot) return;
    const first = this.wantedAddress === undefined;
    this.snapshot = Object.fromEntries(Object.entries(parts).filter(([name]) => name.startsWith("snapshot")));
    this.wantedAddress = parts.address;
    if (first) this.store();
    else this.storeSoon();
  }

  /**
   * Stores only what has changed here, because other tabs store theirs in the same place.
   * @param {Record<string, string | string[]>} preferences
   */
  remember(preferences) {
    const changed = Object.entries(preferences).filter(([name, value]) => String(value) !== String(this.preferences?.[name]));
    this.preferences = preferences;
    if (!changed.length) return;
    const stored = read(() => localStorage, PREFERENCES) ?? {};
    for (const [name, value] of changed) stored[name] = Array.isArray(value) ? [...new Set([stored[name] ?? [], value].flat())] : value;
    write(() => localStorage, PREFERENCES, stored);
  }

  storeSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.store(), SETTLE_MS);
  }

  // Says whether the tab now holds everything.
  store(leaving = false) {
    clearTimeout(this.timer);
    if (this.outdated) return false;
    const before = here();
    if (this.snapshot && this.wantedAddress !== undefined && !this.channel.pending("follow")) this.publish(this.snapshot);
    if (here() !== before) this.former = before;
    this.addresses = [...new Set([...(leaving ? this.addresses : []), ...this.refreshedAt, here()])];
    const edits = this.channel.sinceSnapshot.map((edit) => ({ ...edit, live: false }));
    const { entry, addresses, former, snapshot } = this;
    const stored = write(() => sessionStorage, this.key, { entry, addresses, former, snapshot, edits });
    if (!stored && !this.warned) this.channel.send({ op: "unstored" });
    this.warned ||= !stored;
    return stored;
  }

  /**
   * Tells the host of the scene, or else the address bar.
   * @param {Record<string, any>} snapshot
   */
  publish(snapshot) {
    const [settings, points] = snapshot.snapshot.now[0];
    const link = points ? `${settings}#points=${snapshot[points]}` : settings;
    if (link + this.entry === this.told) return;
    const news = this.told || link !== this.start?.link; // a host knows its own start, and may make a new one if told
    this.told = link + this.entry;
    if (this.start) return news && this.onScene?.(link);
    const embedding = new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed")));
    // An address leaves out points that are private or too many, and Back still has to find them.
    const state = { key: this.key, entry: this.entry, link: link === this.wantedAddress ? null : link };
    history.replaceState({ ...history.state, [NAME]: state }, "", `?${[embedding, this.wantedAddress].join("&").replace(/^&/, "")}`);
  }
}

/** @type {(storage: () => Storage, key: string) => any} */
function read(storage, key) {
  try {
    return JSON.parse(storage().getItem(key) ?? "null");
  } catch {
    return null; // the browser is set to refuse site data
  }
}

/**
 * Says whether the browser took it.
 * @type {(storage: () => Storage, key: string, value: unknown) => boolean}
 */
function write(storage, key, value) {
  try {
    storage().removeItem(key); // if the new value does not fit, the old one must not be taken up
    storage().setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

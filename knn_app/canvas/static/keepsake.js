// Keeps the address current, and this tab's drawn points in the tab, so that a refresh, a lost
// connection or a restarted server takes nothing away.

const KEY = "knn-lab";
const SETTLE_MS = 250; // browsers limit how often the address may change

export class Keepsake {
  constructor() {
    addEventListener("pagehide", () => this.store());
  }

  keep(parts) {
    this.parts = parts;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), SETTLE_MS);
  }

  write() {
    const embedding = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
    const query = [this.parts.about.address, new URLSearchParams(embedding)].join("&").replace(/&$/, "");
    history.replaceState(history.state, "", `?${query}`);
    this.store();
  }

  store() {
    if (this.parts) storage()?.setItem(KEY, JSON.stringify(this.snapshot()));
  }

  snapshot() {
    const { about, data } = this.parts;
    const points = { X: [], y: [] };
    for (const trace of about.edited ? data : []) {
      trace.customdata?.forEach((row, i) => {
        points.X[row] = [trace.x[i], trace.y[i]];
        points.y[row] = trace.meta;
      });
    }
    return { op: "restore", address: about.address, points: about.edited ? points : null };
  }

  // The edits that bring a server that does not know this tab up to date.
  restoring() {
    if (this.parts) return [this.snapshot()];
    const stored = JSON.parse(storage()?.getItem(KEY) ?? null);
    // A link that is followed or typed opens as it is written.
    const arrival = performance.getEntriesByType("navigation")[0]?.type;
    const returned = arrival === "back_forward" && location.search === `?${stored?.address}`;
    return stored && (arrival === "reload" || returned) ? [stored] : [];
  }
}

function storage() {
  try {
    return sessionStorage;
  } catch {
    return null; // the browser is set to refuse site data
  }
}

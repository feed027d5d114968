// What a press means with each tool. `begin` returns what to do if it turns out to be a `tap`,
// and what to do at each step of a `drag`. What it `carries` is shown at the pointer, so that it
// keeps up whatever the server does. Distances here are in pixels.

/** @typedef {import("./plot.js").Plot} Plot */

/** @type {Record<string, number>} */
export const BRUSH = { spray: 34, erase: 16, relabel: 16 };
const QUERY_REACH = 18;
const ON_A_POINT = 7;
const MOST_UNDER_QUERY = 3; // among more points than this, a press cannot be meant for one of them
const STAR = "★";
const SPRAY_MS = 60;
const SPRAY_SPACING = 10;

/** @type {(a: Pair, b: Pair) => number} */
export const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

let gestures = Math.floor(Math.random() * 2 ** 30); // unlike any that a reload repeats

/**
 * Where each query is. One that has just been moved or typed is where it was left.
 * @param {Plot} plot
 */
export function queriesOf({ parts, channel }) {
  /** @type {Pair[]} */
  const queries = structuredClone(parts.about.queries);
  for (const { op, index, at, name, value } of channel.waiting) {
    if (op === "query" && at && index in queries) queries[index] = [...at];
    const typed = op === "type_query" && ["x", "y"].includes(name) ? Number.parseFloat(value) : Number.NaN;
    if (Number.isFinite(typed)) queries[parts.about.active][Number(name === "y")] = typed;
  }
  return queries;
}

/**
 * What a press at `spot` takes hold of: a query by its index, or else -1 and perhaps a point.
 * The ★ lies on top, but a press right on a point beneath it takes that point, unless it is as much
 * on the ★'s centre. Then only Move takes the point, as a click with Move can put the ★ anywhere.
 * @type {(plot: Plot, spot: Pair, reach: number, tool: string) => {query: number, point?: Drawn}}
 */
export function targetAt(plot, spot, reach, tool) {
  const queries = queriesOf(plot);
  const query = queries.findLastIndex((each) => plot.apart(each, spot) <= QUERY_REACH);
  const [point] = plot.pointsNear(spot, reach);
  if (query < 0) return { query, point };
  const lead = point ? plot.apart(queries[query], spot) - point.gap : 0;
  const aimed = point?.gap <= ON_A_POINT && lead > (tool === "move" ? -3 : 3);
  return aimed && plot.pointsNear(queries[query], QUERY_REACH).length <= MOST_UNDER_QUERY ? { query: -1, point } : { query };
}

/**
 * Besides the tools that a visitor can choose, there are "pan", "query", and "pointer", which is
 * in use while presenting hides the others. It is like Move, but prefers the ★.
 * @param {{tool: string, label: number, pixel: Pair, reach: number, plot: Plot}} press
 * @returns {Action}
 */
export function begin({ tool, label, pixel, reach, plot }) {
  const gesture = ++gestures;
  const { channel } = plot;
  const { unit } = plot.view;
  const start = plot.spotOf(pixel);
  /** @type {(op: string, path: Pair[], pixels: number, more?: object) => void} */
  const send = (op, path, pixels, more) =>
    channel.send({ op, path, reach: pixels * unit, unit, label, gesture, merge: `${op} ${gesture}`, ...more });
  /** @type {(index: number, at?: Pair, live?: boolean) => void} */
  const placeQuery = (index, at, live) => channel.send({ op: "query", index, at, unit, live, merge: `query ${index}` });
  /** @param {Pair} to */
  const spotInView = (to) => plot.spotOf(plot.clamp(to));

  /** @type {Action} */
  const pan = { drag: (to, live) => plot.pin(start, to, 1, live) };
  if (tool === "pan") return pan;

  const { active } = plot.parts.about;
  if (tool === "query") {
    return { tap: () => placeQuery(active, start), drag: (to, live) => placeQuery(active, spotInView(to), live), carries: STAR };
  }

  if (!BRUSH[tool]) {
    const { query, point } = targetAt(plot, start, reach, tool);
    const tap = () => {
      if (query >= 0 && query !== active) placeQuery(query);
      else if (tool === "add") send("add", [start], 0);
      else placeQuery(active, start);
    };
    if (query >= 0) return { tap, carries: STAR, drag: (to, live) => placeQuery(query, spotInView(to), live) };
    if (tool !== "add" && !point) return { tap, ...pan };
    return {
      tap,
      drag: (to, live) => send("move", [spotInView(to)], reach, { start, or_add: tool === "add", live }),
      carries: plot.markerOf(point?.label ?? label),
    };
  }

  if (tool === "spray") {
    let nozzle = pixel;
    let timer = 0;
    /** @type {(at: Pair, drops: number, live: boolean) => void} */
    const puff = (at, drops, live) => send("spray", Array(drops).fill(at), BRUSH.spray, { live, corners: plot.corners });
    return {
      startsOnHold: true,
      tap: () => puff(start, 5, false),
      drag(to, live) {
        timer ||= setInterval(() => puff(spotInView(nozzle), 1, true), SPRAY_MS);
        if (!live) clearInterval(timer);
        const steps = Math.max(live ? 0 : 1, Math.floor(gap(nozzle, to) / SPRAY_SPACING));
        for (let step = steps; step > 0; step--) {
          nozzle = nozzle.map((value, i) => value + (to[i] - value) / step);
          puff(spotInView(nozzle), 1, live);
        }
      },
    };
  }

  let last = start;
  return {
    tap: () => send(tool, [start], Math.max(reach, BRUSH[tool])),
    drag(to, live) {
      send(tool, [last, spotInView(to)], BRUSH[tool], { live });
      last = spotInView(to);
    },
  };
}

// What a press means with each tool. `begin` returns what to do if it turns out to be a `tap`,
// and what to do at each step of a `drag`. What it `carries` is shown at the pointer, so that it
// keeps up whatever the server does. Distances here are in pixels.

export const BRUSH = { spray: 34, erase: 16, relabel: 16 };
const QUERY_REACH = 18;
const STAR = "★";
const SPRAY_MS = 60;
const SPRAY_SPACING = 10;

export const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

let gestures = Math.floor(Math.random() * 2 ** 30); // unlike any that a reload repeats

// The index of the query under `spot`, or -1. One that has just been dragged is where it was left.
export function queryNear(spot, plot, channel) {
  return plot.parts.about.queries.findLastIndex((query, index) => {
    const moved = channel.pending((edit) => edit.op === "query" && edit.index === index);
    return plot.apart(moved?.at ?? query, spot) <= QUERY_REACH;
  });
}

export function begin({ tool, label, pixel, reach, plot, channel }) {
  const gesture = ++gestures;
  const { unit } = plot.view;
  const start = plot.spotOf(pixel);
  const send = (op, path, pixels, more) =>
    channel.send({ op, path, reach: pixels * unit, label, gesture, merge: `${op} ${gesture}`, ...more });
  const placeQuery = (index, at, live) => channel.send({ op: "query", index, at, live, merge: `query ${index}` });
  const spotInView = (to) => plot.spotOf(plot.clamp(to));

  const pan = { drag: (to, live) => plot.pin(start, to, 1, live) };
  if (tool === "pan") return pan;

  if (tool === "query") {
    const drag = (to, live) => placeQuery(plot.parts.about.active, spotInView(to), live);
    return { tap: () => drag(pixel, false), drag, carries: STAR };
  }

  if (tool === "add" || tool === "move") {
    const query = queryNear(start, plot, channel);
    const { active } = plot.parts.about;
    const tap = () => {
      if (query >= 0 && query !== active) placeQuery(query);
      else if (tool === "add") send("add", [start], 0);
      else placeQuery(active, start);
    };
    if (query >= 0) return { tap, carries: STAR, drag: (to, live) => placeQuery(query, spotInView(to), live) };
    const point = plot.pointNear(start, reach);
    if (tool === "move" && !point) return { tap, ...pan };
    const drag = (to, live) => send("move", [spotInView(to)], reach, { start, orAdd: tool === "add", live });
    return { tap, drag, carries: plot.markerOf(point?.label ?? label) };
  }

  if (tool === "spray") {
    let nozzle = pixel;
    let timer;
    const puff = (at, drops, live) => send("spray", Array(drops).fill(at), BRUSH.spray, { live });
    return {
      startsOnHold: true,
      tap: () => puff(start, 5, false),
      drag(to, live) {
        timer ??= setInterval(() => puff(spotInView(nozzle), 1, true), SPRAY_MS);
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
    drag: (to, live) => send(tool, [last, (last = spotInView(to))], BRUSH[tool], { live }),
  };
}

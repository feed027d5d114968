// Follows a press along a slider or a chart, calling `follow(event, live)` until it ends.
// A finger counts only once it taps or moves sideways, so that the page can still scroll.

const SIDEWAYS = 6;

export function scrub(element, down, follow) {
  if (down.button !== 0) return;
  const done = new AbortController();
  const on = (type, handle) => element.addEventListener(type, handle, { signal: done.signal });
  let last = null;
  const move = (event) => {
    const sideways = Math.abs(event.clientX - down.clientX) > SIDEWAYS;
    if (last || sideways || down.pointerType !== "touch") follow((last = event), true);
  };
  const end = (event) => {
    done.abort();
    if (event) follow(event, false);
  };
  element.setPointerCapture(down.pointerId);
  on("pointermove", move);
  on("pointerup", (event) => end(last ?? event));
  on("pointercancel", () => end(last));
  move(down);
}

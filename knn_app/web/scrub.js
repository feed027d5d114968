// Follows a press along a slider or a chart, calling `follow(event, live)` until it ends.
// A finger counts only once it taps or moves sideways, so that the page can still scroll.

const SIDEWAYS = 6;

/**
 * @param {HTMLElement} element
 * @param {PointerEvent} down
 * @param {(event: PointerEvent, live: boolean) => void} follow
 */
export function scrub(element, down, follow) {
  if (down.button !== 0) return;
  const done = new AbortController();
  const { signal } = done;
  /** @type {PointerEvent | null} */
  let last = null;
  /** @param {PointerEvent} event */
  const move = (event) => {
    const sideways = Math.abs(event.clientX - down.clientX) > SIDEWAYS;
    if (!last && !sideways && down.pointerType === "touch") return;
    last = event;
    follow(event, true);
  };
  /** @param {PointerEvent | null} event */
  const end = (event) => {
    done.abort();
    if (event) follow(event, false);
  };
  element.setPointerCapture(down.pointerId);
  element.addEventListener("pointermove", move, { signal });
  element.addEventListener("pointerup", (event) => end(last ?? event), { signal });
  element.addEventListener("pointercancel", () => end(last), { signal });
  move(down);
}

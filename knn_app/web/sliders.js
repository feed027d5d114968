// How a place on a slider's track, from 0 to 1, maps to a value and back.
//
// The input holds a whole number from 1, which an arrow key changes by 1. That is the value itself,
// or else the number of one of the track's `data-stops`.

/** @param {number} at */
const clamp = (at) => Math.min(1, Math.max(0, at || 0));
/** @param {string | number} value */
const size = (value) => (value === "∞" ? Number.MAX_VALUE : Number(value));

/** @param {HTMLInputElement} input */
function describe(input) {
  const track = /** @type {HTMLElement} */ (input.parentElement);
  /** @type {(string | number)[] | null} */
  const stops = JSON.parse(track.dataset.stops ?? "null");
  // On a log scale small k gets most of the track, because that is where one step matters.
  return { track, stops, top: Number(track.dataset.top), log: track.dataset.scale === "log" };
}

/** @type {(input: HTMLInputElement, clientX: number) => string | number} */
export function valueAtPointer(input, clientX) {
  const { track, stops, top, log } = describe(input);
  const { left, width } = input.getBoundingClientRect();
  const thumb = track.lastElementChild?.getBoundingClientRect().width ?? 0;
  const at = clamp((clientX - left - thumb / 2) / (width - thumb));
  const step = Math.round(log ? top ** at : 1 + at * (top - 1));
  return stops?.[step - 1] ?? step;
}

/** @type {(input: HTMLInputElement) => string | number} */
export function valueOfInput(input) {
  return describe(input).stops?.[Number(input.value) - 1] ?? Number(input.value);
}

/** @type {(input: HTMLInputElement, value: string) => void} */
export function showOnSlider(input, value) {
  const { track, stops, top, log } = describe(input);
  const step = stops ? Math.max(1, stops.filter((stop) => size(stop) <= size(value)).length) : Number(value);
  input.value = String(step);
  input.setAttribute("aria-valuetext", value);
  track.style.setProperty("--at", String(clamp(log ? Math.log(step) / Math.log(top) : (step - 1) / (top - 1))));
}

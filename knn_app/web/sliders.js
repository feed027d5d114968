// How a place on a slider's track, from 0 to 1, maps to a value and back.

const whole = {
  // The input holds the value itself, so an arrow key changes it by 1.
  fromInput: (step) => step,
  toInput: (value) => value,
};

const inverse = {
  // 1 at the left, 2 in the middle and ∞ at the right: the ball changes shape at an even pace.
  value: (at) => (at === 1 ? "∞" : Number((1 / (1 - at)).toPrecision(at < 0.05 ? 4 : 3))),
  place: (value) => (value === "∞" ? 1 : 1 - 1 / value),
  fromInput: (step, top) => inverse.value((step - 1) / (top - 1)),
  toInput: (value, top) => 1 + Math.round(inverse.place(value) * (top - 1)),
};

const SCALES = {
  inverse,
  linear: {
    ...whole,
    value: (at, top) => Math.round(1 + at * (top - 1)),
    place: (value, top) => (value - 1) / (top - 1),
  },
  // Small k gets most of the track, because that is where one step matters.
  log: {
    ...whole,
    value: (at, top) => Math.round(top ** at),
    place: (value, top) => Math.log(value) / Math.log(top),
  },
};

const clamp = (at) => Math.min(1, Math.max(0, at || 0));
const describe = (input) => [SCALES[input.parentNode.dataset.scale], Number(input.parentNode.dataset.top)];

export function valueAtPointer(input, clientX) {
  const [scale, top] = describe(input);
  const { left, width } = input.getBoundingClientRect();
  const thumb = input.nextElementSibling.getBoundingClientRect().width;
  return scale.value(clamp((clientX - left - thumb / 2) / (width - thumb)), top);
}

export function valueOfInput(input) {
  const [scale, top] = describe(input);
  return scale.fromInput(Number(input.value), top);
}

export function showOnSlider(input, value) {
  const [scale, top] = describe(input);
  input.value = scale.toInput(value, top);
  input.setAttribute("aria-valuetext", value);
  input.parentNode.style.setProperty("--at", clamp(scale.place(value, top)));
}

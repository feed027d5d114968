// Buttons and inputs. A button or a radio button with `data-edit` sends that edit, and one with
// `data-key` answers to that key too. With `data-hover`, pointing at it is enough.
// An input with `data-value` shows a value and edits it.

import { all, around, concerns, inputs } from "./dom.js";
import { scrub } from "./scrub.js";
import { showOnSlider, valueAtPointer, valueOfInput } from "./sliders.js";

const TYPING = "input:not([type=range], [type=radio], [type=checkbox], [type=file]), textarea, select, [contenteditable]";

export class Controls {
  /** @type {HTMLElement | null} */
  typing = null;
  /** @type {Element | undefined} */
  answer;

  /**
   * @param {HTMLElement} root
   * @param {import("./channel.js").Channel} channel
   * @param {(factor: number) => void} zoom
   */
  constructor(root, channel, zoom) {
    this.root = root;
    this.channel = channel;

    root.addEventListener("click", (event) => {
      const { edit, zoom: factor } = around(event, "[data-edit], [data-zoom]")?.dataset ?? {};
      if (factor) zoom(Number(factor));
      if (!edit) return;
      const base = location.origin + location.pathname;
      for (const each of [JSON.parse(edit)].flat()) channel.send(["panel", "download"].includes(each.op) ? { ...each, base } : each);
      this.refresh();
    });
    root.addEventListener("pointerover", (event) => {
      const button = around(event, '[data-hover][aria-pressed="false"]');
      if (button && event.pointerType === "mouse") channel.send({ ...JSON.parse(String(button.dataset.edit)), merge: "hover" });
    });
    root.addEventListener("input", (event) => {
      const input = around(event, "input[data-value]");
      if (input?.type === "text") this.typing = input;
      if (input?.type === "checkbox") this.set(input, Number(input.checked));
      if (input?.type === "range") this.set(input, valueOfInput(input));
    });
    root.addEventListener("change", (event) => {
      const input = around(event, "select[data-value], [type=text][data-value]");
      this.typing = null;
      if (input) this.set(input, input.value);
    });
    // By the time that Enter is let go, the field has sent its value.
    root.addEventListener(
      "keyup",
      (event) => event.key === "Enter" && around(event, "[data-enter]") && all(root, "[data-default]")[0]?.click(),
    );
    root.addEventListener("close", () => channel.send({ op: "panel" }), true);
    root.addEventListener("focusout", () => {
      this.typing = null;
    });

    root.addEventListener("pointerdown", (event) => {
      const track = around(event, ".knn-slider");
      if (track) this.slide(track, event);
    });
    // The browser's own dragging would map the track linearly.
    root.addEventListener("mousedown", (event) => around(event, ".knn-slider") && event.preventDefault());
    addEventListener("keydown", (event) => concerns(event, root) && this.shortcut(event));
  }

  /** @returns {string} */
  get tool() {
    return this.channel.pending("tool")?.tool ?? this.channel.parts?.about.tool;
  }

  /** @returns {number} */
  get label() {
    return this.channel.pending("class")?.label ?? this.channel.parts?.about.label;
  }

  /**
   * @param {HTMLInputElement} input
   * @param {string | number} value
   */
  set({ name, dataset: { op = "set" } }, value, live = false) {
    this.channel.send({ op, name, value, live, merge: `${op} ${name}` });
    this.refresh();
  }

  // Show each value as the engine has it, unless a newer one is still on its way there.
  refresh() {
    const { root, channel } = this;
    for (const input of inputs(root, "[data-value]")) {
      const newer = channel.pending(input.dataset.op ?? "set", (edit) => edit.name === input.name);
      const value = String(newer?.value ?? input.dataset.value);
      if (input.type === "range") showOnSlider(input, value);
      else if (input.type === "checkbox") input.checked = value === "1";
      else if (input !== this.typing && input.value !== value) input.value = value;
    }
    for (const radio of inputs(root, "[type=radio][data-edit]")) {
      const own = JSON.parse(String(radio.dataset.edit));
      const newer = channel.pending(own.op, (edit) => edit.name === own.name);
      radio.checked = newer ? Object.keys(own).every((field) => own[field] === newer[field]) : "chosen" in radio.dataset;
    }
    const dialog = root.querySelector("dialog");
    if (dialog && !dialog.open && !channel.pending("panel")) dialog.showModal();
    // The field that had the focus is gone, so the keyboard goes on from here.
    if (document.activeElement === document.body) all(root, "[data-focus]")[0]?.focus({ preventScroll: true });
    const answer = all(root, "[data-reveal]").at(-1);
    if (answer && answer !== this.answer) answer.scrollIntoView({ block: "nearest" });
    this.answer = answer;
  }

  /**
   * @param {HTMLElement} track
   * @param {PointerEvent} down
   */
  slide(track, down) {
    const [input] = inputs(track, "input:enabled");
    if (!input) return;
    /** @type {string | number} */
    let value;
    scrub(track, down, ({ clientX }, live) => {
      const next = valueAtPointer(input, clientX);
      input.focus({ preventScroll: true });
      if (next !== value || !live) this.set(input, next, live);
      value = next;
    });
  }

  /** @param {KeyboardEvent} event */
  shortcut(event) {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const field = around(event, TYPING);
    // A clicker's keys type nothing, so they still work in a field of one line.
    const clicker = key.startsWith("Page") && field?.type === "text";
    if (event.defaultPrevented || around(event, "dialog") || (field && !clicker)) return;
    const op = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    if (op && (ctrlKey || metaKey)) {
      event.preventDefault();
      this.channel.send({ op });
    }
    const moves = /^(Arrow|Home|End)/.test(key) && around(event, "[type=range], [type=radio]");
    const presses = key === " " && around(event, "button, input, summary");
    if (moves || presses || metaKey || ctrlKey !== altKey) return; // both together are AltGr
    const name = { "=": "+" }[key] ?? (key.length === 1 ? key.toLowerCase() : key);
    const control = all(this.root, "[data-key]").find(({ dataset }) => dataset.key === name);
    if (!control) return;
    event.preventDefault();
    field?.blur();
    control.click();
  }
}

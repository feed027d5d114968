// Buttons and inputs. An input with `data-value` shows a setting and edits it; a button with
// `data-edit` sends that edit, and one with `data-key` answers to that key too. The tool and the
// class to draw are the browser's own.

import { scrub } from "./scrub.js";
import { showOnSlider, valueAtPointer, valueOfInput } from "./sliders.js";

export class Controls {
  constructor(root, channel, zoom) {
    this.root = root;
    this.channel = channel;

    // The sidebar has such buttons too.
    document.addEventListener("click", ({ target }) => {
      const { edit, zoom: factor } = target.closest("button")?.dataset ?? {};
      for (const each of edit ? [JSON.parse(edit)].flat() : []) channel.send(each.op === "panel" ? { ...each, base: location.origin + location.pathname } : each);
      if (factor) zoom(Number(factor));
      if (edit) this.refresh();
    });
    root.addEventListener("input", ({ target }) => {
      if (target.type === "text") this.typing = target;
      if (target.type === "checkbox") this.set(target, Number(target.checked));
      if (target.type === "range") this.set(target, valueOfInput(target));
    });
    root.addEventListener("change", ({ target }) => {
      if (target.dataset.op) channel.send({ op: target.dataset.op, name: target.name, value: target.value });
      if (target.type !== "text") return;
      this.typing = null;
      this.set(target, target.value);
    });
    root.addEventListener("close", () => channel.send({ op: "panel" }), true);
    root.addEventListener("focusout", () => (this.typing = null));

    root.addEventListener("pointerdown", (event) => {
      const track = event.target.closest(".knn-slider");
      if (track) this.slide(track, event);
    });
    // The browser's own dragging would map the track linearly.
    root.addEventListener("mousedown", (event) => event.target.closest(".knn-slider") && event.preventDefault());
    addEventListener("keydown", (event) => this.shortcut(event));
  }

  get tool() {
    return this.root.querySelector("[name=tool]:checked")?.value ?? this.root.querySelector("[data-tool-in-use]").dataset.toolInUse;
  }

  get label() {
    return Number(this.root.querySelector("[name=label]:checked")?.value);
  }

  set(input, value, live = false) {
    this.channel.send({ op: "set", name: input.name, value, live, merge: `set ${input.name}` });
    this.refresh();
  }

  // Show each setting as Python has it, unless a newer value is still on its way there.
  refresh() {
    for (const input of this.root.querySelectorAll("[data-value]")) {
      const newer = this.channel.pending((edit) => edit.op === (input.dataset.op ?? "set") && edit.name === input.name);
      const value = newer?.value ?? input.dataset.value;
      if (input.type === "range") showOnSlider(input, value);
      else if (input.type === "checkbox") input.checked = Number(value) === 1;
      else if (input !== this.typing && input.value !== String(value)) input.value = value;
    }
    if (!this.channel.pending((edit) => edit.op === "panel")) this.root.querySelector("dialog:not([open])")?.showModal();
    const answer = this.root.querySelector("[data-reveal]");
    if (answer && answer !== this.answer) answer.scrollIntoView({ block: "nearest" });
    this.answer = answer;
    const firstClass = this.root.querySelector("[name=label]");
    if (firstClass && !this.root.querySelector("[name=label]:checked")) firstClass.checked = true;
  }

  slide(track, down) {
    const input = track.querySelector("input");
    let value;
    scrub(track, down, ({ clientX }, live) => {
      const next = valueAtPointer(input, clientX);
      input.focus({ preventScroll: true });
      if (next !== value || !live) this.set(input, (value = next), live);
    });
  }

  shortcut(event) {
    const { target, key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const is = (selector) => target.matches?.(selector);
    if (event.defaultPrevented || is("[type=text], [type=number], [type=url], textarea, select, dialog *")) return;
    const op = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    if (op && (ctrlKey || metaKey)) {
      event.preventDefault();
      this.channel.send({ op });
    }
    const moves = /^(Arrow|Home|End)/.test(key) && is("[type=range], [type=radio], [role=slider]");
    const presses = key === " " && is("button, input, summary");
    if (moves || presses || metaKey || ctrlKey !== altKey) return; // both together are AltGr
    const name = { "=": "+" }[key] ?? (key.length === 1 ? key.toLowerCase() : key);
    const control = [...this.root.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === name);
    if (!control) return;
    event.preventDefault();
    control.click();
  }
}

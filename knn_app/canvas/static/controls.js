// Buttons and inputs. An input with `data-value` shows a setting and edits it; a button with
// `data-edit` sends that edit. The tool and the class to draw are the browser's own.

import { showOnSlider, valueAtPointer, valueOfInput } from "./sliders.js";

export class Controls {
  constructor(root, channel, zoom) {
    this.root = root;
    this.channel = channel;

    root.addEventListener("click", ({ target }) => {
      const { edit, zoom: factor } = target.closest("button")?.dataset ?? {};
      if (edit) channel.send(JSON.parse(edit));
      if (factor) zoom(Number(factor));
      if (edit) this.refresh();
    });
    root.addEventListener("input", ({ target }) => {
      if (target.type === "text") this.typing = target;
      if (target.type === "checkbox") this.set(target, Number(target.checked));
      if (target.type === "range" && !this.sliding) this.set(target, valueOfInput(target));
    });
    root.addEventListener("change", ({ target }) => {
      if (target.type !== "text") return;
      this.typing = null;
      this.set(target, target.value);
    });
    root.addEventListener("focusout", () => (this.typing = null));

    root.addEventListener("pointerdown", (event) => event.target.type === "range" && this.slide(event));
    // The browser's own dragging would map the track linearly.
    for (const type of ["mousedown", "touchstart"]) {
      root.addEventListener(type, (event) => event.target.type === "range" && event.preventDefault());
    }
    addEventListener("keydown", (event) => this.shortcut(event));
  }

  get tool() {
    return this.root.querySelector("[name=tool]:checked").value;
  }

  get label() {
    return Number(this.root.querySelector("[name=label]:checked").value);
  }

  set(input, value, live = false) {
    this.channel.send({ op: "set", name: input.name, value, live, merge: `set ${input.name}` });
    this.refresh();
  }

  // Show each setting as Python has it, unless a newer value is still on its way there.
  refresh() {
    for (const input of this.root.querySelectorAll("input[data-value]")) {
      const newer = this.channel.pending((edit) => edit.op === "set" && edit.name === input.name);
      const value = newer?.value ?? input.dataset.value;
      if (input.type === "range") showOnSlider(input, value);
      else if (input.type === "checkbox") input.checked = Number(value) === 1;
      else if (input !== this.typing && input.value !== String(value)) input.value = value;
    }
    if (!this.root.querySelector("[name=label]:checked")) {
      this.root.querySelector("[name=label]").checked = true;
    }
  }

  slide(down) {
    if (down.button !== 0) return;
    const input = down.target;
    const done = new AbortController();
    let value;
    const follow = ({ clientX }) => {
      const next = valueAtPointer(input, clientX);
      if (next !== value) this.set(input, (value = next), true);
    };
    const release = () => {
      done.abort();
      this.sliding = false;
      this.set(input, value);
    };
    this.sliding = true;
    input.focus({ preventScroll: true });
    input.setPointerCapture(down.pointerId);
    input.addEventListener("pointermove", follow, { signal: done.signal });
    for (const type of ["pointerup", "pointercancel"]) {
      input.addEventListener(type, release, { signal: done.signal });
    }
    follow(down);
  }

  shortcut(event) {
    const typing = event.target.matches?.("input[type=text], input[type=number], textarea");
    if (typing || !(event.ctrlKey || event.metaKey)) return;
    const op = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
    if (!op) return;
    event.preventDefault();
    this.channel.send({ op });
  }
}

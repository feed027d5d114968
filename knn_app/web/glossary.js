// Shows the definition of a term beside it, until the next click or key.

import { around, make } from "./dom.js";

const GAP = 8;

export class Glossary {
  /** @type {HTMLElement | null} */
  term = null;

  /**
   * @param {HTMLElement} root
   * @param {import("./channel.js").Channel} channel
   */
  constructor(root, channel) {
    this.root = root;
    this.channel = channel;
    this.box = root.appendChild(make("p", { className: "knn-definition", role: "status", hidden: true }));
    root.addEventListener("click", (event) => {
      const term = around(event, "[data-term]");
      if (term) event.preventDefault(); // it may stand in the label of an input
      this.show(term === this.term ? null : term);
    });
    // Enter and Space press the term itself.
    addEventListener("keydown", ({ key }) => key === "Enter" || key === " " || this.show(null));
    addEventListener("scroll", () => this.show(null), true);
  }

  /** @param {HTMLElement | null} term */
  show(term) {
    const { box, root } = this;
    this.term = term;
    box.hidden = !term;
    if (!term) return;
    const [name, definition] = this.channel.parts?.glossary[String(term.dataset.term)] ?? [];
    box.replaceChildren(make("b", { textContent: name }), definition);
    const page = root.getBoundingClientRect();
    const zoom = page.width / root.offsetWidth; // more than 1 while presenting
    const { left, top, bottom } = term.getBoundingClientRect();
    const below = bottom + zoom * (box.offsetHeight + GAP) < innerHeight;
    box.style.left = `${Math.max(0, Math.min((left - page.left) / zoom, root.offsetWidth - box.offsetWidth))}px`;
    box.style.top = `${below ? (bottom - page.top) / zoom + GAP : (top - page.top) / zoom - box.offsetHeight - GAP}px`;
  }
}

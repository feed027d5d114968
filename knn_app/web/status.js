// Says when the engine is busy or cannot be reached.

import { make } from "./dom.js";

export class Status {
  /**
   * @param {HTMLElement} root
   * @param {AboutTheEngine["words"]} words
   */
  constructor(root, words) {
    this.root = root;
    this.words = words;
    this.box = root.appendChild(make("div", { className: "knn-status", role: "status", hidden: true }));
    this.text = this.box.appendChild(make("p"));
    this.bar = this.box.appendChild(make("progress"));
  }

  /** @param {News | null} news */
  show(news) {
    this.box.hidden = !news;
    if (!news) return;
    const lang = this.root.lang || new URLSearchParams(location.search).get("lang") || navigator.language.slice(0, 2);
    const text = news.task || (this.words[lang] ?? this.words.en)[news.word ?? "working"];
    if (this.text.textContent !== text) this.text.textContent = text;
    Object.assign(this.bar, { hidden: news.done === undefined, value: news.done ?? 0, ariaLabel: text });
  }
}

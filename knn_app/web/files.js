// Carries files to the engine and back. Python reads and writes them.

import { around, concerns, inputs, make } from "./dom.js";

export class Files {
  limit = 0;
  saved = "";

  /**
   * @param {HTMLElement} root
   * @param {import("./channel.js").Channel} channel
   */
  constructor(root, channel) {
    this.root = root;
    this.channel = channel;
    root.addEventListener("change", (event) => {
      const input = around(event, "[type=file]");
      if (!input?.files?.length) return;
      this.upload(input.name, input.files[0]);
      input.value = ""; // so that the same file can be opened again
    });
    root.addEventListener("click", (event) => {
      if (around(event, "[data-submit]")) this.submit();
      const button = around(event, "[data-copy]");
      if (button) this.copy(button);
    });
    root.addEventListener("paste", (event) => around(event, "[data-paste]") && setTimeout(() => this.submit()));
    // A dropped file would otherwise replace the page.
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file || !concerns(event, root)) return;
      event.preventDefault();
      this.upload(around(event, ".knn-file")?.querySelector("input")?.name ?? "open", file);
    });
  }

  /**
   * @param {string} op
   * @param {File} file
   */
  upload(op, file) {
    const edit = { op, name: file.name, length: file.size };
    if (file.size > this.limit) return this.channel.send(edit);
    const reader = new FileReader();
    reader.onloadend = () => this.channel.send({ ...edit, content: String(reader.result).split(";base64,")[1] });
    reader.readAsDataURL(file);
  }

  submit() {
    this.upload("open", new File([inputs(this.root, "[data-paste]")[0].value], ""));
  }

  /** @param {HTMLElement} button */
  copy(button) {
    button.parentElement?.querySelector("input")?.select();
    // navigator.clipboard exists only on https, which a classroom's address is not.
    button.classList.toggle("knn-done", document.execCommand("copy"));
  }

  /** @param {Parts} parts */
  async show({ about, download }) {
    this.limit = about.limit;
    if (!download || download.for === this.saved) return;
    this.saved = download.for;
    const { name, content, figure, format } = download;
    const size = figure && { width: figure.layout.width, height: figure.layout.height, scale: format === "png" ? 2 : 1 };
    const source = figure ? await Plotly.toImage(figure, { format, ...size }) : `data:application/octet-stream;base64,${content}`;
    const href = URL.createObjectURL(await (await fetch(source)).blob());
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

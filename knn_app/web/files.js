// Carries files to Python and back. Python reads and writes them.

export class Files {
  constructor(root, channel) {
    Object.assign(this, { root, channel });
    root.addEventListener("change", ({ target }) => {
      if (target.type !== "file" || !target.files.length) return;
      this.upload(target.name, target.files[0]);
      target.value = ""; // so that the same file can be opened again
    });
    root.addEventListener("click", ({ target }) => {
      if (target.closest("[data-submit]")) this.submit();
      if (target.closest("[data-copy]")) this.copy(target.closest("[data-copy]"));
    });
    root.addEventListener("paste", ({ target }) => target.matches("[data-paste]") && setTimeout(() => this.submit()));
    // A dropped file would otherwise replace the page.
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.upload(event.target.closest?.(".knn-file")?.control.name ?? "open", event.dataTransfer.files[0]);
    });
  }

  upload(op, file) {
    const edit = { op, name: file.name, size: file.size };
    if (file.size > this.limit) return this.channel.send(edit);
    const reader = new FileReader();
    reader.onloadend = () => this.channel.send({ ...edit, content: reader.result?.split(",").at(-1).replace(/^data:$/, "") });
    reader.readAsDataURL(file);
  }

  submit() {
    this.upload("open", new File([this.root.querySelector("[data-paste]").value], ""));
  }

  copy(button) {
    button.previousElementSibling.select();
    // navigator.clipboard exists only on https, which a classroom's address is not.
    button.classList.toggle("knn-done", document.execCommand("copy"));
  }

  async show({ about, download }) {
    this.limit = about.limit;
    if (!download || download.for === this.saved) return;
    this.saved = download.for;
    const { name, content, figure, format } = download;
    const size = figure && { width: figure.layout.width, height: figure.layout.height, scale: format === "png" ? 2 : 1 };
    const source = figure ? await Plotly.toImage(figure, { format, ...size }) : `data:application/octet-stream;base64,${content}`;
    const href = URL.createObjectURL(await (await fetch(source)).blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

// Fits the app to where it is shown: Streamlit's light or dark theme, and a projector.

const SMALLEST_PAGE = [860, 590]; // presenting magnifies the page until this just fits
const LESSON_WIDTH = 260;

export class Room {
  constructor(root, channel) {
    Object.assign(this, { root, channel });
    addEventListener("resize", () => this.magnify());
    // Streamlit announces no change of theme, but one starts this transition: see shared.css.
    root.addEventListener("transitionend", ({ target }) => target === root && this.matchTheme());
  }

  get dark() {
    return getComputedStyle(this.root).colorScheme === "dark";
  }

  restoring() {
    return [{ op: "theme", dark: (this.told = this.dark) }];
  }

  matchTheme() {
    this.root.classList.toggle("knn-dark", this.dark);
    if (this.dark !== this.told) this.channel.send(...this.restoring());
  }

  // Each of these restyles the whole page, so it is done only when something has changed.
  show({ about, lesson }) {
    const mode = [about.lang, about.present, Boolean(lesson)].join();
    if (mode === this.mode) return;
    this.mode = mode;
    this.root.lang = document.documentElement.lang = about.lang;
    this.root.classList.toggle("knn-presenting", about.present);
    this.root.classList.toggle("knn-teaching", Boolean(lesson));
    this.magnify();
    this.matchTheme();
  }

  magnify() {
    const { classList, style } = this.root;
    const width = SMALLEST_PAGE[0] + LESSON_WIDTH * classList.contains("knn-teaching");
    const fits = Math.min(innerWidth / width, innerHeight / SMALLEST_PAGE[1]);
    style.setProperty("--zoom", classList.contains("knn-presenting") ? Math.max(1, fits).toFixed(2) : 1);
  }
}

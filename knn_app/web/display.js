// Fits the lab to where it is shown: the host's light or dark theme, its width, and a projector.

import { all, around } from "./dom.js";

const SMALLEST_PAGE = [860, 590]; // presenting magnifies the page until this just fits
const LESSON_WIDTH = 260;
const WIDTH_FOR_SIDEBAR = 1120; // in less, the sidebar is a drawer that lies over the page

export class Display {
  mode = "";
  toldDark = false;
  drawer = false;
  theme = "host";

  /**
   * @param {HTMLElement} root
   * @param {import("./channel.js").Channel} channel
   * @param {boolean} guest The lab is one part of a host's page.
   */
  constructor(root, channel, guest) {
    this.root = root;
    this.channel = channel;
    this.guest = guest;
    root.classList.toggle("knn-guest", guest);
    root.classList.toggle("knn-dark", this.dark);
    this.fit();
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(root.parentElement ?? root);
    addEventListener("resize", () => this.fit());
    // A host announces no change of theme, but one starts this transition: see shared.css.
    root.addEventListener("transitionend", ({ target }) => target === root && this.matchTheme());
    root.addEventListener("click", (event) => {
      if (around(event, this.drawer ? "[data-sidebar], [data-leaves-drawer]" : "[data-sidebar]")) this.showSidebar(!this.sidebarShown);
    });
    addEventListener("click", (event) => around(event, ".knn-menu > summary") || this.closeMenu());
    root.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.closeMenu();
      if (this.drawer) this.showSidebar(false);
    });
  }

  get dark() {
    return (this.theme === "host" ? getComputedStyle(this.root.parentElement ?? this.root).colorScheme : this.theme) === "dark";
  }

  get sidebarShown() {
    return this.root.classList.contains("knn-with-sidebar");
  }

  closeMenu() {
    this.root.querySelector(".knn-menu")?.removeAttribute("open");
  }

  themeEdit() {
    this.toldDark = this.dark;
    return { op: "theme", dark: this.dark };
  }

  matchTheme() {
    this.root.classList.toggle("knn-dark", this.dark);
    if (this.dark !== this.toldDark) this.channel.send(this.themeEdit());
  }

  /** @param {boolean} shown */
  showSidebar(shown) {
    const hadFocus = document.activeElement?.matches("[data-sidebar]");
    this.root.classList.toggle("knn-with-sidebar", shown);
    if (!this.drawer) this.channel.send({ op: "prefer", name: "sidebar", value: Number(shown) });
    if (hadFocus) all(this.root, `${shown ? ".knn-sidebar" : ".knn-nav"} [data-sidebar]`)[0]?.focus();
  }

  /**
   * Each of these restyles the whole page, so it is done only when something has changed.
   * @param {Parts} parts
   */
  show({ about, lesson, preferences }) {
    const mode = [about.lang, about.present, about.pared, Boolean(lesson), preferences.theme].join();
    if (mode === this.mode) return;
    if (!this.mode && !this.drawer) this.root.classList.toggle("knn-with-sidebar", preferences.sidebar === "1");
    this.mode = mode;
    this.theme = preferences.theme;
    this.root.style.colorScheme = this.theme === "host" ? "" : this.theme;
    this.root.classList.toggle("knn-pared", about.pared);
    this.root.lang = about.lang;
    if (!this.guest) document.documentElement.lang = about.lang;
    this.root.classList.toggle("knn-presenting", about.present);
    this.root.classList.toggle("knn-teaching", Boolean(lesson));
    this.fit();
    this.matchTheme();
  }

  fit() {
    const { classList, style, parentElement } = this.root;
    const drawer = (parentElement?.clientWidth ?? 0) < WIDTH_FOR_SIDEBAR;
    if (drawer && !this.drawer) classList.remove("knn-with-sidebar"); // it would cover the page unasked
    this.drawer = drawer;
    classList.toggle("knn-drawer", this.drawer);

    const width = SMALLEST_PAGE[0] + (classList.contains("knn-teaching") ? LESSON_WIDTH : 0);
    const fits = Math.min(innerWidth / width, innerHeight / SMALLEST_PAGE[1]);
    style.setProperty("--zoom", classList.contains("knn-presenting") ? Math.max(1, fits).toFixed(2) : "1");
  }
}

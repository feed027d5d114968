// What is wrong with the page as it is laid out now. `fits` says that it should need no scrolling.
({ fits }) => {
  const SLACK = 1.5;
  const root = document.querySelector(".knn");
  const faults = [];
  const seen = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const quoted = (text) => `“${text.trim().replace(/\s+/g, " ").slice(0, 40)}”`;
  const all = (selector) => [...root.querySelectorAll(selector)].filter(seen);
  const common = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const isSome = (box) => box.right - box.left > SLACK && box.bottom - box.top > SLACK;
  const leavesSideways = (box, frame) => box.left < frame.left - SLACK || box.right > frame.right + SLACK;
  const leavesUpright = (box, frame) => box.top < frame.top - SLACK || box.bottom > frame.bottom + SLACK;
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  for (let outer = root; outer; outer = outer.parentElement) {
    outer.scrollTop = 0;
    const scrolls = outer === document.documentElement || getComputedStyle(outer).overflowX === "auto";
    if (scrolls && outer.scrollWidth > outer.clientWidth + SLACK) faults.push("the page scrolls sideways");
  }

  // The boxes that cut off whatever of an element lies outside them, innermost first.
  const known = new Map([[root, []]]);
  function framesOf(element) {
    if (!known.has(element)) {
      const { overflowY, display, clipPath } = getComputedStyle(element);
      const cuts = overflowY !== "visible" && display !== "contents";
      const own = { element, onlySpoken: clipPath === "inset(50%)", scrolls: overflowY === "auto", box: element.getBoundingClientRect() };
      known.set(element, [...(cuts ? [own] : []), ...framesOf(element.parentElement)]);
    }
    return known.get(element);
  }

  // What can be seen of a box. A list may scroll, but a sentence or a question has to be whole.
  function inSight(box, element, name) {
    if (framesOf(element).some((frame) => frame.onlySpoken)) return null;
    for (const frame of framesOf(element)) {
      const sideways = leavesSideways(box, frame.box) && !frame.element.matches(".knn-name, .knn-preview, .knn-classes");
      const mayScroll = frame.scrolls && !element.closest(".knn-caption");
      if (sideways || (leavesUpright(box, frame.box) && !mayScroll)) faults.push(`${name} is clipped`);
      box = common(box, frame.box);
      if (!isSome(box)) return null;
    }
    if (leavesSideways(box, screen)) faults.push(`${name} is off the side of the screen`);
    else if (fits && leavesUpright(box, screen)) faults.push(`${name} is below the fold`);
    return box;
  }

  const words = [];
  function add(source, element, text, { left, right, top, bottom }, upright = true) {
    // A line's box is taller than its letters.
    const [dx, dy] = upright ? [0, 0.2 * (bottom - top)] : [0.2 * (right - left), 0];
    const letters = { left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy };
    const box = isSome(letters) && inSight(letters, element, quoted(text));
    if (box) words.push({ source, text, box });
  }
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    // The toolbar drops its tip where there is no room for it.
    if (!node.data.trim() || element.closest(".knn-tip, math, option") || !seen(element)) continue;
    range.selectNodeContents(node);
    const turned = /rotate\(-?90/.test(element.closest("text")?.getAttribute("transform"));
    for (const box of range.getClientRects()) add(node, element, node.data, box, !turned);
  }
  for (const math of all("math")) add(math, math, math.textContent, math.getBoundingClientRect());
  for (const zoom of all(".knn-zoom")) words.push({ source: zoom, text: "the zoom buttons", box: zoom.getBoundingClientRect() });
  words.forEach((one, i) => {
    for (const other of words.slice(i + 1)) {
      if (one.source !== other.source && isSome(common(one.box, other.box))) {
        faults.push(`${quoted(one.text)} overlaps ${quoted(other.text)}`);
      }
    }
  });

  for (const control of all("button, summary, select, input[type=text], .knn-slider, label.knn-chip")) {
    const name = `the control ${quoted(control.ariaLabel || control.textContent.trim() || control.className)}`;
    const box = inSight(control.getBoundingClientRect(), control.parentElement, name);
    const isSliver = !box || box.bottom - box.top < 10; // the rest is scrolled away
    const top = !isSliver && document.elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2);
    if (top && !control.contains(top) && !top.contains(control)) faults.push(`${name} is covered`);
  }

  let area = 0;
  for (const figure of all("[data-figure]")) {
    const [name, whole] = [`the figure ${figure.dataset.figure}`, figure.getBoundingClientRect()];
    if (Math.min(whole.width, whole.height) < 100) faults.push(`${name} is under 100 px`);
    const box = common(inSight(whole, figure.parentElement, name) ?? whole, screen);
    if (isSome(box)) area += (box.right - box.left) * (box.bottom - box.top);
  }

  for (const image of all(".knn-digits img")) {
    const box = common(image.getBoundingClientRect(), screen);
    if (isSome(box)) area += (box.right - box.left) * (box.bottom - box.top);
  }

  const unanswered = all(".knn-ask, .knn-choices button").filter(() => root.querySelector(".knn-choices [data-edit]"));
  for (const part of unanswered) {
    const box = part.getBoundingClientRect();
    const frames = [screen, ...framesOf(part).map((frame) => frame.box)];
    if (innerHeight >= 500 && frames.some((frame) => leavesUpright(box, frame))) faults.push("the question is not all in view");
  }
  return {
    faults: [...new Set(faults)],
    plots: area / (innerWidth * innerHeight),
    card: all(".knn-lesson")[0]?.offsetHeight ?? 0,
    pared: root.classList.contains("knn-pared"),
  };
};

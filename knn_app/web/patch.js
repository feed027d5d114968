// Makes an element's content match some HTML by changing only what differs, so that focus, scroll
// position and a half-finished click all survive a new frame.

import { make } from "./dom.js";

/** @type {WeakMap<Element, string>} */
const patchedWith = new WeakMap();

/** @type {(element: Element, html: string) => void} */
export function patch(element, html) {
  if (patchedWith.get(element) === html) return;
  patchedWith.set(element, html);
  patchChildren(element, make("template", { innerHTML: html }).content);
}

/**
 * Another page or figure starts afresh, so that nothing is left of the last one's state.
 * @param {Node} node
 */
const identity = (node) => (node instanceof HTMLElement ? `${node.nodeName} ${node.dataset.page} ${node.dataset.figure}` : node.nodeName);

/** @type {(parent: Element, wanted: Node) => void} */
function patchChildren(parent, wanted) {
  const present = [...parent.childNodes];
  const targets = [...wanted.childNodes];
  targets.forEach((target, i) => {
    const node = present[i];
    if (!node) parent.append(target);
    else if (identity(node) !== identity(target)) node.replaceWith(target);
    else if (!node.isEqualNode(target)) patchNode(node, target);
  });
  for (const node of present.slice(targets.length)) node.remove();
}

/** @type {(node: Node, target: Node) => void} */
function patchNode(node, target) {
  if (!(node instanceof Element && target instanceof Element)) {
    node.nodeValue = target.nodeValue;
    return;
  }
  for (const { name, value } of target.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  if (target.hasAttribute("data-figure")) return; // its content belongs to Plotly
  for (const name of node.getAttributeNames()) {
    if (!target.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  patchChildren(node, target);
}

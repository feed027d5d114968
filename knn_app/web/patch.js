// Makes an element's content match some HTML by changing only what differs, so that focus, scroll
// position and a half-finished click all survive a new frame.

export function patch(element, html) {
  if (element.patchedWith === html) return;
  element.patchedWith = html;
  patchChildren(element, Object.assign(document.createElement("template"), { innerHTML: html }).content);
}

// Another page or figure starts afresh, so that nothing is left of the last one's state.
const identity = (node) => `${node.nodeName} ${node.dataset?.page} ${node.dataset?.figure}`;

function patchChildren(parent, wanted) {
  const present = [...parent.childNodes];
  const targets = [...wanted.childNodes];
  targets.forEach((target, i) => {
    const node = present[i];
    if (!node) parent.append(target);
    else if (identity(node) !== identity(target)) node.replaceWith(target);
    else if (!node.isEqualNode(target)) patchNode(node, target);
  });
  present.slice(targets.length).forEach((node) => node.remove());
}

function patchNode(node, target) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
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

// Small, typed ways into the page.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
export const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(root: ParentNode, selector: string) => HTMLInputElement[]} */
export const inputs = (root, selector) => /** @type {HTMLInputElement[]} */ (all(root, selector));

/** @type {(event: Event, selector: string) => HTMLInputElement | null} */
export const around = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Whether an event of the whole window is meant for the lab, and not for a widget of its host.
 * @type {(event: Event, root: Node) => boolean}
 */
export const concerns = ({ target }, root) => target instanceof Node && (root.contains(target) || target.contains(root));

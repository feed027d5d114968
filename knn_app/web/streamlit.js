// The lab as a Streamlit component: see ../hosts/streamlit/page.py.

import { mount } from "./mount.js";
import { WebSocketTransport } from "./websocket.js";

/**
 * @typedef {object} Component
 * @property {HTMLElement} parentElement
 * @property {{channel: string, start: Start | null}} data
 * @property {(name: string, value: unknown) => void} setStateValue
 */

// There is one lab for the life of the page. If Streamlit mounts the component anew, it only moves.
const home = document.createElement("div");
/** @type {ReturnType<typeof mount> | undefined} */
let lab;
/** @type {Component} */
let latest;

/** @param {Component} component */
export async function show(component) {
  latest = component;
  const { parentElement, data } = component;
  if (home.parentNode !== parentElement) parentElement.append(home);
  const address = new URL(data.channel, document.baseURI).href.replace(/^http/, "ws");
  /** @param {string} link */
  const onScene = (link) => latest.data.start && latest.setStateValue("scene", { link, name: latest.data.start.name });
  lab ??= mount(home, new WebSocketTransport(address), { start: data.start, onScene });
  if (data.start) (await lab).startFrom(data.start);
}

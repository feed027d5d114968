// The lab as a static site: see ../hosts/static/. The poster covers it until it has drawn a frame.

import { make } from "./dom.js";
import { mount } from "./mount.js";
import { WorkerTransport } from "./worker_transport.js";

const home = /** @type {HTMLElement} */ (document.getElementById("knn-lab"));
const transport = new WorkerTransport(knnCover);

const watcher = new MutationObserver(() => {
  if (!home.querySelector("[data-knn-canvas][data-k]")) return;
  watcher.disconnect();
  home.inert = false;
  knnCover.element.remove();
  transport.fetchTheRest().then(keepForOffline);
});
watcher.observe(home, { subtree: true, attributeFilter: ["data-k"] });

async function keepForOffline() {
  try {
    await navigator.serviceWorker.register("service-worker.js", { updateViaCache: "none" });
  } catch {
    // Browsers allow it only over https, and not in every frame or private window.
  }
}

// The page is idle while Python starts, and Plotly's first figure takes far longer than its second.
async function warmUp() {
  if (!("Plotly" in window) || !knnCover.element.isConnected) return;
  document.removeEventListener("load", warmUp, true);
  const graph = make("div");
  await Plotly.react(graph, [{ x: [0], y: [0], mode: "markers" }], { width: 200, height: 200 }, { staticPlot: true });
  Plotly.purge(graph);
}

home.inert = true;
document.addEventListener("load", warmUp, true);
mount(home, transport).then(
  // Without the font, the lab would be measured again when that arrives. Another font will do.
  () => document.fonts.load("1em knn-sans").catch(() => {}),
  (error) => {
    knnCover.fail("unfetched");
    console.error(error);
  },
);

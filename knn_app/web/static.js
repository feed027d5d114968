// The lab as a static site: see ../hosts/static/. The poster covers it until it has drawn a frame.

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

home.inert = true;
mount(home, transport).catch((error) => {
  knnCover.fail("unfetched");
  console.error(error);
});

// The static site's service worker, which keeps one whole build for use offline.
// The build writes this file out as service-worker.js, after a line that defines BUILD.
{
  const PATIENCE_MS = 3000; // for the page, on a network that neither answers nor fails
  const scope = /** @type {any} */ (self);
  const home = scope.registration.scope;
  // Other sites may be on this host, with caches of their own.
  const prefix = `knn-lab ${home} `;
  const name = prefix + BUILD.folder;

  const install = async () => {
    const page = await fetch(`${home}index.html`, { cache: "reload" });
    const html = await page.text();
    if (!html.includes(BUILD.folder)) throw new Error("The page is of another build.");
    const cache = await caches.open(name);
    await cache.addAll(BUILD.files);
    await cache.put(home, new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
    await scope.skipWaiting();
  };

  // A page of an earlier build that is still open has already fetched all that it needs.
  const activate = async () => {
    const earlier = (await caches.keys()).filter((each) => each.startsWith(prefix) && each !== name);
    await Promise.all(earlier.map((each) => caches.delete(each)));
    await scope.clients.claim();
  };

  /**
   * From the network if possible, so that a new build is used at once.
   * @param {Request} request
   */
  const page = async (request) => {
    const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    const response = await Promise.race([fresh.catch(() => null), late]);
    if (response instanceof Response && response.status < 500) return response;
    return (await caches.match(home, { cacheName: name })) ?? fresh;
  };

  /** @param {Request} request */
  const file = async (request) => (await caches.match(request, { cacheName: name, ignoreVary: true })) ?? fetch(request);

  scope.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
  scope.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
  scope.addEventListener("fetch", (/** @type {any} */ event) => {
    const address = event.request.url.replace(/[?#].*/, "");
    if (event.request.mode === "navigate" && [home, `${home}index.html`].includes(address)) event.respondWith(page(event.request));
    else if (address.startsWith(home + BUILD.folder)) event.respondWith(file(event.request));
  });
}

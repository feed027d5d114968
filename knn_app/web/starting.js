// The static site's page until the lab is live: progress under the poster, or why it cannot start.
// This is written into index.html, in syntax that even a browser too old for the lab can read.
{
  const cover = /** @type {HTMLElement} */ (document.getElementById("knn-start"));
  const [bar] = Array.from(cover.getElementsByTagName("progress"));
  const [line] = Array.from(cover.getElementsByTagName("p"));
  const [button] = Array.from(cover.getElementsByTagName("button"));
  const folder = String(cover.dataset.folder);

  const catalogues = JSON.parse(String(cover.dataset.words));
  const wanted = [new URLSearchParams(location.search).get("lang"), navigator.language.slice(0, 2), "en"];
  const lang = String(wanted.find((each) => Object.keys(catalogues).indexOf(String(each)) >= 0));
  const words = catalogues[lang];
  let failed = false;

  /** @param {Starting} news */
  const show = (news) => {
    if (failed) return;
    const text = news.task || words[String(news.word)].replace("{size}", news.size);
    if (line.textContent !== text) line.textContent = text;
    bar.setAttribute("aria-label", text);
    bar.hidden = false;
    if (news.done === undefined) bar.removeAttribute("value");
    else bar.value = news.done;
  };

  /** @param {string} word */
  const fail = (word) => {
    show({ word });
    failed = bar.hidden = true;
    button.hidden = word === "old_browser" || word === "no_server";
    line.setAttribute("role", "alert");
    document.body.appendChild(cover);
    if (word === "unfetched") reloadIfReplaced();
  };

  // A page that a cache has kept may ask for files that a newer build has removed.
  const reloadIfReplaced = () =>
    fetch(location.href, { cache: "reload" })
      .then((response) => response.text())
      .then((page) => /data-folder="/.test(page) && page.indexOf(folder) < 0 && location.reload())
      .catch(() => {});

  cover.lang = lang;
  button.textContent = words.retry;
  button.onclick = () => location.reload();
  for (const figure of Array.from(cover.getElementsByTagName("figure"))) figure.setAttribute("aria-label", words.picture);
  /** @type {Cover} */
  const knnCover = { element: cover, show, fail };
  Object.assign(window, { knnCover });

  const modern = ["WebAssembly", "Worker", "DecompressionStream", "reportError"].every((name) => name in window);
  if (location.protocol === "file:") fail("no_server");
  else if (!modern || !CSS.supports("container-type", "inline-size")) fail("old_browser");
  else {
    show({ word: "loading" });
    // Any script or style sheet of the lab that does not arrive.
    const isFile = (/** @type {Event} */ event) => event.target instanceof HTMLScriptElement || event.target instanceof HTMLLinkElement;
    addEventListener("error", (event) => cover.isConnected && isFile(event) && fail("unfetched"), true);
    document.head.appendChild(Object.assign(document.createElement("script"), { type: "module", src: `${folder}static.js` }));
  }
}

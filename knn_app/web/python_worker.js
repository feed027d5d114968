// Starts Python in a worker, and passes it the page's messages: see ../hosts/static/channel.py.

const LOOK_MS = 80; // how often long work tells of its progress, and looks whether it is still wanted
const STALLED_MS = 30_000;
const LIBRARY = "/library";

class Unfetched extends Error {}

/** @param {string} name */
const beside = (name) => new URL(name, import.meta.url).href;
/** @param {FromWorker} news */
const tell = (news) => postMessage(news);
/** @type {(cause: unknown) => never} */
const unfetched = (cause) => {
  throw new Unfetched("A download failed.", { cause });
};
const fromNetwork = fetch.bind(self);

/** @type {(message: string, newConnection: boolean) => string | undefined} */
let answer;
/** @type {Map<string, Uint8Array | null>} The zip files that the first frame does not need. */
const later = new Map();
let connection = "";
let lookedAt = 0;
let lacking = false;

/**
 * @param {string} name
 * @param {(bytes: number) => void} [onBytes]
 */
async function download(name, onBytes) {
  const stalled = new AbortController();
  const watch = () => setTimeout(() => stalled.abort(), STALLED_MS);
  let timer = watch();
  try {
    const response = await fromNetwork(beside(name), { signal: stalled.signal });
    if (!response.ok || !response.body) throw new Error(`${name}: ${response.status}`);
    const [reader, chunks] = [response.body.getReader(), /** @type {BlobPart[]} */ ([])];
    for (let { value } = await reader.read(); value; { value } = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      chunks.push(value);
      onBytes?.(value.length);
    }
    return new Blob(chunks);
  } catch (error) {
    return unfetched(error);
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Record<string, number>} sizes */
function downloadAll(sizes) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let arrived = 0;
  /** @param {number} bytes */
  const count = (bytes) => {
    arrived += bytes;
    tell({
      starting: arrived < total ? { word: "downloading", size: Math.round(total / 1e6), done: arrived / total } : { word: "python" },
    });
  };
  /** @type {(name: string) => Promise<Blob>} */
  const whole = async (name) => {
    const blob = await download(name, count);
    return blob.size === sizes[name] ? blob : unfetched(`${name} has ${blob.size} bytes`);
  };
  return Object.fromEntries(Object.keys(sizes).map((name) => [name, whole(name)]));
}

/** @param {Record<string, Promise<Blob>>} files */
async function startPyodide(files) {
  const scripts = ["pyodide.js", "pyodide.asm.js"].map((name) => import(beside(name)).catch(unfetched));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(scripts);
  // Pyodide fetches its own files, with no progress, and waits for ever if it cannot use them.
  self.fetch = async (address) => {
    const name = String(String(address).split("/").pop());
    if (!name.endsWith(".wasm")) return new Response(await files[name]);
    const wasm = (await files["pyodide.wasm.gzip"]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(wasm, { headers: { "Content-Type": "application/wasm" } });
  };
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => {
    const instance = instantiateStreaming(...given);
    instance.catch(giveUp);
    return instance;
  };
  return loadPyodide({ indexURL: beside("."), createPyodideModule });
}

async function start() {
  const listing = await new Response(await download("python.json")).json().catch(unfetched);
  for (const name of listing.later) later.set(name, null);
  const files = downloadAll(listing.first);
  const [pyodide] = await Promise.all([startPyodide(files), ...Object.values(files)]);
  tell({ starting: { word: "lab" } });
  pyodide.runPython(`import gc, sys; gc.disable(); sys.dont_write_bytecode = True; sys.path.insert(0, "${LIBRARY}")`);
  pyodide.unpackArchive(await (await files["first.zip"]).arrayBuffer(), "zip", { extractDir: LIBRARY });
  answer = pyodide.pyimport("knn_app.hosts.static.channel").start(fetchNow, stillWanted).answer;
  tell({ ready: true });
}

/** @param {unknown} error */
function giveUp(error) {
  console.error(error);
  tell({ failure: error instanceof Unfetched ? "unfetched" : error instanceof WebAssembly.CompileError ? "old_browser" : "stopped" });
}

/**
 * Python is in the middle of a call, and cannot await.
 * @param {string} address
 */
function readNow(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return null;
  }
  return request.status === 200 ? new Uint8Array(request.response) : null;
}

/** @param {string} name */
function fetchNow(name) {
  const bytes = later.get(name) ?? readNow(beside(name));
  lacking ||= !bytes;
  later.set(name, bytes);
  return bytes ?? unfetched(name);
}

async function fetchTheRest() {
  const wanted = [...later.keys()].filter((name) => !later.get(name));
  await Promise.allSettled(wanted.map(async (name) => later.set(name, new Uint8Array(await (await download(name)).arrayBuffer()))));
  tell({ fetched: true });
}

/**
 * @param {string} task
 * @param {number} done
 */
function stillWanted(task, done) {
  if (performance.now() - lookedAt < LOOK_MS) return true;
  tell({ connection, news: { task, done } });
  const wanted = Boolean(readNow(connection));
  lookedAt = performance.now();
  return wanted;
}

addEventListener("message", ({ data }) => {
  if (data.fetchTheRest) return fetchTheRest();
  const isNew = data.connection !== connection;
  [connection, lookedAt, lacking] = [data.connection, performance.now(), false];
  try {
    tell({ connection, answer: answer(data.message, isNew), unfetched: lacking });
  } catch (error) {
    giveUp(error);
  }
});
start().catch(giveUp);

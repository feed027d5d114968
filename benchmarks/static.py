"""The static site in Chromium at 1366 × 768, beside bare Pyodide and beside the server.

    uv run --group bench python benchmarks/static.py

Bytes: all that is asked for before the first live frame, from a server that compresses with gzip.
Start: from asking for the page until that frame, in a new profile, the median of several turns.
Bare Pyodide only starts, unpacks NumPy's wheel and imports it, in a worker too.
Key: as in browser.py, the median time from an arrow key on k to the painted frame.
"""

import functools
import gzip
import io
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from browser import SEED, key_to_frame
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driver import GRAPH, LAPTOP, PATIENCE_MS, Lab, find_chromium, knn_lab
from sites import PlainFiles, build, file_server

from knn_app.hosts.static.library import unpack_runtime
from knn_app.hosts.static.pins import WHEELS, fetched

TURNS = 5
BARE_PAGE = """<body><script>new Worker("worker.js", {type: "module"}).onmessage =
    () => document.body.dataset.k = 1</script>"""
BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
    const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
    const pyodide = await loadPyodide();
    pyodide.unpackArchive(await wheel, "zip");
    pyodide.runPython("import numpy");
    postMessage("ready");"""
NOTE_WHEN_LIVE = """new MutationObserver(() => window.live ??= performance.timeOrigin + performance.now())
    .observe(document, {subtree: true, attributeFilter: ["data-k"]})"""  # noqa: E501


@functools.cache
def compressed(path):
    return gzip.compress(path.read_bytes(), 6)


class Compressing(PlainFiles):
    """As GitHub Pages or a well-set nginx serves files."""

    def send_head(self):
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        if not path.is_file():
            return self.send_error(404)
        types = {".mjs": "text/javascript", ".wasm": "application/wasm"}
        packed = path.suffix in (".zip", ".whl", ".gzip")
        body = path.read_bytes() if packed else compressed(path)
        self.send_response(200)
        self.send_header("Content-Type", types.get(path.suffix) or self.guess_type(path))
        if not packed:
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.served.append((time.time(), len(body), path.stat().st_size))
        return io.BytesIO(body)


def start(browser, address):
    """Seconds to the first paint and to the live frame, and bytes with and without compression."""
    Compressing.served = []
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()
        page.add_init_script(NOTE_WHEN_LIVE)
        page.goto(address)
        page.wait_for_function("window.live", timeout=PATIENCE_MS)
        began, live, paint = page.evaluate(
            """[performance.timeOrigin, live,
                performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? 0]"""
        )
    sizes = [each for when, *each in Compressing.served if when < live / 1000]
    return paint / 1000, (live - began) / 1000, *map(sum, zip(*sizes, strict=True))


def bare_pyodide(folder):
    unpack_runtime(folder)
    shutil.copy(fetched(next(pin for pin in WHEELS if pin.name == "numpy")), folder / "numpy.whl")
    (folder / "index.html").write_text(BARE_PAGE)
    (folder / "worker.js").write_text(BARE_WORKER)
    return folder


def time_a_key(browser, address, turn, n):
    """Each turn has points of its own, or the server would answer from its cache."""
    with browser.new_context(**LAPTOP, service_workers="block") as context:
        lab = Lab(context.new_page(), f"{address}?data=moons&n={n}&seed={SEED + turn}&k=5")
        lab.page.wait_for_load_state("networkidle")
        shows = lambda k: f"{GRAPH}.parentNode.dataset.k == {k}"  # noqa: E731
        return key_to_frame(lab.page, lab.slider("k"), shows)


def medians(measure, addresses):
    """Taking turns, so that a busy moment slows both."""
    turns = [[measure(address, turn) for address in addresses] for turn in range(TURNS)]
    return np.median(turns, axis=0)


def main(scratch):
    with (
        file_server(build(scratch / "site"), Compressing) as site,
        file_server(bare_pyodide(scratch / "bare"), Compressing) as bare,
        knn_lab() as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium())
        (paint, live, sent, plain), (_, floor, *_) = medians(
            lambda address, turn: start(browser, address), [site, bare]
        )
        print(
            f"Before the first live frame: {sent / 1e6:.1f} MB ({plain / 1e6:.1f} MB without gzip)"
        )
        print(f"Poster at {paint:.2f} s, live frame at {live:.2f} s")
        print(f"Bare Pyodide importing NumPy: {floor:.2f} s. Ratio {live / floor:.2f}×")
        for n in (200, 2000):
            ours, theirs = medians(functools.partial(time_a_key, browser, n=n), [site, server])
            print(f"Key at {n} points: {ours:.0f} ms, server {theirs:.0f} ms, {ours / theirs:.2f}×")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))

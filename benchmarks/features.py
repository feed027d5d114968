"""Every page, opening a table and the exports, at four sizes.

    uv run --group bench python benchmarks/features.py [--python | --static] [--seed N]

Each figure is the milliseconds from an edit to its painted frame in Chromium at 1366 × 768, or with
--python to the finished frame, with no browser. --static times the static site, not the server.
"Open" is a page's first frame, and "step" the median of three presses of its main slider.
"""

import argparse
import base64
import re
import statistics
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from timing import best_time

from knn_app.pages.frame_maker import FrameMaker
from knn_app.session.edits import parse_edit
from knn_app.session.workspace import Workspace
from knn_app.settings import PAGES
from knn_core import make_population

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driver import LAPTOP, Lab, find_chromium, knn_lab
from sites import build, file_server

SIZES = [20, 200, 2000, 20000]
DIALS = {"build": "split", "search": "step"}  # the others have k, or nothing
DIALS |= dict.fromkeys(["cost", "data", "practice"])
CLICK_AND_WAIT = """async (edit) => {
    const button = document.querySelector(".knn").appendChild(document.createElement("button"));
    const start = performance.now();
    button.dataset.edit = JSON.stringify(edit);
    button.click();
    button.remove();
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector('[data-knn-canvas][data-k][aria-busy="false"]'));
    return performance.now() - start;
}"""


def in_python(link):
    workspace, frames = Workspace(link), FrameMaker()

    def frame(edit):
        workspace.apply(parse_edit(edit))
        figures = re.findall('data-figure="(.*?)"', frames.make(workspace)["html"])
        if unmeasured := [name for name in figures if name not in workspace.view.screens]:
            size = {"width": 760 if len(figures) == 1 else 400, "height": 500, "density": 1}
            for name in unmeasured:
                workspace.apply(parse_edit({"op": "screen", "figure": name} | size))
            frames.make(workspace)

    frame({"op": "fit"})
    return lambda edit: 1e3 * best_time(lambda: frame(edit), repeats=1)[0]


def tour(time, n, seed):
    """Yields each feature's name and time. `time` carries out an edit."""

    def setting(name, value):
        return time({"op": "set", "name": name, "value": value})

    yield "erase a point", time({"op": "erase", "path": [(0, 0)], "reach": 9, "label": 0})
    time({"op": "undo"})
    for page in [*list(PAGES)[1:], "playground"]:
        yield f"{page}: open", setting("page", page)
        if dial := DIALS.get(page, "k"):
            yield f"{page}: step", statistics.median(setting(dial, value) for value in (6, 7, 8))
    for layer in ("shading", "mistakes", "tree"):
        yield f"show {layer}", setting(layer, 1)
        setting(layer, 0)
    for kind in ("points", "scene", "sklearn"):
        yield f"export {kind}", time({"op": "download", "kind": kind})
    X, y = make_population("blobs", classes=3, seed=seed).sample(n)
    table = "a,b,class\n" + "".join(
        f"{a:.4f},{b:.4f},{c}\n" for (a, b), c in zip(X, y, strict=True)
    )
    content = base64.b64encode(table.encode()).decode()
    yield "open a table", time({"op": "open", "name": "mine.csv", "content": content})
    yield "classify a table", time({"op": "classify", "content": content})


@contextmanager
def static_site():
    with tempfile.TemporaryDirectory() as folder, file_server(build(Path(folder, "site"))) as site:
        yield site


def in_chromium(host, links, seed):
    with host() as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page(**LAPTOP)
        for n, link in links.items():
            Lab(page, address + "?" + "&".join(map("=".join, link.items())))
            page.wait_for_load_state("networkidle")
            yield dict(tour(lambda edit: page.evaluate(CLICK_AND_WAIT, edit), n, seed))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", action="store_true")
    parser.add_argument("--static", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    scene = {"data": "mixture", "classes": "3", "k": "5", "seed": str(options.seed)}
    links = {n: scene | {"n": str(n)} for n in SIZES}
    if options.python:
        columns = [dict(tour(in_python(link), n, options.seed)) for n, link in links.items()]
    else:
        columns = list(in_chromium(static_site if options.static else knn_lab, links, options.seed))
    print(" " * 18, *(f"{n:7}" for n in SIZES))
    for name in columns[0]:
        print(f"{name:18}", *(f"{column[name]:7.0f}" for column in columns))


if __name__ == "__main__":
    main()

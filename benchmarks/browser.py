"""The whole page in Chromium at 1366 × 768, beside the usual Streamlit demo.

    uv run --group bench python benchmarks/browser.py

Key: the median time from an arrow key on k to the painted frame, for k from 6 to 17.
Drags: new frames a second while the pointer keeps moving, and that over the demo's rate, which
is one frame for each of its key times.
"""

import math
import statistics
import sys
import time
from pathlib import Path

from peers import usual_demo
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driver import GRAPH, LAPTOP, Lab, find_chromium, knn_lab

SIZES = [20, 200, 2000, 20000]
SEED = 7
TIME_NEXT_KEY = """() => { window.elapsed = new Promise((done) => addEventListener("keydown", (key) => {
    const check = () => CONDITION ? done(performance.now() - key.timeStamp) : requestAnimationFrame(check);
    check();
}, {once: true, capture: true})); }"""  # noqa: E501


def key_to_frame(page, slider, shows):
    times = []
    for k in range(6, 18):
        slider.focus()
        page.evaluate(TIME_NEXT_KEY.replace("CONDITION", shows(k)))
        page.keyboard.press("ArrowRight")
        times.append(page.evaluate("window.elapsed"))
        page.wait_for_timeout(150)
    return statistics.median(times)


def frames_a_second(lab, start, swing, seconds=2.5):
    """Press at `start`, swing to and fro, and count the frames that show something new."""
    lab.read(
        """(window.seen = [], graph.removeAllListeners("plotly_react"), graph.on("plotly_react",
        () => { const {images, shapes} = graph.layout;
                const now = [graph.data[0].x, images?.[0]?.source, JSON.stringify(shapes)];
                if (now.some((part, i) => part !== seen.at(-1)?.[i])) seen.push(now); }), 0)"""
    )
    mouse, began = lab.page.mouse, time.perf_counter()
    mouse.move(*start)
    mouse.down()
    while (elapsed := time.perf_counter() - began) < seconds:
        mouse.move(start[0] + swing * math.sin(8 * elapsed), start[1])
    frames = lab.page.evaluate("seen.length")
    mouse.up()
    lab.wait()
    return frames / elapsed


def time_ours(page, address, n):
    lab = Lab(page, f"{address}?data=moons&n={n}&seed={SEED}&k=5")
    key = key_to_frame(page, lab.slider("k"), lambda k: f"{GRAPH}.parentNode.dataset.k == {k}")
    lab.type("k", 5)
    query = frames_a_second(lab, lab.pixels(lab.queries()[0])[0], 100)
    point = frames_a_second(lab, lab.pixels((0.5, 0.7))[0], 100)
    p = frames_a_second(lab, lab.on_track("p", 0.5), 100)
    lab.type("p", 2)
    return key, query, point, p, frames_a_second(lab, lab.on_track("k", 0.5), 100)


def time_theirs(page, address, n):
    page.goto(f"{address}?n={n}&seed={SEED}")
    page.get_by_text("k is 5.").wait_for(timeout=60_000)
    title = "document.querySelector('.gtitle')?.textContent"
    return key_to_frame(page, page.get_by_role("slider"), lambda k: f"{title} == 'k is {k}.'")


def main():
    with usual_demo() as theirs, knn_lab() as ours, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page(**LAPTOP)
        print("points  key ms  demo ms  ratio   frames/s dragging the query, a point, p and k")
        for n in SIZES:
            (key, *drags), peer = time_ours(page, ours, n), time_theirs(page, theirs, n)
            rates = " ".join(f"{rate:4.0f} ({rate * peer / 1000:4.1f}×)" for rate in drags)
            print(f"{n:6} {key:7.0f} {peer:8.0f} {peer / key:5.1f}×   {rates}", flush=True)


if __name__ == "__main__":
    main()

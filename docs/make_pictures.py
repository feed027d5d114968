"""Makes the README's animation and pictures from the running app.

uv run --group dev python docs/make_pictures.py
"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driver import Lab, find_chromium, knn_lab

DOCS = Path(__file__).parent
SCREEN = {"viewport": {"width": 1200, "height": 675}, "reduced_motion": "reduce"}
STILLS = {
    "lesson": "lesson=vote&part=2&revealed=1",
    "curve": "lesson=choose&part=2&revealed=1",
    "variance": "page=variance",
    "search": "page=search&data=six-points&step=6",
}


def shot(lab):
    lab.wait()
    return Image.open(io.BytesIO(lab.page.screenshot())).convert("RGB")


def tour(lab):
    """Yields how many milliseconds to show the page as it now is."""
    yield 1400
    start = lab.queries()[0]
    lab.drag(start, release=False)
    for share in np.linspace(0, 1, 22):
        place = np.add(start, [-1.05 * np.sin(2 * np.pi * share), 0.3 * np.sin(4 * np.pi * share)])
        lab.page.mouse.move(*lab.pixels(place)[0])
        yield 110
    lab.page.mouse.up()
    lab.page.mouse.move(0, 0)
    for k in (9, 5, 3, 1, 1, 1, 3, 7, 15, 31, 61, 101, 101, 61, 31):
        lab.type("k", k)
        yield 260
    for distance in ("1 Manhattan", "∞ Chebyshev", "2 Euclidean"):
        lab.press(distance)
        yield 900


with knn_lab() as address, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=find_chromium())
    lab = Lab(browser.new_page(**SCREEN), address)
    frames, times = zip(*((shot(lab), time) for time in tour(lab)), strict=True)
    # One palette for all frames, so that each stores only what has changed.
    palette = frames[0].quantize(128, Image.Quantize.MEDIANCUT, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(DOCS / "tour.gif", save_all=True, append_images=rest, duration=times, loop=0)
    for name, link in STILLS.items():
        picture = shot(Lab(browser.new_page(**SCREEN), f"{address}?{link}"))
        picture.save(DOCS / f"{name}.png", optimize=True)

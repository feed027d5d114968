"""Start the app and drive it in Chromium. The browser tests and benchmarks share this."""

import contextlib
import io
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

CHECKOUT = Path(__file__).parents[1]
KNN_LAB = shutil.which("knn-lab", path=Path(sys.executable).parent)
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}
GRAPH = "document.querySelector('[data-knn-canvas] .js-plotly-plot')"
READY = '[data-knn-canvas][data-k][aria-busy="false"]'
SCREEN_PIXELS = """%s.map(([x, y]) => {
    const box = graph.getBoundingClientRect(), {xaxis, yaxis} = graph._fullLayout;
    const zoom = getComputedStyle(graph).getPropertyValue("--zoom");
    return [box.x + zoom * (xaxis._offset + xaxis.l2p(x)),
            box.y + zoom * (yaxis._offset + yaxis.l2p(y))];
})"""
OPENER = """(control) => {
    if (control.closest(".knn-sidebar")?.checkVisibility() === false)
        return document.querySelector(".knn-opener");
    return control.closest("details:not([open])")?.querySelector("summary")
        ?? control.closest(".knn-tools")?.querySelector("button");
}"""
STILL = """() => document.getAnimations().every((each) => each.playState !== "running")"""
PATIENCE_MS = 60_000  # a busy machine makes a test slower, and must not fail it

expect.set_options(timeout=PATIENCE_MS)


def with_graph(expression):
    return f"() => {{ const graph = {GRAPH}; return {expression}; }}"


def find_chromium():
    names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def missing(what):
    """A test that needs another program is skipped without it, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {what} on PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(command, port, **options):
    """Runs a server until the block ends, and gives its process."""
    with subprocess.Popen([*map(str, command)], stdin=subprocess.DEVNULL, **options) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, f"{command} stopped"
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def serving(command, port, **options):
    with running(command, port, **options):
        yield f"http://127.0.0.1:{port}/"


def knn_lab(port=None, command=KNN_LAB, **options):
    port = port or free_port()
    return serving([command, "--no-browser", "--port", port], port, **options)


def scanned(png):
    """The text of the QR code in a picture."""
    [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(png)), zxingcpp.BarcodeFormat.QRCode)
    return code.text


class Lab:
    """The app, as a visitor sees it. Places are in the plane's own coordinates."""

    def __init__(self, page, address):
        self.page = page
        self.canvas = page.locator("[data-knn-canvas]")
        page.goto(address)
        self.wait()

    def wait(self):
        """Until every edit so far has been answered and drawn."""
        self.page.wait_for_selector(READY, timeout=PATIENCE_MS)

    def settle(self):
        """Until nothing is fading in either, so that every colour is the one that stays."""
        self.wait()
        self.page.wait_for_function(STILL, timeout=PATIENCE_MS)

    def read(self, expression):
        self.wait()
        return self.page.evaluate(with_graph(expression))

    def until(self, expression):
        """Looks at every frame, so that it sees even what lasts only a moment."""
        self.page.wait_for_function(with_graph(expression), timeout=PATIENCE_MS)

    def text(self, selector):
        self.wait()
        return self.page.locator(selector).inner_text()

    def number(self, name):
        self.wait()
        return int(self.canvas.get_attribute(f"data-{name}"))

    def expect_points(self, count):
        """For changes that do not go through the canvas, or that take a while to start."""
        expect(self.canvas).to_have_attribute("data-points", str(count))

    def points(self):
        """(x, y, class) of every drawn point, in row order."""
        rows = "graph.data.flatMap(t => t.x.map((x, i) => [t.customdata[i], x, t.y[i], t.meta]))"
        return [tuple(point[1:]) for point in sorted(self.read(rows))]

    def shapes(self, name):
        return self.read(f"(graph.layout.shapes ?? []).filter(s => s.name.startsWith('{name}'))")

    def queries(self):
        return [(star["xanchor"], star["yanchor"]) for star in self.shapes("query")]

    def ranges(self):
        return self.read("[...graph._fullLayout.xaxis.range, ...graph._fullLayout.yaxis.range]")

    def picture(self):
        return self.read("graph.layout.images?.[0]?.source")

    def pixels(self, *places):
        """Where places are on the screen, by Plotly's own axes."""
        return self.read(SCREEN_PIXELS % [[float(x), float(y)] for x, y in places])

    def on_chart(self, figure, x, y):
        """Where a value is on the screen, in any figure."""
        return self.read(
            f"""(chart => {{
                const box = chart.getBoundingClientRect(), {{xaxis, yaxis}} = chart._fullLayout;
                return [box.x + xaxis._offset + xaxis.d2p({x}),
                        box.y + yaxis._offset + yaxis.d2p({y})];
            }})(document.querySelector('[data-figure={figure}] .js-plotly-plot'))"""
        )

    def click(self, *places):
        for pixel in self.pixels(*places):
            self.page.mouse.click(*pixel)

    def drag(self, *places, release=True, button="left"):
        first, *rest = self.pixels(*places)
        self.page.mouse.move(*first)
        self.page.mouse.down(button=button)
        for pixel in rest:
            self.page.mouse.move(*pixel, steps=6)
        if release:
            self.page.mouse.up(button=button)

    def choose(self, name, value):
        self.reach(self.page.locator(f'input[name="{name}"][value="{value}"]')).check()

    def press(self, name):
        named = self.page.get_by_role("button", name=name, exact=True)
        if not named.count():
            self.wait()
            self.reach(self.page.get_by_role("button", name=name, exact=True, include_hidden=True))
        named.click()

    def switch(self, label):
        return self.reach(self.page.get_by_label(label, exact=True))

    def reach(self, control):
        """Unfolds whatever hides the control, by clicking as a visitor would."""
        self.wait()
        while not control.first.is_visible():
            opener = control.first.evaluate_handle(OPENER).as_element()
            assert opener, f"nothing unfolds {control}"
            opener.click()
            self.wait()
        return control

    def slider(self, name):
        return self.page.locator(f'input[type=range][name="{name}"]')

    def on_track(self, name, fraction):
        """The pixel at a fraction of a slider's track."""
        box = self.slider(name).bounding_box()
        return box["x"] + 11 + fraction * (box["width"] - 22), box["y"] + box["height"] / 2

    def type(self, name, value):
        field = self.page.locator(f'input[type=text][name="{name}"]')
        field.fill(str(value))
        field.press("Enter")

"""A student's path in WebKit, which is Safari's engine, and in Firefox."""

import contextlib
import os
import shutil
import socket
import socketserver
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from driver import PATIENCE_MS, READY, SCREEN_PIXELS, knn_lab, missing, scanned, with_graph
from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])


@contextlib.contextmanager
def webkit(downloads):
    service = program("WebKitWebDriver")
    # Xvfb finds a free display, and writes its number once it is ready.
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        (downloads / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{downloads}"\n')
        env = {"DISPLAY": f":{screen.stdout.readline().strip()}", "XDG_CONFIG_HOME": str(downloads)}
        try:
            options = webdriver.WebKitGTKOptions()
            service = webdriver.WebKitGTKService(service, env=os.environ | env)
            with webdriver.WebKitGTK(options=options, service=service) as browser:
                yield browser
        finally:
            screen.terminate()


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(program("firefox", "firefox-esr")).resolve())
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Tab:
    """As `driver.Lab`, through WebDriver."""

    def __init__(self, browser, server, downloads):
        self.browser, self.server, self.downloads = browser, server, downloads

    def until(self, condition):
        seconds = 3 * PATIENCE_MS / 1000  # a busy WebKit can take a minute to start Python
        return WebDriverWait(self.browser, seconds, 0.1).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.browser.find_elements("css selector", selector))[0]

    def text(self, selector):
        """WebDriver reads nothing from an element that has only begun to fade in."""
        return self.until(lambda: self.find(selector).text)

    def open(self, link, width=1366):
        self.browser.get("about:blank")
        self.browser.set_window_size(width, 900)
        self.browser.get(f"{self.server}?{link}")
        self.find(READY)

    def read(self, expression):
        self.find(READY)
        return self.browser.execute_script(f"return ({with_graph(expression)})()")

    def points(self):
        return self.read("graph.data.flatMap(t => t.x.map((x, i) => [t.customdata[i], x, t.y[i]]))")

    def drag(self, *places):
        first, *rest = self.read(SCREEN_PIXELS % [list(map(float, place)) for place in places])
        actions = ActionBuilder(self.browser, duration=30)
        pointer = actions.pointer_action.move_to_location(*map(round, first)).pointer_down()
        for pixel in rest:
            pointer.move_to_location(*map(round, pixel))
        pointer.pointer_up()
        actions.perform()

    def press(self, words):
        self.find(READY)
        path = f"//button[normalize-space()='{words}']"
        self.until(lambda: self.browser.find_elements("xpath", path))[0].click()

    def saved(self, name):
        path = self.downloads / name
        self.until(lambda: path.exists() and path.stat().st_size)
        return path


@pytest.fixture(scope="module", params=[webkit, firefox])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with request.param(downloads) as started:
        yield started, downloads


@pytest.fixture
def tab(browser, server):
    started, downloads = browser
    for earlier in downloads.glob("knn-*"):
        earlier.unlink()
    return Tab(started, server, downloads)


def test_a_phone_opens_the_presenters_qr_code_and_draws_on_the_penguins(tab, visit):
    lecturer = visit("data=penguins&k=7&present=1")
    lecturer.press("Share")
    link = scanned(lecturer.page.locator(".knn-code-box").screenshot(animations="disabled"))
    tab.open(link.removeprefix(f"{tab.server}?"), width=390)
    assert tab.read("innerWidth") <= 500  # a desktop window goes no narrower
    assert tab.read("graph._fullLayout.xaxis._length") > 300
    tab.drag((215, 36))
    np.testing.assert_allclose(max(tab.points()), (342, 215, 36), atol=0.3)


def test_drawing_refreshing_and_sharing(tab):
    tab.open("data=blank")
    tab.drag((1, 1))
    tab.drag((1, 1), (1.5, 0), (2, -2))
    tab.find("[name=tool][value=spray]").click()
    tab.drag((-3, 2), (-1, 2))
    drawn = tab.points()
    np.testing.assert_allclose(drawn[0], (0, 2, -2), atol=0.03)
    assert len(drawn) > 10
    tab.find(".knn-opener").click()
    tab.press("Iris")
    tab.browser.refresh()
    assert len(tab.points()) == 150
    tab.find("[title='Your earlier drawings']").click()
    tab.find(".knn-drawings button").click()
    assert tab.points() == drawn
    tab.press("Share")
    link = tab.find("[type=url]").get_attribute("value")
    tab.open("data=moons")
    tab.open(link.partition("?")[2])
    assert tab.points() == drawn


def test_downloads(tab):
    tab.open("data=four-points")
    tab.press("Share")
    tab.press("CSV")
    assert len(tab.saved("knn-points.csv").read_text("utf-8-sig").splitlines()) == 5
    tab.press("PNG")
    path = tab.saved("knn-playground.png")
    tab.until(lambda: path.read_bytes().endswith(b"IEND\xaeB`\x82"))
    assert (0, 114, 178) in {
        colour for _, colour in Image.open(path).convert("RGB").getcolors(10**6)
    }


def test_a_lesson_with_a_formula(tab):
    tab.open("lesson=choose&part=2")
    fraction = tab.find("math mfrac")
    above, below = (each.rect for each in fraction.find_elements("xpath", "*"))
    assert above["y"] + above["height"] <= below["y"]
    tab.press("Show me")
    assert "%" in tab.text(".knn-answer")


def test_the_curve_and_the_tree(tab):
    tab.open("page=curve")
    tab.find("[data-figure=errors] .trace")
    tab.press("Use the cross-validated k = 13")
    assert tab.read("graph.parentNode.dataset.k") == "13"
    assert tab.read("graph.querySelector('.imagelayer image').getBoundingClientRect().width") > 200
    tab.open("page=search&data=six-points")
    tab.find("[data-key=End]").click()
    assert tab.text(".knn-winner") == "Class A wins"
    assert "(7, 2)" in tab.find("[data-figure=search-tree]").get_attribute("textContent")


@contextlib.contextmanager
def slow_line(server, bytes_per_second):
    """A way to the server on which all that the browser sends is this slow."""

    def carry(source, target, pause):
        with contextlib.suppress(OSError):
            while chunk := source.recv(10_000):
                target.sendall(chunk)
                time.sleep(pause * len(chunk))
            target.shutdown(socket.SHUT_WR)

    class Line(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", urlsplit(server).port)) as far:
                threading.Thread(target=carry, args=(far, self.request, 0), daemon=True).start()
                carry(self.request, far, 1 / bytes_per_second)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Line) as line:
        line.daemon_threads = True
        threading.Thread(target=line.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{line.server_address[1]}/"
        line.shutdown()


def test_a_large_file_arrives_from_firefox_on_a_slow_line(tmp_path):
    rows = (f"{i % 211 / 3},{i / 7},{'ab'[i % 2]},{'x' * 450}{i}\n" for i in range(10_000))
    (table := tmp_path / "large.csv").write_text("x,y,class,note\n" + "".join(rows))
    assert table.stat().st_size > 4_800_000
    with knn_lab() as server, slow_line(server, 100_000) as address, firefox(tmp_path) as browser:
        tab = Tab(browser, address, tmp_path)
        tab.open("page=data")
        tab.find("[name=open]").send_keys(str(table))
        arrived = "[data-knn-canvas][data-points='10000']"
        WebDriverWait(browser, 200).until(lambda _: browser.find_elements("css selector", arrived))

"""What only the static site does: starting Python, failing to, working offline, being replaced."""

import re
import shutil
import threading

import numpy as np
import pytest
import sites
from browser.test_other_browsers import Tab, firefox, webkit
from driver import CHECKOUT, LAPTOP, PATIENCE_MS, READY, Lab
from playwright.sync_api import expect
from workbooks import book

from knn_app.settings import PAGES
from knn_app.text import catalogue

pytestmark = pytest.mark.static_only

say = catalogue("en")
ROWS = [["width", "height", "kind"], *([i, i * i % 7, "甲乙"[i % 2]] for i in range(12))]
STATUS = "document.querySelector('.knn-status p')"
# Opens a link as Back does, without starting Python again.
FOLLOW = "history.pushState(null, '', `?${arguments[0]}`); dispatchEvent(new Event('popstate'))"
# Notes how far the worker says that it has come, and goes elsewhere once that is on screen.
LEAVE_AT_FIRST_PROGRESS = """window.shares = [];
    const {postMessage} = Worker.prototype, bar = document.querySelector(".knn-status progress");
    const note = ({data}) => data.news?.task.includes("k and p") && shares.push(data.news.done);
    Worker.prototype.postMessage = function (message) {
        this.addEventListener("message", note);
        postMessage.call(this, message);
    };
    const timer = setInterval(() => {
        if (!(bar.offsetWidth && bar.value && bar.ariaLabel.includes("k and p"))) return;
        clearInterval(timer);
        history.pushState(null, "", "?data=iris");
        dispatchEvent(new Event("popstate"));
    }, 10);"""
KEPT = "navigator.serviceWorker.controller?.state == 'activated'"


def failing(*names):
    """A server that lacks the files in `.names`."""

    class Failing(sites.PlainFiles):
        def send_head(self):
            return self.send_error(404) if self.path.endswith(self.names) else super().send_head()

    Failing.names = names
    return Failing


@pytest.fixture
def page(chromium, server):
    with chromium.new_context(**LAPTOP, service_workers="block") as context:
        yield context.new_page()


def test_the_picture_and_true_progress_are_there_before_python(page, site):
    released, asked = threading.Event(), []

    class Slow(sites.PlainFiles):
        def send_head(self):
            asked.append(self.path.rpartition("/")[2])
            if self.path.endswith("first.zip"):
                released.wait(PATIENCE_MS / 1000)
            return super().send_head()

    size = {path.name: path.stat().st_size for path in site.glob("knn-assets/*/*")}
    arrived = size["pyodide.wasm.gzip"] + size["python_stdlib.zip"]
    with sites.file_server(site, Slow) as address:
        page.goto(f"{address}?lang=zh", wait_until="commit")
        expect(page.locator("#knn-start svg:visible")).to_be_in_viewport(ratio=1)
        share = arrived / (arrived + size["first.zip"])
        bar = "document.querySelector('#knn-start progress')"
        page.wait_for_function(f"Math.abs({bar}.value - {share}) < 0.001", timeout=PATIENCE_MS)
        expect(page.locator("#knn-start")).to_contain_text("正在下载 Python")
        expect(page.locator("[data-k]")).to_have_count(0)
        poster = page.locator("#knn-start svg:visible g path").count()
        # The rest is asked for only once there is a frame.
        assert {name for name in asked if name.endswith(".zip")} == {
            "first.zip",
            "python_stdlib.zip",
        }
        released.set()
        expect(page.locator(READY)).to_have_attribute("data-points", str(poster))
        expect(page.locator("#knn-start")).to_have_count(0)


def test_without_scripts_the_picture_shows_and_the_page_says_why_no_more(chromium, server):
    with chromium.new_context(java_script_enabled=False, color_scheme="dark") as context:
        (page := context.new_page()).goto(server)
        expect(page.locator(".knn-poster-dark")).to_be_visible()
        assert say("starting.no_script") in page.locator("#knn-start p").inner_text()


@pytest.mark.parametrize(
    "name",
    ["mount.js", "lab.css", "plotly.min.js", "python_worker.js", "pyodide.js", "wasm.gzip"],
)
def test_a_failed_download_is_named_and_can_be_tried_again(page, site, name):
    with sites.file_server(site, handler := failing(name)) as address:
        page.goto(f"{address}?data=iris")
        expect(page.get_by_role("alert")).to_have_text(say("starting.unfetched"))
        handler.names = ()
        page.get_by_role("button", name="Try again").click()
        expect(page.locator(READY)).to_have_attribute("data-points", "150")


def test_a_package_that_does_not_arrive_later_loses_nothing(page, site):
    with sites.file_server(site, handler := failing("segno.zip")) as address:
        lab = Lab(page, f"{address}?data=blank")
        lab.click((1, 1))
        lab.press("Share")
        expect(page.locator(".knn-status")).to_contain_text(say("status.unfetched"))
        handler.names = ()
        lab.press("Share")
        expect(page.locator(".knn-code-box")).to_be_visible()
        assert lab.number("points") == 1


def test_an_old_browser_and_a_page_opened_as_a_file_are_told_what_to_do(page, server, site):
    page.goto((site / "index.html").as_uri())
    expect(page.get_by_role("alert")).to_have_text(say("starting.no_server"))
    page.add_init_script("delete window.DecompressionStream")
    page.goto(server)
    expect(page.get_by_role("alert")).to_have_text(say("starting.old_browser"))


def test_a_browser_that_cannot_compile_python_is_told_so(page, server):
    def with_older_webassembly(route):
        refuse = "async () => { throw new WebAssembly.CompileError('unknown instruction') }"
        script = route.fetch()
        body = f"WebAssembly.instantiateStreaming = {refuse};\n{script.text()}"
        route.fulfill(response=script, body=body)

    page.context.route("**/python_worker.js", with_older_webassembly)
    page.goto(server)
    expect(page.get_by_role("alert")).to_have_text(say("starting.old_browser"))


def test_a_students_file_is_in_no_request(visit):
    calls = []

    def listen(page):
        page.context.on("request", lambda call: calls.append(call))

    lab = visit("page=data", prepare=listen)
    text = "\n".join(",".join(map(str, row)) for row in ROWS[:9]).encode("gb18030")
    for content, rows in ((text, 8), (book(rows=ROWS), 12)):
        file = {"name": "secret", "mimeType": "", "buffer": content}
        lab.page.set_input_files("[name=open]", file)
        lab.expect_points(rows)
        expect(lab.page.get_by_text("甲").first).to_be_visible()
    own_files = re.compile(r"/knn-assets/\w+/[\w.-]+$|^blob:|^data:")
    assert [call.url for call in calls[1:] if not own_files.search(call.url)] == []
    assert {call.method for call in calls} == {"GET"}


def test_links_and_scene_files_go_both_ways(visit, server, streamlit_address, tmp_path):
    ours, theirs = (visit("data=spirals&k=4", address=each) for each in (server, streamlit_address))
    for giver, taker, spot in ((ours, theirs, (0.1, 0.2)), (theirs, ours, (-0.3, 0.1))):
        giver.page.reload()
        giver.click(spot)
        points = giver.points()
        giver.press("Share")
        link = giver.page.locator("[type=url]").input_value().partition("?")[2]
        with giver.page.expect_download() as download:
            giver.page.locator("""[data-edit*='"kind": "scene"']""").click()
        download.value.save_as(tmp_path / "scene.json")

        base = taker.page.url.partition("?")[0]
        taker.page.goto(f"{base}?data=iris&page=data")
        taker.wait()
        taker.page.set_input_files("[name=open]", tmp_path / "scene.json")
        taker.expect_points(len(points))
        np.testing.assert_allclose(taker.points(), points, rtol=0, atol=1e-15)
        taker.page.goto(f"{base}?{link}")
        np.testing.assert_allclose(taker.points(), points, rtol=0, atol=1e-15)
        assert taker.number("k") == 4


def test_a_click_that_python_has_not_seen_survives_a_refresh(visit):
    lab = visit("data=blank")
    lab.page.evaluate("Worker.prototype.postMessage = () => {}")
    lab.click((1, 1))
    lab.page.reload()
    assert lab.number("points") == 1


@pytest.mark.parametrize("link", ["data=moons", "lesson=1"])
def test_the_plot_leads_in_a_small_frame_of_another_site(page, server, tmp_path, link):
    frame = f'<iframe src="{server}?{link}" width=960 height=600 style="border: 0"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    with sites.file_server(tmp_path) as course:
        page.goto(course.replace("127.0.0.1", "localhost"))
        plot = page.frame_locator("iframe").locator(READY)
        expect(plot).to_be_in_viewport(ratio=0.99)
        box = plot.bounding_box()
        assert box["width"] * box["height"] > 0.35 * 960 * 600
        assert plot.evaluate("() => document.documentElement.scrollWidth") <= 960


def test_a_new_build_with_other_lessons_replaces_the_old_one(chromium, server, site, tmp_path):
    manual = (CHECKOUT / "docs/lessons.md").read_text("utf-8")
    (lessons := tmp_path / "lessons").mkdir()
    (lessons / "mine.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1], "utf-8")
    folder = shutil.copytree(site, tmp_path / "site")
    old_page = (folder / "index.html").read_bytes()

    class Stale(sites.PlainFiles):
        """As a cache that has kept the old page, until it is told to fetch it anew."""

        keeping = False

        def do_GET(self):
            Stale.keeping &= self.headers["Cache-Control"] != "no-cache"
            if not (Stale.keeping and "knn-assets" not in self.path):
                return super().do_GET()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            return self.wfile.write(old_page)

    with chromium.new_context(**LAPTOP) as context:
        with sites.file_server(folder, Stale) as address:
            lab = Lab(context.new_page(), f"{address}?data=blank")
            lab.page.wait_for_function(KEPT, timeout=PATIENCE_MS)
            lab.click((1, 1))
            sites.build(folder, "--lessons", lessons)
            [version] = (each.name for each in folder.glob("knn-assets/*"))
            lab.click((2, 2))
            drawn = lab.points()
            lab.press("Share")  # the old page goes on working, with packages not imported so far
            expect(lab.page.locator(".knn-code-box")).to_be_visible()
            lab.page.reload()
            assert lab.points() == drawn
            only_the_new = f"names.length == 1 && names[0].includes('{version}')"
            lab.page.evaluate("setInterval(async () => (window.names = await caches.keys()), 50)")
            lab.until(f"window.names && {only_the_new}")

            Stale.keeping = True
            with chromium.new_context(service_workers="block") as other:
                assert Lab(other.new_page(), f"{address}?data=iris").number("points") == 150
            assert not Stale.keeping

        lab.page.goto(f"{address}?lesson=mine")
        lab.press("Show me")
        assert "%" in lab.text(".knn-answer")


@pytest.fixture(scope="module", params=[webkit, firefox])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("downloads")) as started:
        yield started


def test_after_one_visit_everything_works_offline(browser, server, site, tmp_path):
    with sites.file_server(site) as address:
        tab = Tab(browser, address, None)
        tab.open("")
        tab.until(lambda: browser.execute_script(f"return {KEPT}"))
    tab.open("lesson=choose&part=2")
    tab.find("math")
    for link in (*(f"page={page}" for page in PAGES), "data=penguins", "data=iris&page=data"):
        browser.execute_script(FOLLOW, link)
        assert tab.read(f"{STATUS}.parentNode.hidden"), link
        assert tab.read("graph.data.length"), link
    assert len(tab.points()) == 150
    (tmp_path / "rows.xlsx").write_bytes(book(rows=ROWS))
    tab.find("[name=open]").send_keys(str(tmp_path / "rows.xlsx"))
    tab.find("[data-points='12']")
    browser.execute_script(FOLLOW, "data=iris")
    tab.press("Share")
    tab.find(".knn-code-box svg")


def test_long_work_gives_way(browser, server):
    tab = Tab(browser, server, None)
    tab.open("data=blank")
    browser.execute_script(LEAVE_AT_FIRST_PROGRESS)
    browser.execute_script(FOLLOW, "n=10000&page=grid")
    tab.find("[data-points='150']")
    assert 0 < browser.execute_script("return Math.max(...shares)") < 0.9

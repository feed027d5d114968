"""Lessons, presenting, the keyboard, screen readers, themes, and other people's pages."""

import contextlib
import re
import shutil

import numpy as np
import pytest
import sites
from axe_playwright_python.sync_playwright import Axe
from driver import CHECKOUT, KNN_LAB, LAPTOP, PHONE, free_port, missing, serving
from playwright.sync_api import expect

from knn_app.lessons.reading import read_lessons
from knn_app.settings import PAGES


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_clicker_goes_through_every_lesson(visit, lang):
    lab = visit(f"lesson=1&lang={lang}")
    lab.page.add_style_tag(content=".knn-code { visibility: hidden }")  # Python is not translated
    for lesson in read_lessons().values():
        for part, step in enumerate(lesson.steps, start=1):
            expect(lab.page).to_have_url(re.compile(f"lesson={lesson.name}&part={part}&(lang|v)"))
            if step.ask:
                expect(lab.page.locator(".knn-answer")).to_have_count(0)
                lab.page.locator(".knn-choices button").nth(step.right_choices[0]).click()
                assert lab.text(".knn-answer strong") in ("Right.", "答对了。")
                assert lab.number("points") > 0
                expect(lab.page.locator(".knn-answer")).to_be_in_viewport(ratio=0.99)
            elif step.goals:
                lab.page.keyboard.press("PageDown")
                expect(lab.page.locator(".knn-answer")).to_be_visible()
            words = re.sub("k?NN|kd|scikit-learn|English|SD", "", lab.text(".knn"))
            assert lang == "en" or not re.search("[a-z]{4}", words)
            lab.page.keyboard.press("PageDown")


def test_a_lesson_leaves_the_drawing_alone(visit):
    lab = visit("data=blank")
    lab.click((1, 1))
    drawn = lab.points()
    lab.press("Lessons")
    lab.page.get_by_role("button", name="Units matter").click()
    lab.expect_points(342)
    lab.page.reload()
    lab.expect_points(342)
    lab.press("Leave the lesson")
    assert lab.points() == drawn


def test_a_lecturers_folder_takes_the_place_of_the_lessons(visit, tmp_path):
    example = re.search(
        r"```toml\n(.*?)```", (CHECKOUT / "docs/lessons.md").read_text("utf-8"), re.S
    )
    (tmp_path / "mine.toml").write_text(example[1], encoding="utf-8")
    port = free_port()
    with serving([KNN_LAB, "--no-browser", "--port", port, "--lessons", tmp_path], port) as address:
        lab = visit("lesson=mine", address=address)
        lab.press("Show me")
        assert "%" in lab.text(".knn-answer")


def test_presenting_enlarges_the_picture_and_the_pointer_stays_true(visit):
    lab = visit("data=four-points")
    lab.page.locator(".knn-opener").click()
    lab.wait()
    before = lab.canvas.bounding_box()
    lab.page.keyboard.press("p")
    expect(lab.page.locator(".knn-sidebar")).to_be_hidden()
    lab.until("graph._fullLayout.width == graph.parentNode.clientWidth")
    box = lab.canvas.bounding_box()
    assert box["width"] * box["height"] > max(
        0.46 * 1366 * 768, 1.2 * before["width"] * before["height"]
    )
    expect(lab.canvas).to_be_in_viewport(ratio=0.99)
    lab.press("Draw")
    lab.click((2.5, -1.5))
    np.testing.assert_allclose(lab.points()[4:], [(2.5, -1.5, 0)], atol=1e-3)


def test_points_and_the_query_from_the_keyboard_with_the_result_announced(visit):
    lab = visit("data=blank")
    lab.canvas.focus()
    press = lab.page.keyboard.press
    for key in ["Enter", "2", *["ArrowUp"] * 6, "Enter"]:
        press(key)
    (x, y, a), (same_x, higher, b) = lab.points()
    assert (a, b, same_x) == (0, 1, x)
    assert "Class A wins" in lab.page.locator("[data-result]").text_content()
    for _ in range(6):
        press("Shift+ArrowUp")
    assert lab.queries()[0] == pytest.approx((0, higher - y), abs=0.01)
    assert "Class B wins" in lab.page.locator("[data-result]").text_content()
    for key in ["m", "Enter", *["ArrowRight"] * 3, "Enter", "]"]:
        press(key)
    assert (lab.points()[1][0] > x, lab.number("k")) == (True, 2)
    for key in ["e", "Enter", "?"]:
        press(key)
    assert lab.number("points") == 1
    expect(lab.page.get_by_role("dialog")).to_contain_text("Move the cursor")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, scheme):
    links = [f"page={page}&data=iris&holdout=1&step=9" for page in PAGES]
    for link in [
        *links,
        "page=compare&k=x",
        "lesson=1&part=2&revealed=1",
        "lesson=9",
        "page=curve&data=blank",
    ]:
        lab = visit(link, color_scheme=scheme)
        for key in (
            ["", "l", "Escape", "?"]
            if link == "lesson=9"
            else ["", "Share"]
            if "k=x" in link
            else [""]
        ):
            if key:
                lab.press(key) if key == "Share" else lab.page.keyboard.press(key)
                expect(lab.page.get_by_role("dialog")).to_have_count(int(key != "Escape"))
            lab.settle()
            found = Axe().run(lab.page, ".knn").response["violations"]
            serious = [
                (v["id"], v["nodes"][0]["html"])
                for v in found
                if v["impact"] in ("serious", "critical")
            ]
            assert serious == [], link
        lab.page.goto("about:blank")


def test_the_page_follows_the_systems_theme(visit):
    lab = visit(color_scheme="dark")
    assert lab.read("graph.layout.font.color") == "#e8ecf3"
    lab.page.emulate_media(color_scheme="light")
    expect(lab.page.locator(".knn-dark")).to_have_count(0)
    assert lab.read("graph.layout.font.color") == "#1b2230"


def test_the_language_switch_keeps_the_scene(visit):
    lab = visit("data=blank")
    lab.click((1, 1))
    drawn = lab.points()
    lab.press("中文")
    expect(lab.page.get_by_role("button", name="演练场")).to_be_visible()
    assert lab.points() == drawn


def test_developer_chrome_is_hidden_and_a_lessons_plot_is_on_a_phones_first_screen(visit):
    expect(visit().page.get_by_test_id(re.compile("stMainMenu|Deploy"))).to_have_count(0)
    expect(visit("lesson=1", PHONE).canvas).to_be_in_viewport(ratio=0.95)


def test_the_app_works_inside_another_sites_page_and_survives_its_refresh(
    chromium, server, tmp_path
):
    (tmp_path / "course.html").write_text(
        "".join(
            f'<iframe src="{server}?embed=true&data={data}" width=1200 height=700></iframe>'
            for data in ("blank", "iris")
        )
    )
    with sites.file_server(tmp_path) as course, chromium.new_page(**LAPTOP) as page:
        page.goto(f"{course}course.html")
        first, second = (
            page.frame_locator("iframe").nth(i).locator("[data-knn-canvas][data-k]") for i in (0, 1)
        )
        expect(first).to_have_attribute("aria-busy", "false")
        first.click(position={"x": 200, "y": 100})
        expect(first).to_have_attribute("data-points", "1")
        expect(first).to_be_in_viewport(ratio=0.99)
        for load_again in (page.reload, lambda: page.goto(page.url)):
            load_again()
            expect(first).to_have_attribute("data-points", "1")
            second.scroll_into_view_if_needed()
            expect(second).to_have_attribute("data-points", "150")


def test_dragging_the_star_while_presenting_erases_nothing_and_the_way_out_shows(visit):
    lab = visit("data=penguins")
    lab.choose("tool", "erase")
    lab.press("Present")
    lab.until("graph._fullLayout.width == graph.parentNode.clientWidth")
    before = lab.points()
    lab.drag(lab.queries()[0], (190, 39))
    assert lab.points() == before
    np.testing.assert_allclose(lab.queries(), [(190, 39)], atol=0.2)
    for width, height in ((1024, 768), (700, 600), (390, 844)):
        lab.page.set_viewport_size({"width": width, "height": height})
        expect(lab.page.get_by_text("Stop presenting")).to_be_in_viewport(ratio=1)
        lab.until("graph._fullLayout.width > 300")
    lab.press("Stop presenting")
    expect(lab.page.locator("[name=tool][value=add]")).to_be_checked()


def test_an_old_link_from_a_projector_is_usable_on_a_phone(visit):
    lab = visit("data=penguins&k=15&p=2&present=1&v=1", PHONE)
    assert lab.read("graph._fullLayout.xaxis._length") > 300
    lab.page.touchscreen.tap(*lab.pixels((215, 35))[0])
    assert lab.number("points") == 343


def test_a_clicker_works_after_k_has_been_typed(visit):
    lab = visit("lesson=memorise&part=4")
    lab.type("k", 3)
    lab.page.keyboard.press("PageDown")
    expect(lab.page).to_have_url(re.compile("lesson=forget&part=1"))
    lab.page.keyboard.press("PageUp")
    expect(lab.page).to_have_url(re.compile("lesson=memorise&part=4"))


@contextlib.contextmanager
def proxied(server, folder, change=lambda location: location):
    """nginx in front of the server, set as the manual says."""
    if not shutil.which("nginx"):
        missing("nginx")
    location = re.search(
        r"```nginx\n(.*?)```", (CHECKOUT / "docs/hosting.md").read_text("utf-8"), re.S
    )
    port, kinds = free_port(), ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off;"
        + "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port};"
        + change(location[1].replace("http://127.0.0.1:8501/", server))
        + "} }"
    )
    with serving(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"], port) as proxy:
        yield f"{proxy}knn/"


@pytest.mark.parametrize("host", ["$http_host", "$host"])
def test_the_documented_proxy_serves_the_app_under_a_sub_path(visit, server, tmp_path, host):
    with proxied(server, tmp_path, lambda text: text.replace("$http_host", host)) as address:
        lab = visit("data=blank", address=address)
        lab.click((1, 1))
        lab.page.reload()
        lab.press("Share")
        link = lab.page.get_by_label("Link to this scene").input_value()
        assert link.startswith(f"{address}?data=blank")
        assert visit(link.partition("?")[2], address=address).number("points") == 1


def test_the_page_says_so_when_a_proxy_stops_its_second_socket(chromium, server, tmp_path):
    with proxied(
        server, tmp_path, lambda text: text + "location /knn/knn-channel { return 404; }"
    ) as address:
        page = chromium.new_page()
        page.goto(address)
        expect(page.get_by_text("the websocket “knn-channel”, cannot reach")).to_be_visible()
        page.close()

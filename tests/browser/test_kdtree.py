"""Building and searching a kd-tree."""

import re

import numpy as np
import pytest
from driver import LAPTOP, PHONE
from playwright.sync_api import expect

from knn_app.settings import CHAPTERS

WATCH = """(window.shown = new Map(), new MutationObserver(() => shown.set(
    document.querySelector(".knn-count").textContent,
    [document.querySelector("[data-line][aria-current=true]").dataset.line,
     document.querySelector(".knn-caption").textContent],
)).observe(document.querySelector(".knn-count"), {characterData: true, subtree: true}))"""


def test_the_books_exercise_plays_in_order(visit):
    lab = visit()
    lab.press("kd-tree")
    lab.press("The book’s six points")
    lab.press("Search")
    assert (lab.number("points"), lab.queries()) == (6, [(3, 4.5)])
    lab.choose("speed", 20)
    lab.read(WATCH)
    lab.press("Play")
    expect(lab.page.locator(".knn-winner")).to_have_text("Class A wins")
    steps = lab.read("[...shown.values()]")
    measured = [caption[:6] for line, caption in steps if line == "measure"]
    assert measured == ["(4, 7)", "(5, 4)", "(2, 3)", "(7, 2)"]
    assert [line for line, _ in steps[-3:]] == ["measure", "prune", "vote"]
    assert re.search("x = 7 is 4.00 away.*1.80.*skip 2 points", steps[-2][1])
    assert "1.803" in steps[-1][1]
    assert lab.text("[data-count=tree]") == "4 distances"


def test_keys_buttons_and_the_slider_step_and_no_press_is_lost(visit):
    lab = visit("page=search&n=2000")
    for key in ["ArrowRight"] * 30 + ["ArrowLeft"] * 4:
        lab.page.keyboard.press(key)
    lab.press("Next step")
    at, total = map(int, lab.text(".knn-count").split("/"))
    assert at == 28
    lab.page.keyboard.press("End")
    lab.press("Previous step")
    assert lab.text(".knn-count") == f"{total - 1} / {total}"
    lab.page.mouse.click(*lab.on_track("step", 0.5))
    assert int(lab.text(".knn-count").split("/")[0]) == pytest.approx(total / 2, abs=2)
    wide = np.ptp(lab.ranges()[:2])
    lab.press("Zoom to the circle")
    assert np.ptp(lab.ranges()[:2]) < wide / 4


def test_the_query_can_be_dragged_anywhere(visit):
    lab = visit("page=search&data=six-points")
    lab.press("Last step")
    lab.drag((3, 4.5), (9, 1.5), release=False)
    assert lab.text(".knn-winner") == "Class B wins"
    lab.page.mouse.up()
    assert lab.number("points") == 6


def test_the_plane_and_the_diagram_light_each_other(visit):
    lab = visit("page=search&data=six-points")
    lab.page.locator("[data-figure=search-tree]").get_by_text("(9, 6)").hover(force=True)
    assert lab.shapes("pointed cell")[0]["path"].startswith("M7,")
    lab.page.mouse.move(*lab.pixels((4, 7))[0])
    assert lab.text(".knn-pointed") == "(4, 7) is a leaf at depth 2"
    lab.page.mouse.move(0, 0)
    assert lab.shapes("pointed") == []


def test_building_by_split_and_by_level(visit):
    lab = visit("page=build&data=six-points")
    lab.press("Next step")
    assert "The median of these 3 points is (5, 4)" in lab.text(".knn-caption")
    lab.press("One level")
    assert lab.text(".knn-over h3") == "3 of 6 points are in the kd-tree"
    lab.press("Next step")
    assert lab.text(".knn-over h3") == "6 of 6 points are in the kd-tree"


@pytest.mark.parametrize("page", CHAPTERS["kdtree"])
def test_every_page_fits_a_laptop_and_a_phones_width(visit, page):
    lab = visit(f"page={page}&data=penguins&step=40")
    for element in (lab.canvas, lab.page.locator(".knn-controls")):
        expect(element).to_be_in_viewport(ratio=1)
    phone = visit(f"page={page}&data=penguins&step=40", PHONE)
    assert phone.read("document.querySelector('.knn').scrollWidth") <= 370


@pytest.mark.parametrize("link", ["page=search&data=six-points", "data=four-points"])
def test_no_coordinates_cover_a_point_on_a_phone(visit, link):
    lab = visit(link, PHONE)
    labels = [each.bounding_box() for each in lab.canvas.locator(".annotation .bg").all()]
    assert len(labels) == lab.number("points")
    for x, y in lab.pixels(*(point[:2] for point in lab.points())):
        assert not any(0 < x - b["x"] < b["width"] and 0 < y - b["y"] < b["height"] for b in labels)


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_lines_of_the_search_fit_their_panel_in_large_type(visit, device):
    lab = visit("page=search&data=six-points&step=10", device)
    panel = lab.page.locator(".knn-running")
    assert lab.text(".knn-running [aria-current=true]").strip() == "if far and ball.reaches(node):"
    assert panel.locator("li").first.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") >= 15
    for _ in ("prune", "vote"):
        for side in ("Width", "Height"):
            assert panel.evaluate(f"e => e.scroll{side} <= e.client{side}")
        lab.page.keyboard.press("ArrowRight")
        lab.wait()

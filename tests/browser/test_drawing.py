"""Placing points, with a mouse and with fingers."""

import numpy as np
import pytest
from driver import PHONE
from numpy.testing import assert_allclose
from playwright.sync_api import expect

PIXEL = 0.02  # about one pixel of the blank canvas on a laptop


def test_a_click_adds_a_point_of_the_chosen_class_at_that_spot(visit):
    lab = visit("data=blank")
    view = lab.ranges()
    lab.click((-2.31, 1.17))
    lab.choose("label", 1)
    lab.click((3.9, -2.8), (0, 0))  # the last is on the query
    assert_allclose(lab.points(), [(-2.31, 1.17, 0), (3.9, -2.8, 1), (0, 0, 1)], atol=1e-4)
    assert lab.ranges() == view


def test_no_click_is_lost_however_fast(visit):
    lab = visit("data=noise&n=500&classes=6&k=4")
    places = np.random.default_rng(0).uniform(-2, 2, (60, 2))
    lab.click(*places)
    assert lab.number("points") == 560
    assert_allclose(np.array(lab.points())[500:, :2], places, atol=1e-4)


def test_no_click_is_lost_when_messages_are(visit):
    dropping = []

    def unreliable(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: dropping.pop() if dropping else server.send(message))

    lab = visit(
        "data=blank", prepare=lambda page: page.route_web_socket("**/knn-channel", unreliable)
    )
    dropping.append("the next message")
    lab.click((1, 1), (2, 2), (3, 1))
    assert (lab.number("points"), dropping) == (3, [])


def test_a_dragged_point_moves_and_the_regions_follow_before_release(visit):
    lab = visit("data=four-points&k=1")
    before, view = lab.picture(), lab.ranges()
    lab.drag((4, 3), (3, -1), release=False)
    assert lab.picture() != before
    carried = lab.page.locator(".knn-ring .knn-marker").bounding_box()
    middle = carried["x"] + carried["width"] / 2, carried["y"] + carried["height"] / 2
    assert_allclose(middle, lab.pixels((3, -1))[0], atol=1.5)
    assert len(lab.points()) == 3
    lab.page.mouse.up()
    assert_allclose(lab.points(), [(1, 2, 0), (3, -1, 1), (2, 2, 2), (1, 1, 0)], atol=PIXEL)
    assert lab.ranges() == view
    lab.press("Undo")
    assert lab.picture() == before


def test_a_click_that_slips_still_adds_one_point(visit):
    lab = visit("data=blank")
    lab.drag((2, 2), (2.2, 2))
    assert_allclose(lab.points(), [(2.2, 2, 0)], atol=PIXEL)


def test_spray_follows_the_stroke_and_is_undone_at_once(visit):
    lab = visit("data=blank")
    lab.choose("tool", "spray")
    lab.drag((-3, 2), (3, 2))
    x, y, _ = np.array(lab.points()).T
    assert len(x) > 30
    assert x.min() < -2 < 2 < x.max()
    assert np.abs(y - 2).max() < 0.5
    lab.press("Undo")
    assert lab.points() == []


def test_erase_and_relabel_by_click_and_by_sweep(visit):
    lab = visit("data=blank")
    for x in range(4):
        lab.choose("label", x % 2)
        lab.click((x, 1))
    lab.choose("tool", "erase")
    lab.click((3, 1))
    assert_allclose(lab.points(), [(0, 1, 0), (1, 1, 1), (2, 1, 0)], atol=PIXEL)
    lab.choose("tool", "relabel")
    lab.choose("label", 2)
    lab.drag((0.6, 1), (2.5, 1))
    assert [label for _, _, label in lab.points()] == [0, 2, 2]
    lab.choose("tool", "erase")
    lab.drag((-1, 1), (1.2, 1))
    assert_allclose(lab.points(), [(2, 1, 2)], atol=PIXEL)


def test_clear_undo_and_redo(visit):
    lab = visit("data=iris")
    flowers = lab.points()
    lab.press("Clear all points")
    assert "no points yet" in lab.text(".knn-caption")
    lab.page.keyboard.press("Control+z")
    assert lab.points() == flowers
    lab.press("Redo")
    assert lab.number("points") == 0


def test_ten_classes_and_no_more(visit):
    lab = visit("data=blank")
    for label in range(10):
        lab.choose("label", label)
        lab.click((label / 2 - 3, 2))
    assert [label for _, _, label in lab.points()] == list(range(10))
    assert lab.page.locator("[name=label]").count() == 10


def test_zoom_pan_and_reset(visit):
    lab = visit("data=blank")
    home = lab.ranges()
    [pixel] = lab.pixels((2, 1))
    lab.page.mouse.move(*pixel)
    lab.page.mouse.wheel(0, -150)
    lab.until(f"graph._fullLayout.xaxis.range[0] > {home[0] + 0.1}")
    assert np.ptp(lab.ranges()[:2]) < 0.8 * np.ptp(home[:2])
    assert_allclose(lab.pixels((2, 1)), [pixel], atol=1)

    zoomed = lab.ranges()
    lab.choose("tool", "move")
    lab.drag((2, 1), (1, 2))
    assert_allclose(lab.ranges(), np.add(zoomed, [1, 1, -1, -1]), atol=PIXEL)

    lab.choose("tool", "add")
    lab.click((2.5, -1))
    assert_allclose(lab.points(), [(2.5, -1, 0)], atol=1e-4)
    lab.press("Zoom in")
    lab.press("Reset the view")
    assert lab.ranges() == pytest.approx(home)


def test_pointing_at_a_point_names_it(visit):
    lab = visit("data=four-points")
    lab.page.mouse.move(*lab.pixels((4, 3))[0])
    assert lab.text(".knn-tooltip") == "2 #2 (4, 3)"


def touch(lab, *frames):
    """Each frame lists where the fingers are, in pixels."""
    session = lab.page.context.new_cdp_session(lab.page)
    kinds = ["touchStart", *["touchMove"] * (len(frames) - 1), "touchEnd"]
    for kind, fingers in zip(kinds, [*frames, []], strict=True):
        points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def stroke(lab, start, end):
    touch(lab, *([pixel] for pixel in np.linspace(*lab.pixels(start, end), 6)))


def test_fingers_tap_drag_spray_erase_and_pinch(visit):
    lab = visit("data=blank", PHONE)
    lab.page.touchscreen.tap(*lab.pixels((-2, 2))[0])
    assert_allclose(lab.points(), [(-2, 2, 0)], atol=0.05)
    stroke(lab, (-2, 2), (2, 3))
    stroke(lab, (0, 0), (1, -2))
    assert_allclose(lab.points(), [(2, 3, 0)], atol=0.05)
    assert_allclose(lab.queries(), [(1, -2)], atol=0.05)

    lab.choose("tool", "erase")
    stroke(lab, (0, 3), (3, 3))
    assert lab.points() == []
    lab.choose("tool", "spray")
    stroke(lab, (-3, 0), (3, 0))
    sprayed = lab.number("points")
    assert sprayed > 15

    lab.choose("tool", "add")
    width = np.ptp(lab.ranges()[:2])
    touch(lab, *(lab.pixels((-x, 1), (x, 1)) for x in (1, 1.5, 2)))
    assert np.ptp(lab.ranges()[:2]) == pytest.approx(width / 2, rel=0.03)
    assert lab.number("points") == sprayed


def test_a_finger_drags_k(visit):
    lab = visit("n=100", PHONE)
    touch(lab, *([lab.on_track("k", at)] for at in (0.9, 0.7, 0.5)))
    assert lab.number("k") == 10


def test_a_swipe_that_starts_on_a_slider_scrolls_the_page(visit):
    lab = visit("", PHONE)
    x, y = lab.on_track("k", 0.9)
    touch(lab, *([(x, y - up)] for up in range(0, 200, 20)))
    lab.until(
        f"document.querySelector('[type=range][name=k]').getBoundingClientRect().y < {y - 120}"
    )
    assert lab.number("k") == 15
    assert lab.on_track("k", 0.9)[1] < y - 100


def test_the_tap_that_closes_the_sidebar_adds_no_point(visit):
    lab = visit("", PHONE)
    lab.page.locator(".knn-opener").tap()
    sidebar = lab.page.locator(".knn-sidebar")
    expect(sidebar).to_be_visible()
    lab.page.touchscreen.tap(360, 300)
    expect(sidebar).to_be_hidden()
    assert lab.number("points") == 200


def test_clearing_leaves_no_line_behind(visit):
    lab = visit("tree=1")
    lab.press("Clear all points")
    assert lab.read("graph.querySelectorAll('.shapelayer path').length") == 1  # the query


def test_spray_and_the_stars_keys_stay_in_view(visit):
    lab = visit("data=blank")
    left, right, bottom, top = lab.ranges()
    lab.choose("tool", "spray")
    lab.drag((left + 0.05, top - 0.05), (right + 1, top + 0.3))
    lab.canvas.focus()
    for _ in range(40):
        lab.page.keyboard.press("Shift+ArrowDown")
    x, y = np.array([*np.array(lab.points())[:, :2], *lab.queries()]).T
    assert len(x) > 40
    assert ((left < x) & (x < right) & (bottom < y) & (y < top)).all()
    assert y[-1] < bottom + 0.3


def test_a_point_under_the_star_can_be_dragged_and_so_can_the_star(visit):
    lab = visit("data=blank")
    lab.click((0.12, 0))
    lab.drag((0.12, 0), (2, 2))
    lab.drag((2, 2), (0, 0))
    lab.drag((0, 0), (1, 0))  # right on top of each other, Add takes the ★ …
    lab.drag((1, 0), (0, 0))
    lab.choose("tool", "move")
    lab.drag((0, 0), (-2, 1))  # … and Move the point
    assert_allclose(lab.points(), [(-2, 1, 0)], atol=PIXEL)
    assert_allclose(lab.queries(), [(0, 0)], atol=PIXEL)


def test_a_tooltip_goes_with_its_point(visit):
    lab = visit("data=four-points")
    lab.page.mouse.move(*lab.pixels((4, 3))[0])
    expect(lab.page.locator(".knn-tooltip")).to_be_visible()
    lab.page.keyboard.press("e")
    lab.click((4, 3))
    assert lab.number("points") == 3
    expect(lab.page.locator(".knn-tooltip")).to_be_hidden()

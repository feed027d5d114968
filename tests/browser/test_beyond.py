"""Many features, digits and regression, with a mouse and with a finger."""

import handwriting
import pytest
from driver import LAPTOP, PHONE
from playwright.sync_api import expect


def test_all_the_features_are_one_click_away_and_a_click_picks_a_point(visit):
    lab = visit("data=wine&k=5")
    assert "19.6% wrong with these two features and 2.9% wrong with all 13" in lab.text(
        ".knn-offer"
    )
    lab.press("Use all 13")
    assert (lab.picture(), lab.shapes("ball")) == (None, [])
    lab.click((14.83, 1.64))
    expect(lab.page.locator("[name=row]")).to_have_value("9")
    lab.switch("Principal components").check()
    lab.wait()
    star = lab.queries()
    lab.page.reload()
    assert lab.queries() == star
    lab.press("Choose features")
    lab.switch("Proline").uncheck()
    expect(lab.page.get_by_text("(12 now)")).to_be_visible()


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["mouse", "finger"])
def test_a_digit_is_read_as_it_is_drawn(visit, device):
    lab = visit("page=digits&k=5", device)
    box, touch = lab.canvas.bounding_box(), lab.page.context.new_cdp_session(lab.page)
    side = min(box["width"], box["height"])

    def pointer(kind, place):
        x = box["x"] + box["width"] / 2 + (place[0] - 0.5) * side
        y = box["y"] + place[1] * side
        if device is PHONE:
            points = [] if kind == "End" else [{"x": x, "y": y}]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        else:
            lab.page.mouse.move(x, y)
            {"Start": lab.page.mouse.down, "End": lab.page.mouse.up}.get(kind, lab.wait)()

    for digit in (4, 0):
        lab.press("Clear")
        for stroke in handwriting.written(digit):
            pointer("Start", stroke[0])
            for place in stroke:
                pointer("Move", place)
            before_lifting = lab.text(".knn-winner b")
            pointer("End", stroke[-1])
        assert lab.text(".knn-winner b") == before_lifting == str(digit)
    expect(lab.page.locator(".knn-echo")).to_have_count(0)
    third = lab.page.locator(".knn-nearest button").nth(2)
    for _ in range(5):  # Chromium takes a tap just after a stroke as stopping a fling
        if third.get_attribute("aria-pressed") == "false":
            third.tap() if device is PHONE else third.hover()
            lab.wait()
    expect(lab.page.get_by_text("Neighbour 3")).to_be_visible()
    lab.press("Shift right")
    assert "The shift replaced" in lab.text(".knn-caption")
    lab.page.reload()
    assert "The shift replaced" in lab.text(".knn-caption")
    lab.press("See the mistakes")
    lab.press("Next mistake")
    expect(lab.page.get_by_text("Mistake 2 of 22")).to_be_visible()


def test_points_are_placed_and_the_star_is_dragged_along_the_steps(visit):
    lab = visit()
    lab.press("Regression")
    lab.press("Blank")
    lab.click((-2, -1), (1, 2), (3, 1))
    lab.type("k", 2)
    lab.drag(lab.queries()[0], (2.5, -2))
    assert lab.queries() == [pytest.approx((2.5, 1.5), abs=0.03)]
    lab.press("Error curve")
    assert "cross-validation error" in lab.text(".knn-caption")
    lab.press("Playground")
    assert lab.number("points") == 200


def test_a_press_on_a_chart_sets_the_threshold_and_the_noise(visit):
    lab = visit("page=confusion&data=cancer")
    lab.page.mouse.click(*lab.on_chart("shares", 0.2, 50))
    assert "more than 20% of the vote" in lab.text(".knn-caption")
    lab.press("Noise features")
    lab.page.mouse.click(*lab.on_chart("noisy", 6, 0.2))
    assert lab.text(".knn-caption").startswith("With 50 noise features")

"""What a newcomer sees, and what is folded away until it is wanted."""

import pytest
from driver import LAPTOP, PHONE
from playwright.sync_api import expect

CONTROLS = """[...document.querySelectorAll(".knn :is(button, input, summary)")]
    .filter((each) => each.checkVisibility() && !each.matches(".knn-term")).length"""


@pytest.mark.parametrize("device", [LAPTOP, PHONE])
def test_a_newcomer_is_told_what_knn_does_and_led_to_the_star_and_the_first_lesson(visit, device):
    lab = visit("", device)
    for each in (
        lab.page.get_by_text("most common among the k points"),
        lab.canvas,
        lab.slider("k"),
    ):
        expect(each).to_be_in_viewport(ratio=1)
    assert lab.read(CONTROLS) <= 36
    nudge = lab.page.locator(".knn-nudge").bounding_box()
    assert [nudge["x"], nudge["y"]] == pytest.approx(lab.pixels(lab.queries()[0])[0], abs=2)
    box = lab.canvas.bounding_box()
    lab.drag(lab.queries()[0], (0, 0))
    lab.wait()
    expect(lab.page.locator(".knn-nudge")).to_have_count(0)
    assert lab.canvas.bounding_box() == box
    lab.press("Start the first lesson")
    assert "Lesson 1" in lab.text(".knn-lesson")


@pytest.mark.parametrize(("link", "device"), [("", PHONE), ("present=1", LAPTOP)])
def test_a_definition_is_a_tap_away(visit, link, device):
    lab = visit(link, device)
    lab.press("Lp distance")
    definition = lab.page.locator(".knn-definition")
    expect(definition).to_contain_text("p = 1 follows streets")
    expect(definition).to_be_in_viewport(ratio=0.99)
    lab.page.keyboard.press("Escape")
    expect(definition).to_be_hidden()
    lab.press("Glossary")
    expect(lab.page.get_by_role("dialog")).to_contain_text("Bayes error")


def test_the_theme_and_the_folds_are_remembered_in_a_new_tab(visit, server):
    lab = visit("data=iris", color_scheme="light")
    lab.press("Dark theme")
    lab.switch("Vote share")
    assert lab.read("graph.layout.font.color") == "#e8ecf3"
    tomorrow = type(lab)(lab.page.context.new_page(), lab.page.url)
    assert tomorrow.read("graph.layout.font.color") == "#e8ecf3"
    expect(tomorrow.page.get_by_label("Vote share")).to_be_visible()
    tomorrow.press("Light theme")
    assert tomorrow.read("graph.layout.font.color") == "#1b2230"


def test_nothing_moves_for_a_visitor_who_asks_for_reduced_motion(visit):
    pulse = "getComputedStyle(document.querySelector('.knn-nudge'), '::before').animationName"
    assert visit(reduced_motion="no-preference").read(pulse) == "knn-pulse"
    assert visit(reduced_motion="reduce").read(pulse) == "none"


def test_an_exercise_can_be_set_up_by_snapping_and_typing(visit):
    lab = visit("data=blank")
    lab.switch("Snap to whole numbers").check()
    lab.click((2.8, 2.3))
    lab.type("x", "-1")
    lab.canvas.focus()
    lab.page.keyboard.press("Shift+ArrowDown")
    assert (lab.points(), lab.queries()) == ([(3, 2, 0)], [(-1, -1)])
    lab.press("5.000")
    assert lab.text(".knn-arithmetic").endswith("= √(4² + 3²) = 5.000")


def test_a_second_tab_does_not_take_away_the_first_ones_ticks(visit):
    lab = visit("lesson=vote&part=4&revealed=1")
    other = type(lab)(lab.page.context.new_page(), lab.page.url.partition("?")[0] + "?data=iris")
    lab.press("Next")
    lab.wait()
    other.press("Dark theme")
    other.wait()
    other.page.reload()
    other.press("Lessons")
    expect(other.page.get_by_role("dialog")).to_contain_text("finished 1 of")

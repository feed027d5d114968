"""Choosing k."""

import re

import pytest
from driver import PHONE
from playwright.sync_api import expect

from knn_app.settings import CHAPTERS


def test_a_drawing_comes_along_and_loses_its_bayes_figures(visit):
    lab = visit()
    lab.press("Choosing k")
    assert (len(lab.shapes("bayes")), lab.text("[data-reading=bayes] b")) == (1, "5.6%")
    lab.press("Playground")
    lab.click((0, -1))
    lab.press("Choosing k")
    assert (lab.number("points"), lab.shapes("bayes")) == (201, [])
    lab.switch("Hold out 25% to test").check()
    assert lab.number("points") == 151


def test_clicking_and_dragging_on_the_curve_sets_k_and_the_regions_follow(visit):
    lab = visit("page=curve")
    lab.page.mouse.click(*lab.on_chart("errors", 3, 0.1))
    assert lab.number("k") == 3
    pictures = {lab.picture()}
    lab.page.mouse.down()
    for k in (8, 40):
        lab.page.mouse.move(*lab.on_chart("errors", k, 0.2), steps=4)
        assert lab.number("k") == k
        pictures.add(lab.picture())
    lab.page.mouse.up()
    assert len(pictures) == 3
    lab.press("Use the cross-validated k = 13")
    assert lab.number("k") == 13


def test_the_test_curve_appears_only_when_revealed_and_hides_for_new_data(visit):
    lab = visit("page=curve")
    curves = lab.page.locator("[data-figure=errors] .trace")
    expect(curves).to_have_count(3)
    lab.press("Reveal")
    expect(curves).to_have_count(4)
    lab.press("Rings")
    expect(curves).to_have_count(3)


def test_play_sweeps_k_from_one_to_n_and_can_be_paused(visit):
    lab = visit("page=curve&n=20")
    lab.read(
        """(window.ks = new Set(),
        new MutationObserver(() => ks.add(Number(graph.parentNode.dataset.k)))
        .observe(graph.parentNode, {attributeFilter: ["data-k"]}))"""
    )
    lab.press("Play")
    # Paused from inside the page, because a click from here could come after the last frame.
    button = "document.querySelector('.knn-playing [data-play]')"
    lab.until(f"ks.has(5) && {button}.innerText.endsWith('Pause') && !{button}.click()")
    paused = lab.number("k")
    lab.page.wait_for_timeout(800)
    assert lab.number("k") == paused < 20
    lab.press("Play")
    expect(lab.canvas).to_have_attribute("data-k", "20")
    expect(lab.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert lab.read("[...ks]") == [1, 3, 5, 7, 9, 11, 13, 15, 17, 20]


def test_one_click_resamples_and_a_switch_overlays_twenty_boundaries(visit):
    lab = visit("page=variance&n=60")
    overlay, first = lab.picture(), lab.points()
    lab.press("New training set")
    second, regions = lab.points(), lab.picture()
    lab.press("New training set")
    assert first != second != lab.points()
    assert overlay != regions != lab.picture()
    lab.switch("Overlay 20 training sets").check()
    assert lab.picture() == overlay


def test_folds_step_by_button_key_and_list(visit):
    lab = visit("page=folds")
    lab.press("Next fold")
    for _ in range(3):
        lab.page.keyboard.press("ArrowRight")
    assert lab.text(".knn-caption").startswith("Fold 5 holds out 20 points")
    lab.page.get_by_role("button", name="Fold 2").click()
    assert "3 held-out points land in the wrong region" in lab.text(".knn-caption")
    assert lab.shapes("mistakes")[0]["path"].count("M") == 3
    lab.press("Leave one out")
    assert lab.text(".knn-caption").startswith("Fold 2 holds out one point")


def test_a_click_on_the_heat_map_sets_k_and_p(visit):
    lab = visit("page=grid")
    lab.page.mouse.click(*lab.on_chart("heat", 5, 1))
    assert lab.number("k") == 5
    expect(lab.page).to_have_url(re.compile("k=5&p=1.5"))
    assert "k = 5, p = 1.5" in lab.text(".knn-beside h3")


def test_the_grids_button_goes_to_its_lowest_mark(visit):
    lab = visit("page=grid")
    caption = lab.text(".knn-caption")
    lab.press("Use the lowest: k = 19, p = ∞")
    expect(lab.page).to_have_url(re.compile("k=19&p=inf"))
    assert lab.text(".knn-caption") == caption


def test_with_odd_k_only_the_chart_the_slider_and_its_keys_skip_even_values(visit):
    lab = visit("page=curve")
    lab.switch("Odd k only").check()
    lab.wait()
    lab.page.mouse.click(*lab.on_chart("errors", 4.2, 0.1))
    assert lab.number("k") == 5
    for fraction in (0.1, 0.3, 0.45, 0.6, 0.8, 1):
        lab.page.mouse.click(*lab.on_track("k", fraction))
        assert lab.number("k") % 2 == 1
    lab.page.keyboard.press("ArrowLeft")
    assert lab.number("k") == 197


def test_a_term_in_a_sentence_opens_its_definition(visit):
    lab = visit("page=curve")
    lab.press("standard error")
    assert "may be off by chance" in lab.text(".knn-definition")


def test_the_twenty_boundaries_come_back_while_presenting(visit):
    lab = visit("page=variance&n=60&present=1")
    overlay = lab.picture()
    lab.press("New training set")
    assert lab.picture() != overlay
    lab.page.get_by_label("Overlay 20 training sets").check()
    assert lab.picture() == overlay


def test_an_explanation_opens(visit):
    lab = visit("page=curve")
    lab.press("Why the zigzag?")
    expect(lab.page.get_by_text("only an even k can tie")).to_be_visible()


def test_long_work_shows_progress(visit):
    lab = visit("n=5000")
    lab.press("Choosing k")
    lab.press("k and p together")
    bar = lab.page.get_by_text("Cross-validating every k and p")
    expect(bar).to_be_in_viewport()
    lab.wait()
    expect(bar).to_be_hidden()


@pytest.mark.parametrize("page", CHAPTERS["choosing"])
def test_every_page_fits_a_laptop_and_a_phones_width(visit, page):
    lab = visit(f"page={page}&data=blobs&classes=10&reveal=1")
    for element in (lab.canvas, lab.slider("k"), lab.page.locator(".knn-controls")):
        expect(element).to_be_in_viewport(ratio=1)
    phone = visit(f"page={page}&data=penguins&holdout=1", PHONE)
    assert phone.read("document.querySelector('.knn').scrollWidth") <= 370


def test_long_work_can_be_left_from_the_page_and_from_the_sidebar(visit):
    lab = visit("data=mixture&classes=10&n=20000")
    lab.page.locator(".knn-opener").click()
    lab.page.evaluate(
        """["Choosing k", "Playground"].forEach((name) =>
            [...document.querySelectorAll("button")].find((b) => b.innerText == name).click())"""
    )
    assert lab.text("[aria-current=true]") == "Playground"
    lab.press("Choosing k")
    # So the first try was dropped, not finished.
    bar = "document.querySelector('.knn-status p')"
    lab.until(f"{bar}.checkVisibility() && {bar}.innerText.includes('Cross-validating every k')")
    lab.page.get_by_role("button", name="Iris").click()
    lab.expect_points(150)


@pytest.mark.parametrize(
    ("step", "controls"),
    [
        ("near&part=2", ["input[type=range][name=p]"]),
        ("choose&part=1", [".knn-fold-list button:last-child"]),
        ("choose&part=2", ["input[type=range][name=k]"]),
        ("units&part=1", ["label:has([name=standardize])"]),
        ("tree&part=4", ["[data-key=ArrowLeft]", "[data-key=ArrowRight]"]),
    ],
)
def test_the_controls_that_a_lesson_names_stay_in_sight_while_presenting(visit, step, controls):
    lab = visit(f"lesson={step}&revealed=1&present=1")
    for control in controls:
        expect(lab.page.locator(control)).to_be_in_viewport()


def test_bias_and_variance_fit_under_the_narrowest_panels(visit):
    lab = visit("lesson=forget&part=3&revealed=1&present=1")
    expect(lab.page.locator("[data-reading=bias] small").last).to_contain_text("%")
    rows = "[...document.querySelectorAll('.knn-readings')]"
    assert lab.read(f"{rows}.map(row => row.scrollWidth - row.clientWidth)") == [0, 0, 0]

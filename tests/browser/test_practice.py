"""Practice and homework with a keyboard and with a finger, and sheets on paper."""

import re

from driver import PHONE
from playwright.sync_api import expect

from knn_app.exercises import codes
from knn_app.exercises.homework import Assignment
from knn_app.exercises.topics import answer_to, generate, solve
from knn_app.pages.worksheets import sheets
from knn_app.settings import TOPIC_NAMES
from knn_app.text import catalogue


def test_a_question_is_answered_with_the_keyboard_and_progress_survives_a_refresh(visit):
    lab = visit()
    lab.press("Practice and homework")
    lab.type("answer", "99")
    expect(lab.page.locator(".knn-feedback")).to_contain_text("It is not 99.")
    lab.type("answer", f"{answer_to(generate('distance', 'practice', 1)):.2f}".replace(".", ","))
    expect(lab.page.locator(".knn-feedback")).to_contain_text("Right:")
    lab.page.keyboard.press("Enter")
    expect(lab.page.get_by_text("Question 2")).to_be_visible()
    lab.page.reload()
    assert "✓1" in lab.text(".knn-tabs")
    expect(lab.page.get_by_text("Question 2")).to_be_visible()


def test_a_search_is_answered_with_taps_and_its_solution_opens_in_the_lab(visit):
    lab, question = visit("page=practice&topic=search", PHONE), generate("search", "practice", 1)
    for row in answer_to(question):
        lab.canvas.scroll_into_view_if_needed()
        lab.page.touchscreen.tap(*lab.pixels(question.points[row])[0])
    lab.press("Check")
    expect(lab.page.locator(".knn-feedback")).to_contain_text("Right:")
    with lab.page.expect_popup() as opened:
        lab.page.get_by_role("link", name="See it in the lab").click()
    expect(opened.value.locator("[data-knn-canvas][data-figure=search]")).to_have_attribute(
        "data-points", "7"
    )


def test_homework_is_set_done_on_a_phone_and_handed_in(visit):
    lecturer = visit("page=practice")
    lecturer.press("For lecturers")
    lecturer.type("count", 2)
    with lecturer.page.expect_download() as saved:
        lecturer.press("Solutions")
    assert f'href="{lecturer.page.url.partition("?")[0]}?' in saved.value.path().read_text("utf-8")
    lecturer.press("Get the link")
    link = lecturer.page.get_by_label("Link to this scene").input_value()
    lab, assignment = visit(link.partition("?")[2], PHONE), Assignment(1, 2, TOPIC_NAMES)
    lab.page.get_by_label("Name or number").fill("2024 001")
    lab.press("Start")
    given = [solve(assignment.question("2024001", i), catalogue("en")).answer for i in (0, 1)]
    lab.type("answer", given[0])
    expect(lab.page.get_by_text("Question 2")).to_be_visible()
    lab.page.goto(link)
    lab.press("2")
    lab.press(given[1][-1])
    lab.page.get_by_role("button", name="Hand in").last.click()
    with lab.page.expect_download() as saved:
        lab.press("Save it as a file")
    handed_in = codes.read(saved.value.path().read_text())
    assert handed_in == ("2024 001", assignment, (given[0], given[1][-1]))


def test_a_sheet_prints_on_a4_in_black_and_white_with_nothing_cut_off(chromium):
    page = chromium.new_page(viewport={"width": 673, "height": 900})  # A4 less its margins
    page.emulate_media(media="print")
    for lang, base in [("en", None), ("zh", "http://lab/")]:
        printed = [Assignment(1, 8, TOPIC_NAMES).printed(variant) for variant in (1, 2)]
        page.set_content(sheets(printed, 1, lang, base).decode())
        assert page.evaluate("document.documentElement.scrollWidth") == 673
        colours = page.evaluate("""[...document.querySelectorAll("body *")].map(getComputedStyle)
            .flatMap((style) => [style.color, style.fill, style.stroke, style.backgroundColor])""")
        assert all(len({*re.findall(r"\d+", colour)[:3]}) <= 1 for colour in colours)
        pdf = page.pdf(prefer_css_page_size=True)
        assert re.search(rb"/MediaBox \[0 0 59[45][\d.]* 84[12]", pdf)
        assert 4 <= len(re.findall(rb"/Type /Page\b", pdf)) <= 10
    page.close()

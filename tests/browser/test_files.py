"""Files in, and links, pictures and files out."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from driver import PHONE, scanned
from PIL import Image
from playwright.sync_api import expect

PEOPLE = "Age;Salary;Bought\n" + "".join(
    f"{20 + i * 7 % 41};{20_000 + i * 7919 % 90_000},5;{'<b>yes</b>' if i % 3 else '否'}\n"
    for i in range(90)
)


def choose_file(lab, content, name="open"):
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    lab.page.set_input_files(f"input[name={name}]", file)


def with_people(visit, **options):
    lab = visit("page=data", **options)
    choose_file(lab, PEOPLE.encode("utf-16"))
    lab.expect_points(90)
    return lab


def saved(lab, button, folder):
    with lab.page.expect_download() as download:
        lab.press(button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_file_opens_shows_its_names_as_text_and_survives_a_refresh(visit):
    lab = with_people(visit)
    assert lab.points()[1] == (27, 27919.5, 0)
    lab.page.select_option("select[name=x]", label="Salary")
    assert lab.points()[1] == (27919.5, 27, 0)
    lab.press("Playground")
    lab.page.mouse.move(*lab.pixels((27919.5, 27))[0])
    assert lab.text(".knn-tooltip").startswith("<b>yes</b> #2")
    expect(lab.page.get_by_label("Standardise", exact=True)).to_be_checked()
    lab.click((50_000, 33))
    points = lab.points()
    assert points[-1][:2] == pytest.approx((50_000, 33), rel=1e-4)
    lab.page.reload()
    assert lab.points() == points
    assert lab.page.url.endswith("#points=none")


def test_pasting_undoing_and_files_that_are_refused(visit):
    lab = visit("page=data", PHONE)
    lab.page.locator("textarea").fill("1 2 a\n3 4.5 b\n5 1 a")
    lab.press("Use these rows")
    lab.expect_points(3)
    for content, says in ((b"", "empty"), (b"1,2,a\n" * 2_000_000, "limit of 10 MB")):
        choose_file(lab, content)
        expect(lab.page.locator(".knn-notice")).to_contain_text(says)
    assert lab.number("points") == 3
    lab.press("Undo")
    lab.expect_points(200)


def test_a_file_of_nearly_ten_megabytes_opens(visit):
    lab = visit("page=data")
    rows = (f"{i % 211 / 3},{i / 7},{i // 7000},{'x' * 480}{i}\n" for i in range(20_000))
    choose_file(lab, "".join(rows).encode())
    lab.expect_points(20_000)


def test_a_second_file_is_classified_and_downloaded(visit, tmp_path):
    lab = with_people(visit)
    choose_file(lab, b"30,40000\n55,90000\n", "classify")
    lines = saved(lab, "Download predictions", tmp_path).read_text("utf-8-sig").splitlines()
    assert len(lines) == 3
    assert re.match('"55","90000","(<b>yes</b>|否)"', lines[2])


@pytest.mark.parametrize("count", [2, 250])
def test_the_qr_code_scans_to_a_link_that_opens_the_drawing(visit, count):
    lab = visit("data=blank")
    lab.click(*np.random.default_rng(0).uniform((-3.9, -2.9), (3.9, 2.9), (count, 2)))
    lab.expect_points(count)
    lab.press("Share")
    link = scanned(lab.page.locator(".knn-code-box").screenshot(animations="disabled"))
    assert link == lab.page.get_by_label("Link to this scene").input_value()
    lab.page.keyboard.press("Escape")
    expect(lab.page.locator("dialog")).to_have_count(0)
    assert visit(link.partition("?")[2]).points() == lab.points()


def test_own_rows_are_shared_only_on_request_and_a_saved_scene_opens(visit, tmp_path):
    lab = with_people(visit)
    lab.press("Share")
    expect(lab.page.get_by_label("Link to this scene")).to_have_count(0)
    lab.press("Put my rows in a link")
    link = lab.page.get_by_label("Link to this scene").input_value()
    assert visit(link.partition("?")[2]).points() == lab.points()
    other = visit("page=data")
    choose_file(other, saved(lab, "The scene, to open later: JSON", tmp_path).read_bytes())
    other.expect_points(90)
    assert other.points() == lab.points()


def test_pictures_are_slide_sized_even_from_a_phone(visit, tmp_path):
    lab = with_people(visit, device=PHONE)
    lab.press("Share")
    png = Image.open(saved(lab, "PNG", tmp_path)).convert("RGB")
    assert png.width == 2240
    assert {(0, 114, 178), (230, 159, 0)} <= {colour for _, colour in png.getcolors(10**6)}
    words = set(ElementTree.parse(saved(lab, "SVG", tmp_path)).getroot().itertext())
    assert {"<b>yes</b>", "否", "Salary", "k = 9, p = 2"} <= words


@pytest.mark.parametrize("button", ["Choose columns", "Your file"])
def test_the_sidebar_leads_to_the_data_page(visit, button):
    lab = visit("data=iris")
    lab.press(button)
    assert (lab.number("points"), lab.page.locator("select[name=x]").count()) == (150, 1)

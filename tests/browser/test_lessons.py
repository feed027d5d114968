"""What a lesson's picture shows in a real browser."""

import re

import pytest
from driver import PHONE
from playwright.sync_api import expect

from knn_app.lessons.reading import read_lessons

LABELS = """[...document.querySelectorAll('[data-knn-canvas] .annotation rect.bg')]
    .map(each => each.getBoundingClientRect().toJSON())"""


def test_the_voronoi_cells_are_drawn_over_the_regions(visit):
    images = visit("voronoi=1").canvas.locator(".imagelayer image")
    expect(images).to_have_count(2)
    assert images.first.bounding_box() == pytest.approx(images.last.bounding_box(), abs=0.01)


@pytest.mark.streamlit_only
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_on_a_phone_each_question_is_short_and_its_labels_are_apart(visit, lang):
    lab = visit(f"lesson=1&lang={lang}", PHONE)
    for lesson in read_lessons().values():
        for part, step in enumerate(lesson.steps, start=1):
            for revealed in range(1 if step.recap else 2):
                link = f"lesson={lesson.name}&part={part}&{'revealed=1&' * revealed}(lang|v)="
                expect(lab.page).to_have_url(re.compile(link))
                boxes, where = lab.read(LABELS), (lesson.name, part, revealed)
                for i, a in enumerate(boxes):
                    assert not any(overlap(a, b) for b in boxes[:i]), where
                if step.ask and not revealed:
                    assert lab.page.locator(".knn-lesson").bounding_box()["height"] <= 390, where
                lab.page.keyboard.press("PageDown")


def overlap(a, b):
    sides = (("left", "right"), ("top", "bottom"))
    return all(min(a[high], b[high]) - max(a[low], b[low]) > 1 for low, high in sides)

"""The layers of the playground, as a real browser draws them."""

import pytest
from playwright.sync_api import expect


def test_the_voronoi_cells_are_drawn_over_the_regions(visit):
    images = visit("voronoi=1").canvas.locator(".imagelayer image")
    expect(images).to_have_count(2)
    assert images.first.bounding_box() == pytest.approx(images.last.bounding_box(), abs=0.01)

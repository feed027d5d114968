"""The layer of Voronoi cells, against SciPy."""

import math

import numpy as np
import pytest
from frames import AWKWARD, FrameMaker, assert_valid, frame_of, picture, send, workspace_of
from scipy.spatial import KDTree

from knn_app.analysis import maps
from knn_app.analysis.voronoi import voronoi
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import Screen, Viewport, Window

VIEWPORT = Viewport(Window((0, 0), (2.4, 2.4), (1, 30)), Screen(260, 190))


def scattered(n):
    return Points(np.random.default_rng(n).uniform(-1, 1, (n, 2)) * (1, 30), np.zeros(n, int))


def assert_nearest(cells, points, p, standardize):
    """By distance, because under p = 1 or ∞ whole areas can be equally near to two points."""
    scale = points.X.std(axis=0) if standardize else 1
    places = np.stack(np.meshgrid(*cells.viewport.pixel_centres(cells.density)), axis=-1)
    least, _ = KDTree(points.X / scale).query(places / scale, p=p)
    ours = np.linalg.norm((places - points.X[cells.rows]) / scale, ord=p, axis=-1)
    np.testing.assert_allclose(ours, least, rtol=1e-9)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("n", "p"), [(2, 2), (16, 1), (17, 2), (256, math.inf), (257, 3.5)])
def test_each_pixel_is_in_the_cell_of_its_nearest_point(n, p, standardize):
    points = scattered(n)
    assert_nearest(voronoi(points, p, standardize, VIEWPORT, False), points, p, standardize)


def test_slow_cells_get_fewer_pixels_and_stay_exact(monkeypatch):
    points = scattered(5000)
    dragged = voronoi(points, 2, True, VIEWPORT, True)
    monkeypatch.setattr(maps, "_BUDGET", 3e5)
    for cells in (dragged, voronoi(points, 2, True, VIEWPORT, False)):
        assert cells.density < 1
        assert_nearest(cells, points, 2, True)


def test_the_walls_are_drawn_where_the_nearest_point_changes():
    workspace = workspace_of(data="penguins", voronoi=1, regions=0)
    frame = FrameMaker().make(workspace)
    image, places = picture(frame)
    assert frame["images"][0]["yanchor"] == "bottom"
    places[..., 1] += frame["images"][0]["sizey"]
    X = workspace.scene.points.X
    _, cell = np.unique(X, axis=0, return_inverse=True)  # some penguins measure the same
    rows = cell[KDTree(X / X.std(axis=0)).query(places / X.std(axis=0))[1]]
    walls = (rows[1:, 1:] != rows[:-1, 1:]) | (rows[1:, 1:] != rows[1:, :-1])
    assert np.array_equal(np.asarray(image)[1:, 1:] > 0, walls)


def test_dragging_k_leaves_the_sharp_cells_alone():
    workspace, frames = workspace_of(voronoi=1, density=2), FrameMaker()
    sharp = frames.make(workspace)["images"][1]
    send(workspace, {"op": "set", "name": "k", "value": 3, "live": True})
    assert frames.make(workspace)["images"][1] is sharp
    send(workspace, {"op": "set", "name": "p", "value": 1, "live": True})
    draft = frames.make(workspace)["images"][1]
    send(workspace, {"op": "set", "name": "p", "value": 1})
    assert (
        len({sharp["source"], draft["source"], frames.make(workspace)["images"][1]["source"]}) == 3
    )


@pytest.mark.parametrize(("X", "y"), AWKWARD)
def test_awkward_points_have_cells(X, y):
    frame = frame_of(X, y, voronoi=1)
    assert_valid(frame)
    assert frame["images"][-1]["name"] == "voronoi"


def test_the_cells_are_in_links_and_exported_pictures():
    workspace = workspace_of(voronoi=1, regions=0)
    send(workspace, {"op": "download", "kind": "png", "figure": "playground"})
    frame = FrameMaker().make(workspace)
    slide = frame["download"]["figure"]
    assert "voronoi=1" in frame["address"]
    assert [image["name"] for image in slide["layout"]["images"]] == ["voronoi"]
    assert slide["layout"]["title"]["text"] == "Voronoi cells"
    assert "voronoi" in [trace.get("legendgroup") for trace in slide["data"]]

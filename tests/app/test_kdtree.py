"""The kd-tree's pages, without a browser."""

import re

import numpy as np
import pytest
from frames import (
    AWKWARD,
    FrameMaker,
    assert_valid,
    figure,
    frame_of,
    lines,
    send,
    text,
    workspace_of,
)

from knn_app.memo import memo
from knn_app.settings import DATA, LAST_STEP
from knn_core import KDTree


def boxes(frame, name):
    """Each as [left, bottom, right, top]."""
    return [[*box.min(axis=0), *box.max(axis=0)] for box in lines(frame, name)]


def outlines(frame, page, name):
    return [line.mean(axis=0) for line in lines(figure(frame, f"{page}-tree"), name)]


def labelled(frame, page, name):
    """The labels of the diagram's nodes that have this look."""
    [labels] = [t for t in figure(frame, f"{page}-tree")["data"] if t.get("name") == "labels"]
    spots = np.column_stack([labels["x"], labels["y"]])
    return {
        labels["text"][np.hypot(*(spots - at).T).argmin()] for at in outlines(frame, page, name)
    }


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("page", ["build", "search"])
def test_every_data_set_can_be_stepped(data, page):
    for step, lang, by in [(1, "en", "split"), (17, "zh", "level"), (20_000, "en", "split")]:
        assert_valid(frame_of(page=page, data=data, step=step, split=step, lang=lang, by=by))


@pytest.mark.parametrize("points", AWKWARD)
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_step_on_awkward_drawings_has_a_caption(points, lang):
    for page, dial in (("build", "split"), ("search", "step")):
        workspace, frames = workspace_of(*points, page=page, k=2, lang=lang), FrameMaker()
        for step in range(1, 24):
            workspace.set(dial, step)
            assert not re.search("inf|nan|^$", text(frames.make(workspace), "caption"))


def test_the_build_names_each_axis_and_median():
    expected = [("x", "(7, 2)"), ("y", "(5, 4)"), ("y", "(9, 6)"), ("x", "(2, 3)")]
    for split, (axis, point) in enumerate(expected, start=1):
        frame = frame_of(page="build", data="six-points", split=split)
        assert re.search(f"splits on {axis}.*{re.escape(point)}", text(frame, "caption"))
        assert labelled(frame, "build", "current plain") == {point}
    level = frame_of(page="build", data="six-points", by="level", depth=2)
    assert labelled(level, "build", "current plain") == {"(5, 4)", "(9, 6)"}
    assert not lines(level, "splits 2")


def test_a_pruned_side_is_grey_in_both_views():
    before, frame = (frame_of(page="search", data="six-points", step=step) for step in (9, 10))
    assert text(frame, "caption") == (
        "The line x = 7 is 4.00 away and the circle’s radius is 1.80, "
        "so nothing beyond it can be nearer: skip 2 points."
    )
    assert (boxes(before, "pruned"), boxes(frame, "pruned")[0][0]) == ([], 7)
    assert labelled(frame, "search", "skipped plain") == {"(9, 6)", "(8, 1)"}
    assert labelled(frame, "search", "done best") == {"(2, 3)"}


@pytest.mark.parametrize("link", [{"k": 1}, {"k": 15, "p": 1}, {"data": "iris", "k": 4}])
def test_at_the_end_visited_and_pruned_cells_tile_the_view(link):
    frame = frame_of(page="search", step=LAST_STEP, **link)
    cells = np.array(boxes(frame, "visited") + boxes(frame, "pruned"))
    view = np.prod([np.ptp(frame["layout"][axis]["range"]) for axis in ("xaxis", "yaxis")])
    assert (cells[:, 2:] - cells[:, :2]).prod(axis=1).sum() == pytest.approx(view)


@pytest.mark.parametrize("link", [{"k": 7, "p": 3}, {"data": "penguins", "weights": "distance"}])
def test_the_search_ends_in_the_playgrounds_ball_and_vote(link):
    end, playground = frame_of(page="search", step=LAST_STEP, **link), frame_of(**link)
    np.testing.assert_allclose(lines(end, "ball"), lines(playground, "ball"))
    assert text(end, "winner") == text(playground, "winner")


def test_coordinates_are_as_fine_as_the_points_and_scaled_lengths_say_so():
    X = [(39.9 + i / 3000, 116.39 + i * 7 % 5 / 1000) for i in range(5)]
    assert "(39.90067, 116.394)" in text(frame_of(X, [0] * 5, page="build"), "caption")
    assert " SD away" in text(frame_of(page="search", data="penguins", k=3, step=104), "caption")


def test_the_ring_measures_every_point():
    frame = frame_of(page="search", data="worst-case", step=LAST_STEP)
    assert "measured all 36" in text(frame, "caption")


@pytest.mark.parametrize(
    "at", [1, (5, 4), (1, 4.02), (6.5, 8)], ids=["node", "point", "split", "cell"]
)
def test_pointing_lights_the_same_node_in_both_views(at):
    workspace = workspace_of(page="build", data="six-points", split=3)
    send(workspace, {"op": "point", "at": at})
    frame = FrameMaker().make(workspace)
    assert labelled(frame, "build", "waiting pointed") == {"(5, 4)"}
    assert (boxes(frame, "pointed cell")[0][2], boxes(frame, "pointed split")[0][1]) == (7, 4)
    np.testing.assert_allclose(lines(frame, "pointed point")[0].mean(axis=0), (5, 4))


def test_stepping_never_searches_again_and_a_large_tree_stays_legible(monkeypatch):
    workspace, frames = workspace_of(page="search", n=2000), FrameMaker()
    send(
        workspace,
        {"op": "screen", "figure": "search-tree", "width": 530, "height": 330, "density": 1},
    )
    frames.make(workspace)
    monkeypatch.delattr(KDTree, "trace")
    for step in range(1, 150, 7):
        workspace.set("step", step)
        frame = frames.make(workspace)
        nodes = figure(frame, "search-tree")["targets"]["hover"]
        spots = np.array([(node["x"], node["y"]) for node in nodes])
        gaps = np.hypot(*(spots[:, None] - spots).T) + 99 * np.eye(len(spots))
        assert gaps.min() >= 22
        shapes = figure(frame, "search-tree")["layout"]["shapes"]
        assert any(shape["name"].startswith("current") for shape in shapes)


def test_a_moved_query_starts_again_unless_the_end_is_shown():
    workspace = workspace_of(page="search", step=9)
    for step, after in ((9, 1), (LAST_STEP, LAST_STEP)):
        workspace.set("step", step)
        send(workspace, {"op": "query", "index": 0, "at": (1, 1)})
        assert workspace.scene.settings.step == after


def test_the_tree_wins_in_the_plane_and_loses_on_a_ring_and_in_many_dimensions():
    done, workspace = [], workspace_of(page="cost")
    memo.forget(seconds=0)
    frame = FrameMaker().make(workspace, lambda task, share: done.append(share))
    assert_valid(frame)
    size, dimension, gap = (
        {trace["name"]: trace["y"] for trace in figure(frame, name)["data"]}
        for name in ("by-size", "by-dimension", "gap")
    )
    assert size["ring"] == size["scan"] == [10, 30, 100, 300, 1000, 3000, 10_000]
    assert np.log2(10_000) < size["tree"][-1] < 3 * np.log2(10_000)
    assert dimension["tree"][0] < 15 < 990 < dimension["tree"][-1] <= 1000
    assert (gap["nearest"], done[-1]) == (sorted(gap["nearest"]), 1)

"""The pages on choosing k, without a browser."""

import json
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
    picture,
    text,
    workspace_of,
)
from scipy.spatial.distance import cdist
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from knn_app.analysis.tuning import GRID_P
from knn_app.memo import memo
from knn_app.settings import CHAPTERS, DATA
from knn_core import make_population, stratified_folds

MOONS = make_population("moons").sample(200)
SPLIT = PredefinedSplit(stratified_folds(MOONS[1]))


def traces(frame, name):
    return {trace["name"]: trace for trace in figure(frame, name)["data"]}


def readings(frame, name):
    return re.findall(f'data-reading="{name}">.*?<b>(.*?)</b>', frame["html"], re.DOTALL)


def drawn(frame, name):
    found = [trace for trace in frame["data"] if trace["name"] == name]
    return [spot for trace in found for spot in zip(trace["x"], trace["y"], strict=True)]


@pytest.mark.parametrize("page", CHAPTERS["choosing"])
@pytest.mark.parametrize("data", DATA)
def test_every_page_works_on_every_data_set(page, data):
    lang, folds = ("en", "10") if len(data) % 2 else ("zh", "loo")
    assert_valid(frame_of(page=page, data=data, n=40, lang=lang, folds=folds, reveal=1, holdout=1))


@pytest.mark.parametrize("page", CHAPTERS["choosing"])
@pytest.mark.parametrize("points", AWKWARD)
@pytest.mark.parametrize("holdout", [0, 1])
def test_every_page_works_on_awkward_drawings(page, points, holdout):
    assert_valid(frame_of(*points, page=page, holdout=holdout, reveal=1, fold=99, sample=3))


def test_the_curves_are_scikit_learns():
    curves = traces(frame_of(page="curve", reveal=1, ties="first"), "errors")
    test = make_population("moons").sample(10_000, draw=1)
    for k in (1, 2, 15, 180):
        peer = KNeighborsClassifier(k).fit(*MOONS)
        assert curves["train"]["y"][k - 1] == pytest.approx(1 - peer.score(*MOONS))
        assert curves["test"]["y"][k - 1] == pytest.approx(1 - peer.score(*test))
        by_folds = cross_val_score(peer, *MOONS, cv=SPLIT).mean()
        assert curves["cv"]["y"][k - 1] == pytest.approx(1 - by_folds)
    assert (curves["train"]["x"][-1], curves["cv"]["x"][-1]) == (200, 180)


def test_the_test_error_is_hidden_until_revealed_and_changes_no_advice():
    hidden, shown = (frame_of(page="curve", reveal=reveal) for reveal in (0, 1))
    assert "test" not in traces(hidden, "errors")
    assert (readings(hidden, "test"), len(readings(shown, "test"))) == ([], 1)
    assert text(hidden, "caption") == text(shown, "caption")
    best = np.argmin(traces(shown, "errors")["cv"]["y"]) + 1
    assert best != np.argmin(traces(shown, "errors")["test"]["y"]) + 1
    assert f"Use the cross-validated k = {best}<" in shown["html"]


def test_held_out_points_are_drawn_apart_and_only_tested():
    frame = frame_of(page="curve", data="iris", holdout=1, reveal=1, k=113)
    assert (len(drawn(frame, "training")), len(drawn(frame, "held out"))) == (111, 39)
    assert frame["about"]["points"] == 111
    assert traces(frame, "errors")["train"]["x"][-1] == 111
    errors = np.array(traces(frame, "errors")["test"]["y"])
    np.testing.assert_allclose(errors * 39, np.round(errors * 39))


@pytest.mark.parametrize("page", CHAPTERS["choosing"])
def test_no_bayes_figure_once_the_points_are_edited(page):
    frame = frame_of(*MOONS, page=page, reveal=1)
    assert "bayes" not in json.dumps([frame[key] for key in frame if key.endswith("layout")])
    assert readings(frame, "bayes") == readings(frame, "bias") == readings(frame, "test") == []


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_the_bayes_boundary_of_blobs_is_halfway_between_centres_and_drawn_once(classes):
    centres = np.concatenate(make_population("blobs", classes=classes).centres)
    frame = frame_of(page="curve", data="blobs", classes=classes)
    boundary = lines(frame, "bayes")
    nearest = np.sort(cdist(np.concatenate(boundary), centres), axis=1)
    assert np.abs(nearest[:, 1] - nearest[:, 0]).max() < 0.02
    corners = np.concatenate(boundary).round(3)
    assert len(np.unique(corners, axis=0)) > 0.98 * len(corners)
    pairs = {frozenset(pair) for pair in np.argsort(cdist(corners, centres))[:, :2].tolist()}
    assert len(pairs) >= (1 if classes == 2 else classes)


@pytest.mark.parametrize(
    "link", [{"data": "noise"}, {"data": "noise", "classes": 4}, {"flip": 0.5}]
)
def test_labels_that_ignore_position_have_no_bayes_boundary(link):
    assert lines(frame_of(page="curve", **link), "bayes") == []


@pytest.mark.parametrize(
    ("link", "says"),
    [
        ({"k": 1}, "k = 1 overfits: it gets 0.0% of its own training points wrong, but 9.0%"),
        ({"k": 13}, "No k has a lower cross-validation error than k = 13"),
        ({"k": 15}, "within one standard error"),
        ({"k": 120}, "k = 120 underfits"),
        ({"k": 190}, "past the end"),
        ({"k": 200}, "every point votes"),
        ({"data": "blobs", "classes": 2, "balance": 0.05, "noise": 0.4, "k": 3}, "k = 3"),
        ({"data": "blobs", "noise": 0.1, "k": 1}, "are well apart"),
        ({"data": "blobs", "noise": 0.1, "k": 170}, "underfits"),
    ],
)
def test_the_sentence_fits_the_data(link, says):
    caption = text(frame_of(page="curve", **link), "caption")
    assert (says in caption, "luck" in caption) == (True, False)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("page", ["curve", "compare", "grid"])
def test_pure_noise_is_never_said_to_have_a_good_k(page, seed):
    frame = frame_of(page=page, data="noise", n=100, seed=seed, balance=1 - seed / 10)
    assert "luck" in text(frame, "caption")


def test_few_points_a_class_of_one_and_the_end_of_the_curve_are_noted():
    notes = re.search('knn-notes">(.*?)</p>', frame_of(*AWKWARD[4], page="curve")["html"], re.S)[1]
    for says in ("only 7 points", "Class B has one point", "stops at k = 6"):
        assert says in notes


def test_side_by_side_gives_each_k_its_own_regions_and_errors():
    frame = frame_of(page="compare", k=9)
    peers = [KNeighborsClassifier(k).fit(*MOONS) for k in (1, 9, 101)]
    assert readings(frame, "train") == [f"{1 - peer.score(*MOONS):.1%}" for peer in peers]
    panels = [figure(frame, f"compare-{name}") for name in ("small", "chosen", "large")]
    assert len({panel["images"][0]["source"] for panel in panels}) == 3
    assert all(lines(panel, "bayes") for panel in panels)


def test_small_k_scatters_and_large_k_misses():
    frame = frame_of(page="variance")
    variance, bias = (
        [float(x[:-1]) for x in readings(frame, name)] for name in ("variance", "bias")
    )
    assert variance[0] > 2 * variance[1]
    assert bias[2] > 4 * bias[0]


@pytest.mark.parametrize(("budget", "sharp"), [(60e6, True), (0.6e6, False)])
def test_the_ink_counts_scikit_learns_boundaries_however_sharp(budget, sharp, monkeypatch):
    monkeypatch.setattr("knn_app.analysis.maps._BUDGET", budget)
    memo.forget(0)
    image, places = picture(frame_of(page="variance", k=5))
    memo.forget(0)
    assert (image.width > 200) == sharp
    passing = np.zeros(places.shape[:2], int)
    for points in [MOONS, *(make_population("moons").sample(200, draw=d) for d in range(2, 21))]:
        labels = KNeighborsClassifier(5).fit(*points).predict(places.reshape(-1, 2))
        padded = np.pad(labels.reshape(passing.shape), ((1, 0), (1, 0)), "edge")
        passing += (padded[1:, 1:] != padded[:-1, 1:]) | (padded[1:, 1:] != padded[1:, :-1])
    np.testing.assert_array_equal(np.asarray(image), passing)


def test_a_crowd_of_points_fades_so_that_the_boundaries_show():
    def opacity(**link):
        return frame_of(page="variance", k=3, **link)["data"][0]["marker"]["opacity"]

    assert opacity(n=4000) < opacity(n=200) < opacity(n=200, overlay=0) == 1


def test_new_samples_are_fresh_points_or_else_a_bootstrap_that_says_so():
    for data, fresh in (("moons", True), ("penguins", False)):
        first, second = (frame_of(page="variance", data=data, sample=s, overlay=0) for s in (0, 1))
        before, after = drawn(first, "training"), drawn(second, "training")
        assert len(before) == len(after)
        assert set(after).isdisjoint(before) if fresh else set(after) < set(before)
        assert ("bootstrap samples" in text(second, "notes")) != fresh


def test_each_fold_shows_its_points_and_scikit_learns_misses():
    (X, y), seen = MOONS, []
    wrong = cross_val_predict(KNeighborsClassifier(3), X, y, cv=SPLIT) != y
    for fold in range(10):
        frame, held = frame_of(page="folds", k=3, fold=fold + 1), SPLIT.test_fold == fold
        seen += drawn(frame, "held out")
        assert len(drawn(frame, "training")) == 180
        rings = np.reshape([ring.mean(axis=0) for ring in lines(frame, "mistakes")], (-1, 2))
        np.testing.assert_allclose(rings, X[held & wrong], atol=1e-8)
    assert sorted(seen) == sorted(map(tuple, X.tolist()))


def test_the_heat_map_and_confusion_matrix_are_scikit_learns():
    frame = frame_of(page="grid", k=7, p=1)
    for p, row in zip(GRID_P, figure(frame, "heat")["data"][0]["z"], strict=True):
        score = cross_val_score(KNeighborsClassifier(7, p=p), *MOONS, cv=SPLIT).mean()
        assert row[6] == pytest.approx(1 - score)
    predicted = cross_val_predict(KNeighborsClassifier(7, p=1), *MOONS, cv=SPLIT)
    html = frame_of(page="confusion", k=7, p=1)["html"]
    cells = [int(count) for count in re.findall(r"<td[^>]*>(\d+)<", html)]
    assert cells == confusion_matrix(MOONS[1], predicted).ravel().tolist()


def test_changing_k_does_not_cross_validate_again_and_work_is_reported():
    workspace, frames, reports = workspace_of(page="grid", n=1000), FrameMaker(), []
    memo.forget(seconds=0)
    frames.make(workspace, lambda task, done: reports.append((task, done)))
    grid = [done for task, done in reports if "k and p" in task]
    assert (grid, grid[-1]) == (sorted(grid), 1)
    reports.clear()
    workspace.set("k", 3)
    frames.make(workspace, lambda task, done: reports.append((task, done)))
    assert reports == []

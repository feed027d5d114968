"""With odd k only, everything on a page agrees on which values of k there are."""

import csv
import json
import re

import numpy as np
import pytest
from frames import FrameMaker, assert_valid, buttons, download, figure, frame_of, text, workspace_of
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from knn_app.settings import CHAPTERS
from knn_core import stratified_folds

GRID_P = (1, 1.5, 2, 3, 5, np.inf)


def sklearn_error(points, k, p=2):
    folds = PredefinedSplit(stratified_folds(points.y, 10))
    return 1 - cross_val_score(KNeighborsClassifier(k, p=p), points.X, points.y, cv=folds).mean()


def marked_k(frame):
    notes = figure(frame, "errors")["layout"]["annotations"]
    return next(int(note["text"].split()[-1]) for note in notes if "lowest" in note["text"])


@pytest.fixture(scope="module")
def link():
    """Points whose best k of all is even."""
    links = ({"page": "curve", "n": 40, "seed": seed} for seed in range(40))
    return next(link for link in links if marked_k(frame_of(**link)) % 2 == 0)


def test_the_curves_mark_button_sentence_and_table_agree_with_scikit_learn(link):
    workspace = workspace_of(**link, odd=1, reveal=1, k=33)
    frame, ks = FrameMaker().make(workspace), list(range(1, 36, 2))
    errors = np.round([sklearn_error(workspace.scene.points, k) for k in ks], 12)
    best, chart = ks[errors.argmin()], figure(frame, "errors")
    lines = {trace["name"]: trace for trace in chart["data"]}
    assert lines["cv"]["x"] == ks
    assert lines["cv"]["y"] == pytest.approx(errors)
    every = list(range(1, 40, 2))
    assert lines["train"]["x"] == lines["test"]["x"] == every
    assert [target["edit"]["value"] for target in chart["targets"]["press"][0]] == every
    assert json.loads(re.search('data-stops="(.*?)"', frame["html"])[1]) == every
    assert marked_k(frame) == best
    assert {"op": "set", "name": "k", "value": best} in buttons(frame["html"])
    assert re.search(rf"k = {best}\b", text(frame, "caption"))
    rows = csv.DictReader(download(workspace, "curve").decode("utf-8-sig").splitlines())
    assert [int(row["k"]) for row in rows] == every


def test_play_visits_only_odd_values_and_ends(link):
    ks = [1]
    while True:
        script = re.search("data-play='(.*?)'", frame_of(**link, odd=1, k=ks[-1])["html"])[1]
        if not (edit := json.loads(script)["next"]):
            break
        ks.append(edit["value"])
    assert ks[-1] == 39
    assert all(k % 2 for k in ks)


def test_an_even_k_is_shown_as_the_odd_one_below_and_the_page_says_so(link):
    even, odd = (frame_of(**link, odd=1, k=k) for k in (8, 7))
    assert (text(even, "caption"), even["images"]) == (text(odd, "caption"), odd["images"])
    assert "so k = 7 is shown" in even["html"]
    assert "is shown" not in odd["html"]


def test_the_grid_marks_its_lowest_odd_cell(link):
    workspace = workspace_of(**link | {"page": "grid"}, odd=1)
    heat, best = figure(FrameMaker().make(workspace), "heat")["data"]
    [k], [row] = best["x"], best["y"]
    assert k % 2 == 1
    assert np.shape(heat["z"]) == (6, len(heat["x"]) - 1) == (6, 18)
    assert np.min(heat["z"]) == pytest.approx(sklearn_error(workspace.scene.points, k, GRID_P[row]))


@pytest.mark.parametrize("page", CHAPTERS["choosing"])
@pytest.mark.parametrize("n", [2, 3, 4, 12])
def test_no_page_speaks_of_an_even_k_even_on_a_few_points(page, n):
    frame = frame_of([(i, i % 3) for i in range(n)], [i % 2 for i in range(n)], page=page, odd=1)
    assert_valid(frame)
    words = re.sub('<p tabindex="0" class="knn-notes">.*?</p>', "", frame["html"], flags=re.S)
    assert all(int(k) % 2 for k in re.findall(r"k = (\d+)", words))

"""Terms, labels and names on the pages on choosing k and the kd-tree."""

import re

import numpy as np
import pytest
from frames import FrameMaker, figure, frame_of, send, text, workspace_of

from knn_app.settings import CHAPTERS, LANGUAGES
from knn_app.text import catalogue, glossary
from knn_app.wording.terms import find_terms


def test_only_the_first_whole_mention_of_a_term_is_marked():
    sentence = "Unfolded folds: a Fold has its own standard error."
    pieces = find_terms(sentence, catalogue("en"))
    assert "".join(words for words, _ in pieces) == sentence
    marked = [piece for piece in pieces if piece[1]]
    assert marked == [("folds", "fold"), ("standard error", "std_error")]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_term_on_these_pages_has_a_definition(lang):
    pages = CHAPTERS["choosing"] + CHAPTERS["kdtree"]
    html = "".join(frame_of(page=page, n=30, lang=lang)["html"] for page in pages)
    terms = set(re.findall('data-term="(.*?)"', html))
    needed = {
        "bayes",
        "fold",
        "bias",
        "variance",
        "standardize",
        "cv",
        "std_error",
        "kdtree",
        "scan",
    }
    assert needed <= terms <= set(glossary(lang))


@pytest.mark.parametrize("data", ["moons", "rings", "noise"])
def test_each_error_line_is_labelled_beside_itself_and_stays_put_as_k_moves(data):
    workspace = workspace_of(page="curve", data=data, reveal=1)
    send(workspace, {"op": "screen", "figure": "errors", "width": 700, "height": 480, "density": 1})
    chart = figure(FrameMaker().make(workspace), "errors")
    layout = chart["layout"]
    labels = {note["text"]: note for note in layout["annotations"]}
    assert "Bayes error" in labels
    names = {"train": "Training error", "cv": "Cross-validation error", "test": "Test error"}
    for trace in chart["data"][1:]:
        at = labels[names[trace["name"]]]
        x = np.interp(at["x"] + np.linspace(-0.06, 0.06, 30), [0, 1], layout["xaxis"]["range"])
        heights = np.interp(x, np.log10(trace["x"]), trace["y"])
        gaps = abs(np.interp(heights, layout["yaxis"]["range"], [0, 1]) - at["y"])
        assert 0.025 < gaps.min() < 0.16  # of the plot's height: beside the line, and not on it
    send(workspace, {"op": "set", "name": "k", "value": 77})
    moved = figure(FrameMaker().make(workspace), "errors")["layout"]
    assert moved["annotations"] == layout["annotations"]


@pytest.mark.parametrize("page", ["compare", "variance"])
def test_three_panels_have_a_class_key_and_axis_names(page):
    frame = frame_of(page=page, data="penguins")
    assert "Gentoo" in frame["html"]
    assert all("(" in frame["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis"))


@pytest.mark.parametrize(
    ("k", "named"),
    [
        (1, "It found (2, 3)."),
        (3, "It found (2, 3), (5, 4) and (4, 7)."),
        (4, "It found 4 neighbours, from (2, 3) to (7, 2)."),
    ],
)
def test_the_last_step_of_a_search_names_the_neighbours(k, named):
    frame = frame_of(page="search", data="six-points", k=k, step=10**6)
    assert named in text(frame, "caption")
    assert "(2, 3)" in frame["html"].partition("knn-best")[2]


def test_the_grids_scale_never_passes_100_percent():
    points = [(i % 7, i % 11) for i in range(40)], [i % 4 for i in range(40)]
    heat = figure(frame_of(*points, page="grid"), "heat")["data"][0]
    assert 0.5 < heat["zmin"] <= np.min(heat["z"])
    assert (heat["zmax"], heat["colorbar"]["ticktext"][-1]) == (1, "100%")


def test_the_step_on_the_lowest_test_error_marks_no_other_lowest_point():
    def marks(part):
        layout = frame_of(lesson="choose", part=part, revealed=1)["errors.layout"]
        return [each["text"] for each in layout["annotations"] if "lowest" in each["text"]]

    assert (marks(2), marks(3)) == (["lowest: k = 19"], [])

"""The exported scripts, run and compared with the page."""

import contextlib
import io
import re
import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from frames import FrameMaker, download, figure, text, workspace_of


def run(source):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, {})
    return printed.getvalue()


def answers(printed):
    found = dict(re.findall(r"^(Training|Cross-validation|Test) \w+: (.*)", printed, re.MULTILINE))
    return found | {"for query": " and ".join(re.findall(r"gets ('.*?')", printed))}


def notes(source):
    """What the comment above each step says that kNN Lab gets, and whether it is sure to differ."""
    found = {}
    for comment, code in re.findall(r"((?:^# .*\n)+)((?:^[^#\n].*\n)+)", source, re.MULTILINE):
        comment = comment.replace("\n# ", " ")
        if said := re.search(r"kNN Lab gets (.*?)( instead\.|\. scikit)", comment):
            step = re.search("for query|Training|Cross-validation|Test", code)[0]
            found[step] = said[1], "instead" in said[2]
    return found


def on_the_page(workspace):
    """From the curve that the page draws, and from the stars of the knn_core script."""
    frame, k = FrameMaker().make(workspace), workspace.scene.settings.k
    curves = {trace["name"]: trace["y"] for trace in figure(frame, "errors")["data"]}
    shown = answers(run(download(workspace, "knn_core")))
    assert int(shown["Training"]) == round(curves["train"][k - 1] * frame["about"]["points"])
    steps = {"Cross-validation": "cv", "Test": "test"}
    return shown | {
        step: f"{curves[name][k - 1]:.1%}" for step, name in steps.items() if name in curves
    }


def check(workspace):
    """Each figure is the page's, or a comment gives the page's. Returns the comments."""
    source, shown = download(workspace, "sklearn").decode(), on_the_page(workspace)
    printed, noted = answers(run(source)), notes(source)
    for step, answer in shown.items():
        said, differs = noted.get(step, (printed[step], False))
        assert said == answer, step
        assert not differs or printed[step] != answer, step
    return noted


@pytest.mark.parametrize(
    "link",
    [
        {"reveal": 1, "n": 60},
        {"n": 400, "k": 3, "seed": 1},
        {"n": 40, "k": 5, "p": "inf", "folds": "loo"},
        {"data": "blobs", "n": 83, "p": 2.5, "weights": "distance", "standardize": 1, "folds": 5},
        {"k": 4, "ties": "first"},
    ],
)
def test_where_the_rules_agree_scikit_learn_prints_the_pages_figures_without_a_note(link):
    assert check(workspace_of(page="curve", **link)) == {}


def test_held_out_points_are_the_test_set_and_do_not_vote():
    workspace = workspace_of(page="curve", data="penguins", holdout=1, reveal=1, k=5)
    check(workspace)
    names = {}
    exec(download(workspace, "sklearn").decode().replace("print(", "str.format('', "), names)
    assert (len(names["y"]), len(names["y_test"])) == (256, 86)


def test_the_founding_tie_is_explained():
    workspace = workspace_of(data="four-points", page="curve")
    assert check(workspace)["for query"][0] == "'3' and '1'"
    source = download(workspace, "sklearn").decode()
    assert answers(run(source))["for query"] == "'1' and '1'"
    assert "scikit-learn gives a tie to the class that is listed first" in source


@pytest.mark.parametrize("seed", range(10))
def test_on_a_lattice_every_difference_has_its_note(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(12, 90))
    X, y = rng.integers(0, 2 + seed, (n, 2)) / 10, rng.choice([0, 2, 3], n)
    link = {
        "k": rng.integers(1, 9),
        "p": rng.choice([1, 2, 3, np.inf]),
        "weights": rng.choice(["uniform", "distance"]),
        "ties": rng.choice(["nearest", "first"]),
        "standardize": rng.integers(2),
    }
    check(workspace_of(X, y, page="curve", folds=5, query="0.1,0.15", **link))


def test_equal_distances_that_cannot_change_the_vote_get_no_note():
    X = [(x + 20 * side, y) for side in (0, 1) for x in range(4) for y in range(4)]
    assert check(workspace_of(X, [0] * 16 + [1] * 16, page="curve", k=3, query="1,1")) == {}


def test_a_p_that_scikit_learn_gets_wrong_is_explained():
    workspace = workspace_of(page="curve", p=500, k=1)
    source, noted = download(workspace, "sklearn").decode(), check(workspace)
    assert answers(run(source))["Training"] != noted["Training"][0] == "0"
    assert "This p is too large for scikit-learn" in source


def test_points_far_from_the_origin_keep_their_digits():
    rng = np.random.default_rng(0)
    X, y = 1.7e9 + 9 * rng.random((12, 2)), np.arange(12) % 2
    link = {"k": 7, "query": "1700000003,1700000004"}
    assert check(workspace_of(X, y, page="curve", **link)) == {}


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    ("points", "link", "steps"),
    [
        (([(1, 1)], [3]), {}, set()),
        (([(x, 1) for x in range(8)], [1] * 8), {"k": 1}, {"Test"}),
        ((), {"n": 30, "k": 999}, set()),
        ((), {"n": 30, "k": 25}, {"Cross-validation"}),
        ((), {"n": 2001, "folds": "loo"}, {"Cross-validation", "Test"}),
    ],
)
def test_a_step_that_the_points_do_not_allow_is_left_out(points, link, steps, lang):
    with warnings.catch_warnings(action="error"):
        printed = run(download(workspace_of(*points, **link, lang=lang), "sklearn"))
    assert set(answers(printed)) == {"for query", "Training", *steps}


def test_the_default_script_is_short_and_ordinary_and_runs_by_itself(tmp_path):
    workspace = workspace_of()
    (script := tmp_path / "mine.py").write_bytes(download(workspace, "sklearn"))
    source = script.read_text("utf-8")
    assert "model = KNeighborsClassifier(n_neighbors=15, p=2)\n" in source
    assert (len(source.splitlines()) < 35, len(source) < 12_000) == (True, True)
    printed = answers(subprocess.check_output([sys.executable, script], encoding="utf-8"))
    frame = FrameMaker().make(workspace)
    assert text(frame, "winner") == f"Class {printed['for query'][1:-1]} wins"
    assert f"gets {printed['Training']} of the 200" in text(frame, "caption")
    assert set(printed) == {"for query", "Training", "Cross-validation", "Test"}


@pytest.mark.parametrize("library", ["knn_core", "sklearn"])
def test_names_stay_text_in_code_and_comments(library):
    workspace = workspace_of(data="four-points")
    names = ("{{ 1 / 0 }}", '"""\\', "否\nraise SystemExit\r1 / 0")
    dataset = replace(workspace.scene.dataset, named_classes=names, axes=names[1:])
    workspace.scene = replace(workspace.scene, dataset=dataset)
    assert f"(1.0, 0.0) gets {names[0]!r}" in run(download(workspace, library))

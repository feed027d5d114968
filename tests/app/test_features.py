"""More than two features: choosing them, the projection, and all that follows them."""

import csv
import io
import re
import subprocess
import sys
from html import unescape

import numpy as np
import pytest
from frames import (
    FrameMaker,
    assert_valid,
    buttons,
    download,
    figure,
    frame_of,
    lines,
    refreshed,
    send,
    text,
    upload,
    workspace_of,
)
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_app.analysis import curse
from knn_app.files import read_points
from knn_app.files.table import read_table
from knn_app.scene.links import link_to, parse, read_link
from knn_app.scene.scene_files import read_scene, write_scene
from knn_app.settings import PAGES
from knn_app.text.numbers import percent
from knn_core import stratified_folds

WINE, GRAPES = datasets.load_wine(return_X_y=True)
ISLR = "X1,X2,X3,Y\n0,3,0,Red\n2,0,0,Red\n0,1,3,Red\n0,1,2,Green\n-1,0,1,Green\n1,1,1,Red\n"


def peer(k):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(k))


def cv_error(X, y, k):
    """With two classes and an odd k, no rule for ties plays a part."""
    return 1 - cross_val_score(peer(k), X, y, cv=PredefinedSplit(stratified_folds(y))).mean()


def words(frame):
    return " ".join(unescape(re.sub("<.*?>", "", frame["html"], flags=re.S)).split())


def table(rows=60, columns=5, seed=0):
    X = np.random.default_rng(seed).normal(size=(rows, columns)).round(3)
    y = np.where(X[:, 2] + X[:, -1] > 0, "yes", "no")
    header = ",".join([*(f"m{i}" for i in range(columns)), "label"])
    return (
        X,
        y,
        "\n".join([header, *(",".join([*map(str, r), c]) for r, c in zip(X, y, strict=True))]),
    )


def with_all(content, page="playground"):
    workspace = workspace_of(page=page)
    upload(workspace, content)
    send(workspace, {"op": "features", "name": "all"})
    workspace.set("page", page)
    return workspace


@pytest.mark.parametrize(
    ("data", "load"),
    [
        ("wine", datasets.load_wine),
        ("cancer", datasets.load_breast_cancer),
        ("digits", datasets.load_digits),
    ],
)
def test_the_data_is_scikit_learns(data, load):
    scene, theirs = read_link({"data": data, "features": "all"})[0], load()
    assert_array_equal(scene.points.features, theirs.data)
    names = np.array(scene.dataset.class_names)[scene.points.y]
    expected = theirs.target + 1 if data == "wine" else theirs.target_names[theirs.target]
    assert names.tolist() == list(map(str, expected))


def test_the_app_does_not_import_scikit_learn():
    program = (
        "import sys; from knn_app.hosts.assets import assets; import knn_app.engine; assets();"
        "print({'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize(("data", "count"), [("penguins", 4), ("iris", 4), ("wine", 13)])
def test_all_leaves_out_the_year_and_the_species_number(data, count):
    assert read_link({"data": data, "features": "all"})[0].points.features.shape[1] == count


def test_read_points_gives_the_features_that_are_asked_for(tmp_path):
    path = tmp_path / "fruit.csv"
    rows = [
        f"{i + 1},{i % 2},{i * i},{7 * i % 5}.5,{'' if i == 3 else -i},{'ab'[i % 2]}"
        for i in range(9)
    ]
    path.write_text("\n".join(["id,code,mass,width,height,kind", *rows]))
    every = read_points(path, features="all")
    assert (every.feature_names, every.X.shape) == (["mass", "width", "height"], (8, 3))
    assert every.skipped == [5]
    assert read_points(path, features=["Height", 2]).X[2].tolist() == [-2, 4]
    assert read_points(path, features=["mass"]).X.shape == (9, 1)
    assert read_points(path).X.shape == (9, 2)
    for features, cause in [
        (["mass", "mass"], "different column"),
        (["mass", "size"], "no column “size”"),
        ("mass", "“all” or a list"),
        ([], "“all” or a list"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read_points(path, features=features)
    with pytest.raises(ValueError, match="none of them can be the label"):
        read_points(path, label="code", features=["code", "mass"])


def test_a_plain_column_is_read_as_it_is_cell_by_cell():
    random = np.random.default_rng(0)
    for separator, mark in [(",", "."), ("\t", "."), ("\t", ","), (";", ","), (" ", ".")]:
        values = (random.normal(size=(30, 3)) * [1, 100, 1e6]).round(3)
        cells = [[f"{v:.{2 + c % 2}f}".replace(".", mark) for c, v in enumerate(r)] for r in values]
        read = read_table("\n".join(map(separator.join, cells)).encode())
        for column in range(3):
            assert read.numbers(column).tolist() == [
                float(r[column].replace(",", ".")) for r in cells
            ]


def test_a_thousand_columns_can_be_used_and_too_many_values_are_refused():
    workspace = with_all(table(40, 999)[2])
    assert workspace.scene.points.features.shape == (40, 999)
    assert_valid(FrameMaker().make(workspace))
    wide = "\n".join(
        [
            ",".join("12"[(r + c) % 3 % 2] for c in range(900)) + ",ab"[: 2 + r % 2]
            for r in range(2300)
        ]
    )
    upload(workspace, wide)
    send(workspace, {"op": "features", "name": "all"})
    assert "at most 869 features" in str(workspace.notices[0])
    assert len(workspace.scene.points) == 2300


def test_the_offer_gives_scikit_learns_errors_and_one_click_takes_it():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    workspace = workspace_of(data="cancer", k=7)
    frame = FrameMaker().make(workspace)
    pair, every = cv_error(X[:, :2], y, 7), cv_error(X, y, 7)
    assert f"{pair:.1%} wrong with these two features and {every:.1%} wrong with all 30" in words(
        frame
    )
    [offer] = [edit for edit in buttons(frame["html"]) if edit["op"] == "features"]
    send(workspace, offer)
    workspace.set("page", "curve")
    assert f"Cross-validation{every:.1%}" in words(FrameMaker().make(workspace))


def test_the_suggested_pair_has_the_error_that_is_claimed():
    X, y, content = table(200)
    workspace = workspace_of()
    upload(workspace, content)
    workspace.set("k", 9)
    frame = FrameMaker().make(workspace)
    assert f"“m2” and “m4”, with {cv_error(X[:, [2, 4]], y, 9):.1%}" in words(frame)
    assert "that error looks too good" in words(frame)
    send(workspace, next(e for e in buttons(frame["html"]) if e.get("name") == "pair"))
    assert workspace.scene.dataset.features == ("m2", "m4")
    assert "better pair" not in words(FrameMaker().make(workspace))


def test_ticks_choose_the_features_and_the_axes_stay_among_them():
    X, _, content = table()
    workspace = workspace_of()
    upload(workspace, content)
    for column, on, features, axes in [
        (3, 1, [0, 1, 3], ("m0", "m1")),
        (4, 1, [0, 1, 3, 4], ("m0", "m1")),
        (0, 0, [1, 3, 4], ("m3", "m1")),
        (5, 1, [1, 3, 4], ("m3", "m1")),  # the label
        (4, 0, [3, 1], ("m3", "m1")),
        (1, 0, [3, 1], ("m3", "m1")),
    ]:
        send(workspace, {"op": "features", "name": str(column), "value": on})
        assert_array_equal(workspace.scene.points.features, X[:, features])
        assert workspace.scene.dataset.axes == axes
    assert "at least two" in str(workspace.notices[0])
    send(workspace, {"op": "undo"})
    assert workspace.scene.dataset.features == ("m1", "m3", "m4")


@pytest.mark.parametrize("axes", ["columns", "pca"])
@pytest.mark.parametrize(("p", "standardize"), [(2, 1), (1, 0)])
@pytest.mark.parametrize("row", [1, 70, 178])
def test_the_lines_go_to_the_true_neighbours_and_the_words_fit(axes, p, standardize, row):
    link = {"data": "wine", "features": "all", "k": 7, "p": p, "standardize": standardize}
    workspace = workspace_of(**link, axes=axes, row=row)
    frame, drawn = FrameMaker().make(workspace), workspace.scene.points.X
    others = np.delete(np.arange(178), row - 1)
    scaled = WINE / WINE[others].std(axis=0) if standardize else WINE
    nearest = others[cdist(scaled[[row - 1]], scaled[others], "minkowski", p=p)[0].argsort()[:7]]
    ends = sorted(line[1].tolist() for line in lines(frame, "lines"))
    assert_allclose(ends, sorted(drawn[nearest].tolist()))

    pixels = np.hypot(*((drawn - drawn[row - 1]) / workspace.view.viewport("playground").pixel).T)
    far = np.sum(pixels[nearest] > np.sort(pixels[others])[6] + 1e-6)
    assert f"So {far if far > 1 else 'one'} of the 7 neighbours look" in text(frame, "caption")
    parts = np.abs(scaled[nearest] - scaled[row - 1]) ** p
    shares = (parts / parts.sum(axis=1, keepdims=True)).mean(axis=0)
    shown = re.findall(r"</span><b>([<\d.%&lt;]+%)</b>", frame["html"])
    assert shown[:5] == [percent(share) for share in np.sort(shares)[:-6:-1]]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if not PAGES[page].own_data and page != "regression"]
)
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_page_draws_a_region_a_circle_or_a_split(page, lang):
    link = {"data": "iris", "features": "all", "voronoi": 1, "tree": 1, "holdout": 1}
    frame = frame_of(page=page, lang=lang, **link)
    assert_valid(frame)
    for name in frame["about"]["figures"]:
        drawn = figure(frame, name)
        assert not drawn["images"]
        assert not {shape["name"] for shape in drawn["layout"].get("shapes", [])} & {
            "ball",
            "splits",
        }
    assert ("unready" in frame["about"]["figures"]) == (page in ("variance", "build", "search"))


def test_a_click_picks_a_point_and_no_tool_changes_any():
    workspace = workspace_of(data="wine", features="all")
    points = workspace.scene.points
    send(workspace, {"op": "query", "index": 0, "at": (points.X[40] + 1e-4).tolist()})
    assert workspace.scene.probe.row == 40
    send(workspace, {"op": "add", "path": [[13, 2]], "reach": 0, "label": 0})
    send(workspace, {"op": "clear"})
    send(workspace, {"op": "axis", "name": "x", "value": 12})
    assert_array_equal(workspace.scene.points.features, points.features)
    assert workspace.scene.queries == ((WINE[40, 12], WINE[40, 1]),)
    send(workspace, {"op": "type_query", "name": "row", "value": "179"})
    assert "from 1 to 178" in str(workspace.notices[0])


def test_islr_exercise_2_7():
    workspace = with_all(ISLR)
    workspace.set("standardize", 0)
    for feature in range(3):
        send(workspace, {"op": "type_query", "name": str(feature), "value": "0"})
    for k, winner in [(1, "Green"), (3, "Red")]:
        workspace.set("k", k)
        assert text(FrameMaker().make(workspace), "winner") == f"{winner} wins"
    workspace.set("k", 6)
    listed = re.findall(r">(\d\.\d{3})</button>", FrameMaker().make(workspace)["html"])
    assert listed == ["1.414", "1.732", "2.000", "2.236", "3.000", "3.162"]


def test_the_second_file_is_classified_by_every_feature():
    X, y, content = table()
    new = np.random.default_rng(1).normal(size=(20, 5)).round(2)
    workspace = with_all(content, page="data")
    workspace.set("k", 5)
    upload(workspace, "m0,m1\n1,2\n3,4\n", "classify")
    assert "It lacks: m2, m3, m4" in str(workspace.notices[0])
    upload(
        workspace,
        "m4,m3,m2,m1,m0\n" + "\n".join(",".join(map(str, r[::-1])) for r in new),
        "classify",
    )
    assert_valid(FrameMaker().make(workspace))
    rows = csv.DictReader(io.StringIO(download(workspace, "predictions").decode("utf-8-sig")))
    assert [row["predicted"] for row in rows] == peer(5).fit(X, y).predict(new).tolist()


@pytest.mark.parametrize("library", ["knn_core", "sklearn"])
@pytest.mark.parametrize("k", [5, 178])
def test_a_script_prints_what_the_page_shows(library, k, capsys):
    workspace = workspace_of(data="wine", features="all", row=84, k=k)
    winner = text(FrameMaker().make(workspace), "winner").split()[1]
    exec(download(workspace, library), {})
    printed = capsys.readouterr().out
    assert f"gets '{winner}'" in printed
    assert f"mistakes: {np.sum(peer(k).fit(WINE, GRAPES).predict(WINE) != GRAPES)}" in printed


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("typed", [False, True])
def test_links_files_and_a_refresh_keep_the_features_the_axes_and_the_query(own, typed):
    workspace = with_all(table()[2]) if own else workspace_of(data="wine", features="all")
    send(workspace, {"op": "features", "name": "1", "value": 0})
    send(workspace, {"op": "axis", "name": "y", "value": 3})
    send(workspace, {"op": "axis", "name": "pca", "value": int(typed)})
    send(workspace, {"op": "type_query", "name": "2" if typed else "row", "value": "7"})
    scene = workspace.scene
    linked, saved = read_link(parse(str(link_to(scene)))), read_scene(write_scene(scene), "en")
    for again, faults in (linked, saved, (refreshed(workspace).scene, [])):
        assert (faults, again.probe, again.settings) == ([], scene.probe, scene.settings)
        assert (again.dataset.features, again.dataset.axes) == (
            scene.dataset.features,
            scene.dataset.axes,
        )
        assert_array_equal(again.points.features, scene.points.features)
        assert_allclose(again.points.X, scene.points.X)
    assert "m2" not in FrameMaker().make(workspace)["address"]


def test_a_table_too_large_for_the_tab_keeps_its_axes_and_says_so():
    workspace = with_all(table(1300, 100)[2])
    again = refreshed(workspace)
    assert (again.notices, again.scene.points.features.shape) == (["notice.flattened"], (1300, 2))
    saved = read_scene(download(workspace, "scene"), "en")[0]
    assert_array_equal(saved.points.features, workspace.scene.points.features)


@pytest.mark.parametrize(
    "link",
    [
        "data=moons&features=all",
        "data=wine&features=alcohol",
        "data=wine&features=alcohol,sugar",
        "data=wine&features=alcohol,ash,cultivar",
        "data=wine&features=all&query=1,2",
        "data=wine&features=all&row=0",
        "data=wine&row=3",
        "data=wine&axes=pca",
    ],
)
def test_a_mistyped_link_is_named_and_still_opens(link):
    workspace = workspace_of(**parse(link))
    assert len(read_link(parse(link))[1]) == 1
    assert_valid(FrameMaker().make(workspace))


@pytest.mark.parametrize(("threshold", "positive"), [(0.5, 0), (0.2, 0), (0.8, 1), (0, 0)])
def test_the_matrix_follows_the_threshold_as_in_scikit_learn(threshold, positive):
    scene = read_link({"data": "cancer", "features": "all"})[0]
    X, y, at = scene.points.features, scene.points.y, 0 if positive else 1
    folds = PredefinedSplit(stratified_folds(y))
    shares = cross_val_predict(peer(5), X, y, cv=folds, method="predict_proba")[:, at]
    answers = np.where(shares > threshold, at, 1 - at)
    link = {"data": "cancer", "features": "all", "threshold": threshold, "positive": positive}
    frame = frame_of(page="confusion", k=5, **link)
    counts = confusion_matrix(y, answers)
    assert list(map(int, re.findall(r">(\d+)</td>", frame["html"]))) == counts.ravel().tolist()
    margins = [*recall_score(y, answers, average=None), *precision_score(y, answers, average=None)]
    assert re.findall('knn-margin">(.*?)<', frame["html"]) == list(map(percent, margins))
    found = f"finds {counts[at, at]} of its {counts[at].sum()} points"
    assert f"{found}, and gives the same answer wrongly to {counts[1 - at, at]} " in words(frame)
    beyond = [
        sum(n for x, n in zip(t["x"], t["y"], strict=True) if x > threshold) for t in frame["data"]
    ]
    assert beyond == counts[:, at].tolist()


def test_with_more_classes_the_commonest_mistake_is_named():
    frame = frame_of(page="confusion", data="iris", k=7)
    counts = np.array(re.findall(r">(\d+)</td>", frame["html"]), int).reshape(3, 3)
    assert counts.sum(axis=1).tolist() == [50] * 3
    assert f"versicolor for a point of virginica. That happens {counts[2, 1]} times" in words(frame)
    assert counts[2, 1] == (counts - np.diag(counts.diagonal())).max()
    assert len(lines(frame_of(page="confusion", data="iris", features="all"), "mistakes")) > 0


def test_noise_features_raise_the_error_and_narrow_the_distances():
    workspace = workspace_of(page="curse", standardize=1, k=7, extra=50)
    frame, points = FrameMaker().make(workspace), workspace.scene.points
    noisy = curse.with_noise(points, 50).features
    assert_array_equal(noisy[:, :22], curse.with_noise(points, 20).features)
    before, now = cv_error(points.X, points.y, 7), cv_error(noisy, points.y, 7)
    assert f"gets {now:.1%} wrong at k = 7, against {before:.1%} with none" in words(frame)
    errors = frame["data"][1]["y"]
    assert (errors[0], errors[6]) == pytest.approx((before, now))
    assert errors[-1] > 3 * errors[0]
    bars, outline = figure(frame, "distances")["data"]
    assert np.count_nonzero(bars["y"]) < np.count_nonzero(outline["y"]) / 2
    gaps = np.sort(cdist(*[noisy / noisy.std(axis=0)] * 2)[::3], axis=1)
    assert f"is {np.mean(gaps[:, 1] / gaps[:, -1]):.0%} as far away" in words(frame)

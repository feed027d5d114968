"""The figures for notebooks, against scikit-learn, SciPy and the book."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from driver import CHECKOUT
from frames import lines, picture
from PIL import ImageColor
from scipy.spatial.distance import cdist
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_app.figures.regions import BORDER
from knn_app.plots import plot_error_curve, plot_kdtree, plot_regions
from knn_core import KDTree, KNNClassifier, error_curve

BOOK = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(120, 2)), RNG.integers(0, 3, 120)
MODEL = KNNClassifier(5).fit(X, Y)


def splits_of(figure):
    return [line for depth in range(9) for line in lines(figure.to_dict(), f"splits {depth}")]


def traces(figure):
    return {trace.name: trace for trace in figure.data}


@pytest.mark.parametrize(
    ("labels", "scale", "standardize", "options"),
    [
        (np.array([42, -1, 7])[Y], 1, False, {}),
        (np.array(["甲", "乙", "丙"])[Y], (1, 5e4), True, {"shading": True}),
        (Y > 0, (1e-9, 1e-7), False, {}),
        (np.arange(120) % 40, 1, False, {"bounds": [0, -0.1, 1, 0.3]}),
    ],
)
def test_each_pixel_has_the_colour_of_scikit_learns_class(labels, scale, standardize, options):
    model = KNNClassifier(4, p=3, ties="first", standardize=standardize).fit(X * scale, labels)
    figure = plot_regions(model, pixels=(200, 120), **options)
    image, places = picture(figure.to_dict()["layout"])
    assert image.size == (200, 120)
    scaler = StandardScaler(with_mean=False, with_std=standardize)
    peer = make_pipeline(scaler, KNeighborsClassifier(4, p=3)).fit(X * scale, labels)
    expected = peer.predict(places.reshape(-1, 2))
    drawn = np.asarray(image.convert("RGBA"))[..., :3].reshape(-1, 3)
    tinted = np.asarray(image).ravel() < BORDER
    assert tinted.mean() > 0.6
    for label in np.unique(labels):
        trace = traces(figure)[str(label)]
        assert (drawn[tinted & (expected == label)] == ImageColor.getrgb(trace.marker.color)).all()
        np.testing.assert_allclose(np.c_[trace.x, trace.y], (X * scale)[labels == label])
        assert list(trace.customdata) == np.flatnonzero(labels == label).tolist()
    looks = {(trace.marker.color, trace.marker.symbol) for trace in figure.data}
    assert len(looks) == len(figure.data)
    [spec], layout = figure.layout.images, figure.layout
    box = [spec.x, spec.y - spec.sizey, spec.x + spec.sizex, spec.y]
    np.testing.assert_allclose(box, np.c_[layout.xaxis.range, layout.yaxis.range].ravel())
    np.testing.assert_allclose(box, options.get("bounds", box), atol=1e-15)


def test_the_query_shows_its_neighbours_its_ball_and_its_vote():
    points, query = X * (1, 300), (0.3, 40)
    figure = plot_regions(KNNClassifier(5, standardize=True).fit(points, Y), query)
    metric = {"metric": "seuclidean", "V": points.var(axis=0)}
    distances = cdist([query], points, **metric)[0]
    nearest = np.argsort(distances)[:5]
    [ball] = lines(figure.to_dict(), "ball")
    np.testing.assert_allclose(cdist([query], ball, **metric), distances[nearest[-1]])
    ends = [line[1] for line in lines(figure.to_dict(), "lines")]
    assert sorted(cdist(ends, points).argmin(axis=1)) == sorted(nearest)
    width, height = np.ptp(ball, axis=0)
    assert height * figure.layout.yaxis.scaleratio == pytest.approx(width)
    votes, star = np.bincount(Y[nearest]), traces(figure)["Query"]
    assert f"{votes.argmax()}: {20 * votes.max()}%" in star.hovertemplate
    assert star.marker.color == traces(figure)[str(votes.argmax())].marker.color


def test_column_names_are_the_axis_titles():
    table = pd.DataFrame(X, columns=["身高", "weight"])
    for figure in (
        plot_regions(KNNClassifier().fit(table, Y), table.iloc[3]),
        plot_kdtree(KDTree(table), table.iloc[[3]]),
    ):
        assert (figure.layout.xaxis.title.text, figure.layout.yaxis.title.text) == (
            "身高",
            "weight",
        )
        assert (*traces(figure)["Query"].x, *traces(figure)["Query"].y) == tuple(X[3])


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "points", [[(0, 0)], [(1e18, 1e18)] * 3, [(0, 1), (5, 1)], [(1.7e9, 0), (1.7e9 + 3, 2)]]
)
def test_a_few_awkward_points_are_all_in_view(points, lang):
    model, tree = KNNClassifier().fit(points, range(len(points))), KDTree(points, leaf_size=1)
    for figure in (plot_regions(model, points[0], lang=lang), plot_kdtree(tree, lang=lang)):
        low, high = np.c_[figure.layout.xaxis.range, figure.layout.yaxis.range]
        assert ((low < points) & (points < high)).all()
    assert plot_kdtree(tree, points[0], view="tree", lang=lang).layout.shapes


def test_the_error_curve_is_scikit_learns():
    curve = error_curve(X, Y, 20, ties="first")
    figure = plot_error_curve(curve)
    for k in (1, 6, 20):
        peer = KNeighborsClassifier(k).fit(X, Y)
        by_folds = cross_val_score(peer, X, Y, cv=PredefinedSplit(curve.fold_of)).mean()
        assert traces(figure)["Training"].y[k - 1] == pytest.approx(1 - peer.score(X, Y))
        assert traces(figure)["Cross-validation"].y[k - 1] == pytest.approx(1 - by_folds)
    assert figure.layout.yaxis.range[1] > max(max(trace.y) for trace in figure.data)
    assert 10 ** figure.layout.annotations[0].x == pytest.approx(curve.best_k)
    assert plot_error_curve(error_curve(BOOK[:2], [0, 1], 5)).data[2].x == (1,)


def test_the_books_tree_and_its_search():
    tree = KDTree(BOOK, leaf_size=1)
    figure = plot_kdtree(tree, (3, 4.5))
    (left, right), (bottom, top) = figure.layout.xaxis.range, figure.layout.yaxis.range
    splits = splits_of(figure)
    expected = [[(7, bottom), (7, top)], [(left, 4), (7, 4)], [(7, 6), (right, 6)]]
    np.testing.assert_allclose(splits[:3], expected)
    assert len(splits) == 6
    rows = {trace.name: list(trace.customdata) for trace in figure.data[:3]}
    assert rows == {"Not measured": [2, 4], "Measured": [1, 3, 5], "Nearest": [0]}
    [skipped] = lines(figure.to_dict(), "pruned")
    assert skipped[:, 0].min() == 7
    labels = traces(plot_kdtree(tree, view="tree"))["labels"].text
    assert labels == ("(7, 2)", "(5, 4)", "(2, 3)", "(4, 7)", "(9, 6)", "(8, 1)")


def test_larger_leaves_are_not_split():
    tree = KDTree(X, leaf_size=16)
    figure = plot_kdtree(tree, (0.5, 0.5), k=3, p=1)
    assert len(splits_of(figure)) == 7
    distances = cdist([(0.5, 0.5)], X, "cityblock")[0]
    assert list(traces(figure)["Nearest"].customdata) == sorted(np.argsort(distances)[:3])
    cells, measured = lines(figure.to_dict(), "pruned"), traces(figure)["Measured"].customdata
    inside = [((cell.min(0) + 1e-9 < X) & (cell.max(0) - 1e-9 > X)).all(1) for cell in cells]
    assert np.any(inside) and not np.any(inside, axis=0)[list(measured)].any()
    sizes = traces(plot_kdtree(tree, view="tree"))["subtrees"].text
    assert (len(sizes), sum(map(int, sizes))) == (8, 120 - 7)


@pytest.mark.parametrize(
    ("call", "error", "says"),
    [
        (lambda: plot_regions(KNeighborsClassifier()), TypeError, "got KNeighborsClassifier. Pass"),
        (lambda: plot_regions(KNNClassifier()), ValueError, "not fitted"),
        (lambda: plot_regions(KNNClassifier().fit([[1, 2, 3]], [0])), ValueError, "model has 3"),
        (lambda: plot_regions(KNNClassifier().fit(X, range(120))), ValueError, "120 classes"),
        (lambda: plot_regions(MODEL, [1, 2, 3]), ValueError, "3 features"),
        (lambda: plot_regions(MODEL, [[1, 2], [3, 4]]), ValueError, "one point"),
        (lambda: plot_regions(MODEL, bounds=[1, 0, 0, 1]), ValueError, "left, bottom, right, top"),
        (lambda: plot_regions(MODEL, pixels=500), ValueError, "a width and a height"),
        (lambda: plot_regions(MODEL, pixels=(10**6, 9)), ValueError, "pixels"),
        (lambda: plot_regions(MODEL, lang="fr"), ValueError, "lang"),
        (lambda: plot_error_curve([0.1, 0.2]), TypeError, "result of error_curve"),
        (lambda: plot_kdtree(X), TypeError, "got ndarray. Pass KDTree"),
        (lambda: plot_kdtree(KDTree(X[:, :1])), ValueError, "tree has 1"),
        (lambda: plot_kdtree(KDTree(X), view="3d"), ValueError, "view"),
    ],
)
def test_a_wrong_argument_is_named(call, error, says):
    with pytest.raises(error, match=says):
        call()


def test_plots_need_no_streamlit():
    code = "import sys, knn_app.plots; assert 'streamlit' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual, names = (CHECKOUT / "docs/plots.md").read_text("utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, names)
        assert isinstance(names.pop("figure"), go.Figure)
    assert (tmp_path / "iris.html").exists()


def test_the_notebooks_cells_run_and_end_in_figures():
    notebook, names = json.loads((CHECKOUT / "examples/knn.ipynb").read_text("utf-8")), {}
    setup, *cells = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    exec("".join(setup), names)
    assert cells
    for *steps, last in cells:
        exec("".join(steps), names)
        assert isinstance(eval(last, names), go.Figure)

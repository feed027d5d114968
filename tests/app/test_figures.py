"""The picture and its words, without a browser."""

import json
import math
from dataclasses import replace
from string import Formatter

import numpy as np
import plotly.graph_objects as go
import pytest
from frames import (
    FrameMaker,
    assert_valid,
    figure,
    frame_of,
    lines,
    picture,
    send,
    text,
    workspace_of,
)
from PIL import ImageColor
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from knn_app.analysis import maps
from knn_app.figures.colours import CURVES, PAPER
from knn_app.figures.regions import BORDER, HATCH
from knn_app.figures.style import LOOKS
from knn_app.settings import DATA, LANGUAGES, MAX_CLASSES
from knn_app.text import catalogue
from knn_app.text.numbers import percent


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_data_set_makes_a_valid_figure(data, lang):
    frame = frame_of(data=data, lang=lang, tree=1, mistakes=1, shading=1, weights="distance")
    json.dumps(frame, allow_nan=False)  # Streamlit turns anything else into a string
    drawn = go.Figure(frame["data"], frame["layout"] | {"images": frame["images"]})
    expected = {"penguins": 342, "iris": 150, "four-points": 4, "blank": 0}
    expected = (
        expected | {"six-points": 6, "worst-case": 36, "wine": 178, "cancer": 569, "digits": 1797}
    ).get(data, 200)
    assert sum(len(trace.x) for trace in drawn.data) == expected


@pytest.mark.parametrize("standardize", [0, 1])
def test_the_ball_is_drawn_as_it_is_in_the_axes_own_units(standardize):
    workspace = workspace_of(data="penguins", standardize=standardize, k=9, query="200,45")
    frame, X = FrameMaker().make(workspace), workspace.scene.points.X
    metric = {"metric": "seuclidean", "V": X.var(axis=0) if standardize else [1, 1]}
    [ball] = lines(frame, "ball")
    radius = np.sort(cdist([(200, 45)], X, **metric)[0])[8]
    np.testing.assert_allclose(cdist([(200, 45)], ball, **metric), radius)
    spans = [np.ptp(frame["layout"][axis]["range"]) for axis in ("xaxis", "yaxis")]
    width, height = np.ptp(ball, axis=0) / spans * (300, 200)
    assert (width == pytest.approx(height)) == bool(standardize)


def test_both_axes_have_the_same_scale():
    layout = frame_of(data="moons")["layout"]
    width, height = (np.ptp(layout[axis]["range"]) for axis in ("xaxis", "yaxis"))
    assert width / 300 == pytest.approx(height / 200)


@pytest.mark.parametrize("density", [1, 2])
@pytest.mark.parametrize("shading", [0, 1])
def test_each_pixel_has_the_colour_of_scikit_learns_class(density, shading):
    # Classes 0 and 2 to 6 are absent, and class 1 wins nowhere.
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 2)), np.append(1, rng.integers(7, 10, 59))
    frame = frame_of(X, y, density, k=5, p=3, ties="first", shading=shading)
    image, places = picture(frame)
    assert image.size == (300 * density, 200 * density)
    expected = KNeighborsClassifier(5, p=3).fit(X, y).predict(places.reshape(-1, 2))
    colours = np.array([ImageColor.getrgb(look.colour.light) for look in LOOKS])
    tinted = np.asarray(image).ravel() < BORDER
    assert tinted.mean() > 0.85
    drawn = np.asarray(image.convert("RGBA"))[..., :3].reshape(-1, 3)
    np.testing.assert_array_equal(drawn[tinted], colours[expected[tinted]])
    for trace in frame["data"]:
        assert {LOOKS[label].colour.light for label in y[trace["customdata"]]} == {
            trace["marker"]["color"]
        }


def test_shading_is_paler_where_the_vote_is_closer():
    workspace = workspace_of(k=9, shading=1)
    image, places = picture(FrameMaker().make(workspace))
    peer = KNeighborsClassifier(9).fit(workspace.scene.points.X, workspace.scene.points.y)
    votes = (9 * peer.predict_proba(places.reshape(-1, 2)).max(axis=1)).round()
    opacity = np.asarray(image.convert("RGBA"))[..., 3].ravel()
    tinted = np.asarray(image).ravel() < BORDER
    levels = [np.unique(opacity[tinted & (votes == count)]).item() for count in range(5, 10)]
    assert levels == sorted(set(levels))


def test_hatching_marks_ties_and_nothing_else():
    image, places = picture(frame_of(data="four-points"))
    peer = KNeighborsClassifier(2).fit([(1, 2), (4, 3), (2, 2), (1, 1)], [1, 2, 3, 1])
    tied = peer.predict_proba(places.reshape(-1, 2)).max(axis=1) == 0.5
    hatched = np.asarray(image).ravel() == HATCH
    assert not hatched[~tied].any()
    assert hatched[tied].mean() > 0.1


@pytest.mark.parametrize("p", [1, 1.4, 2, 5, math.inf])
def test_the_ball_passes_through_the_kth_neighbour_and_lines_reach_all_k(p):
    workspace = workspace_of(k=7, p=p, query="0.3,0.1")
    frame, X = FrameMaker().make(workspace), workspace.scene.points.X
    metric = {"metric": "chebyshev"} if p == math.inf else {"metric": "minkowski", "p": p}
    distances = cdist([(0.3, 0.1)], X, **metric)[0]
    [ball] = lines(frame, "ball")
    np.testing.assert_allclose(cdist([(0.3, 0.1)], ball, **metric), np.sort(distances)[6])
    ends = [line[1] for line in lines(frame, "lines")]
    assert sorted(cdist(ends, X).argmin(axis=1)) == sorted(np.argsort(distances)[:7])


def test_rings_and_caption_show_scikit_learns_mistakes():
    workspace = workspace_of(k=9, mistakes=1)
    frame, points = FrameMaker().make(workspace), workspace.scene.points
    wrong = KNeighborsClassifier(9).fit(points.X, points.y).predict(points.X) != points.y
    centres = [ring.mean(axis=0) for ring in lines(frame, "mistakes")]
    np.testing.assert_allclose(centres, points.X[wrong], atol=1e-8)
    assert f"gets {wrong.sum()} of the 200 training points wrong" in text(frame, "caption")


def test_splits_stop_at_their_cells_and_thin_with_depth():
    book = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)], [0] * 6
    frame = frame_of(*book, tree=1, depth=3)
    (left, right), (bottom, top) = (frame["layout"][axis]["range"] for axis in ("xaxis", "yaxis"))
    for depth, expected in enumerate(
        [
            [[(7, bottom), (7, top)]],
            [[(left, 4), (7, 4)], [(7, 6), (right, 6)]],
            [[(2, bottom), (2, 4)], [(4, 4), (4, top)], [(8, bottom), (8, 6)]],
        ]
    ):
        np.testing.assert_allclose(lines(frame, f"splits {depth}"), expected)
    widths = [shape["line"]["width"] for shape in frame["layout"]["shapes"][:3]]
    assert widths[0] > widths[1] > widths[2]
    assert not lines(frame_of(*book, tree=1, depth=2), "splits 2")


def test_moving_the_query_recomputes_neither_regions_nor_points():
    workspace, frames = workspace_of(), FrameMaker()
    before = frames.make(workspace)
    send(workspace, {"op": "query", "index": 0, "at": (1, 1), "live": True})
    after = frames.make(workspace)
    assert after["images"][0] is before["images"][0]
    assert after["data"] is before["data"]
    assert after["layout"] != before["layout"]


def test_slow_regions_are_coarser_during_a_drag_and_sharp_after_it(monkeypatch):
    monkeypatch.setattr(maps, "_DRAG_SECONDS", 1e-9)
    workspace, frames = workspace_of(), FrameMaker()
    frames.make(workspace)
    widths = []
    for live in (True, False):
        send(workspace, {"op": "set", "name": "k", "value": 3, "live": live})
        widths.append(picture(frames.make(workspace))[0].width)
    assert widths == [53, 300]


def test_regions_past_the_budget_get_fewer_pixels_and_say_so(monkeypatch):
    monkeypatch.setattr(maps, "_BUDGET", 4e6)
    assert picture(frame_of())[0].width == 300
    frame = frame_of(query="1e6,0")  # from so far out, nothing can be proven
    assert picture(frame)[0].width == 100
    assert "fewer pixels" in text(frame, "caption")


@pytest.mark.parametrize(
    ("points", "link", "says"),
    [
        ((), {"data": "blank"}, "There are no points yet."),
        (([(1, 1)], [1]), {}, "The only point is the nearest neighbour"),
        (([(1, 1), (2, 2)], [1, 1]), {"k": 1}, "Every point belongs to Class B"),
        (([(1, 1)] * 4, [0, 1, 1, 0]), {"k": 2}, "All 4 points are in one place"),
        ((), {"data": "four-points", "k": 9}, "k = 9, but there are only 4 points, so all 4 vote."),
        (([(1, 1)], [1]), {"k": 15}, "k = 15, but there is only one point."),
        ((), {"data": "penguins", "k": 342}, "Adelie wins everywhere."),
        ((), {"data": "iris", "k": 150}, "the largest classes tie everywhere"),
        ((), {"k": 1}, "its own nearest neighbour, so all 200 are right"),
        ((), {"weights": "distance"}, "takes the whole vote, so all 200 are right"),
        ((), {"data": "iris", "k": 1}, "lie in exactly the same place"),
        ((), {"data": "blobs", "noise": 0.1}, "gets all 200 training points right"),
    ],
)
def test_the_caption_says_what_is_special(points, link, says):
    assert says in text(frame_of(*points, **link, tree=1, mistakes=1), "caption")


@pytest.mark.parametrize(
    ("points", "link", "winner", "says"),
    [
        ((), {"data": "four-points"}, "Class 3 wins a tie", "the nearest point is (2, 2)"),
        ((), {"data": "four-points", "ties": "first"}, "Class 1 wins a tie", "listed first"),
        ((), {"data": "four-points", "query": "1,0"}, "Class 1 wins", "has all 2 votes"),
        (
            ([(2, 5), (4, 5)], [0, 1]),
            {"k": 1, "query": "3,5"},
            "Class A wins",
            "Class B at (4, 5) (number 2) is as near",
        ),
        (
            ([(0.1, 0), (0.3, 0)], [0, 1]),
            {"k": 1, "query": "0.2,0"},
            "Class B wins",
            "Class A at (0.1, 0) is as near as the last neighbour, but rounding",
        ),
        (
            ([(0.1, 0), (0.3, 0)], [0, 1]),
            {"k": 2, "query": "0.2,0"},
            "Class B wins a tie",
            "equally near on paper",
        ),
        (
            ([(2, 5), (4, 5)], [1, 0]),
            {"k": 2, "query": "3,5"},
            "Class B wins a tie",
            "the one that comes first in the data decides: (2, 5) (number 1)",
        ),
        (
            ([(2, 2), (2.1, 2), (2, 2.1)], [0, 1, 1]),
            {"k": 3, "query": "2,2", "weights": "distance"},
            "Class A wins",
            "exactly on a point",
        ),
        (
            ([(1, 0), (3, 0)], [0, 1]),
            {"k": 2, "query": "0,0", "weights": "distance"},
            "Class A wins",
            "75% of the weight",
        ),
    ],
)
def test_the_verdict_says_how_the_vote_was_settled(points, link, winner, says):
    frame = frame_of(*points, **link)
    assert text(frame, "winner") == winner
    assert says in text(frame, "verdict")


@pytest.mark.parametrize(("regions", "circle"), [(0, 0), (0, 1), (1, 0)])
def test_the_star_keeps_the_answer_back_when_regions_and_circle_are_off(regions, circle):
    shapes = frame_of(data="four-points", regions=regions, circle=circle)["layout"]["shapes"]
    fills = [shape["fillcolor"] for shape in shapes if shape["name"] == "query"]
    answers = [LOOKS[2].colour.light, LOOKS[0].colour.light]
    assert fills == (answers if regions or circle else [PAPER.light] * 2)


def test_a_visitors_text_stays_text():
    workspace = workspace_of(k="<b>x</b>")
    dataset = replace(workspace.scene.dataset, named_classes=("<u>a</u>", '"><u>'))
    workspace.scene = replace(workspace.scene, dataset=dataset)
    frame = FrameMaker().make(workspace)
    html = frame["html"] + frame["notices"]
    assert "k=&lt;b&gt;x&lt;/b&gt;" in html
    assert "<u>" not in html


def test_percentages_never_round_to_none_or_all():
    shares = [0, 0.0001, 0.004, 0.5, 0.996, 0.9999, 1]
    assert list(map(percent, shares)) == ["0%", "<0.1%", "0.4%", "50%", "99.6%", ">99.9%", "100%"]


def in_the_dark(**link):
    workspace = workspace_of(**link)
    send(workspace, {"op": "theme", "dark": True})
    return FrameMaker().make(workspace)


def contrast(*colours):
    """The ratio that WCAG 2 defines."""
    channels = np.array([ImageColor.getrgb(colour) for colour in colours]) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    low, high = sorted(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return high / low


@pytest.mark.parametrize("page", ["playground", "curve", "folds", "search"])
def test_a_dark_page_has_dark_figures_and_keys(page):
    frame = in_the_dark(page=page, n=40, tree=1, mistakes=1)
    assert_valid(frame)
    assert contrast(frame["layout"]["font"]["color"], PAPER.dark) > 7
    assert frame["data"][0]["marker"]["color"] == LOOKS[0].colour.dark
    assert LOOKS[0].colour.light not in json.dumps(frame["html"])


def test_every_class_and_curve_stands_out_from_a_dark_page():
    colours = [*(look.colour for look in LOOKS), *CURVES.values()]
    assert min(contrast(colour.dark, PAPER.dark) for colour in colours) > 3


def test_the_grids_lowest_mark_stands_out_from_its_cell_in_the_dark():
    heat, lowest = figure(in_the_dark(page="grid", n=40), "heat")["data"]
    assert contrast(lowest["marker"]["color"], heat["colorscale"][0][1]) > 7


def test_every_class_has_its_own_colour_and_marker():
    assert len({look.colour.light for look in LOOKS}) == MAX_CLASSES
    assert len({look.colour.dark for look in LOOKS}) == MAX_CLASSES
    assert len({look.symbol for look in LOOKS}) == MAX_CLASSES


@pytest.mark.parametrize("lang", LANGUAGES[1:])
def test_every_text_is_translated_with_the_same_blanks(lang):
    def blanks(lang):
        return {
            key: {name for _, name, _, _ in Formatter().parse(text) if name}
            for key, text in catalogue(lang).entries.items()
        }

    assert blanks(lang) == blanks("en")


def test_a_border_is_drawn_on_both_sides_of_a_boundary_and_nowhere_else():
    image, places = picture(frame_of([(0, 0), (1, 0.3)], [0, 1], data="blank", k=1))
    pixels, side = np.asarray(image)[2:-2, 2:-2], places[2:-2, 2:-2] @ (1, 0.3) - 0.545
    away = np.abs(side) / np.hypot(1, 0.3) / (places[0, 1, 0] - places[0, 0, 0])  # in pixels
    assert (pixels[away < 0.9] >= BORDER).all()
    assert (pixels[away > 1.5] < BORDER).all()
    assert len(np.unique(pixels[pixels >= BORDER])) >= 6  # shades of ink, which smooth the steps

"""The introduction, what a browser remembers, the typed query, snapping and the arithmetic."""

import math
import re
from html import unescape

import numpy as np
import pytest
from driver import CHECKOUT
from frames import FrameMaker, buttons, frame_of, refreshed, send, workspace_of
from scipy.spatial.distance import minkowski

from knn_app.session.workspace import Workspace
from knn_app.settings import LANGUAGES
from knn_app.text import glossary
from knn_app.text.numbers import rounded
from knn_app.wording.arithmetic import arithmetic


def arrived(link):
    workspace = workspace_of()
    send(workspace, {"op": "follow", "link": link})
    return workspace


def greeting(workspace):
    send(
        workspace,
        {"op": "screen", "figure": "playground", "width": 600, "height": 400, "density": 1},
    )
    html = FrameMaker().make(workspace)["html"]
    return "<header" in html and '"lesson"' in html, "knn-nudge" in html


@pytest.mark.parametrize("link", ["", "lang=zh", "utm_source=mail", "embed=true"])
def test_a_visitor_with_no_scene_in_their_link_is_introduced_until_they_close_it(link):
    workspace = arrived(link)
    assert greeting(workspace) == greeting(refreshed(workspace)) == (True, True)
    send(workspace, {"op": "query", "index": 0, "at": (0, 0)})
    assert greeting(refreshed(workspace)) == (True, False)
    send(workspace, {"op": "skip"})
    assert greeting(refreshed(workspace)) == (False, False)


def test_a_link_to_a_scene_opens_with_no_introduction():
    assert greeting(arrived("data=iris")) == (False, False)


def test_a_lesson_is_ticked_at_its_end_and_the_tick_outlives_the_tab():
    workspace = arrived("lesson=challenge")
    assert workspace.preferences.finished == ()
    send(workspace, {"op": "guess"})
    send(workspace, {"op": "prefer", "name": "theme", "value": "dark"})
    stored, tomorrow = FrameMaker().make(workspace)["preferences"], Workspace({})
    send(tomorrow, {"op": "resume", "locale": "en", "preferences": stored | {"unknown": 1}})
    assert (tomorrow.preferences.finished, tomorrow.preferences.theme) == (("challenge",), "dark")


def test_the_query_can_be_typed_and_the_view_follows_it():
    workspace = workspace_of(data="four-points")
    send(workspace, {"op": "type_query", "name": "y", "value": "−1,5"})
    send(workspace, {"op": "type_query", "name": "x", "value": "40"})
    assert workspace.scene.queries == ((40, -1.5), (1, 0))
    assert workspace.view.viewport("playground").shows(np.array((40, -1.5)))
    send(workspace, {"op": "type_query", "name": "x", "value": "far"})
    assert workspace.scene.queries[0] == (40, -1.5)
    assert "“far” is not a number" in str(workspace.notices[0])


def test_snapping_places_points_and_the_query_on_whole_numbers():
    workspace, stroke = workspace_of(data="blank"), {"reach": 0.2, "label": 0, "unit": 0.01}
    send(workspace, {"op": "snap", "value": 1})
    workspace = refreshed(workspace)
    send(workspace, stroke | {"op": "add", "path": [(1.3, -0.4), (2.6, 2.2)]})
    send(workspace, stroke | {"op": "move", "path": [(-1.7, 0.8)], "start": (3.1, 2), "gesture": 1})
    send(workspace, {"op": "query", "index": 0, "at": (0.6, 2.4)})
    assert (workspace.scene.points.X.tolist(), workspace.scene.queries) == (
        [[1, 0], [-2, 1]],
        ((1, 2),),
    )


def test_a_row_of_the_list_shows_the_arithmetic_of_the_books_example():
    workspace = workspace_of([(5, 1), (4, 4)], [0, 1], data="blank", query="1,1", k=2)
    rows = [edit for edit in buttons(FrameMaker().make(workspace)["html"]) if edit["op"] == "point"]
    send(workspace, rows[1])
    html = unescape(FrameMaker().make(workspace)["html"])
    assert "<p>d = √(|4 − 1|² + |4 − 1|²)</p><p>= √(3² + 3²) ≈ 4.243</p>" in html


def evaluated(formula):
    python = re.sub(r"\|(.*?)\|", r"abs(\1)", formula)
    for written, meant in {"−": "-", "√": "sqrt", "²": "**2", "^": "**"}.items():
        python = python.replace(written, meant)
    return eval(python, {"sqrt": math.sqrt})


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, math.inf])
@pytest.mark.parametrize(
    "link", [{}, {"data": "penguins", "y": "body_mass_g"}, {"data": "six-points"}]
)
def test_each_line_of_the_arithmetic_gives_the_distance_in_the_list(p, link):
    scene = workspace_of(p=p, **link).scene
    spread = scene.points.X.std(axis=0) if scene.settings.standardize else 1
    for row, point in enumerate(scene.points.X[:30]):
        first, second = arithmetic(scene, row)
        middle, result = re.fullmatch("= (.*) [=≈] (.*)", second).groups()
        truth = minkowski(point / spread, np.divide(scene.queries[0], spread), p)
        assert (
            rounded(evaluated(first[4:])) == rounded(evaluated(middle)) == rounded(truth) == result
        )
        assert "≈" in second or truth == pytest.approx(float(result), abs=1e-12)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_term_on_a_page_is_in_the_glossary(lang):
    templates = (CHECKOUT / "knn_app/pages/templates").rglob("*.html")
    used = {
        name for path in templates for name in re.findall(r'term\("(\w+)"', path.read_text("utf-8"))
    }
    needed = {"query", "lp", "bayes", "fold", "bias", "variance", "standardize"}
    assert used
    assert used | needed <= set(glossary(lang)) == set(frame_of(lang=lang)["glossary"])

"""Edits, as the browser sends them."""

import json
from contextlib import suppress
from dataclasses import fields

import numpy as np
import pytest
from frames import send, upload

from knn_app.pages.frame_maker import FrameMaker
from knn_app.scene.viewport import Viewport
from knn_app.session.edits import KINDS, Malformed, parse_edit
from knn_app.session.workspace import Workspace
from knn_app.settings import Settings


@pytest.fixture
def blank():
    return Workspace({"data": "blank"})


def use(workspace, op, *path, label=0, reach=0.2, **more):
    send(workspace, {"op": op, "path": path, "label": label, "reach": reach, **more})


def points(workspace):
    drawn = workspace.scene.points
    return [(*spot, label) for spot, label in zip(drawn.X.tolist(), drawn.y.tolist(), strict=True)]


def test_erasing_the_second_b_takes_the_last_row(blank):
    for x, label in enumerate([0, 1, 0, 1]):
        use(blank, "add", (x, 0), label=label)
    use(blank, "erase", (3.1, 0))
    assert points(blank) == [(0, 0, 0), (1, 0, 1), (2, 0, 0)]


def test_a_click_takes_one_point_and_a_stroke_all_that_it_passes(blank):
    use(blank, "add", (0, 0), (0.1, 0), (1, 0.1), (1, 0.3), (2, 0))
    use(blank, "relabel", (0.09, 0), label=1)
    assert [label for _, _, label in points(blank)] == [0, 1, 0, 0, 0]
    use(blank, "erase", (-5, 0), (1.5, 0))
    assert points(blank) == [(1, 0.3, 0), (2, 0, 0)]


def test_a_drag_keeps_its_point_as_it_passes_others_and_is_one_undo_step(blank):
    use(blank, "add", (0, 0), (1, 0))
    for x in (0.5, 1, 2):
        use(blank, "move", (x, 0), start=(0.1, 0), or_add=False, gesture=1)
    assert points(blank) == [(2, 0, 0), (1, 0, 0)]
    send(blank, {"op": "undo"})
    assert points(blank) == [(0, 0, 0), (1, 0, 0)]
    send(blank, {"op": "redo"})
    assert points(blank) == [(2, 0, 0), (1, 0, 0)]


def test_undo_during_a_drag_ends_it(blank):
    use(blank, "add", (0, 0))
    use(blank, "move", (3, 3), start=(2, 2), or_add=True, gesture=1)
    send(blank, {"op": "undo"})
    use(blank, "move", (4, 4), start=(2, 2), or_add=True, gesture=1)
    assert (points(blank), blank.notices) == ([(0, 0, 0)], [])


def test_spray_stays_inside_the_brush(blank):
    use(blank, "spray", *[(1, 1)] * 100, reach=0.5, gesture=1)
    use(blank, "spray", *[(1, 1)] * 100, reach=0.5, gesture=1)
    X = blank.scene.points.X
    assert len(np.unique(X, axis=0)) == 200
    assert 0.45 < np.hypot(*(X - 1).T).max() <= 0.5
    assert len(blank.history.past) == 1


def test_an_edit_that_changes_nothing_is_not_an_undo_step(blank):
    use(blank, "erase", (0, 0))
    send(blank, {"op": "clear"})
    assert not blank.history.past


def test_undo_is_about_points_and_leaves_k_alone(blank):
    use(blank, "add", (0, 0))
    blank.set("k", 7)
    send(blank, {"op": "undo"})
    assert (points(blank), blank.scene.settings.k) == ([], 7)


@pytest.mark.parametrize(("name", "value"), [("data", "iris"), ("data", "moons"), ("noise", 0.5)])
def test_new_data_says_that_it_replaced_a_drawing_and_can_be_undone(name, value):
    workspace = Workspace({})
    use(workspace, "add", (0, 0))
    drawn = workspace.scene
    workspace.set(name, value)
    assert workspace.notices == ["notice.kept"]
    send(workspace, {"op": "undo"})
    assert workspace.scene == drawn


def test_undoing_a_change_of_data_keeps_the_other_settings():
    workspace = Workspace({})
    workspace.set("data", "iris")
    chosen = {"k": 7, "p": 1, "weights": "distance", "tree": True, "page": "curve"}
    for name, value in chosen.items():
        workspace.set(name, value)
    send(workspace, {"op": "undo"})
    assert workspace.scene.settings == Settings(**chosen)


def test_new_data_does_not_inherit_hidden_settings():
    workspace = Workspace({"flip": "0.3", "balance": "0.1", "reveal": "1"})
    workspace.set("data", "blank")
    workspace.set("data", "moons")
    assert workspace.scene.settings == Settings()


def test_trying_many_settings_does_not_push_a_drawing_out_of_the_history():
    workspace = Workspace({"n": "10"})
    use(workspace, "add", (0, 0))
    drawn = workspace.scene
    for seed in range(1, 300):
        workspace.set("seed", seed)
    send(workspace, {"op": "undo"})
    assert workspace.scene == drawn


def test_the_view_holds_still_until_it_is_reset(blank):
    before = blank.view.window
    use(blank, "add", (50, 50))
    send(blank, {"op": "undo"})
    send(blank, {"op": "redo"})
    assert blank.view.window == before
    send(blank, {"op": "screen", "figure": "playground", "width": 600, "height": 500, "density": 1})
    send(blank, {"op": "fit"})
    assert Viewport(blank.view.window, blank.view.screens["playground"]).shows(blank.scene.points.X)


def test_the_point_limit_is_a_message():
    workspace = Workspace({"n": "20000"})
    use(workspace, "add", (0, 0))
    assert len(workspace.scene.points) == 20000
    assert "at most 20,000 points" in str(workspace.notices[0])


@pytest.mark.parametrize(
    "edit",
    [
        {},
        {"op": "fly"},
        {"op": "add", "path": [(None, 0)], "label": 0, "reach": 0},
        {"op": "add", "path": [(0, 0)], "label": 10, "reach": 0},
        {"op": "spray", "path": [(0, 0)], "label": 0, "reach": float("nan"), "gesture": 1},
        {"op": "query", "index": 0, "at": 3},
        {"op": "set", "name": "kk", "value": 1},
        {"op": "set", "name": "k", "value": [1]},
        {"op": "view", "centre": (0, 0), "size": (0, 0)},
        {"op": "open", "name": "x", "content": "not base64"},
        {"op": "resume", "locale": "en", "snapshot": {"snapshot": {}}},
        {"op": "tool", "tool": "hammer"},
        {"op": "nudge", "name": "data", "by": 1, "top": 5},
    ],
)
def test_an_edit_that_no_page_sends_is_refused_at_the_boundary(edit):
    with pytest.raises(Malformed):
        parse_edit(edit)


@pytest.mark.parametrize(
    ("edit", "notices"),
    [
        ({"op": "set", "name": "k", "value": "many"}, 1),
        ({"op": "set", "name": "k", "value": "1,000"}, 1),
        ({"op": "column", "name": "x", "value": 0}, 1),
        ({"op": "lesson", "name": "gone", "part": 1}, 1),
        ({"op": "query", "index": 5, "at": (0, 0)}, 0),
        ({"op": "reopen", "key": "gone"}, 0),
        ({"op": "guess"}, 0),
        ({"op": "leave"}, 0),
    ],
)
def test_an_edit_that_is_mistyped_or_out_of_date_loses_nothing(edit, notices):
    workspace = Workspace({})
    before = workspace.scene
    send(workspace, edit)
    assert (workspace.scene is before, len(workspace.notices)) == (True, notices)


def test_any_junk_in_any_field_is_refused_or_harmless():
    junk = [None, -1, 0, 1, 1e300, "", "x", "k", "\ud800", True, [], [1, 2], [[1, 2]], {}]
    rng, workspace, frames, parsed = (
        np.random.default_rng(0),
        Workspace({"n": "9"}),
        FrameMaker(),
        0,
    )
    for op, kind in list(KINDS.items()) * 60:
        edit = {field.name: junk[rng.integers(len(junk))] for field in fields(kind.type)}
        with suppress(Malformed):
            send(workspace, edit | {"op": op})
            parsed += 1
            if parsed % 20 == 0:
                json.dumps(frames.make(workspace), allow_nan=False, ensure_ascii=False).encode()
    assert 300 < parsed < 50 * len(KINDS)


@pytest.mark.parametrize("typed", ["1,5", "1，5", "１．５", " 1.5 "])
def test_p_can_be_typed_with_any_decimal_mark(blank, typed):
    blank.set("p", typed)
    assert (blank.scene.settings.p, blank.notices) == (1.5, [])


def test_spray_at_the_edge_stays_in_view_and_does_not_pile_up_there(blank):
    use(blank, "spray", *[(4, -3)] * 200, reach=0.5, unit=0.01, corners=[(-4, -3), (4, 3)])
    X = blank.scene.points.X
    assert (np.abs(X) < (4, 3)).all()
    assert np.mean(X[:, 0] == X[:, 0].max()) < 0.1


def test_presenting_never_leaves_a_hidden_tool_in_use():
    def seen(workspace):
        frame = FrameMaker().make(workspace)
        return frame["about"]["tool"], '"knn-toolbar" hidden' not in frame["html"]

    workspace = Workspace({"data": "penguins"})
    send(workspace, {"op": "tool", "tool": "erase"})
    workspace.set("present", 1)
    assert seen(workspace) == ("pointer", False)
    send(workspace, {"op": "tool", "tool": "spray"})
    assert seen(workspace) == ("spray", True)
    for lesson, expected in (("near", ("pointer", False)), ("challenge", ("add", True))):
        send(workspace, {"op": "lesson", "name": lesson, "part": 1})
        assert seen(workspace) == expected


@pytest.mark.parametrize("edit", [{"op": "undo"}, {"op": "set", "name": "data", "value": "rings"}])
def test_k_recovers_after_a_table_of_two_rows(edit):
    workspace = Workspace({"k": "9"})
    upload(workspace, "1.5,2,a\n3,4.5,b\n")
    assert workspace.scene.settings.k == 1
    send(workspace, edit)
    assert workspace.scene.settings.k == 9

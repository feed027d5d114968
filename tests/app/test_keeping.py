"""No ordinary action loses a drawing, and a refresh takes nothing away."""

import json
import re

import numpy as np
import pytest
from frames import FrameMaker, buttons, refreshed, send, upload, workspace_of

from knn_app.session.earlier import MOST_DRAWINGS
from knn_app.session.resuming import take_snapshot
from knn_app.session.state import KEPT
from knn_app.settings import DATA

TABLE = "a,b,class\n1,2,x\n3,5,y\n4,1,x\n"


def draw(workspace, *xs, label=0):
    for x in xs:
        send(workspace, {"op": "add", "path": [(x, 1 / 3)], "reach": 0, "label": label})
    return points(workspace.scene)


def points(scene):
    return scene.points.X.tolist(), scene.points.y.tolist()


def listed(workspace):
    return [points(each.scene) for each in workspace.earlier.drawings]


def click_on_drawing(workspace, number):
    send(workspace, {"op": "panel", "name": "drawings"})
    reopening = [e for e in buttons(FrameMaker().make(workspace)["panel"]) if e["op"] == "reopen"]
    send(workspace, reopening[number])


def press(workspace, key):
    card = FrameMaker().make(workspace)["lesson"]
    [edit] = buttons(re.search(f'<button[^>]*data-key="{key}"[^>]*>', card)[0])
    send(workspace, edit)


@pytest.mark.parametrize(
    "replace",
    [
        lambda workspace: workspace.set("data", "moons"),
        lambda workspace: workspace.set("data", "blank"),
        lambda workspace: workspace.set("noise", 0.5),
        lambda workspace: upload(workspace, TABLE),
        lambda workspace: send(workspace, {"op": "clear"}),
        lambda workspace: send(workspace, {"op": "follow", "link": "data=iris"}),
        lambda workspace: send(workspace, {"op": "follow", "link": "lesson=2"}),
        lambda workspace: send(workspace, {"op": "lesson", "name": "near", "part": 1}),
    ],
)
@pytest.mark.parametrize("refresh", [refreshed, lambda workspace: workspace])
def test_whatever_replaces_a_drawing_one_click_brings_it_back(replace, refresh):
    workspace = workspace_of(n=10, k=3)
    drawn = draw(workspace, 0.1, 0.2, label=9)
    replace(workspace)
    workspace = refresh(workspace)
    assert listed(workspace) == [drawn]
    click_on_drawing(workspace, 0)
    assert (points(workspace.scene), workspace.scene.settings.k) == (drawn, 3)
    assert (workspace.place, drawn in listed(workspace)) == (None, False)


def test_the_notice_offers_the_drawing_for_as_long_as_data_is_being_tried():
    workspace = workspace_of(data="blank")
    drawn = draw(workspace, 1)
    for data in ("iris", "rings"):
        workspace.set("data", data)
    assert workspace.notices == [KEPT]
    send(workspace, buttons(FrameMaker().make(workspace)["notices"])[0])
    assert (points(workspace.scene), workspace.notices, listed(workspace)) == (drawn, [], [])


def test_undo_after_a_refresh_brings_back_a_drawing_that_blank_replaced():
    workspace = workspace_of(data="blank")
    drawn = draw(workspace, 1, 2)
    workspace.set("data", "blank")
    workspace = refreshed(workspace)
    send(workspace, {"op": "undo"})
    assert (points(workspace.scene), listed(workspace)) == (drawn, [])


def test_undo_and_redo_after_a_refresh_take_single_strokes():
    workspace = workspace_of(data="blank")
    older = draw(workspace, 1)
    workspace.set("data", "moons")
    two, three = draw(workspace, 1, 2), draw(workspace, 3)
    for op, expected in (("undo", two), ("redo", three)):
        workspace = refreshed(workspace)
        send(workspace, {"op": op})
        assert (points(workspace.scene), listed(workspace)) == (expected, [older])


def test_undoing_all_the_way_to_an_older_drawing_keeps_the_newer_one_whole():
    workspace = workspace_of(data="blank")
    older = draw(workspace, 1)
    workspace.set("data", "moons")
    newer = draw(workspace, 1, 2, 3)
    for _ in range(4):
        send(workspace, {"op": "undo"})
    assert points(workspace.scene) == older
    draw(workspace, 5)
    assert listed(workspace) == [newer]


@pytest.mark.parametrize("presses", range(1, 7))
@pytest.mark.parametrize("then", [lambda w: w.set("data", "iris"), lambda w: draw(w, 9)])
def test_pressing_undo_too_often_loses_no_drawing(presses, then):
    workspace = workspace_of(data="blank")
    drawn = draw(workspace, 1, 2, 3)
    workspace.set("data", "moons")
    for _ in range(presses):
        send(workspace, {"op": "undo"})
    left = points(workspace.scene)
    then(workspace)
    if presses >= 4:
        assert listed(workspace) == [drawn]
    else:  # what is left of it is still a drawing, and goes on or is kept as such
        assert left[0] in [
            each[0][: len(left[0])] for each in (points(workspace.scene), *listed(workspace))
        ]


def test_the_notice_goes_once_its_drawing_is_back_on_screen():
    workspace = workspace_of(data="blank")
    draw(workspace, 1)
    send(workspace, {"op": "lesson", "name": "challenge", "part": 1})
    draw(workspace, 2, 3)
    for lesson, notices in (("near", [KEPT]), ("challenge", [])):
        send(workspace, {"op": "lesson", "name": lesson, "part": 1})
        assert workspace.notices == notices


def test_a_hosts_own_points_are_kept_only_once_the_visitor_has_changed_them():
    source, workspace = workspace_of(data="blank"), workspace_of()
    for x in range(4):
        draw(source, x)
        send(
            workspace, {"op": "follow", "link": FrameMaker().make(source)["address"], "hosts": True}
        )
        if x == 1:
            drawn = draw(workspace, 9)
    assert listed(workspace) == [drawn]


def test_a_refresh_keeps_the_zoom_the_tool_the_class_and_the_guess():
    workspace = workspace_of(lesson="near")
    for edit in (
        {"op": "guess", "choice": 1},
        {"op": "view", "centre": (1, 2), "size": (0.5, 0.25)},
        {"op": "tool", "tool": "spray"},
        {"op": "class", "label": 2},
    ):
        send(workspace, edit)
    again = refreshed(workspace)
    assert (again.view.window, again.tool, again.view.label) == (workspace.view.window, "spray", 2)
    assert again.place == workspace.place


def test_clearing_keeps_the_chosen_class_and_new_data_drops_one_that_it_lacks():
    workspace = workspace_of(data="blank")
    send(workspace, {"op": "class", "label": 3})
    draw(workspace, 1, label=3)
    send(workspace, {"op": "clear"})
    assert re.search('value="3"[^>]*data-chosen', FrameMaker().make(workspace)["html"])
    workspace.set("data", "moons")
    assert workspace.view.label == 0


def test_private_rows_stay_private_in_the_list():
    workspace = workspace_of()
    upload(workspace, TABLE)
    workspace.set("data", "iris")
    click_on_drawing(workspace := refreshed(workspace), 0)
    assert len(workspace.scene.points) == 3
    assert FrameMaker().make(workspace)["address"].endswith("#points=none")


def test_a_lesson_keeps_the_visitors_drawing_even_through_a_refresh():
    workspace = workspace_of([(1, 2), (3, 4)], [0, 1], k=7)
    send(workspace, {"op": "lesson", "name": "near", "part": 2})
    send(workspace, {"op": "guess", "choice": 0})
    frame = FrameMaker().make(workspace)
    assert frame["address"] == "lesson=near&part=2&revealed=1&v=1"
    assert "Not quite" in frame["lesson"]
    added = draw(workspace, 0)
    again = refreshed(workspace)
    assert (again.place.part, again.scene.settings.p, len(again.scene.points)) == (2, 3, 3)
    for each in (workspace, again):
        send(each, {"op": "leave"})
        assert (each.scene.points.X.tolist(), each.scene.settings.k) == ([[1, 2], [3, 4]], 7)
        assert (listed(each), each.notices) == ([added], [KEPT])


@pytest.mark.parametrize("refresh", [refreshed, lambda workspace: workspace])
def test_the_challenge_goes_on_with_its_drawing_after_another_lesson(refresh):
    workspace = workspace_of(lesson="challenge")
    drawn = draw(workspace, 1, 2)
    send(workspace, {"op": "lesson", "name": "memorise", "part": 1})
    press(workspace, "PageDown")
    send(workspace := refresh(workspace), {"op": "lesson", "name": "challenge", "part": 1})
    assert (points(workspace.scene), listed(workspace)) == (drawn, [])


def test_finishing_the_challenge_leaves_a_link_that_shows_the_result():
    workspace = workspace_of(lesson="challenge")
    drawn = draw(workspace, *range(40))
    press(workspace, "PageDown")
    frame, other = FrameMaker().make(workspace), workspace_of()
    send(other, {"op": "follow", "link": frame["address"]})
    assert points(other.scene) == drawn
    assert FrameMaker().make(other)["lesson"] == frame["lesson"]
    assert "2 of 4 goals" in frame["lesson"]
    assert "Share the result" in frame["lesson"]


def test_page_up_retraces_page_down_through_every_lesson():
    workspace, seen = workspace_of(lesson="1"), []
    while workspace.place.link_parts() != {"lesson": "weights", "part": "4"}:
        seen.append((workspace.place.link_parts(), workspace.scene))
        press(workspace, "PageDown")
    assert len(seen) > 40
    for there in reversed(seen):
        press(workspace, "PageUp")
        assert (workspace.place.link_parts(), workspace.scene) == there


def test_a_full_list_says_that_its_oldest_drawing_has_gone():
    workspace, drawn = workspace_of(data="blank"), []
    for x in range(MOST_DRAWINGS + 1):
        assert workspace.notices in ([], [KEPT])
        drawn.insert(0, draw(workspace, x))
        workspace.set("data", "blank")
    assert listed(workspace) == drawn[:-1]
    assert "its oldest one has been removed" in str(workspace.notices[1])


def test_the_largest_snapshot_fits_in_the_storage_of_any_browser():
    rng, workspace = np.random.default_rng(0), workspace_of(regions=0, circle=0)
    for _ in range(5):
        rows = (
            f"{x!r},{y!r},{i % 2}\n"
            for i, (x, y) in enumerate(rng.normal(size=(19_990, 2)).tolist())
        )
        upload(workspace, "x,y,class\n" + "".join(rows))
        draw(workspace, 1, 2, 3)
    send(workspace, {"op": "undo"})
    assert len(workspace.earlier.drawings) >= 2
    stored = json.dumps(take_snapshot(workspace).to_parts(), ensure_ascii=False)
    assert stored.isascii()  # or WebKit would count two bytes for each character
    assert len(stored) < 4_500_000


@pytest.mark.parametrize("seed", range(8))
def test_after_any_actions_every_drawing_is_on_screen_or_in_the_list(seed):
    rng, workspace, drawings, last = np.random.default_rng(seed), workspace_of(n=10), [], None
    lessons = list(workspace.lessons)
    for turn in range(70):
        action, before = rng.integers(10), points(workspace.scene)
        if action < 2:  # a stroke changes the drawing that is on screen
            drawings = [each for each in drawings if each != before] + [draw(workspace, turn)]
        elif action == 2:
            workspace.set("data", rng.choice(DATA))
        elif action == 3:
            send(
                workspace,
                {"op": "lesson", "name": rng.choice([*lessons[:3], "challenge"]), "part": 1},
            )
        elif action == 4:
            send(workspace, {"op": rng.choice(["leave", "guess"]), "keep": bool(rng.integers(2))})
        elif action == 5:
            send(
                workspace,
                {"op": rng.choice(["clear", "follow"]), "link": rng.choice(["", "lesson=9"])},
            )
        elif action == 6 and workspace.earlier.drawings:
            click_on_drawing(workspace, rng.integers(len(workspace.earlier.drawings)))
        elif action == 7 and last in (2, 7) and workspace.history.past:
            if workspace.history.past[-1].replaces:
                send(workspace, {"op": "undo"})
        else:
            workspace = refreshed(workspace)
            assert points(workspace.scene) == before
        last, reach = action, [points(workspace.scene), *listed(workspace)]
        assert [each for each in drawings if each not in reach] == []
    assert len(drawings) > 3


def test_continuing_in_the_playground_shows_the_steps_points_there_with_their_regions():
    for link in ({"lesson": "vote"}, {"lesson": "tree"}):
        workspace = workspace_of(**link)
        taught = points(workspace.scene)
        send(workspace, {"op": "leave", "keep": True})
        settings = workspace.scene.settings
        assert (points(workspace.scene), workspace.place) == (taught, None)
        assert (settings.page, settings.regions, settings.circle) == ("playground", True, True)

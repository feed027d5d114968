"""Random use, many visitors, and long use."""

import json
import re

import numpy as np
import pytest
from frames import FrameMaker, buttons, send, upload, workspace_of

from knn_app.scene.pen import TOOLS
from knn_app.session.resuming import take_snapshot
from knn_app.settings import DATA

TABLE = "a,b,c,class\n" + "".join(f"{i % 7},{i * 1e3},{i % 2},{'xyz'[i % 3]}\n" for i in range(25))
SIDEBAR = {
    "data": DATA,
    "n": [0, 1, 2, 10, 30],
    "noise": [0, 0.3, 10],
    "balance": [0.01, 1],
    "flip": [0, 0.5, 1],
    "weights": ["uniform", "distance"],
    "ties": ["nearest", "first"],
}


def possible_edits(frame, workspace, rng):
    """Groups of the edits that this frame's controls and figures can send."""
    html = frame["nav"] + frame["html"] + frame["notices"] + frame["panel"] + frame["lesson"]
    pressable = buttons(html)
    inputs = [
        {"op": "set", "name": name, "value": int(rng.integers(1, int(top) + 1))}
        for name, top in re.findall(r'type="range" name="(\w+)".*?max="(\d+)"', html)
    ]
    inputs += [
        {"op": "set", "name": name, "value": 1 - int(value)}
        for name, value in re.findall(r'type="checkbox" name="(\w+)" data-value="(\d)"', html)
    ]
    for name, options in re.findall(
        r'<select name="(\w+)" data-op="column"(.*?)</select>', html, re.S
    ):
        values = re.findall(r'<option value="(\d+)"', options)
        inputs += [{"op": "column", "name": name, "value": value} for value in values]
    targets = [frame[f"{name}.targets"] for name in frame["about"]["figures"]]
    pressed = [
        each["edit"] for found in targets for group in found.get("press", []) for each in group
    ]
    pressed += [
        {"op": "point", "at": each["at"]} for found in targets for each in found.get("hover", [])
    ]

    window = workspace.view.window
    path = (window.centre + rng.uniform(-0.5, 0.5, (2, 2)) * window.size * window.stretch).tolist()
    stroke = {"path": path[: rng.integers(1, 3)], "start": path[0], "reach": max(window.size) / 9}
    stroke |= {"label": int(rng.integers(10)), "gesture": int(rng.integers(9)), "or_add": True}
    gestures = [stroke | {"op": tool, "live": bool(rng.integers(2))} for tool in TOOLS]
    gestures += [{"op": "query", "index": 0, "at": path[0]}, {"op": "point", "at": path[1]}]
    gestures += [{"op": "view", "centre": path[0], "size": [side / 2 for side in window.size]}]
    gestures += [
        {"op": "theme", "dark": bool(rng.integers(2))},
        {"op": "resume", "locale": "en", "snapshot": take_snapshot(workspace).to_parts()},
    ]
    sidebar = [{"op": "set", "name": name, "value": v} for name in SIDEBAR for v in SIDEBAR[name]]
    return [group for group in (*[pressable] * 3, inputs, pressed, gestures, sidebar) if group]


@pytest.mark.parametrize("seed", range(6))
def test_a_random_walk_over_every_control_raises_nothing(seed):
    rng, frames, pages = np.random.default_rng(seed), FrameMaker(), set()
    workspace = workspace_of(n=30, page=["curve", "search", "data"][seed % 3])
    for _ in range(250):
        frame = frames.make(workspace)
        json.dumps(frame, allow_nan=False)
        assert not re.search(
            r"\b(nan|inf|None(?! yet))\b", re.sub("<.*?>", "", frame["html"], flags=re.S)
        )
        pages.add(workspace.scene.settings.page)
        for name in re.findall('data-figure="(.*?)"', frame["html"]):
            send(
                workspace,
                {"op": "screen", "figure": name, "width": 200, "height": 150, "density": 1},
            )
        if rng.random() < 0.03:
            upload(workspace, TABLE, rng.choice(["open", "classify"]))
            continue
        groups = possible_edits(frame, workspace, rng)
        group = groups[rng.integers(len(groups))]
        chosen = group[rng.integers(len(group))]
        for edit in chosen if isinstance(chosen, list) else [chosen]:
            send(workspace, edit)
    assert len(pages) >= 4


def test_the_undo_history_is_bounded_in_points_and_tables():
    workspace = workspace_of(n=19_000)
    for x in range(60):
        send(workspace, {"op": "add", "path": [(x, 0)], "reach": 0, "label": 0})
    assert 20 < len(workspace.history.past) < 40
    for _ in range(5):
        upload(workspace, TABLE)
    assert sum(step.scene.dataset.source is not None for step in workspace.history.past) == 1

"""The kd-tree as a diagram (Li Hang, figure 3.4). A subtree with no room is one triangle."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from knn_app.analysis.stepping import Moment, Partition
from knn_app.figures.base import Figure, Trace, figure
from knn_app.figures.colours import FAINT_INK, INK, QUIET_INK, SILVER, STATES, Colour
from knn_app.figures.overlays import Shape, path_of, shape
from knn_app.figures.style import LOOKS
from knn_app.scene.viewport import Screen
from knn_core import Node

_SLOT = 27  # pixels across for each leaf or triangle
_GUTTER = 22  # for the axis of each level
_HIDDEN_AXIS = {"visible": False, "fixedrange": True}


@dataclass
class _Item:
    node: Node
    x: float
    y: float
    parent: _Item | None
    state: str = "waiting"
    folded: bool = False
    label: str = ""


def unfold(paths: Iterable[list[Node]], screen: Screen) -> tuple[set[Node], bool]:
    """The nodes whose children are shown: the first path's, and as many more paths as fit.

    Also says whether all did fit.
    """
    room, opened, slots = (screen.width - _GUTTER) / _SLOT, set[Node](), 1.0
    for path in paths:
        new = [node for node in path if node not in opened]
        slots += sum((0, 0.5, 1)[len(node.children)] for node in new)
        if slots > room and opened:
            return opened, False
        opened.update(new)
    return opened, True


def diagram_figure(parts: Partition, opened: set[Node], moment: Moment, screen: Screen) -> Figure:
    items = _mark(_arrange(parts, opened, screen), opened, moment)
    type_size = _label(items, parts, screen)
    levels = {item.node.depth: item.y for item in items if not item.folded}
    axes = _text([(8, y, "xy"[depth % 2], QUIET_INK) for depth, y in levels.items()], 15)
    drawn = figure(
        screen,
        [axes, *_contents(items, parts, type_size)],
        xaxis=_HIDDEN_AXIS | {"range": [0, screen.width]},
        yaxis=_HIDDEN_AXIS | {"range": [screen.height, 0]},
        shapes=[*_edges(items, moment), *_outlines(items, parts, moment, type_size)],
    )
    targets = [{"x": item.x, "y": item.y, "at": item.node.index} for item in items]
    return drawn | {"targets": {"hover": targets}}


def _arrange(parts: Partition, opened: set[Node], screen: Screen) -> list[_Item]:
    """Leaves and triangles side by side, each parent midway above its children. Parents first."""
    items: list[_Item] = []
    drop = min(120, (screen.height - 46) / max(1, parts.tree.height - 1))

    def place(node: Node, parent: _Item | None, left: float) -> float:
        item = _Item(node, left + 0.5, 18 + node.depth * drop, parent)
        items.append(item)
        if node not in opened or node.is_leaf:
            return left + 1
        xs = []
        for child in node.children:
            xs.append(len(items))
            left = place(child, item, left)
        # An only child is a left child, and must look like one.
        lean = 0.5 * (len(xs) == 1)
        item.x = float(np.mean([items[index].x for index in xs])) + lean
        return left + lean

    slots = place(parts.tree.root, None, 0)
    for item in items:
        item.x = _GUTTER + item.x * (screen.width - _GUTTER) / slots
    return items


def _mark(items: list[_Item], opened: set[Node], moment: Moment) -> list[_Item]:
    """Give each item its state. During a build, what lies below an unsplit cell is left out."""
    shown = []
    for item in items:
        row, parent = item.node.index, item.parent
        unsplit = moment.building and row not in moment.done
        item.folded = unsplit or not (item.node in opened or item.node.is_leaf)
        if row in moment.skipped or (parent and parent.state == "skipped"):
            item.state = "skipped"
        elif row in moment.current:
            item.state = "current"
        elif row in moment.done and not moment.building:
            item.state = "done"
        if not (parent and parent.folded):
            shown.append(item)
    return shown


def _label(items: list[_Item], parts: Partition, screen: Screen) -> int:
    """Give coordinates to the nodes of each level that has room for them. Returns the type size."""
    type_size = 18 if len(parts.points) <= 7 and screen.width > 420 else 14
    levels = defaultdict(list)
    for item in items:
        levels[item.y].append(item)
    if len(levels) > 1 and np.diff(sorted(levels)).min() < 1.7 * type_size:
        return type_size
    for level in levels.values():
        for item in level:
            item.label = "" if item.folded else parts.written(item.node.index)
        edges = [(item.x - (half := _half_width(item, type_size)), item.x + half) for item in level]
        fences = [(0, _GUTTER - 6), *edges, (screen.width, 0)]
        if any(left[1] + 2 > right[0] for left, right in pairwise(fences)):
            for item in level:
                item.label = ""
    return type_size


def _half_width(item: _Item, type_size: int) -> float:
    return 6 + 0.225 * type_size * len(item.label) if item.label else 10


def _edges(items: list[_Item], moment: Moment) -> list[Shape]:
    lines = defaultdict(list)
    for item in items:
        if item.parent:
            walked = item.node.index in moment.entered or moment.building
            lines[walked].append(
                [(item.parent.x, item.parent.y), (item.x, item.y - 9 * item.folded)]
            )
    styles = {True: {"color": INK, "width": 2}, False: {"color": SILVER, "width": 1.5}}
    return [shape("edges", path_of(lines[key]), line=styles[key]) for key in lines]


def _outlines(items: list[_Item], parts: Partition, moment: Moment, type_size: int) -> list[Shape]:
    """One shape for all the items that look alike."""
    pointed = parts.tree.path_to(moment.pointed) if moment.pointed is not None else []
    lit = next((item for item in reversed(items) if item.node in pointed), None)
    turn = np.linspace(-np.pi / 2, np.pi / 2, 9)
    outlines = defaultdict(list)
    for item in items:
        half_height = 0.85 * type_size if item.label else 10
        straight = max(0, _half_width(item, type_size) - half_height)
        cap = np.column_stack([straight + half_height * np.cos(turn), half_height * np.sin(turn)])
        outline = np.array([(0, -10), (11, 8), (-11, 8)]) if item.folded else np.vstack([cap, -cap])
        holds = item.node.rows.tolist() if item.folded else [item.node.index]
        edge = "pointed" if item is lit else "plain" if moment.best.isdisjoint(holds) else "best"
        outlines[item.state, edge].append(outline + np.array([item.x, item.y]))
    return [
        shape(
            f"{state} {edge}",
            path_of(alike, closed=True, digits=5),
            fillcolor=STATES["lit"] if state == "current" else STATES[state],
            line={"color": STATES[edge], "width": 1 if edge == "plain" else 3},
        )
        for (state, edge), alike in outlines.items()
    ]


def _contents(items: list[_Item], parts: Partition, type_size: int) -> list[Trace]:
    """Coordinates where they fit, the class's marker where not, and the size of each triangle."""
    inks = {item.node: FAINT_INK if item.state == "skipped" else INK for item in items}
    labels = [(item.x, item.y, item.label, inks[item.node]) for item in items if item.label]
    sizes = [
        (item.x, item.y + 18, _brief(len(item.node.rows)), inks[item.node])
        for item in items
        if item.folded
    ]
    small = [item for item in items if not (item.label or item.folded)]
    looks = [LOOKS[parts.points.y[item.node.index]] for item in small]
    markers: dict[str, Any] = {
        "type": "scatter",
        "mode": "markers",
        "x": [item.x for item in small],
        "y": [item.y for item in small],
        "meta": [int(parts.points.y[item.node.index]) for item in small],
        "marker": {
            "color": [look.colour for look in looks],
            "symbol": [look.symbol for look in looks],
            "size": 9,
            "opacity": [0.35 if item.state == "skipped" else 1 for item in small],
            "line": {"width": 0},
        },
    }
    return [
        _text(labels, type_size) | {"name": "labels"},
        _text(sizes, 13) | {"name": "subtrees"},
        markers,
    ]


def _brief(count: int) -> str:
    return str(count) if count < 1000 else f"{count / 1000:.0f}k"


def _text(entries: list[tuple[float, float, str, Colour]], size: int) -> Trace:
    x, y, text, colours = ([entry[column] for entry in entries] for column in range(4))
    font = {"size": size, "color": colours}
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": text, "textfont": font}

"""A kd-tree and one search of it: as cells of the plane, or as a diagram."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from knn_app.analysis.stepping import Moment, Partition, partition
from knn_app.exports.legends import legend_entries
from knn_app.figures import cells, overlays
from knn_app.figures.base import Trace
from knn_app.figures.colours import CLEAR, GREY, PAPER, STATES, Colour
from knn_app.figures.diagram import diagram_figure, unfold
from knn_app.figures.plane import point_traces
from knn_app.figures.style import LOOKS, marker_size
from knn_app.plots.interactive import (
    HEIGHT,
    axis_titles,
    check_plane,
    check_type,
    interactive,
    interactive_plane,
    on_hover,
    query_trace,
    viewport_of,
    words,
)
from knn_app.scene.datasets import Points
from knn_app.scene.viewport import NO_MARGIN, Screen
from knn_app.text import Catalogue
from knn_core import KDTree, Node, Step, checks
from knn_core.arrays import Floats

_DIAGRAM = Screen(700, HEIGHT - 80, margin=NO_MARGIN)
_DIAGRAM_MARGIN = {"l": 10, "r": 200, "t": 60, "b": 20, "autoexpand": False}


def plot_kdtree(
    tree: KDTree,
    query: ArrayLike | None = None,
    *,
    k: int = 1,
    p: float = 2,
    view: str = "plane",
    lang: str = "en",
) -> go.Figure:
    """The splits of a tree over two features.

    query   a point to search for: the figure shows what is measured, skipped and found
    k, p    of that search
    view    "plane" for the cells (Li Hang, figure 3.3), or "tree" for the nodes (figure 3.4)
    """
    check_type("tree", tree, KDTree, "Pass KDTree(X, leaf_size=1).")
    check_plane("tree", tree.points.shape[1])
    checks.check_choice("view", view, ("plane", "tree"))
    say, steps = words(lang), [] if query is None else tree.trace(query, k, p)
    points = Points(tree.points.copy(), np.zeros(len(tree.points), dtype=np.intp))
    drawing = _Drawing(tree, partition(points, False, tree.height), steps, say)
    if view == "tree":
        return drawing.diagram()
    return drawing.plane(np.asarray([] if query is None else query, float).reshape(-1, 2), float(p))


@dataclass
class _Drawing:
    """The app draws trees with one point a node. A tree with larger leaves is the top of one."""

    tree: KDTree
    parts: Partition
    steps: list[Step]
    say: Catalogue
    _twins: dict[tuple[int, int], Node] = field(init=False)

    def __post_init__(self) -> None:
        self._twins = {(node.start, node.stop): node for node in self.parts.nodes}

    def plane(self, queries: Floats, p: float) -> go.Figure:
        parts, say, moment = self.parts, self.say, self._moment()
        viewport = viewport_of(np.vstack([parts.points.X, queries]), (720, 540), None)
        titles, size = self._titles(), marker_size(len(parts.points), 0.9)
        # The book draws a line through every point, even one that is a leaf.
        split = [node for node in self.tree.nodes() if self.tree.leaf_size == 1 or not node.is_leaf]
        rows = np.array([node.index for node in split], dtype=np.intp)
        shapes = cells.highlights(parts, moment, size, viewport) + cells.splits(
            parts, rows, viewport
        )
        # Plotly goes on showing a shape of the "between" layer that the legend has hidden.
        shapes = [each | {"layer": "below"} for each in shapes]
        if not self.steps:
            traces = self._points("plot.points", set(range(len(parts.points))), LOOKS[0].colour)
            return interactive_plane(viewport, titles, traces, [], shapes, self._title(), say)

        [query], unmeasured = queries, set(range(len(parts.points))) - moment.done
        ball = overlays.ball(tuple(query), np.full(2, self.steps[-1].radius), p)
        shapes.append(ball)
        traces = [
            *self._points("plot.unmeasured", unmeasured, GREY),
            *self._points("plot.measured", moment.done - moment.best, LOOKS[0].colour),
            *self._points("plot.nearest", moment.best, STATES["current"]),
            query_trace(query, PAPER, on_hover(f"<b>{say('key.query')}</b>", titles), say),
        ]
        return interactive_plane(viewport, titles, traces, [], shapes, self._title(), say)

    def diagram(self) -> go.Figure:
        """As much as fits: first what the search touches, then level by level."""
        parts, screen = self.parts, _DIAGRAM
        wanted = [*(step.node for step in self.steps), *islice(self.tree.nodes(), screen.width)]
        inner = (node for node in wanted if not node.is_leaf)
        opened, _ = unfold((parts.tree.path_to(node.index) for node in inner), screen)
        drawn = diagram_figure(parts, opened, self._moment(), screen)
        for trace in drawn["data"]:
            trace.pop("meta", None)
        key = legend_entries(drawn, (), self.say)
        marks = [trace | {"showlegend": False, "hoverinfo": "skip"} for trace in drawn["data"]]
        drawn["data"] = [*marks, self._node_labels(drawn["targets"]["hover"], opened), *key]
        width = screen.width + _DIAGRAM_MARGIN["l"] + _DIAGRAM_MARGIN["r"]
        return interactive(drawn, self._title(), width=width, margin=_DIAGRAM_MARGIN)

    def _moment(self) -> Moment:
        def rows(nodes: Iterable[Node | None]) -> set[int]:
            return {self._twins[node.start, node.stop].index for node in nodes if node}

        return Moment(
            current=set(),
            done={step.index for step in self.steps if step.action == "measure"},
            entered=rows(step.node for step in self.steps),
            skipped=rows(step.child for step in self.steps if step.action == "prune"),
            best=set(self.steps[-1].best if self.steps else ()),
        )

    def _points(self, key: str, chosen: set[int], colour: Colour) -> list[Trace]:
        if not chosen:
            return []
        rows, points = np.array(sorted(chosen)), self.parts.points
        [trace] = point_traces(points[rows], marker_size(len(points), 0.9))
        trace["marker"]["color"] = colour
        hover = on_hover(self.say("plot.row", row="%{customdata}"), self._titles())
        return [
            trace | {"name": self.say(key), "customdata": rows.tolist(), "hovertemplate": hover}
        ]

    def _node_labels(self, targets: list[dict[str, Any]], opened: set[Node]) -> Trace:
        """Unseen markers over the nodes, which say what each one holds."""
        parts, splitting = self.parts, {node.index for node in opened}

        def told(row: int) -> str:
            if row in splitting or parts.sizes[row] == 1:
                return f"{self.say('plot.row', row=row)}<br>{parts.written(row)}"
            return self.say("plot.subtree", count=parts.sizes[row])

        return {
            "type": "scatter",
            "mode": "markers",
            "x": [target["x"] for target in targets],
            "y": [target["y"] for target in targets],
            "hovertext": [told(target["at"]) for target in targets],
            "hoverinfo": "text",
            "hoverlabel": {"bgcolor": PAPER},
            "marker": {"color": CLEAR, "size": 20},
            "showlegend": False,
        }

    def _titles(self) -> list[str]:
        return axis_titles(self.tree.features.names)

    def _title(self) -> str:
        n = len(self.parts.points)
        if self.steps:
            return self.say("plot.search", measured=self.steps[-1].measured, count=n)
        return self.say("plot.tree", count=n)

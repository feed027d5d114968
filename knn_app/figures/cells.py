"""A kd-tree in the plane: splitting lines and cells, as layout shapes."""

from collections.abc import Collection

import numpy as np

from knn_app.analysis.stepping import Moment, Partition
from knn_app.figures.colours import PRUNED, SPLIT, STATES
from knn_app.figures.overlays import Shape, path_of, rings, shape
from knn_app.scene.datasets import Spot
from knn_app.scene.viewport import Viewport
from knn_core import Step
from knn_core.arrays import Floats, Ints


def splits(parts: Partition, rows: Ints, viewport: Viewport, faint: bool = False) -> list[Shape]:
    """Each node's splitting line within its own cell: one shape a level, heaviest at the root."""
    shapes = []
    for depth in np.unique(parts.depths[rows]).tolist():
        lines = _in_view(parts.splits[rows[parts.depths[rows] == depth]], viewport)
        line = {"color": SPLIT, "width": 1 if faint else max(0.8, 4.5 * 0.7**depth)}
        opacity = 0.22 if faint else max(0.55, 1 - 0.07 * depth)
        name = "unvisited" if faint else f"splits {depth}"
        shapes += [shape(name, path_of(lines), line=line, opacity=opacity)] * bool(len(lines))
    return shapes


def highlights(parts: Partition, moment: Moment, size: float, viewport: Viewport) -> list[Shape]:
    """Pruned cells greyed out, and the current and pointed-at nodes lit."""
    skipped = parts.cells[list(moment.skipped)]
    shapes = _areas("pruned", skipped, viewport, fillcolor=PRUNED, layer="above")
    shapes += _lit("current", parts, moment.current, size, viewport)
    if moment.pointed is not None:
        shapes += _lit("pointed", parts, [moment.pointed], 1.5 * size, viewport)
    return shapes


def visited(parts: Partition, measured: Ints, viewport: Viewport) -> list[Shape]:
    """The cells that have been searched: a leaf's, and the empty side of a node with one child."""
    sizes = parts.sizes[measured]
    leaves, halves = measured[sizes == 1], measured[sizes == 2]
    empty_sides = np.stack([parts.splits[halves, 0], parts.cells[halves, 1]], axis=1)
    boxes = np.concatenate([parts.cells[leaves], empty_sides])
    return _areas("visited", boxes, viewport, fillcolor=STATES["done"], layer="below")


def reach(parts: Partition, step: Step, query: Spot) -> Shape:
    """The line whose length this step is about: to the node's point, or square on to its split."""
    end = parts.points.X[step.index].copy()
    if step.action != "measure":
        end[1 - step.node.axis] = query[1 - step.node.axis]
    line = {"color": STATES["current"], "width": 3.5, "dash": "dot"}
    return shape("reach", path_of([np.array([query, end])]), line=line, layer="above")


def _lit(
    name: str, parts: Partition, rows: Collection[int], size: float, viewport: Viewport
) -> list[Shape]:
    colour, chosen = STATES[name], np.array(list(rows), dtype=np.intp)
    few = len(chosen) <= 32
    lines = path_of(_in_view(parts.splits[chosen], viewport))
    heavy = {"color": colour, "width": 5 if few else 1.5}
    shapes = [shape(f"{name} split", lines, line=heavy)]
    if len(chosen) == 1:
        tint, edge = colour.faded(0.08), {"color": colour, "width": 2}
        cell = parts.cells[chosen]
        shapes += _areas(f"{name} cell", cell, viewport, fillcolor=tint, line=edge, layer="above")
    if few:
        line = {"color": colour, "width": 3}
        shapes += rings(f"{name} point", parts.points.X[chosen], size, viewport.pixel, line)
    return [each for each in shapes if each["path"]]


def _areas(name: str, boxes: Floats, viewport: Viewport, **style: object) -> list[Shape]:
    corners = _in_view(boxes, viewport)[:, [[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]
    path = path_of(corners, closed=True)
    return [shape(name, path, line={"width": 0}, fillrule="nonzero") | style] if path else []


def _in_view(boxes: Floats, viewport: Viewport) -> Floats:
    """(m, 2, 2) pairs of corners, less those out of view, and clipped to it."""
    low, high = viewport.corners
    seen = ((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1)
    return np.asarray(boxes[seen].clip(low, high))

"""What the pages on building and searching a kd-tree share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from knn_app.analysis.stepping import Moment, Partition, partition
from knn_app.figures import cells, overlays
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.style import marker_size
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.scene.viewport import Viewport
from knn_core import Node
from knn_core.arrays import Ints

FAINT_SPLITS = 255  # of nodes that the search has not entered


def compose_with(page: Callable[[Frame, Partition], None], frame: Frame) -> None:
    if frame.needs_the_plane():
        return
    if len(frame.scene.points):
        page(frame, memo(partition, frame.scene.points, frame.settings.standardize))
    else:
        frame.write_hint(frame.say("tree.empty"))


def draw_plane(
    frame: Frame,
    parts: Partition,
    moment: Moment,
    split: Ints,
    more: Callable[[Viewport, float], list[overlays.Shape]],
) -> Moment:
    """Draws the nodes that are `split`, and returns the moment with the node that is pointed at."""
    name = frame.settings.page
    viewport = frame.view.viewport(name)
    if not viewport:
        return moment
    pointable = split if moment.building else np.union1d(split, parts.rows[:FAINT_SPLITS])
    moment = replace(moment, pointed=parts.pointed_at(frame.view.pointer, pointable, viewport))
    size = marker_size(len(parts.points), viewport.screen.magnification)
    shapes = cells.splits(parts, split, viewport) + cells.highlights(parts, moment, size, viewport)
    traces = memo(point_traces, parts.points, size)
    drawn = plane_figure(viewport, frame.axis_titles, traces, [], shapes + more(viewport, size))
    drawn["layout"]["annotations"] = memo(overlays.coordinate_labels, parts.points, size)
    frame.draw(name, drawn | {"targets": {"anywhere": True}}, movable=viewport)
    return moment


def paths(parts: Partition, nodes: Iterable[Node]) -> Iterator[list[Node]]:
    return (parts.tree.path_to(node.index) for node in nodes)

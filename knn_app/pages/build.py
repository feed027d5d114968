"""Building a kd-tree, one split or one level at a time."""

from itertools import chain

import numpy as np

from knn_app.analysis.stepping import Moment, Partition
from knn_app.figures.diagram import diagram_figure, unfold
from knn_app.pages.frame import Frame
from knn_app.pages.kdtree import compose_with, draw_plane, paths
from knn_app.scene.viewport import NO_MARGIN
from knn_app.wording import kdtree as wording


def compose(frame: Frame) -> None:
    compose_with(_build, frame)


def _build(frame: Frame, parts: Partition) -> None:
    settings, levels = frame.settings, parts.tree.height
    if settings.by == "level":
        dial, top, at = "depth", levels, min(settings.depth, levels)
        first, count = parts.built_by(at - 1), parts.built_by(at)
    else:
        dial, top, at = "split", len(parts.nodes), min(settings.split, len(parts.nodes))
        first, count = at - 1, at
    built, newest = parts.rows[:count], parts.nodes[first:count]
    moment = Moment(set(built[first:].tolist()), set(built.tolist()), building=True)
    moment = draw_plane(frame, parts, moment, built, lambda viewport, size: [])
    if frame.workspace.shows("diagram") and (screen := frame.view.screen("build-tree", NO_MARGIN)):
        focus = newest[:1] if settings.by == "split" else []
        opened, whole = unfold(paths(parts, parts.nodes), screen)
        if not whole:
            top_levels = parts.nodes[: parts.built_by(int(np.log2(max(2, len(opened)))))]
            opened, _ = unfold(paths(parts, chain(focus, top_levels)), screen)
        frame.draw("build-tree", diagram_figure(parts, opened, moment, screen))
    frame.write(
        "kdtree/build",
        dial=dial,
        top=top,
        at=at,
        level=newest[0].depth + 1,
        count=count,
        axis=frame.axis_titles[newest[0].axis],
        one_split=len(newest) == 1,
        values=wording.sorted_values(parts, newest[0])
        if len(newest) == 1
        else wording.medians(parts, newest),
        caption=wording.building(parts, newest, frame.axis_titles, frame.say),
        pointed=wording.pointed(parts, moment.pointed, frame.axis_titles, frame.say),
    )

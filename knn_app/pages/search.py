"""Searching a kd-tree, step by step."""

import numpy as np

from knn_app.analysis.models import fit
from knn_app.analysis.stepping import Moment, Partition, Search, search
from knn_app.figures import cells, overlays
from knn_app.figures.diagram import diagram_figure, unfold
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.pages.kdtree import FAINT_SPLITS, compose_with, draw_plane, paths
from knn_app.pages.listing import Line, excerpt
from knn_app.pages.vote import first_and_last, vote_panel
from knn_app.scene.viewport import NO_MARGIN, Screen, Viewport
from knn_app.settings import LAST_STEP
from knn_app.wording import kdtree as wording
from knn_core import Explanation, Node, Step, textbook
from knn_core.arrays import Ints

_LISTED_BEST = 5


def compose(frame: Frame) -> None:
    compose_with(_search, frame)


def _search(frame: Frame, parts: Partition) -> None:
    scene, settings = frame.scene, frame.settings
    query, k = scene.queries[scene.active], min(settings.k, len(scene.points))
    found = memo(search, parts, query, k, settings.p)
    top = len(found.steps) + 1  # the last step is the vote
    at = min(settings.step, top)
    step = found.steps[min(at, top - 1) - 1]
    vote = memo(fit, scene.points, k, settings.rules).explain(query) if at == top else None
    nearest = step.nearest
    best = np.array([row for _, row in nearest], dtype=np.intp)
    entered, measured = found.so_far("descend", at), found.so_far("measure", at)

    def overlay(viewport: Viewport, size: float) -> list[overlays.Shape]:
        shapes = cells.visited(parts, measured, viewport) + memo(_faint_splits, parts, viewport)
        return shapes + _around_the_query(frame, parts, step, best, vote, size)

    moment = Moment(
        current=set() if vote else {step.node.index},
        done=set(measured.tolist()),
        entered=set(entered.tolist()),
        skipped=set(found.so_far("prune", at).tolist()),
        best=set(best.tolist()),
    )
    moment = draw_plane(frame, parts, moment, entered, overlay)
    if frame.workspace.shows("diagram") and (screen := frame.view.screen("search-tree", NO_MARGIN)):
        opened = memo(_fixed_layout, parts, found, screen) or _following(parts, found, at, screen)
        frame.draw("search-tree", diagram_figure(parts, opened, moment, screen))

    frame.write(
        "kdtree/search",
        dial="step",
        top=top,
        at=at,
        end=LAST_STEP,
        k=k,
        action="vote" if vote else step.action,
        lines=_lines(step, vote),
        measured=step.measured,
        best=[(rank + 1, *nearest[rank]) for rank in first_and_last(len(best), _LISTED_BEST - 1)],
        written=parts.written,
        close_up=_close_up(frame, parts, found),
        vote=vote_panel(frame, vote) if vote else None,
        caption=wording.outcome(scene, parts, step, vote, frame.say)
        if vote
        else wording.searching(parts, found, at - 1, query, k, frame.axis_titles, frame.say),
        pointed=wording.pointed(parts, moment.pointed, frame.axis_titles, frame.say),
    )


def _lines(step: Step, vote: Explanation | None) -> list[tuple[Line, str]]:
    """The textbook's lines, each with the action that it stands for."""
    if vote:
        return excerpt(textbook.vote, {"return": "vote"})
    return excerpt(
        textbook.search,
        {
            "search(near" if step.child else "if near": "descend",
            "ball.measure": "measure",
            "ball.reaches": "prune",
            "search(far": "cross",
        },
    )


def _around_the_query(
    frame: Frame, parts: Partition, step: Step, best: Ints, vote: Explanation | None, size: float
) -> list[overlays.Shape]:
    query = frame.scene.queries[frame.scene.active]
    shapes = overlays.neighbor_lines(query, parts.points[best])
    if np.isfinite(step.radius):
        shapes.append(overlays.ball(query, step.radius * parts.scaling.spread, frame.settings.p))
    shapes += [] if vote else [cells.reach(parts, step, query)]
    return [*shapes, overlays.star(query, vote.winner if vote else None, size, active=True)]


def _close_up(frame: Frame, parts: Partition, found: Search) -> dict[str, object]:
    """The edit that zooms in on the final ball."""
    scene = frame.scene
    side = 5 * found.steps[-1].radius * float((parts.scaling.spread / scene.dataset.stretch).max())
    centre = scene.queries[scene.active]
    return {"op": "view", "centre": centre, "size": [side, side]} if side else {"op": "fit"}


def _faint_splits(parts: Partition, viewport: Viewport) -> list[overlays.Shape]:
    return cells.splits(parts, parts.rows[:FAINT_SPLITS], viewport, faint=True)


def _fixed_layout(parts: Partition, found: Search, screen: Screen) -> set[Node] | None:
    """The whole tree, or else all that the search will touch, so that nothing moves as it goes."""
    for nodes in (parts.nodes, (step.node for step in found.steps)):
        opened, fits = unfold(paths(parts, nodes), screen)
        if fits:
            return opened
    return None


def _following(parts: Partition, found: Search, at: int, screen: Screen) -> set[Node]:
    """The way to the current node, and as much as fits of what the search did just before."""
    return unfold(paths(parts, (step.node for step in reversed(found.steps[:at]))), screen)[0]

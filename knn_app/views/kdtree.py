"""The kd-tree: building it, searching it, and counting what that saves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from knn_app.analysis import costs
from knn_app.analysis.models import fit
from knn_app.analysis.stepping import Moment, Partition, Search, partition, search
from knn_app.figures import cells, overlays
from knn_app.figures.costs import COST_MARGIN, against_dimension, against_size, near_and_far
from knn_app.figures.diagram import diagram_figure, unfold
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.style import marker_size
from knn_app.settings import LAST_STEP
from knn_app.viewport import NO_MARGIN, Screen, Viewport
from knn_app.views.playground import first_and_last, vote_panel
from knn_app.views.sheet import Sheet
from knn_app.views.wording import kdtree as wording
from knn_core import Explanation, Step
from knn_core.arrays import Ints
from knn_core.kdtree import Node

_FAINT_SPLITS = 255  # of nodes that the search has not entered
_LISTED_BEST = 5


def _build(sheet: Sheet, parts: Partition) -> None:
    settings, levels = sheet.settings, parts.tree.height
    if settings.by == "level":
        dial, top, at = "depth", levels, min(settings.depth, levels)
        first, count = parts.built_by(at - 1), parts.built_by(at)
    else:
        dial, top, at = "split", len(parts.nodes), min(settings.split, len(parts.nodes))
        first, count = at - 1, at
    built, newest = parts.rows[:count], parts.nodes[first:count]
    moment = Moment(set(built[first:].tolist()), set(built.tolist()), building=True)
    moment = _draw_plane(sheet, parts, moment, built, lambda viewport, size: [])
    if screen := sheet.view.screen("build-tree", NO_MARGIN):
        focus = newest[:1] if settings.by == "split" else []
        opened, whole = unfold(_paths(parts, parts.nodes), screen)
        if not whole:
            top_levels = parts.nodes[: parts.built_by(int(np.log2(max(2, len(opened)))))]
            opened, _ = unfold(_paths(parts, chain(focus, top_levels)), screen)
        sheet.draw("build-tree", diagram_figure(parts, opened, moment, screen))
    sheet.write(
        "kdtree/build",
        dial=dial,
        top=top,
        at=at,
        level=newest[0].depth + 1,
        count=count,
        axis=sheet.axis_titles[newest[0].axis],
        one_split=len(newest) == 1,
        values=wording.sorted_values(parts, newest[0])
        if len(newest) == 1
        else wording.medians(parts, newest),
        caption=wording.building(parts, newest, sheet.axis_titles, sheet.say),
        pointed=wording.pointed(parts, moment.pointed, sheet.axis_titles, sheet.say),
    )


def _search(sheet: Sheet, parts: Partition) -> None:
    scene, settings, memo = sheet.scene, sheet.settings, sheet.memo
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
        return shapes + _around_the_query(sheet, parts, step, best, vote, size)

    moment = Moment(
        current=set() if vote else {step.node.index},
        done=set(measured.tolist()),
        entered=set(entered.tolist()),
        skipped=set(found.so_far("prune", at).tolist()),
        best=set(best.tolist()),
    )
    moment = _draw_plane(sheet, parts, moment, entered, overlay)
    if screen := sheet.view.screen("search-tree", NO_MARGIN):
        opened = memo(_fixed_layout, parts, found, screen) or _following(parts, found, at, screen)
        sheet.draw("search-tree", diagram_figure(parts, opened, moment, screen))

    sheet.write(
        "kdtree/search",
        dial="step",
        top=top,
        at=at,
        end=LAST_STEP,
        k=k,
        action="vote" if vote else step.action,
        measured=step.measured,
        best=[(rank + 1, *nearest[rank]) for rank in first_and_last(len(best), _LISTED_BEST - 1)],
        written=parts.written,
        close_up=_close_up(sheet, parts, found),
        vote=vote_panel(sheet, vote) if vote else None,
        caption=wording.outcome(scene, step, vote, sheet.say)
        if vote
        else wording.searching(parts, found, at - 1, query, k, sheet.axis_titles, sheet.say),
        pointed=wording.pointed(parts, moment.pointed, sheet.axis_titles, sheet.say),
    )


def _around_the_query(
    sheet: Sheet, parts: Partition, step: Step, best: Ints, vote: Explanation | None, size: float
) -> list[overlays.Shape]:
    query = sheet.scene.queries[sheet.scene.active]
    shapes = overlays.neighbor_lines(query, parts.points[best])
    if np.isfinite(step.radius):
        shapes.append(overlays.ball(query, step.radius * parts.scaling.spread, sheet.settings.p))
    shapes += [] if vote else [cells.reach(parts, step, query)]
    return [*shapes, overlays.star(query, vote.winner if vote else None, size, active=True)]


def _close_up(sheet: Sheet, parts: Partition, found: Search) -> dict[str, object]:
    """The edit that zooms in on the final ball."""
    scene = sheet.scene
    side = 5 * found.steps[-1].radius * float((parts.scaling.spread / scene.dataset.stretch).max())
    centre = scene.queries[scene.active]
    return {"op": "view", "centre": centre, "size": [side, side]} if side else {"op": "fit"}


def _cost(sheet: Sheet) -> None:
    k, p = int(sheet.settings.seek), sheet.settings.p
    measured = sheet.memo(costs.measure_costs, k, p, progress=sheet.task("costs"))
    charts = {"by-size": against_size, "by-dimension": against_dimension, "gap": near_and_far}
    for name, chart in charts.items():
        if screen := sheet.view.screen(name, COST_MARGIN):
            sheet.draw(name, chart(measured, screen, sheet.say))
    sheet.write(
        "kdtree/cost", findings=wording.findings(measured, sheet.say), queries=costs.QUERIES
    )


def _draw_plane(
    sheet: Sheet,
    parts: Partition,
    moment: Moment,
    split: Ints,
    more: Callable[[Viewport, float], list[overlays.Shape]],
) -> Moment:
    """Draws the nodes that are `split`, and returns the moment with the node that is pointed at."""
    name = sheet.settings.page
    viewport = sheet.view.viewport(name)
    if not viewport:
        return moment
    pointable = split if moment.building else np.union1d(split, parts.rows[:_FAINT_SPLITS])
    moment = replace(moment, pointed=parts.pointed_at(sheet.view.pointer, pointable, viewport))
    size = marker_size(len(parts.points), viewport.screen.magnification)
    shapes = cells.splits(parts, split, viewport) + cells.highlights(parts, moment, size, viewport)
    traces = sheet.memo(point_traces, parts.points, size)
    drawn = plane_figure(viewport, sheet.axis_titles, traces, [], shapes + more(viewport, size))
    drawn["layout"]["annotations"] = sheet.memo(overlays.coordinate_labels, parts.points, size)
    sheet.draw(name, drawn | {"targets": {"anywhere": True}}, movable=viewport)
    return moment


def _faint_splits(parts: Partition, viewport: Viewport) -> list[overlays.Shape]:
    return cells.splits(parts, parts.rows[:_FAINT_SPLITS], viewport, faint=True)


def _paths(parts: Partition, nodes: Iterable[Node]) -> Iterator[list[Node]]:
    return (parts.tree.path_to(node.index) for node in nodes)


def _fixed_layout(parts: Partition, found: Search, screen: Screen) -> set[Node] | None:
    """The whole tree, or else all that the search will touch, so that nothing moves as it goes."""
    for nodes in (parts.nodes, (step.node for step in found.steps)):
        opened, fits = unfold(_paths(parts, nodes), screen)
        if fits:
            return opened
    return None


def _following(parts: Partition, found: Search, at: int, screen: Screen) -> set[Node]:
    """The way to the current node, and as much as fits of what the search did just before."""
    return unfold(_paths(parts, (step.node for step in reversed(found.steps[:at]))), screen)[0]


def _on_the_scene(page: Callable[[Sheet, Partition], None]) -> Callable[[Sheet], None]:
    def compose(sheet: Sheet) -> None:
        if len(sheet.scene.points):
            page(sheet, sheet.memo(partition, sheet.scene.points, sheet.settings.standardize))
        else:
            sheet.write_hint(sheet.say("tree.empty"))

    return compose


PAGES = {"build": _on_the_scene(_build), "search": _on_the_scene(_search), "cost": _cost}

"""The playground: place points, pick k and p, and see what the neighbours decide."""

import numpy as np

from knn_app.analysis.playground import Results, study
from knn_app.analysis.stepping import Partition
from knn_app.analysis.voronoi import Voronoi, voronoi
from knn_app.figures import cells, overlays
from knn_app.figures.base import Figure
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.regions import region_image
from knn_app.figures.style import marker_size
from knn_app.figures.voronoi import voronoi_image
from knn_app.memo import memo
from knn_app.pages import projection
from knn_app.pages.frame import Frame
from knn_app.pages.offer import offer
from knn_app.pages.toolbar import toolbar
from knn_app.pages.vote import tell_vote
from knn_app.scene.viewport import Viewport
from knn_app.wording.playground import caption


def compose(frame: Frame) -> None:
    if frame.scene.probe:
        projection.compose(frame)
        return
    scene, workspace, viewport = frame.scene, frame.workspace, frame.view.viewport("playground")
    mapper = frame.mapper("playground")
    results = study(scene, viewport, workspace.view.live, mapper, frame.task("mistakes"))
    if viewport:
        frame.draw(
            "playground", _figure(frame, results, viewport), movable=viewport, k=frame.settings.k
        )
    vote = tell_vote(frame, results.votes[scene.active]) if results.votes else None
    frame.write(
        "playground",
        toolbar=toolbar(frame),
        caption=caption(scene, results, frame.axis_titles, frame.say),
        tree_height=results.tree.tree.height if results.tree else scene.settings.depth,
        vote=vote,
        offer=offer(frame),
    )


def _figure(frame: Frame, results: Results, viewport: Viewport) -> Figure:
    """A part that has not changed is the same object as in the last frame."""
    scene, settings = frame.scene, frame.settings
    size, shapes = marker_size(_crowd(frame), viewport.screen.magnification), []
    if frame.view.snap:
        shapes += memo(overlays.whole_number_grid, viewport)
    if results.tree:
        shapes += memo(_splits, results.tree, viewport)
    if settings.mistakes and results.mistakes is not None:
        shapes += overlays.mistake_rings(scene.points, results.mistakes, size, viewport.pixel)
    for index, query in enumerate(scene.queries):
        vote, active = results.votes[index] if results.votes else None, index == scene.active
        if vote and settings.circle:
            radii = tuple(float(vote.distances[-1]) * each for each in results.spread)
            ball = memo(overlays.ball, query, radii, settings.p, active)
            shapes += [overlays.halo(ball), ball] if active else [ball]
            shapes += overlays.neighbor_lines(query, scene.points[vote.rows])
        # With regions and circle off, the picture keeps the answer back for the class to guess.
        winner = vote.winner if vote and (settings.regions or settings.circle) else None
        shapes.append(overlays.star(query, winner, size, active))
    images = [memo(region_image, results.map)] if results.map else []
    if settings.voronoi and len(scene.points):
        images.append(memo(voronoi_image, _cells(frame, viewport)))
    # The browser shows a dragged point at the pointer, so Plotly need not redraw the others.
    lifted = frame.workspace.pen.lifted
    points, lifted_row = (lifted.among, lifted.row) if lifted else (scene.points, -1)
    traces = memo(point_traces, points, size, 1, None, lifted_row)
    drawn = plane_figure(viewport, frame.axis_titles, traces, images, shapes)
    # A worked example is checked by hand, so its points show their coordinates.
    place = frame.workspace.place
    unmarked = place and not (place.step.goals or place.step.marks or place.step.marks_after)
    worked = settings.data in ("four-points", "six-points") or unmarked
    drawn["layout"]["annotations"] = (
        memo(overlays.coordinate_labels, scene.points, size) if worked else []
    )
    return drawn


def _crowd(frame: Frame) -> int:
    """How many points share the picture. A lesson's close-up has room for larger markers."""
    place, X = frame.workspace.place, frame.scene.points.X
    if not (place and (window := place.step.window)):
        return len(X)
    return int(
        (abs(X - window.centre) <= np.multiply(window.size, window.stretch) / 2).all(1).sum()
    )


def _cells(frame: Frame, viewport: Viewport) -> Voronoi:
    """Dragging k or the query moves no wall, so the sharp cells then stay."""
    question = frame.scene.points, frame.settings.p, frame.settings.standardize, viewport
    drafts = frame.view.live and not memo.knows(voronoi, *question, False)
    return memo(voronoi, *question, drafts)


def _splits(parts: Partition, viewport: Viewport) -> list[overlays.Shape]:
    return cells.splits(parts, parts.rows, viewport)

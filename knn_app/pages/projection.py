"""The playground with more than two features: a query's true neighbours, seen from one side."""

from typing import Any

import numpy as np

from knn_app.analysis.projection import Nearby, nearby
from knn_app.figures import overlays
from knn_app.figures.colours import INK
from knn_app.figures.plane import plane_figure, point_traces
from knn_app.figures.style import marker_size
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.pages.offer import offer
from knn_app.pages.vote import tell_vote
from knn_app.scene.viewport import Viewport
from knn_app.wording import features as wording

_LISTED_SHARES, _MOST_RINGS = 5, 200


def compose(frame: Frame) -> None:
    scene, found = frame.scene, memo(nearby, frame.scene)
    if viewport := frame.view.viewport("playground"):
        _draw(frame, found, viewport)
    frame.write(
        "projection",
        caption=wording.in_the_projection(scene, found, frame.say),
        vote=tell_vote(frame, found.vote),
        offer=offer(frame),
        classes=np.unique(scene.points.y).tolist(),
        **_shares(found, frame.view.pointer),
    )


def _draw(frame: Frame, found: Nearby, viewport: Viewport) -> None:
    scene, query = frame.scene, frame.scene.queries[0]
    size = marker_size(len(scene.points), viewport.screen.magnification)
    neighbors, shapes = scene.points[found.rows], []
    if scene.settings.circle:
        ringed = neighbors.X if len(neighbors) <= _MOST_RINGS else neighbors.X[:0]
        shapes += overlays.neighbor_lines(query, neighbors)
        shapes += overlays.rings(
            "neighbours", ringed, size, viewport.pixel, {"color": INK, "width": 1.5}
        )
    winner = found.vote.winner if scene.settings.circle else None
    shapes.append(overlays.star(query, winner, size, active=True))
    traces = memo(point_traces, scene.points, size, 0.75)
    drawn = plane_figure(viewport, frame.axis_titles, traces, [], shapes)
    frame.draw("playground", drawn, movable=viewport, k=scene.settings.k)


def _shares(found: Nearby, pointer: object) -> dict[str, Any]:
    """For the neighbour that is pointed at, or else for all of them. The largest come first."""
    rows = found.rows.tolist()
    shares = found.shares[rows.index(pointer)] if pointer in rows else found.mean_shares
    order = np.argsort(-shares, kind="stable")
    listed = order if len(order) <= _LISTED_SHARES + 1 else order[:_LISTED_SHARES]
    return {
        "pointed": pointer if pointer in rows else None,
        "shares": list(zip(listed.tolist(), shares[listed].tolist(), strict=True)),
        "unlisted": len(order) - len(listed),
        "rest": min(1.0, float(shares[order[len(listed) :]].sum())),
    }

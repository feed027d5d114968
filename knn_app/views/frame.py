"""Everything that the playground's canvas shows, worked out from a workspace. No Streamlit."""

from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from knn_app.analysis import Analyst, Memo, Results
from knn_app.figures.plane import plane_figure
from knn_app.figures.style import LOOKS
from knn_app.links import write_link
from knn_app.scene import Scene
from knn_app.settings import MAX_CLASSES
from knn_app.text import Catalogue, catalogue
from knn_app.viewport import Viewport, Window
from knn_app.views import wording
from knn_app.workspace import Workspace

_LISTED_NEIGHBORS = 50
_ZOOM_IN, _ZOOM_OUT = 1000, 8  # how far the view may be from one that fits the data

_templates = Environment(
    loader=PackageLoader("knn_app.views"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"looks": LOOKS, "log": np.log}
_templates.filters |= {"rounded": wording.rounded, "exactly": wording.exactly}


class FrameMaker:
    """Makes one visitor's frames. A frame has named parts; only those that change are sent."""

    def __init__(self) -> None:
        self._analyst = Analyst()
        self._memo = Memo()

    def make(self, workspace: Workspace) -> dict[str, Any]:
        scene, viewport = workspace.scene, workspace.viewport
        say = catalogue(scene.settings.lang)
        results = self._analyst.study(scene, viewport, workspace.live)
        parts: dict[str, Any] = {
            "html": _html(workspace, results, say),
            "about": {
                "k": scene.settings.k,
                "points": len(scene.points),
                "queries": scene.queries,
                "active": scene.active,
                "names": scene.dataset.class_names,
                "edited": scene.edited,
                "address": write_link(scene, workspace.usual_lang),
            },
        }
        if viewport:
            figure = plane_figure(scene, results, viewport, say, self._memo)
            fitted = Viewport(Window.around(scene), viewport.screen).unit
            parts |= {
                "data": figure["data"],
                "images": figure["layout"].pop("images"),
                "layout": figure["layout"],
                "view": {
                    "centre": viewport.window.centre,
                    "unit": viewport.unit,
                    "limits": [fitted / _ZOOM_IN, fitted * _ZOOM_OUT],
                },
            }
        return parts


def _html(workspace: Workspace, results: Results, say: Catalogue) -> str:
    scene = workspace.scene
    sizes = np.bincount(scene.points.y, minlength=len(scene.dataset.named_classes)).tolist()
    return _templates.get_template("playground.html").render(
        say=say,
        scene=scene,
        settings=scene.settings,
        names=scene.dataset.class_names,
        titles=wording.class_titles(scene, say),
        n=len(scene.points),
        class_sizes=sizes,
        can_add_class=len(sizes) < MAX_CLASSES,
        can_undo=bool(workspace.past),
        can_redo=bool(workspace.future),
        notices=wording.notices(workspace.notices, say),
        caption=wording.caption(scene, results, say),
        tree_height=results.tree.height if results.tree else scene.settings.depth,
        vote=_vote(scene, results, say) if results.votes else None,
    )


def _vote(scene: Scene, results: Results, say: Catalogue) -> dict[str, Any]:
    vote = results.votes[scene.active]
    k, total = len(vote.rows), sum(vote.tally.values())
    ranks = [*range(min(k - 1, _LISTED_NEIGHBORS)), k - 1]
    return {
        "winner": vote.winner,
        "tied": bool(vote.tied),
        "verdict": wording.verdict(scene, vote, say),
        "tally": [(label, votes, votes / total) for label, votes in vote.tally.items()],
        "neighbors": [
            (
                rank + 1,
                vote.rows[rank] + 1,
                vote.labels[rank],
                vote.distances[rank],
                vote.weights[rank],
            )
            for rank in ranks
        ],
        "unlisted": k - len(ranks),
    }

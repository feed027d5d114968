"""Everything that the canvas shows, worked out from a workspace. No Streamlit."""

from collections.abc import Callable
from typing import Any

from knn_app.analysis.memo import Memo
from knn_app.keepsake import UNEDITED, pack_points
from knn_app.links import write_link
from knn_app.views import choosing, kdtree, playground
from knn_app.views.sheet import Report, Sheet
from knn_app.workspace import Workspace

_PAGES: dict[str, Callable[[Sheet], None]] = {
    "playground": playground.compose,
    **choosing.PAGES,
    **kdtree.PAGES,
}


class FrameMaker:
    """Makes one visitor's frames. A frame has named parts; only those that change are sent."""

    def __init__(self) -> None:
        self._memo = Memo()

    def make(
        self, workspace: Workspace, report: Report = lambda task, done: None
    ) -> dict[str, Any]:
        scene, kept = workspace.scene, workspace.worth_keeping
        sheet = Sheet(workspace, self._memo, report)
        _PAGES[scene.settings.page](sheet)
        return sheet.parts | {
            "about": {
                "k": scene.settings.k,
                "points": sheet.training_points,
                "queries": scene.queries,
                "active": scene.active,
                "names": scene.dataset.class_names,
                "figures": sheet.figures,
                "links": [write_link(each, workspace.usual_lang) for each in kept],
            },
            "drawings": [
                self._memo(pack_points, each.points) if each.edited else UNEDITED for each in kept
            ],
        }

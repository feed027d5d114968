"""The line that compares the two features on screen with all of a table's, and offers them."""

from typing import Any

from knn_app.analysis.features import compare_features
from knn_app.memo import memo
from knn_app.pages.frame import Frame
from knn_app.wording import features as wording


def offer(frame: Frame, suggest: bool = False) -> dict[str, Any] | None:
    """During a drag the last comparison stays. It names its own k."""
    source = frame.scene.dataset.source
    if not (source and frame.workspace.shows("features")):
        return None
    if not frame.view.live:
        frame.carried.comparison = memo(compare_features, source, frame.settings, suggest)
    if not (found := frame.carried.comparison):
        return None
    return {"found": found, "sentence": wording.comparison(found, frame.scene, frame.say)}

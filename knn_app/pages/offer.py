"""The line that compares the two features on screen with all of a table's, and offers them."""

from typing import Any

from knn_app.analysis.features import compare_features
from knn_app.pages.frame import Frame
from knn_app.wording import features as wording


def offer(frame: Frame, suggest: bool = False) -> dict[str, Any] | None:
    """During a drag the last comparison stays. It names its own k."""
    source, memo = frame.scene.dataset.source, frame.memo.within("offer")
    if not (source and frame.workspace.shows("features")):
        return None
    if frame.view.live:
        found = memo.latest(compare_features)
    else:
        found = memo(compare_features, source, frame.settings, suggest, memo=memo)
    if not found:
        return None
    return {"found": found, "sentence": wording.comparison(found, frame.scene, frame.say)}

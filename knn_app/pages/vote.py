"""One query's vote, for the panel beside a plot."""

from typing import Any

import numpy as np

from knn_app.pages.frame import Frame
from knn_app.wording.vote import class_titles, verdict
from knn_core import Explanation

_LISTED_NEIGHBORS = 50


def tell_vote(frame: Frame, vote: Explanation) -> dict[str, Any]:
    """The panel, for a page whose main result it is, so that a screen reader is told too."""
    panel, name = vote_panel(frame, vote), class_titles(frame.scene, frame.say)[vote.winner]
    frame.result = frame.say("vote.said", k=frame.settings.k, name=name, verdict=panel["verdict"])
    return panel


def vote_panel(frame: Frame, vote: Explanation) -> dict[str, Any]:
    k, total = len(vote.rows), sum(vote.tally.values())
    ranks = first_and_last(k, _LISTED_NEIGHBORS)
    numbers = frame.scene.rows_of(vote.rows) + 1
    columns = np.arange(1, k + 1), numbers, vote.labels, vote.distances, vote.weights
    return {
        "winner": vote.winner,
        "tied": bool(vote.tied),
        "verdict": verdict(frame.scene, vote, frame.say),
        "tally": [(label, votes, votes / total) for label, votes in vote.tally.items()],
        "neighbors": list(zip(*(each[ranks].tolist() for each in columns), strict=True)),
        "unlisted": k - len(ranks),
    }


def first_and_last(count: int, first: int) -> list[int]:
    """The ranks, from 0, that a short list shows."""
    return [*range(min(count - 1, first)), count - 1] if count else []

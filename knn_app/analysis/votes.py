"""What settled a vote."""

from typing import NamedTuple

import numpy as np

from knn_app.analysis.models import scaling_of
from knn_app.scene.scene import Scene
from knn_core import Explanation, minkowski
from knn_core.arrays import Ints


class Reasons(NamedTuple):
    """Each part is empty where it played no role."""

    exact: int  # neighbours at distance 0, which take all the weight
    reach: float  # the distance that parts the neighbours from all other points
    outcome: str | None
    share: float  # the winner's, of the vote
    tie_break: str | None
    decider: int  # the row of the winner's nearest point
    left_out: str | None  # why points as near as the last neighbour had no vote


def reasons(scene: Scene, vote: Explanation) -> Reasons:
    weighted = scene.settings.weights == "distance"
    exact = int(np.sum(vote.distances == 0)) if weighted else 0
    clear = not vote.tied and not len(vote.equally_near) and vote.distances[0] > 0
    return Reasons(
        exact=exact,
        reach=float(vote.distances[-1]) if clear else 0,
        outcome=_outcome(vote, weighted, exact),
        share=vote.tally[vote.winner] / sum(vote.tally.values()),
        tie_break=_tie_break(vote, scene.settings.ties) if vote.tied else None,
        decider=int(vote.rows[np.argmax(vote.labels == vote.winner)]),
        left_out=_why_left_out(scene, vote) if len(vote.equally_near) else None,
    )


def always_tied(sizes: Ints, k: int) -> bool:
    """Whether any k voters from classes of these sizes tie: two largest classes stay whole."""
    return bool(np.sum(sizes == sizes.max()) - (sizes.sum() - k) >= 2)


def _outcome(vote: Explanation, weighted: bool, exact: int) -> str | None:
    unanimous = (vote.labels == vote.winner).all()
    if vote.tied:
        return "tie_weighted" if weighted else "tie"
    if not weighted or len(vote.rows) == 1:
        return "unanimous" if unanimous else "majority"
    return None if exact else "weighted"


def _tie_break(vote: Explanation, ties: str) -> str:
    if ties == "first":
        return "by_order"
    winners = vote.labels == vote.winner
    rivals = np.isin(vote.labels, vote.tied) & ~winners
    lead = vote.distances[rivals].min() - vote.distances[winners].min()
    return "by_nearest" if lead > vote.rounding else "by_rounding" if lead else "by_row"


def _why_left_out(scene: Scene, vote: Explanation) -> str:
    scaling = scaling_of(scene.voters, scene.settings.standardize)
    query = scaling.apply(np.array(scene.query))
    left_out = scaling.apply(scene.voters.features[vote.equally_near])
    distances = minkowski(left_out, query, scene.settings.p)
    return "rounding" if np.any(distances > vote.distances[-1]) else "lower_row"

"""Why a query got its class."""

import numpy as np

from knn_app.analysis.votes import Reasons, reasons
from knn_app.problems import abridged
from knn_app.scene.scene import Scene
from knn_app.settings import MEASURED
from knn_app.text import Catalogue
from knn_app.text.numbers import Precision, percent, rounded
from knn_core import Explanation


def verdict(scene: Scene, vote: Explanation, say: Catalogue) -> str:
    """Why the query got its class, and how any tie was settled."""
    why, names, sentences = reasons(scene, vote), class_titles(scene, say), []
    if why.exact:
        sentences.append(say("vote.exact", count=why.exact))
    elif why.reach:
        key = "vote.reach_scaled" if scene.settings.standardize else "vote.reach"
        sentences.append(say(key, count=len(vote.rows), radius=rounded(why.reach)))
    sentences += _outcome(scene, vote, why, say)
    if count := len(vote.equally_near):
        row, rule = vote.equally_near[0], say(f"vote.{why.left_out}")
        name = names[scene.voters.y[row]]
        point = _point(scene, row, why.left_out == "lower_row", say)
        sentences.append(say("vote.left_out", count=count, point=point, name=name, why=rule))
    return say("words.space").join(sentences)


def _point(scene: Scene, row: int, numbered: bool, say: Catalogue) -> str:
    """A point goes by its coordinates. Its number matters only where order settles a tie."""
    if scene.probe:
        return say("vote.by_number", number=scene.rows_of(np.array(row)) + 1)
    place = Precision.of(scene.points.X).point(scene.points.X[row])
    return say("vote.numbered", point=place, number=row + 1) if numbered else place


def _outcome(scene: Scene, vote: Explanation, why: Reasons, say: Catalogue) -> list[str]:
    names = class_titles(scene, say)
    key, name, votes = f"vote.{why.outcome}", names[vote.winner], round(vote.tally[vote.winner])
    if why.tie_break:
        tied = say.list([names[label] for label in vote.tied])
        point = _point(scene, why.decider, why.tie_break == "by_row", say)
        return [
            say(key, names=tied, count=votes),
            say(f"vote.{why.tie_break}", name=name, point=point),
        ]
    values = {"name": name, "votes": votes, "count": len(vote.rows), "share": percent(why.share)}
    return [say(key, **values)] if why.outcome else []


def class_names(scene: Scene, say: Catalogue) -> tuple[str, ...]:
    """The built-in species are translated. A visitor's own names never are."""
    names, known = scene.dataset.class_names, say.entries if scene.settings.data in MEASURED else {}
    return tuple(known.get(f"name.{name}", name) for name in names)


def class_titles(scene: Scene, say: Catalogue) -> list[str]:
    """Each class as a sentence names it: "Gentoo", but "Class B"."""
    names = class_names(scene, say)
    return [
        abridged(name, 40) if len(name) > 2 else say("words.class", name=name) for name in names
    ]


def column_title(name: str, scene: Scene, say: Catalogue) -> str:
    """Like the classes, the built-in columns are translated."""
    known = say.entries if scene.settings.data in MEASURED else {}
    return known.get(f"axis.{name}") or abridged(name, 50)


def axis_titles(scene: Scene, say: Catalogue) -> list[str]:
    if components := scene.dataset.components:
        return [
            say("features.component", number=number, share=percent(share))
            for number, share in enumerate(components.shares.tolist(), start=1)
        ]
    return [column_title(name, scene, say) for name in scene.dataset.axes]

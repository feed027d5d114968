"""Why a query got its class."""

import numpy as np

from knn_app.analysis.models import scaling_of
from knn_app.problems import abridged
from knn_app.scene.scene import Scene
from knn_app.settings import MEASURED
from knn_app.text import Catalogue
from knn_app.text.numbers import percent, rounded
from knn_core import Explanation, minkowski


def verdict(scene: Scene, vote: Explanation, say: Catalogue) -> str:
    """Why the query got its class, and how any tie was settled."""
    names, weighted = class_titles(scene, say), scene.settings.weights == "distance"
    k, votes = len(vote.rows), vote.tally[vote.winner]
    query, sentences = scene.queries[scene.active], []
    if weighted and vote.distances[0] == 0:
        sentences.append(say("vote.exact", count=int(np.sum(vote.distances == 0))))
    if vote.tied:
        tied = say.list([names[label] for label in vote.tied])
        key = "vote.tie_weighted" if weighted else "vote.tie"
        sentences += [say(key, names=tied, count=round(votes)), _tie_break(scene, vote, say)]
    elif not weighted or k == 1:
        key = "vote.unanimous" if votes == k or k == 1 else "vote.majority"
        sentences.append(say(key, name=names[vote.winner], votes=round(votes), count=k))
    elif not sentences:
        share = percent(votes / sum(vote.tally.values()))
        sentences.append(say("vote.weighted", name=names[vote.winner], share=share))
    if not vote.tied and not len(vote.equally_near) and vote.distances[0] > 0:
        key = "vote.reach_scaled" if scene.settings.standardize else "vote.reach"
        sentences.insert(0, say(key, count=k, radius=rounded(vote.distances[-1])))
    if count := len(vote.equally_near):
        row = vote.equally_near[0]
        name = names[scene.points.y[row]]
        scaling = scaling_of(scene.points, scene.settings.standardize)
        ends = scaling.apply(np.array([scene.points.X[row], query]))
        rounded_out = minkowski(ends[0], ends[1], scene.settings.p) > vote.distances[-1]
        why = say("vote.rounding" if rounded_out else "vote.lower_row")
        sentences.append(say("vote.left_out", count=count, point=row + 1, name=name, why=why))
    return say("words.space").join(sentences)


def _tie_break(scene: Scene, vote: Explanation, say: Catalogue) -> str:
    name = class_titles(scene, say)[vote.winner]
    if scene.settings.ties == "first":
        return say("vote.by_order", name=name)
    decider = np.argmax(vote.labels == vote.winner)
    rivals = np.isin(vote.labels, vote.tied) & (vote.labels != vote.winner)
    lead, point = vote.distances[rivals].min() - vote.distances[decider], vote.rows[decider] + 1
    if lead > vote.rounding:
        return say("vote.by_nearest", name=name, point=point)
    return say("vote.by_rounding" if lead else "vote.by_row", point=point)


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

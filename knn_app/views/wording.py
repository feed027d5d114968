"""The sentences that go with the picture. Each is computed from the data, so it is true of it."""

import math

import numpy as np

from knn_app.analysis import Results
from knn_app.links import Ignored
from knn_app.scene import Scene
from knn_app.settings import RECIPE, Choice, Number, spell
from knn_app.text import Catalogue
from knn_core import Explanation

_MOST_NOTICES = 4


def class_titles(scene: Scene, say: Catalogue) -> list[str]:
    """Each class as a sentence names it: "Gentoo", but "Class B"."""
    names = scene.dataset.class_names
    return [name if len(name) > 2 else say("words.class", name=name) for name in names]


def caption(scene: Scene, results: Results, say: Catalogue) -> str:
    """What to notice in the picture as a whole."""
    k, n = scene.settings.k, len(scene.points)
    sentences = [say("caption.too_few", k=k, n=n)] if k > n > 1 else []
    sentences.append(_main_point(scene, results, say))
    if results.map and 0.001 <= results.map.tied_share < 1:
        sentences.append(say("caption.tied", share=percent(results.map.tied_share)))
    if results.map and results.map.coarse:
        sentences.append(say("caption.coarse"))
    return say("words.space").join(sentences)


def _main_point(scene: Scene, results: Results, say: Catalogue) -> str:
    X, y, n = scene.points.X, scene.points.y, len(scene.points)
    k, weighted = min(scene.settings.k, n), scene.settings.weights == "distance"
    if n < 2:
        return say("caption.one_point" if n else "caption.empty")
    vote = results.votes[0]
    winner = class_titles(scene, say)[vote.winner]
    if (y == y[0]).all():
        return say("caption.one_class", name=winner)
    if (X[0] == X).all():
        return say("caption.identical", n=n)
    if k == n and not weighted:
        return say("caption.everyone_tied" if vote.tied else "caption.everyone", name=winner)
    if results.mistakes is None:
        return say("caption.uncounted", k=k, n=n)
    if wrong := len(results.mistakes):
        twins = k == 1 or weighted  # then only a point in the same place can outvote another
        key = "caption.twins" if twins else "caption.mistakes"
        return say(key, k=k, n=n, count=wrong, share=percent(wrong / n))
    key = "memorised" if k == 1 else "weighted" if weighted else "perfect"
    return say(f"caption.{key}", k=k, n=n)


def verdict(scene: Scene, vote: Explanation, say: Catalogue) -> str:
    """Why the query got its class, and how any tie was settled."""
    names, weighted = class_titles(scene, say), scene.settings.weights == "distance"
    k, votes = len(vote.rows), vote.tally[vote.winner]
    sentences = []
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
        sentences.insert(0, say("vote.reach", count=k, radius=rounded(vote.distances[-1])))
    if count := len(vote.equally_near):
        row = vote.equally_near[0]
        name = names[scene.points.y[row]]
        sentences.append(say("vote.left_out", count=count, point=row + 1, name=name))
    return say("words.space").join(sentences)


def _tie_break(scene: Scene, vote: Explanation, say: Catalogue) -> str:
    name = class_titles(scene, say)[vote.winner]
    if scene.settings.ties == "first":
        return say("vote.by_order", name=name)
    decider = np.argmax(vote.labels == vote.winner)
    rivals = np.isin(vote.labels, vote.tied) & (vote.labels != vote.winner)
    level = vote.distances[rivals].min() == vote.distances[decider]
    key = "vote.by_row" if level else "vote.by_nearest"
    return say(key, name=name, point=vote.rows[decider] + 1)


def notices(items: list[Ignored | str], say: Catalogue) -> list[str]:
    lines = [
        say(item) if isinstance(item, str) else _ignored(item, say)
        for item in items[:_MOST_NOTICES]
    ]
    if len(items) > _MOST_NOTICES:
        lines.append(say("notice.more", count=len(items) - _MOST_NOTICES))
    return lines


def _ignored(item: Ignored, say: Catalogue) -> str:
    match item.expected:
        case Number(low, high, whole):
            key = "only" if low == high else "whole" if whole else "number"
            reason = say(f"notice.{key}", low=exactly(low), high=exactly(high))
        case Choice(options):
            reason = say("notice.choice", options=", ".join(options))
        case None if item.name in RECIPE:
            reason = say("notice.not_generated")
        case None:
            reason = say("notice.query" if item.name == "query" else "notice.unknown")
        case _:
            reason = say("notice.switch")
    name, text = (part if len(part) <= 40 else part[:39] + "…" for part in (item.name, item.text))
    return say("notice.ignored", name=name, text=text, reason=reason)


def exactly(value: float) -> str:
    return "∞" if value == math.inf else spell(value)


def rounded(value: float, decimals: int = 3) -> str:
    """A fixed number of decimals, unless that would hide a small number or pad a huge one."""
    plain = value == 0 or 10.0 ** (1 - decimals) <= abs(value) < 1e5
    return (f"{value:.{decimals}f}" if plain else f"{value:.{decimals - 1}g}").replace("-", "−")


def percent(share: float) -> str:
    """Whole percents, with a decimal where rounding would make it look like none or all."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"

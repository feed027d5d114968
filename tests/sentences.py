"""Read a page's sentences back into their names and values, and work their figures out afresh."""

import re
from functools import cache
from html import unescape
from types import SimpleNamespace

import numpy as np
from scipy.spatial.distance import cdist

from knn_app.text import catalogue
from knn_core import hold_out, stratified_folds

_NUMBERS = {"k", "n", "count", "best", "votes", "fold", "last", "classes"}


@cache
def _patterns(sections):
    def pattern(text):
        seen, pieces = set(), re.split(r"\{(\w+)\}", text)
        for i, name in enumerate(pieces):
            value = r"\d+" if name in _NUMBERS else r"(?:(?!\. ).)+?"
            field = f"(?P={name})" if name in seen else f"(?P<{name}>{value})"
            pieces[i] = field if i % 2 else re.escape(name)
            seen.add(name)
        return re.compile("".join(pieces) + "(?: |$)")

    return {
        key: pattern(text)
        for key, text in catalogue("en").entries.items()
        if key.startswith(sections) and text.endswith(".")
    }


def read(text, *sections):
    """{name: values} for each sentence. Text that is not in the catalogue is an error."""
    found, text = {}, text.strip()
    while text:
        matches = [(key, m) for key, each in _patterns(sections).items() if (m := each.match(text))]
        assert matches, text
        key, match = max(matches, key=lambda pair: (pair[1].end(), len(pair[1].re.pattern)))
        values = {n: int(v) if n in _NUMBERS else v for n, v in match.groupdict().items()}
        found[key.removesuffix("_one")] = SimpleNamespace(**{"count": 1} | values)
        text = text[match.end() :]
    return found


def names_in(*sections):
    return {key.removesuffix("_one") for key in _patterns(sections)}


def plain(html):
    return " ".join(unescape(re.sub("<.*?>", "", html, flags=re.S)).split())


def readings(frame, name):
    """The figures beside each panel: the large one, and any small one."""
    boxes = re.findall(f'data-reading="{name}">(.*?)</div>', frame["html"], re.S)
    return [re.findall(r"[<\d.]+%|–", plain(box)) for box in boxes]


def share(text):
    return float(text.strip("<>%")) / 100


def says(text, value):
    """Whether a percentage is this value, to the digits that it has."""
    step = 0.001 if "." in text else 0.01
    return abs(share(text) - value) <= step * (1 if text[0] in "<>" else 0.5) + 1e-9


def distances(X, queries, rules):
    scale = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1) if rules.standardize else 1
    metric = {"metric": "chebyshev"} if rules.p == np.inf else {"metric": "minkowski", "p": rules.p}
    return cdist(np.asarray(queries) / scale, X / scale, **metric)


def elections(X, y, queries, rules, ks=None):
    """(queries, ks): the winner at every k, and whether it was tied, by the documented rules."""
    table = distances(X, queries, rules)
    rows = table.argsort(axis=1, kind="stable")[:, :ks]
    near, voters = np.take_along_axis(table, rows, axis=1), y[rows][..., None] == np.unique(y)
    weights = np.ones_like(near)
    if rules.weights == "distance":
        weights = np.where(near[:, :1] == 0, near == 0, 1 / np.where(near == 0, 1, near))
    tally = (voters * weights[..., None]).cumsum(axis=1)
    leaders = tally > tally.max(axis=2, keepdims=True) * (1 - 1e-11)
    turn = voters.argmax(axis=1)[:, None] if rules.ties == "nearest" else np.unique(y)
    return np.unique(y)[np.where(leaders, turn, 10**6).argmin(axis=2)], leaders.sum(axis=2) > 1


def cross_validate(X, y, rules, folds):
    """Each point's fold; (points, ks) misses and ties; the mean error and its standard error."""
    fold_of = np.arange(len(y)) if folds == "loo" else stratified_folds(y, int(folds))
    ks, rates = len(y) - np.bincount(fold_of).max(), []
    wrong, tied = np.empty((2, len(y), ks), bool)
    for fold in np.unique(fold_of):
        held = fold_of == fold
        winners, tied[held] = elections(X[~held], y[~held], X[held], rules, ks)
        wrong[held] = winners != y[held, None]
        rates.append(wrong[held].mean(axis=0))
    error, spread = np.mean(rates, axis=0), np.std(rates, axis=0, ddof=1) / len(rates) ** 0.5
    return SimpleNamespace(
        fold_of=fold_of, wrong=wrong, tied=tied, error=error.round(12), spread=spread
    )


def training_points(scene):
    X, y = scene.points.X, scene.points.y
    held = hold_out(y) & scene.settings.holdout & (scene.population is None)
    return X[~held], y[~held]

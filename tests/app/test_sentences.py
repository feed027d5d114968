"""Every kind of sentence, against the figures and the picture beside it, worked out afresh."""

import json
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from frames import FrameMaker, buttons, figure, frame_of, lines, picture, send, text, workspace_of
from scipy.stats import binomtest, mode
from sentences import (
    cross_validate,
    distances,
    elections,
    names_in,
    plain,
    read,
    readings,
    says,
    share,
    training_points,
)

from knn_app.analysis.tuning import GRID_P
from knn_app.figures.regions import BORDER, HATCH
from knn_app.figures.style import LOOKS
from knn_app.scene.datasets import Points
from knn_app.text import catalogue
from knn_core import SHAPES
from knn_core.selection import bootstrap

TWO_GROUPS = (
    np.random.default_rng(1).normal(0, 0.4, (20, 2)) + np.repeat([(-2, 0), (2, 0)], 10, axis=0),
    np.repeat([0, 1], 10),
)
SMALL = {"width": 100, "height": 100, "density": 0.3}  # for pictures that are not looked at
# Staggered rows: a point's own row is nearest at p = 1, and the next row at a large p.
STRIPES = (
    [(1.5 * i + 0.75 * (row % 2), row) for row in range(8) for i in range(8)]
    + np.random.default_rng(0).normal(0, 1e-3, (64, 2)),
    np.repeat(np.arange(8) % 2, 8),
)
ROW = [(x, 0) for x in range(7)]
# What chance seldom draws.
RARE = [
    ((), {"data": "blank"}),
    (([(1, 1)], [1]), {"holdout": 1}),
    (([(1, 1), (2, 2)], [1, 1]), {}),
    (([(1, 1), (2, 2)], [0, 1]), {"holdout": 1, "k": 1}),
    (([(1, 1)] * 4, [0, 1, 1, 1]), {"k": 2}),
    (([(1, 1)] * 4, [0, 1, 1, 1]), {"k": 4, "weights": "distance"}),
    (([(0.1, 0), (0.3, 0)], [0, 1]), {"k": 2, "query": "0.2,0"}),
    (([(0.1, 0), (0.3, 0)], [0, 1]), {"k": 1, "query": "0.2,0"}),
    (([(2, 5), (4, 5)], [1, 0]), {"k": 2, "query": "3,5"}),
    (([(2, 5), (4, 5)], [1, 0]), {"k": 2, "query": "3,5", "weights": "distance"}),
    ((ROW, [0, 0, 0, 0, 0, 1, 2]), {"k": 3, "query": "2,0", "weights": "distance"}),
    ((ROW[:6], [0, 0, 1, 1, 2, 2]), {"k": 5}),
    ((), {"data": "six-points"}),
    (TWO_GROUPS, {"k": 18}),
    (TWO_GROUPS, {"k": 19}),
    (TWO_GROUPS, {"k": 20, "ties": "first"}),
    ((), {"k": 1}),
    ((), {"k": 101}),
    ((), {"k": 101, "weights": "distance"}),
    ((), {"data": "spirals", "n": 120, "k": 4}),
    ((), {"data": "blobs", "n": 100, "k": 100}),
    ((), {"data": "checkerboard", "n": 90, "seed": 5}),
]


def scene_number(seed):
    """Generated points, drawn clusters with strays, or points that share places on a lattice."""
    rng = np.random.default_rng(seed)
    n, classes = int(rng.integers(4, 26)), int(rng.integers(2, 5))
    link = {
        "p": rng.choice(["1", "2", "inf"]),
        "weights": rng.choice(["uniform", "distance"], p=[0.75, 0.25]),
        "ties": rng.choice(["nearest", "first"]),
        "folds": rng.choice(["5", "10", "loo"], p=[0.4, 0.4, 0.2]),
        "holdout": int(rng.random() < 0.3),
        "fold": rng.integers(1, 11),
        "query": ",".join(map(str, rng.integers(-2, 3, 2))),
    }
    y, points = rng.permutation(n) % classes, ()
    if seed % 4 == 0:
        points = rng.integers(-2, 3, (n, 2)), 2 * y
    elif seed % 4 == 1:
        X = rng.normal(0, 0.5, (n, 2)) + 2 * np.column_stack([np.cos(2 * y), np.sin(2 * y)])
        points = X, np.where(rng.random(n) < 0.08, 0, y)
    else:
        n = int(rng.integers(12, 80))
        link |= {"data": rng.choice(list(SHAPES)), "n": n, "seed": seed}
        link |= {"balance": rng.choice([1, 1, 0.3])}
    # On a lattice, scaling leaves equal distances to the last digit of a float.
    link["standardize"] = int(seed % 4 and link["p"] == "2" and rng.random() < 0.5)
    return points, link | {"k": rng.choice([1, 2, 3, rng.integers(1, n), n // 2, n - 1, n, n + 2])}


SCENES = RARE + [scene_number(seed) for seed in range(40)]


def shown(page, scenes=SCENES):
    """Each scene that the page can show, with its frame."""
    figures = workspace_of(page=page, data="six-points").view.screens
    screen = SMALL if page == "compare" else {"width": 358, "height": 246, "density": 1}
    for number, (points, link) in enumerate(scenes):
        workspace = workspace_of(*points, **link, mistakes=1, bayes=0)
        if page == "playground" or len(set(workspace.scene.points.y)) > 1:
            print("scene", number, link)
            send(workspace, {"op": "set", "name": "page", "value": page})
            for name in figures:
                send(workspace, {"op": "screen", "figure": name} | screen)
            yield workspace.scene, FrameMaker().make(workspace)


def title(scene, label):
    return f"Class {scene.dataset.class_names[label]}"


def listed(items):
    *head, last = map(str, items)
    return f"{', '.join(head)} and {last}" if head else last


def classes_in(frame):
    """The classes that the regions show, and whether any place is hatched."""
    pixels = np.unique(picture(frame)[0])
    return set((pixels[pixels < BORDER] // (BORDER // len(LOOKS))).tolist()), HATCH in pixels


def places_in(frame, count=600):
    """Spread evenly over the picture."""
    (left, right), (bottom, top) = (frame["layout"][f"{axis}axis"]["range"] for axis in "xy")
    steps = np.arange(count) + 0.5
    across, up = steps / count, steps * (5**0.5 - 1) / 2 % 1
    return np.column_stack([left + (right - left) * across, bottom + (top - bottom) * up])


def chance_of(wrong, best_wrong):
    """McNemar's exact test, by SciPy."""
    worse, better = int(np.sum(wrong & ~best_wrong)), int(np.sum(best_wrong & ~wrong))
    return binomtest(worse, worse + better, alternative="greater").pvalue if worse else 1


def check(sentences, truths, met):
    """Every sentence has a truth to answer to, and is true."""
    for name, values in sentences.items():
        assert truths[name](values), (name, values)
        met.add(name)


def test_the_playgrounds_caption_and_verdict():
    met = set()
    for scene, frame in shown("playground"):
        caption = read(text(frame, "caption"), "caption.")
        if not len(scene.points):
            assert list(caption) == ["caption.empty"]
            continue
        check(caption, playground_truths(scene, frame), met)
        check(read(text(frame, "verdict"), "vote."), vote_truths(scene, frame), met)
        hatched = {"caption.tied", "caption.all_tied", "caption.everyone_tied"} & set(caption)
        X, y, settings = scene.points.X, scene.points.y, scene.settings
        tied = elections(X, y, places_in(frame), settings.rules, settings.k)[1][:, -1]
        assert hatched or tied.mean() < 0.01
    elsewhere = {"empty", "uncounted", "unringed", "coarse", "lopsided"}
    assert names_in("caption.") - met == {f"caption.{name}" for name in elsewhere}
    assert names_in("vote.") - met == {"vote.waiting"}


def playground_truths(scene, frame):
    X, y, rules = scene.points.X, scene.points.y, scene.settings.rules
    n, k = len(y), min(scene.settings.k, len(y))
    by_k = elections(X, y, X, rules)[0] != y[:, None]
    wrong, rings = by_k[:, k - 1], len(lines(frame, "mistakes"))
    tied = elections(X, y, places_in(frame), rules, k)[1][:, -1]
    classes, hatched = classes_in(frame)
    has_twin = ((X[:, None] == X).all(axis=2) & (y[:, None] != y)).any(axis=1)

    def everywhere(name):
        return [title(scene, label) for label in classes] == [name]

    def counted(s):
        return (s.count, s.n) == (wrong.sum(), n) and rings == s.count

    def flawless(s):
        return s.n == n and not wrong.any() and not rings

    return {
        "caption.too_few": lambda s: (s.k, s.count) == (scene.settings.k, n) and s.k > n,
        "caption.one_point": lambda s: n == 1 and classes == {y[0]},
        "caption.one_class": lambda s: len(set(y)) == 1 and everywhere(s.name),
        "caption.identical": lambda s: k < s.n == n and not np.ptp(X, axis=0).any(),
        "caption.everyone": lambda s: k == n and everywhere(s.name) and not hatched,
        "caption.everyone_tied": lambda s: k == n and tied.all() and hatched,
        "caption.all_tied": lambda s: tied.all() and hatched,
        "caption.tied": lambda s: abs(share(s.share) - tied.mean()) < 0.04,
        "caption.memorised": lambda s: k == 1 and flawless(s),
        "caption.weighted": lambda s: flawless(s) and not by_k.any(),
        "caption.perfect": lambda s: s.k == k and flawless(s),
        "caption.mistakes": lambda s: s.k == k and counted(s) and says(s.share, wrong.mean()),
        "caption.twins": lambda s: counted(s) and has_twin[wrong].all(),
    }


def vote_truths(scene, frame):
    X, y, rules, query = scene.points.X, scene.points.y, scene.settings.rules, scene.queries[0]
    k, away = min(scene.settings.k, len(y)), distances(X, [query], rules)[0]
    order = away.argsort(kind="stable")
    rows, rest = order[:k], order[k:]
    weights = np.ones(k)
    if rules.weights == "distance":
        weights = 1 / away[rows] if away.min() else 1.0 * (away[rows] == 0)
    tally = np.bincount(y[rows], weights)
    leaders = np.flatnonzero(np.isclose(tally, tally.max(), rtol=1e-11))
    winner = elections(X, y, [query], rules, k)[0][0, -1]
    assert text(frame, "winner") == f"{title(scene, winner)} wins" + " a tie" * (len(leaders) > 1)
    table = [edit["at"] for edit in buttons(frame["html"]) if edit["op"] == "point"]
    assert table[:50] == rows[:50].tolist()
    as_near = np.sort(rest[np.isclose(away[rest], away[rows[-1]], rtol=1e-13, atol=0)])
    assert ("as near as the last" in text(frame, "verdict")) == bool(len(as_near))
    first, *rivals = sorted((rows[y[rows] == each][0] for each in leaders), key=list(rows).index)
    lead = away[rivals[0]] - away[first] if rivals else None
    names = listed([title(scene, label) for label in leaders])

    def wins(s):
        return s.name == title(scene, winner)

    def is_point(s, row, numbered=False):
        """It is named by its place, and by its number only where order decides."""
        place, number = re.fullmatch(r"\((.*?)\)(?: \(number (\d+)\))?", s.point).groups()
        written = np.array(place.replace("−", "-").split(", "), dtype=float)
        near = abs(written - X[row]) <= 0.0051 * np.where(np.ptp(X, axis=0), np.ptp(X, axis=0), 1)
        return near.all() and number == (str(row + 1) if numbered else None)

    def reach(s):
        return s.count == k and float(s.radius) == pytest.approx(away[rows[-1]], abs=6e-4)

    def left_out(s):
        rounding = (away[as_near] > away[rows[-1]]).any()
        named = s.count > 1 or (
            is_point(s, as_near[0], not rounding) and s.name == title(scene, y[as_near[0]])
        )
        return s.count == len(as_near) and named and ("rounding" in s.why) == rounding

    return {
        "vote.reach": lambda s: reach(s) and not rules.standardize,
        "vote.reach_scaled": lambda s: reach(s) and rules.standardize,
        "vote.majority": lambda s: wins(s) and (s.votes, s.count) == (tally[winner], k),
        "vote.unanimous": lambda s: s.count == k and (y[rows] == winner).all(),
        "vote.weighted": lambda s: wins(s) and says(s.share, tally[winner] / tally.sum()),
        "vote.exact": lambda s: s.count == np.sum(away[rows] == 0) == tally.sum(),
        "vote.tie": lambda s: (s.names, s.count) == (names, tally.max()),
        "vote.tie_weighted": lambda s: s.names == names and len(leaders) > 1,
        "vote.by_order": lambda s: wins(s) and winner == leaders[0],
        "vote.by_nearest": lambda s: wins(s) and is_point(s, first) and lead > 1e-12,
        "vote.by_row": lambda s: is_point(s, first, True) and first < rivals[0] and lead == 0,
        "vote.by_rounding": lambda s: is_point(s, first) and 0 < lead < 1e-12,
        "vote.left_out": left_out,
    }


class Worked:
    """The errors of a scene, by brute force."""

    def __init__(self, scene):
        self.scene, self.settings, self.rules = scene, scene.settings, scene.settings.rules
        self.X, self.y = X, y = training_points(scene)
        self.n, self.step = len(y), 2 if scene.settings.odd else 1
        self.k = max(range(1, min(scene.settings.k, len(y)) + 1, self.step))
        winners, self.tied = elections(X, y, X, self.rules)
        self.train = (winners != y[:, None]).mean(axis=0)
        self.cv = cross_validate(X, y, self.rules, scene.settings.folds)
        tried = self.cv.error[:: self.step]
        self.last, self.best = len(self.cv.error), self.step * int(tried.argmin()) + 1
        self.lowest, self.guess = tried.min(), 1 - np.bincount(y).max() / len(y)

    def chance(self, k, best):
        return chance_of(self.cv.wrong[:, k - 1], self.cv.wrong[:, best - 1])

    def quotes(self, s):
        """Whether each figure that a sentence has is the right one."""
        here = self.cv.error[min(self.k, self.last) - 1]
        rates = {"lowest": self.lowest, "guess": self.guess, "train": self.train[self.k - 1]}
        counts = {"k": self.k, "best": self.best, "n": self.n}
        counts["tried"] = "odd k" if self.settings.odd else "k"
        return all(
            says(value, (rates | {"cv": here})[name]) if name in (*rates, "cv") else True
            for name, value in vars(s).items()
        ) and all(getattr(s, name, value) == value for name, value in counts.items())

    def luck_truths(self):
        """Whether luck is rightly claimed is for test_luck.py."""
        return {
            "curve.no_signal": self.quotes,
            "curve.too_few": lambda s: self.quotes(s) and self.lowest < self.guess and s.n < 30,
        }

    def check_notes(self, frame, met, k):
        html = re.search('knn-notes">(.*?)</p>', frame["html"], re.S)[1]
        words = plain(re.sub("<button[^>]* popovertarget.*?</button>", "", html))
        words = re.sub(r"^The Bayes error is .*? new points\.", "", words)
        sizes, scene = np.bincount(self.y), self.scene
        lone = np.flatnonzero(sizes == 1)
        errors = [share(each[0]) for each in readings(frame, "cv") if each[0] != "–"]
        errors += [self.lowest] * (self.settings.page == "curve")
        truths = {
            "note.odd": lambda s: self.settings.odd and s.k == k != self.settings.k,
            "note.few": lambda s: s.n == self.n and says(s.step, 1 / self.n),
            "note.lone": lambda s: (
                s.names == listed([title(scene, label) for label in lone])
                and self.cv.wrong[np.isin(self.y, lone)].all()
            ),
            "note.fold_size": lambda s: s.count == self.last < self.n,
            "note.edited": lambda s: scene.edited and not readings(frame, "bayes"),
            "note.nothing_held": lambda s: self.settings.holdout and self.n == len(scene.points),
            "note.below_bayes": lambda s: min(errors) < scene.population.bayes_error(),
            "note.tied": lambda s: s.k == k and self.tied[:, k - 1].all() and classes_in(frame)[1],
            "note.folds_tied": lambda s: s.k == k and self.cv.tied[:, k - 1].all(),
        }
        notes = read(words, "note.")
        check(notes, truths, met)
        assert ("note.lone" in notes, "note.few" in notes) == (len(lone) > 0, self.n < 30)


def test_the_curves_caption_notes_and_answers():
    met = set()
    only_odd = [(points, link | {"odd": 1}) for points, link in SCENES[3::3]]
    for scene, frame in shown("curve", SCENES + only_odd):
        worked = Worked(scene)
        curves = {trace["name"]: trace["y"] for trace in figure(frame, "errors")["data"]}
        np.testing.assert_allclose(curves["train"], worked.train[:: worked.step], atol=1e-9)
        np.testing.assert_allclose(curves["cv"], worked.cv.error[:: worked.step], atol=1e-9)
        assert f"Use the cross-validated k = {worked.best}<" in frame["html"]
        caption = read(text(frame, "caption"), "curve.")
        check(caption, curve_truths(worked, frame), met)
        if worked.k == worked.n and worked.tied[:, -1].all():
            assert "curve.tied" in caption
        worked.check_notes(frame, met, worked.k)
        answers = re.findall('popover id="knn-\\w+"><b>.*?</b>(.*?)</div>', frame["html"])
        check(read(plain(" ".join(answers)), "why."), why_truths(worked, frame), met)
    assert names_in("curve.", "why.") - met == {"curve.empty", "curve.one_class"}
    elsewhere = {"capped", "too_many_folds", "tied", "folds_tied"}
    assert names_in("note.") - met == {f"note.{name}" for name in elsewhere}


def curve_truths(w, frame):
    k, best, cv = w.k, w.best, w.cv
    at = min(k, w.last) - 1
    within = cv.error[at] <= w.lowest + cv.spread[best - 1] + 1e-9
    lost = cv.wrong[:, at].sum() - cv.wrong[:, best - 1].sum()
    measurable = w.chance(at + 1, best) < 0.025
    rule = "nearest point" if w.rules.ties == "nearest" else "listed first"
    truths = {
        "separated": lambda s: cv.error[k - 1] == 0 and s.count == np.sum(cv.error[:: w.step] == 0),
        "lowest": lambda s: cv.error[k - 1] == w.lowest,
        "good": lambda s: within,
        "close": lambda s: not within and not measurable,
        "worse": lambda s: measurable,
        "overfit": lambda s: k < best and lost >= 3 and (cv.error[at] - w.train[at]) * w.n > 3,
        "underfit": lambda s: k > best and measurable and w.train[k - 1] > w.train[best - 1],
        "beyond": lambda s: k > w.last and readings(frame, "cv") == [["–"]],
        "everyone": lambda s: classes_in(frame) == ({np.bincount(w.y).argmax()}, False),
        "tied": lambda s: rule in s.rule and w.tied[:, k - 1].all() and classes_in(frame)[1],
        "folds_tied": lambda s: rule in s.rule and cv.tied[:, k - 1].all(),
    }
    return w.luck_truths() | {
        f"curve.{name}": lambda s, truth=truth: w.quotes(s) and truth(s)
        for name, truth in truths.items()
    }


def why_truths(w, frame):
    weighted, classes = w.rules.weights == "distance", len(set(w.y))
    errors = w.cv.error if weighted else w.train
    inner = range(w.step, len(errors) - w.step, w.step)
    dips = [i + 1 for i in inner if errors[i - w.step] > errors[i] < errors[i + w.step]]
    name = "cross-validation error" if weighted else "training error"
    twins = len(np.unique(w.X, axis=0)) < len(np.unique(np.column_stack([w.X, w.y]), axis=0))
    return {
        "why.zero": lambda s: w.train[0] == 0 and "training error 0 at" in frame["html"],
        "why.not_zero": lambda s: twins and says(s.error, w.train[0]) and w.train[0] > 0,
        "why.two_classes": lambda s: classes == 2 and not w.tied[:, ::2].any(),
        "why.many_classes": lambda s: s.classes == classes > 2 and not weighted,
        "why.ties_nearest": lambda s: w.rules.ties == "nearest",
        "why.ties_first": lambda s: w.rules.ties == "first",
        "why.odd": lambda s: w.settings.odd and not w.tied[:, ::2].any(),
        "why.weighted": lambda s: weighted,
        "why.dips": lambda s: (s.curve, s.ks) == (name, listed(dips)),
        "why.first_dips": lambda s: (s.curve, s.ks) == (name, listed(dips[:4])),
        "why.no_dips": lambda s: s.curve == name and not dips,
        "why.steps": lambda s: says(s.step, 1 / w.n),
        "why.test": lambda s: not readings(frame, "test"),
        "why.no_test": lambda s: ">Reveal<" not in frame["html"],
    }


def test_side_by_side():
    met = set()
    for scene, frame in shown("compare"):
        worked = Worked(scene)
        ks = [int(k) for k in re.findall(r"<h3>k = (\d+)", frame["html"])]
        for k, [train], [cv] in zip(
            ks, readings(frame, "train"), readings(frame, "cv"), strict=True
        ):
            assert says(train, worked.train[k - 1])
            assert cv == "–" if k > worked.last else says(cv, worked.cv.error[k - 1])
        caption = read(text(frame, "caption"), "compare.", "curve.")
        check(caption, compare_truths(worked, sorted(set(ks))), met)
        worked.check_notes(frame, met, worked.k)
    assert names_in("compare.") - met == {"compare.bayes"}


def compare_truths(w, ks):
    judged = [k for k in ks if k <= w.last]
    train, cv = min(w.train[k - 1] for k in ks), min(w.cv.error[k - 1] for k in judged)
    by_train = [k for k in ks if w.train[k - 1] == train]
    by_cv = [k for k in judged if w.cv.error[k - 1] == cv]
    close = [k for k in judged if k not in by_cv and w.chance(k, by_cv[0]) >= 0.025]

    def names(ks):
        return listed([f"k = {k}" for k in ks])

    def picks(s):
        return s.by_cv == names(by_cv) and says(s.train, train) and says(s.cv, cv)

    return w.luck_truths() | {
        "compare.agree": lambda s: picks(s) and by_train == by_cv,
        "compare.disagree": lambda s: picks(s) and s.by_train == names(by_train) != s.by_cv,
        "compare.close": lambda s: s.others == names(close),
        "compare.tied": lambda s: all(
            w.tied[:, int(k) - 1].all() for k in re.findall(r"\d+", s.ks)
        ),
    }


def test_each_fold():
    met = set()
    for scene, frame in shown("folds"):
        w = Worked(scene)
        k, fold = min(w.k, w.last), min(scene.settings.fold - 1, w.cv.fold_of.max())
        held, wrong = w.cv.fold_of == fold, w.cv.wrong[:, k - 1]
        [s] = read(text(frame, "caption"), "folds.").values()
        voters, missed = (
            0 if "no held" in words else int(re.search(r"\d+|$", words)[0] or 1)
            for words in (s.voters, s.outcome)
        )
        assert (s.fold, s.count, s.k) == (fold + 1, held.sum(), k)
        assert (voters, missed) == (w.n - held.sum(), wrong[held].sum())
        hollow = sum(len(trace["x"]) for trace in frame["data"] if trace["name"] == "held out")
        rings = np.reshape([ring.mean(axis=0) for ring in lines(frame, "mistakes")], (-1, 2))
        assert hollow == s.count
        np.testing.assert_allclose(rings, w.X[held & wrong], atol=1e-8)
        for row in re.findall(r"Fold (\d+) (\d+) of (\d+) missed", plain(frame["html"])):
            inside = w.cv.fold_of == int(row[0]) - 1
            assert (int(row[1]), int(row[2])) == (wrong[inside].sum(), inside.sum())
        mean, spread = re.findall(r"[<\d.]+%", text(frame, "mean"))
        assert says(mean, w.cv.error[k - 1]) and says(spread, w.cv.spread[k - 1])
        w.check_notes(frame, met, k)
    assert "note.folds_tied" in met


def best_button(frame):
    edits, words = re.search("data-edit='([^']*)'>(Use the .*?)<", frame["html"]).groups()
    return json.loads(unescape(edits)), words


def test_the_grid_has_one_conclusion_and_its_button_goes_to_its_mark():
    met = set()
    scenes = [*SCENES[13:16], *SCENES[20:], (STRIPES, {})]
    for scene, frame in shown("grid", scenes):
        w = Worked(scene)
        rows = [
            cross_validate(w.X, w.y, w.rules._replace(p=p), scene.settings.folds) for p in GRID_P
        ]
        heat, mark = figure(frame, "heat")["data"]
        np.testing.assert_allclose(heat["z"], [row.error for row in rows], atol=1e-9)
        [k], [row] = mark["x"], mark["y"]
        assert heat["z"][row][k - 1] == np.min(heat["z"])
        p = f"{GRID_P[row]:g}".replace("inf", "∞")
        edits, words = best_button(frame)
        assert words.endswith(f"k = {k}, p = {p}")
        check(read(text(frame, "caption"), "grid."), grid_truths(w, rows, row, k, p), met)
        w.check_notes(frame, met, w.k)

        pressed = workspace_of(page="grid", data="blank")
        pressed.scene = scene
        for edit in edits:
            send(pressed, edit)
        assert (pressed.scene.settings.k, pressed.scene.settings.p) == (k, GRID_P[row])
        send(pressed, {"op": "set", "name": "p", "value": 3 if scene.settings.p == 1 else 1})
        assert text(FrameMaker().make(pressed), "caption") == text(frame, "caption")
    assert names_in("grid.") <= met


def grid_truths(w, rows, row, k, p):
    floors = np.array([each.error.min() for each in rows])
    best, worst, gap = rows[row], rows[floors.argmax()], np.ptp(floors)
    chance = chance_of(worst.wrong[:, worst.error.argmin()], best.wrong[:, k - 1])
    within = gap <= best.spread[k - 1] + 1e-9

    def quotes(s):
        named = (s.best, s.p) == (k, p) and says(s.lowest, floors.min())
        return named and says(getattr(s, "worst", s.lowest), floors.max())

    return {
        "grid.no_signal": lambda s: says(s.lowest, floors.min()) and says(s.guess, w.guess),
        "grid.p_same": lambda s: quotes(s) and gap == 0,
        "grid.p_hardly_matters": lambda s: quotes(s) and within,
        "grid.p_unproven": lambda s: quotes(s) and not within and chance >= 0.005,
        "grid.p_matters": lambda s: quotes(s) and not within and chance < 0.005,
    }


def spread_by_brute_force(scene, k, places):
    (X, y), population, rules = training_points(scene), scene.population, scene.settings.rules
    samples = [(X, y)] + [
        population.sample(len(y), draw=number + 1)
        if population
        else (X[bootstrap(len(y), number)], y[bootstrap(len(y), number)])
        for number in range(1, 20)
    ]
    answers = np.array([elections(*each, places, rules, k)[0][:, -1] for each in samples])
    usual = mode(answers).mode
    if not population:
        return {"variance": np.mean(answers != usual)}
    chances = population.posterior(places)
    missed = chances[np.arange(len(usual)), usual] < chances.max(axis=1) - 1e-9
    return {"variance": np.mean(answers != usual), "bias": missed.mean()}


def test_bias_and_variance_describe_the_picture():
    met = set()
    apart = {"data": "blobs", "classes": 2, "noise": 0.1, "n": 24, "k": 3}
    scenes = [(TWO_GROUPS, {"k": 3}), ((), apart), ((), {"n": 30, "k": 5}), scene_number(1)]
    for scene, frame in shown("variance", scenes):
        ks = [int(k) for k in re.findall(r"<h3>k = (\d+)", frame["html"])]
        figures = {name: readings(frame, name) for name in ("variance", "bias")}
        for panel, k in enumerate(ks):
            for name, value in spread_by_brute_force(scene, k, places_in(frame, 987)).items():
                assert share(figures[name][panel][-1]) == pytest.approx(
                    value, abs=0.006 + value / 15
                )
            assert share(figures["variance"][panel][-1]) > 0.005
        if scene.population:
            places = scene.population.sample(10_000, draw=1)[0][
                np.linspace(0, 9999, 1000, dtype=int)
            ]
            for name, value in spread_by_brute_force(scene, ks[1], places).items():
                assert says(figures[name][1][0], value)
        check(read(text(frame, "caption"), "variance."), variance_truths(scene, ks, figures), met)
    assert names_in("variance.") - met == {"variance.generated", "variance.bootstrap"}


def variance_truths(scene, ks, figures):
    first, last = ([share(each[i]) for each in figures["variance"]] for i in (0, -1))

    def lists(s, name):
        panels = sorted({(k, each[0]) for k, each in zip(ks, figures[name], strict=True)})
        return re.findall(r"([\d.]+%).*?k = (\d+)", s.shares) == [(v, str(k)) for k, v in panels]

    where = "of new points" if scene.population else "of the picture"
    return {
        "variance.scatter": lambda s: lists(s, "variance") and where in s.shares,
        "variance.miss": lambda s: lists(s, "bias"),
        "variance.large_varies": lambda s: first[np.argmax(ks)] > min(first),
        "variance.far_from_points": lambda s: (
            (share(s.picture), share(s.points)) == (last[0], first[0]) and last[0] > 3 * first[0]
        ),
    }


@pytest.mark.parametrize(
    ("link", "has", "lacks"),
    [
        ({"page": "curve", "data": "spirals", "k": 4}, "too few points to show", "underfits"),
        ({"page": "curve", "data": "iris", "k": 150}, "every vote is tied", "past the end"),
        ({"page": "curve", "data": "iris", "k": 149}, "every vote is tied", "past the end"),
        ({"page": "curve", "data": "iris", "k": 135}, "cross-validation is tied", "good choice"),
        ({"page": "compare", "data": "iris", "k": 150}, "every vote is tied", "luck"),
        ({"page": "grid", "data": "iris", "k": 150}, "every vote is tied", "luck"),
        ({"page": "playground", "data": "iris", "k": 149}, "vote in view is tied", "Hatching"),
        ({"page": "curve", "data": "iris"}, "With 3 classes", "only an even k"),
        ({"page": "curve", "data": "iris"}, "error not 0 at k = 1", "error 0 at k = 1"),
        ({"page": "grid"}, "Use the lowest: k = 19, p = ∞", "k = 13"),
        ({"page": "curve", "n": 1200, "k": 1100}, "the curves stop at k = 1000", "a fold leaves"),
    ],
)
def test_sentences_that_were_once_untrue(link, has, lacks):
    words = plain(frame_of(**link)["html"])
    assert (has in words, lacks in words) == (True, False)


def test_a_feature_is_said_to_dominate_by_the_points_that_are_there_now():
    workspace = workspace_of(lesson="units")
    send(workspace, {"op": "leave", "keep": True})
    points = workspace.scene.points
    for kept in (points, points[points.X[:, 1] < 3500], Points(points.X * (0, 1), points.y)):
        workspace.scene = replace(workspace.scene, points=kept)
        said = read(text(FrameMaker().make(workspace), "caption"), "caption.")
        across, up = kept.X.std(axis=0)
        times = said["caption.lopsided"].times if "caption.lopsided" in said else None
        assert times == (f"{up / across:.0f}" if across else None)


@pytest.mark.parametrize(
    ("lang", "items", "joined"),
    [
        ("en", ["A"], "A"),
        ("en", ["A", "猫", "狗"], "A, 猫 and 狗"),
        ("zh", ["A", "B", "C"], "A、B 和 C"),
        ("zh", ["猫", "狗"], "猫和狗"),
        ("zh", ["猫 5%", "狗 7%"], "猫 5% 和狗 7%"),
    ],
)
def test_a_list_is_spaced_as_its_language_does(lang, items, joined):
    assert catalogue(lang).list(items) == joined

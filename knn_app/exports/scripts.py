"""A short Python script that works out the current result again."""

import math
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from knn_app.analysis.regression import fit_numbers
from knn_app.analysis.tuning import HELD_SHARE, MOST_REFITS, Split, Tuning, can_tune, split_of, tune
from knn_app.exports.sklearn_rules import Comparison, compare
from knn_app.scene.datasets import Points, Probe
from knn_app.scene.scene import Scene
from knn_app.settings import CHAPTERS
from knn_app.text import Catalogue, catalogue, numbers
from knn_core.arrays import Ints
from knn_core.selection import Progress

LIBRARIES = ("knn_core", "sklearn")


def _code(value: Any) -> str:
    """Visitors' text goes into a script only as `repr`, so it stays text."""
    plain = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(plain, float):
        return "np.inf" if plain == math.inf else repr(plain).removesuffix(".0")
    return repr(plain)


def _comment(sentences: list[str]) -> str:
    return "".join(f"# {line}\n" for each in sentences for line in textwrap.wrap(each, 96))


_templates = Environment(
    loader=PackageLoader("knn_app.exports", "."),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters |= {"code": _code, "comment": _comment}


def script(scene: Scene, library: str, task: Callable[[str], Progress]) -> bytes:
    """For a scene that has points. `task` reports each named piece of work."""
    if scene.settings.regressing:
        return _regression_script(scene, library)
    if scene.settings.page not in CHAPTERS["choosing"]:  # only there are points held out
        scene = scene.with_setting("holdout", False)
    elif scene.probe:  # and there no point is set apart as the query
        scene = scene.with_probe(Probe(scene.query))
    train = split_of(scene).train
    values = {
        "say": catalogue(scene.settings.lang),
        "rules": scene.settings.rules,
        "k": min(scene.settings.k, len(train)),
        "axes": scene.dataset.features,
        "picked": scene.probe and scene.probe.row,
        "names": scene.dataset.class_names[: train.y.max() + 1],
        "queries": _queries_of(scene),
        "train": train,
    }
    if library == "sklearn":
        values |= _SklearnScript(scene, task).values
    return _templates.get_template(f"{library}.py.jinja").render(values).encode()


def _queries_of(scene: Scene) -> list[tuple[float, ...]]:
    return [scene.query] if scene.probe else list(scene.queries)


def _regression_script(scene: Scene, library: str) -> bytes:
    settings, x = scene.settings, scene.query[0]
    model = fit_numbers(scene.points, settings.k, settings.weights)
    average = model.explain([x])
    template = _templates.get_template("regression.py.jinja")
    return template.render(
        say=catalogue(settings.lang),
        library=library,
        axes=scene.dataset.axes,
        X=scene.points.X[:, :1],
        y=scene.points.X[:, 1],
        query=x,
        k=model.voters(),
        weights=settings.weights,
        ours=f"{average.prediction:.6g}" if len(average.equally_near) else None,
    ).encode()


class _SklearnScript:
    """Which steps the scene allows, with a note wherever the page gives another answer."""

    def __init__(self, scene: Scene, task: Callable[[str], Progress]) -> None:
        self._scene, self._rules = scene, scene.settings.rules
        self._say: Catalogue = catalogue(scene.settings.lang)
        split = split_of(scene)
        self._train, self._k = split.train, min(scene.settings.k, len(split.train))
        self._causes: set[str] = set()
        self._imports: list[str] = []
        self.values: dict[str, Any] = {"held_share": HELD_SHARE, "test": None}

        notes = {"queries": self._queries(), "training": self._training()}
        too_slow = scene.settings.folds == "loo" and len(split.train) > MOST_REFITS
        folded = scene.with_setting("folds", "10") if too_slow else scene
        notes["cv"] = self._cross_validation(tune(folded, task) if can_tune(scene) else None)
        notes["cv"] += [self._say("script.ten_folds")] * (too_slow and bool(self._imports))
        notes["test"] = self._test(split)
        notes["model"] = self._model()
        self.values |= {"notes": notes, "selection": sorted(self._imports)}

    def _queries(self) -> list[str]:
        names = self._scene.dataset.class_names

        def written(labels: Ints) -> str:
            return self._say.list([repr(names[label]) for label in labels])

        scene = self._scene
        voters = self._train if scene.voters is scene.points else scene.voters
        found = compare(
            voters, np.array(_queries_of(scene)), min(self._k, len(voters)), self._rules
        )
        return self._note(found, written)

    def _training(self) -> list[str]:
        found = compare(self._train, self._train.features, self._k, self._rules)
        return self._note(found, lambda labels: str(np.sum(labels != self._train.y)))

    def _cross_validation(self, tuning: Tuning | None) -> list[str]:
        if not tuning:
            return [self._say("script.one_class")]
        if self._k > len(tuning.curve.k):
            return [self._say("script.past_the_curve", k=len(tuning.curve.k))]
        train, fold_of = self._train, tuning.curve.fold_of
        sizes = np.bincount(fold_of)
        whole = Comparison(np.empty_like(train.y), np.empty_like(train.y), set())
        for fold in range(len(sizes)):
            held = fold_of == fold
            found = compare(train[~held], train.features[held], self._k, self._rules)
            whole.ours[held], whole.theirs[held] = found.ours, found.theirs
            whole.doubts.update(found.doubts)

        def written(labels: Ints) -> str:
            errors = np.bincount(fold_of, labels != train.y) / sizes
            return numbers.rate(round(float(errors.mean()), 12))

        one_out = tuning.folds == "loo"
        self._imports += ["LeaveOneOut" if one_out else "PredefinedSplit", "cross_val_score"]
        self.values["fold_of"] = fold_of
        about = self._say("script.one_out" if one_out else "script.folds", count=len(sizes))
        return [about, *self._note(whole, written)]

    def _test(self, split: Split) -> list[str]:
        """A generated test set is large, so it stays out for as long as the page hides it."""
        test: Points | None = split.test if self._scene.settings.reveal else split.held_out
        if test:
            self.values["test"] = test
            found = compare(self._train, test.features, self._k, self._rules)
            note = self._note(found, lambda labels: numbers.rate(float(np.mean(labels != test.y))))
            return [self._say("script.test_set"), *note]
        if self._k > len(self._train) - math.ceil(HELD_SHARE * len(self._train)):
            return [self._say("script.no_test")]
        self._imports.append("train_test_split")
        return [self._say("script.own_split")]

    def _model(self) -> list[str]:
        # Left to choose, scikit-learn may expand (a − b)², which cancels far from the origin.
        X = self._train.features
        far_out = np.abs(X).max() > 100 * np.ptp(X, axis=0).max() > 0
        self.values["far_out"] = far_out = far_out and not self._rules.standardize
        causes = [*sorted(self._causes), *["far_out"] * int(far_out)]
        return [self._say(f"script.{cause}") for cause in causes]

    def _note(self, found: Comparison, written: Callable[[Ints], str]) -> list[str]:
        """Nothing, if scikit-learn is sure to print what the page shows."""
        ours = written(found.ours)
        differs = ours != written(found.theirs)
        self._causes |= found.doubts | ({"ties"} if differs else set())
        if found.doubts:
            return [self._say("script.may_differ", answer=ours)]
        return [self._say("script.differs", answer=ours)] if differs else []

"""Every setting, in one table that gives its default, its limits and its spelling in a link."""

import math
import re
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, NamedTuple

from knn_core import SHAPES
from knn_core.data.functions import FUNCTIONS
from knn_core.vote import TIES, WEIGHTS

MAX_POINTS = 20_000
MAX_CLASSES = 10
MAX_COORDINATE = 1e15
MAX_VALUES = 2_000_000  # points × features
MAX_QUESTIONS = 24
MAX_INK = 3000  # characters

MEASURED = ("penguins", "iris", "wine", "cancer", "digits")  # real data, from tables
OWN_FILE = "file"
DATA = (*SHAPES, *MEASURED, "four-points", "six-points", "worst-case", "blank")
REGRESSION_DATA = (*FUNCTIONS, "penguins", "iris", "blank")
LANGUAGES = ("en", "zh")


class Page(NamedTuple):
    """The file of the same name in `pages/` draws it. See "Adding a page" in the manual."""

    chapter: str | None  # its tab in the top row, or its group in the menu
    tool: str | None = None  # what a press on its plane does, if the visitor has no choice of tool
    own_data: bool = False  # it does not show the scene's points


PAGES = {
    "playground": Page("playground"),
    "curve": Page("choosing"),
    "compare": Page("choosing"),
    "variance": Page("choosing"),
    "folds": Page("choosing"),
    "grid": Page("choosing"),
    "confusion": Page("choosing"),
    "build": Page("kdtree", tool="pan"),
    "search": Page("kdtree", tool="query"),
    "cost": Page("kdtree"),
    "digits": Page("beyond", own_data=True),
    "regression": Page("beyond"),
    "curse": Page("beyond"),
    "practice": Page(None, own_data=True),
    "data": Page(None),
}
CHAPTERS = {
    page.chapter: tuple(name for name in PAGES if PAGES[name].chapter == page.chapter)
    for page in PAGES.values()
    if page.chapter
}
# The p slider: 1 at the left, 2 in the middle and ∞ at the right, so the ball changes evenly.
_EVEN_P = {float(f"{100 / left:.3g}") for left in range(1, 101)}
P_STOPS = (*sorted(_EVEN_P - {1.49, 3.03} | {1.5, 3}), "∞")
# A handed-in code holds positions in this list, so new topics go at its end.
TOPIC_NAMES = ("distance", "vote", "weighted", "scaling", "loo", "regression", "build", "search")
FOLDS = ("5", "10", "loo")
LAST_STEP = 10**6  # stands for the end of a search, however long that is

# Worked examples have a k of their own, and the first few drawn points need a small one.
_OWN_K = {"four-points": 2, "six-points": 1, "worst-case": 1, "blank": 1}
_ABOUT_THE_DATA = (
    *("balance", "flip", "reveal", "sample", "fold", "split", "step"),
    *("threshold", "positive"),
)
_FOR_EITHER_TASK = (*MEASURED, "blank", OWN_FILE)
# What each kind of task starts from. Few points make the steps of a regression plain.
_FIRST: dict[bool, dict[str, Any]] = {
    False: {"data": "moons", "n": 200, "k": 15},
    True: {"data": "wave", "n": 50, "noise": 0.45, "k": 5},
}


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False

    def parse(self, text: str) -> float:
        # A comma in a whole number could be a thousands separator, so there it is not guessed at.
        marks = "[。．]" if self.whole else "[。．,，]"
        value = float(re.sub(marks, ".", text).replace("∞", "inf").replace("−", "-"))
        if not self.low <= value <= self.high or (self.whole and not value.is_integer()):
            raise ValueError(text)
        return int(value) if self.whole else value


@dataclass(frozen=True)
class Choice:
    options: tuple[str, ...]

    def parse(self, text: str) -> str:
        return self.options[self.options.index(text.strip().lower())]


class Switch:
    def parse(self, text: str) -> bool:
        word = Choice(("1", "true", "on", "yes", "0", "false", "off", "no")).parse(text)
        return word in {"1", "true", "on", "yes"}


@dataclass(frozen=True)
class Code:
    """Text that the app writes for itself."""

    pattern: str
    longest: int

    def parse(self, text: str) -> str:
        if len(text) > self.longest or not re.fullmatch(self.pattern, text, re.ASCII):
            raise ValueError(text)
        return text


type Kind = Number | Choice | Switch | Code


def _setting(default: Any, kind: Kind) -> Any:
    return field(default=default, metadata={"kind": kind})


class Rules(NamedTuple):
    """The classifier's arguments after k."""

    p: float
    weights: str
    ties: str
    standardize: bool


@dataclass(frozen=True)
class Settings:
    page: str = _setting("playground", Choice(tuple(PAGES)))
    # Which points there are.
    data: str = _setting("moons", Choice((*DATA, *FUNCTIONS, OWN_FILE)))
    n: int = _setting(200, Number(0, MAX_POINTS, whole=True))
    noise: float = _setting(SHAPES["moons"].noise, Number(0, 10))
    classes: int = _setting(SHAPES["moons"].classes, Number(2, MAX_CLASSES, whole=True))
    balance: float = _setting(1.0, Number(0.01, 1))
    flip: float = _setting(0.0, Number(0, 1))
    seed: int = _setting(0, Number(0, 2**32 - 1, whole=True))
    # How they classify.
    k: int = _setting(15, Number(1, MAX_POINTS, whole=True))
    p: float = _setting(2.0, Number(1, math.inf))
    weights: str = _setting("uniform", Choice(WEIGHTS))
    ties: str = _setting("nearest", Choice(TIES))
    standardize: bool = _setting(False, Switch())
    # What is drawn.
    regions: bool = _setting(True, Switch())
    shading: bool = _setting(False, Switch())
    mistakes: bool = _setting(False, Switch())
    circle: bool = _setting(True, Switch())
    voronoi: bool = _setting(False, Switch())
    tree: bool = _setting(False, Switch())
    depth: int = _setting(4, Number(1, MAX_POINTS.bit_length(), whole=True))
    # Choosing k.
    folds: str = _setting("10", Choice(FOLDS))
    fold: int = _setting(1, Number(1, MAX_POINTS, whole=True))
    odd: bool = _setting(False, Switch())
    holdout: bool = _setting(False, Switch())
    reveal: bool = _setting(False, Switch())
    bayes: bool = _setting(True, Switch())
    overlay: bool = _setting(True, Switch())
    sample: int = _setting(0, Number(0, 10**9, whole=True))
    threshold: float = _setting(0.5, Number(0, 1))
    positive: int = _setting(0, Number(0, MAX_CLASSES, whole=True))  # 0 for the smaller class
    # The kd-tree. Building by level uses `depth`.
    by: str = _setting("split", Choice(("split", "level")))
    split: int = _setting(1, Number(1, MAX_POINTS, whole=True))
    step: int = _setting(1, Number(1, LAST_STEP, whole=True))
    seek: str = _setting("1", Choice(("1", "5", "25")))
    # Beyond the plane.
    extra: int = _setting(0, Number(0, 500, whole=True))
    chart: str = _setting("none", Choice(("none", "error", "parts")))
    ink: str = _setting("", Code(r"(([\w-]{2})+\.)*", MAX_INK))
    right: int = _setting(0, Number(-2, 2, whole=True))
    down: int = _setting(0, Number(-2, 2, whole=True))
    wrong: int = _setting(0, Number(0, MAX_POINTS, whole=True))
    # Practice, homework and worksheets.
    mode: str = _setting("practise", Choice(("practise", "set", "homework")))
    topic: str = _setting("distance", Choice(TOPIC_NAMES))
    question: int = _setting(0, Number(0, 10**6, whole=True))  # 0 is where the visitor has got to
    topics: str = _setting("", Code(f"(({'|'.join(TOPIC_NAMES)})(,(?!$)|$))*", 100))  # "" is all
    count: int = _setting(8, Number(1, MAX_QUESTIONS, whole=True))
    set: int = _setting(1, Number(0, 2**32 - 1, whole=True))
    variants: int = _setting(2, Number(1, 200, whole=True))
    # The visitor.
    present: bool = _setting(False, Switch())
    lang: str = _setting("en", Choice(LANGUAGES))

    p_stops: ClassVar = P_STOPS

    @property
    def regressing(self) -> bool:
        """Whether the vertical axis is a number to predict. Such data stays on its own page."""
        return self.page == "regression"

    def uses(self, name: str) -> bool:
        if self.data in FUNCTIONS:
            return name not in ("classes", "balance", "flip")
        return self.data in SHAPES or name == "data" or name not in RECIPE

    def kind(self, name: str) -> Kind:
        """What `name` may be set to, given the data."""
        if name == "classes" and self.data in SHAPES:
            return Number(2, SHAPES[self.data].most_classes, whole=True)
        return KINDS[name]

    def with_value(self, name: str, value: object) -> Settings:
        """A copy with one setting changed. Raises ValueError if the value is not allowed."""
        change: dict[str, Any] = {name: self.kind(name).parse(str(value))}
        changed = replace(self, **change)
        if name == "data" and changed.data in FUNCTIONS:
            changed = replace(changed, page="regression")
        elif name == "data" and self.regressing and changed.data not in _FOR_EITHER_TASK:
            changed = replace(changed, page="playground")
        if changed.regressing != self.regressing:
            changed = replace(changed, **_FIRST[changed.regressing] | change)
            return replace(changed, **changed._what_suits(changed.data))
        return replace(changed, **self._what_suits(changed.data)) if name == "data" else changed

    def with_data_of(self, other: Settings) -> Settings:
        """These settings, on the points of `other`, with whatever came with those points."""
        if self.regressing != other.regressing:
            return replace(other, lang=self.lang, present=self.present)
        if self.data == other.data:
            return replace(self, **other.recipe)
        k = other.k if _OWN_K.keys() & {self.data, other.data} else self.k
        return replace(self, k=k, standardize=other.standardize, **other.recipe)

    def _what_suits(self, data: str) -> dict[str, Any]:
        """New data starts from its own defaults, with its test error hidden."""
        usual = replace(Settings(), **_FIRST[self.regressing])
        shape = SHAPES.get(data, usual)
        k = _OWN_K.get(data, usual.k if self.k == _OWN_K.get(self.data) else self.k)
        own = {
            "noise": shape.noise,
            "classes": shape.classes,
            # Pixels share one unit, and scaling would blow up those that are nearly always white.
            "standardize": data in (*MEASURED, OWN_FILE) and data != "digits",
        }
        return {name: getattr(usual, name) for name in _ABOUT_THE_DATA} | own | {"k": k}

    @property
    def rules(self) -> Rules:
        return Rules(self.p, self.weights, self.ties, self.standardize)

    @property
    def recipe(self) -> dict[str, Any]:
        """The settings that decide which points there are."""
        return {name: getattr(self, name) for name in RECIPE}


KINDS: dict[str, Kind] = {item.name: item.metadata["kind"] for item in fields(Settings)}
RECIPE = ("data", "n", "noise", "classes", "balance", "flip", "seed")


def spell(value: object) -> str:
    """A value as a link holds it: the shortest text that parses back to it."""
    if isinstance(value, bool):
        return str(int(value))
    return str(value).removesuffix(".0")

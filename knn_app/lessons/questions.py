"""Asking for a fact, as in `cv_error k=1`, writing the answer out, and conditions on answers."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from knn_app.analysis.costs import DIMENSIONS
from knn_app.lessons.facts import Asked, Unknown
from knn_app.lessons.more_facts import FACTS
from knn_app.scene.scene import Scene
from knn_app.settings import KINDS, MAX_POINTS, Number
from knn_app.text import Catalogue, numbers
from knn_app.wording.vote import class_titles

_COUNTED = {"row": MAX_POINTS, "number": MAX_POINTS, "dimensions": DIMENSIONS[-1]}
_WORDS = {"class", *_COUNTED}
_SIGNS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_COMPARISON = re.compile(rf"(.+?) +({'|'.join(_SIGNS)}) +(.+)")


class Answer(NamedTuple):
    kind: str
    value: Any  # None if these points do not have it

    def tell(self, scene: Scene, say: Catalogue) -> str:
        if self.value is None:
            return "–"
        writers: dict[str, Callable[[Any], str]] = {
            "count": lambda value: f"{value:,.0f}",
            "length": lambda value: numbers.rounded(value, 2).removesuffix(".00"),
            "fine": numbers.rounded,
            "rate": lambda value: numbers.rate(value).replace(".0%", "%"),
            "part": "{:.3f}".format,
            "share": numbers.percent,
            "point": numbers.Precision.of(scene.points.X).point,
            "class": lambda value: class_titles(scene, say)[value],
        }
        return writers[self.kind](self.value)


type Ask = Callable[[str], Answer]
NO_ANSWER = Answer("count", None)


class _Words(dict[str, str]):
    """A question's words, which note whether the fact has read them."""

    def __init__(self, pairs: list[str]) -> None:
        super().__init__(pair.partition("=")[::2] for pair in pairs)
        self.unread = _WORDS & set(self)

    def __getitem__(self, word: str) -> str:
        self.unread.discard(word)
        return super().__getitem__(word)


def answer(question: str, scene: Scene) -> Answer:
    """`question` is a fact's name, then any settings to change first, such as `radius k=3 p=1`."""
    name, *pairs = question.split() or [""]
    if name not in FACTS:
        raise Unknown(f"there is no fact “{name}”. The facts are: {', '.join(FACTS)}")
    words = _Words(pairs)
    for word, text in words.items():
        try:
            scene = scene if word in _WORDS else scene.with_setting(word, text)
        except ValueError, KeyError:
            problem = "cannot have that value" if word in KINDS else "is not a setting"
            raise Unknown(f"in “{word}={text}”, {word} {problem}") from None
    _check_words(words, scene)
    try:
        value = FACTS[name].find(Asked(scene, words))
    except Unknown as error:
        raise Unknown(f"{name}: {error}") from None
    except ValueError, ArithmeticError, IndexError:
        return Answer(FACTS[name].kind, None)
    if words.unread:
        raise Unknown(f"{name} takes no {min(words.unread)}=…")
    missing = isinstance(value, float) and not math.isfinite(value)
    return Answer(FACTS[name].kind, None if missing else value)


def _check_words(words: _Words, scene: Scene) -> None:
    for word, text in words.items():
        if word == "class":
            _class_number(text, scene)
        elif word in _COUNTED:
            try:
                Number(1, _COUNTED[word], whole=True).parse(text)
            except ValueError:
                raise Unknown(
                    f"in “{word}={text}”, {word} must be a whole number from 1 to {_COUNTED[word]}"
                ) from None


def _class_number(name: str, scene: Scene) -> int:
    names = scene.dataset.class_names
    if name not in names:
        raise Unknown(f"there is no class “{name}”. The classes are: {', '.join(names)}")
    return names.index(name)


def holds(condition: str, scene: Scene, ask: Ask) -> bool:
    """Such as `winner == A`, `cv_error k=1 > 10%` or `bias k=1 < bias k=99 and tied == 0`."""
    return all([_compares(part, scene, ask) for part in condition.split(" and ")])  # noqa: C419


def _compares(comparison: str, scene: Scene, ask: Ask) -> bool:
    match = _COMPARISON.fullmatch(comparison.strip())
    if not match:
        raise Unknown(f"“{comparison}” is not a comparison, such as “cv_error < 10%”")
    left, sign, text = ask(match[1]), match[2], match[3]
    right: Any
    try:
        if text.split()[0] in FACTS:
            right = ask(text).value
        elif left.kind == "class":
            right = _class_number(text, scene)
        elif left.kind == "point":
            right = tuple(map(float, text.strip("()").split(",")))
        else:
            right = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
            if left.kind in ("rate", "share") and right > 1:
                raise Unknown(
                    f"{match[1]} is at most 100%, so write a share such as 30%, not {text}"
                )
        return None not in (left.value, right) and bool(_SIGNS[sign](left.value, right))
    except Unknown:
        raise
    except ValueError, TypeError:
        raise Unknown(f"{match[1]} cannot be compared with “{text}”") from None

"""Every edit that a browser can send. Each is parsed here, once, into a typed value.

`KINDS` is the one table of them. The browser is given it too, to know how to treat each kind.
"""

import base64
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from typing import Any, NamedTuple

from knn_app import settings
from knn_app.scene.datasets import Spot
from knn_app.scene.pen import TOOLS, Stroke, spot, spots
from knn_app.session.preferences import Preferences
from knn_app.session.snapshot import Snapshot
from knn_app.settings import MAX_CLASSES, MAX_COORDINATE, RECIPE, Number
from knn_core.arrays import Floats
from knn_core.checks import check_between


class Malformed(Exception):
    """Something that no page of this app sends."""


@dataclass(frozen=True)
class Resume:
    """The first edit of a visit: the browser's language, and what its tab has stored."""

    locale: str
    snapshot: Snapshot | None = None
    preferences: Preferences | None = None


@dataclass(frozen=True)
class Prefer:
    name: str
    value: str


@dataclass(frozen=True)
class Follow:
    link: str
    small: bool = False  # the screen is a phone's
    hosts: bool = False  # the link comes from the host's script, and not from the visitor


@dataclass(frozen=True)
class Set:
    name: str
    value: str
    live: bool = False

    def __post_init__(self) -> None:
        if self.name not in settings.KINDS:
            raise ValueError(self.name)


@dataclass(frozen=True)
class Nudge:
    """Changes a setting by a step and not to a value, so that quick presses all count."""

    name: str
    by: int
    top: int
    end: int | None = None  # the value that stands for `top`

    def __post_init__(self) -> None:
        if not isinstance(settings.KINDS[self.name], Number):
            raise ValueError(self.name)


@dataclass(frozen=True)
class Query:
    """Makes one query the active one, and moves it if `at` is given."""

    index: int
    at: Spot | None = None
    unit: float | None = None
    live: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.at, int):
            raise TypeError("a query goes to a place")


@dataclass(frozen=True)
class TypeQuery:
    """One coordinate of the active query."""

    name: str  # x or y; with more features, the number of one, or row
    value: str


@dataclass(frozen=True)
class ChooseAxis:
    """How more than two features are drawn."""

    name: str  # x or y, for the number of a feature; or pca, for 1 or 0
    value: str


@dataclass(frozen=True, eq=False)
class Ink:
    """A piece of a stroke on the pad for digits."""

    path: Floats
    gesture: int
    live: bool = False


@dataclass(frozen=True)
class Command:
    """An edit that its name says all about."""

    op: str


@dataclass(frozen=True)
class Reopen:
    key: str  # of one of the earlier drawings


@dataclass(frozen=True)
class GoToStep:
    name: str
    part: int
    revealed: bool = False


@dataclass(frozen=True)
class Guess:
    choice: int | None = None


@dataclass(frozen=True)
class LeaveLesson:
    keep: bool = False  # take the lesson's scene along


@dataclass(frozen=True)
class Exercise:
    """Something done on the page of exercises. `session/exercises.py` lists the names."""

    name: str
    value: str = ""


@dataclass(frozen=True)
class Upload:
    """A file to open or to classify. One that is too large arrives as its length alone."""

    op: str
    name: str = ""
    length: int = 0
    content: bytes = b""


@dataclass(frozen=True)
class ChooseColumn:
    name: str  # x, y or label
    value: str


@dataclass(frozen=True)
class ChooseFeatures:
    name: str  # all; pair, for two columns or else the axes; or a column, to tick with 1
    value: str = ""


@dataclass(frozen=True)
class Regress:
    """Predicts a number from the table that is open."""


@dataclass(frozen=True)
class Reread:
    name: str  # encoding or sheet; second_encoding or second_sheet for the file to classify
    value: str


@dataclass(frozen=True)
class ChooseTool:
    tool: str


@dataclass(frozen=True)
class ChooseClass:
    label: int


@dataclass(frozen=True)
class Snap:
    value: str  # 1 places points and queries on whole numbers


@dataclass(frozen=True)
class Look:
    """A pan or a zoom."""

    centre: Spot
    size: Spot
    live: bool = False


@dataclass(frozen=True)
class Measure:
    """The room that the browser has given a figure."""

    figure: str
    width: int
    height: int
    density: float


@dataclass(frozen=True)
class Point:
    """What the pointer is over: a place, a row or nothing."""

    at: Spot | int | None = None


@dataclass(frozen=True)
class Panel:
    """Opens a panel over the page or, with no name, closes it."""

    name: str = ""
    base: str = ""  # the page's own address
    rows: bool = False  # private rows may go in a link


@dataclass(frozen=True)
class ChooseAddress:
    """For shared links."""

    name: str  # how: listed or typed
    value: str


@dataclass(frozen=True, eq=False)
class Download:
    kind: str
    figure: str | None = None
    base: str = ""  # the page's own address


@dataclass(frozen=True)
class Theme:
    dark: bool


# These are not `type` statements, because `isinstance` takes none.
TableEdit = Upload | ChooseColumn | ChooseFeatures | Regress | Reread
ToolEdit = ChooseTool | ChooseClass | Snap
ViewEdit = ToolEdit | Look | Measure | Point | Panel | ChooseAddress | Download | Theme
LessonEdit = GoToStep | Guess | LeaveLesson
SceneEdit = Set | Nudge | Query | TypeQuery | ChooseAxis | Ink | Stroke | Command | Reopen
Edit = Resume | Prefer | Follow | SceneEdit | LessonEdit | Exercise | TableEdit | ViewEdit


class Kind(NamedTuple):
    type: type[Edit]
    stored: bool = True  # until a snapshot includes it, so that it can be sent after a refresh
    passive: bool = False  # it does not pause an animation
    interrupts: bool | tuple[str, ...] = False  # long work gives way to it, or to these names
    alone: bool = False  # it brings or asks for a file, and a message or a frame has room for one


KINDS = {
    "resume": Kind(Resume, stored=False, passive=True),
    "follow": Kind(Follow, interrupts=True),
    "set": Kind(Set, interrupts=("page", "weights", "ties", *RECIPE)),
    "prefer": Kind(Prefer, passive=True),
    "nudge": Kind(Nudge),
    "type_query": Kind(TypeQuery),
    "query": Kind(Query),
    "axis": Kind(ChooseAxis),
    "ink": Kind(Ink),
    **dict.fromkeys(TOOLS, Kind(Stroke)),
    "clear": Kind(Command),
    "undo": Kind(Command, interrupts=True),
    "redo": Kind(Command, interrupts=True),
    "reopen": Kind(Reopen, interrupts=True),
    "lesson": Kind(GoToStep, interrupts=True),
    "guess": Kind(Guess, interrupts=True),
    "leave": Kind(LeaveLesson, interrupts=True),
    "exercise": Kind(Exercise),
    "open": Kind(Upload, stored=False, alone=True),
    "classify": Kind(Upload, stored=False, alone=True),
    "column": Kind(ChooseColumn),
    "features": Kind(ChooseFeatures, interrupts=True),
    "regress": Kind(Regress, interrupts=True),
    "reread": Kind(Reread),
    "download": Kind(Download, stored=False, alone=True),
    "tool": Kind(ChooseTool),
    "class": Kind(ChooseClass),
    "snap": Kind(Snap),
    "skip": Kind(Command),
    "view": Kind(Look, passive=True),
    "fit": Kind(Command, passive=True),
    "screen": Kind(Measure, stored=False, passive=True),
    "point": Kind(Point, stored=False, passive=True),
    "theme": Kind(Theme, stored=False, passive=True),
    "panel": Kind(Panel, stored=False),
    "address": Kind(ChooseAddress, stored=False),
    "dismiss": Kind(Command, stored=False),
    "unstored": Kind(Command, stored=False, passive=True),
}


def parse_edit(sent: Any) -> Edit:
    """Fields that the kind does not have are the browser's own, and are passed over."""
    try:
        kind = KINDS[sent["op"]].type
        given: dict[str, Any] = {
            field.name: _FIELDS[field.name](sent[field.name])
            for field in fields(kind)
            if sent.get(field.name) is not None or field.default is MISSING
        }
        return kind(**given)
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise Malformed(f"{type(error).__name__}: {error}"[:200]) from None


def _only[Value](kind: type[Value]) -> Callable[[object], Value]:
    def check(value: object) -> Value:
        if not isinstance(value, kind):
            raise TypeError(f"expected {kind.__name__}")
        return value

    return check


def _within(low: float, high: float) -> Callable[[object], float]:
    return lambda value: check_between("a number", value, low, high)


def _whole(low: int, high: int) -> Callable[[object], int]:
    return lambda value: int(check_between("a whole number", _only(int)(value), low, high))


def _text(value: object) -> str:
    return _only(str)(value).encode(errors="replace").decode()  # half a surrogate pair is no text


def _spelt(value: object) -> str:
    return str(value) if isinstance(value, int | float) else _text(value)


def _size(value: Any) -> Spot:
    wide, high = map(_within(1e-12, 1e18), value)
    return wide, high


# A field's name means the same in every kind of edit.
_FIELDS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(("op", "name", "locale", "link", "key", "figure", "kind", "base"), _text),
    **dict.fromkeys(
        ("live", "small", "hosts", "revealed", "keep", "rows", "dark", "or_add"), _only(bool)
    ),
    **dict.fromkeys(("index", "part", "choice", "gesture", "top", "end"), _whole(0, 2**32)),
    **dict.fromkeys(("start", "centre"), spot),
    **dict.fromkeys(("path", "corners"), spots),
    **dict.fromkeys(("width", "height"), _whole(0, 10**7)),
    "at": lambda at: at if isinstance(at, int) else spot(at),
    "value": _spelt,
    "by": _whole(-2, 2),
    "length": _whole(0, 2**53),
    "content": lambda text: base64.b64decode(text, validate=True),
    "tool": lambda name: TOOLS[TOOLS.index(name)],
    "label": lambda label: _whole(0, MAX_CLASSES - 1)(int(label)),
    "reach": _within(0, 1000 * MAX_COORDINATE),
    "unit": _within(1e-30, 1000 * MAX_COORDINATE),
    "size": _size,
    "density": _within(0.01, 100),
    "preferences": Preferences.parse,
    "snapshot": Snapshot.parse,
}

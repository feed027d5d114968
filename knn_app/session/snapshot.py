"""A workspace as its tab stores it, so that a refresh or a new server takes nothing away.

Every scene in it is a link. The points of each travel apart, under a key, because they can be
large and seldom change.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from knn_app.scene.datasets import Spot
from knn_app.scene.history import History, UndoStep
from knn_app.scene.links import Link
from knn_app.scene.pen import TOOLS, spot
from knn_app.session.earlier import MOST_DRAWINGS
from knn_app.settings import MAX_CLASSES

SWITCHES = ("snap", "introducing", "nudging")
FLATTENED = "flattened"  # the scene has more features than could be stored
_MOST_STEPS = 30  # of undo, and of redo
_MOST_POINTS = 40_000  # in those steps, so that a refresh stays quick


class StoredStep(NamedTuple):
    link: Link
    replaces: bool


class StoredHistory(NamedTuple):
    link: Link
    past: list[StoredStep]
    future: list[StoredStep]

    @classmethod
    def of(cls, link: Link, history: History) -> Self:
        return cls(link, _nearest(reversed(history.past)), _nearest(reversed(history.future)))


@dataclass(frozen=True)
class Snapshot:
    now: StoredHistory
    outside: StoredHistory | None  # the work that waits during a lesson
    earlier: list[Link]
    centre: Spot
    size: Spot
    tool: str | None
    label: int
    guess: int | None
    switches: list[str]  # those of the view's SWITCHES that are on, and FLATTENED

    def to_parts(self) -> dict[str, Any]:
        """Parts of a frame. The browser stores those whose names start so, and sends them back."""
        points: dict[str, str] = {}

        def link(each: Link) -> list[str | None]:
            points.update({f"snapshot.{each.key}": each.points} if each.points else {})
            return [each.settings, f"snapshot.{each.key}" if each.points else None]

        def history(each: StoredHistory) -> list[Any]:
            both = ([[link(s.link), s.replaces] for s in way] for way in (each.past, each.future))
            return [link(each.link), *both]

        snapshot = vars(self) | {
            "now": history(self.now),
            "outside": self.outside and history(self.outside),
            "earlier": list(map(link, self.earlier)),
        }
        return {"snapshot": snapshot} | points

    @classmethod
    def parse(cls, parts: Any) -> Self:
        """Raises ValueError, TypeError or LookupError unless `to_parts` could have made this."""

        def link(settings: str, key: str | None) -> Link:
            return Link(str(settings), None if key is None else str(parts[key]))

        def history(now: Any, *both: Any) -> StoredHistory:
            past, future = (
                [StoredStep(link(*each), bool(replaces)) for each, replaces in way[-_MOST_STEPS:]]
                for way in both
            )
            return StoredHistory(link(*now), past, future)

        stored = parts["snapshot"]
        if min(size := spot(stored["size"])) < 1e-12:
            raise ValueError(size)
        return cls(
            now=history(*stored["now"]),
            outside=history(*stored["outside"]) if stored["outside"] else None,
            earlier=[link(*each) for each in stored["earlier"][:MOST_DRAWINGS]],
            centre=spot(stored["centre"]),
            size=size,
            tool=TOOLS[TOOLS.index(stored["tool"])] if stored["tool"] else None,
            label=range(MAX_CLASSES)[stored["label"]],
            guess=None if stored["guess"] is None else int(stored["guess"]),
            switches=[name for name in (*SWITCHES, FLATTENED) if name in stored["switches"]],
        )


def _nearest(steps: Iterable[UndoStep]) -> list[StoredStep]:
    """As many of these as are worth storing, the nearest last."""
    stored, points = list[StoredStep](), 0
    for step in steps:
        points += step.scene.points.bulk if step.scene.is_own else len(step.scene.points)
        if len(stored) == _MOST_STEPS or points > _MOST_POINTS:
            break
        stored.append(StoredStep(step.link, step.replaces))
    return stored[::-1]

"""What was ignored or refused, and why."""

from knn_app.problems import Problem, abridged
from knn_app.scene.links import Fault, Ignored
from knn_app.settings import RECIPE, Choice, Code, Number
from knn_app.text import Catalogue
from knn_app.text.numbers import exactly

_MOST_NOTICES = 4


def notices(items: list[Fault | str], say: Catalogue) -> list[str]:
    lines = [_told(item, say) for item in items[:_MOST_NOTICES]]
    if len(items) > _MOST_NOTICES:
        lines.append(say("notice.more", count=len(items) - _MOST_NOTICES))
    return lines


def _told(item: Fault | str, say: Catalogue) -> str:
    if isinstance(item, Problem):
        return item.tell(say)
    return say(item) if isinstance(item, str) else _ignored(item, say)


def _ignored(item: Ignored, say: Catalogue) -> str:
    match item.expected:
        case Number(low, high, whole):
            key = "only" if low == high else "whole" if whole else "number"
            reason = say(f"notice.{key}", low=exactly(low), high=exactly(high))
        case Choice(options):
            reason = say("notice.choice", options=", ".join(options))
        case Code():
            reason = say("notice.damaged")
        case None if item.name in RECIPE:
            reason = say("notice.not_generated")
        case None:
            reason = say("notice.unknown")
        case _:
            reason = say("notice.switch")
    name, text = abridged(item.name, 40), abridged(item.text, 40)
    return say("notice.ignored", name=name, text=text, reason=reason)

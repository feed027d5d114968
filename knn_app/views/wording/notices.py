"""What was ignored or refused, and why."""

from knn_app.links import Ignored
from knn_app.settings import RECIPE, Choice, Number
from knn_app.text import Catalogue
from knn_app.text.numbers import exactly

_MOST_NOTICES = 4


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

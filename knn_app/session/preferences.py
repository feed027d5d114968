"""What a browser remembers from one day to the next: its choices, and the lessons it has done."""

from dataclasses import dataclass, replace
from typing import Any, Self

from knn_app.lessons.place import Place

_UNFOLDED = ("sidebar", "all_tools", "options", "neighbours", "typing")
CHOICES = {"theme": ("host", "light", "dark")} | dict.fromkeys(_UNFOLDED, ("0", "1"))
_MOST_LESSONS = 500


@dataclass(frozen=True)
class Preferences:
    theme: str = "host"  # which in turn follows the system
    sidebar: str = "0"  # where there is room for it beside the page
    all_tools: str = "0"
    options: str = "0"
    neighbours: str = "0"
    typing: str = "0"  # the features of a query
    finished: tuple[str, ...] = ()  # names of lessons

    @classmethod
    def parse(cls, stored: Any) -> Self:
        """Another release may have stored these, so whatever is not known is passed over."""
        given = stored if isinstance(stored, dict) else {}
        known = {name: given[name] for name in CHOICES if given.get(name) in CHOICES[name]}
        names = given["finished"] if isinstance(given.get("finished"), list) else []
        return cls(**known, finished=tuple(map(str, names[:_MOST_LESSONS])))

    def with_value(self, name: str, value: str) -> Self:
        return self.parse(vars(self) | {name: value, "finished": list(self.finished)})

    def after(self, place: Place | None) -> Self:
        """With a tick for the lesson, if this is its end."""
        if not place or not place.is_the_end or place.lesson.name in self.finished:
            return self
        return replace(self, finished=(*self.finished, place.lesson.name))

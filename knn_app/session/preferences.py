"""What a browser remembers from one day to the next: its choices, its lessons and its exercises."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from knn_app.lessons.place import Place

_UNFOLDED = ("sidebar", "all_tools", "options", "neighbours", "typing")
CHOICES = {"theme": ("host", "light", "dark")} | dict.fromkeys(_UNFOLDED, ("0", "1"))
_MOST_LESSONS = 500
_SAVED, _MOST_SAVED, _LONGEST_SAVED = "saved ", 300, 5000


@dataclass(frozen=True)
class Preferences:
    theme: str = "host"  # which in turn follows the system
    sidebar: str = "0"  # where there is room for it beside the page
    all_tools: str = "0"
    options: str = "0"
    neighbours: str = "0"
    typing: str = "0"  # the features of a query
    finished: tuple[str, ...] = ()  # names of lessons
    saved: dict[str, str] = field(default_factory=dict)  # progress in exercises, by name

    @classmethod
    def parse(cls, stored: Any) -> Self:
        """Another release may have stored these, so whatever is not known is passed over."""
        given = stored if isinstance(stored, dict) else {}
        known = {name: given[name] for name in CHOICES if given.get(name) in CHOICES[name]}
        names = given["finished"] if isinstance(given.get("finished"), list) else []
        saved = [
            (name.removeprefix(_SAVED), text)
            for name, text in given.items()
            if name.startswith(_SAVED) and isinstance(text, str) and len(text) <= _LONGEST_SAVED
        ]
        finished = tuple(map(str, names[:_MOST_LESSONS]))
        return cls(**known, finished=finished, saved=dict(saved[-_MOST_SAVED:]))

    def stored(self) -> dict[str, Any]:
        """Each saved text has a name of its own, so that two tabs do not overwrite each other's."""
        choices = {name: getattr(self, name) for name in CHOICES} | {"finished": [*self.finished]}
        return choices | {_SAVED + name: text for name, text in self.saved.items()}

    def saving(self, name: str, text: str) -> Self:
        return replace(self, saved=self.saved | {name: text})

    def with_value(self, name: str, value: str) -> Self:
        return self.parse(self.stored() | {name: value}) if name in CHOICES else self

    def after(self, place: Place | None) -> Self:
        """With a tick for the lesson, if this is its end."""
        if not place or not place.is_the_end or place.lesson.name in self.finished:
            return self
        return replace(self, finished=(*self.finished, place.lesson.name))

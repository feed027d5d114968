"""The engine: messages of edits in, frames out. Every host runs this, and it knows none of them.

message   {"visit": a random name, "edits": [{"id": 1, "op": "set", …}, …]}
reply     {"applied": the id of the last edit in it, "parts": {…}, "gone": [names of parts]}

A frame whose `about.early` is true lacks some long work. A message with no edits gets the rest.
"""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from knn_app.lessons.lesson import Lesson
from knn_app.pages.frame import Report
from knn_app.pages.frame_maker import FrameMaker
from knn_app.pages.sharing import FindAddresses, only_its_own
from knn_app.session.edits import Edit, Malformed, Resume, parse_edit
from knn_app.session.workspace import Workspace

Parts = dict[str, Any]


class MalformedEdit(Malformed):
    def __init__(self, number: int, reason: Malformed) -> None:
        super().__init__(f"edit {number}: {reason}")
        self.number = number


class Abandoned(Exception):
    """A host's `report` raises this to end long work that the browser no longer wants."""


class Message(NamedTuple):
    visit: str
    edits: dict[int, Edit]  # by number

    @property
    def opens_a_visit(self) -> bool:
        return isinstance(next(iter(self.edits.values()), None), Resume)


def read_message(text: str) -> Message:
    """Raises Malformed, with the number of the edit at fault if there is one."""
    try:
        sent = json.loads(text)
        visit, numbered = sent["visit"], [(each["id"], each) for each in sent["edits"]]
    except ValueError, TypeError, LookupError, RecursionError:
        raise Malformed("a message is JSON with a visit and numbered edits") from None
    if not (isinstance(visit, str) and 32 <= len(visit) <= 64):
        raise Malformed("a visit's name has 32 to 64 characters")
    edits = {}
    for number, edit in numbered:
        if type(number) is not int or not 0 < number < 2**53:
            raise Malformed("edits are numbered from 1")
        try:
            edits[number] = parse_edit(edit)
        except Malformed as error:
            raise MalformedEdit(number, error) from None
    return Message(visit, edits)


class Visit:
    """One page in one browser, from its loading until it is closed or refreshed."""

    def __init__(
        self, lessons: Mapping[str, Lesson] | None = None, addresses: FindAddresses = only_its_own
    ) -> None:
        self.workspace, self.frames = Workspace({}, lessons=lessons), FrameMaker(addresses)
        self.applied = 0  # the number of the latest edit
        self._covered = 0  # and of the latest that the snapshot in the frame includes

    def answer(self, edits: Mapping[int, Edit], report: Report) -> Parts:
        """The next frame. Edits may come twice after a lost connection, but count once."""
        for number, edit in edits.items():
            if number > self.applied:
                self.applied = number
                self.workspace.apply(edit)
        parts = self.frames.make(self.workspace, report, bool(edits))
        if self.workspace.at_rest:
            self._covered = self.applied
        return parts | {"covered": self._covered}

    def reply(self, parts: Parts, before: Parts) -> str:
        frame = {"applied": self.applied} | changes(parts, before)
        return json.dumps(frame, separators=(",", ":"), ensure_ascii=False)

    def failure(self) -> str:
        """The reply when no frame could be made."""
        return json.dumps({"applied": self.applied, "failed": True})


def changes(parts: Parts, before: Parts) -> dict[str, Any]:
    """What a browser that has the parts `before` must be told."""
    changed = {
        name: part
        for name, part in parts.items()
        if part is not before.get(name) and part != before.get(name)
    }
    return {"parts": changed, "gone": [name for name in before if name not in parts]}

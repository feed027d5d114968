"""The engine in a browser's worker, for one page. Its other end is `web/python_worker.js`.

Each of the engine's messages gets the engine's reply, or else
    {refused}   the number of an edit that cannot be read
    nothing     if the page has given up waiting
"""

import gc
import json
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from jinja2 import FileSystemBytecodeCache

from knn_app.engine import Abandoned, MalformedEdit, Parts, Visit, read_message
from knn_app.hosts.static.later import INDEX, LIBRARY, LaterModules
from knn_app.lessons.lesson import Lesson
from knn_app.lessons.reading import read_lessons
from knn_app.memo import memo
from knn_app.pages.frame import templates


class _Lessons(Mapping[str, Lesson]):
    """Read when one is first wanted. A build puts its lessons in place of the built-in ones."""

    def __getitem__(self, name: str) -> Lesson:
        return read_lessons()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(read_lessons())

    def __len__(self) -> int:
        return len(read_lessons())

    def __bool__(self) -> bool:
        return True


class Channel:
    def __init__(self, still_wanted: Callable[[str, float], bool]) -> None:
        """`still_wanted` is told of long work: its name, and how much of it is done."""
        self._still_wanted = still_wanted
        self._name, self._visit, self._sent = "", Visit(_Lessons()), Parts()

    def answer(self, text: str, new_connection: bool) -> str | None:
        if new_connection:
            self._sent = {}
        try:
            message = read_message(text)
        except MalformedEdit as error:
            return json.dumps({"refused": error.number})
        if message.visit != self._name:
            self._name, self._visit = message.visit, Visit(_Lessons())
        try:
            parts = self._visit.answer(message.edits, self._report)
            reply, self._sent = self._visit.reply(parts, self._sent), parts
        except Abandoned:
            return None
        except Exception:  # the visitor can still undo, or go elsewhere
            traceback.print_exc()
            return self._visit.failure()
        return reply

    def _report(self, task: str, done: float) -> None:
        if not self._still_wanted(task, done):
            raise Abandoned


def use_compiled_templates() -> None:
    templates.bytecode_cache = FileSystemBytecodeCache(LIBRARY, "%s.template")


def start(fetch: Callable[[str], Any], still_wanted: Callable[[str, float], bool]) -> Channel:
    """Both arguments are JavaScript's. `fetch` gives the bytes of one of the site's files."""
    index = json.loads(Path(LIBRARY, INDEX).read_bytes())
    sys.meta_path.append(LaterModules(index, lambda name: fetch(name).to_bytes()))
    use_compiled_templates()
    memo.most_answers = 300  # enough for one visitor, whose phone has little memory
    gc.freeze()  # what has been imported stays, so no collection need look at it
    gc.enable()
    return Channel(still_wanted)

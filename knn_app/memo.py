"""Each question is worked out once, for every frame and every visitor that asks it.

A question is a function and its positional arguments. Points count as the same if their content is,
and what is made from them if it is the same object. So an answer only ever reaches somebody who has
the data that it came from.
"""

import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, cast

from knn_app import scheduling
from knn_app.memory_use import Part, parts_of

KEPT_SECONDS = 300
_LOOK_UP_SECONDS = 0.5  # how often somebody who waits for an answer hears how far it is


@dataclass
class _Answer:
    arguments: tuple[object, ...]  # kept, so that no other object can take the id of one
    result: object
    used: float
    parts: set[Part]
    rest: int  # bytes


@dataclass
class _InProgress:
    ended: threading.Event = field(default_factory=threading.Event)
    done: float = 0


class Memo:
    """Keeps the answers that were used last, up to so many bytes and so many answers."""

    def __init__(self, most_bytes: int, most_answers: int) -> None:
        self.most_bytes, self.most_answers, self.bytes = most_bytes, most_answers, 0
        self._answers: OrderedDict[Hashable, _Answer] = OrderedDict()
        self._in_progress: dict[Hashable, _InProgress] = {}
        self._holders: Counter[Part] = Counter()  # an array that many answers hold counts once
        self._lock = threading.Lock()

    def __call__[**Arguments, Result](
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Keywords, such as `progress`, are only passed on. Nobody may change a result."""
        question, progress = _question(work, args), cast(Any, kwargs.get("progress"))
        while True:
            with self._lock:
                if answer := self._answers.get(question):
                    self._answers.move_to_end(question)
                    answer.used = time.monotonic()
                    return cast(Result, answer.result)
                if not (theirs := self._in_progress.get(question)):
                    mine = self._in_progress[question] = _InProgress()
                    break
            with scheduling.current.get().aside():
                ended = theirs.ended.wait(_LOOK_UP_SECONDS)
            if progress and not ended:
                progress(theirs.done)

        def tell(done: float) -> None:
            mine.done = done
            progress(done)

        try:  # if this fails or is abandoned, the next who waits takes it up
            scheduling.give_way()
            result = work(*args, **(kwargs | {"progress": tell} if progress else kwargs))  # type: ignore[arg-type]
            self._keep(question, _Answer(args, result, time.monotonic(), *parts_of(args, result)))
            return result
        finally:
            with self._lock:
                del self._in_progress[question]
            mine.ended.set()

    def knows(self, work: Hashable, *args: object) -> bool:
        """Whether this question would be answered without any work."""
        return _question(work, args) in self._answers

    def forget(self, seconds: float = KEPT_SECONDS) -> None:
        """The answers that have lain unused for so long, and any that there is no room for."""
        with self._lock:
            while self._answers and (
                self.bytes > self.most_bytes
                or len(self._answers) > self.most_answers
                or next(iter(self._answers.values())).used <= time.monotonic() - seconds
            ):
                self._release(self._answers.popitem(last=False)[1])

    def _keep(self, question: Hashable, answer: _Answer) -> None:
        if answer.rest + sum(part.size for part in answer.parts) > self.most_bytes:
            return
        with self._lock:
            self._answers[question] = answer
            self.bytes += answer.rest + sum(p.size for p in answer.parts if p not in self._holders)
            self._holders.update(answer.parts)
        self.forget()

    def _release(self, answer: _Answer) -> None:
        self.bytes -= answer.rest
        for part in answer.parts:
            self._holders[part] -= 1
            if not self._holders[part]:
                del self._holders[part]
                self.bytes -= part.size


def _question(work: Hashable, args: tuple[object, ...]) -> Hashable:
    return work, *map(_name_of, args)


def _name_of(argument: object) -> Hashable:
    try:
        hash(argument)
    except TypeError:
        return id, id(argument)
    return getattr(argument, "fingerprint", argument)


memo = Memo(most_bytes=160 * 2**20, most_answers=20_000)

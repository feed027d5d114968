"""Remembering answers from one frame to the next."""

import threading
import time
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Memo:
    """Remembers the latest result of each function, so its size is bounded by the code.

    The positional arguments are the question. Keywords, such as `progress`, are only passed on.
    """

    def __init__(self) -> None:
        self._latest: dict[object, tuple[object, Any]] = {}
        self._inner: dict[object, Memo] = {}

    def __call__(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        if work not in self._latest or self._latest[work][0] != args:
            self._latest[work] = args, work(*args, **kwargs)
        return cast(Result, self._latest[work][1])

    def knows(self, work: object, *args: object) -> bool:
        """Whether this question would be answered without any work."""
        return work in self._latest and self._latest[work][0] == args

    def latest(self, work: Callable[..., Result]) -> Result | None:
        """The last answer, whatever the question was."""
        return cast(Result, self._latest[work][1]) if work in self._latest else None

    def within(self, name: object) -> "Memo":
        """A separate memo, for a function that one frame calls with several questions."""
        return self._inner.setdefault(name, Memo())


class Memos:
    """Every visitor's memo. One that lies unused is dropped; its answers can be worked out anew."""

    def __init__(self, most: int, seconds: float) -> None:
        self._most, self._seconds, self._lock = most, seconds, threading.Lock()
        self._memos: dict[object, tuple[float, Memo]] = {}  # the least recently used first

    def take(self, visitor: object) -> Memo:
        now = time.monotonic()
        with self._lock:
            _, memo = self._memos.pop(visitor, (now, Memo()))
            for other, (used, _) in list(self._memos.items()):
                if len(self._memos) < self._most and now - used < self._seconds:
                    break
                del self._memos[other]
            self._memos[visitor] = now, memo
        return memo

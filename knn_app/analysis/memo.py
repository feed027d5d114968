"""Remembering answers from one frame to the next."""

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

    def within(self, name: object) -> "Memo":
        """A separate memo, for a function that one frame calls with several questions."""
        return self._inner.setdefault(name, Memo())

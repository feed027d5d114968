"""About how much memory some objects keep in use."""

import gc
import sys
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import NamedTuple

import numpy as np

_LARGE = 4096  # bytes
_SAMPLE = 20  # items that stand for a longer list
_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType)


class Part(NamedTuple):
    identity: int
    size: int


def parts_of(*objects: object) -> tuple[set[Part], int]:
    """Their large arrays and texts, which others may share, and the bytes of all the rest."""
    large, rest, seen = set(), 0.0, set()
    waiting: list[tuple[object, float]] = [(each, 1.0) for each in objects]
    while waiting:
        part, times = waiting.pop()
        if id(part) in seen or isinstance(part, _CODE):
            continue
        seen.add(id(part))
        size = sys.getsizeof(part)
        if size >= _LARGE and times == 1:
            large.add(Part(id(part), size))
        else:
            rest += size * times
        inner = [part.base] if isinstance(part, np.ndarray) else gc.get_referents(part)
        if len(inner) > 5 * _SAMPLE:
            # One item is looked at next, and counts once, so that what they all share does too.
            sample = inner[1 :: len(inner) // _SAMPLE | 1]
            waiting += [(each, times * (len(inner) - 1) / len(sample)) for each in sample]
            inner = inner[:1]
        waiting += [(each, times) for each in inner]
    return large, round(rest)

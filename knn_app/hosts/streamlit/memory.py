"""Keeping a server's memory together, and giving it back. Only glibc has to be told."""

import ctypes
import platform

from knn_app.memo import memo

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # from malloc.h


def arrange() -> None:
    if _GLIBC:
        _GLIBC.mallopt(_ARENA_MAX, 1)  # or each thread would keep all that it has freed to itself
        # A batch of numbers reuses the memory of the last, and a file's goes back to the system.
        _GLIBC.mallopt(_MMAP_THRESHOLD, 8 * 2**20)
        _GLIBC.mallopt(_TRIM_THRESHOLD, 32 * 2**20)


def tidy() -> None:
    before = memo.bytes
    memo.forget()
    if _GLIBC and memo.bytes < before:
        _GLIBC.malloc_trim(0)

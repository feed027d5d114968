"""Visitors' frames take turns.

Python runs one thread at a time, so making sixty frames at once only makes each of them slower, and
holds all their working memory together. They are made one after another. A frame that takes long
steps aside into one of a few slow lanes, so that the rest of the class does not wait for it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_TURN_SECONDS = 0.12

_quick_lane = threading.Lock()
_slow_lanes = threading.BoundedSemaphore(4)


@contextmanager
def turn() -> Iterator[None]:
    done = threading.Event()
    _quick_lane.acquire()
    threading.Thread(target=_hand_on, args=[done], daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _hand_on(done: threading.Event) -> None:
    stepped_aside = False
    while not stepped_aside and not done.wait(_TURN_SECONDS):
        stepped_aside = _slow_lanes.acquire(blocking=False)
    _quick_lane.release()
    if stepped_aside:
        done.wait()
        _slow_lanes.release()

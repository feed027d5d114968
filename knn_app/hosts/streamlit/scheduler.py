"""Visitors' frames take turns.

Python runs one thread at a time, so making sixty frames at once only makes each of them slower.
One is worked on, and next comes the visitor who has had the least time: a small edit passes large
ones, which stop for it wherever they `give_way`. Long frames also queue for one of a few lanes, so
that only a few hold their working memory at once.

NumPy's longer steps do run beside other threads. So a frame that has the server to itself gets a
helper on a second core, which drops its work as soon as another frame begins.
"""

import asyncio
import itertools
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from queue import PriorityQueue

from knn_app import scheduling

_FIRST_SECONDS = 0.025  # most frames are done in one go
_LATER_SECONDS = 0.004
_PATIENCE_SECONDS = 0.03  # a frame that has not given way by then is overdue
_LONGEST_OVERDUE_SECONDS = 1  # after that, it may be waiting for one that has stopped
_LONGEST_LANE_WAIT_SECONDS = 60  # likewise for the frames in the lanes
_MOST_FRAMES = 2000  # each waits in a thread of its own


@dataclass
class Share:
    """One visitor's."""

    seconds: float = 0
    rate: float = 1  # at which its time counts
    lock: threading.Lock = field(default_factory=threading.Lock)  # abandoned work takes time to end


class Scheduler:
    def __init__(self, long_seconds: float = 0.8, lanes: int = 2) -> None:
        self.long_seconds, self.lanes = long_seconds, threading.Semaphore(lanes)
        self.waiting: PriorityQueue[tuple[float, int, _Turn]] = PriorityQueue()
        self.under_way: set[_Turn] = set()
        self.second_core = ThreadPoolExecutor(1) if (os.process_cpu_count() or 1) > 1 else None
        self._arrivals, self._least = itertools.count(), 0.0
        self._threads = ThreadPoolExecutor(_MOST_FRAMES)
        threading.Thread(target=self._hand_out_turns, daemon=True).start()

    async def take[Result](self, work: Callable[[], Result], share: Share) -> Result:
        return await asyncio.wrap_future(self._threads.submit(self._run, work, share))

    def enter(self, turn: _Turn) -> None:
        # Time that a visitor has not used is not saved up.
        turn.share.seconds = max(turn.share.seconds, self._least)
        self.waiting.put((turn.share.seconds, next(self._arrivals), turn))

    def _run[Result](self, work: Callable[[], Result], share: Share) -> Result:
        with share.lock, _Turn(self, share).taken():
            return work()

    def _hand_out_turns(self) -> None:
        overdue, until = threading.Event(), 0.0
        while True:
            seconds, _, turn = entry = self.waiting.get()
            if turn.used > _FIRST_SECONDS and not overdue.is_set() and time.monotonic() < until:
                self.waiting.put(entry)  # only a new frame starts beside one that is overdue
                overdue.wait(_LATER_SECONDS)
                continue
            self._least, turn.stopped = max(self._least, seconds), threading.Event()
            turn.may_start.release()
            if not turn.stopped.wait(_PATIENCE_SECONDS):
                overdue, until = turn.stopped, time.monotonic() + _LONGEST_OVERDUE_SECONDS


class _Turn(scheduling.Turn):
    def __init__(self, scheduler: Scheduler, share: Share) -> None:
        self._scheduler, self.share, self._long_seconds = scheduler, share, scheduler.long_seconds
        self.may_start, self.stopped = threading.Semaphore(0), threading.Event()
        self.used, self._since, self._in_a_lane = 0.0, 0.0, False

    @contextmanager
    def taken(self) -> Iterator[None]:
        self._scheduler.under_way.add(self)
        self._queue()
        try:
            with scheduling.current.set(self):
                yield
        finally:
            self._scheduler.under_way.remove(self)
            self._leave()

    def give_way(self) -> None:
        if self.clock() > self._long_seconds and not self._in_a_lane:
            with self.aside():
                self._in_a_lane = self._scheduler.lanes.acquire(timeout=_LONGEST_LANE_WAIT_SECONDS)
            self._long_seconds = self._long_seconds if self._in_a_lane else math.inf
        elif self.clock() > max(_FIRST_SECONDS, self.used + _LATER_SECONDS):
            self._count()
            self._queue()

    @contextmanager
    def aside(self) -> Iterator[None]:
        self._leave()
        try:
            yield
        finally:
            self._queue()

    def map[Result](self, work: Callable[[int], Result], count: int) -> list[Result]:
        """This thread works from the front, and the helper from the back, until they meet."""
        if not (self._scheduler.second_core and self.is_alone()):
            return super().map(work, count)
        helper, submit = _Helper(self), self._scheduler.second_core.submit
        offered = {number: submit(helper.do, work, number) for number in reversed(range(count))}

        def outcome(number: int) -> Result:
            if not (theirs := offered[number]).cancel():
                with suppress(_Dismissed), self.aside():
                    return theirs.result()
            return work(number)

        return super().map(outcome, count)

    def is_alone(self) -> bool:
        return self._scheduler.under_way == {self}

    def clock(self) -> float:
        return self.used + time.perf_counter() - self._since

    def others_waiting(self) -> int:
        return self._scheduler.waiting.qsize()

    def _queue(self) -> None:
        stopped = self.stopped  # set only once this is in the queue, where it may come first
        self._scheduler.enter(self)
        stopped.set()
        self.may_start.acquire()
        self._since = time.perf_counter()

    def _count(self) -> None:
        seconds = time.perf_counter() - self._since
        self.used += seconds
        self.share.seconds += seconds * self.share.rate

    def _leave(self) -> None:
        """Its lane goes too, as what it waits for may need one."""
        self._count()
        self.stopped.set()
        if self._in_a_lane:
            self._in_a_lane = False
            self._scheduler.lanes.release()


class _Dismissed(Exception):
    """Ends a helper's work. Its frame then does that itself."""


class _Helper(scheduling.Turn):
    def __init__(self, helped: _Turn) -> None:
        self._helped = helped

    def do[Result](self, work: Callable[[int], Result], number: int) -> Result:
        with scheduling.current.set(self):
            self.give_way()
            return work(number)

    def give_way(self) -> None:
        if not self._helped.is_alone():
            raise _Dismissed

"""Visitors' frames take turns.

Python runs one thread at a time, so making sixty frames at once only makes each of them slower, and
holds all their working memory together. They are made one after another. A frame that outlasts its
turn goes on beside the others in one of a few slow lanes, or starts again once a lane is free.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")
Checkpoint = Callable[[], None]  # long work calls this now and then


class _NoLane(Exception):
    pass


class Scheduler:
    def __init__(self, seconds: float = 0.12, lanes: int = 3) -> None:
        self._seconds = seconds
        self._turn = asyncio.Lock()
        self._lanes = threading.Semaphore(lanes)
        self._workers = ThreadPoolExecutor(lanes + 2)
        self._latecomers = ThreadPoolExecutor(lanes)

    async def take(self, work: Callable[[Checkpoint], Result]) -> Result:
        run = asyncio.get_running_loop().run_in_executor
        async with self._turn:
            job = run(self._workers, self._attempt, work)
            job.add_done_callback(lambda job: job.cancelled() or job.exception())  # if abandoned
            await asyncio.wait([job], timeout=self._seconds)
        try:
            return await job
        except _NoLane:
            return await run(self._latecomers, self._in_a_lane, work)

    def _attempt(self, work: Callable[[Checkpoint], Result]) -> Result:
        due, in_lane = time.monotonic() + self._seconds, False

        def checkpoint() -> None:
            nonlocal in_lane
            if not in_lane and time.monotonic() > due:
                in_lane = self._lanes.acquire(blocking=False)
                if not in_lane:
                    raise _NoLane

        try:
            return work(checkpoint)
        finally:
            if in_lane:
                self._lanes.release()

    def _in_a_lane(self, work: Callable[[Checkpoint], Result]) -> Result:
        with self._lanes:
            return work(lambda: None)

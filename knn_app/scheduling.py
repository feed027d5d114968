"""What long work may ask of its host, so that one visitor does not hold up the others."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar


class Turn:
    """A frame's use of the processor. This one has it to itself; a server has its own kind."""

    def give_way(self) -> None:
        """Let others go first, if it is time to. Long work calls this every few milliseconds."""

    def aside(self) -> AbstractContextManager[None]:
        """For waiting on somebody else."""
        return nullcontext()

    def clock(self) -> float:
        """Seconds that pass only while this frame is worked on."""
        return time.perf_counter()

    def others_waiting(self) -> int:
        return 0


_ALONE = Turn()
current = ContextVar("turn", default=_ALONE)


def give_way(done: float = 0) -> None:
    """Fits wherever `knn_core` takes a `progress`."""
    current.get().give_way()


@contextmanager
def holding(lock: threading.Lock) -> Iterator[None]:
    """Others go on while this frame waits for the lock."""
    with current.get().aside():
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

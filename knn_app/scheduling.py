"""What long work may ask of its host, so that one visitor does not hold up the others."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar


class Turn:
    """A frame's use of the processor. This one has it to itself; a server has its own kind."""

    def give_way(self) -> None:
        """Let others go first, if it is time to. Long work calls this every few milliseconds."""

    def aside(self) -> AbstractContextManager[None]:
        """For waiting on somebody else."""
        return nullcontext()

    def map[Result](self, work: Callable[[int], Result], count: int) -> list[Result]:
        """The work for 0, 1, …. A host may do some in another thread, and begin some twice."""
        return [work(number) for number in range(count)]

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


def side_by_side[Item, Result](
    work: Callable[[Item, Callable[[float], None]], Result],
    items: Sequence[Item],
    progress: Callable[[float], object] = give_way,
) -> list[Result]:
    """`work(item, progress)` for each item, on two cores if the host has one to spare."""
    done = [0.0] * len(items)

    def work_on(number: int) -> Result:
        def tell(share: float) -> None:
            done[number] = max(done[number], share)
            progress(sum(done) / len(done))

        result = work(items[number], tell)
        tell(1)
        return result

    return current.get().map(work_on, len(items))


@contextmanager
def holding(lock: threading.Lock) -> Iterator[None]:
    """Others go on while this frame waits for the lock."""
    with current.get().aside():
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

"""Timing shared by the benchmarks."""

import time


def best_time(work, repeats):
    """The shortest of several runs in seconds, and what the work returned."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result

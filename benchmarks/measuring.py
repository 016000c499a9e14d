"""What the benchmarks share. Each `bench_*.py` defines `run(data: Path | None) -> Iterable[Figure]`."""

import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple


class Figure(NamedTuple):
    """One measured number. `most` is the target that it must not exceed, where there is one."""

    name: str
    value: float
    unit: str = "x"
    most: float | None = None
    detail: str = ""


def timed(work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter) -> float:
    """The median time of `work`, in seconds."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return median(times)

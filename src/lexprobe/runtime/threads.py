"""Parallel work whose result does not depend on the number of threads."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_limits


def available_threads() -> int:
    """The cores that this process may use, which under SLURM is fewer than the node has."""
    return os.process_cpu_count() or 1


def serial_libraries() -> threadpool_limits:
    """Hold the BLAS and OpenMP already loaded to one thread: their sums depend on the count."""
    return threadpool_limits(limits=1)


def map_parts[Part, Result](
    work: Callable[[Part], Result], parts: Iterable[Part], threads: int
) -> list[Result]:
    """Results in the order of `parts`. Choose the parts without looking at `threads`.

    Work that calls BLAS belongs inside `serial_libraries()`.
    """
    if threads == 1:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))


def stream_parts[Part, Result](
    work: Callable[[Part], Result], parts: Iterable[Part], threads: int
) -> Iterator[Result]:
    """Like `map_parts`, but lazy: at most two results per thread wait to be taken."""
    if threads == 1:
        yield from map(work, parts)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, parts, buffersize=2 * threads - 1)  # besides the one awaited

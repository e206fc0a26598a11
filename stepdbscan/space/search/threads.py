"""Sharing the parts of a search among the cores. numpy and scipy let other threads run."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar

from stepdbscan.settings.cores import usable_cores
from stepdbscan.settings.progress import counting

Part = TypeVar("Part")
Found = TypeVar("Found")
PATIENCE = 2
"""Seconds before a search shows its progress."""


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def in_threads(
    task: Callable[[Part], Found], parts: Sequence[Part], multiplies: bool = False
) -> Iterator[Found]:
    """What `task` gives for each part, in order. Few results are held at a time.

    The calling thread only waits, so Ctrl-C stops it at once. If the task `multiplies` matrices,
    BLAS is kept to one thread for each, since its own threads would fight with ours.
    """
    if len(parts) < 2:
        yield from map(task, parts)
        return
    cores, running = usable_cores(), deque[Future[Found]]()
    pool = ThreadPoolExecutor(cores)
    limited: AbstractContextManager[Any] = (
        _libraries().limit(limits=1, user_api="blas") if multiplies else nullcontext()
    )
    try:
        with limited, counting("neighbours", " blocks", len(parts), PATIENCE) as count:
            for number, part in enumerate(parts, 1):
                running.append(pool.submit(task, part))
                while len(running) > (2 * cores if number < len(parts) else 0):
                    yield running.popleft().result()
                    count()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

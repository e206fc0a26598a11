"""Sharing the parts of one output among worker processes.

A frame is a value, so any part of a film can be drawn alone, and comes out the same whoever draws
it. A *job* is a callable that does one numbered part. Each worker has a copy of the job, and starts
on its own run of parts, so that it stays in one chapter and keeps its caches. A worker that has
finished takes parts from the far end of the longest run that is left. The last parts are in no run,
and go to whoever is free. A job should make them small, so that all the workers finish together.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

import numpy as np

from stepdbscan.export.workers.count import worker_count
from stepdbscan.export.workers.processes import Worker, can_fork, started
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.progress import counting

Result = TypeVar("Result")
KEPT_BACK = 120
"""The cost of the last parts, which are in no worker's run."""


@contextmanager
def sharing(
    job: Callable[[int], Result], costs: Sequence[float], name: str
) -> Iterator[Callable[[], list[Result]]]:
    """Start the parts, and yield a function that waits for their results.

    Meanwhile the caller may do other work. `costs` are in frames of 1080p to draw, and `name` is
    that of the output. No worker outlives the block.
    """
    with ExitStack() as stack:
        workers = started(job, worker_count(sum(costs), len(costs), can_fork()), stack)
        yield _Crew(job, costs, name, workers).results


class _Crew(Generic[Result]):
    """A thread talks to each worker, and passes what it hears to the caller's thread."""

    def __init__(
        self, job: Callable[[int], Result], costs: Sequence[float], name: str, workers: list[Worker]
    ) -> None:
        self._job, self._costs, self._name, self._count = job, costs, name, len(workers)
        middles = np.cumsum(costs) - np.divide(costs, 2)
        owners = (middles * len(workers) / max(sum(costs) - KEPT_BACK, 1)).astype(int)
        self._runs = [deque(np.flatnonzero(owners == n).tolist()) for n in range(len(workers))]
        self._last = deque(np.flatnonzero(owners >= len(workers)).tolist())
        self._lock, self._heard = threading.Lock(), SimpleQueue[tuple[int, Any] | None]()
        for worker, run in zip(workers, self._runs, strict=True):
            threading.Thread(target=self._talk, args=(worker, run), daemon=True).start()

    def _next(self, own: deque[int]) -> int | None:
        with self._lock:
            longest = max(self._runs, key=len)
            if own or longest:
                return own.popleft() if own else longest.pop()
            return self._last.popleft() if self._last else None

    def _talk(self, worker: Worker, own: deque[int]) -> None:
        """A worker that cannot load the job leaves its parts to the others, or to the caller."""
        try:
            if worker.is_ready():
                while (part := self._next(own)) is not None:
                    self._heard.put((part, worker.do(part)))
        except (EOFError, OSError):
            self._heard.put((0, (None, self._death(), [])))
        self._heard.put(None)

    def _death(self) -> InputError:
        return InputError(
            f"Cannot write {self._name}: a process that was drawing it was killed. If nobody did "
            "that, memory ran out: close other programs, or lower --size."
        )

    def results(self) -> list[Result]:
        done, given, working = dict[int, Result](), set[str](), self._count
        with counting(self._name, " parts", len(self._costs), delay=0) as count:
            while working and len(done) < len(self._costs):
                if (heard := self._heard.get()) is None:
                    working -= 1
                    continue
                part, (result, error, notices) = heard
                for notice in [each for each in notices if each not in given]:
                    given.add(notice)
                    logging.getLogger("stepdbscan").warning(notice)
                if error:
                    raise error
                done[part] = result
                count()
            for part in [each for each in range(len(self._costs)) if each not in done]:
                done[part] = self._job(part)
                count()
        return [done[part] for part in range(len(self._costs))]

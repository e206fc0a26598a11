"""The parts that the DBSCAN generators share: the ledger, the first pass and the last."""

import random
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from stepdbscan import events as ev
from stepdbscan.algorithms.base import Job
from stepdbscan.space.index import TreeIndex
from stepdbscan.space.remaining import Remaining

UNSEEN, NOISE = -2, -1
Waiting = tuple[int, int]
"""A point, and the core that reached it."""


class Ledger:
    """Who owns each point so far, and who waits to be visited."""

    def __init__(self, job: Job) -> None:
        self.owner = [UNSEEN] * len(job.space)
        self.count = job.space.counts.tolist()
        self.is_core = job.structure.core.tolist()
        self.takes_borders = job.border == "first"
        self.cluster = -1
        self.members: list[int] = []
        self.queue: deque[Waiting] = deque()
        self.take = self._taker(job.options.frontier, job.options.seed)
        self._unmet = np.ones(len(job.space), dtype=np.bool_)
        self._met: list[int] = []
        self._neighbours = job.space.neighbours
        if not job.space.hold_graph() and isinstance(index := job.space.index, TreeIndex):
            self._neighbours = Remaining(
                job.space, index, job.structure.core, self._unmet
            ).neighbours

    def _taker(self, frontier: str, seed: int) -> Callable[[], Waiting]:
        queue, rng = self.queue, random.Random(seed)

        def take_any() -> Waiting:
            chosen = rng.randrange(len(queue))
            queue[chosen], queue[-1] = queue[-1], queue[chosen]
            return queue.pop()

        return {"queue": queue.popleft, "stack": queue.pop, "random": take_any}[frontier]

    def open(self, seed: int) -> int:
        """Only the points that are not cores can be met again, by a later cluster."""
        for point in self._met:
            self._unmet[point] = not self.is_core[point]
        self._unmet[seed] = False
        self._met, self.members = [], []
        self.cluster += 1
        self.claim(seed)
        return self.cluster

    def claim(self, point: int) -> None:
        self.owner[point] = self.cluster
        self.members.append(point)

    def new_neighbours(self, core: int) -> tuple[list[int], list[int]]:
        """The neighbours that the open cluster meets for the first time: unowned, and owned.

        Filtering in numpy keeps the Python loops linear, however dense the data.
        """
        near, unmet = self._neighbours(core), self._unmet
        unseen: list[int] = []
        seen: list[int] = []
        for point in near[unmet[near]].tolist():
            unmet[point] = False
            self._met.append(point)
            (unseen if self.owner[point] == UNSEEN else seen).append(point)
        return unseen, seen


def mark_cores(job: Job) -> Iterator[ev.Event]:
    count, is_core = job.space.counts.tolist(), job.structure.core.tolist()
    for p in job.order.tolist():
        yield ev.PointVisited(p, "scan")
        yield ev.NeighboursCounted(p, count[p], "mark")
        if is_core[p]:
            yield ev.CoreMarked(p, ev.NO_CLUSTER, "mark")


def attach_borders(job: Job, owner: list[int], line: str) -> Iterator[tuple[int, list[ev.Event]]]:
    """For each point that is no core: what the border rule does with it, once cores have labels."""
    structure = job.structure
    points, cores = structure.attachments(np.array(owner), job.border)
    chosen = dict(zip(points.tolist(), cores.tolist(), strict=True))
    rivals: dict[int, dict[int, int]] = {}
    for point, core in zip(*(side.tolist() for side in structure.touching), strict=True):
        if point in chosen and owner[core] != owner[chosen[point]]:
            rivals.setdefault(point, {})[owner[core]] = core
    for point in job.order[~structure.core[job.order]].tolist():
        found: list[ev.Event] = []
        if point in chosen:
            winner = owner[chosen[point]]
            joined = ev.NoiseReclaimed if owner[point] == NOISE else ev.BorderAssigned
            found.append(joined(point, winner, chosen[point], line))
            for rival, core in sorted(rivals.get(point, {}).items()):
                found.append(ev.BorderContested(point, rival, core, winner, line))
        yield point, found

"""The neighbour query and the queue. The speed is here, so that the algorithms can stay plain."""

import random
from collections import deque
from dataclasses import dataclass

import numpy as np

from stepdbscan.families.dbscan.algorithms.remaining import Remaining
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.space.index import MetricIndex


@dataclass(slots=True)
class Neighbourhood:
    """N(p): the points within eps of p."""

    count: float
    """How many they are, p included. With weights, their sum."""
    _centre: int
    _query: "Query"

    def new_to(self, cluster: int) -> list[int]:
        """Those that no earlier core of this cluster has reached, in row order."""
        return self._query.new_to(cluster, self._centre)


class Query:
    """The function N(p) of the pseudocode, which the generators call as `neighbours(p)`.

    It remembers which points the current cluster has met, and filters them out in numpy. So the
    generators' Python loops stay linear in the points, however dense the data.
    """

    def __init__(self, structure: Structure) -> None:
        space = structure.space
        self.counts, self._core = space.counts.tolist(), structure.core
        self._unmet = np.ones(len(space), dtype=np.bool_)
        self._flags = self._unmet.data
        """The same memory, which is quicker to write one item at a time."""
        self._met: list[int] = []
        self._cluster: int | None = None
        self._within = space.neighbours
        if not space.hold_graph() and isinstance(space.index, MetricIndex):
            self._within = Remaining(space, space.index, structure.core, self._unmet).neighbours

    def __call__(self, point: int) -> Neighbourhood:
        return Neighbourhood(self.counts[point], point, self)

    def new_to(self, cluster: int, core: int) -> list[int]:
        """The neighbours of `core` that no earlier core of this cluster has reached."""
        unmet = self._unmet
        if cluster != self._cluster:
            # Only the points that are not cores can be met again, by a later cluster.
            unmet[self._met] = ~self._core[self._met]
            unmet[core], self._met, self._cluster = False, [], cluster
        near = self._within(core)
        new: list[int] = near[unmet.take(near)].tolist()
        for point in new:
            self._flags[point] = False
        self._met += new
        return new


class Frontier(deque[tuple[int, int]]):
    """The waiting points, each with the core that reached it."""

    def __init__(self, kind: str, seed: int) -> None:
        self._random = random.Random(seed)
        self.take = {"queue": self.popleft, "stack": self.pop, "random": self._take_any}[kind]

    def _take_any(self) -> tuple[int, int]:
        chosen = self._random.randrange(len(self))
        self[chosen], self[-1] = self[-1], self[chosen]
        return self.pop()

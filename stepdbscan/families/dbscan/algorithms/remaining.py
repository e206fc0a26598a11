"""Neighbours among the points that still matter, for growing clusters through dense data."""

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.space.index import MetricIndex
from stepdbscan.space.neighbours import Neighbourhoods

REBUILD_AFTER = 4
"""Building a search costs about as much as listing each of its points this many times."""


class Remaining:
    """Most of a core's ball has been met already, so a search without those points lists few."""

    def __init__(
        self, space: Neighbourhoods, index: MetricIndex, core: Bools, unmet: Bools
    ) -> None:
        """`unmet` is the caller's, and changes. A core that is met never matters again."""
        self._space, self._index, self._core, self._unmet = space, index, core, unmet
        self._radius = index.radius(space.reach)
        self._rebuild()

    def _rebuild(self) -> None:
        self._rows = np.flatnonzero((self._unmet | ~self._core) & (self._space.sizes > 0))
        self._search = self._index.part(self._space.slots[self._rows]).search
        self._allowance = REBUILD_AFTER * len(self._rows) + len(self._core) // 8

    def neighbours(self, point: int) -> Ints:
        """In ascending order, and at least all that are unmet."""
        if self._allowance < 0:
            self._rebuild()
        if not len(self._rows):
            return self._rows
        found = self._search.ball(self._index.coords[self._space.slots[point]], self._radius)
        self._allowance -= len(found)
        return np.asarray(self._rows[found])

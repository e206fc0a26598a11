"""Neighbours on dense data, where to list every ball would take quadratic time."""

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.space.index import MetricIndex
from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.space.search.scan import BlockSearch

REBUILD_AFTER = 4
"""Building a search costs about as much as listing each of its points this many times."""
AHEAD, MOST_HELD = 200, 4_000_000
"""A search by blocks finds so many balls in little more time than one. They are held until they
are asked for, up to the second number of neighbours in all."""


class Remaining:
    """Most of a core's ball has been met already, so a search without those points lists few."""

    def __init__(
        self, space: Neighbourhoods, index: MetricIndex, core: Bools, unmet: Bools
    ) -> None:
        """`unmet` is the caller's, and changes. A core that is met never matters again."""
        self._space, self._index, self._core, self._unmet = space, index, core, unmet
        self._radius = index.radius(space.reach)
        self._balls: dict[int, Ints] = {}
        self._searched, self._held = np.zeros(len(core), dtype=np.bool_), 0
        self._rebuild()

    def _rebuild(self) -> None:
        self._rows = np.flatnonzero((self._unmet | ~self._core) & (self._space.sizes > 0))
        self._search = self._index.part(self._space.slots[self._rows]).search
        self._allowance = REBUILD_AFTER * len(self._rows) + len(self._core) // 8

    def neighbours(self, point: int) -> Ints:
        """In ascending order, and at least all that are unmet."""
        if point in self._balls:
            self._held -= len(self._balls[point])
            return self._balls.pop(point)
        if self._allowance < 0:
            self._rebuild()
        if not len(self._rows):
            return self._rows
        if isinstance(self._search, BlockSearch) and self._held < MOST_HELD:
            self._search_ahead(point)
            return self.neighbours(point)
        found = self._search.ball(self._index.coords[self._space.slots[point]], self._radius)
        self._allowance -= len(found)
        return np.asarray(self._rows[found])

    def _search_ahead(self, point: int) -> None:
        """Find this point's ball, and those of some cores that are waiting for their turn."""
        self._searched[point] = True
        waiting = self._core & ~self._unmet & ~self._searched
        points = np.r_[point, np.flatnonzero(waiting)[:AHEAD]]
        self._searched[points] = True
        centres = self._index.coords[self._space.slots[points]]
        owners, found = self._search.within(centres, self._radius)
        balls = np.split(self._rows[found], np.searchsorted(owners, np.arange(1, len(points))))
        self._balls |= zip(points.tolist(), balls, strict=True)
        self._held += len(found)
        self._allowance -= len(found)

"""OPTICS, of Ankerst, Breunig, Kriegel and Sander (1999), with scikit-learn's rule for ties."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.events import CoreMeasured, Event, PointVisited
from stepdbscan.families.optics.events import PointOrdered, QueueReordered
from stepdbscan.space.neighbours import Space

PSEUDOCODE = {
    "take": "take the most reachable p:",
    "bar": "  plot its reachability",
    "measure": "  find its core distance c",
    "lower": "  offer each q max(c, d(p, q))",
    "valleys": "each valley is a cluster",
    "noise": "the rest is noise",
}
EVENTS_A_POINT = 4
DECIMALS = 15
"""Rounding makes ties of distances that differ only by floating point."""
UNREACHED = np.finfo(np.float64).max / 2
"""The key of a point that nothing has reached. Infinity is kept for points that have left."""
Place = TypeVar("Place", int, Ints)


def bar_event(place: Place) -> Place:
    """The position of the event that draws the bar at this place in the plot."""
    return EVENTS_A_POINT * place + 1


def places_between(start: int, stop: int, count: int) -> range:
    """The places, out of `count`, whose bars are drawn by the events from `start` up to `stop`."""
    first, end = (min(-((bar_event(0) - k) // EVENTS_A_POINT), count) for k in (start, stop))
    return range(first, end)


def optics(queue: "Queue", core_distances: Floats) -> Iterator[Event]:
    """Run `PSEUDOCODE` until every point has its place in the plot."""
    while queue:
        p, reachability, source = queue.pop()
        yield PointVisited(p, "take")
        yield PointOrdered(p, reachability, source, "bar")
        c = core_distances.item(p)
        yield CoreMeasured(p, c, "measure")
        lowered = queue.offer(p, c)
        yield QueueReordered(p, lowered, *queue.front(), "lower")


class Queue:
    """The points not yet in the plot, by reachability and then by their order in `rows`."""

    def __init__(self, space: Space, rows: Ints, farthest: float, shown: int) -> None:
        self._space, self._farthest, self._shown, self._left = space, farthest, shown, len(rows)
        self._keep(rows, np.full(len(rows), UNREACHED), np.full(len(rows), -1))

    def _keep(self, rows: Ints, keys: Floats, sources: Ints) -> None:
        self._rows, self._keys, self._sources = rows, keys, sources
        self._measure = self._space.lazy_ruler(rows)
        self._worth_offering = np.minimum(keys * (1 + 1e-12), self._farthest)

    def __len__(self) -> int:
        return self._left

    def pop(self) -> tuple[int, float, int]:
        """Remove the most reachable point, and return it with its reachability and source."""
        if self._left < 0.9 * len(self._rows):
            left = self._keys < np.inf
            self._keep(self._rows[left], self._keys[left], self._sources[left])
        at = int(self._keys.argmin())
        key, self._left = self._keys.item(at), self._left - 1
        self._keys[at], self._worth_offering[at] = np.inf, -1
        return self._rows.item(at), key if key < UNREACHED else np.inf, self._sources.item(at)

    def offer(self, source: int, core_distance: float) -> int:
        """Lower each reachability that `source` strictly improves, and return how many it did."""
        if core_distance == np.inf:
            return 0
        distances = self._measure(source, self._worth_offering)
        near = (distances <= self._worth_offering).nonzero()[0]
        offers = np.maximum(distances[near], core_distance).round(DECIMALS)
        gains = offers < self._keys[near]
        near, offers = near[gains], offers[gains]
        self._keys[near], self._sources[near] = offers, source
        self._worth_offering[near] = np.minimum(offers * (1 + 1e-12), self._farthest)
        return len(near)

    def front(self) -> tuple[int, tuple[int, ...]]:
        """How many waiting points have been reached, and the first few, for the picture."""
        if not self._shown:
            return 0, ()
        reached = np.flatnonzero(self._keys < UNREACHED)
        keys, last = self._keys[reached], min(self._shown, len(reached)) - 1
        first = reached[keys <= np.partition(keys, last)[last]] if len(reached) else reached
        first = first[np.argsort(self._keys[first], kind="stable")][: self._shown]
        return len(reached), tuple(self._rows[first].tolist())

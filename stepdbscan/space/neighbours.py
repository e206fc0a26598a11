"""Who is within eps of whom. The tie rule is defined here and nowhere else."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.space.index import Index, Pairs, TreeIndex
from stepdbscan.space.sparse import SparseIndex

TIE = 1e-9
"""Relative slack that makes floating point agree with arithmetic on paper."""

HELD_PAIRS, HELD_PAIRS_PER_POINT = 500_000, 45
"""Denser than this, cores and groups are found faster without a list of the pairs."""
GRAPH_PAIRS_PER_POINT, MOST_GRAPH_PAIRS = 200, 20_000_000
"""Growing clusters gains from the graph for longer, at about 16 bytes a pair."""


class Space:
    """The points under a metric, by row number. Every algorithm measures distances through it."""

    def __init__(self, points: Points, index: Index) -> None:
        self.points, self.index, self._rows = points, index, points.present

    def __len__(self) -> int:
        return len(self.points)

    @property
    def unit(self) -> str:
        """Of distances, such as km. Most metrics have none."""
        return self.index.metric.unit if self.index.metric else ""

    def at(self, eps: float, slack: float = TIE) -> "Neighbourhoods":
        """Who is within `eps` of whom. Another `slack` mimics another program's tie rule."""
        return Neighbourhoods(self.points, self.index, eps, slack)

    @cached_property
    def slots(self) -> Ints:
        """Each row's number in the index, which leaves out skipped rows."""
        slots = np.zeros(len(self), dtype=np.intp)
        slots[self._rows] = np.arange(len(self._rows))
        return slots

    def distances(self, a: Ints, b: Ints) -> Floats:
        """The distance from `a[i]` to `b[i]`; the two broadcast."""
        return self.index.distances(self.slots[a], self.slots[b])

    def ruler(self, targets: Ints) -> Callable[[int], Floats]:
        """A quick way to measure from one point after another to the same targets."""
        if isinstance(self.index, SparseIndex):
            raise InputError("This algorithm needs every distance. Give a full matrix.")
        measure, slots = self.index.ruler(self.slots[targets]), self.slots
        return lambda point: measure(slots.item(point))

    def nearest(self, points: Ints, ranks: list[int]) -> tuple[Floats, Ints]:
        """Distance to, and row of, each point's nearest of each rank. Rank 1 is at distance 0."""
        distances, found = self.index.nearest(self.slots[points], ranks)
        return distances, self._rows[found]


class Neighbourhoods(Space):
    """A space with one radius, which says who is within it of whom.

    Sparse data gets its whole neighbour graph at once, which is fastest. Where that would not be
    linear in the points, each neighbourhood is looked up when it is asked for.
    """

    def __init__(self, points: Points, index: Index, eps: float, slack: float = TIE) -> None:
        super().__init__(points, index)
        self.eps, self.reach, self._holds_graph = eps, eps * (1 + slack), False

    @cached_property
    def _expected_pairs(self) -> float:
        """From a sample; a small one first, so that hopeless input is refused quickly."""
        size = len(self._rows)
        if size**2 <= HELD_PAIRS:
            return size**2
        sample = np.random.default_rng(0).integers(size, size=max(500, size // 200))
        rough = float(self.index.count(sample[:500], self.reach).mean()) * size
        limits.require(rough, limits.NEIGHBOUR_PAIRS, "neighbour pairs", "Lower --eps.")
        return (
            float(self.index.count(sample, self.reach).mean()) * size
            if len(sample) > 500
            else rough
        )

    def _list_pairs(self) -> Pairs:
        a, b = self.index.pairs(self.reach)
        return (a, b) if len(self._rows) == len(self) else (self._rows[a], self._rows[b])

    @cached_property
    def pairs(self) -> Pairs | None:
        """Each pair of neighbours once, or None where they are too many to be worth holding."""
        sparse = self._expected_pairs <= HELD_PAIRS + HELD_PAIRS_PER_POINT * len(self._rows)
        return self._list_pairs() if sparse else None

    def hold_graph(self) -> bool:
        """Prepare to be asked for every neighbourhood. False if each must still be looked up."""
        affordable = min(GRAPH_PAIRS_PER_POINT * len(self._rows), MOST_GRAPH_PAIRS)
        self._holds_graph = self.pairs is not None or self._expected_pairs <= affordable
        return self._holds_graph

    @cached_property
    def sizes(self) -> Ints:
        """How many points each ball holds, its centre included."""
        sizes = np.zeros(len(self), dtype=np.intp)
        if self.pairs is None:
            sizes[self._rows] = self.index.count(self.slots[self._rows], self.reach)
            return sizes
        sizes[self._rows] = 1
        for ends in self.pairs:
            sizes += np.bincount(ends, minlength=len(self))
        return sizes

    @cached_property
    def counts(self) -> Ints | Floats:
        """What is compared with min_samples: each ball's size or, with weights, its weight."""
        weights = self.points.weights
        if weights is None:
            return self.sizes
        counts = np.zeros(len(self))
        if self.pairs is None:
            counts[self._rows] = self._weigh(weights[self._rows])
            return counts
        a, b = self.pairs
        counts[self._rows] = weights[self._rows]
        return (
            counts + np.bincount(a, weights[b], len(self)) + np.bincount(b, weights[a], len(self))
        )

    def _weigh(self, weights: Floats) -> Floats:
        if isinstance(self.index, TreeIndex):
            return self.index.weigh(weights, self.reach)
        balls = (self.index.ball(point, self.reach, True) for point in range(len(weights)))
        return np.array([weights[ball].sum() for ball in balls])

    @cached_property
    def graph(self) -> tuple[list[int], Ints]:
        """Where each row's neighbours start, and all of those, in ascending order."""
        a, b = self.pairs or self._list_pairs()
        # Sorting (source, target) packed in one integer is several times faster than a CSR build.
        keys = np.concatenate([a, b, self._rows])
        keys <<= 32
        for part, targets in zip(
            np.split(keys, [len(a), 2 * len(a)]), (b, a, self._rows), strict=True
        ):
            part |= targets
        keys.sort()
        starts = np.searchsorted(keys, np.arange(len(self) + 1) << 32).tolist()
        keys &= 0xFFFFFFFF
        return starts, keys

    def neighbours(self, point: int) -> Ints:
        """The rows within eps of a point, itself included, in ascending order."""
        if self._holds_graph or self.pairs is not None:
            starts, targets = self.graph
            return targets[starts[point] : starts[point + 1]]
        crowded = bool(self.sizes[point] * 16 > len(self._rows))
        return self._rows[self.index.ball(int(self.slots[point]), self.reach, crowded)]

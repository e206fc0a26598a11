"""Who is within eps of whom. The tie rule is defined here and nowhere else.

`Space` measures distances between rows. It hides the index (a search or a matrix), which leaves
out skipped rows and so numbers the points differently: a point's number there is its "slot".
`Space.at(eps)` adds a radius and gives `Neighbourhoods`. Two points are neighbours if their
distance is at most `reach`, which is eps widened by `TIE`.

`Neighbourhoods` estimates the number of neighbour pairs from a sample, and then works in one of two
ways. If the pairs are few it lists them all once, and answers from that list. If they are many the
list would grow quadratically, so `pairs` is None and each query goes to the index.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.space.index import Index, MetricIndex, Pairs
from stepdbscan.space.sparse import SparseIndex

TIE = 1e-9
"""Relative slack that makes floating point agree with arithmetic on paper."""

HELD_PAIRS, HELD_PAIRS_PER_POINT = 500_000, 45
"""All pairs are listed if there are at most the first number, plus the second for each point. On
denser data, cores and their groups are found faster without the list."""
GRAPH_PAIRS_PER_POINT, MOST_GRAPH_PAIRS = 200, 20_000_000
"""The higher limits for `hold_graph`, whose caller needs every ball. A pair takes 16 bytes."""


class Space:
    """The points under a metric, by row number. Every algorithm measures distances through it."""

    def __init__(self, points: Points, index: Index) -> None:
        self.points, self.index, self._rows = points, index, points.present

    def __len__(self) -> int:
        return len(self.points)

    @property
    def unit(self) -> str:
        """The unit of distances, such as km. It is empty for most metrics."""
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
        """A function that gives the distances from any one point to all the `targets`."""
        if isinstance(self.index, SparseIndex):
            raise InputError("This algorithm needs every distance. Give a full matrix.")
        measure, slots = self.index.ruler(self.slots[targets]), self.slots
        return lambda point: measure(slots.item(point))

    def lazy_ruler(self, targets: Ints) -> Callable[[int, Floats], Floats]:
        """A `ruler` that takes a limit for each target, and may give infinity beyond it."""
        index, slots = self.index, self.slots
        if isinstance(index, MetricIndex) and (lazy := index.lazy_ruler(slots[targets])):
            return lambda point, limits: lazy(slots.item(point), limits)
        measure = self.ruler(targets)
        return lambda point, _: measure(point)

    def nearest(self, points: Ints, ranks: list[int]) -> tuple[Floats, Ints]:
        """The distance to, and row of, each point's k-th nearest point, for each k in `ranks`.

        Rank 1 is the point itself, or one that is equal to it.
        """
        distances, found = self.index.nearest(self.slots[points], ranks)
        return distances, self._rows[found]


class Neighbourhoods(Space):
    """A space with one radius. DBSCAN and its reports get every ball and count from here."""

    def __init__(self, points: Points, index: Index, eps: float, slack: float = TIE) -> None:
        super().__init__(points, index)
        self.eps, self.reach, self._holds_graph = eps, eps * (1 + slack), False

    @cached_property
    def _expected_pairs(self) -> float:
        """Estimate the number of pairs. A small sample comes first, to refuse huge input fast."""
        size = len(self._rows)
        if size**2 <= HELD_PAIRS:
            return size**2
        few = min(500, max(size // 50, 50))
        sample = np.random.default_rng(0).integers(size, size=max(few, size // 200))
        rough = float(self.index.count(sample[:few], self.reach).mean()) * size
        limits.require(rough, limits.NEIGHBOUR_PAIRS, "neighbour pairs", "Lower --eps.")
        if len(sample) == few:
            return rough
        return float(self.index.count(sample, self.reach).mean()) * size

    def _list(self) -> tuple[Pairs, Pairs]:
        (a, b), (c, d) = self.index.pairs(self.reach)
        if len(self._rows) == len(self):
            return (a, b), (c, d)
        pairs = self._rows[a], self._rows[b]
        return pairs, pairs if c is a else (self._rows[c], self._rows[d])

    @cached_property
    def _listing(self) -> tuple[Pairs, Pairs]:
        return self._list()

    @property
    def possible_ties(self) -> Pairs | None:
        """Some pairs that include all those at a distance of eps, if they are known already."""
        if self.pairs is not None:
            return self._listing[1]
        ties = self.index.known_ties(self.reach) if isinstance(self.index, MetricIndex) else None
        return ties and (self._rows[ties[0]], self._rows[ties[1]])

    @cached_property
    def pairs(self) -> Pairs | None:
        """Each pair of neighbours once, or None where they are too many to be worth holding."""
        size = len(self._rows)
        most = HELD_PAIRS + HELD_PAIRS_PER_POINT * size
        if isinstance(self.index, MetricIndex):
            most = max(most, min(self.index.pairs_worth_listing(), 2 * MOST_GRAPH_PAIRS))
        return self._listing[0] if size**2 <= most or self._expected_pairs <= most else None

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

    def sizes_of(self, rows: Ints) -> Ints:
        """`sizes` for these rows. The other balls are not counted for its sake."""
        if "sizes" in vars(self) or self.pairs is not None:
            return self.sizes[rows]
        return self.index.count(self.slots[rows], self.reach)

    @cached_property
    def _cell_counts(self) -> Ints:
        assert isinstance(self.index, MetricIndex)
        return self.index.cell_counts(self.reach)

    @property
    def least_sizes(self) -> Ints:
        """`sizes` or, if `holds` did without those, the lower bounds that it went by."""
        if "sizes" in vars(self) or "_cell_counts" not in vars(self):
            return self.sizes
        return self._cell_counts[self.slots]

    def holds(self, least: float) -> Bools:
        """Whether each ball's count is at least so much.

        On dense data most points plainly have enough, and only the others are counted.
        """
        index = self.index
        if self.pairs is None and self.points.weights is None and isinstance(index, MetricIndex):
            doubtful = np.flatnonzero(self._cell_counts < least)
            if len(doubtful) < len(self._rows) / 2:
                enough = np.zeros(len(self), dtype=np.bool_)
                enough[self._rows] = True
                enough[self._rows[doubtful]] = index.count(doubtful, self.reach) >= least
                return enough
        return self.counts >= least

    def _weigh(self, weights: Floats) -> Floats:
        if isinstance(self.index, MetricIndex):
            return self.index.weigh(weights, self.reach)
        balls = (self.index.ball(point, self.reach, True) for point in range(len(weights)))
        return np.array([weights[ball].sum() for ball in balls])

    @cached_property
    def graph(self) -> tuple[list[int], Ints]:
        """All the neighbourhoods: those of row i are `targets[starts[i] : starts[i + 1]]`."""
        a, b = self.pairs or self._list()[0]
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
        return self.look_up(point)

    def look_up(self, point: int) -> Ints:
        """The same from the index. For a few points, that is quicker than to build the graph."""
        size = self.sizes[point] if "sizes" in vars(self) else 0
        crowded = bool(size * 16 > len(self._rows))
        return self._rows[self.index.ball(int(self.slots[point]), self.reach, crowded)]

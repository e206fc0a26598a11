"""Raw distance queries, by a search of coordinates or from a matrix.

A `Search` can only measure Minkowski distances. So each `Metric` embeds the points in coordinates
where its distance rises with a Minkowski one, and converts radii and distances between the two.
`MetricIndex` does that for every named metric. `MatrixIndex` holds all the distances, for
`precomputed` and for a function, and `SparseIndex` holds some of them. All three answer the same
queries: `count`, `ball`, `pairs`, `distances` and `nearest`.

Points here are numbered without the skipped rows, and `reach` is an exact inclusive radius. Most
code should ask `Space`, which adds the tie rule and the row numbers.
"""

import copy
import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.settings import limits, registry
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.metrics.base import Metric
from stepdbscan.space.search import Search, kind_of_search
from stepdbscan.space.search.cells import Cells
from stepdbscan.space.search.gauges import ProductGauge
from stepdbscan.space.search.lengths import Pairs as Pairs
from stepdbscan.space.search.lengths import lengths
from stepdbscan.space.search.scan import BlockSearch
from stepdbscan.space.search.tree import TreeSearch
from stepdbscan.space.sparse import SparseIndex

LISTED = 16
"""How many nearest neighbours of each point a spanning tree starts from."""
WIDE = 200
"""From so many columns on, to bound a point's distances is quicker than to measure them."""
SAMPLE = 2000
"""The size of the sample in which `MetricIndex.piles` looks for equal points."""


class MetricIndex:
    """The index for a named metric: a search of the embedded points. `Space` queries it."""

    def __init__(self, coords: Floats, metric: Metric) -> None:
        self.metric = metric
        embedded = metric.embed(coords)
        # Scaling by a power of two is exact, and keeps the powers of distances from overflowing.
        self._shift = -math.frexp(
            float((embedded.max(axis=0) / 2 - embedded.min(axis=0) / 2).max())
        )[1]
        self.coords: Floats = self._scaled(embedded)

    def _scaled(self, embedded: Floats) -> Floats:
        if abs(self._shift) < 1000:
            # A product is several times quicker, wherever the factor itself can be held.
            return np.multiply(embedded, 2.0**self._shift, order="C")
        return np.ascontiguousarray(np.ldexp(embedded, self._shift))

    @cached_property
    def search(self) -> Search:
        """For the points within a radius."""
        return kind_of_search(self.coords, self.metric.p, False)(self.coords, self.metric.p)

    @cached_property
    def rank_search(self) -> Search:
        """For the nearest points."""
        kind = kind_of_search(self.coords, self.metric.p, True)
        return self.search if isinstance(self.search, kind) else kind(self.coords, self.metric.p)

    def part(self, points: Ints) -> "MetricIndex":
        """An index of only these points, which keeps the distances between them."""
        if self._is_everyone(points):
            return self
        part = copy.copy(self)
        for name in "piles", "search", "rank_search", "_listed":
            vars(part).pop(name, None)
        part.coords = self.coords.take(points, axis=0)
        return part

    def _is_everyone(self, points: Ints) -> bool:
        return len(points) == len(self.coords) and bool((points == np.arange(len(points))).all())

    def _centres(self, points: Ints) -> Floats:
        """A search is quicker if it knows that the centres are all its own points."""
        return self.coords if self._is_everyone(points) else self.coords.take(points, axis=0)

    def radius(self, reach: float) -> float:
        """`reach` in the units of `coords`."""
        with np.errstate(over="ignore"):
            radius = min(float(np.ldexp(self.metric.to_tree(reach), self._shift)), 1e6)
        if radius ** (1 if self.metric.p == math.inf else self.metric.p) < 1e-300:
            raise InputError(
                "eps is too small beside the spread of the data to compute with. "
                "Raise it, or remove the far-off rows."
            )
        return radius

    def true_distances(self, tree_distances: Floats) -> Floats:
        """Convert distances between `coords` back to the metric's own."""
        return self.metric.from_tree(np.ldexp(tree_distances, -self._shift))

    def search_lengths(self, distances: Floats) -> Floats:
        """The inverse of `true_distances`."""
        embedded = np.array(list(map(self.metric.to_tree, distances.tolist())))
        return np.asarray(np.ldexp(embedded, self._shift))

    def count(self, points: Ints, reach: float) -> Ints:
        """How many points are within reach of each of these, itself included."""
        return self.search.count(self._centres(points), self.radius(reach))

    def cell_counts(self, reach: float) -> Ints:
        """A quick lower bound on `count`: the points in the same cell of a fine grid."""
        cells = Cells.over(self.coords, self.radius(reach), self.metric.p)
        return cells.sizes[cells.of] if cells else np.ones(len(self.coords), dtype=np.intp)

    def balls(self, points: Ints, reach: float) -> Pairs:
        """Each of these points with every point within its reach, in order."""
        centres, near = self.search.within(self.coords[points], self.radius(reach))
        return points[centres], near

    def weigh(self, weights: Floats, reach: float) -> Floats:
        """The total weight in each point's ball."""
        return self.search.weigh(weights, self.radius(reach))

    def ball(self, point: int, reach: float, crowded: bool) -> Ints:
        """The points within reach, in order. If the ball is `crowded`, a scan beats a tree."""
        centre, radius = self.coords[point], self.radius(reach)
        if crowded and isinstance(self.search, TreeSearch):
            row = cdist(centre[None], self.coords, "minkowski", p=self.metric.p)[0]
            return np.flatnonzero(row <= radius)
        return self.search.ball(centre, radius)

    def pairs(self, reach: float) -> tuple[Pairs, Pairs]:
        """Every two points within reach, once; and some of those, with all that may be ties."""
        return self.search.pairs(self.radius(reach))

    def known_ties(self, reach: float) -> Pairs | None:
        """The pairs that may be ties, if a count of all the points has come across them."""
        search = self.search
        return search.rims.get(self.radius(reach)) if isinstance(search, BlockSearch) else None

    def pairs_worth_listing(self) -> int:
        """Without a list the points are searched again. So many pairs take as long to list.

        The factors were measured. A tree under a plain power searches again at little cost.
        """
        (size, columns), p = self.coords.shape, self.metric.p
        if isinstance(self.search, TreeSearch):
            return size**2 if p not in (1, 2, math.inf) and size <= 5000 and columns > 3 else 0
        steps = (columns + 30) / 6000 if p == 2 else columns / 200 if p in (1, math.inf) else 1
        return int(max(size**2 * steps, 400 * size))

    def chained(self, reach: float) -> tuple[Ints, Pairs]:
        """Each point's group under links within reach, and enough links to make the groups."""
        return self.search.chained(self.radius(reach))

    def distances(self, a: Ints, b: Ints) -> Floats:
        return self.true_distances(lengths(self.coords, a, self.coords, b, self.metric.p))

    def ruler(self, targets: Ints) -> Callable[[int], Floats]:
        block, metric, unit = self.coords[targets], self.metric, np.ldexp(1.0, -self._shift)
        return lambda point: metric.from_tree(
            cdist(self.coords[point : point + 1], block, "minkowski", p=metric.p)[0] * unit
        )

    def lazy_ruler(self, targets: Ints) -> Callable[[int, Floats], Floats] | None:
        """A `ruler` that may give infinity beyond each target's limit, if that saves time."""
        if self.metric.p != 2 or self.coords.shape[1] < WIDE or not len(targets):
            return None
        block, metric, unit = self.coords[targets], self.metric, np.ldexp(1.0, -self._shift)
        gauge, everyone = ProductGauge(self.coords, block, np.float32), np.arange(len(block))

        def measure(point: int, limits: Floats) -> Floats:
            keys = gauge.keys(np.array([point]), everyone)[0].clip(0).astype(np.float64)
            near = np.flatnonzero(metric.from_tree(np.sqrt(2 * keys) * unit) <= limits)
            gaps = cdist(self.coords[point : point + 1], block[near], "minkowski", p=2)[0]
            found = np.full(len(block), np.inf)
            found[near] = metric.from_tree(gaps * unit)
            return found

        return measure

    def nearest(self, points: Ints, ranks: list[int]) -> tuple[Floats, Ints]:
        by_blocks = isinstance(self.rank_search, BlockSearch)
        if by_blocks and max(ranks) <= min(LISTED, len(points)) and self._is_everyone(points):
            distances, found = self._listed
            return distances[:, np.subtract(ranks, 1)], found[:, np.subtract(ranks, 1)]
        return self._nearest(points, ranks)

    @cached_property
    def _listed(self) -> tuple[Floats, Ints]:
        """By blocks, a few more ranks cost little, and spare a spanning tree a second search."""
        size = len(self.coords)
        return self._nearest(np.arange(size), list(range(1, min(LISTED, size) + 1)))

    def _nearest(self, points: Ints, ranks: list[int]) -> tuple[Floats, Ints]:
        search, kept = self.rank_search, None
        if self.piles is not None:
            # A search is slow on equal points, so keep only as many of each as the last rank.
            kept = np.flatnonzero(self.piles[1] < max(ranks))
            search = self.part(kept).rank_search
        distances, found = search.nearest(self._centres(points), ranks)
        return self.true_distances(distances), found if kept is None else kept[found]

    def nearest_to(self, whole: "MetricIndex", points: Ints) -> Ints:
        """For these points of the index that this is a `part` of, the nearest point here."""
        return self.rank_search.nearest(whole.coords[points], [1])[1][:, 0]

    def closest(self, coords: Floats, reach: float, slack: float) -> tuple[Pairs, Floats]:
        """Pair each of some new points with its nearest points within reach, and give distances.

        All that tie for nearest, to within the relative `slack`, are among them.
        """
        centres, radius = self._scaled(self.metric.embed(coords)), self.radius(reach)
        points, k = np.arange(len(centres)), 2
        parts: list[tuple[Ints, Ints, Floats]] = [(points[:0], points[:0], np.empty(0))]
        while len(points):
            gaps, found = self.rank_search.nearest(centres[points], list(range(1, k + 1)), radius)
            # Where even the last ties with the first, more may, so those points are asked again.
            again = (gaps[:, -1] <= gaps[:, 0] * (1 + 2 * slack)) & (gaps[:, -1] <= radius)
            rows, columns = np.nonzero((gaps <= radius) & ~again[:, None])
            parts.append((points[rows], found[rows, columns], gaps[rows, columns]))
            points, k = points[again], 4 * k
        points, found, gaps = map(np.concatenate, zip(*parts, strict=True))
        return (points, found), self.true_distances(gaps)

    @cached_property
    def piles(self) -> tuple[Ints, Ints] | None:
        """For each point, the first point equal to it and how many equal ones come before it.

        It is None unless a sample shows large piles of equal points, which slow a search down.
        """
        sample = self.coords[np.random.default_rng(0).permutation(len(self.coords))[:SAMPLE]]
        # Equal points have equal sums, and sorting those is far quicker than sorting rows.
        sums = (sample * np.random.default_rng(0).random(sample.shape[1])).sum(axis=1)
        if len(self.coords) < SAMPLE or np.unique(sums, return_counts=True)[1].max() < 8:
            return None
        order = np.lexsort(self.coords.T)
        new = np.r_[True, np.diff(self.coords[order], axis=0).any(axis=1)]
        starts, (first, before) = (
            np.flatnonzero(new)[np.cumsum(new) - 1],
            np.empty((2, len(order)), int),
        )
        first[order], before[order] = order[starts], np.arange(len(order)) - starts
        return first, before

    def tie_breaks(self, points: Ints, coords: Floats) -> Floats:
        """Keys by which to sort tied points, so that the row order cannot decide a tie."""
        return coords


class MatrixIndex:
    """The index for `precomputed` or a function: all the distances, and no ball to draw."""

    metric = None

    def __init__(self, matrix: Floats, measured: bool = False) -> None:
        """`measured` says that a function gave the distances, so the points have coordinates."""
        _check_distances(matrix)
        self._measured = measured
        self.matrix = (matrix + matrix.T) / 2
        np.fill_diagonal(self.matrix, 0)

    def count(self, points: Ints, reach: float) -> Ints:
        counts: Ints = (self.matrix <= reach).sum(axis=1)[points]
        return counts

    def ball(self, point: int, reach: float, crowded: bool) -> Ints:
        return np.flatnonzero(self.matrix[point] <= reach)

    def pairs(self, reach: float) -> tuple[Pairs, Pairs]:
        a, b = np.nonzero(np.triu(self.matrix <= reach, 1))
        return (a, b), (a, b)

    def distances(self, a: Ints, b: Ints) -> Floats:
        return self.matrix[a, b]

    def ruler(self, targets: Ints) -> Callable[[int], Floats]:
        return lambda point: self.matrix[point, targets]

    def nearest(self, points: Ints, ranks: list[int]) -> tuple[Floats, Ints]:
        found = np.argsort(self.matrix[points], axis=1, kind="stable")[:, np.array(ranks) - 1]
        return self.matrix[points[:, None], found], found

    def tie_breaks(self, points: Ints, coords: Floats) -> Floats:
        """A shuffle also reorders a distance matrix's columns, so each row is sorted first."""
        return coords if self._measured else np.sort(coords, axis=1)


Index = MetricIndex | MatrixIndex | SparseIndex


def build_index(points: Points, options: Options) -> Index:
    """The kind of index that suits the points and the metric."""
    if points.graph is not None:
        return SparseIndex(points.graph)
    coords = points.coords if len(points.present) == len(points) else points.coords[points.present]
    if isinstance(options.metric, str) and options.metric != "precomputed":
        return MetricIndex(
            coords, registry.resolve(registry.METRICS, options.metric)(points, options)
        )
    limits.require(
        len(coords), limits.MATRIX_POINTS, "points for a distance matrix", "Use a named metric."
    )
    if callable(options.metric):
        return MatrixIndex(_measure(coords, options.metric), measured=True)
    return MatrixIndex(coords)


def _measure(coords: Floats, distance: Callable[..., float]) -> Floats:
    matrix = np.zeros((len(coords), len(coords)))
    for row, point in enumerate(coords):
        matrix[row, :row] = [distance(point, other) for other in coords[:row]]
    return matrix + matrix.T


def _check_distances(matrix: Floats) -> None:
    rows, columns = matrix.shape
    if rows != columns:
        raise InputError(f"precomputed needs a square matrix of distances, not {rows} x {columns}.")
    slack = 1e-6 * np.abs(matrix).max()
    if rows > 1 and (np.diag(matrix) > slack).all() and (matrix <= np.diag(matrix) + slack).all():
        top = np.diag(matrix).max()
        raise InputError(
            "This is a matrix of similarities: its diagonal holds the largest values, where "
            f"distances have 0. Give {top:g} minus each similarity, and set --eps to {top:g} minus "
            "the least similarity of two neighbours."
        )
    faults = {
        "is not a number of 0 or more": ~(matrix >= -slack),
        "differs from the distance back": np.abs(matrix - matrix.T) > slack,
        "is not 0": np.diag(np.diag(matrix) > slack),
    }
    for fault, where in faults.items():
        if where.any():
            a, b = np.unravel_index(where.argmax(), where.shape)
            raise InputError(f"The distance from row {a} to row {b} {fault}. Give true distances.")

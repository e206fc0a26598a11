"""Raw distance queries, by k-d tree or from a full matrix.

A k-d tree can only measure Minkowski distances. So each `Metric` embeds the points in coordinates
where its distance rises with a Minkowski one, and converts radii and distances between the two.
`TreeIndex` does that for every named metric. `MatrixIndex` holds all the distances, for
`precomputed` and for a function, and `SparseIndex` holds some of them. All three answer the same
queries: `count`, `ball`, `pairs`, `distances` and `nearest`.

Points here are numbered without the skipped rows, and `reach` is an exact inclusive radius. Most
code should ask `Space`, which adds the tie rule and the row numbers.
"""

import copy
import math
from collections.abc import Callable
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.settings import limits, registry
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.metrics.base import Metric
from stepdbscan.space.sparse import SparseIndex

Pairs = tuple[Ints, Ints]
"""Two arrays of equal length, in which `a[i]` is paired with `b[i]`."""
BLOCK = 48
"""The number of points in each block of `TreeIndex.weigh`."""
GRID_COLUMNS = 6
"""With more columns, the cells of `TreeIndex.cell_counts` are too small to hold several points."""
SAMPLE = 2000
"""The size of the sample in which `TreeIndex.piles` looks for equal points."""


def build_tree(coords: Floats) -> cKDTree:
    # Midpoint splits build twice as fast as median splits and query as fast.
    return cKDTree(coords, balanced_tree=False)


class TreeIndex:
    """The index for a named metric: a k-d tree over the embedded points. `Space` queries it."""

    def __init__(self, coords: Floats, metric: Metric) -> None:
        self.metric = metric
        embedded = metric.embed(coords)
        # Scaling by a power of two is exact, and keeps the powers of distances from overflowing.
        self._shift = -math.frexp(float(np.ptp(embedded / 2, axis=0).max()))[1]
        self.coords: Floats = self._scaled(embedded)

    def _scaled(self, embedded: Floats) -> Floats:
        return np.ascontiguousarray(np.ldexp(embedded, self._shift))

    @cached_property
    def _tree(self) -> cKDTree:
        return build_tree(self.coords)

    def part(self, points: Ints) -> "TreeIndex":
        """An index of only these points, which keeps the distances between them."""
        part = copy.copy(self)
        vars(part).pop("piles", None)
        part.coords, part._tree = self.coords[points], build_tree(self.coords[points])
        return part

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

    def count(self, points: Ints, reach: float) -> Ints:
        """How many points are within reach of each of these, itself included."""
        centres, radius, p = self.coords[points], self.radius(reach), self.metric.p
        return np.asarray(
            self._tree.query_ball_point(centres, radius, p, return_length=True, workers=-1)
        )

    def cell_counts(self, reach: float) -> Ints:
        """A quick lower bound on `count`: the points in the same cell of a grid.

        The cells are so small that any two points in one are within reach.
        """
        size, columns = self.coords.shape
        side = 0.999 * self.radius(reach) / columns ** (1 / self.metric.p)
        offsets = self.coords - self.coords.min(axis=0)
        shape = [int(extent / side) + 1 for extent in offsets.max(axis=0).tolist()]
        if columns > GRID_COLUMNS or max(shape) > 1e9 or math.prod(shape) >= 2**62:
            return np.ones(size, dtype=np.intp)
        cells = np.ravel_multi_index(tuple((offsets / side).astype(np.intp).T), shape)
        _, cell_of, counts = np.unique(cells, return_inverse=True, return_counts=True)
        return counts[cell_of]

    def balls(self, points: Ints, reach: float) -> Pairs:
        """Each of these points with every point within its reach, in order."""
        centres, radius, p = self.coords[points], self.radius(reach), self.metric.p
        found = np.asarray(self._tree.query_ball_point(centres, radius, p, return_sorted=True))
        near = np.fromiter(chain.from_iterable(found), dtype=np.intp)
        return np.repeat(points, [len(each) for each in found]), near

    def weigh(self, weights: Floats, reach: float) -> Floats:
        """The total weight in each point's ball.

        The points are split into blocks of near neighbours. A block that lies wholly inside a ball
        is added at once, so only the blocks on the ball's rim are measured point by point.
        """
        radius, p = self.radius(reach), self.metric.p
        blocks = np.array_split(self._tree.indices, len(weights) // BLOCK + 1)
        centres = np.array([self.coords[block].mean(axis=0) for block in blocks])
        spreads = np.array(
            [
                np.linalg.norm(self.coords[b] - c, p, axis=1).max()
                for b, c in zip(blocks, centres, strict=True)
            ]
        )
        totals, found = np.array([weights[block].sum() for block in blocks]), np.empty(len(weights))
        for block, centre, spread in zip(blocks, centres, spreads, strict=True):
            gaps, slack = (
                cdist(centre[None], centres, "minkowski", p=p)[0],
                spreads + spread + 1e-9 * radius,
            )
            inside = gaps + slack < radius
            rim = np.concatenate(
                [
                    block[:0],
                    *(blocks[i] for i in np.flatnonzero(~inside & (gaps - slack <= radius))),
                ]
            )
            within = cdist(self.coords[block], self.coords[rim], "minkowski", p=p) <= radius
            found[block] = totals[inside].sum() + within @ weights[rim]
        return found

    def ball(self, point: int, reach: float, crowded: bool) -> Ints:
        """The points within reach, in order. If the ball is `crowded`, a scan beats the tree."""
        centre, radius = self.coords[point], self.radius(reach)
        if crowded:
            row = cdist(centre[None], self.coords, "minkowski", p=self.metric.p)[0]
            return np.flatnonzero(row <= radius)
        return np.array(
            self._tree.query_ball_point(centre, radius, self.metric.p, return_sorted=True),
            dtype=np.intp,
        )

    def pairs(self, reach: float) -> Pairs:
        """Every two points that are within reach of each other, once."""
        found = self._tree.query_pairs(self.radius(reach), self.metric.p, output_type="ndarray")
        return found[:, 0], found[:, 1]

    def distances(self, a: Ints, b: Ints) -> Floats:
        gaps = self.coords.take(a, axis=0) - self.coords.take(b, axis=0)
        if self.metric.p == 2:
            # Several times faster than norm() on short rows.
            return self.true_distances(np.sqrt(np.einsum("...i,...i", gaps, gaps)))
        return self.true_distances(np.linalg.norm(gaps, self.metric.p, axis=-1))

    def ruler(self, targets: Ints) -> Callable[[int], Floats]:
        block, metric, unit = self.coords[targets], self.metric, np.ldexp(1.0, -self._shift)
        return lambda point: metric.from_tree(
            cdist(self.coords[point : point + 1], block, "minkowski", p=metric.p)[0] * unit
        )

    def nearest(self, points: Ints, ranks: list[int]) -> tuple[Floats, Ints]:
        tree, kept = self._tree, None
        if self.piles is not None:
            # A k-d tree is slow on equal points, so keep only as many of each as the last rank.
            kept = np.flatnonzero(self.piles[1] < max(ranks))
            tree = build_tree(self.coords[kept])
        distances, found = tree.query(self.coords[points], ranks, p=self.metric.p, workers=-1)
        found = np.asarray(found) if kept is None else kept[found]
        return self.true_distances(np.asarray(distances)), found

    def nearest_to(self, whole: "TreeIndex", points: Ints) -> Ints:
        """For these points of the index that this is a `part` of, the nearest point here."""
        return np.asarray(self._tree.query(whole.coords[points], p=self.metric.p)[1])

    def closest(self, coords: Floats, reach: float, slack: float) -> tuple[Pairs, Floats]:
        """Pair each of some new points with its nearest points within reach, and give distances.

        All that tie for nearest, to within the relative `slack`, are among them.
        """
        centres, radius, p = (
            self._scaled(self.metric.embed(coords)),
            self.radius(reach),
            self.metric.p,
        )
        points, k = np.arange(len(centres)), 2
        parts = [(points[:0], points[:0], np.empty(0))]
        while len(points):
            # Threads cost more than they save on a few points.
            workers = -1 if len(points) > SAMPLE else 1
            gaps, found = map(
                np.asarray,
                self._tree.query(centres[points], k, 0, p, radius * 1.001, workers=workers),
            )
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

        It is None unless a sample shows large piles of equal points, which slow a k-d tree down.
        """
        sample = self.coords[np.random.default_rng(0).permutation(len(self.coords))[:SAMPLE]]
        if len(self.coords) < SAMPLE or np.unique(sample, axis=0, return_counts=True)[1].max() < 8:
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

    def pairs(self, reach: float) -> Pairs:
        a, b = np.nonzero(np.triu(self.matrix <= reach, 1))
        return a, b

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


Index = TreeIndex | MatrixIndex | SparseIndex


def build_index(points: Points, options: Options) -> Index:
    """The kind of index that suits the points and the metric."""
    if points.graph is not None:
        return SparseIndex(points.graph)
    coords = points.coords[points.present]
    if isinstance(options.metric, str) and options.metric != "precomputed":
        return TreeIndex(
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

"""Raw distance queries, by k-d tree or from a full matrix.

Points here are numbered without the skipped rows, and `reach` is an exact inclusive radius.
Everything else in the package asks `Space`, which adds the tie rule and the row numbers.
"""

import copy
import math
from collections.abc import Callable
from functools import cached_property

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
BLOCK, SAMPLE = 48, 2000


def build_tree(coords: Floats) -> cKDTree:
    # Midpoint splits build twice as fast as median splits and query as fast.
    return cKDTree(coords, balanced_tree=False)


class TreeIndex:
    def __init__(self, coords: Floats, metric: Metric) -> None:
        self.metric = metric
        embedded = metric.embed(coords)
        # Scaling by a power of two is exact, and keeps the powers of distances from overflowing.
        self._shift = -math.frexp(float(np.ptp(embedded / 2, axis=0).max()))[1]
        self.coords: Floats = np.ascontiguousarray(np.ldexp(embedded, self._shift))

    @cached_property
    def _tree(self) -> cKDTree:
        return build_tree(self.coords)

    def part(self, points: Ints) -> "TreeIndex":
        """Some of the points, at the same distances."""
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
        return self.metric.from_tree(np.ldexp(tree_distances, -self._shift))

    def count(self, points: Ints, reach: float) -> Ints:
        centres, radius, p = self.coords[points], self.radius(reach), self.metric.p
        return np.asarray(
            self._tree.query_ball_point(centres, radius, p, return_length=True, workers=-1)
        )

    def weigh(self, weights: Floats, reach: float) -> Floats:
        """The weight in each point's ball. Blocks that lie wholly inside it are added at once."""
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
        """`crowded` says that the ball holds so many of the points that a scan beats the tree."""
        centre, radius = self.coords[point], self.radius(reach)
        if crowded:
            row = cdist(centre[None], self.coords, "minkowski", p=self.metric.p)[0]
            return np.flatnonzero(row <= radius)
        return np.array(
            self._tree.query_ball_point(centre, radius, self.metric.p, return_sorted=True),
            dtype=np.intp,
        )

    def pairs(self, reach: float) -> Pairs:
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
            # A tree cannot part equal points, and no more of them can be needed than the last rank.
            kept = np.flatnonzero(self.piles[1] < max(ranks))
            tree = build_tree(self.coords[kept])
        distances, found = tree.query(self.coords[points], ranks, p=self.metric.p, workers=-1)
        found = np.asarray(found) if kept is None else kept[found]
        return self.true_distances(np.asarray(distances)), found

    @cached_property
    def piles(self) -> tuple[Ints, Ints] | None:
        """If many points are equal: each one's first equal, and how many equals come before it."""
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
        """Rows to sort points by that no shuffle changes, given their coordinates."""
        return coords


class MatrixIndex:
    """For `precomputed` and for a callable metric. It has no coordinates and no ball to draw."""

    metric = None

    def __init__(self, matrix: Floats) -> None:
        _check_distances(matrix)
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
        """The columns of a distance matrix move with its rows; sorted, they do not."""
        return np.sort(coords, axis=1) if coords.shape[1] == len(self.matrix) else coords


Index = TreeIndex | MatrixIndex | SparseIndex


def build_index(points: Points, options: Options) -> Index:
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
    return MatrixIndex(_measure(coords, options.metric) if callable(options.metric) else coords)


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
    faults = {
        "is not a number of 0 or more": ~(matrix >= -slack),
        "differs from the distance back": np.abs(matrix - matrix.T) > slack,
        "is not 0": np.diag(np.diag(matrix) > slack),
    }
    for fault, where in faults.items():
        if where.any():
            a, b = np.unravel_index(where.argmax(), where.shape)
            raise InputError(f"The distance from row {a} to row {b} {fault}. Give true distances.")

"""The minimum spanning tree under mutual reachability, in memory that is linear in the points.

An edge weighs the greatest of its length and its two ends' core distances. HDBSCAN is built on this
tree, and cutting it at a height gives DBSCAN's groups of cores at that eps. Here a point is its
position among `rows`.

Equal points are first reduced to one. Then Prim's method, which takes quadratic time, serves for
few points or a matrix. Otherwise `Forest` uses Boruvka's method: it lists each point's nearest
neighbours once, and most groups find their lightest edge in those lists. A group searches further
only if an edge that is not listed could be lighter.
"""

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.settings import limits
from stepdbscan.space.components import linked_groups
from stepdbscan.space.index import LISTED, MetricIndex
from stepdbscan.space.neighbours import Space
from stepdbscan.space.search.scan import BlockSearch

FEW_POINTS = 1000
"""Up to this many points Prim's method is used, or fewer if they have many columns."""
FEW_DIMENSIONS = 10
"""In more dimensions a search must compare most pairs of points, so there is a lower limit."""
Edges = tuple[Ints, Ints, Floats]
"""The two ends of each edge, and its weight."""


def require_spannable(space: Space, rows: Ints) -> None:
    """Refuse input that would take too long. Call it before computing the core distances."""
    remedy = "Cluster a sample."
    limits.require(len(rows), limits.SPANNED_POINTS, "points for a spanning tree", remedy)
    if len(rows) > limits.QUADRATIC_POINTS and not _has_few_dimensions(space):
        piles = _piles(space, rows)
        distinct = len(rows if piles is None else piles[0])
        limits.require(distinct, limits.QUADRATIC_POINTS, "points in so many dimensions", remedy)


def spanning_edges(space: Space, rows: Ints, cores: Floats) -> Edges:
    """Edges that contain a minimum spanning tree. Some of equal weight may close a cycle."""
    require_spannable(space, rows)
    if (piles := _piles(space, rows)) is None:
        return _distinct_edges(space, rows, cores)
    firsts, pile = piles
    a, b, weights = _distinct_edges(space, rows[firsts], cores[firsts])
    # Equal points are joined at their core distance, the least that their edges can weigh.
    rest = np.flatnonzero(firsts[pile] != np.arange(len(rows)))
    return np.r_[firsts[a], firsts[pile[rest]]], np.r_[firsts[b], rest], np.r_[weights, cores[rest]]


def _piles(space: Space, rows: Ints) -> tuple[Ints, Ints] | None:
    """The first point of each pile of equal points, and each point's pile."""
    index = space.index
    if not isinstance(index, MetricIndex) or index.piles is None:
        return None
    return np.unique(index.piles[0][space.slots[rows]], True, True)[1:]


def _has_few_dimensions(space: Space) -> bool:
    return isinstance(space.index, MetricIndex) and space.index.coords.shape[1] <= FEW_DIMENSIONS


def _distinct_edges(space: Space, rows: Ints, cores: Floats) -> Edges:
    index = space.index
    if isinstance(index, MetricIndex):
        width = max(index.coords.shape[1] / FEW_DIMENSIONS, 1)
        if len(rows) * width**0.5 > FEW_POINTS and len(rows) > 1:
            return Forest(index.part(space.slots[rows]), cores).edges()
    return prim(space, rows, cores)


def prim(space: Space, rows: Ints, cores: Floats) -> Edges:
    """Grow one tree from point 0, always adding the point with the lightest edge to it."""
    measure, outside = space.ruler(rows), cores.copy()
    gaps, sources = np.full(len(rows), np.inf), np.zeros(len(rows), dtype=np.intp)
    weights, point = np.zeros(len(rows)), 0
    for _ in range(len(rows) - 1):
        gaps[point] = outside[point] = np.inf
        offers = np.maximum(np.maximum(measure(rows[point]), outside), cores[point])
        better = offers < gaps
        gaps[better], sources[better] = offers[better], point
        point = int(gaps.argmin())
        weights[point] = gaps[point]
    return sources[1:], np.arange(1, len(rows)), weights[1:]


class Forest:
    """Boruvka's method: in each round, groups take their lightest edge to another group."""

    def __init__(self, index: MetricIndex, cores: Floats) -> None:
        self._index, self._cores = index, cores
        everyone = np.arange(len(cores))
        self._groups: Ints = everyone
        self._near, self._weights, self._unlisted_bound = self._search(everyone, everyone, LISTED)

    def edges(self) -> Edges:
        """Merge groups, round by round, until only one is left."""
        found, listing = [], np.arange(len(self._groups))
        while (count := int(self._groups.max()) + 1) > 1:
            groups = self._groups
            self._best = np.zeros(count, np.intp), np.zeros(count, np.intp), np.full(count, np.inf)
            leaves = groups[self._near[listing]] != groups[listing, None]
            listing, leaves = listing[leaves.any(axis=1)], leaves[leaves.any(axis=1)]
            self._keep_lightest(
                listing, self._near[listing], np.where(leaves, self._weights[listing], np.inf)
            )
            # A group is sure of its lightest edge if no unlisted edge could be lighter. The others
            # skip this round, unless so few are sure that a full search is worth its cost.
            doubtful = np.flatnonzero(self._unlisted_bound < self._best[2][groups])
            sure = np.bincount(groups[doubtful], minlength=count) == 0
            if sure.mean() < 0.1:
                sure = np.arange(count) != np.bincount(groups).argmax()
                self._search_other_groups(doubtful[sure[groups[doubtful]]])
            a, b, weights = (each[sure] for each in self._best)
            found.append((a, b, weights))
            self._groups = linked_groups(count, groups[a], groups[b])[groups]
        a, b, weights = map(np.concatenate, zip(*found, strict=True))
        return a, b, weights

    def _search(self, sources: Ints, targets: Ints, k: int) -> tuple[Ints, Floats, Floats]:
        """The k nearest targets, the edges' weights, and the least that any other can weigh."""
        index, ranks = self._index, list(range(1, min(k, len(targets)) + 1))
        if len(targets) == len(index.coords):
            gaps, found = index.nearest(sources, ranks)
        else:
            gaps, found = index.part(targets).rank_search.nearest(index.coords[sources], ranks)
            gaps = index.true_distances(gaps)
        near, gaps = targets[found], np.maximum(gaps, self._cores[sources, None])
        rest = gaps[:, -1] if k < len(targets) else np.full(len(sources), np.inf)
        return near, np.maximum(gaps, self._cores[near]), rest

    def _keep_lightest(self, sources: Ints, near: Ints, weights: Floats) -> None:
        """Update each group's lightest known edge with these edges from its points."""
        (a, b, best), groups = self._best, self._groups[sources]
        lightest = np.arange(len(sources)), weights.argmin(axis=1)
        np.minimum.at(best, groups, weights[lightest])
        won = weights[lightest] == best[groups]
        a[groups[won]], b[groups[won]] = sources[won], near[lightest][won]

    def _search_other_groups(self, doubtful: Ints) -> None:
        """Find the lightest edge from these points to any other group."""
        index, cores = self._index, self._cores
        if not isinstance(index.search, BlockSearch):
            self._search_by_bits(doubtful)
        elif len(doubtful):
            floors, ceilings = index.search_lengths(cores), index.search_lengths(self._best[2])
            a, b, gaps = index.search.light_edges(doubtful, self._groups, floors, ceilings)
            weights = np.maximum(index.true_distances(gaps), np.maximum(cores[a], cores[b]))
            # Threads find the edges in any order, and that must not choose among equal ones.
            order = np.lexsort((b, a))
            self._keep_lightest(a[order], b[order, None], weights[order, None])

    def _search_by_bits(self, doubtful: Ints) -> None:
        """A tree for each group would be too slow. But any two groups differ in some bit of their
        numbers, so it is enough to split the groups by each bit in turn and search across the
        split.
        """
        groups, best = self._groups, self._best[2]
        for bit in range(int(groups.max()).bit_length()):
            for side in (groups >> bit & 1 == value for value in (0, 1)):
                sources, k = doubtful[side[doubtful]], 1
                sources = sources[self._unlisted_bound[sources] < best[groups[sources]]]
                while len(sources):
                    near, weights, rest = self._search(sources, np.flatnonzero(~side), k)
                    self._keep_lightest(sources, near, weights)
                    sources, k = sources[rest < best[groups[sources]]], 8 * k

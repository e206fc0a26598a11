"""What HDBSCAN makes of the data, and the eps at which DBSCAN comes closest to that.

The knee of the k-distance curve cannot show whether clusters touch, so `Tuning` has its first guess
checked here. One spanning tree gives both HDBSCAN's clusters and DBSCAN's at every eps. A range of
eps is scored against HDBSCAN's clusters by the adjusted Rand index, and the first guess is replaced
only if another eps scores clearly better.

Large data is sampled. A sample is sparser and needs a larger eps, so each eps is converted to the
one that makes the same share of the sample's points cores.
"""

import math
from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from stepdbscan.analysis.condensed import Condensed
from stepdbscan.analysis.dendrogram import Dendrogram
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.space.index import TreeIndex
from stepdbscan.space.mutual import FEW_DIMENSIONS, spanning_edges
from stepdbscan.space.neighbours import Space
from stepdbscan.space.sparse import SparseIndex

FEWEST_POINTS = 100
"""Smaller data gets no second opinion."""
SAMPLE = 10_000
"""The most points that are used, in few dimensions."""
WIDE_SAMPLE = 2_000
"""The most points that are used, in many dimensions."""
MOST_MIN_SAMPLES = 200
"""Past this, listing each point's nearest neighbours would take too long."""
SMALLEST = (0.02, 10), (0.08, 30)
"""Each size of cluster that is tried: its least share of the points, and its fewest points."""
SMOOTHING, DISTINCT = 10, 2
"""A second min_samples to try, and how many times its median core distance a cluster's gap to the
others must be."""
CANDIDATES = 48
"""How many values of eps are tried."""
WORTHWHILE = 0.08
"""By how much another eps must outscore the first guess to replace it."""
AS_GOOD = 0.01
"""Scores this near to the best count as equal, and the middle one of those is taken."""
FOUND = 0.6
"""The Jaccard index from which a cluster counts as found."""


class SecondOpinion:
    """The verdict on a first guess at eps, for `Tuning`.

    `eps` is the guess or a better one, `clusters` is how many HDBSCAN finds, and `serves` says
    whether any one eps finds them all. On data that is too small, weighted or sparse, the guess
    stands.
    """

    def __init__(self, space: Space, min_samples: int, distances: Floats, first: float) -> None:
        """`distances` are the core distances, by row. `first` is the eps to be checked."""
        self.eps, self.clusters, self.serves = first, 0, True
        size = len(distances)
        plain = not isinstance(space.index, SparseIndex) and space.points.weights is None
        if plain and size >= FEWEST_POINTS and min_samples <= min(MOST_MIN_SAMPLES, size / 10):
            self._judge(_sampled(space, distances), min_samples, np.sort(distances))

    def _judge(self, space: Space, min_samples: int, curve: Floats) -> None:
        tree = _Hierarchy(space, min_samples)
        trees = [tree] if min_samples >= SMOOTHING else [_Hierarchy(space, SMOOTHING), tree]
        # Smoothing steadies the clusters, but it can close a narrow gap.
        opinions = [opinion for each in trees for opinion in each.opinions()]
        if not opinions:
            return
        _, reference = max(opinions, key=itemgetter(0))
        low = float(np.quantile(curve, 0.25)) or self.eps / 4
        radii = np.r_[self.eps, np.geomspace(low, max(curve[-1], 2 * self.eps), CANDIDATES)]
        tried = (
            radii if len(tree.cores) == len(curve) else _radii_for_sample(radii, curve, tree.cores)
        )
        tables = [_overlaps(reference, tree.dbscan_labels(eps)) for eps in tried]
        scores = np.array(list(map(_adjusted_rand, tables)))
        if scores.max() > scores[0] + WORTHWHILE:
            good = np.flatnonzero(scores >= scores.max() - AS_GOOD)
            self.eps = float(radii[good[len(good) // 2]])
        self.clusters = int(reference.max()) + 1
        self.serves = max(map(_worst_match, tables)) >= FOUND


def _radii_for_sample(radii: Floats, curve: Floats, sample: Floats) -> Floats:
    """For each radius, the one that makes the same share of the sample's points cores.

    Past the largest core distance all points are cores, and the radii grow in proportion.
    """
    carried: Floats = np.quantile(sample, np.searchsorted(curve, radii, "right") / len(curve))
    return carried * np.maximum(radii / (curve[-1] or 1), 1)


def _sampled(space: Space, distances: Floats) -> Space:
    """A sample taken evenly along the sorted core distances, so the row order has no effect."""
    index = space.index
    if not isinstance(index, TreeIndex):
        return space
    most = SAMPLE if index.coords.shape[1] <= FEW_DIMENSIONS else WIDE_SAMPLE
    if len(distances) <= most:
        return space
    order = np.lexsort([*index.coords.T[:2], distances])
    part = index.part(order[np.linspace(0, len(order) - 1, most).astype(int)])
    return Space(Points(part.coords), part)


class _Hierarchy:
    """The tree of mutual reachability, which gives HDBSCAN's labels and DBSCAN's at any eps."""

    def __init__(self, space: Space, min_samples: int) -> None:
        rows = space.points.present
        gaps, near = space.nearest(rows, list(range(1, min_samples + 1)))
        self.cores, near = gaps[:, -1], space.slots[near]
        self._tree, _ = Dendrogram.of_edges(len(rows), spanning_edges(space, rows, self.cores))
        reach = np.maximum(gaps, self.cores[near])
        best = np.arange(len(rows)), reach.argmin(axis=1)
        self._joins_at, self._joins = reach[best], near[best]

    def dbscan_labels(self, eps: float) -> Ints:
        groups = self._tree.groups(self._tree.merges_within(eps))
        return np.where(self._joins_at <= eps, groups[self._joins], -1)

    def opinions(self) -> Iterator[tuple[int, Ints]]:
        """HDBSCAN's labels for each size in `SMALLEST`, each with a score.

        The score is the number of distinct clusters less the number of others. HDBSCAN splits even
        a single blob, so labels with no distinct cluster are left out.
        """
        tree = self._tree
        for share, members in SMALLEST:
            condensed = Condensed(tree, max(math.ceil(share * tree.size), members))
            distinct = [
                bool(branch.birth > DISTINCT * np.median(self.cores[tree.leaves(branch.node)]))
                for branch in condensed.chosen()
            ]
            if any(distinct):
                yield 2 * sum(distinct) - len(distinct), condensed.labels()


def _overlaps(ours: Ints, theirs: Ints) -> Floats:
    """How many points each pair of labels shares. Row 0 and column 0 are noise."""
    found, columns = np.unique(np.append(theirs, -1), return_inverse=True)
    cells = np.bincount((ours + 1) * len(found) + columns[:-1], None, (ours.max() + 2) * len(found))
    return cells.reshape(-1, len(found)).astype(np.float64)


def _adjusted_rand(table: Floats) -> float:
    counts = table, table.sum(axis=0), table.sum(axis=1), table.sum()
    both, a, b, everyone = (np.sum(n * (n - 1)) for n in counts)
    chance = a * b / everyone
    return float((both - chance) / ((a + b) / 2 - chance))


def _worst_match(table: Floats) -> float:
    """The Jaccard index of the cluster that is found least well."""
    union = table.sum(axis=0) + table.sum(axis=1, keepdims=True) - table
    return float((table[1:, 1:] / union[1:, 1:]).max(axis=1, initial=0).min())

"""The groups that stand out by their density, and the eps at which DBSCAN comes closest to them.

The knee of the k-distance curve cannot show whether clusters touch, so `Tuning` has its first guess
checked here. One spanning tree gives both HDBSCAN's clusters and DBSCAN's at every eps. HDBSCAN's
are parted further at their valleys, and a range of eps is scored against the result by the adjusted
Rand index. The first guess is replaced only if another eps scores clearly better.

Large data is sampled. A sample is sparser and needs a larger eps, so each eps is converted to the
one that makes the same share of the sample's points cores.
"""

import math
from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from stepdbscan.analysis.agreement import adjusted_rand
from stepdbscan.analysis.condensed import Condensed
from stepdbscan.analysis.dendrogram import Dendrogram
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.families.dbscan.facts.valleys import parted
from stepdbscan.space.index import MetricIndex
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
SMALLEST = (0.02, 10), (0.08, 30), (0.002, 20)
"""Each size of cluster that is tried: its least share of the points, and its fewest points."""
SMOOTHING, DISTINCT = 10, 2
"""A second min_samples to try, and how many times its median core distance a cluster's gap to the
others must be, in two dimensions."""
CANDIDATES = 48
"""How many values of eps are tried."""
WORTHWHILE = 0.08
"""By how much another eps must outscore the first guess to replace it."""
AS_GOOD = 0.01
"""Scores this near to the best count as equal, and the middle one of those is taken."""
CLEAR = 0.5
"""The least score of the best eps at which the clusters count as clear."""
RAISED, WELL = (2, 4, 8), 0.7
"""The multiples of min_samples that are tried if no eps is clear, and the score that one needs."""
FOUND = 0.6
"""The Jaccard index from which a cluster counts as found."""


class SecondOpinion:
    """The verdict on a first guess at eps, for `Tuning`.

    `eps` is the guess or a better one, and `clusters` is how many groups stand out. `is_clear` says
    whether any eps comes near them, and `serves` whether one finds each of HDBSCAN's clusters.
    `raised` is a higher min_samples at which they are clear, if that is what it takes. On data that
    is too small, weighted or sparse, the guess stands.
    """

    def __init__(
        self, space: Space, min_samples: int, distances: Floats, first: float, top: float
    ) -> None:
        """`distances` are the core distances, by row, and only outliers' are over `top`.

        `first` is the eps to be checked.
        """
        self.raised: int | None = None
        self._top = top
        self.eps, self.clusters, self.serves, self.is_clear = first, 0, True, True
        size = len(distances)
        plain = not isinstance(space.index, SparseIndex) and space.points.weights is None
        if plain and size >= FEWEST_POINTS and min_samples <= min(MOST_MIN_SAMPLES, size / 10):
            self._judge(_sampled(space, distances), min_samples, np.sort(distances))

    def _judge(self, space: Space, min_samples: int, curve: Floats) -> None:
        step = _grid_step(space, curve)
        tree = _Hierarchy(space, min_samples, step)
        trees = [tree] if min_samples >= SMOOTHING else [_Hierarchy(space, SMOOTHING, step), tree]
        # Smoothing steadies the clusters, but it can close a narrow gap.
        opinions = [opinion for each in trees for opinion in each.opinions()]
        whole = 0, np.zeros(len(tree.cores), dtype=np.intp)
        _, opinion = max(opinions, key=itemgetter(0), default=whole)
        reference = _refined(space, opinion, np.argsort(tree.cores, kind="stable"), step)
        if not reference.max():
            self.is_clear = False
            return
        radii, found = self._trials(tree, curve, step)
        scores = np.array([adjusted_rand(reference, labels) for labels in found])
        if scores.max() > scores[0] + WORTHWHILE:
            good = np.flatnonzero(scores >= scores.max() - AS_GOOD)
            self.eps = float(radii[good[len(good) // 2]])
        self.clusters, self.is_clear = int(reference.max()) + 1, bool(scores.max() >= CLEAR)
        if not self.is_clear:
            self.raised = _raised(space, min_samples, step, reference)
        if opinions:
            self.serves = max(_worst_match(_overlaps(opinion, each)) for each in found) >= FOUND

    def _trials(self, tree: "_Hierarchy", curve: Floats, step: float) -> tuple[Floats, list[Ints]]:
        """The first guess and a range of other radii, with DBSCAN's labels at each."""
        low = float(np.quantile(curve, 0.25)) or self.eps / 4
        high = max(self._top, 2 * self.eps, 3 * step)
        radii = np.r_[self.eps, np.geomspace(low, high, CANDIDATES)]
        is_whole = len(tree.cores) == len(curve)
        tried = radii if is_whole else _radii_for_sample(radii, curve, tree.cores)
        return radii, list(map(tree.dbscan_labels, tried))


def _raised(space: Space, min_samples: int, step: float, reference: Ints) -> int | None:
    """A higher min_samples at which an eps finds the groups, as the strays stop being cores."""
    most = min(MOST_MIN_SAMPLES, len(reference) / 10)
    for raised in (times * min_samples for times in RAISED if times * min_samples <= most):
        tree = _Hierarchy(space, raised, step)
        radii = np.unique(np.quantile(tree.cores, np.linspace(0.25, 1, CANDIDATES // 2)))
        if any(adjusted_rand(reference, tree.dbscan_labels(eps)) >= WELL for eps in radii):
            return raised
    return None


def _dimension(gaps: Floats) -> float:
    """In how many directions the points spread locally, from the distances to their neighbours.

    In d dimensions, the number of points in a ball grows as its radius to the power d.
    """
    last = gaps.shape[1] - 1
    near, far = gaps[:, last // 2], gaps[:, last]
    if last < 4 or not near.all():
        return 2
    growth = np.median(np.log(far / near)) / math.log(last / (last // 2))
    return float(np.clip(1 / (growth or 1), 2, 20))


def _grid_step(space: Space, curve: Floats) -> float:
    """The usual distance from a pile of equal points to the next, if many points lie in piles."""
    if curve[len(curve) // 4]:
        return 0
    rows = space.points.present
    gaps = map(space.ruler(rows), rows[:: len(rows) // 50 + 1].tolist())
    return float(np.median([each[each > 0].min() for each in gaps if each.any()] or [0]))


def _refined(space: Space, labels: Ints, order: Ints, step: float) -> Ints:
    """The labels, with each of the larger clusters parted at its valleys.

    Members are taken in `order`, so that the order of the rows does not pick the sample.
    """
    refined, sizes = labels.copy(), np.bincount(labels + 1)[1:]
    for cluster in np.flatnonzero(sizes >= 0.1 * len(labels)):
        members = order[labels[order] == cluster]
        parts = parted(space, space.points.present[members], step)
        refined[members] = np.where(parts, refined.max() + parts, cluster)
    return refined


def _radii_for_sample(radii: Floats, curve: Floats, sample: Floats) -> Floats:
    """For each radius, the one that makes the same share of the sample's points cores.

    Past the largest core distance all points are cores, and the radii grow in proportion.
    """
    carried: Floats = np.quantile(sample, np.searchsorted(curve, radii, "right") / len(curve))
    return carried * np.maximum(radii / (curve[-1] or 1), 1)


def _sampled(space: Space, distances: Floats) -> Space:
    """A sample taken evenly along the sorted core distances, so the row order has no effect."""
    index = space.index
    if not isinstance(index, MetricIndex):
        return space
    most = SAMPLE if index.coords.shape[1] <= FEW_DIMENSIONS else WIDE_SAMPLE
    if len(distances) <= most:
        return space
    order = np.lexsort([*index.coords.T[:2], distances])
    part = index.part(order[np.linspace(0, len(order) - 1, most).astype(int)])
    return Space(Points(part.coords), part)


class _Hierarchy:
    """The tree of mutual reachability, which gives HDBSCAN's labels and DBSCAN's at any eps."""

    def __init__(self, space: Space, min_samples: int, step: float) -> None:
        rows = space.points.present
        gaps, near = space.nearest(rows, list(range(1, min_samples + 1)))
        self.cores, near = gaps[:, -1], space.slots[near]
        self._tree, _ = Dendrogram.of_edges(len(rows), spanning_edges(space, rows, self.cores))
        self._space, self._step = space, step
        self._distinct = DISTINCT ** (2 / _dimension(gaps))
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
        tree, cores = self._tree, self.cores.clip(self._step * (1 + 1e-6))
        if self._step:
            # To HDBSCAN a pile is infinitely dense, and so each would be a cluster of its own.
            edges = spanning_edges(self._space, self._space.points.present, cores)
            tree, _ = Dendrogram.of_edges(len(cores), edges)
        least_gap = self._distinct * (1 - 1e-5)
        for share, members in SMALLEST:
            condensed = Condensed(tree, max(math.ceil(share * tree.size), members))
            distinct = [
                bool(branch.birth > least_gap * np.median(cores[tree.leaves(branch.node)]))
                for branch in condensed.chosen()
            ]
            if any(distinct):
                yield 2 * sum(distinct) - len(distinct), condensed.labels()


def _overlaps(ours: Ints, theirs: Ints) -> Floats:
    """How many points each pair of labels shares. Row 0 and column 0 are noise."""
    found, columns = np.unique(np.append(theirs, -1), return_inverse=True)
    cells = np.bincount((ours + 1) * len(found) + columns[:-1], None, (ours.max() + 2) * len(found))
    return cells.reshape(-1, len(found)).astype(np.float64)


def _worst_match(table: Floats) -> float:
    """The Jaccard index of the cluster that is found least well."""
    union = table.sum(axis=0) + table.sum(axis=1, keepdims=True) - table
    return float((table[1:, 1:] / union[1:, 1:]).max(axis=1, initial=0).min())

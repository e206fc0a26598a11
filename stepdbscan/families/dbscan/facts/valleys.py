"""Parting a cluster into compact groups that have valleys of low density between them.

A few points in a valley chain two round groups together, so a spanning tree sees them as one. The
valley shows much more clearly when all the points of both are projected on the line between them.
Ward's method proposes the groups, and those with no such valley between them are joined again. A
ring or a band, which Ward's method cuts at will, so stays whole.
"""

import math
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import pdist, squareform

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.space.components import linked_groups
from stepdbscan.space.neighbours import Space

MOST_POINTS = 500
"""A larger cluster is sampled."""
MOST_GROUPS, FEWEST_MEMBERS = 8, 12
WINDOW = 1 / 6
"""Points are counted this far to each side of a place, as a share of the way between two groups."""
DEEP, SHALLOW = (0.5, 2), (0.7, 1)
"""A valley holds under this share of the lower peak's points, by so many standard errors."""
APART = 0.5
"""A shallow valley will do between two groups that have this silhouette."""
NO_CHANCE = 0.04
"""Groups must outdo one blob's silhouette by this much, as chance gaps can pass for valleys."""
FEWEST_STEPS = 3.5
"""On a grid, groups that touch have room for a valley only if their middles are so far apart."""
ROUND = 0.25
"""A round group's variance across its length is at least this share of that along it."""


def parted(space: Space, rows: Ints, step: float) -> Ints:
    """A number from 0 for each of the rows, which is the same for all if there is no valley.

    `step` is the spacing of the grid that the points lie on, if any. Its gaps are no valleys.
    """
    sample = rows[:: math.ceil(len(rows) / MOST_POINTS)]
    if len(sample) < 2 * FEWEST_MEMBERS:
        return np.zeros(len(rows), dtype=np.intp)
    ruler = space.ruler(sample)
    distances = np.array([ruler(row) for row in sample.tolist()])
    groups = _best_cut(distances)
    joined = _joined(distances, groups, step)[groups]
    if not joined.max() or _silhouette(distances, groups) < _by_chance(distances) + NO_CHANCE:
        return np.zeros(len(rows), dtype=np.intp)
    return joined[[ruler(row).argmin() for row in rows.tolist()]]


def _best_cut(distances: Floats) -> Ints:
    tree = ward(squareform(distances, checks=False))
    cuts = (fcluster(tree, count, "maxclust") - 1 for count in range(2, MOST_GROUPS + 1))
    best: Ints = max(cuts, key=lambda each: _silhouette(distances, each))
    return best


def _by_chance(distances: Floats) -> float:
    """The silhouette of the best cut of one round Gaussian, in as many dimensions as the points."""
    spreads = _spreads(distances).clip(0)
    dimensions = max(round(spreads.sum() ** 2 / (spreads**2).sum()), 2)
    blob = squareform(pdist(np.random.default_rng(0).normal(size=(len(distances), dimensions))))
    return _silhouette(blob, _best_cut(blob))


def _mean_to_each(distances: Floats, groups: Ints) -> Floats:
    """From each point to the members of each group."""
    members = groups[:, None] == np.arange(groups.max() + 1)
    return np.asarray(distances @ members / members.sum(axis=0))


def _silhouette(distances: Floats, groups: Ints) -> float:
    """How much nearer the points are to their own group than to the next, from -1 to 1."""
    means, own = _mean_to_each(distances, groups), (np.arange(len(groups)), groups)
    inner = means[own]
    means[own] = np.inf
    outer = means.min(axis=1)
    return float(np.mean(1 - inner / outer)) if groups.max() and outer.all() else -1


def _joined(distances: Floats, groups: Ints, step: float) -> Ints:
    """For each group, a number that it shares with those that no valley parts it from."""
    sizes = np.bincount(groups)
    large = np.flatnonzero(sizes >= FEWEST_MEMBERS)
    if len(large) < 2:
        return np.zeros(len(sizes), dtype=np.intp)
    links = []
    for a, b in combinations(large.tolist(), 2):
        both = np.flatnonzero((groups == a) | (groups == b))
        if not _are_parted(distances[np.ix_(both, both)], groups[both] == b, step):
            links.append((a, b))
    # A few strays go with the nearest group.
    means = _mean_to_each(distances, groups)[:, large]
    for small in np.flatnonzero(sizes < FEWEST_MEMBERS).tolist():
        links.append((small, large[means[groups == small].mean(axis=0).argmin()]))
    found = linked_groups(len(sizes), *np.array(links, dtype=np.intp).reshape(-1, 2).T)
    return np.unique(found, return_inverse=True)[1]


def _are_parted(distances: Floats, second: Bools, step: float) -> bool:
    """Whether a valley parts two groups that are not both thin. `second` marks one of them."""
    if not any(_is_round(distances[np.ix_(side, side)]) for side in (second, ~second)):
        return False
    groups = second.astype(np.intp)
    squares = _mean_to_each(distances**2, groups)
    # This difference rises evenly along the line from one group to the other, in any dimension.
    places = squares[:, 0] - squares[:, 1]
    way = math.sqrt(abs(places[second].mean() - places[~second].mean()) / 2)
    if way < FEWEST_STEPS * step and distances[np.ix_(second, ~second)].min() < 1.5 * step:
        return False
    depth = SHALLOW if _silhouette(distances, groups) > APART else DEEP
    return _has_valley(places, second, step, *depth)


def _is_round(distances: Floats) -> bool:
    """Pieces of a curve are not. Their projections can be thin in the middle, with no valley."""
    across, along = _spreads(distances)[-2:]
    return bool(across > ROUND * along)


def _spreads(distances: Floats) -> Floats:
    """The points' sums of squares along their principal axes, in rising order."""
    gram = -0.5 * distances**2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    return np.linalg.eigvalsh(gram)


def _has_valley(places: Floats, second: Bools, step: float, depth: float, errors: float) -> bool:
    """Whether few of these places lie somewhere between the middles of the two groups."""
    start, end = np.median(places[~second]), np.median(places[second])
    inside = WINDOW * (end - start) - np.abs(places - np.linspace(start, end, 11)[:, None])
    # A point on a grid stands for its whole cell, or the gaps between piles would be valleys.
    # Places measure length times twice the way between the groups, which gives the cell's width.
    cell = step * math.sqrt(2 * abs(end - start))
    counts = ((inside / cell + 0.5).clip(0, 1) if cell else inside >= 0).sum(axis=1)
    peak, valley = min(counts[0], counts[-1]), counts[3:8].min()
    return bool(valley < depth * peak and peak - valley > errors * math.sqrt(peak + valley))

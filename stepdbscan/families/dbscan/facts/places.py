"""Choices that go by where points are, so that no shuffle of the rows can change them."""

from collections.abc import Callable

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.space.index import MetricIndex, Pairs
from stepdbscan.space.neighbours import TIE, Space


def ranks_of(keys: Floats) -> Ints:
    """Each row's rank, by the first column and then by the next. Equal rows share a rank."""
    order = np.lexsort(keys.T[::-1])
    ranks, ordered = np.zeros(len(keys), dtype=np.intp), keys[order]
    ranks[order[1:]] = np.cumsum((ordered[1:] != ordered[:-1]).any(axis=1))
    return ranks


def rank_by_place(space: Space, rows: Ints) -> Ints:
    """A rank for each of these rows: by its coordinates or its distances, then by its weight."""
    points, (unique, inverse) = space.points, np.unique(rows, return_inverse=True)
    # Scaled coordinates will not do, because the rounding of a mean depends on the row order.
    keys = space.index.tie_breaks(unique, points.given[unique])
    if points.weights is not None:
        keys = np.column_stack([keys, points.weights[unique]])
    return ranks_of(keys)[inverse]


def nearest_of(pairs: Pairs, distances: Floats, rank: Callable[[Ints], Ints]) -> Pairs:
    """From (point, core) pairs, each point once with its nearest core.

    In a tie the core of the lowest `rank` wins. Only the cores in some tie are ranked.
    """
    points, cores = pairs
    least = np.full(points.max(initial=-1) + 1, np.inf)
    np.minimum.at(least, points, distances)
    nearest = distances <= least[points] * (1 + TIE)
    points, cores = points[nearest], cores[nearest]
    winners = np.full(len(least), -1)
    winners[points] = cores
    if (tied := np.bincount(points)[points] > 1).any():
        points, cores = points[tied], cores[tied]
        chosen = first_of_each(points, np.lexsort((cores, rank(cores), points)))
        winners[points[chosen]] = cores[chosen]
    points = np.flatnonzero(winners >= 0)
    return points, winners[points]


def largest_first(space: Space, clusters: Ints, sizes: Ints) -> Ints:
    """Each cluster's rank by size, and among equals by the place of its lowest core.

    `clusters` has each core's cluster, and -1 for the other rows.
    """
    shares_size = np.append(np.bincount(sizes)[sizes] > 1, False)
    cores = np.flatnonzero(shares_size[clusters])
    if isinstance(space.index, MetricIndex):
        # Only a core on its cluster's left edge can be the lowest, which saves most of the sort.
        x, left = space.points.given[cores, 0], np.full(len(sizes), np.inf)
        np.minimum.at(left, clusters[cores], x)
        cores = cores[x == left[clusters[cores]]]
    ranks = rank_by_place(space, cores) if len(cores) else cores
    lowest = np.full(len(sizes), len(cores))
    np.minimum.at(lowest, clusters[cores], ranks)
    # With distances alone, cores of two clusters can look alike. Then all the cores have a say.
    total = np.bincount(clusters[cores], ranks, len(sizes))
    return np.argsort(np.lexsort((total, lowest, -sizes)))


def first_of_each(keys: Ints, preference: Ints) -> Ints:
    """The most preferred index for each key. `preference` lists indices, sorted by key first."""
    return np.asarray(preference[np.diff(keys[preference], prepend=-1) != 0])

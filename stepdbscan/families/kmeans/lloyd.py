"""Lloyd's k-means, the contrast to DBSCAN: there is no noise, and every cluster is convex."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.families.kmeans import events as ev

PSEUDOCODE = {
    "place": "place k centres",
    "repeat": "repeat:",
    "assign": "  give each point to the\n    nearest centre",
    "stop": "  if no point changed: stop",
    "move": "  move each centre to the\n    mean of its points",
    "empty": "  a centre with no points\n    jumps to the farthest point",
}
MOST_ROUNDS = 300


def kmeans(rows: Ints, coords: Floats, weights: Floats, centres: Floats) -> Iterator[ev.Event]:
    """Run `PSEUDOCODE` from these centres. `coords[i]` is the place of the point `rows[i]`."""
    labels: Ints = np.full(len(rows), -1)
    for cluster, centre in enumerate(centres.tolist()):
        yield ev.CentrePlaced(cluster, tuple(centre), "place")
    for number in range(1, MOST_ROUNDS + 1):
        yield ev.RoundStarted(number, "repeat")
        nearest = squared_distances(coords, centres).argmin(axis=1)
        changed = np.flatnonzero(nearest != labels)
        labels = nearest
        for point, cluster in zip(rows[changed].tolist(), labels[changed].tolist(), strict=True):
            yield ev.PointAssigned(point, cluster, "assign")
        sizes = np.bincount(labels, minlength=len(centres)).tolist()
        if not len(changed) or number == MOST_ROUNDS:
            break
        centres = means(coords, weights, labels, centres)
        for cluster, (centre, size) in enumerate(zip(centres.tolist(), sizes, strict=True)):
            yield ev.CentreMoved(cluster, tuple(centre), size, "move" if size else "empty")
    for cluster, size in enumerate(sizes):
        yield ev.ClusterClosed(cluster, size, "stop")


def squared_distances(coords: Floats, centres: Floats) -> Floats:
    """From each point to each centre, all scaled alike so that tiny squares do not underflow."""
    shift = -math.frexp(max(coords.max(), -coords.min(), np.abs(centres).max()))[1]
    return cdist(np.ldexp(coords, shift), np.ldexp(centres, shift), "sqeuclidean")


def means(coords: Floats, weights: Floats, labels: Ints, centres: Floats) -> Floats:
    """The new centres. As in scikit-learn, an empty cluster takes the worst-fitting point."""
    k, labels, moved = len(centres), labels.copy(), centres.copy()
    empty = np.setdiff1d(np.arange(k), labels)
    if len(empty):
        errors = squared_distances(coords, centres)[np.arange(len(labels)), labels]
        farthest = np.argsort(-errors, kind="stable")[: len(empty)]
        labels[farthest], moved[empty] = empty, coords[farthest]
    mass = np.bincount(labels, weights, k)[:, None]
    sums = np.column_stack([np.bincount(labels, weights * column, k) for column in coords.T])
    np.divide(sums, mass, out=moved, where=mass > 0)
    return moved

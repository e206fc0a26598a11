"""How far each point must reach to be a core."""

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.settings import limits
from stepdbscan.space.neighbours import TIE, Space


def core_distances(space: Space, min_samples: int, points: Ints) -> Floats:
    """The least eps at which each point is a core; infinite if there is none."""
    size, weights = len(space.points.present), space.points.weights
    if weights is None:
        limits.require(
            len(points) * min(min_samples, size),
            limits.LISTED_PAIRS,
            "neighbour pairs",
            "Lower --min-samples.",
        )
        found = space.nearest(points, [min(min_samples, size)])[0][:, 0]
        return found if min_samples <= size else np.full(len(points), np.inf)
    distances = np.full(len(points), np.inf)
    short, k = np.arange(len(points)), min(min_samples, 8, size)
    while len(short) and len(short) * k <= limits.LISTED_PAIRS // 2:
        reach, near = space.nearest(points[short], list(range(1, k + 1)))
        enough = np.cumsum(weights[near], axis=1) >= min_samples * (1 - TIE)
        done = enough.any(axis=1)
        distances[short[done]] = reach[done, enough[done].argmax(axis=1)]
        short, k = short[~done & (k < size)], min(4 * k, size)
    return distances


def require_every_distance(space: Space) -> None:
    """Raise an InputError if the data is a sparse matrix, which lacks some distances."""
    space.ruler(space.points.present[:1])


def typical(distances: Floats) -> float:
    """The median of the distances that are finite and above 0, by which a camera frames balls."""
    usable = distances[np.isfinite(distances) & (distances > 0)]
    return float(np.median(usable)) if len(usable) else 1.0

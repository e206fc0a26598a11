"""Data with any number of columns, and an eps that gives it so many neighbours."""

import numpy as np
from sklearn.metrics import pairwise_distances


def clustered(n, columns, groups=40):
    """Gaussian groups, with 3% of the rows scattered among them."""
    rng = np.random.default_rng(columns)
    spread = max(1.5, 3 * groups ** (1 / columns) / columns**0.25)
    centres = rng.normal(0, spread, (groups, columns))
    points = centres[rng.integers(groups, size=n)] + rng.normal(size=(n, columns))
    points[: n * 3 // 100] = rng.normal(0, spread, (n * 3 // 100, columns))
    return rng.permutation(points)


def uniform(n, columns):
    return np.random.default_rng(columns).uniform(-1, 1, (n, columns))


def eps_for(points, neighbours, **metric):
    """The radius at which a ball holds so many points on average. It is no distance in the data."""
    distances = pairwise_distances(points[:100], points[100:], **metric)
    return float(f"{np.quantile(distances, neighbours / len(points)):.5g}") * (1 + 1e-6)

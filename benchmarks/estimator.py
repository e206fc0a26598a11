"""`sd.DBSCAN().fit` against scikit-learn's. Add `cpu` to count CPU time on a busy machine."""

import sys
import time

import numpy as np
from measure import heading, moons, row
from sklearn.cluster import DBSCAN

import stepdbscan as sd


def two_moons(n):
    X, eps = moons(n)
    return X, {"eps": eps}


def blobs(n):
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 40, (20, 3))[rng.integers(20, size=n)] + rng.normal(size=(n, 3))
    return X, {"eps": 12 / n ** (1 / 3)}


def scattered(n):
    """Uniform points near the threshold of density, which make very many small clusters."""
    return np.random.default_rng(0).random((n, 2)), {"eps": 1.05 / n**0.5}


def places(n):
    rng = np.random.default_rng(0)
    towns = rng.uniform((50, -3), (53, 1), (200, 2))[rng.integers(200, size=n)]
    X = np.radians((towns + rng.normal(0, 0.02, (n, 2))).round(5))
    return X, {"eps": 150 / n**0.5 / 6371, "metric": "haversine"}


def crowded(n):
    """About 100 neighbours each, which is too many for us to list the pairs."""
    return np.random.default_rng(0).normal(size=(n, 2)), {"eps": 20 / n**0.5}


def timed(model, X, clock):
    start = clock()
    model.fit(X)
    return clock() - start


def main(clock, sizes):
    heading("Data", "Rows", "Clusters", "scikit-learn", "sd.DBSCAN", "Ratio")
    for n in sizes:
        for shape in two_moons, blobs, scattered, places, crowded:
            X, params = shape(n)
            models = DBSCAN(**params), sd.DBSCAN(**params)
            rounds = [
                [timed(each, X, clock) for each in models] for _ in range(3 if n < 1e6 else 1)
            ]
            theirs, ours = np.median(rounds, axis=0)
            assert np.array_equal(*(each.core_sample_indices_ for each in models))
            counts = f"{n:,}", f"{models[1].labels_.max() + 1:,}"
            row(shape.__name__, *counts, f"{theirs:.2f} s", f"{ours:.2f} s", f"{ours / theirs:.2f}")


if __name__ == "__main__":
    sizes = [int(word) for word in sys.argv[1:] if word.isdigit()] or [100_000, 1_000_000]
    main(time.process_time if "cpu" in sys.argv else time.perf_counter, sizes)

"""Small random and degenerate data: ties, piles, weights, one point, all noise, each metric."""

import os

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

METRICS = ("euclidean", "manhattan", "chebyshev", "sqeuclidean", "cosine", "haversine")


def examples(share):
    """Settings for a property whose examples are dear: that share of the usual number."""
    return settings(max_examples=max(round(share * int(os.environ.get("EXAMPLES", 100))), 1))


@st.composite
def point_sets(draw, most=24):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    kind = draw(st.sampled_from(["grid", "grid", "blobs", "blobs", "line", "piles", "few"]))
    count = int(random.integers(1, 4) if kind == "few" else random.integers(4, most + 1))
    columns = 1 if kind == "line" else draw(st.sampled_from([2, 2, 2, 3]))
    if kind == "blobs":
        centres = random.uniform(1, 7, (3, columns))
        return centres[random.integers(3, size=count)] + random.normal(0, 0.6, (count, columns))
    side = 2 if kind == "piles" else max(round(1.3 * count ** (1 / columns)), 2)
    return 1.0 + random.integers(side, size=(count, columns)) * (4 if kind == "piles" else 1)


@st.composite
def tables(draw, metrics=(*METRICS, "precomputed"), weights=True, most=24):
    """The data, and keywords for `sd.trace`: eps, min_samples, metric and perhaps weight."""
    points = draw(point_sets(most))
    metric = draw(st.sampled_from([metrics[0]] * len(metrics) + list(metrics)))
    if metric in ("cosine", "haversine") and points.shape[1] != 2:
        metric = "euclidean"
    eps = draw(st.sampled_from([1, 1, 1.5, 0.1, 2, 30]))
    options = {
        "eps": eps * {"cosine": 0.01, "haversine": 112}.get(metric, 1),
        "min_samples": draw(st.sampled_from([3, 4, 2, 5, 1, 4])),
        "metric": metric,
    }
    if weights and draw(st.integers(0, 3)) == 3:
        random = np.random.default_rng(len(points))
        options["weight"] = random.choice([0.5, 1, 1, 2, 5], len(points)).tolist()
    return cdist(points, points) if metric == "precomputed" else points, options

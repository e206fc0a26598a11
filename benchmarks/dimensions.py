"""Labels in many dimensions and on dense data, against scikit-learn.

With `sweep`, it tries every number of columns, metric, size of eps and kind of data. The package
`dbscan` is timed too if it is installed. It takes Euclidean distance in 2 to 20 columns.
"""

import logging
import sys
from importlib.util import find_spec
from itertools import product

import numpy as np
from measure import heading, moons, row, seconds
from sklearn.cluster import DBSCAN, HDBSCAN
from wide_data import clustered, eps_for, uniform

import stepdbscan as sd

METRICS = (
    "euclidean",
    "sqeuclidean",
    "cosine",
    "manhattan",
    "chebyshev",
    "minkowski",
    "seuclidean",
    "mahalanobis",
    "haversine",
)


def topics(n, groups):
    """Like sentence embeddings: 384 columns in single precision."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(groups, 384))[rng.integers(groups, size=n)]
    return (centres + rng.normal(0, 0.7, (n, 384))).astype(np.float32)


def peer(points, eps, least):
    """The seconds of the package `dbscan`, or None."""
    if not find_spec("dbscan") or not 2 <= points.shape[1] <= 20:
        return None
    from dbscan import DBSCAN as fastest

    return seconds(lambda: fastest(points, eps, least))


def compare(work, ours, theirs, other=None):
    taken, usual = seconds(ours), seconds(theirs, 1)
    against = f"{taken / other:.1f}x its {other:.2f} s" if other else ""
    row(work, f"{taken:.2f} s", f"{usual:.2f} s", f"{usual / taken:.1f}x", against)


def labels(work, points, eps, least=5, metric="euclidean"):
    def ours():
        return sd.trace(points, eps, least, metric=metric).labels

    model = DBSCAN(eps, min_samples=least, metric=metric)
    other = peer(points, eps, least) if metric == "euclidean" else None
    compare(work, ours, lambda: model.fit(points), other)
    assert (ours() == model.labels_).mean() > 0.999


def cases():
    heading("Work", "Ours", "scikit-learn", "As fast", "The time of `dbscan`")
    for n, groups in (10_000, 12), (20_000, 12), (20_000, 200):
        labels(f"{n:,} x 384, cosine, {groups} topics", topics(n, groups), 0.4, metric="cosine")
    for groups in 100, 4:
        labels(f"20,000 x 50, {groups} groups", clustered(20_000, 50, groups), 10.5)
    wide, eps = moons(100_000)
    labels("100,000 x 2, MinPts 50, hundreds within eps", wide, 6 * eps, 50)
    labels("100,000 x 2, about 15 within eps", wide, eps)
    labels("50,000 x 10", ten := clustered(50_000, 10), eps_for(ten, 20))
    for points, metric in (
        (topics(5_000, 12), "euclidean"),
        (topics(5_000, 12), "cosine"),
        (ten[:5_000], "euclidean"),
        (ten, "euclidean"),
    ):
        compare(
            "HDBSCAN, {:,} x {}, {}".format(*points.shape, metric),
            lambda: sd.trace(points, algorithm="hdbscan", metric=metric).labels,  # noqa: B023
            lambda: HDBSCAN(metric=metric, copy=True).fit(points),  # noqa: B023
        )
    for n in 5_000, 20_000:
        points = topics(n, 12)
        compare(
            f"the suggested eps, {n:,} x 384, against a fit",
            lambda: sd.trace(points, 1, metric="cosine").tune(),  # noqa: B023
            lambda: DBSCAN(0.4, metric="cosine").fit(points),  # noqa: B023
        )


def cell(shape, columns, metric, neighbours):
    """scikit-learn's time over ours. Its slowest metrics get fewer rows."""
    work = {"minkowski": 2e7, "mahalanobis": 4e8 / columns, "seuclidean": 3e8}.get(metric, 1e9)
    work *= 30 if metric in ("euclidean", "sqeuclidean", "cosine") else 1
    points = shape(int(np.clip((work / columns) ** 0.5, 300, 10_000)), columns)
    ours, theirs, scale = {"p": 3} if metric == "minkowski" else {}, {}, 1
    if metric == "seuclidean":
        theirs = {"V": points.var(axis=0, ddof=1)}
    elif metric == "mahalanobis":
        theirs = {"VI": np.linalg.inv(np.cov(points.T))}
    elif metric == "haversine":
        points, scale = points / np.abs(points).max(), 6371.0088
    eps = eps_for(points, min(neighbours, len(points) / 4), metric=metric, **ours, **theirs)
    given = np.degrees(points) if metric == "haversine" else points
    model = DBSCAN(eps, metric=metric, metric_params=theirs or None, **ours)

    def ratio(runs):
        taken = seconds(lambda: sd.trace(given, eps * scale, metric=metric, **ours).labels, runs)
        return seconds(lambda: model.fit(points), runs) / taken

    # One run is too noisy to say who wins a close cell, so that is timed again.
    return found if (found := ratio(1)) > 1.5 else ratio(5)


def sweep(metrics):
    sizes = 2, 3, 5, 8, 16, 50, 384, 1536
    heading("Metric", "Data", "Within eps", *sizes)
    cell(uniform, 50, "euclidean", 10)  # Both libraries load their parts.
    for metric, shape, neighbours in product(metrics, (clustered, uniform), (10, 1000)):
        most = {"haversine": 2, "mahalanobis": 50}.get(metric, 1536)
        found = [cell(shape, columns, metric, neighbours) for columns in sizes if columns <= most]
        row(metric, shape.__name__, neighbours, *(f"{each:.1f}" for each in found))


logging.disable(logging.WARNING)
sweep(sys.argv[2:] or METRICS) if sys.argv[1:2] == ["sweep"] else cases()

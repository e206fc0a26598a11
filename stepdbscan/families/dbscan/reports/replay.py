"""DBSCAN as plain floating point runs it, in each of the usual ways to test distance <= eps."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.linalg.blas import ddot, dgemm
from scipy.spatial.distance import cdist

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.space.neighbours import TIE

ROWS = 256
"""How many rows of distances are computed at once, which bounds the memory."""
Test = Callable[[slice], Bools]
"""For some rows, which points are within eps of each."""


def replays(theirs: Ints, solution: Solution) -> bool:
    """Whether one of the ways gives these labels. The solution must pass `is_plain`."""
    rows, weights = solution.points.present, solution.points.weights
    given = solution.points.coords[rows]
    with np.errstate(all="ignore"):
        for test in _tests(given, solution):
            near = np.vstack([test(slice(i, i + ROWS)) for i in range(0, len(rows), ROWS)])
            counts = near.sum(axis=1) if weights is None else near @ weights[rows]
            core = counts >= solution.min_samples * (1 - TIE)
            if _allows(near, core, theirs[rows], solution.border):
                return True
    return False


def _tests(given: Floats, solution: Solution) -> Iterator[Test]:
    metric = solution.space.index.metric
    assert metric is not None
    radius, single = metric.to_tree(solution.space.eps), given.astype(np.float32)
    squared = solution.space.eps if radius != solution.space.eps else radius * radius
    rounded = single.astype(np.float64)
    for coords in [given] if (rounded == given).all() else [given, rounded]:
        yield partial(_measured, coords, metric.p, radius)
        if np.isfinite(metric.p):
            limit = squared if metric.p == 2 else np.power(radius, metric.p)
            yield partial(_summed, coords, metric.p, limit)
        if metric.p == 2:
            yield partial(_expanded, coords, np.array([ddot(x, x) for x in coords]), squared)
    yield partial(_in_single, single, metric.p, radius, np.float32)
    yield partial(_in_single, single, metric.p, radius, np.float64)


def _measured(coords: Floats, p: float, radius: float, rows: slice) -> Bools:
    return np.asarray(cdist(coords[rows], coords, "minkowski", p=p) <= radius)


def _summed(coords: Floats, p: float, limit: float, rows: slice) -> Bools:
    """A tree compares powers, and takes no root."""
    return np.asarray(sum(np.abs(x[rows, None] - x) ** p for x in coords.T) <= limit)


def _expanded(coords: Floats, squares: Floats, limit: float, rows: slice) -> Bools:
    """With the BLAS calls of scikit-learn's brute search, since the last bits depend on them."""
    products = dgemm(-2.0, coords.T, coords[rows].T, trans_a=True).T
    return np.asarray(squares[rows, None] + products + squares <= limit)


def _in_single(coords: np.ndarray, p: float, radius: float, total: type, rows: slice) -> Bools:
    """Differences in single precision, added up in the precision `total`."""
    gaps = (np.abs(x[rows, None] - x) for x in coords.T)
    found: np.ndarray = np.zeros((len(coords[rows]), len(coords)), dtype=total)
    for gap in gaps:
        found = found + gap**p if np.isfinite(p) else np.maximum(found, gap)
    return np.asarray(found ** (1 / p if np.isfinite(p) else 1) <= total(radius))


def _allows(near: Bools, core: Bools, theirs: Ints, border: str) -> bool:
    """Rounding can make `near` one-sided, so clusters are grown along it, in row order."""
    labelled = core if border == "none" else core | near[core].any(axis=0)
    if (labelled != (theirs >= 0)).any():
        return False
    grown, count = np.full(len(core), -1), 0
    for seed in np.flatnonzero(core).tolist():
        if grown[seed] < 0:
            front = np.array([seed])
            while len(front):
                grown[front] = count
                front = np.flatnonzero(near[front].any(axis=0) & core & (grown < 0))
            count += 1
    fits = core | ~labelled | (near[core] & (theirs[core, None] == theirs)).any(axis=0)
    return bool(fits.all() and (match_labels(theirs, grown, core) == grown)[core].all())

"""How far floating point can move a distance near eps."""

import math
from typing import NamedTuple

import numpy as np

from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.space.metrics.cosine import Cosine
from stepdbscan.space.metrics.minkowski import Minkowski
from stepdbscan.space.neighbours import TIE

DOUBLE, SINGLE = 2.0**-53, 2.0**-24
"""The largest relative error of one operation."""


class Margins(NamedTuple):
    """Bounds on the error, as shares of eps."""

    direct: float
    """From differences of coordinates, in double precision."""
    expanded: float
    """From |a|² - 2ab + |b|², as scikit-learn's brute search does. It grows far from the origin."""
    summed: float
    """From differences in single precision, of coordinates that are already single."""
    single: float
    """The same, with the rounding of the coordinates."""


def is_plain(solution: Solution) -> bool:
    """Whether distances come straight from the given coordinates, so all programs start alike."""
    metric = solution.space.index.metric
    unscaled = solution.points.unscaled is None
    return isinstance(metric, Minkowski) and metric.matrix is None and unscaled


def margins(solution: Solution) -> Margins:
    """Bound the rounding error of a distance near eps, for each way to compute it."""
    metric, eps = solution.space.index.metric, solution.space.eps
    if metric is None:
        return Margins(2 * TIE, 2 * TIE, 4 * SINGLE, 4 * SINGLE)
    radius, steps = metric.to_tree(eps), solution.points.coords.shape[1] + 4
    size = min(_magnitude(solution) / radius, 1e100)

    def share(linear: float, squared: float = 0) -> float:
        """For so much error in the tree's distance and in its square, both in units of radius."""
        ends = max((1 - linear) ** 2 * (linear < 1) - squared, 0), (1 + linear) ** 2 + squared
        return float(np.abs(metric.from_tree(radius * np.sqrt(ends)) / eps - 1).max()) + 2 * TIE

    direct, summed = 2 * DOUBLE * (size + steps), 2 * SINGLE * steps
    squares = 2 * steps * size**2
    return Margins(
        share(direct),
        share(direct, DOUBLE * squares * (metric.p == 2)),
        share(summed),
        share(summed + 2 * SINGLE * size, SINGLE * squares * isinstance(metric, Cosine)),
    )


def _magnitude(solution: Solution) -> float:
    """The size of the numbers that a program subtracts, in the units of the tree."""
    metric, points = solution.space.index.metric, solution.points
    if not isinstance(metric, Minkowski):
        return 1.0 if isinstance(metric, Cosine) else 2 * math.pi
    sizes = np.full(
        points.coords.shape[1], max(np.nanmax(points.coords), -np.nanmin(points.coords))
    )
    if not is_plain(solution):
        given, spread = points.given[points.present], np.ptp(points.coords[points.present], axis=0)
        sizes = np.abs(given).max(axis=0) * spread / np.where(spread, np.ptp(given, axis=0), 1)
    sizes = sizes if metric.matrix is None else sizes @ np.abs(metric.matrix)
    return math.hypot(*sizes) if metric.p >= 2 else float(sizes.sum())

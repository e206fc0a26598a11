"""Quick bounds on all the distances between two sets of points.

A gauge speaks in *keys*, which rise with the distance. For each pair it gives a key that is at most
the true one, and short of it by at most the sum of the two points' *slacks*. A search measures
again only those pairs that this leaves in doubt, so its answers are exact.
"""

import copy
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.space.search.blocks import taken

CENTRE_SAMPLE = 200
"""About so many points give the median that the others are measured from."""


class DirectGauge:
    """For any power. It measures every pair, so a key is the distance itself."""

    def __init__(self, left: Floats, right: Floats, p: float) -> None:
        self._left, self._right, self._p = left, right, p
        self.left_slack, self.right_slack = np.zeros(len(left)), np.zeros(len(right))

    def key(self, distance: Any) -> Any:
        return distance

    def keys(self, rows: Ints, columns: Ints) -> Floats:
        found = cdist(taken(self._left, rows), taken(self._right, columns), "minkowski", p=self._p)
        return np.asarray(found)


class ProductGauge:
    """For Euclidean distance. A key is half the squared distance, from one product of matrices.

    That is |x|²/2 + |y|²/2 - x·y, the dot product of (x, |x|²/2, 1) and (-y, 1, |y|²/2). In
    floating point with unit roundoff u, a dot product of n terms is off by at most nu/(1 - nu)
    times the sum of the terms' sizes, in whatever order they are added (Higham, Accuracy and
    Stability of Numerical Algorithms, section 3.1). Here that sum is at most |x|² + |y|². Centring
    and rounding the points adds a few more u. So each point takes its share of that error off its
    |x|²/2, and has twice the share as its slack. The points are centred first, since the error
    grows with their distance from the origin.
    """

    def __init__(self, left: Floats, right: Floats, precision: type[np.floating[Any]]) -> None:
        self._precision = precision
        self._centre = np.median(right[:: len(right) // CENTRE_SAMPLE + 1], axis=0)
        self._right, self.right_slack = self._extended(right)
        self._left, self.left_slack = (
            (self._right, self.right_slack) if left is right else self._extended(left)
        )

    def for_points(self, left: Floats) -> "ProductGauge":
        """The gauge from other points to the same ones."""
        other = copy.copy(self)
        other._left, other.left_slack = self._extended(left)
        return other

    def _extended(self, points: Floats) -> tuple[Floats, Floats]:
        """Each point as (y, 1, |y|²/2 less its share of the error), and its slack."""
        size, columns = points.shape
        table: Any = np.empty((size, columns + 2), dtype=self._precision)
        np.subtract(points, self._centre, out=table[:, :columns], casting="same_kind")
        squares = np.einsum("ij,ij->i", table[:, :columns], table[:, :columns], dtype=np.float64)
        facts = np.finfo(self._precision)
        terms = (columns + 10) * float(facts.eps) / 2
        # A product that is too small to hold is lost whole.
        error = terms / (1 - terms) * squares + (columns + 2) * float(facts.tiny)
        table[:, columns], table[:, columns + 1] = 1, squares / 2 - error
        return table, 2 * error

    def key(self, distance: Any) -> Any:
        return np.square(distance) / 2

    def keys(self, rows: Ints, columns: Ints) -> Floats:
        own = taken(self._left, rows)
        left = np.negative(own)
        left[:, -2], left[:, -1] = own[:, -1], 1
        keys: Floats = left @ taken(self._right, columns).T
        return keys


Gauge = DirectGauge | ProductGauge


def above(keys: Any, like: Floats) -> Any:
    """Limits in the precision of some keys, rounded up. No infinite key is under one."""
    most = np.finfo(like.dtype).max
    return np.minimum(np.nextafter(np.minimum(keys, most / 2).astype(like.dtype), most), most)


class Gauges:
    """The gauges from some points to a search's own, the quickest first."""

    def __init__(self, left: Floats, right: Floats, p: float, own: "Gauges | None" = None) -> None:
        """`own` are those among the search's own points, whose work is reused."""
        self.left, self.right, self.p, self._own = left, right, p, own
        self.quick: Gauge = self._made(np.float32, own.quick if own else None)

    @cached_property
    def careful(self) -> Gauge:
        """For points that lie so close, beside their distance from the rest, that single precision
        cannot tell them apart.
        """
        return self._made(np.float64, self._own.careful if self._own else None)

    def _made(self, precision: type[np.floating[Any]], own: Gauge | None) -> Gauge:
        if self.p != 2:
            return DirectGauge(self.left, self.right, self.p)
        if isinstance(own, ProductGauge):
            return own.for_points(self.left)
        return ProductGauge(self.left, self.right, precision)

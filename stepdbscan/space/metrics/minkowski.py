"""Minkowski distances, after an optional linear map: circle, diamond, square and ellipse."""

import math

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.data.points import Points
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.metrics.base import OUTLINE_ANGLES, Metric

THINNEST_BALL = 4
"""A ball may be drawn this many times as long as it is wide before the axes are stretched."""


class Minkowski(Metric):
    """The p-norm of the difference between two points, after both are multiplied by `matrix`."""

    def __init__(self, p: float, matrix: Floats | None = None) -> None:
        self.p = p
        self.matrix = matrix

    def embed(self, coords: Floats) -> Floats:
        # Centring first keeps the small differences between large coordinates.
        return coords if self.matrix is None else (coords - coords[0]) @ self.matrix

    def outline(self, centre: Floats, eps: float) -> Floats:
        rays = np.column_stack([np.cos(OUTLINE_ANGLES), np.sin(OUTLINE_ANGLES)])
        ball = eps * rays / np.linalg.norm(rays, self.p, axis=1, keepdims=True)
        if self.matrix is not None:
            # With one column there is only an x axis to scale.
            ball = ball @ np.linalg.inv(
                self.matrix * np.eye(2) if self.matrix.size == 1 else self.matrix
            )
        outline: Floats = centre + ball
        return outline

    def stretch(self, xy: Floats) -> float:
        # Columns in unlike units would make the ball, and the data, a hairline at equal scales.
        width, height = np.ptp(self.outline(np.zeros(2), 1), axis=0)
        return 1.0 if 1 / THINNEST_BALL <= width / height <= THINNEST_BALL else width / height


class SquaredEuclidean(Minkowski):
    """Euclidean distance, with eps and all reported distances squared."""

    def to_tree(self, distance: float) -> float:
        return math.sqrt(distance)

    def from_tree(self, distances: Floats) -> Floats:
        return distances**2

    def outline(self, centre: Floats, eps: float) -> Floats:
        return super().outline(centre, math.sqrt(eps))


def sqeuclidean(points: Points, options: Options) -> Metric:
    return SquaredEuclidean(2)


def euclidean(points: Points, options: Options) -> Metric:
    return Minkowski(2)


def manhattan(points: Points, options: Options) -> Metric:
    return Minkowski(1)


def chebyshev(points: Points, options: Options) -> Metric:
    return Minkowski(math.inf)


def minkowski(points: Points, options: Options) -> Metric:
    """(sum of w |u - v|^p)^(1/p), as in scipy and scikit-learn."""
    p, weights, dimensions = options.p or 2.0, options.axis_weights, points.coords.shape[1]
    if weights is None:
        return Minkowski(p)
    if len(weights) != dimensions:
        raise InputError(f"axis_weights has {len(weights)} values. Give {dimensions}, one an axis.")
    return Minkowski(p, np.diag(np.power(weights, 1 / p)))

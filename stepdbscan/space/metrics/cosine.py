"""Cosine distance: 1 - cos(angle at the origin). The ball is a wedge."""

import math

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.data.points import Points
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.metrics.base import Metric
from stepdbscan.space.search.lengths import norms


class Cosine(Metric):
    """Between unit vectors, the squared chord is twice the cosine distance."""

    ball_is_rigid = False

    def __init__(self, points: Points, options: Options) -> None:
        for row in np.flatnonzero(~points.coords.any(axis=1)):
            raise InputError(
                f"Row {row} is all zeros and has no direction, so its cosine distance is "
                "undefined. Remove it, or use another metric."
            )
        self._reach = 3 * float(np.nanmax(norms(points.coords, 2)))

    def embed(self, coords: Floats) -> Floats:
        directions: Floats = coords / np.maximum(coords.max(axis=1), -coords.min(axis=1))[:, None]
        directions /= norms(directions, 2)[:, None]
        return directions

    def to_tree(self, distance: float) -> float:
        return math.sqrt(2 * distance)

    def from_tree(self, distances: Floats) -> Floats:
        return distances**2 / 2

    def outline(self, centre: Floats, eps: float) -> Floats:
        half = math.acos(max(1 - eps, -1))
        angles = math.atan2(centre[1], centre[0]) + np.linspace(-half, half, 48)
        rim = self._reach * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.vstack([self.landmarks(), rim])

    def landmarks(self) -> Floats:
        return np.zeros((1, 2))

"""What a metric must provide."""

from abc import ABC, abstractmethod

import numpy as np

from stepdbscan.data.arrays import Floats

OUTLINE_ANGLES = np.linspace(0, 2 * np.pi, 96, endpoint=False)


class Metric(ABC):
    """A distance that a k-d tree can answer: Minkowski's, between transformed coordinates.

    It is registered as a callable from `(points, options)` to an instance.
    """

    p: float = 2.0
    unit = ""
    ball_is_rigid = True
    """Whether the ball has one shape wherever its centre is."""

    @abstractmethod
    def embed(self, coords: Floats) -> Floats:
        """The coordinates that go into the tree."""

    @abstractmethod
    def outline(self, centre: Floats, eps: float) -> Floats:
        """The eps-ball around a point of the plane, as a polygon."""

    def to_tree(self, distance: float) -> float:
        """Convert a distance of this metric to one between embedded coordinates."""
        return distance

    def from_tree(self, distances: Floats) -> Floats:
        """The inverse of `to_tree`, for an array."""
        return distances

    def flatten(self, coords: Floats) -> Floats:
        """Two-column data as the x and y to draw."""
        return coords

    def landmarks(self) -> Floats:
        """Places that the picture must include besides the data."""
        return np.empty((0, 2))

    def stretch(self, xy: Floats) -> float:
        """How long a unit of y is drawn, as a multiple of a unit of x."""
        return 1.0

    x_period: float | None = None
    """The distance after which the x axis repeats, if it does."""

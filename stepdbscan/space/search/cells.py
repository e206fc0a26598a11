"""A grid whose cells are so small that any two points in one are within the radius."""

import math

import numpy as np
from scipy.spatial import cKDTree

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.space.search.lengths import Pairs

GRID_COLUMNS = 6
"""With more columns, a cell is too small to hold several points."""


class Cells:
    """`of` has each point's cell, `sizes` each cell's count, and `firsts` a point of each."""

    def __init__(self, places: Ints, shape: list[int], span: int) -> None:
        """Points within the radius are at most `span` cells apart along each axis."""
        keys = np.ravel_multi_index(tuple(places.T), shape)
        if math.prod(shape) <= 8 * len(keys):
            self.of: Ints = (np.cumsum(np.bincount(keys) > 0) - 1)[keys]
        else:
            self.of = np.unique(keys, return_inverse=True)[1]
        self.sizes: Ints = np.bincount(self.of)
        self.firsts: Ints = np.empty(len(self.sizes), dtype=np.intp)
        self.firsts[self.of] = np.arange(len(keys))
        self._places, self._span = places[self.firsts], span

    @classmethod
    def over(cls, coords: Floats, radius: float, p: float) -> "Cells | None":
        """None if a grid would be of no use, or have too many cells to number."""
        if (columns := coords.shape[1]) > GRID_COLUMNS:
            return None
        side = 0.999 * radius / columns ** (1 / p)
        axes = [axis - axis.min() for axis in coords.T]
        shape = [int(axis.max() / side) + 1 for axis in axes]
        if max(shape) > 1e9 or math.prod(shape) >= 2**62:
            return None
        places = np.array([axis / side for axis in axes]).astype(np.intp).T
        return cls(places, shape, int(radius / side) + 1)

    @property
    def most_pairs(self) -> float:
        return len(self.sizes) * math.pow(2 * self._span + 1, self._places.shape[1]) / 2

    def pairs(self) -> Pairs:
        """Every two cells that may hold points within the radius of each other."""
        found = cKDTree(self._places).query_pairs(self._span, np.inf, output_type="ndarray")
        return found[:, 0], found[:, 1]

"""Points sorted into blocks of near ones, and bounds on how near two blocks come."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.space.search.lengths import norms
from stepdbscan.space.search.splitting import compact_parts
from stepdbscan.space.search.threads import in_threads

SIZE = 384
"""The most points in a block."""
FEWEST = 10
"""Small data gets about so many blocks, to share among the cores. Products need larger ones."""
TILE = 2048
"""About so many points are compared with a block at once."""
MOST_COMPARED = 4096
"""The gaps between up to so many blocks are held in a table."""


class Blocks:
    """Within a search, a point is its position in `coords`, which `order` maps to the caller's."""

    def __init__(self, coords: Floats, p: float) -> None:
        self._p = p
        parts = compact_parts(coords, min(max(len(coords) // FEWEST, 48 if p != 2 else 256), SIZE))
        self.order: Ints = np.concatenate(parts)
        self.coords: Floats = coords.take(self.order, axis=0)
        self.starts = np.cumsum([0, *map(len, parts)])
        self.rows = [slice(*ends) for ends in pairwise(self.starts.tolist())]
        self._slabs: Floats | None = None
        self._low = np.array([self.coords[rows].min(axis=0) for rows in self.rows])
        self._high = np.array([self.coords[rows].max(axis=0) for rows in self.rows])

    def __len__(self) -> int:
        return len(self.rows)

    def gaps_to(self, other: "Blocks", block: int) -> Floats:
        """For each block here, a distance under that from any of its points to the other's."""
        apart = np.maximum(self._low - other._high[block], other._low[block] - self._high)
        between_boxes = norms(apart.clip(0, out=apart), self._p) * (1 - 1e-12)
        if other is self and self._slabs is not None:
            return np.asarray(np.maximum(between_boxes, self._slabs[block]))
        return between_boxes

    def compare(self) -> None:
        """Find for every two blocks the empty slab that lies across the line between their middles.

        In many dimensions boxes nearly always overlap, but the shadows of two clusters on that line
        do not. By Hölder's inequality, no distance is shorter than its shadow.
        """
        if self._slabs is not None or not 2 < len(self) <= MOST_COMPARED:
            return
        middles = np.array([self.coords[rows].mean(axis=0) for rows in self.rows])
        widths = norms(self._high - self._low, 2)

        def short_of_halfway(block: int) -> Floats:
            ways = middles - middles[block]
            reach = ((self.coords[self.rows[block]] - middles[block]) @ ways.T).max(axis=0)
            lengths = norms(ways, 2)
            rounding = 1e-10 * lengths * (lengths + widths[block])
            return np.asarray(
                (lengths**2 / 2 - reach - rounding) / _dual_norms(ways, self._p).clip(1e-100)
            )

        halves = np.array(list(in_threads(short_of_halfway, range(len(self)), multiplies=True)))
        self._slabs = halves + halves.T

    def tiles(self, blocks: Ints, width: int) -> Iterator[Ints]:
        """The blocks in their order, in batches that hold about `width` points."""
        step = max(round(width * len(self) / len(self.order)), 1)
        return (blocks[start : start + step] for start in range(0, len(blocks), step))

    def points_of(self, blocks: Ints) -> Ints:
        return np.concatenate([np.arange(*self.starts[n : n + 2]) for n in blocks.tolist()])


def _dual_norms(rows: Floats, p: float) -> Floats:
    """They are scaled first, since a power near 1 has a dual that would overflow or vanish."""
    largest = norms(rows, math.inf)
    if p == 1:
        return largest
    return largest * norms(rows / largest.clip(1e-300)[:, None], 1 / (1 - 1 / p))


def taken(table: Floats, points: Ints) -> Floats:
    """Some rows of a table, with no copy if they follow one another."""
    if points[-1] - points[0] == len(points) - 1 and (points[1:] > points[:-1]).all():
        return table[points[0] : points[-1] + 1]
    return table.take(points, axis=0)

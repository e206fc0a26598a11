"""Parting points into small, compact blocks. A poor choice costs time, and changes no answer."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.space.search.lengths import norms

SKETCH = 48
"""Wider points are parted by so many random mixtures of their columns."""
SAMPLE, ROUNDS = 128, 3
"""About so many points choose each cut, in so many rounds."""
STRAY = 1.5
"""A point is a stray if it lies this many times as far from its block's middle as is usual."""


def compact_parts(coords: Floats, size: int) -> list[Ints]:
    """Blocks of at most `size` rows. Strays go in blocks of their own, and widen no other."""
    everyone = np.arange(len(coords))
    if len(coords) <= size:
        return [everyone]
    sketch, kept, strays = _sketch(coords), [], []
    for rows in _cut_up(sketch, everyone, size):
        gaps = norms(sketch[rows] - np.median(sketch[rows[::4]], axis=0), 2)
        is_stray = gaps > STRAY * np.median(gaps)
        kept.append(rows[~is_stray])
        strays.append(rows[is_stray])
    return [*kept, *filter(len, _cut_up(sketch, np.concatenate(strays), size))]


def _sketch(coords: Floats) -> Floats:
    if coords.shape[1] > SKETCH:
        coords = coords @ np.random.default_rng(0).normal(size=(coords.shape[1], SKETCH))
    return np.asarray(coords - coords[0], dtype=np.float32)


def _cut_up(sketch: Floats, rows: Ints, size: int) -> Iterator[Ints]:
    waiting = [rows]
    while waiting:
        if len(rows := waiting.pop()) <= size:
            yield rows
        else:
            side = _one_side(sketch.take(rows, axis=0), max(size // 4, len(rows) // 16, 1))
            waiting += rows[side], rows[~side]


def _one_side(points: Floats, fewest: int) -> Bools:
    """One of the two groups of 2-means, which seldom cuts a cluster, or else one half."""
    sample = points[:: len(points) // SAMPLE + 1].astype(np.float64)
    sample -= (middle := sample.mean(axis=0))
    # It starts from about the widest direction, which a few products find.
    direction, cut = sample[0], 0.0
    for _ in range(ROUNDS):
        direction = sample.T @ (sample @ direction)
        direction /= np.abs(direction).max() or 1
    for _ in range(ROUNDS):
        if (side := sample @ direction > cut).any() and not side.all():
            a, b = sample[side].mean(axis=0), sample[~side].mean(axis=0)
            direction, cut = a - b, (a - b) @ (a + b) / 2
    along = points @ direction.astype(points.dtype)
    found: Bools = along > cut + middle @ direction
    if fewest <= np.count_nonzero(found) <= len(points) - fewest:
        return found
    return np.argsort(np.argsort(along)) < len(points) // 2

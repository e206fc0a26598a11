"""Finding the few points that lie so far out that a plot of them all would shrink the rest."""

import numpy as np

from stepdbscan.data.arrays import Floats, Ints

FEW, MOST_FAR = 0.05, 1000
"""The greatest share of the points, and the greatest number, that may be called far."""
GAP, GROUP_GAP = 0.4, 3.0
"""How far beyond the rest they must lie, in lengths of the rest. A group is worth more room."""
GROUP, TIGHT = 4, 0.1
"""So many points within this share of the rest's length may be a cluster."""


def far_rows(xy: Floats) -> Ints:
    """The rows that a wide gap parts from all the others. `xy` has equal scales, and may hold NaN.

    It depends on no eps, so every run on the same points gets the same plot.
    """
    rows = np.flatnonzero(~np.isnan(xy).any(axis=1))
    if not (most := min(int(FEW * len(rows)), MOST_FAR)):
        return rows[:0]
    middle = np.mean(np.quantile(xy[rows], [FEW, 1 - FEW], axis=0), axis=0)
    rows = rows[np.argsort(np.abs(xy[rows] - middle).max(axis=1), kind="stable")]
    outwards = xy[rows]
    lows, highs = np.minimum.accumulate(outwards), np.maximum.accumulate(outwards)
    kept = np.arange(len(rows) - most, len(rows))
    lengths = (highs[kept - 1] - lows[kept - 1]).max(axis=1)
    gaps = np.maximum(lows[kept - 1] - outwards[kept], outwards[kept] - highs[kept - 1]).max(axis=1)
    for i in np.flatnonzero((gaps > GAP * lengths) & (lengths > 0)):
        if gaps[i] > GROUP_GAP * lengths[i] or not _has_group(outwards[kept[i] :], lengths[i]):
            return np.sort(rows[kept[i] :])
    return rows[:0]


def _has_group(xy: Floats, length: float) -> bool:
    near = np.abs(xy[:, None] - xy).max(axis=2) < TIGHT * length
    return bool(near.sum(axis=1).max() >= GROUP)

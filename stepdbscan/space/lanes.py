"""Spreading the points of one column across their line, so that a crowd is not one blot."""

import numpy as np

from stepdbscan.data.arrays import Floats

REACH = 1 / 90
"""Points within this share of the line's length would hide one another."""
CROWD = 25
"""A crowd of this many, or the largest if there is a larger, takes the whole width."""
GOLDEN = (5**0.5 - 1) / 2


def lanes_of(values: Floats, length: float) -> Floats:
    """Each point's place across the line, from -1 to 1. The denser a part, the wider it spreads.

    Steps of the golden ratio keep each point away from those just before and after it.
    """
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    ranked, reach = values[order], REACH * length
    near = np.searchsorted(ranked, ranked + reach, "right") - np.searchsorted(
        ranked, ranked - reach
    )
    widths = ((near - 1) / max(near.max() - 1, CROWD)) ** 0.5
    lanes = np.zeros(len(values))
    lanes[order] = widths * (2 * (np.arange(len(order)) * GOLDEN % 1) - 1)
    return lanes

"""Noticing that one column's spread drowns the others', as income does age."""

import numpy as np

from stepdbscan.space.index import MetricIndex
from stepdbscan.space.neighbours import Space

UNLIKE = 50
"""A column that spreads this many times as far as a usual one prompts the advice to scale."""
FEW = 8
"""Among so few columns each was chosen, so even the narrowest should count."""


def unlike_columns(space: Space) -> str | None:
    """The advice, if it applies. Among many columns, nearly constant ones do not count."""
    index = space.index
    if not isinstance(index, MetricIndex) or not index.metric.ball_is_rigid:
        return None
    spreads = np.array([column.std() for column in index.coords.T])
    varying = [column for column in np.argsort(spreads).tolist() if spreads[column]]
    if len(varying) < 2:
        return None
    wide, usual = varying[-1], varying[0 if len(varying) <= FEW else (len(varying) - 1) // 2]
    if (ratio := spreads[wide] / spreads[usual]) <= UNLIKE:
        return None
    a, b = (space.points.axes[j] if space.points.axes else f"column {j + 1}" for j in (wide, usual))
    return f"{a} spreads {ratio:,.0f} times as far as {b}, and drowns it: try --scale standard."

"""Recognising a lone column of times, counted from the start of 1970."""

import re

import numpy as np

from stepdbscan.data.points import Points

_TIME_LIKE = re.compile(
    r"time|date|epoch|unix|utc|stamp|created|时间|(^|[^a-z])(t|ts|when|at|start|end)($|[^a-z])"
)
EARLIEST, LATEST = 3e8, 4.2e9
"""The seconds at about 1980 and 2100. Other numbers are more likely to be durations."""
UNITS = {"s": 1, "ms": 10**3, "µs": 10**6, "ns": 10**9}
"""How many of each make a second."""


def time_unit(points: Points) -> str:
    """The unit of the points' only column, if its name and values are those of times; else ""."""
    if points.coords.shape[1] != 1 or not _TIME_LIKE.search("".join(points.axes).lower()):
        return ""
    low, high = np.nanmin(points.coords), np.nanmax(points.coords)
    return next((unit for unit, n in UNITS.items() if EARLIEST * n < low <= high < LATEST * n), "")

"""Lengths as a teacher says them: "100 m" for 0.1 km, and "1 h 30 min" for 5400 s."""

import re
from decimal import Decimal

from stepdbscan.data.times import UNITS

_NUMBER = re.compile(r"\d+(\.\d*)?(e[-+]?\d+)?")
_SPANS = {"d": 86_400, "h": 3600, "min": 60, "s": 1}
MOST_SECONDS = 600
"""A shorter time is said in seconds alone."""


def length_text(number: str, unit: str) -> str:
    """A printed number with its unit. Nothing is rounded, so it stays on its own side of eps.

    Text that is not a number is returned as it is.
    """
    if not unit or not _NUMBER.fullmatch(number):
        return number
    value = Decimal(number)
    if unit in UNITS and (seconds := value / UNITS[unit]) >= 1:
        return _duration(seconds)
    if unit == "km" and value < 1:
        value, unit = 1000 * value, "m"
    return f"{value.normalize():f} {unit}"


def _duration(seconds: Decimal) -> str:
    if seconds < MOST_SECONDS:
        return f"{seconds.normalize():f} s"
    parts = []
    for name, span in _SPANS.items():
        count, seconds = divmod(seconds, span) if span > 1 else (seconds, seconds)
        parts += [f"{count.normalize():f} {name}"] * bool(count)
    return " ".join(parts)

"""Knowing a point by a name that a program made up for it, such as `str(point)` or "P3".

This is looser than `Rows`, so it is used only for watching. There a reading counts only if it ends
as the program's answer, and no mark depends on it.
"""

import re
from numbers import Integral
from typing import Any

import numpy as np

from stepdbscan.programs.forms import Rows

NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
NUMBERED = re.compile(r"\D*(\d+)\D*")
ROUNDING = 0.0051
"""Coordinates that are written with two or more decimals are off by less than this."""


class Aliases(Rows):
    """The rows of an input, for a program that numbers them from `first`."""

    def __init__(self, rows: Rows, first: int) -> None:
        self.count, self.points, self._exact, self._first = rows.count, rows.points, rows, first
        self._known: dict[Any, list[int] | None] = {}
        """A whole dict is read at each change, so each key is worked out only once."""

    def of(self, member: Any) -> list[int] | None:
        if isinstance(member, Integral) and not isinstance(member, bool):
            return self._exact.of(int(member) - self._first)
        if isinstance(member, str | bytes | complex):
            if member not in self._known:
                self._known[member] = self._spelled(member)
            return self._known[member]
        if (found := self._exact.of(member)) or not isinstance(member, tuple):
            return found
        if all(isinstance(part, int | float) for part in member):
            return self._nearest(member)
        # A row's number and its coordinates are paired to tell equal points apart.
        return next((self.of(part) for part in member if isinstance(part, Integral)), None)

    def _spelled(self, key: str | bytes | complex) -> list[int] | None:
        if isinstance(key, bytes):
            return self._nearest(np.frombuffer(key)) if len(key) == self.points[0].nbytes else None
        if not isinstance(key, str):
            return self._nearest([key.real, key.imag])
        if number := NUMBERED.fullmatch(key):
            return self.of(int(number[1]))
        return self._nearest(list(map(float, NUMBER.findall(re.sub(r"float\d+", "", key)))))

    def _nearest(self, place: Any) -> list[int] | None:
        if len(place) != self.points.shape[1]:
            return None
        gaps = np.abs(self.points - place).max(axis=1)
        return np.flatnonzero(gaps == gaps.min()).tolist() if gaps.min() < ROUNDING else None

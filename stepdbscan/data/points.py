"""The points to cluster, whatever they came from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.classes import Classes
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError, unknown
from stepdbscan.settings.values import ORDER_WORDS


@dataclass(frozen=True, eq=False)
class Points:
    """A point is its row, counted from 0.

    A row that a file left incomplete holds NaN. It is skipped everywhere but keeps its number.
    """

    coords: Floats
    axes: tuple[str, ...] = ()
    names: tuple[str, ...] | None = None
    weights: Floats | None = None
    unscaled: Floats | None = None
    """The coordinates as they were given, if they have been scaled."""
    graph: Any = None
    """Sparse distances, which stand in place of coordinates."""
    classes: Classes | None = None

    def __post_init__(self) -> None:
        limits.require(len(self), limits.POINTS, "points", "Cluster a sample of the rows.")
        if not len(self.present):
            raise InputError("There are no points. Give at least one row of numbers.")

    def __len__(self) -> int:
        return len(self.coords)

    @cached_property
    def present(self) -> Ints:
        """The rows that are not skipped."""
        return np.flatnonzero(~np.isnan(self.coords).any(axis=1))

    def name(self, point: int) -> str:
        return self.names[point] if self.names else str(point)

    def typed(self, point: int) -> str:
        """Text that `find` reads as this point, even where names repeat or look like numbers."""
        name = self.name(point)
        if not self.names or (
            len(self._rows_by_name[name]) == 1 and "," not in name and name not in ORDER_WORDS
        ):
            return name
        return f"row:{point}"

    def find(self, reference: str | int) -> int:
        """The row that a user means: text is a name if any point has it, else a row number."""
        rows = self._rows_by_name.get(reference, []) if isinstance(reference, str) else []
        if len(rows) > 1:
            raise InputError(
                f"Rows {rows[0]} and {rows[1]} are both named {reference!r}. "
                f"Give a row number, as row:{rows[0]}."
            )
        row = rows[0] if rows else self._row_number(reference)
        if np.isnan(self.coords[row]).any():
            raise InputError(f"Point {reference} lacks a coordinate and was skipped. Pick another.")
        return row

    @cached_property
    def _rows_by_name(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(self.names or ()):
            rows.setdefault(name, []).append(row)
        return rows

    def _row_number(self, reference: str | int) -> int:
        number = str(reference).removeprefix("row:")
        digits = number.isdecimal() and len(number) < 12
        if digits and int(number) < len(self):
            return int(number)
        if self.names and not digits:
            raise unknown("point", reference, self.names)
        names = "" if digits else ", or say which column holds the names with --names"
        raise InputError(
            f"There is no point {reference!r}. Give a row from 0 to {len(self) - 1}{names}."
        )

    @property
    def given(self) -> Floats:
        return self.coords if self.unscaled is None else self.unscaled

    def scaled(self, scale: str) -> "Points":
        """As scikit-learn's scalers, which do not stretch a column that varies only by rounding."""
        if scale == "none":
            return (
                self if self.unscaled is None else replace(self, coords=self.given, unscaled=None)
            )
        rows, rounding = self.given[self.present], np.finfo(np.float64).eps
        if scale == "standard":
            origin, unit = rows.mean(axis=0), rows.std(axis=0)
            varies = unit > len(rows) * rounding * np.abs(origin)
        else:
            origin, unit = rows.min(axis=0), np.ptp(rows, axis=0)
            varies = unit >= 10 * rounding
        coords = (self.given - origin) / np.where(varies, unit, 1)
        return replace(self, coords=coords, unscaled=self.given)

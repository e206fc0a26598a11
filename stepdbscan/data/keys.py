"""A column that tells a table's rows apart, so that they can be found again in another table."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.data.matching import canonical
from stepdbscan.data.numerals import is_missing
from stepdbscan.data.table import Table
from stepdbscan.settings.errors import InputError

_WHOLE = re.compile(r"-?\d+(\.0*)?")
EXACT = 2**53
"""From here on, a float cannot hold every whole number."""


@dataclass(frozen=True, eq=False)
class Keys:
    """One key a row: whole numbers in an array, which is quick, or else text in a list."""

    title: str
    values: Ints | list[str]

    @classmethod
    def of(cls, table: Table, column: int) -> "Keys":
        # A key such as 007 is text, and must be reported as it was typed.
        padded = any(cell[:1] == "0" and cell[1:2].isdigit() for cell in table.first_cells(column))
        if column in table.numeric and not padded:
            with suppress(InputError):
                numbers = table.numbers(column)
                if (numbers == numbers.round()).all() and np.abs(numbers).max() < EXACT:
                    return cls(table.title(column), numbers.astype(np.int64))
        return cls(table.title(column), table.cells(column))

    @classmethod
    def of_index(cls, index: Any) -> "Keys":
        values = np.asarray(index)
        return cls("the index", values if values.dtype.kind == "i" else list(map(str, values)))

    @cached_property
    def _spelled(self) -> list[str]:
        """In one spelling, since a spreadsheet saves 07 as 7, and pandas may save it as 7.0."""
        if not isinstance(self.values, list):
            return list(map(str, self.values.tolist()))
        return [canonical(key) if _WHOLE.fullmatch(key) else key for key in self.values]

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return dict(zip(self._spelled, range(len(self.values)), strict=True))

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(self.values)

    @property
    def counts_rows(self) -> bool:
        """Whether they may be mere row numbers, which are given out afresh when rows change."""
        values = self.values
        return (
            not isinstance(values, list) and values[0] <= 1 and bool((np.diff(values) == 1).all())
        )

    def fault(self, table: Table) -> str | None:
        """The first key that is missing or repeated, in words."""
        if isinstance(self.values, list):
            # Only a short cell can be a word for a missing value, and most keys are long.
            blank = [key for key in self._row_of if len(key) < 9 and is_missing(key)]
            if blank:
                return f"{table.where(self._spelled.index(blank[0]))} has no {self.title}"
            if len(self._row_of) == len(self.values):
                return None
        elif np.diff(self.values[self._order]).all():
            return None
        repeated = next(key for key, count in Counter(self._spelled).items() if count > 1)
        a, b, *_ = (row for row, key in enumerate(self._spelled) if key == repeated)
        return f"{table.where(a)} and {table.where(b)} have the same {self.title}, {self[a]!r}"

    def rows_of(self, other: "Keys") -> Ints:
        """For each of the other's keys, its row here, or -1."""
        if isinstance(self.values, list) or isinstance(other.values, list):
            return np.array([self._row_of.get(key, -1) for key in other._spelled])
        places = np.searchsorted(self.values[self._order], other.values[other._order])
        rows = np.empty(len(places), dtype=np.intp)
        rows[other._order] = self._order[places.clip(max=len(self.values) - 1)]
        return np.where(self.values[rows] == other.values, rows, -1)

    def __getitem__(self, row: int) -> int | str:
        return self.values[row] if isinstance(self.values, list) else int(self.values[row])

"""A table of cells or of typed columns, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from stepdbscan.data import numerals
from stepdbscan.data.arrays import Floats
from stepdbscan.settings.errors import InputError

Row = list[str]
Record = tuple[int, Row]
"""A row, after the number of its first line."""


class Table(ABC):
    """Columns of data, whatever file or object they came from. `extract_points` reads it."""

    header: list[str]
    """One name a column; empty where it has none."""
    numeric: list[int]
    """The columns that hold numbers."""
    delimiter = ","
    index: Iterable[object] | None = None
    """A pandas frame's index."""
    name_column: int | None = None
    """The column that names the points unless the user picks another."""
    holds_only_points = False
    """Whether every column of numbers is a coordinate, however many there are."""

    @abstractmethod
    def cells(self, column: int) -> list[str]: ...

    @abstractmethod
    def numbers(self, column: int) -> Floats:
        """NaN where a value is missing; an error for other text."""

    def stored_numbers(self, column: int) -> np.ndarray | None:
        """The column itself, if it is held as numbers and not as text."""
        return None

    def first_cells(self, column: int) -> list[str]:
        """Some cells as they were typed. It is empty if they were not typed."""
        return []

    def where(self, row: int) -> str:
        return f"row {row}"

    def title(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"


class CellTable(Table):
    """Rows of text, each with the line that it came from."""

    def __init__(
        self, header: Row, numeric: list[int], records: Sequence[Record], decimal: str | None
    ) -> None:
        self.header, self.numeric, self._records = header, numeric, records
        self._mark = numerals.MARKS.get(decimal or "")

    def records(self) -> Sequence[Record]:
        return self._records

    def cells(self, column: int) -> list[str]:
        return [row[column].strip() if column < len(row) else "" for _, row in self.records()]

    def first_cells(self, column: int) -> list[str]:
        return [row[column].strip() for _, row in self._first_records() if column < len(row)]

    def _first_records(self) -> Iterable[Record]:
        return self.records()[:100]

    def where(self, row: int) -> str:
        return f"line {self.records()[row][0]}"

    def numbers(self, column: int) -> Floats:
        cells = self._numerals(column)
        try:
            mark = self._mark or numerals.decimal_mark(cells) or self._mark_of_other_columns
            mark = mark or numerals.presumed_mark(cells, self.delimiter)
            return numerals.parse_column(cells, mark)
        except numerals.BadCell as bad:
            place = f"{self.where(bad.row).capitalize()}, {self.title(column)}"
            raise InputError(f"{place}: {bad}") from None

    def _numerals(self, column: int) -> list[str]:
        """The cells as far as they need parsing."""
        return self.cells(column)

    @cached_property
    def _mark_of_other_columns(self) -> str | None:
        marks = {numerals.decimal_mark(self._numerals(j)) for j in self.numeric} - {None}
        return marks.pop() if len(marks) == 1 else None


class ArrayTable(Table):
    """A table of data that is already in memory, so its numbers need no parsing."""

    def __init__(
        self, header: list[str], columns: list[np.ndarray], whole: np.ndarray | None = None
    ) -> None:
        """`whole` is the array of numbers that the columns are views of, if there is one."""
        self.header, self._columns, self.whole = header, columns, whole
        self.numeric = [j for j, column in enumerate(columns) if column.dtype.kind in "iufb"]

    def cells(self, column: int) -> list[str]:
        return [str(value) for value in self._columns[column].tolist()]

    def stored_numbers(self, column: int) -> np.ndarray | None:
        return self._columns[column] if column in self.numeric else None

    def numbers(self, column: int) -> Floats:
        if column not in self.numeric:
            raise InputError(f"There is text in {self.title(column)}. Choose columns of numbers.")
        return self._columns[column].astype(np.float64)

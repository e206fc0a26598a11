"""A table of cells or of typed columns, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from stepdbscan.arrays import Floats
from stepdbscan.data import numerals
from stepdbscan.errors import InputError

Row = list[str]


class Table(ABC):
    header: list[str]
    """One name a column; empty where it has none."""
    numeric: list[int]
    """The columns that hold numbers."""
    delimiter = ","

    @abstractmethod
    def cells(self, column: int) -> list[str]: ...

    @abstractmethod
    def numbers(self, column: int) -> Floats:
        """NaN where a value is missing; an error for other text."""

    def where(self, row: int) -> str:
        return f"row {row}"

    def title(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"


class CellTable(Table):
    """Rows of text, each with the line that it came from."""

    rows: list[Row]
    lines: Sequence[int]

    def cells(self, column: int) -> list[str]:
        return [row[column].strip() if column < len(row) else "" for row in self.rows]

    def where(self, row: int) -> str:
        return f"line {self.lines[row]}"

    def numbers(self, column: int) -> Floats:
        try:
            return numerals.parse_column(self.cells(column), self._decimal_mark)
        except numerals.BadCell as bad:
            place = f"{self.where(bad.row).capitalize()}, {self.title(column)}"
            raise InputError(f"{place}: {bad}") from None

    def _decimal_mark(self) -> str | None:
        sample = (row[j] for row in self.rows[:1000] for j in self.numeric if j < len(row))
        return numerals.decimal_mark(sample) or ("," if self.delimiter == ";" else None)


class ArrayTable(Table):
    def __init__(self, header: list[str], columns: list[np.ndarray]) -> None:
        self.header, self._columns = header, columns
        self.numeric = [j for j, column in enumerate(columns) if column.dtype.kind in "iuf"]

    def cells(self, column: int) -> list[str]:
        return [str(value) for value in self._columns[column].tolist()]

    def numbers(self, column: int) -> Floats:
        if self._columns[column].dtype.kind not in "iufb":
            raise InputError(f"There is text in {self.title(column)}. Choose columns of numbers.")
        return self._columns[column].astype(np.float64)

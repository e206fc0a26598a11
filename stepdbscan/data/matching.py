"""Which row of another program's table stands for which of our points.

Programs often save their rows in another order, so position is the last resort. `Matcher` tries, in
turn: the coordinates, which may be rounded, scaled or swapped; a key column whose values are our
names or IDs; a column of row numbers; and position.

If the table has coordinates or IDs and they do not match ours, it is refused. Falling back on
position would then judge each label against the wrong point.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.columns import ID, place_columns
from stepdbscan.data.places import Places
from stepdbscan.data.points import Points
from stepdbscan.data.table import Table
from stepdbscan.settings.errors import InputError

OTHER_ROWS = "If rows were added or removed, `stepdbscan diff` compares the two tables."
_ROW_NUMBERS = re.compile(
    r"|point|rows?|row_?(number|names?|id)|index|instance_number|fid|ogc_fid|\.\.\.1", re.IGNORECASE
)
_WKT = re.compile(r"(?:SRID=\d+;)?(?:MULTI)?POINT ?Z? ?\(+([^()]+)\)+", re.IGNORECASE)


@dataclass(frozen=True)
class Match:
    """One way to pair their rows with our points."""

    rows: Ints
    """Their row for each point that is not skipped."""
    by: str
    """What they were paired by, in the words of the report."""


def canonical(cell: str) -> str:
    """One spelling for 7, 07 and 7.0. Whole numbers keep all their digits."""
    cell = " ".join(cell.replace("−", "-").split())
    if whole := re.fullmatch(r"(-?\d{1,99})(?:\.0*)?", cell):
        return str(int(whole[1]))
    try:
        return f"{float(cell) + 0.0:.17g}"
    except ValueError:
        return cell


class Matcher:
    """Pairs the rows of a table of labels with our points, for `read_labels`.

    `table` is theirs, with its labels in `column`, and `data` is the table that we clustered.
    """

    def __init__(self, table: Table, column: int, data: Table, points: Points) -> None:
        self._table, self._data, self._points = table, data, points
        self._others = [j for j in range(len(table.header)) if j != column]
        self._size = len(table.cells(column))
        self._in_order = points.present if self._size == len(points) else np.arange(self._size)

    def matches(self, labels: Ints) -> list[Match]:
        """The ways to pair the rows. There are two only if an index may or may not be meant."""
        coords, used = self._coordinates()
        keys = [j for j in self._others if j not in used]
        by_key = next(self._by_keys(keys), None)
        if coords is not None and (by_place := self._by_place(coords, labels, by_key)):
            return [by_place]
        if by_key:
            return [by_key]
        numbered = next(self._by_row_numbers(keys), None)
        if numbered and numbered.by.casefold() == "point":
            return [numbered]
        if coords is not None and any(self._table.header[j] for j in used):
            raise _unmatched(", ".join(self._table.title(j) for j in used))
        for j in self._others:
            if self._identifies_rows(j) and not (numbered and self._holds_row_numbers(j)):
                raise _unmatched(self._table.title(j))
        return self._by_index(numbered)

    def _by_index(self, numbered: Match | None) -> list[Match]:
        """Try the index, then position. The index may date from before the data was saved."""
        in_order = Match(self._in_order, "position")
        return [numbered, in_order] if numbered else [in_order]

    def _coordinates(self) -> tuple[Floats | None, list[int]]:
        """Their coordinates, if the table has any, and the columns that hold them."""
        table, axes = self._table, [axis.casefold() for axis in self._points.axes]
        width = self._points.coords.shape[1]
        named = {table.header[j].casefold(): j for j in self._others if j in table.numeric}
        numeric = [j for j in self._others if j in table.numeric and not self._holds_row_numbers(j)]
        for columns in (
            [named[axis] for axis in axes if axis in named],
            [named[axis] for axis in "xyz" if axis in named],
            place_columns(table, numeric),
            [j for j in numeric if not ID.fullmatch(table.header[j]) and not self._is_statistic(j)],
            [j for j in self._others if j in table.numeric and not table.header[j]],
        ):
            if len(columns) == width > 0:
                return np.column_stack([table.numbers(j) for j in columns]), columns
        for j in self._others:
            places = [_WKT.fullmatch(cell) for cell in table.cells(j)] if j not in numeric else []
            rows = [found[1].split() for found in places if found]
            if len(rows) == self._size and {len(row) for row in rows} == {width}:
                return np.array(rows, dtype=np.float64), [j]
        return None, []

    def _is_statistic(self, column: int) -> bool:
        return bool(re.search("size|count|core|seed|prob", self._table.header[column], re.I))

    def _by_place(self, coords: Floats, labels: Ints, by_key: Match | None) -> Match | None:
        """Their program may have saved the coordinates scaled, in radians, or x first."""
        whole, points = np.flatnonzero(np.isfinite(coords).all(axis=1)), self._points
        if len(whole) != len(points.present):
            return None
        for ours in self._coordinate_forms():
            places = Places(ours[points.present], coords[whole])
            for known in by_key, Match(self._in_order, "coordinates"):
                complete = known and np.isin(known.rows, whole).all()
                if known and complete and places.agree(np.searchsorted(whole, known.rows)):
                    return known
            if (rows := places.rows(labels[whole])) is not None:
                return Match(whole[rows], "coordinates")
        return None

    def _coordinate_forms(self) -> Iterator[Floats]:
        given = self._points.given
        yield from (given, given[:, ::-1])
        yield from (self._points.scaled(scale).coords for scale in ("standard", "minmax"))
        yield np.radians(given)

    def _by_keys(self, columns: list[int]) -> Iterator[Match]:
        """A column of theirs that holds the values of a column, or the names, of ours."""
        data, present = self._data, self._points.present.tolist()
        for j in columns:
            name, cells = self._table.header[j].casefold(), self._table.cells(j)
            if len(set(cells)) < len(cells):
                continue
            theirs = {canonical(cell): row for row, cell in enumerate(cells)}
            twins = [k for k, title in enumerate(data.header) if title.casefold() == name]
            # Under another name, 1, 2, 3 are more likely row numbers than our IDs.
            alike = twins if self._holds_row_numbers(j) else [*twins, *range(len(data.header))]
            for ours in self._our_keys(alike, with_names=not self._holds_row_numbers(j)):
                rows = [theirs.get(canonical(ours[row]), -1) for row in present]
                if -1 not in rows and len(set(rows)) == len(rows):
                    yield Match(np.array(rows), self._table.header[j] or "the first column")

    def _our_keys(self, columns: list[int], with_names: bool) -> Iterator[list[str]]:
        if with_names:
            yield from filter(None, (list(self._points.names or ()), self._our_index()))
        unnamed = not any(self._data.header)
        if len(columns) <= 200:
            yield from (self._data.cells(k) for k in columns if with_names or not unnamed)

    def _our_index(self) -> list[str]:
        return [] if self._data.index is None else list(map(str, self._data.index))

    def _row_numbers(self, column: int) -> Ints | None:
        """Their row for each point, if the column counts our rows from 0 or from 1."""
        cells = self._table.cells(column)
        if not all(cell.isdecimal() and len(cell) < 12 for cell in cells):
            return None
        numbers, present = np.array(cells, dtype=np.int64), self._points.present
        order = np.argsort(numbers)
        for rows in np.arange(self._size), present:
            if len(rows) == self._size and any((numbers[order] == rows + k).all() for k in (0, 1)):
                return order[present] if self._size == len(self._points) else order
        return None

    def _holds_row_numbers(self, column: int) -> bool:
        name = self._table.header[column]
        plain = _ROW_NUMBERS.fullmatch(name) or ID.fullmatch(name)
        return bool(plain) and self._row_numbers(column) is not None

    def _by_row_numbers(self, columns: list[int]) -> Iterator[Match]:
        header, index = self._table.header, self._our_index()
        for j in sorted(columns, key=lambda j: (header[j].casefold() != "point", not header[j])):
            if self._holds_row_numbers(j) and (rows := self._row_numbers(j)) is not None:
                if header[j] and any(
                    name.casefold() == header[j].casefold() for name in self._data.header
                ):
                    continue
                if index and not header[j]:
                    rows = self._by_our_index(j, index, rows)
                yield Match(rows, header[j] or "the index")

    def _by_our_index(self, column: int, index: list[str], otherwise: Ints) -> Ints:
        theirs = {cell: row for row, cell in enumerate(self._table.cells(column))}
        return (
            np.array([theirs[name] for name in index]) if theirs.keys() == set(index) else otherwise
        )

    def _identifies_rows(self, column: int) -> bool:
        """Whether a column tells the rows apart, so that matching by position would ignore it."""
        name, cells = self._table.header[column], self._table.cells(column)
        twins = [k for k, title in enumerate(self._data.header) if name and title == name]
        if twins:
            ours = [canonical(cell) for cell in self._data.cells(twins[0])]
            pairs = zip(self._points.present.tolist(), self._in_order.tolist(), strict=True)
            return any(ours[our] != canonical(cells[their]) for our, their in pairs)
        if (
            not name
            and all(cell.isdecimal() for cell in cells)
            and np.all(np.diff(np.array(cells, dtype=float)) > 0)
        ):
            return False
        measured = column in self._table.numeric and any("." in cell for cell in cells)
        unique = len(set(cells)) == len(cells) > 2 and not self._is_statistic(column)
        return (unique and not (measured and name)) or bool(re.fullmatch("(?i)id|name", name))


def _unmatched(columns: str) -> InputError:
    return InputError(
        f"The rows of the labels table cannot be matched to the data by {columns}. Give the same "
        "IDs, names or coordinates in both, or the labels alone in the order of the data's rows. "
        + OTHER_ROWS
    )

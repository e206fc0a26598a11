"""From a table and the data options to points."""

from dataclasses import replace
from typing import Any

import numpy as np

from stepdbscan.data import columns as choose
from stepdbscan.data.arrays import Floats
from stepdbscan.data.classes import Classes, classes_of
from stepdbscan.data.points import Points
from stepdbscan.data.sparse import SparseTable
from stepdbscan.data.table import ArrayTable, Table
from stepdbscan.data.triangle import mirrored
from stepdbscan.settings.errors import InputError, notice
from stepdbscan.settings.options import Options, parsed
from stepdbscan.settings.values import finite

LARGEST = 1e150
"""Past this, squares overflow."""


def extract_points(
    table: Table, options: Options, *, from_file: bool, key: str | None = None
) -> Points:
    """A file may have gaps and extra columns. Data in memory is taken to be what was meant."""
    if isinstance(table, SparseTable):
        if options.metric == "precomputed":
            return _labelled(table.points(), table, options)
        table = table.dense()
    columns = _coordinate_columns(table, options, from_file, key)
    if options.metric == "precomputed":
        return _labelled(_matrix(table, columns), table, options).scaled(options.scale)
    coords = _coordinates(table, columns, may_miss=from_file)
    axes = tuple(table.title(j) for j in columns) if any(table.header) else ()
    return _labelled(Points(coords, axes), table, options).scaled(options.scale)


def _coordinates(table: Table, columns: list[int], may_miss: bool) -> Floats:
    whole = table.whole if isinstance(table, ArrayTable) else None
    if whole is not None and columns == list(range(whole.shape[1])):
        # Taking a wide array apart column by column would take as long as clustering it.
        coords = whole.astype(np.float64, order="C")
        if coords.min() >= -LARGEST and coords.max() <= LARGEST:
            return coords
    coords = np.column_stack([_finite(table, j, may_miss) for j in columns])
    coords[_incomplete_rows(table, coords)] = np.nan
    return coords


def _matrix(table: Table, columns: list[int]) -> Points:
    """Distances, in which the names of the rows, or else of the columns, are the points' names."""
    matrix = mirrored(np.column_stack([table.numbers(j) for j in columns]))
    for row, column in np.argwhere(~(np.abs(matrix) <= LARGEST))[:1].tolist():
        raise InputError(
            f"{table.where(row).capitalize()}, {table.title(columns[column])}: the distance is "
            "missing or not a usable number. Give the whole matrix, or one whole half."
        )
    header = [table.header[j] for j in columns]
    beside = [table.cells(columns[0] - 1)] if columns[0] else []
    index = [] if table.index is None else [list(map(str, table.index))]
    counted = list(map(str, range(len(matrix))))
    given = (each for each in (*beside, *index, header) if all(each) and each != counted)
    names = next((each for each in given if len(each) == len(set(each)) == len(matrix)), None)
    axes = tuple(table.title(j) for j in columns) if any(table.header) else ()
    return Points(matrix, axes, _names(table, names and tuple(names), len(matrix)))


def _labelled(points: Points, table: Table, options: Options) -> Points:
    if options.truth is not None:
        points = replace(points, classes=_classes(table, options.truth, points))
    own = None if table.name_column is None else table.name_column + 1
    if (
        source := own if options.names is None else options.names
    ) is None and options.weight is None:
        return points
    names = _names(table, source, len(points)) or points.names
    return replace(points, names=names, weights=_weights(table, options.weight, points))


def _coordinate_columns(
    table: Table, options: Options, from_file: bool, key: str | None
) -> list[int]:
    others = (options.names, options.weight, key)
    taken = {choose.find_column(table.header, at) for at in others if isinstance(at, str | int)}
    if (truth := _truth_column(table, options.truth)) is not None:
        taken.add(truth)
    if options.columns:
        columns = choose.named_columns(table, options.columns, truth)
    else:
        columns = _default_columns(table, taken, options)
        if options.metric != "precomputed":
            choose.announce(table, columns, taken, from_file)
    return choose.latitude_first(table, columns) if options.metric == "haversine" else columns


def _default_columns(table: Table, taken: set[int], options: Options) -> list[int]:
    """An array or a frame holds what its maker meant, as for scikit-learn."""
    typed = isinstance(table, ArrayTable)
    offered = range(len(table.header)) if typed and not any(table.header) else table.numeric
    numeric = [j for j in offered if j not in taken]
    if not numeric:
        raise InputError("No column of numbers is left for coordinates. Check the table.")
    if options.metric == "precomputed":
        # A frame that was read back from CSV has its index as a first column.
        indexed = typed and any(table.header) and not table.header[numeric[0]]
        return numeric[1:] if indexed else numeric
    if options.metric == "haversine" and (place := choose.place_columns(table, numeric)):
        return place
    return numeric if typed or table.holds_only_points else choose.guess_columns(table, numeric)


def _finite(table: Table, column: int, may_miss: bool) -> Floats:
    values = table.numbers(column)
    for row in np.flatnonzero(
        np.abs(values) > LARGEST if may_miss else ~(np.abs(values) <= LARGEST)
    ):
        value = "NaN" if np.isnan(values[row]) else f"{values[row]:g}"
        raise InputError(
            f"{table.where(int(row)).capitalize()}, {table.title(column)}: {value} is not a usable "
            "number. Correct the value or remove the row."
        )
    return values


def _incomplete_rows(table: Table, coords: Floats) -> list[int]:
    rows: list[int] = (np.unique(np.flatnonzero(np.isnan(coords)) // coords.shape[1])).tolist()
    if rows:
        places = ", ".join(table.where(row) for row in rows[:5])
        more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
        notice(f"Skipped for a missing coordinate: {places}{more}.")
    return rows


def _one_each(values: tuple[Any, ...], size: int, option: str) -> tuple[Any, ...]:
    if len(values) != size:
        raise InputError(f"{option} has {len(values)} values for {size} points. Give one a point.")
    return values


def _names(table: Table, source: Any, size: int) -> tuple[str, ...] | None:
    if source is None:
        return None
    if isinstance(source, tuple):
        names = _one_each(source, size, "names")
    else:
        names = tuple(table.cells(choose.find_column(table.header, source)))
    return tuple(" ".join(str(name).split()) or str(row) for row, name in enumerate(names))


def _classes(table: Table, source: Any, points: Points) -> Classes:
    if isinstance(source, tuple):
        return classes_of(_one_each(source, len(points), "truth"), points.present)
    return classes_of(table.cells(choose.find_column(table.header, source)), points.present)


def _truth_column(table: Table, source: Any) -> int | None:
    """The column that holds the classes, even if they were given as `frame["class"]`."""
    if not isinstance(source, tuple):
        return None if source is None else choose.find_column(table.header, source)
    if not isinstance(table, ArrayTable) or not any(table.header):
        return None
    try:
        spelt = {"True": "1", "False": "0", "None": "nan", "<NA>": "nan"}
        given = np.array([spelt.get(cell, cell) for cell in source], dtype=np.float64)
    except ValueError:
        return None
    same = (j for j in table.numeric[::-1] if np.array_equal(table.numbers(j), given, True))
    return next(same, None)


def _weights(table: Table, source: Any, points: Points) -> Floats | None:
    if source is None:
        return None
    if isinstance(source, tuple):
        cells = _one_each(source, len(points), "weight")
        weights = np.array([parsed("weight", finite, cell) for cell in cells])
    else:
        weights = table.numbers(choose.find_column(table.header, source))
    for row in points.present[~np.isfinite(weights[points.present])]:
        raise InputError(f"{table.where(int(row)).capitalize()} has no usable weight. Give it one.")
    return np.asarray(np.nan_to_num(weights))

"""Another program's labels, from a file or memory."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.data.columns import ID, find_column
from stepdbscan.data.label_files import (
    NOISE_COMES_LAST,
    NOISE_WORDS,
    column_of,
    read_label_file,
    table_of,
)
from stepdbscan.data.matching import OTHER_ROWS, Matcher, canonical
from stepdbscan.data.memory import frame_table, is_frame
from stepdbscan.data.numerals import is_missing
from stepdbscan.data.points import Points
from stepdbscan.data.table import Table
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options

_LABEL_NAME = re.compile(
    r"label|clust|dbscan|^(cid|db|class|group|pred\w*|membership)$|类别|标签|簇"
)
_NOT_LABELS = re.compile(r"size|count|prob|role|core|seed|border")


@dataclass(frozen=True)
class Labelling:
    """One reading of another program's labels, in the order of our points. `Check` judges it."""

    labels: Ints
    """Clusters renumbered from 0, and -1 for noise and for skipped rows."""
    names: list[str]
    """Their own label for each cluster, as text."""
    matched_by: str
    """How their rows were paired with our points."""
    noise: str | None = None
    """The label that was taken for noise, where that is not the one announced."""
    suspect: str | None = None
    """A label that may be noise, since none was given as such."""
    noise_is_open: bool = False
    """Whether no point is given as noise, and nothing says what its label would be."""
    differences: tuple[str, ...] = ()
    """The settings in which the labels' maker is known to differ from the run."""

    def name(self, label: int) -> str:
        return "noise" if label < 0 else self.names[label]

    def with_suspect_as_noise(self) -> "Labelling":
        labels = np.where(self.labels == self.names.index(str(self.suspect)), -1, self.labels)
        return replace(self, labels=labels, noise=self.suspect, suspect=None, noise_is_open=False)


def read_labels(
    source: Any,
    data: Table,
    points: Points,
    options: Options,
    noise_label: object,
    label_column: str | int | None,
) -> list[Labelling]:
    """Each reading that the source allows, the likeliest first. `data` is what we clustered."""
    sizes = {len(points), len(points.present)}
    table = _table(source, sizes, options)
    if label_column is None:
        column = _label_column(table, data)
    else:
        column = find_column(table.header, label_column)
    cells = table.cells(column)
    if len(cells) not in sizes:
        raise InputError(
            f"There are {len(cells)} labels for {len(points)} points. Give one a point. "
            + OTHER_ROWS
        )
    spellings, codes = np.unique(cells, return_inverse=True)
    keys = [_key(cell) for cell in spellings.tolist()]
    last = table.header[column] == NOISE_COMES_LAST
    found = [
        _labelling(keys, codes[match.rows], points, noise_label, match.by, last)
        for match in Matcher(table, column, data, points).matches(codes)
    ]
    return found + [each.with_suspect_as_noise() for each in found if each.suspect]


def _table(source: Any, sizes: set[int], options: Options) -> Table:
    if isinstance(source, str | Path):
        return read_label_file(Path(source).expanduser(), sizes, options)
    if is_frame(source):
        table = frame_table(source)
        header, columns = table.header, [table.cells(j) for j in range(len(table.header))]
    else:
        values: Any = np.ma.filled(np.ma.asarray(source, dtype=object), "")
        header, columns = ["label"], [[str(cell) for cell in np.ravel(values).tolist()]]
    if hasattr(source, "iloc"):
        header, columns = (
            [str(source.index.name or ""), *header],
            [list(map(str, source.index)), *columns],
        )
    if len(columns) == 1:
        return column_of(columns[0])
    return table_of(list(enumerate(map(list, zip(*columns, strict=True)))), header)


def _label_column(table: Table, data: Table) -> int:
    header = [name.casefold() for name in table.header]
    if "dbscan_label" in header:
        return header.index("dbscan_label")
    ours = {name.casefold() for name in data.header if name}
    filled = [j for j, name in enumerate(header) if name or any(table.cells(j))] or [0]
    if not any(header) or len(filled) == 1 or (len(filled) == 2 and not header[filled[0]]):
        return filled[-1]
    possible = [j for j in filled if header[j] and not _NOT_LABELS.search(header[j])]
    named = [j for j in possible if _LABEL_NAME.search(header[j])]
    added = [j for j in possible if header[j] not in ours]
    unnamed = [j for j in added if not ID.fullmatch(table.header[j]) and _holds_labels(table, j)]
    copied = [j for j in named if j not in added and _is_copy(table, j, data)]
    found = [j for j in named if j not in copied] or unnamed or named
    if len(found) != 1:
        choices = ", ".join(table.title(j) for j in found or possible)
        raise InputError(f"Which column holds the labels? Give --label-column, from: {choices}.")
    return found[0]


def _holds_labels(table: Table, column: int) -> bool:
    cells = table.cells(column)
    whole = column not in table.numeric or not np.nansum(table.numbers(column) % 1)
    return bool(whole) and len(set(cells)) < len(cells)


def _is_copy(table: Table, column: int, data: Table) -> bool:
    """A column of the data itself, such as its true classes, is no result."""
    twin = [name.casefold() for name in data.header].index(table.header[column].casefold())
    return sorted(map(_key, table.cells(column))) == sorted(map(_key, data.cells(twin)))


def _key(cell: str) -> str:
    return "" if is_missing(cell) or cell == "\\N" else canonical(cell).casefold()


def _labelling(
    keys: list[str], codes: Ints, points: Points, noise_label: object, by: str, noise_last: bool
) -> Labelling:
    used = dict.fromkeys(keys[code] for code in np.unique(codes).tolist())
    usual = next((key for key in ("-1", *NOISE_WORDS, "") if key in used), None)
    noise = usual if noise_label is None else _key(str(noise_label))
    if "" in used and noise:
        row = points.present[np.argmax(np.array([not key for key in keys])[codes])]
        raise InputError(f"Row {row} has no label, and noise is {noise}. Give it one.")
    names = [key for key in used if key != noise]
    number = {name: label for label, name in enumerate(names)}
    labels = np.full(len(points), -1)
    labels[points.present] = np.array([number.get(key, -1) for key in keys])[codes]
    suspect = max(names, key=int) if noise_last and names else "0"
    unannounced = (
        (noise or "an empty label") if noise_label is None and usual not in (None, "-1") else None
    )
    # One label for all points would pass as one cluster and as all noise, whatever the truth.
    doubted = noise is None and suspect in used and len(names) > 1
    return Labelling(labels, names, by, unannounced, suspect if doubted else None, noise is None)

"""Another program's labels, from a file or from memory."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from stepdbscan.arrays import Ints
from stepdbscan.data.files import BINARY, decode, parse_table, read_bytes
from stepdbscan.data.memory import frame_table, is_frame
from stepdbscan.data.numerals import is_missing, is_number
from stepdbscan.data.points import Points
from stepdbscan.data.table import Table
from stepdbscan.errors import InputError
from stepdbscan.options import Options

LABEL_COLUMNS = ("dbscan_label", "label", "labels", "cluster")


@dataclass(frozen=True)
class Labelling:
    labels: Ints
    """Clusters renumbered from 0, and -1 for noise and for skipped rows."""
    names: list[str]

    def name(self, label: int) -> str:
        return "noise" if label < 0 else self.names[label]


def read_labels(source: Any, points: Points, scale: str, noise_label: object) -> Labelling:
    found: Table | list[str]
    if isinstance(source, str | Path):
        found = _from_file(Path(source), len(points))
    elif is_frame(source):
        found = frame_table(source)
    else:
        found = [str(cell) for cell in np.ravel(np.asarray(source, dtype=object))]
    cells = _from_table(found, points, scale) if isinstance(found, Table) else found
    if len(cells) not in (len(points), len(points.present)):
        raise InputError(
            f"There are {len(cells)} labels for {len(points)} points. Give one a point."
        )
    if len(cells) == len(points):
        cells = [cells[row] for row in points.present.tolist()]
    return _renumber(cells, points, _canonical(str(noise_label)))


def _renumber(cells: list[str], points: Points, noise: str) -> Labelling:
    numbers, code = {noise: -1}, {}
    for cell in dict.fromkeys(cells):
        if is_missing(cell) and _canonical(cell) != noise:
            row = points.present[cells.index(cell)]
            raise InputError(
                f"Row {row} has no label. If that means noise, pass --noise-label {cell!r}."
            )
        code[cell] = numbers.setdefault(_canonical(cell), len(numbers) - 1)
    labels = np.full(len(points), -1)
    labels[points.present] = [code[cell] for cell in cells]
    return Labelling(labels, list(numbers)[1:])


def _canonical(cell: str) -> str:
    try:
        return f"{float(cell.replace('−', '-')) + 0.0:.17g}"
    except ValueError:
        return cell.strip().casefold()


def _from_file(path: Path, size: int) -> Table | list[str]:
    data = read_bytes(path)
    if not data.startswith(BINARY):
        lines = [line.strip(' \t",;') for line in decode(data).split("\n")]
        lines = [line for line in lines if line and not line.startswith("#")]
        if len(lines) == 1 or (lines and lines[0].startswith("[")):
            return re.findall(r"""[^\s,;\[\]"']+""", " ".join(lines))
        if not any(re.search(r"[,;\t]|\d +-?\d", line) for line in lines):
            # pandas heads an unnamed series with 0.
            named = bool(lines) and not is_number(lines[0]) and lines[0] not in lines[1:]
            headed = len(lines) != size and (named or (len(lines) == size + 1 and lines[0] == "0"))
            return lines[headed:]
    return parse_table(data, Options())


def _from_table(table: Table, points: Points, scale: str) -> list[str]:
    header = [name.casefold() for name in table.header]
    named = [header.index(name) for name in LABEL_COLUMNS if name in header]
    if not named and (len(header) > 2 or (len(header) == 2 and header[0])):
        raise InputError(
            "The labels table has no column named label. Add one, or give one label a line."
        )
    cells = table.cells(named[0] if named else len(header) - 1)
    rows = _rows_by_place(table, points, scale)
    if rows is None and "point" in header and header.index("point") in table.numeric:
        rows = np.argsort(table.numbers(header.index("point")), kind="stable")
    return cells if rows is None else [cells[row] for row in rows.tolist()]


def _rows_by_place(table: Table, points: Points, scale: str) -> Ints | None:
    """Each point's row in a table that repeats the coordinates, perhaps shuffled."""
    if not points.axes or not set(points.axes) <= {table.header[j] for j in table.numeric}:
        return None
    columns = [table.numbers(table.header.index(axis)) for axis in points.axes]
    theirs = Points(np.column_stack(columns)).scaled(scale)
    if len(theirs.present) != len(points.present):
        return None
    ours, others = (each.coords[each.present] for each in (points, theirs))
    rows = np.empty(len(ours), dtype=np.intp)
    rows[np.lexsort(ours.T)] = np.lexsort(others.T)
    same = np.allclose(others[rows], ours, rtol=1e-6, atol=1e-6 * np.ptp(ours))
    return theirs.present[rows] if same else None

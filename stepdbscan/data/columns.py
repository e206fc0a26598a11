"""Which columns of a table are the coordinates. An ID or a class is never taken unasked."""

import re
from collections.abc import Sequence

import numpy as np

from stepdbscan.data.table import Table
from stepdbscan.settings.errors import InputError, notice, unknown
from stepdbscan.settings.options import Reference


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(.*[\W_])?({pattern})([\W_].*)?", re.IGNORECASE)


ID = re.compile(
    r"(?i:(.*[\W_])?(id|编号|序号)|id[\W_].*|[fgo]id|objectid|index|idx|no\.?|nr\.?|rows?|rownames|#)"
    r"|.*[a-z]I[Dd]"
)
_CLASS = _words("class|classes|labels?|clusters?|target|group|category|species|type|类别|标签")
_XYZ = [re.compile(rf"{axis}(\s*[(\[].*)?", re.IGNORECASE) for axis in "xyz"]
_PLACE_NAMES = (
    (
        _words(r"lat|\w*latitud\w*|breite(ngrad)?|纬度|緯度|широта"),
        _words(r"lon|long|lng|\w*longitud\w*|l(ä|ae)nge(ngrad)?|经度|経度|долгота"),
    ),
    (
        _words(r"y|ycoord\w*|coordy|northing|coords\.x 2"),
        _words(r"x|xcoord\w*|coordx|easting|coords\.x 1"),
    ),
    (_words(r"\w*lat|lat\w*"), _words(r"\w*(lon|long|lng)|(lon|lng)\w*")),
)
"""Patterns for latitude and for longitude, the surest first."""
_QUANTITY = re.compile(r"[<>~]?-?\d[\d.,]* ?[^\W\d]{1,4}|[<>~]?-?\d[\d.,]* ?°\w?")


def find_column(header: Sequence[str], reference: Reference) -> int:
    """A name as typed, then a name in any letter case, then a position from 1."""
    wanted = " ".join(str(reference).split())
    for fold in (str, str.casefold, _bare) if isinstance(reference, str) else ():
        found = [j for j, name in enumerate(header) if name and fold(name) == fold(wanted)]
        if len(found) > 1:
            raise InputError(f"Several columns are named {wanted!r}. Give a position from 1.")
        if found:
            return found[0]
    if re.fullmatch(r"\d{1,6}", wanted) and 1 <= int(wanted) <= len(header):
        return int(wanted) - 1
    if any(header) and not wanted.isdecimal():
        raise unknown("column", wanted, filter(None, header))
    raise InputError(f"There is no column {wanted!r}. Give a position from 1 to {len(header)}.")


def _bare(name: str) -> str:
    """A header that begins with # loses the sign when it is read."""
    return name.casefold().lstrip("#% ") or name


def named_columns(
    table: Table, references: Sequence[Reference], truth: int | None = None
) -> list[int]:
    """A range passes over the column `truth`, and naming that column outright is an error."""
    columns: list[int] = []
    for reference in references:
        span = re.fullmatch(r"(\d+)-(\d+)", str(reference))
        ends = span.groups() if span and reference not in table.header else (reference, reference)
        first, last = sorted(find_column(table.header, end) for end in ends)
        if first == last == truth:
            raise InputError(
                f"{table.title(first)!r} holds the known classes, which are never clustered on. "
                "Take it out of --columns, or leave out --truth."
            )
        columns += (j for j in range(first, last + 1) if j != truth)
    if len(set(columns)) < len(columns):
        raise InputError("--columns gives a column twice. Give each once.")
    return columns


def _matching(table: Table, columns: list[int], form: re.Pattern[str]) -> list[int]:
    """pickupLat2 is taken as the words pickup, Lat and 2."""
    spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)", " ", table.header[j]) for j in columns)
    return [j for j, name in zip(columns, spaced, strict=True) if form.fullmatch(name)]


def latitude_first(table: Table, columns: list[int]) -> list[int]:
    for forms in _PLACE_NAMES if len(columns) == 2 else ():
        north, east = (_matching(table, columns, form) for form in forms)
        if north != east:
            return columns[::-1] if north == columns[1:] or east == columns[:1] else columns
    return columns


def place_columns(table: Table, numeric: list[int]) -> list[int]:
    """Latitude and longitude, if the names single them out."""
    for forms in _PLACE_NAMES:
        north, east = (_matching(table, numeric, form) for form in forms)
        if north and east:
            return north + east if len(north) == len(east) == 1 and north != east else []
    return []


def guess_columns(table: Table, numeric: list[int]) -> list[int]:
    """For a file, which may hold anything."""
    x, y, z = ([j for j in numeric if axis.fullmatch(table.header[j])] for axis in _XYZ)
    if len(x) == len(y) == 1 >= len(z):
        return x + y + z
    if len(numeric) == 1:
        _refuse_quantities(table)
    columns = [j for j in numeric if len(numeric) == 1 or not _numbers_the_rows(table, j)]
    if len(columns) != min(len(numeric), 2) or any(_is_code(table, j, columns) for j in columns):
        advice = f"Give --columns, from: {_listing(table, numeric)}."
        if len(numeric) > 20:
            advice += f" A range will do, such as {numeric[0] + 1}-{numeric[-1] + 1}."
        raise InputError(f"Which columns are the coordinates? {advice}")
    return columns


def _refuse_quantities(table: Table) -> None:
    """Refuse a column such as 45k or 3 kg that was surely meant as the second coordinate."""
    for j in sorted(set(range(len(table.header))) - set(table.numeric)):
        cells = table.cells(j)[:100]
        found = [cell for cell in cells if _QUANTITY.fullmatch(cell)]
        if 2 * len(found) > len(cells):
            raise InputError(
                f"{table.title(j)} holds values such as {found[0]!r}, which are not numbers. "
                "Remove the units, or give --columns without it."
            )


def announce(table: Table, used: list[int], taken: set[int], in_file: bool) -> None:
    """Name each column that is left out, and one that is used although it seems a code."""
    left = sorted(set(range(len(table.header))) - set(used) - taken)
    codes = any(form.fullmatch(table.header[j]) for j in used for form in (ID, _CLASS))
    if left or codes or (in_file and any(table.header)):
        without = f", and leaving out {_listing(table, left, len(left))}" if left else ""
        notice(f"Using columns {_listing(table, used)}{without}; --columns picks others.")


def _numbers_the_rows(table: Table, column: int) -> bool:
    try:
        values = table.numbers(column)
    except InputError:
        return False
    name = table.header[column]
    if len(values) >= 3 and values[0] in (0, 1) and (np.diff(values) == 1).all():
        return True
    index = column == 0 and not name and any(table.header)
    return bool(index or ID.fullmatch(name)) and bool((values == values.round()).all())


def _is_code(table: Table, column: int, columns: list[int]) -> bool:
    """Whether a column looks like an ID or a class, by its name or by its whole numbers."""
    if name := table.header[column]:
        return bool(_CLASS.fullmatch(name) or ID.fullmatch(name))
    whole = {j: bool((np.nan_to_num(table.numbers(j)) % 1 == 0).all()) for j in columns}
    values = table.numbers(column)
    few = 2 <= len(np.unique(values)) <= min(10, len(values) / 5)
    rising = len(values) >= 10 and bool((np.diff(values) == 1).all())
    return whole[column] and not all(whole.values()) and (few or rising)


def _listing(table: Table, columns: list[int], most: int = 20) -> str:
    shown = [f"{table.header[j]} ({j + 1})" if table.header[j] else str(j + 1) for j in columns]
    return ", ".join(shown[:most]) + (", ..." if len(columns) > most else "")

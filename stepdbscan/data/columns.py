"""Which columns of a table are the coordinates. An ID or a class is never taken unasked."""

import re
from collections.abc import Sequence

import numpy as np

from stepdbscan.data.table import Table
from stepdbscan.errors import InputError, notice, unknown
from stepdbscan.options import Reference


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(.*[\W_])?({pattern})([\W_].*)?", re.IGNORECASE)


_ID = re.compile(
    r"(?i:(.*[\W_])?(id|编号|序号)|id[\W_].*|index|idx|no\.?|nr\.?|rows?|rownames|#)|.*[a-z]I[Dd]"
)
_CLASS = _words("class|classes|labels?|clusters?|target|group|category|species|type|类别|标签")
_LATITUDE = _words("lat|(decimal)?latitude|纬度")
_LONGITUDE = _words("lon|long|lng|(decimal)?longitude|经度")
_X, _Y, _Z = (re.compile(rf"{axis}(\s*[(\[].*)?", re.IGNORECASE) for axis in "xyz")


def find_column(header: Sequence[str], reference: Reference) -> int:
    """A name as typed, then a name in any letter case, then a position from 1."""
    wanted = " ".join(str(reference).split())
    for fold in (str, str.casefold) if isinstance(reference, str) else ():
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


def named_columns(table: Table, references: Sequence[Reference]) -> list[int]:
    columns: list[int] = []
    for reference in references:
        span = re.fullmatch(r"(\d+)-(\d+)", str(reference))
        ends = span.groups() if span and reference not in table.header else (reference, reference)
        first, last = sorted(find_column(table.header, end) for end in ends)
        columns += range(first, last + 1)
    if len(set(columns)) < len(columns):
        raise InputError("--columns gives a column twice. Give each once.")
    return columns


def latitude_first(table: Table, columns: list[int]) -> list[int]:
    names = [table.header[j] for j in columns]
    swapped = len(names) == 2 and (
        any(form.fullmatch(names[0]) for form in (_LONGITUDE, _X))
        or any(form.fullmatch(names[1]) for form in (_LATITUDE, _Y))
    )
    return columns[::-1] if swapped else columns


def guess_columns(table: Table, taken: set[int], geographic: bool, any_number: bool) -> list[int]:
    """`any_number` accepts more or fewer than two, as for a frame that its maker has cut down."""
    numeric = [j for j in table.numeric if j not in taken]
    if not numeric:
        raise InputError("No column of numbers is left for coordinates. Check the table.")
    columns = _position(table, numeric, geographic)
    if not columns:
        columns = [j for j in numeric if len(numeric) == 1 or not _numbers_the_rows(table, j)]
        plain = len(columns) == 2 or len(numeric) == 1 or (any_number and len(columns) > 1)
        if not plain or any(_is_code(table, j, columns) for j in columns):
            raise InputError(
                f"Which columns are the coordinates? "
                f"Give --columns, from: {_listing(table, numeric)}."
            )
    if len(table.header) > len(columns) or (any(table.header) and not any_number):
        notice(f"Using columns {_listing(table, columns)}; --columns picks others.")
    return columns


def _position(table: Table, numeric: list[int], geographic: bool) -> list[int]:
    def matching(form: re.Pattern[str]) -> list[int]:
        return [j for j in numeric if form.fullmatch(table.header[j])]

    if geographic and len(matching(_LATITUDE)) == len(matching(_LONGITUDE)) == 1:
        return matching(_LATITUDE) + matching(_LONGITUDE)
    if len(matching(_X)) == len(matching(_Y)) == 1 and not matching(_Z):
        return matching(_X) + matching(_Y)
    return []


def _numbers_the_rows(table: Table, column: int) -> bool:
    try:
        values = table.numbers(column)
    except InputError:
        return False
    name = table.header[column]
    if len(values) >= 3 and values[0] in (0, 1) and (np.diff(values) == 1).all():
        return True
    index = column == 0 and not name and any(table.header)
    return bool(index or _ID.fullmatch(name)) and bool((values == values.round()).all())


def _is_code(table: Table, column: int, columns: list[int]) -> bool:
    """By its name or, with none, as whole numbers beside measurements that repeat or only rise."""
    if name := table.header[column]:
        return bool(_CLASS.fullmatch(name) or _ID.fullmatch(name))
    whole = {j: bool((np.nan_to_num(table.numbers(j)) % 1 == 0).all()) for j in columns}
    values = table.numbers(column)
    few = 2 <= len(np.unique(values)) <= min(10, len(values) / 5)
    rising = len(values) >= 10 and bool((np.diff(values) == 1).all())
    return whole[column] and not all(whole.values()) and (few or rising)


def _listing(table: Table, columns: list[int]) -> str:
    shown = [
        f"{table.header[j]} ({j + 1})" if table.header[j] else str(j + 1) for j in columns[:20]
    ]
    return ", ".join(shown) + (", ..." if len(columns) > 20 else "")

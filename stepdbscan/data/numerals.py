"""Numbers as people write them: decimal commas, digit groups, and words for a missing value."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np

from stepdbscan.arrays import Floats

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "?", "-", "--", "—", "."}


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)"
    # "5." is a number, but "5," is one with a separator stuck to it.
    fraction = r"\.\d*" if decimal == "." else r",\d+"
    return re.compile(rf"[-+]?(?:{whole}(?:{fraction})?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_FORMS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


class BadCell(Exception):
    def __init__(self, row: int, cell: str, fault: str) -> None:
        super().__init__(f"{cell[:40]!r} {fault}")
        self.row = row


def _tidy(cell: str) -> str:
    if not cell.isascii():
        spaced = "".join(" " if unicodedata.category(char) == "Zs" else char for char in cell)
        cell = spaced.translate(str.maketrans("−–－．’", "---.'", "\u200b\u200e\ufeff"))
    return cell.strip()


def is_missing(cell: str) -> bool:
    return _tidy(cell).lower() in MISSING


def is_number(cell: str) -> bool:
    return any(form.fullmatch(_tidy(cell)) for form in _FORMS.values())


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that the first unambiguous cell uses: 1,5 is one, and 1,500 is not."""
    for cell in map(_tidy, cells):
        fits = [mark for mark, form in _FORMS.items() if form.fullmatch(cell)]
        if len(fits) == 1:
            return fits[0]
    return None


def parse_column(cells: list[str], mark_of_table: Callable[[], str | None]) -> Floats:
    mark = decimal_mark(cells) or _mark_from_elsewhere(cells, mark_of_table())
    matches, plain = _FORMS[mark].fullmatch, _TO_PLAIN[mark]
    values = np.empty(len(cells))
    for row, cell in enumerate(cells):
        if matches(cell) or matches(cell := _tidy(cell)):
            values[row] = float(cell.translate(plain))
        elif is_missing(cell):
            values[row] = math.nan
        elif is_number(cell):
            raise BadCell(
                row, cell, f"does not use the column's decimal mark. Write it with {mark!r}."
            )
        else:
            raise BadCell(row, cell, "is not a number. Correct it, or empty it to skip the row.")
    return values


def _mark_from_elsewhere(cells: list[str], mark_of_table: str | None) -> str:
    """No cell of the column settles it. A mark then counts as decimal if the table agrees."""
    for row, cell in enumerate(cells):
        if ("," in cell or "." in cell) and is_number(cell):
            used = "," if "," in cell else "."
            if used == mark_of_table or (used == "." and mark_of_table is None):
                return used
            if used == "," and mark_of_table == ".":
                return "."
            raise BadCell(
                row,
                cell,
                "may be a decimal or thousands. Save with decimal points and no grouping.",
            )
    return "."

"""Numbers as people write them: decimal commas, digit groups, money, and words for none."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from stepdbscan.data.arrays import Floats

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "?", "-", "--", "—", "."}
MARKS = {"point": ".", "comma": ","}
_UNIT = r"[A-Z]{0,2}[$¢£¥₠-₿￥￡]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|kr\.?|zł|Kč|元|円|[%％]"
_AMOUNT = re.compile(rf"([-+]?)(?:({_UNIT}) ?)?([-+]?[\d.,][\d.,' ]*?)(?: ?({_UNIT}))?")
_NOTE = re.compile(r"(?<=\d)\s+#.*")
_PLAIN_SIGNS = str.maketrans("−–－．’", "---.'", "\u200b\u200e\ufeff")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)"
    # "5." is a number, but "5," is one with a separator stuck to it.
    fraction = r"\.\d*" if decimal == "." else r",\d+"
    return re.compile(rf"[-+]?(?:{whole}(?:{fraction})?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_FORMS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


class BadCell(Exception):
    """A cell that is no number. The table catches it and names the line in an InputError."""

    def __init__(self, row: int, cell: str, fault: str) -> None:
        super().__init__(f"{cell[:40]!r} {fault}")
        self.row = row


def _tidy(cell: str) -> str:
    if not cell.isascii():
        spaced = "".join(" " if unicodedata.category(char) == "Zs" else char for char in cell)
        cell = spaced.translate(_PLAIN_SIGNS)
    return (_NOTE.sub("", cell) if "#" in cell else cell).strip()


def _amount(cell: str) -> tuple[str, str]:
    """The digits with their sign, and the currency or percent sign. Accounts put debts in ()."""
    cell = _tidy(cell)
    debt = cell.startswith("(") and cell.endswith(")")
    if not (found := _AMOUNT.fullmatch(cell[1:-1] if debt else cell)) or found[2] in ("%", "％"):
        return cell, ""
    unit = found[2] or found[4] or ""
    # A bare (1) numbers a note or a column.
    if debt and not unit and found[3].isdecimal():
        return cell, ""
    return "-" * debt + found[1] + found[3], unit


def _marks_that_fit(cell: str) -> list[str]:
    digits, unit = _amount(cell)
    fits = [mark for mark, form in _FORMS.items() if form.fullmatch(digits)]
    # Dollars, pounds and yen are written with a point, so $45,000 is settled.
    return fits[:1] if unit in ("$", "£", "¥") and "," in digits else fits


def is_missing(cell: str) -> bool:
    return _tidy(cell).lower() in MISSING


def is_number(cell: str) -> bool:
    return bool(_FORMS["."].fullmatch(cell) or _marks_that_fit(cell))


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that the first unambiguous cell uses: 1,5 is one, and 1,500 is not."""
    marked = (cell for cell in cells if "." in cell or "," in cell)
    return next((fits[0] for fits in map(_marks_that_fit, marked) if len(fits) == 1), None)


def presumed_mark(cells: list[str], delimiter: str) -> str:
    """For cells such as 45.000, where nothing in the table settles the mark."""
    usual = "," if delimiter == ";" else "."
    digits = {row: _amount(cell)[0] for row, cell in enumerate(cells) if is_number(cell)}
    # A program that pads 45.4 to 45.400 would not leave 45 bare.
    some_bare = delimiter != "," and any(each.lstrip("-").isdecimal() for each in digits.values())
    for row, each in digits.items():
        if {".", ","} & set(each) and (usual not in each or (some_bare and each.endswith("0"))):
            remedy = "Give --decimal point or --decimal comma."
            raise BadCell(row, cells[row], f"may be a decimal or thousands. {remedy}")
    return usual


def parse_column(cells: list[str], mark: str) -> Floats:
    """Money and percentages are taken as they are written: 45% is 45."""
    matches, plain = _FORMS[mark].fullmatch, _TO_PLAIN[mark]
    values, units = np.empty(len(cells)), [""] * len(cells)
    for row, cell in enumerate(cells):
        found = matches(cell)
        if not found:
            digits, units[row] = _amount(cell)
            found = matches(digits)
        values[row] = float(found[0].translate(plain)) if found else _no_number(row, cell, mark)
    _require_one_unit(cells, units, values)
    return values


def _no_number(row: int, cell: str, mark: str) -> float:
    if is_missing(cell):
        return math.nan
    if is_number(cell):
        raise BadCell(row, cell, f"does not use the column's decimal mark. Write it with {mark!r}.")
    raise BadCell(row, cell, "is not a number. Correct it, or empty it to skip the row.")


def _require_one_unit(cells: list[str], units: list[str], values: Floats) -> None:
    """A bare amount among dollars is dollars, but a bare 0.4 among percentages may be 40%."""
    if usual := next(filter(None, units), None):
        for row in np.flatnonzero(np.abs(values) > 0).tolist():
            if units[row] != usual and (units[row] or usual in "%％"):
                raise BadCell(row, cells[row], f"is not in {usual}, as others are. Convert it.")

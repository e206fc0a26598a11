"""Points as a homework sheet prints them: `A=(1,2), B=(3,4)`, `A1(2, 10)` or `P: (1,5; 2)`."""

import re
import unicodedata

from stepdbscan.data.table import CellTable, Record, Table
from stepdbscan.settings.errors import InputError, notice

MOST_CHARACTERS = 200_000
"""Nobody types a longer list, and a large table need not be searched."""
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_WITH_COMMAS = rf"{_NUMBER}(?:\s*,\s*{_NUMBER})+"
_WITH_SEMICOLONS = r"[-+]?\d+(?:[.,]\d+)?(?:\s*[;|]\s*[-+]?\d+(?:[.,]\d+)?)+"
_POINT = re.compile(
    rf"(?:(?<!\w)(?P<name>\w+'?)\s*[=:]\s*|(?<!\w)(?P<tight>(?!and\b)[^\W\d]\w*'?) ?)?"
    rf"[(\[]\s*(?:(?P<commas>{_WITH_COMMAS})|(?P<semicolons>{_WITH_SEMICOLONS}))\s*[)\]]"
)
_SLIP = re.compile(r"\w+ *[=:] *\([^)]*\)?|\w* *\( *[-+.\d]+ *[,; ][^)]*\)?|\S*\d *, *[-.\d]+ *\)")
"""What is left of a point that lacks a number, a comma or a bracket."""


def read_typed_points(text: str) -> Table | None:
    """The points with their names, or None if most of the text's digits lie outside such points."""
    if len(text) > MOST_CHARACTERS or not re.search(r"[(\[（]", text):
        return None
    # This turns full-width signs and subscripts into plain ones.
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    found, rest = list(_POINT.finditer(text)), _POINT.sub(_blanked, text)
    if len(found) < 2 or 2 * len(re.findall(r"\d", rest)) >= len(re.findall(r"\d", text)):
        return None
    records = [(text.count("\n", 0, each.start()) + 1, _cells(each)) for each in found]
    _check_widths(records)
    _account_for(rest)
    width = len(records[0][1]) - 1
    axes = list("xyz"[:width]) if width <= 3 else [f"x{n + 1}" for n in range(width)]
    table = CellTable(["name", *axes], list(range(1, width + 1)), records, "point")
    table.holds_only_points = True
    table.name_column = 0 if any(row[0] for _, row in records) else None
    return table


def _blanked(point: re.Match[str]) -> str:
    return " " + "\n" * point[0].count("\n")


def _cells(point: re.Match[str]) -> list[str]:
    numbers = point["commas"] or re.sub("[;|]", ",", point["semicolons"].replace(",", "."))
    return [point["name"] or point["tight"] or "", *numbers.split(",")]


def _check_widths(records: list[Record]) -> None:
    for line, row in records:
        if len(row) != len(records[0][1]):
            raise InputError(
                f"Line {line}: point {row[0] or row[1:]!r} has {len(row) - 1} coordinates, and the "
                f"first has {len(records[0][1]) - 1}. Give each the same number."
            )


def _account_for(rest: str) -> None:
    """Refuse a point that was mistyped, and name any other words that are left out."""
    for line, text in enumerate(rest.split("\n"), 1):
        if slip := _SLIP.search(text):
            raise InputError(f"Line {line}: {slip[0].strip()!r} is no point. Write it as A=(1,2).")
        if words := re.sub(r"\band\b|^\s*#.*", "", text).strip(' \t,;.{}[]"、。'):
            notice(f"Left out of line {line}: {' '.join(words.split())[:60]!r}.")

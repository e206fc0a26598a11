"""The known class of each row, from the column or the values that `truth` gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.data.numerals import is_missing
from stepdbscan.settings.errors import InputError

NONE, UNKNOWN = -1, -2
"""The codes of a row that is known to be in no class, and of one whose class is not given."""
_WHOLE = re.compile(r"(-?\d+)\.0+")


@dataclass(frozen=True, eq=False)
class Classes:
    """The classes that clusters are scored against. No algorithm reads them."""

    names: tuple[str, ...]
    codes: Ints
    """For each row, a position in `names`, or NONE, or UNKNOWN."""


def classes_of(cells: Sequence[str], present: Ints) -> Classes:
    """The classes in these cells. A row that is not `present` was skipped, and counts for none."""
    texts = {cell: _tidy(cell) for cell in {cells[row] for row in present.tolist()}}
    found = set(texts.values())
    names = sorted((text for text in found - {"-1"} if not _is_blank(text, found)), key=_natural)
    if not names:
        raise InputError("No row has a class in --truth. Give a column that names the classes.")
    code_of = {name: code for code, name in enumerate(names)} | {"-1": NONE}
    codes = np.full(len(cells), UNKNOWN)
    codes[present] = [code_of.get(texts[cells[row]], UNKNOWN) for row in present.tolist()]
    return Classes(tuple(names), codes)


def _tidy(cell: str) -> str:
    """A column of whole numbers becomes 1.0, 2.0 and so on as soon as one value is missing."""
    text = " ".join(cell.split())
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def _is_blank(text: str, found: set[str]) -> bool:
    """Two of the signs for a missing number are also common names of classes."""
    is_name = text == "none" or (text == "-" and "+" in found)
    return not is_name and (is_missing(text) or text == "NaT")


def _natural(name: str) -> tuple[list[str], str]:
    """A key that sorts "type 2" before "type 10"."""
    parts = re.split(r"(\d+)", name.casefold())
    return [part.zfill(20) if part.isdecimal() else part for part in parts], name

"""Half a distance matrix, as a textbook prints it: one triangle, with or without its diagonal.

Empty cells leave no trace between spaces, so the half is known by how many numbers each row holds:
1, 2, 3 for the lower one, and 3, 2, 1 for the upper. The other half is filled in, and the usual
reader then takes the whole.
"""

import re
from collections.abc import Sequence

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.data.numerals import is_missing, is_number
from stepdbscan.data.table import Row

MOST_ABOVE = 4
"""How many rows may stand above the first one of numbers, as a title and a header do."""
BLANKS = ("x", "×", "*", "–")
"""Besides the usual words for a missing value, these mark an empty cell or the diagonal."""


def looks_triangular(rows: Sequence[Row]) -> bool:
    """A quick test of a file's first rows, so that a whole matrix is not read twice."""
    counts = [sum(map(is_number, row)) for row in rows[-3:]]
    return len(set(counts)) > 1


def completed(rows: Sequence[Row]) -> list[Row] | None:
    """The whole matrix, under a header and with its rows' names, or None if these are no half."""
    filled = [[c for c in row if c.strip()] for row in rows]
    # A diagonal settles the matter, so every reading that has one is tried first.
    for diagonal in True, False:
        for start in range(min(MOST_ABOVE + 1, len(rows) - 1)):
            body, above = filled[start:], filled[start - 1] if start else []
            for named in (
                (True,) if _has_numbers_for_names(body) and not diagonal else (False, True)
            ):
                if whole := _whole(body, above, named, diagonal):
                    return [*rows[: max(start - 1, 0)], *whole]
    return None


def _has_numbers_for_names(body: list[Row]) -> bool:
    first = [row[0].strip() for row in body]
    return any(first == [str(n) for n in range(k, k + len(body))] for k in (1, 2))


def _whole(body: list[Row], above: Row, named: bool, diagonal: bool) -> list[Row] | None:
    names = [row[0] for row in body] if named else []
    cells = [
        [c for c in row[named:] if not is_missing(c) and c.strip() not in BLANKS] for row in body
    ]
    if not all(is_number(cell) for row in cells for cell in row):
        return None
    if upper := len(cells[0]) > len(cells[-1]):
        # Turned end for end, an upper half is a lower one.
        cells = [row[::-1] for row in reversed(cells)]
    first = len(cells[0])
    if first > 1 or list(map(len, cells)) != list(range(first, first + len(cells))):
        return None
    if diagonal and not (first and _is_a_diagonal([row[-1] for row in cells])):
        return None
    if not diagonal:
        cells = [["0"]] * first + [[*row, "0"] for row in cells]
    size = len(cells)
    square = [[cells[max(a, b)][min(a, b)] for b in range(size)] for a in range(size)]
    square = [row[::-1] for row in reversed(square)] if upper else square
    if not (names := _all_names(names, above, size, upper)):
        return square
    return [["", *names], *([name, *row] for name, row in zip(names, square, strict=True))]


def _all_names(names: list[str], header: Row, size: int, upper: bool) -> list[str]:
    """A half with no diagonal may have no row for its first point or, if upper, for its last."""
    if len(names) == size:
        return names
    if len(header) >= size and not names:
        return header[-size:]
    if not (names and header):
        return []
    unnamed = [name for name in header[-size:] if name not in names][-1:] or ["?"]
    return [*names, *unnamed] if upper else [*unnamed, *names]


def _is_a_diagonal(cells: Row) -> bool:
    """All 0 or, as similarities have, all 1. Those are refused later, by name."""
    return any(all(re.fullmatch(rf"\s*{n}([.,]0*)?\s*", cell) for cell in cells) for n in (0, 1))


def mirrored(matrix: Floats) -> Floats:
    """The matrix, with a half that is all NaN or all 0 filled in from the other."""
    for half in (matrix, matrix.T) if matrix.shape[0] == matrix.shape[1] else ():
        # One row tells a whole matrix, so that a large one is not searched.
        if not np.nan_to_num(half[0, 1:]).any() and not np.nan_to_num(np.triu(half, 1)).any():
            lower = np.tril(half, -1)
            return lower + lower.T + np.diag(np.nan_to_num(half.diagonal()))
    return matrix

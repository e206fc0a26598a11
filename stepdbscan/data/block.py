"""Finding the block of data among titles, prose, a header and footnotes.

`find_block` works from a sample of the first rows. It sets comments aside, takes as the table's
width the row length that holds the most numbers, and marks the columns that are mostly numbers. It
then finds a row that is surely data and walks upwards, first over flawed data rows and then to the
header, passing over a row of units. A distance matrix is found by its diagonal of zeros instead.

The resulting `Block` is applied to the whole file, where it also drops a footnote or a total.
Whatever is left out, other than a plain comment, is named in a notice.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from stepdbscan.data.comments import MARKED, Comments
from stepdbscan.data.numerals import is_missing, is_number, is_text
from stepdbscan.data.table import Record, Row
from stepdbscan.settings.errors import InputError, notice

SAMPLE_ROWS = 400
_UNIT = re.compile(r"[(\[].*[)\]]|[-=_ ]*|°.?|%|deg\w*|[kcmµ]?[mgs]")
_NOTE = re.compile(r":|^\*|(\S+\s+){4}")
_SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average|合计|总计", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    """Where a file's data starts, and its columns. The text and workbook readers both use it."""

    first_line: int
    header: Row
    numeric: list[int]
    comments: Comments | None = None

    def body(self, records: Sequence[Record]) -> list[Record]:
        """The records that are points, given all from `first_line` on. A notice names the rest."""
        kept = []
        for line, row in records:
            if not (self.comments and self.comments.include(row)):
                kept.append((line, row))
            elif self.comments.looks_like_data(row):
                notice(f"Left out line {line} as a comment.")
        if footer := self.footer_length([row for _, row in kept[-20:]]):
            notice(f"Left out the note or total from line {kept[-footer][0]} on.")
        return kept[: len(kept) - footer]

    def footer_length(self, rows: list[Row]) -> int:
        """How many last rows are a note or a total, not points."""
        for count, row in enumerate(reversed(rows)):
            filled, width = [cell.strip() for cell in row if cell.strip()], len(self.header)
            words = not any(map(is_number, _pick(row, self.numeric))) and is_text(row[0])
            prose = len(row) != width or (len(filled) == 1 and bool(_NOTE.search(filled[0])))
            if not (words and prose and width > 1) and not _SUMMARY.fullmatch(filled[0]):
                return count
        return 0


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def data_width(rows: list[Row]) -> int:
    """The row length that holds the most numbers; 0 if there are none."""
    votes: Counter[int] = Counter()
    for row in rows:
        votes[len(row)] += sum(map(is_number, row))
    return max((+votes), key=lambda width: (votes[width], width), default=0)


def uncommented(sample: list[Record]) -> tuple[list[Record], Comments]:
    """The sample without its comments, and the rule that told them from points.

    The rows with no comment sign show what a point looks like. If those hold no numbers, all rows
    do.
    """
    rows = [row for _, row in sample]
    plain = [row for row in rows if not MARKED.match(row[0])]
    model = plain if data_width(plain) else rows
    width = data_width(model)
    comments = Comments(width, _numeric_columns([row for row in model if len(row) == width]))
    return [(line, row) for line, row in sample if not comments.include(row)], comments


def find_block(sample: list[Record], matrix: bool = False) -> Block:
    """Find the header and the first point in `sample`, a table's first rows that are not blank."""
    kept, comments = uncommented(sample)
    rows = [row for _, row in kept]
    if not (width := data_width(rows)):
        raise InputError("No numbers found. Give a table with one point a row.")
    start, place, header, numeric = (matrix and _matrix(rows, width)) or _table(rows, width)
    first_line = kept[start][0]
    above = [line for i, (line, _) in enumerate(kept[:start]) if i != place]
    top = [(line, row) for line, row in sample if line < first_line]
    above += [line for line, row in top if comments.include(row) and comments.looks_like_data(row)]
    if above:
        lines = ", ".join(map(str, sorted(above)[:5])) + ", ..." * (len(above) > 5)
        notice(f"Left out what stands above the table: line{'s' * (len(above) > 1)} {lines}.")
    if place is None:
        header = _commented_header([row for _, row in top], width)
    return Block(first_line, [" ".join(name.split()) for name in header], numeric, comments)


_Found = tuple[int, int | None, Row, list[int]]
"""The first row of data, the header's row, its names, and the columns of numbers."""


def _table(rows: list[Row], width: int) -> _Found:
    numeric = _numeric_columns([row for row in rows if len(row) == width])
    start = _first_data_row(rows, numeric, width)
    if _is_numbered_header(rows[start], rows[start + 1 :], numeric):
        notice(f"Read the first row ({', '.join(rows[start][:6])}) as the header.")
        start += 1
    shifted = _has_row_names(rows[start:], width)
    above = [["", *row] if shifted and len(row) == width - 1 else row for row in rows[:start]]
    place = _header_place(above, numeric, width)
    if place is None:
        return start, None, [], numeric
    header = _pick(above[place], list(range(width)))
    return _first_row_under(rows, place, start), place, header, numeric


def _matrix(rows: list[Row], width: int) -> _Found | None:
    """Distances begin where their diagonal of zeros does, whatever names rows and columns."""
    for start in range(min(len(rows), 10)):
        for offset in 0, 1:
            square = [row[offset:] for row in rows[start : start + width - offset]]
            whole = len(square) > 1 and all(len(row) == width - offset for row in square)
            if whole and all(_is_zero(row[i]) for i, row in enumerate(square)):
                header = ([""] * width + (rows[start - 1] if start else []))[-width:]
                return start, start - 1 if start else None, header, list(range(offset, width))
    return None


def _is_zero(cell: str) -> bool:
    return bool(
        re.fullmatch(r"-?0([.,]0*)?([eE].*)?|-?\d[.,]\d+[eE]-(0[7-9]|[1-9]\d+)", cell.strip())
    )


def _commented_header(above: list[Row], width: int) -> Row:
    """numpy.savetxt writes its header as a comment, and a name may begin with % or #."""
    if above and MARKED.match(above[-1][0]):
        first, *rest = above[-1]
        for names in [re.sub(r"^\s*#+\s*(?=.)(?!of )", "", first), *rest], rest:
            if len(names) == width and not any(map(is_number, names)):
                return names
    return [""] * width


def _has_row_names(body: list[Row], width: int) -> bool:
    """R writes no name over its row names, so its header is one cell short."""
    first = [row[0].strip() for row in body if len(row) == width]
    named = all(cell.isdecimal() or is_text(cell) for cell in first) and len(set(first)) == len(
        first
    )
    return width > 2 and named and not is_blank([row[-1] for row in body if len(row) == width])


def _numeric_columns(rows: list[Row]) -> list[int]:
    """The columns that hold mostly numbers. The first third of the rows may be titles."""
    rows = [row for row in rows if any(map(is_number, row))]
    columns = zip(*rows[len(rows) // 3 :], strict=True)
    tallies = [(sum(map(is_number, cells)), sum(map(is_text, cells))) for cells in columns]
    mostly = [j for j, (numbers, texts) in enumerate(tallies) if numbers >= max(texts, 1)]
    return mostly or [j for j, (numbers, _) in enumerate(tallies) if numbers]


def _pick(row: Row, columns: list[int]) -> Row:
    return [row[j] if j < len(row) else "" for j in columns]


def _first_data_row(rows: list[Row], numeric: list[int], width: int) -> int:
    """Find a row that is surely data, then go back over the flawed rows above it."""
    numbers = [sum(map(is_number, _pick(row, numeric))) for row in rows]
    best = max(count for count, row in zip(numbers, rows, strict=True) if len(row) == width)
    start = next(i for i, row in enumerate(rows) if len(row) == width and numbers[i] == best)
    while start:
        row = rows[start - 1]
        texts, found = sum(map(is_text, _pick(row, numeric))), numbers[start - 1]
        title = texts and (len(row) != width or texts > found or len(numeric) == 1)
        absent = not found and not texts and len(row) == width and all(_pick(row, numeric))
        if title or not (found or absent) or len(row) == 1 < width or _is_units(row):
            break
        start -= 1
    return start


def _is_numbered_header(row: Row, rest: list[Row], numeric: list[int]) -> bool:
    """pandas names an array's columns 0, 1, ..., and people name columns after years."""
    indexed = not row[0].strip() and numeric[0] == 0 and all(r[0].strip().isdecimal() for r in rest)
    columns = numeric[indexed:]
    names = [cell.strip() for cell in _pick(row, columns)]
    if len(names) < 2 - indexed or not re.fullmatch(r"0|(19|20)\d\d", names[0]):
        return False
    if names != [str(int(names[0]) + step) for step in range(len(names))]:
        return False
    whole = any(cell.strip("-+ ").isdecimal() for each in rest for cell in _pick(each, columns))
    return bool(rest) and (indexed or (len(rest) >= 3 and not whole))


def _header_place(above: list[Row], numeric: list[int], width: int) -> int | None:
    """The nearest row that names the columns, passing over units and rows with no values."""
    for place, row in reversed(list(enumerate(above))):
        named = [cell.strip() for cell in _pick(row, numeric) if not is_missing(cell)]
        if not named and len(row) == width:
            continue
        if len(named) < max(len(numeric) - 1, min(len(numeric), 2)) or not is_blank(row[width:]):
            return None
        higher = _header_place(above[:place], numeric, width) if _is_units(named) else None
        return place if higher is None else higher
    return None


def _is_units(cells: Row) -> bool:
    return all(_UNIT.fullmatch(cell.strip()) for cell in cells)


def _first_row_under(rows: list[Row], header: int, start: int) -> int:
    """Rows between the header and the first numbers are data if they hold missing values."""
    while start - 1 > header and not any(
        _is_units([cell]) for cell in rows[start - 1] if cell.strip()
    ):
        start -= 1
    return start

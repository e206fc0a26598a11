"""Delimited text, with any separator."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice

import numpy as np

from stepdbscan.arrays import Floats
from stepdbscan.data.block import (
    SAMPLE_ROWS,
    Block,
    data_width,
    find_block,
    footer_length,
    is_blank,
)
from stepdbscan.data.numerals import is_number, is_text
from stepdbscan.data.table import CellTable, Row, Table
from stepdbscan.errors import InputError, notice

DELIMITERS = "\t;,|， "
# A spreadsheet's #N/A or #DIV/0! is a value, not a comment.
_COMMENT = re.compile(r'\s*"?(#(?!N/A|[A-Z/0]+[!?])|%|//)')
_TRAILING_COMMENT = re.compile(r"(?<=\d)\s+#[^,;\t]*$")
_UNSPLIT = re.compile(r"\d\s*[,;\t|，]|[,;\t|，]\s*[-+.]?\d|\d +[-+.]?\d")
_END = "\uffff"
Record = tuple[int, Row]


def records(
    lines: Iterable[str], delimiter: str, quote: str = '"', skipped: int = 0
) -> Iterator[Record]:
    """Each row that is not blank or a comment, with the number of its first line."""
    bare = (_uncommented(line, delimiter) + "\n" for line in lines)
    reader = csv.reader(
        chain(bare, [_END]), delimiter=delimiter, quotechar=quote, skipinitialspace=True
    )
    line = skipped + 1
    with suppress(csv.Error):
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                break
            if not is_blank(row):
                yield line, row
            line = skipped + reader.line_num + 1
    raise InputError(f"Line {line} opens a quote that never closes. Close it or remove it.")


def _uncommented(line: str, delimiter: str) -> str:
    if "#" in line or "%" in line or "//" in line:
        line = "" if _COMMENT.match(line) else _TRAILING_COMMENT.sub("", line)
    return " ".join(line.split()) if delimiter == " " else line


def _sample(lines: list[str], delimiter: str) -> list[Record]:
    found: list[Record] = []
    # A quote may be open only because this is the wrong delimiter; the full reading will say.
    with suppress(InputError):
        found.extend(islice(records(lines, delimiter), SAMPLE_ROWS))
    return found


def _fit(sample: list[Record]) -> tuple[bool, int]:
    """The right delimiter frees the most numbers and leaves none glued to another."""
    rows = [row for _, row in sample]
    width = data_width(rows)
    cells = [cell for row in rows if len(row) == width for cell in row]
    glued = sum(bool(_UNSPLIT.search(cell)) and is_text(cell) for cell in cells)
    return width > 0, 2 * sum(map(is_number, cells)) - (glued if width > 1 else 2 * glued)


class TextTable(CellTable):
    def __init__(
        self, lines: list[str], delimiter: str, block: Block, first: int, quote: str = '"'
    ) -> None:
        """`first` is the position in `lines` of the first data row."""
        self.header, self.numeric, self.delimiter = block.header, block.numeric, delimiter
        self._body, self._first, self._block, self._quote = lines[first:], first, block, quote

    @cached_property
    def _records(self) -> list[Record]:
        found = list(records(self._body, self.delimiter, self._quote, self._first))
        if footer := footer_length([row for _, row in found[-20:]], self._block):
            notice(f"Left out the note or total from line {found[-footer][0]} on.")
        found = found[: len(found) - footer]
        for line, row in found:
            if len(row) != len(self.header):
                self._check_ragged(line, row)
        return found

    def _check_ragged(self, line: int, row: Row) -> None:
        width = len(self.header)
        # Between spaces an empty cell leaves no trace, so the later ones would shift.
        shifted = self.delimiter == " " and width > 2 and len(row) <= max(self.numeric, default=0)
        if shifted or not is_blank(row[width:]):
            raise InputError(
                f"Line {line} has {len(row)} cells and the table has {width}. "
                "Quote cells that hold the separator, and write NA for a missing value."
            )

    @cached_property
    def rows(self) -> list[Row]:  # type: ignore[override]
        return [row for _, row in self._records]

    @cached_property
    def lines(self) -> list[int]:  # type: ignore[override]
        return [line for line, _ in self._records]

    @cached_property
    def _clean(self) -> np.ndarray | None:
        """Every column at once, if the body has no flaw: numpy is ten times faster than cells."""
        kinds = [(str(j), "f8" if j in self.numeric else "U1") for j in range(len(self.header))]
        if self._needs_care():
            return None
        delimiter = None if self.delimiter == " " else self.delimiter
        try:
            # No quotechar: numpy lets a quote that never closes swallow the rest of the file.
            return np.loadtxt(self._body, kinds, None, delimiter, ndmin=1)
        except ValueError:
            return None

    def _needs_care(self) -> bool:
        """Flaws that numpy would pass over: a total, or a comment or open quote among text."""
        last = next(records(reversed(self._body[-20:]), self.delimiter, "\0"), None)
        if not last or footer_length([["0"], last[1]], self._block):
            return True
        if len(self.numeric) == len(self.header):
            return False
        comments = 0 not in self.numeric and any(map(_COMMENT.match, self._body))
        return comments or any(line.count(self._quote) % 2 for line in self._body)

    def numbers(self, column: int) -> Floats:
        if column in self.numeric and self._clean is not None:
            return self._clean[str(column)]
        return super().numbers(column)


def read_delimited(lines: list[str]) -> Table:
    head = "".join(lines[: 20 * SAMPLE_ROWS])
    samples = {each: _sample(lines, each) for each in DELIMITERS if each in head or each == " "}
    delimiter = max(samples, key=lambda each: _fit(samples[each]))
    sample = samples[delimiter]
    block = find_block([row for _, row in sample])
    first = sample[block.start][0] - 1
    if not any(block.header):
        _refuse_split_decimals(sample[max(block.start - 1, 0) :], block, delimiter)
        block = Block(
            block.start, _commented_header(lines[:first], delimiter, block), block.numeric
        )
    return TextTable(lines, delimiter, block, first)


def _commented_header(above: list[str], delimiter: str, block: Block) -> Row:
    """numpy.savetxt writes its header as a comment."""
    last = next((line for line in reversed(above) if line.strip()), "")
    if last.startswith("#"):
        for _, row in _sample([last.lstrip("# ")], delimiter):
            if len(row) == len(block.header) and not any(map(is_number, row)):
                return [cell.strip() for cell in row]
    return block.header


def _refuse_split_decimals(sample: list[Record], block: Block, delimiter: str) -> None:
    (_, top), *body = sample
    one_name = block.start == 1 and len(top) == 1 and " " not in top[0]
    pairs = all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(row)) for _, row in body)
    if delimiter == "," and len(block.header) == 2 and one_name and pairs:
        raise InputError(
            f"Line {body[0][0]}: {','.join(body[0][1])!r} may be two numbers or one with a decimal "
            "comma. Name both columns in the header, or write decimal points."
        )

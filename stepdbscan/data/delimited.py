"""Delimited text, with any separator."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

import numpy as np

from stepdbscan.data import numerals
from stepdbscan.data.arrays import Floats
from stepdbscan.data.block import SAMPLE_ROWS, Block, data_width, find_block, is_blank, uncommented
from stepdbscan.data.comments import MARKED
from stepdbscan.data.table import CellTable, Record, Row, Table
from stepdbscan.data.triangle import completed, looks_triangular
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options

DELIMITERS = "\t;,|， "
SAMPLE_CHARACTERS = 100_000
_UNSPLIT = re.compile(r"\d\s*[,;\t|，]|[,;\t|，]\s*[-+.]?\d|\d +[-+.]?\d")
_END = "\uffff"


def records(
    lines: Iterable[str], delimiter: str, quote: str = '"', skipped: int = 0
) -> Iterator[Record]:
    """Each row that is not blank, with the number of its first line."""
    line = skipped + 1

    def feed() -> Iterator[str]:
        for number, text in enumerate(lines, skipped + 1):
            # A stray quote in a comment must not swallow the lines under it.
            if number == line and text.count(quote) % 2 and MARKED.match(text):
                text = text.replace(quote, "")
            yield (" ".join(text.split()) if delimiter == " " else text) + "\n"
        yield _END

    reader = csv.reader(feed(), delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    with suppress(csv.Error):
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                break
            if not is_blank(row):
                yield line, _without_note(row) if delimiter == " " else row
            line = skipped + reader.line_num + 1
    raise InputError(f"Line {line} opens a quote that never closes. Close it or remove it.")


def _without_note(row: Row) -> Row:
    noted = "#" in row[1:] and row[row.index("#", 1) - 1][-1:].isdecimal()
    return row[: row.index("#", 1)] if noted else row


def _sample(lines: list[str], delimiter: str) -> list[Record]:
    found: list[Record] = []
    size = 0
    # A quote may be open only because this is the wrong delimiter; the full reading will say.
    with suppress(InputError):
        for line, row in records(lines, delimiter):
            found.append((line, row))
            size += len(lines[line - 1])
            enough = len(found) >= SAMPLE_ROWS or (size > SAMPLE_CHARACTERS and len(found) >= 20)
            if enough and (not MARKED.match(row[0]) or len(found) >= 20 * SAMPLE_ROWS):
                break
    return found


def _fit(sample: list[Record], delimiter: str) -> tuple[bool, bool, int]:
    """Score a separator by whether it splits the header like the rows, and by its numbers."""
    rows = [row for _, row in uncommented(sample)[0]]
    even = len({len(row) for row in rows}) == 1 and len(rows[0]) > 1 and delimiter != " "
    headed = even and not re.search(r"\d", "".join(rows[0]))
    width = data_width(rows)
    cells = [cell for row in rows if len(row) == width for cell in row]
    glued = sum(bool(_UNSPLIT.search(cell)) and numerals.is_text(cell) for cell in cells)
    freed = 2 * sum(map(numerals.is_number, cells)) - glued * (1 if width > 1 else 2)
    return headed, width > 0, freed


class TextTable(CellTable):
    """A table in delimited text. numpy parses a clean one; any other is read cell by cell."""

    def __init__(
        self, lines: list[str], delimiter: str, block: Block, decimal: str | None, quote: str = '"'
    ) -> None:
        super().__init__(block.header, block.numeric, (), decimal)
        self.delimiter, self._block, self._quote = delimiter, block, quote
        self._body = lines[block.first_line - 1 :]

    def records(self) -> Sequence[Record]:
        if not self._records:
            found = records(self._body, self.delimiter, self._quote, self._block.first_line - 1)
            body = self._block.body(list(found))
            for line, row in body:
                if len(row) != len(self.header):
                    self._check_ragged(line, row)
            self._records = body
        return self._records

    def _first_records(self) -> Iterator[Record]:
        return islice(records(self._body[:200], self.delimiter, "\0"), 100)

    def _check_ragged(self, line: int, row: Row) -> None:
        width = len(self.header)
        # Between spaces an empty cell leaves no trace, so the later ones would shift.
        shifted = self.delimiter == " " and width > 2 and len(row) <= max(self.numeric, default=0)
        noted = len(row) > width and (row[width].startswith("#") or " #" in row[width - 1])
        if shifted or not (noted or is_blank(row[width:])):
            raise InputError(
                f"Line {line} has {len(row)} cells and the table has {width}. "
                "Quote cells that hold the separator, and write NA for a missing value."
            )

    def numbers(self, column: int) -> Floats:
        if column in self.numeric and self._clean is not None:
            return self._clean[str(column)]
        return super().numbers(column)

    @cached_property
    def _clean(self) -> np.ndarray | None:
        """Every column at once, if the body has no flaw: numpy is ten times faster than cells."""
        if self._needs_care():
            return None
        kinds = [(str(j), "f8" if j in self.numeric else "U1") for j in range(len(self.header))]
        delimiter = None if self.delimiter == " " else self.delimiter
        try:
            # No quotechar: numpy lets a quote that never closes swallow the rest of the file.
            columns = np.loadtxt(self._body, kinds, None, delimiter, ndmin=1)
        except ValueError:
            return None
        # numpy reads words such as inf, which are no numbers here.
        return columns if all(np.isfinite(columns[str(j)]).all() for j in self.numeric) else None

    def _needs_care(self) -> bool:
        """Flaws that numpy would pass over: a total, grouped digits, or signs among the text."""
        last = next(records(reversed(self._body[-20:]), self.delimiter, "\0"), None)
        if not last or self._block.footer_length([["0"], last[1]]) or not self._has_plain_points():
            return True
        if len(self.numeric) == len(self.header):
            return False
        text = "\n".join(self._body)
        between = r"\s" if self.delimiter == " " else re.escape(self.delimiter)
        quoted = rf'(?<![^\n{between}])"[^"\n{between}]*"(?![^\n{between}])'.replace(
            '"', self._quote
        )
        if self._quote in text and self._quote in re.sub(quoted, "", text):
            return True
        noted = self.delimiter == " " and "#" in text
        return noted or (0 not in self.numeric and any(map(MARKED.match, self._body)))

    def _has_plain_points(self) -> bool:
        """Whether each point in a number is surely decimal, as numpy takes it to be."""
        if self._mark or self.delimiter == ",":
            return self._mark != ","
        top = [row for _, row in self._first_records()]
        cells = (row[j] for row in top for j in self.numeric if j < len(row))
        return numerals.decimal_mark(cells) == "." or not any("." in line for line in self._body)


def read_delimited(lines: list[str], options: Options) -> Table:
    head = "".join(lines[: 20 * SAMPLE_ROWS])
    samples = {each: _sample(lines, each) for each in DELIMITERS if each in head or each == " "}
    if options.metric == "precomputed" and (whole := _from_half(lines, samples, options)):
        return whole
    delimiter = max(samples, key=lambda each: _fit(samples[each], each))
    if delimiter == "," and _is_one_column(uncommented(samples[","])[0], options.decimal):
        delimiter = " "
    block = find_block(samples[delimiter], matrix=options.metric == "precomputed")
    return TextTable(lines, delimiter, block, options.decimal)


def _from_half(
    lines: list[str], samples: dict[str, list[Record]], options: Options
) -> Table | None:
    """The whole matrix, if the file holds half of one."""
    for delimiter, sample in samples.items():
        if looks_triangular([row for _, row in sample]):
            with suppress(InputError):
                rows = [row for _, row in records(lines, delimiter) if not MARKED.match(row[0])]
                if whole := completed(rows):
                    found = list(enumerate(whole, 1))
                    block = find_block(found, matrix=True)
                    body = found[block.first_line - 1 :]
                    return CellTable(block.header, block.numeric, body, options.decimal)
    return None


def _is_one_column(sample: list[Record], decimal: str | None) -> bool:
    """`1,500` under one name, or under none, may be a single number."""
    named = len(sample) > 1 and len(sample[0][1]) == 1 and " " not in sample[0][1][0]
    body = sample[1:] if named else sample
    pattern = r"-?\d{1,3}(,\d{3})*" if decimal == "point" else r"-?\d+(,\d+)?"
    split = [(line, ",".join(row)) for line, row in body if len(row) > 1]
    if not split or not all(re.fullmatch(pattern, ",".join(row)) for _, row in body):
        return False
    if named and not decimal:
        raise InputError(
            f"Line {split[0][0]}: {split[0][1]!r} may be two numbers or one. "
            "Name both columns in the header, or give --decimal."
        )
    return named or decimal == "comma"

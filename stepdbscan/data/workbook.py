"""Excel workbooks, new and old."""

import io
import re
import zipfile
import zlib

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from stepdbscan.data.arrays import Floats
from stepdbscan.data.block import SAMPLE_ROWS, data_width, find_block, is_blank
from stepdbscan.data.table import CellTable, Record, Table
from stepdbscan.data.triangle import completed, looks_triangular
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError, notice, unknown
from stepdbscan.settings.options import Options

_CLAIMED_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>\s*<(?:\w+:)?(?:v|is|f)\b')


class _Stored(str):
    """A cell that the workbook holds as a number, so that no decimal mark is in doubt."""


class SheetTable(CellTable):
    """One sheet of a workbook, in which a cell may hold a number or text."""

    def __init__(self, records: list[Record], options: Options) -> None:
        matrix, rows = options.metric == "precomputed", [row for _, row in records]
        if matrix and looks_triangular(rows) and (whole := completed(rows)):
            records = list(enumerate(whole, 1))
        block = find_block(records[:SAMPLE_ROWS], matrix)
        body = block.body([record for record in records if record[0] >= block.first_line])
        super().__init__(block.header, block.numeric, body, options.decimal)

    def _numerals(self, column: int) -> list[str]:
        cells = (row[column] for _, row in self.records())
        return ["" if isinstance(cell, _Stored) else cell for cell in cells]

    def numbers(self, column: int) -> Floats:
        cells = (row[column] for _, row in self.records())
        stored = np.array([float(cell) if isinstance(cell, _Stored) else np.nan for cell in cells])
        gaps = np.isnan(stored)
        return np.where(gaps, super().numbers(column), stored) if gaps.any() else stored


def read_workbook(data: bytes, options: Options) -> Table:
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in _candidates(book, options.sheet):
            records = _records(book, name)
            if data_width([row for _, row in records[:SAMPLE_ROWS]]):
                if options.sheet is None and (count := len(book.sheet_names)) > 1:
                    notice(f"Reading sheet {name!r} of {count}; --sheet picks another.")
                return SheetTable(records, options)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"This is no readable workbook ({error}). Unzip it, or save it again as xlsx."
        ) from None
    raise InputError("No numbers found in the sheet. Pick another with --sheet.")


def _check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as one rectangle, so a value in a far corner costs gigabytes."""
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.require(unpacked, limits.UNPACKED_BYTES, "unpacked bytes", "Save the sheet as CSV.")
    for part in archive.namelist():
        if "worksheets/" in part and part.endswith(".xml"):
            # The claimed corner is quick to read, but it counts cells that are only formatted.
            claimed = _CLAIMED_CORNER.search(archive.open(part).read(2000))
            if claimed and _column_number(claimed[1]) * int(claimed[2]) > limits.SHEET_CELLS:
                _check_filled_cells(archive.read(part))


def _check_filled_cells(sheet: bytes) -> None:
    columns = rows = 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns, rows = max(columns, _column_number(cell[1])), max(rows, int(cell[2]))
        limits.require(columns * rows, limits.SHEET_CELLS, "cells", "Clear far-off cells.")


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * int(26**i) for i, code in enumerate(reversed(letters)))


def _candidates(book: CalamineWorkbook, sheet: str | int | None) -> list[str]:
    names = book.sheet_names
    if sheet is None:
        sheets = book.sheets_metadata
        return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    for name in names:
        if isinstance(sheet, str) and name.casefold() == sheet.casefold():
            return [name]
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return [names[int(sheet) - 1]]
    raise unknown("sheet", sheet, names)


def _records(book: CalamineWorkbook, name: str) -> list[Record]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    top = sheet.start[0] + 1 if sheet.start else 1
    rows = enumerate(([_text(value) for value in row] for row in sheet.to_python()), top)
    return [(line, row) for line, row in rows if not is_blank(row)]


def _text(value: object) -> str:
    stored = isinstance(value, int | float) and not isinstance(value, bool)
    return _Stored(repr(value).removesuffix(".0")) if stored else str(value)

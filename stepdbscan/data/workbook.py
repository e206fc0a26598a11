"""Excel workbooks."""

import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook

from stepdbscan import limits
from stepdbscan.data.block import SAMPLE_ROWS, data_width, find_block, footer_length, is_blank
from stepdbscan.data.delimited import Record
from stepdbscan.data.table import CellTable, Table
from stepdbscan.errors import InputError, notice, unknown


class SheetTable(CellTable):
    def __init__(self, records: list[Record]) -> None:
        rows = [row for _, row in records]
        block = find_block(rows[:SAMPLE_ROWS])
        if footer := footer_length(rows, block):
            notice(f"Left out the note or total from line {records[-footer][0]} on.")
        body = records[block.start : len(rows) - footer]
        self.header, self.numeric = block.header, block.numeric
        self.rows, self.lines = [row for _, row in body], [line for line, _ in body]


def read_workbook(data: bytes, sheet: str | int | None) -> Table:
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names if sheet is None else [_find(book.sheet_names, sheet)]:
            records = _records(book, name)
            if data_width([row for _, row in records[:SAMPLE_ROWS]]):
                if sheet is None and len(book.sheet_names) > 1:
                    notice(
                        f"Reading sheet {name!r} of {len(book.sheet_names)}; --sheet picks another."
                    )
                return SheetTable(records)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"This is no readable workbook ({error}). Save it again as xlsx."
        ) from None
    raise InputError("No numbers found in the sheet. Pick another with --sheet.")


def _check_size(data: bytes) -> None:
    archive = zipfile.ZipFile(io.BytesIO(data))
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.require(unpacked, limits.UNPACKED_BYTES, "unpacked bytes", "Save the sheet as CSV.")
    # A sheet is loaded as one rectangle, so a stray cell in a far corner costs gigabytes.
    for part in archive.namelist():
        if "worksheets/" in part and part.endswith(".xml"):
            head = archive.open(part).read(2000)
            for letters, rows in re.findall(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', head):
                columns = sum((code - 64) * 26**i for i, code in enumerate(reversed(letters)))
                limits.require(
                    columns * int(rows), limits.SHEET_CELLS, "cells", "Clear far-off cells."
                )


def _find(names: list[str], sheet: str | int) -> str:
    for name in names:
        if isinstance(sheet, str) and name.casefold() == sheet.casefold():
            return name
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise unknown("sheet", sheet, names)


def _records(book: CalamineWorkbook, name: str) -> list[Record]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    top = sheet.start[0] + 1 if sheet.start else 1
    rows = enumerate(([_text(value) for value in row] for row in sheet.to_python()), top)
    return [(line, row) for line, row in rows if not is_blank(row) and not row[0].startswith("# ")]


def _text(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)

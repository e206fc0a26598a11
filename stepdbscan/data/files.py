"""Opening a data file. Its content, not its extension, says what kind it is."""

import gzip
import io
import sys
import zlib
from pathlib import Path

import numpy as np

from stepdbscan import limits
from stepdbscan.data.arff import is_arff, read_arff
from stepdbscan.data.delimited import read_delimited
from stepdbscan.data.memory import array_table
from stepdbscan.data.table import Table
from stepdbscan.errors import InputError
from stepdbscan.options import Options

STANDARD_INPUT = Path("-")
ZIP, NPY = BINARY = b"PK\x03\x04", b"\x93NUMPY"
# A table holds few words, too few for a guess among all encodings.
LIKELY_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "gb18030", "cp932"),
)


def read_table(path: Path, options: Options) -> Table:
    return parse_table(read_bytes(path), options)


def parse_table(data: bytes, options: Options) -> Table:
    if data.startswith(ZIP):
        from stepdbscan.data.workbook import read_workbook

        return read_workbook(data, options.sheet)
    if options.sheet is not None:
        raise InputError("This file is not an xlsx workbook. Leave out --sheet.")
    if data.startswith(NPY):
        return _read_npy(data)
    lines = decode(data, options.encoding).split("\n")
    limits.require(len(lines), 2 * limits.POINTS, "lines", "Cluster a sample of the rows.")
    return read_arff(lines) if is_arff(lines) else read_delimited(lines)


def read_bytes(path: Path) -> bytes:
    most, remedy = limits.UNPACKED_BYTES, "Keep fewer rows or columns."
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(most + 1)
        else:
            limits.require(path.stat().st_size, most, "bytes", remedy)
            data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            # Seeking unpacks without keeping, so an oversized file costs no memory.
            size = gzip.GzipFile(fileobj=io.BytesIO(data)).seek(most + 1)
            limits.require(size, most, "unpacked bytes", remedy)
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Check the file.") from None
    limits.require(len(data), most, "bytes", remedy)
    return data


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with every kind of line ending made a newline."""
    import chardet

    guess = chardet.detect(_words(data), include_encodings=LIKELY_ENCODINGS)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding or guess["encoding"] or "utf-8").read()
    except (ValueError, LookupError) as error:
        raise InputError(
            f"This is not readable text ({error}). Save it as CSV or xlsx, or give its --encoding."
        ) from None
    return text.removeprefix("\ufeff")


def _words(data: bytes) -> bytes:
    """The lines that are not plain ASCII. Rows of digits would drown the one header that tells."""
    return data if data.isascii() else b"\n".join(x for x in data.split(b"\n") if not x.isascii())


def _read_npy(data: bytes) -> Table:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # numpy's header parser raises many kinds.
        raise InputError(
            f"Cannot read this npy file ({error}). Save an array of numbers."
        ) from None
    return array_table(array)

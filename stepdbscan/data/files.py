"""Opening a data file. Its content, not its extension, says what kind it is."""

import gzip
import io
import re
import sys
import zlib
from pathlib import Path

import numpy as np

from stepdbscan.data.arff import is_arff, read_arff
from stepdbscan.data.delimited import read_delimited
from stepdbscan.data.memory import array_table
from stepdbscan.data.table import Table
from stepdbscan.data.typed_points import read_typed_points
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options

STANDARD_INPUT = Path("-")
NPY = b"\x93NUMPY"
WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNREAD = {
    rb"PAR1": ("Parquet", "pandas.read_parquet"),
    rb"ARROW1|FEA1": ("Arrow or Feather", "pandas.read_feather"),
    rb"\x89HDF": ("HDF5", "pandas.read_hdf"),
    rb"SQLite format": ("SQLite or GeoPackage", "pandas.read_sql"),
    rb"(\xef\xbb\xbf)?\s*(\{\s*\"|\[\s*[\[{]|\[\s*-?\d[^\]\n]*,)": (
        "JSON or GeoJSON",
        "pandas.read_json or geopandas.read_file",
    ),
    rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|html|kml|gpx)": ("XML or HTML", "pandas.read_xml"),
}
ENCODINGS = ["utf-8", "gb2312", "cp1252"]
"""Tried in turn, the strictest first. A table has too few words for a guess to do better."""


def read_table(path: Path, options: Options) -> Table:
    return parse_table(read_bytes(path), options)


def parse_table(data: bytes, options: Options) -> Table:
    if data.startswith(WORKBOOKS):
        from stepdbscan.data.workbook import read_workbook

        return read_workbook(data, options)
    if options.sheet is not None:
        raise InputError("This file is not a workbook. Leave out --sheet.")
    if data.startswith(NPY):
        return _read_npy(data)
    refuse_unread_formats(data)
    text = decode(data, options.encoding)
    if options.metric != "precomputed" and (typed := read_typed_points(text)):
        return typed
    lines = text.split("\n")
    limits.require(len(lines), 2 * limits.POINTS, "lines", "Cluster a sample of the rows.")
    return read_arff(lines) if is_arff(lines) else read_delimited(lines, options)


def refuse_unread_formats(data: bytes) -> None:
    for signature, (name, reader) in _UNREAD.items():
        if re.match(signature, data):
            raise InputError(
                f"This is {name}, which is not read. Export it as CSV, or open it with {reader} "
                "and give the frame to stepdbscan.trace."
            )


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
    from bs4.dammit import UnicodeDammit

    if not data:
        # Some versions of UnicodeDammit would give the text "b''".
        return ""
    text = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=ENCODINGS)
    return str(text.unicode_markup).replace("\r\n", "\n").replace("\r", "\n")


def _read_npy(data: bytes) -> Table:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # numpy's header parser raises many kinds.
        raise InputError(
            f"Cannot read this npy file ({error}). Save an array of numbers."
        ) from None
    return array_table(array)

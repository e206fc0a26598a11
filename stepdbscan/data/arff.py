"""Weka's ARFF: a list of attributes, then comma-separated rows."""

import re

from stepdbscan.data.block import Block
from stepdbscan.data.delimited import TextTable
from stepdbscan.data.table import Table
from stepdbscan.errors import InputError

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\S*)""", re.IGNORECASE)


def is_arff(lines: list[str]) -> bool:
    return any(map(_ATTRIBUTE.match, lines[:1000]))


def read_arff(lines: list[str]) -> Table:
    first = next((i + 1 for i, line in enumerate(lines) if line.strip().lower() == "@data"), 0)
    top = next((line for line in lines[first:] if line.strip()[:1] not in ("", "%")), "")
    if not first or not top or top.lstrip().startswith("{"):
        raise InputError("This ARFF file has no rows of values after @data. Save it as dense ARFF.")
    found = [match for match in map(_ATTRIBUTE.match, lines[:first]) if match]
    header = [match[1] or match[2] or match[3] or "" for match in found]
    kinds = [match[4].lower() for match in found]
    numeric = [j for j, kind in enumerate(kinds) if kind.startswith(("real", "numeric", "integer"))]
    delimiter, quote = "," if "," in top else " ", '"' if '"' in top else "'"
    return TextTable(lines, delimiter, Block(0, header, numeric), first, quote)

"""Labels as other programs save them, brought into a table whose columns are still undecided."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from stepdbscan.data.arff import is_arff, read_arff
from stepdbscan.data.block import is_blank
from stepdbscan.data.delimited import records
from stepdbscan.data.files import (
    NPY,
    WORKBOOKS,
    decode,
    parse_table,
    read_bytes,
    refuse_unread_formats,
)
from stepdbscan.data.numerals import is_missing, is_number, is_text
from stepdbscan.data.table import CellTable, Record, Row, Table
from stepdbscan.settings.errors import notice
from stepdbscan.settings.options import Options

NOISE_WORDS = ("noise", "outlier", "outliers", "unclustered", "噪声")
NOISE_COMES_LAST = "ELKI's vector"
"""The header of labels in which noise, if there is any, has the highest number."""
_FURNITURE = re.compile(
    r"\s*#( .*)?|[-+|=: ]*--[-+|=: ]*|\(\d+ rows?\)|Levels: .*|(Name: .*)?(Length: .*)?dtype: .*"
    r"|\[\d+ rows x \d+ columns\]|sep=.|```\w*"
)
"""Comments, and what psql, R and pandas print around their values."""
_ELKI_CLUSTER = re.compile(r"# Cluster( name)?: (.*)")
_ELKI_VECTOR = re.compile(r"((?:\d+ )+)[A-Za-z][\w -]*[Cc]lustering")


def table_of(rows: list[Record], header: Row | None = None) -> Table:
    width = max((len(row) for _, row in rows), default=1)
    table = CellTable(((header or []) + [""] * width)[:width], [], rows, None)
    samples = ([row[j] for _, row in rows[:1000] if j < len(row)] for j in range(width))
    table.numeric = [
        j
        for j, cells in enumerate(samples)
        if any(map(is_number, cells)) and not any(map(is_text, cells))
    ]
    return table


def column_of(cells: list[str], name: str = "") -> Table:
    return table_of([(line, [cell]) for line, cell in enumerate(cells, 1)], [name])


def read_label_file(path: Path, sizes: Collection[int], options: Options) -> Table:
    """`sizes` are the numbers of labels that would do. They tell a header from a label."""
    if path.is_dir() and (parts := sorted(path.glob("*.txt"))):
        return _elki([line for part in parts for line in decode(read_bytes(part)).split("\n")])
    data = read_bytes(path)
    if data.startswith((NPY, *WORKBOOKS)):
        return parse_table(data, replace(options, sheet=None, decimal=None, metric="euclidean"))
    text = decode(data)
    lines = text.removesuffix("\n").split("\n")
    if is_arff(lines):
        return read_arff(lines)
    if any(line.startswith("ID=") for line in lines[:50]):
        return _elki(lines)
    if vector := _ELKI_VECTOR.fullmatch(text.strip()):
        return column_of(vector[1].split(), NOISE_COMES_LAST)
    if (cells := _printed_list(text.strip())) is not None:
        return column_of(cells)
    refuse_unread_formats(data)
    return _rows(["\0" if _FURNITURE.fullmatch(line) else line for line in lines], sizes)


def _elki(lines: list[str]) -> Table:
    """Each cluster is a heading, then `ID=7 x y name` for each of its points."""
    rows, cluster, noise = [], 0, False
    for number, line in enumerate(lines, 1):
        if heading := _ELKI_CLUSTER.match(line):
            cluster, noise = cluster + (not heading[1]), heading[2].startswith("Noise")
        elif line.startswith("ID="):
            rows.append((number, ["noise" if noise else str(cluster - 1), *line.split()[1:]]))
    return table_of(rows, ["cluster"])


def _printed_list(text: str) -> list[str] | None:
    """R's `[1] 1 1 0`, or a Python list or array."""
    if re.match(r"\[1\] |\[,1\]\n", text):
        text = re.sub(r"(?m)^\s*\[[\d,]+\]|^(\d+ )?Levels: .*", "", text)
    elif re.match(r"(array\(|c\()|\[(?!\s*\{)", text):
        text = re.sub(r"^(array|c)\(|, *(dtype|shape)=.*|np\.\w+|(?<=\d)L\b", "", text)
    else:
        return None
    return re.findall(r"""[^\s,;\[\]()"']+""", text)


def _rows(lines: list[str], sizes: Collection[int]) -> Table:
    """Split text into rows. Lines of decoration become NUL, as an empty one may be a label."""
    filled = [line.strip() for line in lines if line.strip("\0 \t")]
    words = [word for line in filled for word in re.split(r"[\s,;]+", line) if word]
    if len(words) in sizes and len(filled) < len(words) and not any(map(is_text, words)):
        # R's write puts five on a line.
        return column_of(words)
    halves = [[word for line in filled[side::2] for word in line.split()] for side in (0, 1)]
    if len(halves[0]) == len(halves[1]) in sizes and len(filled) < min(sizes):
        # R prints a named vector as a line of names over each line of values.
        return table_of(list(enumerate(map(list, zip(*halves, strict=False)), 1)))
    plain = [line.replace("\0", "") for line in lines]
    # A header has no free text, so a sign that is missing from the first line comes last.
    for delimiter in [*sorted("\t;|,", key=lambda sign: sign not in "".join(filled[:1])), " "]:
        if 2 * sum(delimiter in line for line in filled[:100]) >= len(filled[:100]) > 0:
            rows = list(records(plain, delimiter))
            if _is_table(rows, delimiter):
                return _table(rows, sizes, delimiter)
    return _one_a_line([line.strip(' \t",;') for line in lines if line != "\0"], sizes)


def _is_table(rows: list[Record], delimiter: str) -> bool:
    """Whether the lines have several columns. A trailing separator or `cluster 1` is not enough."""
    top = [row for _, row in rows[:100] if len(row) > 1]
    prefixed = delimiter == " " and len({row[0] for row in top}) == 1 < len(top)
    return not prefixed and not all(is_blank(row[1:]) for row in top)


def _table(rows: list[Record], sizes: Collection[int], delimiter: str) -> Table:
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    while len(rows) - 1 > max(sizes) and not any(map(is_number, rows[0][1])):
        rows = rows[1:]
    top, below = rows[0][1], rows[min(1, len(rows) - 1)][1]
    named = any(is_text(a) and is_number(b) for a, b in zip(top[::-1], below[::-1], strict=False))
    header = None
    extra = len(rows) not in sizes and _is_header(top, len(rows) - 1 in sizes)
    if len(rows) > 1 and (extra or (named and not any(map(is_number, top)))):
        # R writes no name over its row names.
        width = max(width, len(below))
        header = [""] * (len(top) == width - 1) + [cell.strip() for cell in top]
        rows = rows[1:]
    table = table_of(rows, header)
    table.delimiter = delimiter
    return table


def _is_header(row: Row, rest_fits: bool) -> bool:
    """Whether to take the first row for a header, in a file that has the wrong number of rows.

    pandas heads unnamed columns with numbers. Those could also be a row too many, so that is said.
    """
    if not all(map(is_number, row)):
        return True
    if rest_fits:
        notice(
            f"Read the labels' first line ({', '.join(row[:6])}) as a header. If it is none, the "
            "file has one row more than the data, and the result means nothing."
        )
    return rest_fits


def _one_a_line(cells: list[str], sizes: Collection[int]) -> Table:
    filled = [cell for cell in cells if cell]
    first, rest = (filled or [""])[0], filled[1:]
    word = is_text(first) and first.casefold() not in NOISE_WORDS and first not in rest
    numbers = all(is_number(cell) or is_missing(cell) for cell in set(rest))
    extra = len(filled) not in sizes and len(cells) not in sizes
    rest_fits = len(rest) in sizes or len(cells) - 1 in sizes
    extra = extra and (word or (first == "0" and _is_header([first], rest_fits)))
    name = first if (word and numbers) or extra else ""
    if name:
        cells, filled = cells[cells.index(first) + 1 :], rest
    if len(filled) in sizes or not (filled or name):
        return column_of(filled, name)
    while len(cells) > max(sizes) and not cells[-1]:
        cells.pop()
    return column_of(cells, name)

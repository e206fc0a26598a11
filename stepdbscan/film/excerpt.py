"""As much of the user's table as a card can show beside its words."""

import re

from stepdbscan.data.table import Table
from stepdbscan.film.setup import Setup
from stepdbscan.render.items import DrawingKit
from stepdbscan.render.panels.sheet import Column, widths

ROWS, MOST_COLUMNS = 8, 6
LONG_NUMBER = re.compile(r"-?\d{1,6}\.\d{5,}(e-?\d+)?")


def excerpt(setup: Setup, kit: DrawingKit, room: int) -> tuple[list[Column], str]:
    """The columns that fit in a width of `room`, and a note on what they leave out."""
    table, words, axes = setup.source.table, setup.words, setup.points.axes
    width, length = len(table.header), len(setup.points)
    clustered = [table.title(j) in axes for j in range(width)] if axes else _by_number(setup)
    # One column that is not clustered comes first if there is one, since the contrast is the point.
    ranked = sorted(range(width), key=lambda j: not clustered[j])
    other = [j for j in ranked if not clustered[j]][:1]
    wanted = [*other, *(j for j in ranked if j not in other)][:MOST_COLUMNS]
    translate = str if setup.source.from_file else words.language.text
    shown = {j: Column(translate(table.title(j)), _cells(table, j), clustered[j]) for j in wanted}
    while len(shown) > 2 and sum(widths(kit, list(shown.values()))) > room:
        shown.popitem()
    columns = [shown[j] for j in sorted(shown)]
    key = "table_rows" if len(shown) == width else "table_part"
    sizes = {"rows": length, "columns": width}
    return columns, words(key, shown=min(ROWS, length), shown_columns=len(shown), **sizes)


def _by_number(setup: Setup) -> list[bool]:
    """Without a header, a column is known by its values."""
    table, rows = setup.source.table, setup.points.present
    coords = setup.points.given[rows].T
    return [
        j in table.numeric and bool((coords == table.numbers(j)[rows]).all(axis=1).any())
        for j in range(len(table.header))
    ]


def _cells(table: Table, column: int) -> list[str]:
    """Numbers with many decimals are rounded, so that none has to be cut."""
    numbers = table.stored_numbers(column)
    if numbers is None:
        cells = table.cells(column)[:ROWS]
    else:
        cells = [str(number).removesuffix(".0") for number in numbers[:ROWS].tolist()]
    return [f"{float(cell):.6g}" if LONG_NUMBER.fullmatch(cell) else cell for cell in cells]

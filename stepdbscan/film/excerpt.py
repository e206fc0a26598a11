"""As much of the user's table as a card can show beside its words."""

from stepdbscan.data.table import Table
from stepdbscan.film.setup import Setup
from stepdbscan.render.panels.sheet import Column

ROWS = 8
MOST_COLUMNS = {"wide": 5, "square": 5, "tall": 3}


def excerpt(setup: Setup, shape: str) -> tuple[list[Column], str]:
    """The columns to show in a picture of this shape, and a note on what they leave out."""
    table, words, axes = setup.source.table, setup.words, setup.points.axes
    width, length = len(table.header), len(setup.points)
    clustered = [table.title(j) in axes for j in range(width)] if axes else _by_number(setup)
    # One column that is not clustered is kept if there is one, since the contrast is the point.
    ranked = sorted(range(width), key=lambda j: not clustered[j])
    others = [j for j in ranked if not clustered[j]][:1]
    shown = sorted([*others, *(j for j in ranked if j not in others)][: MOST_COLUMNS[shape]])
    translate = str if setup.source.from_file else words.language.text
    columns = [Column(translate(table.title(j)), _cells(table, j), clustered[j]) for j in shown]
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
    numbers = table.stored_numbers(column)
    if numbers is None:
        return table.cells(column)[:ROWS]
    return [f"{number:.7g}" for number in numbers[:ROWS].tolist()]

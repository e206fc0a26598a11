"""Results as text: labels alone, labels added to the user's table, and events."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from stepdbscan.data.arrays import Ints
from stepdbscan.data.numerals import is_number
from stepdbscan.data.points import Points
from stepdbscan.data.table import Table
from stepdbscan.engine.events import Event
from stepdbscan.engine.state import ROLES
from stepdbscan.export.safely import draft_of
from stepdbscan.settings.progress import counted

TABLES = ".csv", ".txt", ".tsv"


def inert(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    formula = cell.startswith(("=", "+", "-", "@")) and len(cell) > 1
    return f"'{cell}" if formula and not is_number(cell) else cell


def write_labels(file: TextIO, points: Points, labels: Sequence[int], roles: Sequence[str]) -> None:
    columns: dict[str, Iterable[object]] = {
        "point": range(len(points)),
        "label": labels,
        "role": roles,
    }
    if points.names:
        columns["name"] = map(inert, points.names)
    _write_csv(file, ",", list(columns), columns.values())


def is_table(target: Path) -> bool:
    return target.suffix.lower() in TABLES


def save_table(
    target: Path, table: Table, labels: Ints, codes: Ints, more: Mapping[str, int]
) -> None:
    """Write the user's table with labels and roles, in the form that its name asks for.

    Each of `more` is a further column, with one value for every row.
    """
    comma = ";" if table.delimiter == ";" else ","
    delimiter = comma if target.suffix.lower() == ".csv" else "\t"
    with draft_of(target) as draft:
        write_table(
            draft, table, delimiter, labels.tolist(), [ROLES[c] for c in codes.tolist()], more
        )


def write_table(
    path: Path,
    table: Table,
    delimiter: str,
    labels: Sequence[int],
    roles: Sequence[str],
    more: Mapping[str, int],
) -> None:
    """Write the user's table with a column of labels and a column of roles added."""
    width = [j for j, name in enumerate(table.header) if name not in more]
    header = [inert(table.header[j] if any(table.header) else table.title(j)) for j in width]
    prefix = "dbscan_" if {"label", "role"} & {name.casefold() for name in header} else ""
    columns = [_column(table, j) for j in counted(width, "table", " columns", len(width))]
    # Excel reads UTF-8 only after a byte order mark, which plain ASCII is better off without.
    plain = all("".join(each).isascii() for each in (header, *columns) if isinstance(each, list))
    with path.open("w", encoding="utf-8" if plain else "utf-8-sig", newline="") as file:
        added = [labels, roles, *([value] * len(labels) for value in more.values())]
        titles = [*header, f"{prefix}label", f"{prefix}role", *more]
        _write_csv(file, delimiter, titles, [*columns, *added])


def _column(table: Table, column: int) -> list[str] | Iterator[float]:
    """Text is made safe. Numbers come a few at a time, since a wide table has millions."""
    if (numbers := table.stored_numbers(column)) is None:
        return list(map(inert, table.cells(column)))
    return chain.from_iterable(numbers[i : i + 500].tolist() for i in range(0, len(numbers), 500))


def _write_csv(
    file: TextIO, delimiter: str, header: list[str], columns: Iterable[Iterable[object]]
) -> None:
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    rows = zip(*columns, strict=True)
    # A bar among rows that go to the same terminal would garble them.
    writer.writerows(rows if file.isatty() else counted(rows, "table", " rows"))


def write_events(file: TextIO, events: Iterable[Event]) -> None:
    """Write the events as JSON lines."""
    events = iter(events)
    # One call for many events is three times as fast as one call each.
    while batch := list(map(_fields, islice(events, 1000))):
        # JSON has no infinity.
        text = json.dumps(batch)[1:-1].replace('": Infinity', '": null')
        file.write(text.replace("}, {", "}\n{") + "\n")


def _fields(event: Event) -> dict[str, object]:
    fields: dict[str, object] = {"event": type(event).__name__}
    for name in event.__match_args__:  # type: ignore[attr-defined]
        fields[name] = getattr(event, name)
    return fields

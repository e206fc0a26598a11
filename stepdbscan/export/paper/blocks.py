"""What a document is made of. A plain string is a paragraph, and no text holds markup."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepdbscan.film.runs import DrawnRun


@dataclass(frozen=True)
class Heading:
    text: str
    new_page: bool = False


@dataclass(frozen=True)
class Tasks:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    stressed: frozenset[tuple[int, int]] = frozenset()
    """Cells, by row and column."""


@dataclass(frozen=True)
class Plot:
    run: DrawnRun
    solved: bool


Block = str | Heading | Tasks | Table | Plot

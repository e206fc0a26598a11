"""What a document is made of. A plain string is a paragraph, and no text holds markup."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepdbscan.film.runs import DrawnRun


@dataclass(frozen=True)
class Heading:
    """A section's title or, with `new_page`, the title of a new sheet."""

    text: str
    new_page: bool = False


@dataclass(frozen=True)
class Tasks:
    """A numbered list."""

    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    """Rows of text under a header."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    stressed: frozenset[tuple[int, int]] = frozenset()
    """The cells to set in bold, by row and column."""


@dataclass(frozen=True)
class Plot:
    """A run's points: bare, or with their clusters if `solved`."""

    run: DrawnRun
    solved: bool


Block = str | Heading | Tasks | Table | Plot

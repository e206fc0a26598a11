"""A result that prints as text, displays as HTML in a notebook, and converts to JSON data."""

import html
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from stepdbscan.data.points import Points
from stepdbscan.settings.advice import with_flags, with_keywords

SHOWN = 10
"""How many rows or names a text lists before it says "and N more"."""


@dataclass(frozen=True)
class Grid:
    """A table in a report, which prints as aligned text or as HTML."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        from tabulate import tabulate

        table = tabulate([self.header, *self.rows], tablefmt="plain", disable_numparse=True)
        return "\n".join(f"  {line}" for line in table.splitlines())

    def html(self) -> str:
        def row(cells: Sequence[str], style: str = "") -> str:
            inner = (f'<td style="text-align:left{style}">{_escape(cell)}</td>' for cell in cells)
            return f"<tr>{''.join(inner)}</tr>"

        return (
            f"<table>{row(self.header, ';font-weight:bold')}{''.join(map(row, self.rows))}</table>"
        )


class Report(ABC):
    """The base class of reports. A subclass gives `blocks`, and gets text, HTML and a dict."""

    @abstractmethod
    def blocks(self) -> Iterable[str | Grid]:
        """The report's sentences and tables, with options written as command-line flags."""

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}

    def with_flags(self) -> str:
        """The text for the command line, which is how the blocks are written."""
        return "\n".join(map(with_flags, self.blocks()))

    def _with_keywords(self) -> list[str | Grid]:
        solution = getattr(self, "_solution", None)
        names = [] if solution is None else solution.points.names or []
        return [_translated(block, names) for block in self.blocks()]

    def __repr__(self) -> str:
        return "\n".join(map(str, self._with_keywords()))

    def _repr_html_(self) -> str:
        return paragraphs(self._with_keywords())


def _translated(block: str | Grid, names: Sequence[str]) -> str | Grid:
    if isinstance(block, Grid):
        return Grid(block.header, [[with_keywords(c, names) for c in row] for row in block.rows])
    return with_keywords(block, names)


def paragraphs(blocks: Iterable[str | Grid]) -> str:
    """The blocks as HTML, using only the few tags that nbconvert's sanitiser lets through."""
    line = '<div style="line-height:1.8">{}</div>'
    parts = (b.html() if isinstance(b, Grid) else line.format(_escape(b)) for b in blocks)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _escape(text: str) -> str:
    # Alone in an element, a dollar sign cannot open a formula in a notebook.
    return html.escape(text).replace("$", "<span>$</span>")


def counted(n: int, noun: str) -> str:
    """A number with its noun, such as "1 point" or "1,200 points"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def some(items: Sequence[str], total: int) -> str:
    """The first `SHOWN` items, and how many more of the `total` there are."""
    more = f" and {total - SHOWN:,} more" if total > SHOWN else ""
    return ", ".join(items[:SHOWN]) + more


def some_points(points: Points, rows: Sequence[int]) -> str:
    return some([points.name(row) for row in rows[:SHOWN]], len(rows))

"""Telling a comment from a row whose name begins with #, % or //."""

import re
from dataclasses import dataclass

from stepdbscan.data.numerals import is_number, is_text
from stepdbscan.data.table import Row

# A spreadsheet's #N/A or #DIV/0! is a value, not a comment.
MARKED = re.compile(r'\s*"?(#(?!N/A|[A-Z/0]+[!?])|%|//)')
_SET_APART = re.compile(r"\s*(#+|%+|//+)$|\s*#+\s+(?!\d)")


@dataclass(frozen=True)
class Comments:
    """The width and numeric columns of a table's rows, by which a comment is told from a point."""

    width: int
    numeric: list[int]

    def looks_like_data(self, row: Row) -> bool:
        cells = [row[j] for j in self.numeric if 0 < j < len(row)]
        fits = len(row) > max(self.numeric, default=0) and not "".join(row[self.width :]).strip()
        return fits and any(map(is_number, cells)) and not any(map(is_text, cells))

    def include(self, row: Row) -> bool:
        """`#2 Store,1,2` is a point; `# Store,1,2` and, under numbers, `#1,2` are not."""
        if not MARKED.match(row[0]):
            return False
        named = 0 not in self.numeric and not _SET_APART.match(row[0])
        return not (named and self.looks_like_data(row))

"""A user's own code, scrolled to the lines that yielded and lit there."""

import ast
import linecache
import textwrap
from collections.abc import Collection, Iterator
from functools import lru_cache

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.panels.light import is_lit, light, sliding
from stepdbscan.story.frames import LightMove, Moment

PITCH = 40
"""The distance between rows, in design pixels."""
Row = tuple[range, str]
"""The line numbers of the statement that a row belongs to, and the row's text."""


def _listing(file: str, yields: Collection[int]) -> Iterator[Row]:
    """The functions that hold these lines, less their docstrings and blank lines."""
    lines = linecache.getlines(file)
    try:
        tree = ast.parse("".join(lines))
    except SyntaxError:
        tree = ast.Module([], [])
    spans = {
        node: range(node.lineno, (node.end_lineno or 0) + 1)
        for node in ast.walk(tree)
        if isinstance(node, ast.stmt)
    }
    functions = [
        n for n in spans if isinstance(n, ast.FunctionDef) and any(y in spans[n] for y in yields)
    ]
    shown = {line for node in functions for line in spans[node]} | set(yields)
    shown -= {line for node in functions if ast.get_docstring(node) for line in spans[node.body[0]]}
    simple = {
        line: span for node, span in spans.items() if not hasattr(node, "body") for line in span
    }
    for number in sorted(shown):
        text = (
            lines[number - 1].expandtabs(4).rstrip()
            if 0 < number <= len(lines)
            else f"line {number}"
        )
        if text:
            yield simple.get(number, range(number, number + 1)), text


def _rows(listing: list[Row], columns: int) -> Iterator[Row]:
    """Fit a listing to `columns`.

    Each indentation shrinks to a space or two, and long lines wrap.
    """
    depths = sorted({len(text) - len(text.lstrip()) for _, text in listing})
    step = 2 if len(depths) <= 7 else 1
    for span, text in listing:
        indent = " " * min(step * depths.index(len(text) - len(text.lstrip())), columns // 2)
        for row in textwrap.wrap(
            text.strip(),
            columns,
            initial_indent=indent,
            subsequent_indent=indent + "    ",
            max_lines=4,
            placeholder=" …",
        ):
            yield span, row


class SourceCode:
    """The side panel that shows a user's generator. `lines` are the numbers of those that yield."""

    def __init__(self, kit: DrawingKit, rect: Rect, file: str, lines: Collection[str]) -> None:
        self._kit, self._rect, self._font = kit, rect, kit.font(mono=True)
        self._column = kit.fonts.width(" ", self._font)
        columns = int((rect.width - kit.px(22)) // self._column)
        self._rows = list(_rows(list(_listing(file, set(map(int, lines)))), columns))
        self._room = rect.height // kit.px(PITCH)
        self._items = lru_cache(256)(lambda *light: list(self._draw(*light)))

    def __call__(self, moment: Moment) -> list[Item]:
        return self._items(moment.lines, moment.highlight_move)

    def _first_row(self, lit: list[int]) -> int:
        """The top row in view.

        It moves by half a window, so the code does not jump at every step.
        """
        half = max(self._room // 2, 1)
        first = min(-(-max(lit[-1] + 1 - self._room, 0) // half) * half, lit[0]) if lit else 0
        return max(min(first, len(self._rows) - self._room), 0)

    def _lit(self, lines: frozenset[str]) -> list[int]:
        return [i for i, (span, _) in enumerate(self._rows) if any(int(n) in span for n in lines)]

    def _draw(self, lines: frozenset[str], slide: LightMove | None) -> Iterator[Item]:
        kit, theme, pitch = self._kit, self._kit.theme, self._kit.px(PITCH)
        rect = self._rect._replace(bottom=self._rect.top + self._room * pitch)
        before, share = slide or (lines, 1)
        old, new = self._lit(before), self._lit(lines)
        first = round(self._first_row(old) + share * (self._first_row(new) - self._first_row(old)))
        bands = [(top - first, bottom - first) for top, bottom in sliding(old, new, share)]
        yield from light(kit, rect, pitch, bands)
        for row, (_, text) in enumerate(self._rows[first : first + self._room]):
            x = rect.left + kit.px(18) + self._column * (len(text) - len(text.lstrip()))
            y = rect.top + (row + 0.5) * pitch + 0.35 * self._font.size
            colour = theme.ink if is_lit(row, bands) else theme.muted
            yield kit.text(x, y, text.strip(), self._font, colour, rect.right - x)

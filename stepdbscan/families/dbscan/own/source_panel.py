"""A user's own code, scrolled to the lines that are at work and lit there."""

import ast
import re
import textwrap
import warnings
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, DrawingKit, Item
from stepdbscan.render.panels.light import is_lit, light, sliding
from stepdbscan.story.frames import LightMove, Moment

PITCH = 40
"""The distance between rows, in design pixels."""


class Row(NamedTuple):
    """One row of the panel."""

    lit_by: frozenset[str]
    """The names, as a moment's `lines` has them, of all the lines of its statement."""
    text: str
    number: str = ""
    is_heading: bool = False


def listing(lines: Sequence[str], wanted: Collection[int]) -> Iterator[tuple[int, range, str]]:
    """The functions that hold the `wanted` lines, less their docstrings and blank lines.

    A line outside any function comes with its top-level statement. Each line is given as its
    number, the numbers of its statement's lines, and its text.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("\n".join(lines))
    except SyntaxError:
        tree = ast.Module([], [])
    spans = {
        node: range(node.lineno, (node.end_lineno or 0) + 1)
        for node in ast.walk(tree)
        if isinstance(node, ast.stmt)
    }
    holders = [node for node in spans if any(line in spans[node] for line in wanted)]
    functions = [node for node in holders if isinstance(node, ast.FunctionDef)]
    loose = [node for node in holders if node in tree.body and not isinstance(node, ast.ClassDef)]
    shown = {line for node in [*functions, *loose] for line in spans[node]} | set(wanted)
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
            yield number, simple.get(number, range(number, number + 1)), text


class _CodeWrapper(textwrap.TextWrapper):
    """It may also break after a comma or an opening bracket, since code can have few spaces."""

    wordsep_simple_re = re.compile(r"(\s+|(?<=[,(\[])(?![)\]]))")


def _fitted(rows: Sequence[Row], columns: int) -> Iterator[Row]:
    """Each indentation shrinks to a space or two, and long lines wrap."""
    depths = sorted({_depth(row.text) for row in rows if not row.is_heading})
    step = 2 if len(depths) <= 7 else 1
    for row in rows:
        if row.is_heading:
            yield row
            continue
        indent = " " * min(step * depths.index(_depth(row.text)), columns // 2)
        wrapper = _CodeWrapper(
            columns,
            break_on_hyphens=False,
            initial_indent=indent,
            subsequent_indent=indent + "    ",
            max_lines=4,
            placeholder=" …",
        )
        for place, piece in enumerate(wrapper.wrap(row.text.strip())):
            yield Row(row.lit_by, piece, "" if place else row.number)


def _depth(text: str) -> int:
    return len(text) - len(text.lstrip())


class SourceCode:
    """The side panel that shows a user's generator, or a program that was watched."""

    def __init__(self, kit: DrawingKit, rect: Rect, rows: Sequence[Row]) -> None:
        self._kit, self._rect, self._font = kit, rect, kit.font(mono=True)
        self._column = kit.fonts.width(" ", self._font)
        self._gutter = max((len(row.number) + 1 for row in rows if row.number), default=0)
        """The columns that the line numbers take."""
        columns = int((rect.width - kit.px(22)) // self._column) - self._gutter
        self._rows = list(_fitted(rows, columns))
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
        return [i for i, row in enumerate(self._rows) if row.lit_by & lines]

    def _draw(self, lines: frozenset[str], slide: LightMove | None) -> Iterator[Item]:
        kit, theme, pitch = self._kit, self._kit.theme, self._kit.px(PITCH)
        rect = self._rect._replace(bottom=self._rect.top + self._room * pitch)
        before, share = slide or (lines, 1)
        old, new = self._lit(before), self._lit(lines)
        first = round(self._first_row(old) + share * (self._first_row(new) - self._first_row(old)))
        bands = [(top - first, bottom - first) for top, bottom in sliding(old, new, share)]
        yield from light(kit, rect, pitch, bands)
        left = rect.left + kit.px(18)
        for place, row in enumerate(self._rows[first : first + self._room]):
            y = rect.top + (place + 0.5) * pitch + 0.35 * self._font.size
            colour = theme.ink if is_lit(place, bands) else theme.muted
            if row.is_heading:
                yield kit.text(left, y, row.text, kit.font(bold=True), theme.ink, rect.right - left)
                continue
            if row.number:
                end = left + self._column * (self._gutter - 1)
                yield kit.text(end, y, row.number, self._font, colour, rect.width, RIGHT)
            x = left + self._column * (self._gutter + _depth(row.text))
            yield kit.text(x, y, row.text.strip(), self._font, colour, rect.right - x)

"""The algorithm's pseudocode, with the current lines lit."""

import math
from functools import lru_cache

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, RunPanel
from stepdbscan.render.panels.light import is_lit, light, sliding
from stepdbscan.render.panels.side import PanelSource, SidePanel
from stepdbscan.story.frames import LightMove
from stepdbscan.story.wording import code_key

Row = tuple[str, str]
"""A line's name, and one row of its text."""


def _lit_rows(rows: list[Row], lines: frozenset[str]) -> set[int]:
    """The rows to light. Three or more lines at once stand for a loop, so its body is lit too."""
    lit, depth = set(), math.inf
    for row, (line, text) in enumerate(rows):
        indent = len(text) - len(text.lstrip())
        if line in lines or indent > depth:
            lit.add(row)
        if indent <= depth:
            depth = indent if line in lines and len(lines) > 2 else math.inf
    return lit


def rows_of(run: PanelSource) -> list[Row]:
    algorithm = run.history.algorithm
    return [
        (line, text)
        for line in algorithm.pseudocode
        for text in run.words(code_key(algorithm.name, line)).split("\n")
    ]


def pseudocode(kit: DrawingKit, rect: Rect, run: PanelSource) -> RunPanel:
    rows, theme = rows_of(run), kit.theme
    pitch, font = min(kit.px(46), rect.height // len(rows)), kit.font(mono=True)

    @lru_cache(None)
    def label(row: int, lit: bool) -> Item:
        text = rows[row][1]
        x = rect.left + kit.px(18) + kit.fonts.width(" ", font) * (len(text) - len(text.lstrip()))
        y = rect.top + (row + 0.5) * pitch + 0.35 * font.size
        return kit.wording(
            x, y, text.strip(), font, theme.ink if lit else theme.muted, rect.right - x
        )

    @lru_cache(64)
    def items(lines: frozenset[str], move: LightMove | None) -> list[Item]:
        before, share = move or (lines, 1)
        bands = sliding(_lit_rows(rows, before), _lit_rows(rows, lines), share)
        return [
            *light(kit, rect, pitch, bands),
            *(label(row, is_lit(row, bands)) for row in range(len(rows))),
        ]

    return lambda moment: items(moment.lines, moment.highlight_move)


PSEUDOCODE = SidePanel(pseudocode, height=490, role="code")
"""The family's pseudocode, with the current lines lit."""

"""The first rows of the user's table, in which the clustered columns light up."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, RIGHT, DrawingKit, Item
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import mix
from stepdbscan.story.frames import Moment

ROW, PAD, WIDEST, ROOMY = 76, 20, 520, 50
"""In design pixels: a row's height, the space beside a text, the widest text, and spare width."""
SIZES = 40, 34, 30
"""The font sizes to try, from the largest."""


class Column(NamedTuple):
    title: str
    cells: Sequence[str]
    clustered: bool


def widths(kit: DrawingKit, columns: Sequence[Column], size: int = SIZES[-1]) -> list[int]:
    """What each column needs at a font size. Only a very long text is shortened."""
    font = kit.font(size, bold=True)
    longest = (max(kit.fonts.width(text, font) for text in (c.title, *c.cells)) for c in columns)
    return [min(math.ceil(each), kit.px(WIDEST)) + 2 * kit.px(PAD) for each in longest]


class Sheet:
    """The panel beside a card. The columns light up as a moment's `k` reaches `lit_at`."""

    def __init__(
        self, kit: DrawingKit, rect: Rect, columns: Sequence[Column], note: str, lit_at: int
    ) -> None:
        self._kit, self._note, self._lit_at, self._columns = kit, note, lit_at, columns
        fitting = (size for size in SIZES if sum(widths(kit, columns, size)) <= rect.width)
        size = next(fitting, SIZES[-1])
        self._font, self._bold = kit.font(size), kit.font(size, bold=True)
        needed = widths(kit, columns, size)
        spare = min((rect.width - sum(needed)) // len(columns), kit.px(ROOMY))
        self._widths = [each + spare for each in needed]
        # The header and the note take a row each.
        rows = len(columns[0].cells) + 2
        self._row = min(rect.height // rows, kit.px(ROW))
        width, height = sum(self._widths), self._row * (rows - 1)
        left = rect.left + (rect.width - width) // 2
        top = rect.top + (rect.height - height - self._row) // 2
        self._rect = Rect(left, top, left + width, top + height)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        kit, rect = self._kit, self._rect
        light = min(max(moment.reached - self._lit_at + 1, 0), 1)
        edges = pairwise(accumulate(self._widths, initial=rect.left))
        for column, (left, right) in zip(self._columns, edges, strict=True):
            yield from self._column(rect._replace(left=left, right=right), column, light)
        rule = rect.top + self._row
        yield kit.box(rect._replace(top=rule - kit.px(3), bottom=rule), Ink(kit.theme.muted))
        x, y = (rect.left + rect.right) / 2, rect.bottom + 0.7 * self._row
        yield kit.text(x, y, self._note, kit.font(), kit.theme.muted, kit.size[0] / 2, CENTRE)

    def _column(self, rect: Rect, column: Column, light: float) -> Iterator[Item]:
        kit, theme = self._kit, self._kit.theme
        ink = theme.ink if column.clustered else kit.faded(theme.ink, 1 - 0.6 * light)
        room = rect.width - 2 * kit.px(PAD)
        if column.clustered and light:
            plate = Ink(mix(theme.paper, theme.hues[0], 0.16 * light))
            yield kit.box(Rect.around(*rect, pad=-kit.px(4)), plate, kit.px(12))
        for row, text in enumerate([column.title, *column.cells]):
            font = self._font if row else self._bold
            y = rect.top + (row + 0.5) * self._row + 0.36 * font.size
            yield kit.text(rect.right - kit.px(PAD), y, text, font, ink, room, RIGHT)

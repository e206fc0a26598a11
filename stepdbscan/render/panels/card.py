"""Lines of text that are uncovered one after another, in the largest size that holds them all."""

from collections.abc import Iterator, Sequence

from stepdbscan.render.fonts import Font
from stepdbscan.render.geometry import Rect, bounds
from stepdbscan.render.items import Item, Pen
from stepdbscan.render.surface import Ink
from stepdbscan.render.wrapping import PITCH, wrapped
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import briskly

SIZES, TITLE, GAP, INDENT = (56, 50, 46, 42, 38, 34, 30), 2.1, 0.85, 44


class Card:
    def __init__(self, pen: Pen, rect: Rect, lines: Sequence[str], is_title: bool) -> None:
        """The first line of a title card is the title."""
        self._pen, self._is_title = pen, is_title
        margin = pen.px(110) * (rect.width > pen.px(1400))
        self._rect = rect._replace(left=rect.left + margin, right=rect.right - margin)
        room = self._rect.width - pen.px(INDENT)
        for size in SIZES:
            fonts = [pen.font(TITLE * size, bold=True)] * is_title
            fonts += [pen.font(size)] * (len(lines) - is_title)
            blocks = [
                (font, wrapped(pen, line, font, room))
                for font, line in zip(fonts, lines, strict=True)
            ]
            gap = GAP * size * pen.unit
            height = sum(PITCH * font.size * len(rows) + gap for font, rows in blocks) - gap
            narrow = all(
                pen.fonts.width(row, font) <= room for font, rows in blocks for row in rows
            )
            if height <= rect.height and narrow:
                break
        top, self._lines = rect.top + max(rect.height - height, 0) / 2, []
        for font, rows in blocks:
            self._lines.append(list(self._line(top, font, rows, room)))
            top += PITCH * font.size * len(rows) + gap

    def _line(self, top: float, font: Font, rows: Sequence[str], room: float) -> Iterator[Item]:
        pen, left, pitch = self._pen, self._rect.left, PITCH * font.size
        colour = pen.theme.muted if self._is_title and not font.bold else pen.theme.ink
        if font.bold or not self._is_title:
            bar = Rect.around(left + 2, top + pen.px(4), left + pen.px(12), top + pitch * len(rows))
            yield pen.box(bar, Ink(pen.theme.hues[0]), pen.px(5))
        for i, row in enumerate(rows):
            y = top + i * pitch + 0.95 * font.size
            yield pen.text(left + pen.px(INDENT), y, row, font, colour, room)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        for number, items in enumerate(self._lines):
            if (share := min(moment.reached - number, 1)) > 0:
                yield from items
                if share < 1:
                    box = Rect.around(*bounds([item.rect for item in items]), 2)
                    cover = box._replace(left=box.left + round(briskly(share) * box.width))
                    yield self._pen.box(cover, Ink(self._pen.theme.paper))

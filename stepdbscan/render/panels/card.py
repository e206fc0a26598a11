"""Lines of text that are uncovered one after another, in the largest size that holds them all."""

from collections.abc import Iterator, Sequence

from stepdbscan.render.fonts import Font
from stepdbscan.render.geometry import Rect, bounds
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.wrapping import PITCH, wrapped
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import briskly

SIZES = (56, 50, 46, 42, 38, 34, 30)
"""The font sizes to try, from the largest."""
TITLE, GAP = 2.1, 0.85
"""The title's size and the space between lines, as multiples of the font's size."""
INDENT = 44
"""The room for the bar at the left of a line, in design pixels."""


class Card:
    """The panel of a lesson's title or text card. A moment's `k` is how many lines are shown."""

    def __init__(self, kit: DrawingKit, rect: Rect, lines: Sequence[str], is_title: bool) -> None:
        """The first line of a title card is the title."""
        self._kit, self._is_title = kit, is_title
        margin = kit.px(110) * (rect.width > kit.px(1400))
        self._rect = rect._replace(left=rect.left + margin, right=rect.right - margin)
        room = self._rect.width - kit.px(INDENT)
        for size in SIZES:
            fonts = [kit.font(TITLE * size, bold=True)] * is_title
            fonts += [kit.font(size)] * (len(lines) - is_title)
            blocks = [
                (font, wrapped(kit, line, font, room))
                for font, line in zip(fonts, lines, strict=True)
            ]
            gap = GAP * size * kit.unit
            height = sum(PITCH * font.size * len(rows) + gap for font, rows in blocks) - gap
            narrow = all(
                kit.fonts.width(row, font) <= room for font, rows in blocks for row in rows
            )
            if height <= rect.height and narrow:
                break
        top, self._lines = rect.top + max(rect.height - height, 0) / 2, []
        for font, rows in blocks:
            self._lines.append(list(self._line(top, font, rows, room)))
            top += PITCH * font.size * len(rows) + gap

    def _line(self, top: float, font: Font, rows: Sequence[str], room: float) -> Iterator[Item]:
        kit, left, pitch = self._kit, self._rect.left, PITCH * font.size
        colour = kit.theme.muted if self._is_title and not font.bold else kit.theme.ink
        if font.bold or not self._is_title:
            bar = Rect.around(left + 2, top + kit.px(4), left + kit.px(12), top + pitch * len(rows))
            yield kit.box(bar, Ink(kit.theme.hues[0]), kit.px(5))
        for i, row in enumerate(rows):
            y = top + i * pitch + 0.95 * font.size
            yield kit.text(left + kit.px(INDENT), y, row, font, colour, room)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        for number, items in enumerate(self._lines):
            if (share := min(moment.reached - number, 1)) > 0:
                yield from items
                if share < 1:
                    box = Rect.around(*bounds([item.rect for item in items]), 2)
                    cover = box._replace(left=box.left + round(briskly(share) * box.width))
                    yield self._kit.box(cover, Ink(self._kit.theme.paper))

"""The words in the chart of the condensed tree, each on a plate."""

from collections.abc import Iterator, Sequence

from stepdbscan.render.geometry import Rect, bounds
from stepdbscan.render.items import DrawingKit, Item, Label
from stepdbscan.render.raster_target import Ink

ROW, PITCH, PAD = 54, 38, 8
"""In design pixels: the distance between two plates, that between rows on one, and its margin."""


class TreeLabels:
    """Places text in a chart's rectangle, at one opacity."""

    def __init__(self, kit: DrawingKit, rect: Rect, opacity: float = 1) -> None:
        self._kit, self._rect = kit, rect
        # Text can only fade into the paper, so its plate must be there first.
        self._ground, self._opacity = min(2 * opacity, 1), max(2 * opacity - 1, 0)
        self._font = kit.font(32, bold=True)

    def level(self, text: str, y: int) -> list[Item]:
        """At the left end of the cut: under it, where no branch has grown yet, if there is room."""
        row = self._kit.px(ROW)
        y += round(0.72 * row) if y + 1.2 * row < self._rect.bottom else -round(0.6 * row)
        return self._plate(self._at(text, self._rect.left, y))

    def scores(self, own: tuple[str, Rect], rivals: tuple[str, Rect] | None) -> list[Item]:
        """Each is a text with the box of the shapes that it speaks of."""
        first = self._on(*own, above=bool(rivals))
        if not rivals:
            return self._plate(first)
        second, row = self._on(*rivals), self._kit.px(ROW)
        if self._collides(second, [first]):
            x, y = (second.rect.left + second.rect.right) / 2, _middle(first.rect) + row
            second = self._at(second.text, x, y if y < self._rect.bottom - row / 2 else y - 2 * row)
        return [*self._plate(first), *self._plate(second)]

    def names(self, named: Sequence[tuple[Sequence[str], Rect]]) -> Iterator[Item]:
        """Rows of text for each shape that has room, in their order. None lies over another."""
        placed: list[Label] = []
        for texts, box in named:
            others = [other for _, other in named if other != box]
            for rows in self._ways_to_name(texts, box):
                if not any(self._collides(it, placed) or it.rect.meets(others) for it in rows):
                    placed += rows
                    yield from self._plate(*rows)
                    break

    def _ways_to_name(self, texts: Sequence[str], box: Rect) -> Iterator[list[Label]]:
        """Where it fits best, and failing that across a tall shape. A sliver gets no name."""
        pitch, best = self._kit.px(PITCH), self._on(texts[0], box)
        if box.width < best.rect.width / 5:
            return
        lowest = self._rect.bottom - pitch * (len(texts) - 0.3)
        for y in [_middle(best.rect), _middle(box)][: 1 + (box.height > 4 * pitch)]:
            x, top = (box.left + box.right) / 2, min(y, lowest)
            yield [self._at(text, x, top + row * pitch) for row, text in enumerate(texts)]

    def _collides(self, label: Label, others: list[Label]) -> bool:
        return label.rect.meets([Rect.around(*it.rect, self._kit.px(2 * PAD)) for it in others])

    def _on(self, text: str, box: Rect, above: bool = False) -> Label:
        """On a shape that it would not hide, and otherwise just over or under it."""
        row = self._kit.px(ROW)
        x, y = (box.left + box.right) / 2, min(_middle(box), box.top + 1.5 * row)
        width = self._kit.fonts.width(text, self._font)
        if (
            box.height < 1.2 * row
            or box.width < 1.1 * width
            or box.width * box.height < 3 * width * row
        ):
            y = box.top - 0.6 * row if above else box.bottom + 0.6 * row
        return self._at(text, x, y)

    def _at(self, text: str, x: float, y: float) -> Label:
        """As nearly centred on a spot as the chart's edges allow."""
        kit, room = self._kit, Rect.around(*self._rect, -self._kit.px(2 * PAD))
        width, colour = kit.fonts.width(text, self._font), kit.faded(kit.theme.ink, self._opacity)
        left = max(min(x - width / 2, room.right - width), room.left)
        base = min(max(y + kit.px(11), room.top + kit.px(24)), room.bottom - kit.px(4))
        return kit.text(left, base, text, self._font, colour, room.width)

    def _plate(self, *rows: Label) -> list[Item]:
        kit, pad = self._kit, self._kit.px(PAD)
        ink = Ink(kit.theme.paper, alpha=0.94 * self._ground)
        plate = kit.box(Rect.around(*bounds([row.rect for row in rows]), pad), ink, pad)
        return [plate, *rows] if self._opacity else [plate]


def _middle(rect: Rect) -> float:
    return (rect.top + rect.bottom) / 2

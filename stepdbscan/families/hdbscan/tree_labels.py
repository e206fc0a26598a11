"""The words in the chart of the condensed tree, each on a plate."""

from collections.abc import Iterable, Iterator

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Label
from stepdbscan.render.raster_target import Ink

ROW, PAD = 54, 8
"""The distance between two rows of plates, and a plate's margin, in design pixels."""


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

    def names(self, named: Iterable[tuple[str, Rect]]) -> Iterator[Item]:
        """As many as have room, in their order. None may lie over another of the shapes."""
        placed: list[Label] = []
        for text, box in (named := list(named)):
            others = [other for _, other in named if other != box]
            across = self._at(text, (box.left + box.right) / 2, _middle(box))
            is_tall = box.height > 3 * self._kit.px(ROW)
            if box.width < across.rect.width / 5:
                continue
            for label in [self._on(text, box), across][: 1 + is_tall]:
                if not self._collides(label, placed) and not label.rect.meets(others):
                    placed.append(label)
                    yield from self._plate(label)
                    break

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

    def _plate(self, label: Label) -> list[Item]:
        kit, pad = self._kit, self._kit.px(PAD)
        ink = Ink(kit.theme.paper, alpha=0.94 * self._ground)
        return [kit.box(Rect.around(*label.rect, pad), ink, pad), *[label] * bool(self._opacity)]


def _middle(rect: Rect) -> float:
    return (rect.top + rect.bottom) / 2

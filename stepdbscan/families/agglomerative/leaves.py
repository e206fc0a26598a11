"""The points' names under a small dendrogram."""

from collections.abc import Iterator

from stepdbscan.data.arrays import Ints
from stepdbscan.data.points import Points
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, RIGHT, DrawingKit, Item
from stepdbscan.render.panels.names import MOST_NAMED

ROW, GAP = 38, 8
"""The height of a row of names and the least space round one, in design pixels."""
LONGEST = 0.45
"""The greatest share of the chart's height that names on end may take."""


class LeafNames:
    """Names stand side by side if they fit, or else on end, or else in two rows, or not at all."""

    def __init__(self, kit: DrawingKit, points: Points, rows: Ints, chart: Rect) -> None:
        """`rows` are the leaves from left to right, and `chart` is the tree's room without them."""
        self._kit, self._font, pitch = kit, kit.font(), chart.width / len(rows)
        self._names = list(map(points.name, rows.tolist())) if len(rows) <= MOST_NAMED else []
        widths = (kit.fonts.width(name, self._font) + kit.px(GAP) for name in self._names)
        widest = max(widths, default=3 * chart.width)
        self._on_end = widest > pitch >= self._font.size and bool(self._names)
        self._rows = 1 if widest <= pitch else 2 if widest <= 2 * pitch else 0
        on_end = round(min(widest + kit.px(GAP), LONGEST * chart.height))
        self.height = on_end if self._on_end else kit.px(ROW) * self._rows
        """The room that they need under the tree."""

    def under(self, chart: Rect) -> Iterator[Item]:
        kit, font, ink = self._kit, self._font, self._kit.theme.ink
        for place, name in enumerate(self._names if self.height else ()):
            x = chart.left + (place + 0.5) * chart.width / len(self._names)
            if self._on_end:
                x, y = x + 0.36 * font.size, chart.bottom + kit.px(GAP)
                yield kit.text(x, y, name, font, ink, self.height - kit.px(GAP), RIGHT, False)
            else:
                y = chart.bottom + kit.px(ROW) * (1 + place % self._rows) - kit.px(5)
                yield kit.text(x, y, name, font, ink, align=CENTRE)

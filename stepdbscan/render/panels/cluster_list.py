"""The clusters of a result with their sizes, as many as the room allows."""

import math
from collections.abc import Iterator

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Marks, RunPanel
from stepdbscan.render.panels.legend import INDENT, PITCH
from stepdbscan.render.panels.side import PanelSource

MOST = 120
"""No room holds more clusters than this, so no more are measured."""
HEADING, GAP = 56, 28
"""The height of the heading and the space between two columns, in design pixels."""


class ClusterList:
    """Measures the list, so that a layout can make room for it, and then draws it in columns."""

    def __init__(self, kit: DrawingKit, run: PanelSource) -> None:
        self._kit, self._run, sizes = kit, run, run.history.result.sizes
        self.count = int(np.count_nonzero(sizes))
        largest = np.argsort(-sizes, kind="stable")[: min(self.count, MOST)].tolist()
        self._texts = {c: run.words("cluster_size", cluster=c, n=int(sizes[c])) for c in largest}
        self._heading = run.words("clusters", n=self.count)
        widest = max((kit.fonts.width(it, kit.font()) for it in self._texts.values()), default=0)
        self._pitch = math.ceil(widest) + kit.px(INDENT + GAP)

    def width(self, height: int) -> int:
        """The width that shows every cluster within this height."""
        kit, columns = self._kit, math.ceil(self.count / self._rows(height))
        heading = math.ceil(kit.fonts.width(self._heading, kit.font(32, bold=True)))
        return max(columns * self._pitch - kit.px(GAP), heading) + kit.px(4)

    def height(self, width: int) -> int:
        """The height that shows every cluster within this width."""
        kit = self._kit
        return kit.px(HEADING) + kit.px(PITCH) * math.ceil(self.count / self._columns(width))

    def _rows(self, height: int) -> int:
        return max((height - self._kit.px(HEADING)) // self._kit.px(PITCH), 1)

    def _columns(self, width: int) -> int:
        return max((width + self._kit.px(GAP)) // self._pitch, 1)

    def panel(self, rect: Rect) -> RunPanel:
        items = list(self._items(rect))
        return lambda _: items

    def _items(self, rect: Rect) -> Iterator[Item]:
        """If not all fit, the largest are listed, and the last row counts the rest."""
        kit, ink, bold = self._kit, self._kit.theme.ink, self._kit.font(32, bold=True)
        yield kit.text(rect.left, rect.top + kit.px(38), self._heading, bold, ink, rect.width)
        rows, columns = self._rows(rect.height), self._columns(rect.width)
        if self.count > min(rows * columns, MOST):
            rows = min(rows - 1, MOST // columns)
            rest = self._run.words("clusters_more", n=self.count - rows * columns)
            y = self._middle(rect, rows) + kit.px(11)
            yield kit.text(rect.left, y, rest, kit.font(), kit.theme.muted, rect.width)
        glyphs = marks.Glyphs(kit.px(12), kit.theme, kit.unit)
        for place, cluster in enumerate(self._in_order(list(self._texts)[: rows * columns])):
            x, y = rect.left + place // rows * self._pitch, self._middle(rect, place % rows)
            glyph = glyphs.of(int(marks.code(marks.SOLID, int(self._run.styles[cluster]))))
            yield Marks(glyph, np.array([[x + kit.px(16), y]]))
            x += kit.px(INDENT)
            yield kit.text(x, y + kit.px(11), self._texts[cluster], kit.font(), ink, rect.right - x)

    def _in_order(self, clusters: list[int]) -> list[int]:
        """By the numbers that are shown, which in a lesson need not be the labels."""
        names = {cluster: self._run.words.cluster(cluster) for cluster in clusters}
        return sorted(clusters, key=lambda c: int(names[c]) if names[c].isdecimal() else c)

    def _middle(self, rect: Rect, row: int) -> int:
        return rect.top + self._kit.px(HEADING + PITCH / 2) + row * self._kit.px(PITCH)

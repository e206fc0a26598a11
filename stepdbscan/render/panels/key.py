"""A row that says which mark is which cluster."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Marks
from stepdbscan.render.panels.side import RECENT, PanelSource
from stepdbscan.story.frames import Moment

MOST = 24
"""The most clusters that are listed, however wide the row is."""


class KeyEntry(NamedTuple):
    """A cluster's style, and the text beside its mark."""

    style: int
    text: str


class KeyRow:
    """Lists as many entries as its rectangle holds, and ends in an ellipsis if there are more."""

    def __init__(self, kit: DrawingKit, rect: Rect) -> None:
        self._kit, self._rect = kit, rect
        self._glyphs = marks.Glyphs(kit.px(12), kit.theme, kit.unit)
        self._middle = (rect.top + rect.bottom) // 2
        self._mark = lru_cache(256)(self._make_mark)

    def items(self, entries: Iterable[KeyEntry], total: int) -> Iterator[Item]:
        """`entries` may be only the first of the `total`."""
        kit, font, ink = self._kit, self._kit.font(), self._kit.theme.ink
        x, baseline = self._rect.left, self._middle + 0.36 * font.size
        for place, (style, text) in enumerate(entries, 1):
            width = kit.px(36) + round(kit.fonts.width(text, font))
            if x + width + kit.px(50) * (place < total) > self._rect.right:
                yield kit.text(x, baseline, "…", font, ink)
                return
            yield self._mark(x + kit.px(16), style)
            yield kit.text(x + kit.px(36), baseline, text, font, ink)
            x += width + kit.px(20)

    def _make_mark(self, x: int, style: int) -> Item:
        glyph = self._glyphs.of(int(marks.code(marks.SOLID, style)))
        return Marks(glyph, np.array([[x, self._middle]]))


class ClusterKey:
    """Lists a run's clusters with their marks. `wording` is the key of each one's text."""

    def __init__(self, kit: DrawingKit, rect: Rect, run: PanelSource, wording: str) -> None:
        self._row, self._run, self._wording = KeyRow(kit, rect), run, wording
        self.sizes = lru_cache(RECENT)(lambda k: run.state(k).sizes)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        run, sizes = self._run, self.sizes(moment.counted)
        labels = np.flatnonzero(sizes)
        entries = (
            KeyEntry(int(run.styles[c]), run.words(self._wording, cluster=c, n=int(sizes[c])))
            for c in labels[:MOST].tolist()
        )
        return self._row.items(entries, len(labels))

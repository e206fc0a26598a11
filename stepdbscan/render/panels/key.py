"""A row that says which mark is which cluster."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Marks
from stepdbscan.render.panels.side import RECENT, PanelSource
from stepdbscan.story.frames import Moment

MOST = 24
"""The most clusters that are listed, however wide the row is."""


class ClusterKey:
    """Lists the clusters with their marks. `wording` is the key of each one's text."""

    def __init__(self, kit: DrawingKit, rect: Rect, run: PanelSource, wording: str) -> None:
        self._kit, self._rect, self._run, self._wording = kit, rect, run, wording
        self._glyphs = marks.Glyphs(kit.px(12), kit.theme, kit.unit)
        self._middle = (rect.top + rect.bottom) // 2
        self._mark = lru_cache(256)(self._make_mark)
        self.sizes = lru_cache(RECENT)(lambda k: run.state(k).sizes)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        kit, run, font, ink = self._kit, self._run, self._kit.font(), self._kit.theme.ink
        sizes = self.sizes(moment.counted)
        x, baseline = self._rect.left, self._middle + 0.36 * font.size
        for label in np.flatnonzero(sizes)[:MOST].tolist():
            text = run.words(self._wording, cluster=label, n=int(sizes[label]))
            width = kit.px(36) + round(kit.fonts.width(text, font))
            if x + width + kit.px(50) * (label < len(sizes) - 1) > self._rect.right:
                yield kit.text(x, baseline, "…", font, ink)
                return
            yield self._mark(x + kit.px(16), int(run.styles[label]))
            yield kit.text(x + kit.px(36), baseline, text, font, ink)
            x += width + kit.px(20)

    def _make_mark(self, x: int, style: int) -> Item:
        glyph = self._glyphs.of(int(marks.code(marks.SOLID, style)))
        return Marks(glyph, np.array([[x, self._middle]]))

"""The legend, which is also the running tally."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Marks
from stepdbscan.render.panels.side import RECENT, LegendEntry, PanelSource, SidePanel
from stepdbscan.render.raster_target import Glyph
from stepdbscan.story.frames import Moment

INDENT, PITCH = 42, 50
"""The room for an entry's mark, and the distance between rows, in design pixels."""


def turnover(moment: Moment) -> tuple[int, int, float]:
    """The two states between which numbers are changing, and how opaque such numbers are."""
    if moment.flowing or not moment.arrivals:
        return moment.k, moment.k, 1
    since, progress = moment.arrivals[0]
    return since, moment.k, min(abs(3 * progress - 1.5), 1)


class Legend:
    """Draws an illustrator's legend entries in columns."""

    def __init__(
        self,
        kit: DrawingKit,
        rect: Rect,
        run: PanelSource,
        widest: Sequence[Sequence[str]] = (),
        columns: int = 0,
    ) -> None:
        """`widest` has the keys that decide each column's width: by default, those at the start.

        With `columns`, the entries are dealt out among so many equal ones instead.
        """
        self._kit, self._rect, self._run, self._columns = kit, rect, run, columns
        self._glyphs = marks.Glyphs(kit.px(12), kit.theme, kit.unit)
        self._mark = lru_cache(None)(self._make_mark)
        self._entries = lru_cache(RECENT)(self._dealt)
        self._items = lru_cache(1)(lambda *key: list(self._draw(*key)))
        self._text = lru_cache(32)(lambda key, amount: run.words(f"legend_{key}", n=amount))
        widest = widest or [[each.key for each in column] for column in self._entries(0, False)]
        # The columns share the width by their longest entries, which depend on the language.
        ends = [0, *accumulate([1] * columns or map(self._widest, widest))]
        self._edges = [rect.left + round(rect.width * end / ends[-1]) for end in ends]

    def _dealt(self, k: int, final: bool) -> Sequence[Sequence[LegendEntry]]:
        given, count = self._run.legend(Moment(k, final=final)), self._columns
        entries = [entry for column in given for entry in column]
        return [entries[first::count] for first in range(count)] or given

    def _widest(self, keys: Sequence[str]) -> float:
        kit, most = self._kit, len(self._run.history.points)
        texts = (self._run.words(f"legend_{key}", n=most) for key in keys)
        return kit.px(INDENT + 16) + max(
            (kit.fonts.width(text, kit.font()) for text in texts), default=0
        )

    def __call__(self, moment: Moment) -> list[Item]:
        return self._items(*turnover(moment), moment.counted, moment.final)

    def _draw(
        self, before: int, after: int, dip: float, counted: int, final: bool
    ) -> Iterator[Item]:
        """A number that changes fades out and in again, which draws the eye to it."""
        kit = self._kit
        old, new = (
            {(e.key, e.amount) for column in self._entries(k, final) for e in column}
            for k in (before, after)
        )
        for column, entries in enumerate(self._entries(counted, final)):
            left, right = self._edges[column : column + 2]
            for row, (key, amount, mark) in enumerate(entries):
                x, y = left + kit.px(INDENT), self._rect.top + kit.px(30 + PITCH * row)
                digits = None if (key, amount) in old & new else kit.faded(kit.theme.ink, dip)
                yield self._mark(mark, left + kit.px(16), y)
                yield kit.wording(
                    x,
                    y + kit.px(11),
                    self._text(key, amount),
                    kit.font(),
                    kit.theme.ink,
                    right - x,
                    digits,
                )

    def _make_mark(self, mark: int | Callable[[DrawingKit], Glyph], x: int, y: int) -> Item:
        if callable(mark):
            return Marks(mark(self._kit), np.array([[x, y]]))
        code = marks.code(mark, marks.NEUTRAL, marks.NO_HUE if mark == marks.WEDGED else 0)
        return Marks(self._glyphs.of(int(code)), np.array([[x, y]]))


LEGEND = SidePanel(Legend, height=150, role="legend")
"""The entries that `Illustrator.legend` gives, with their running counts."""

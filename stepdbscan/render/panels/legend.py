"""The legend, which is also the running tally."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.items import Item, Marks, Pen
from stepdbscan.render.layout import SideColumn
from stepdbscan.render.panels.centres import centre_glyph
from stepdbscan.render.view import View
from stepdbscan.story.shots import Frame

INDENT, PITCH = 42, 50
CENTRE = -1
Entry = tuple[str, int, int]
"""The wording key, the code of the mark, and the count."""


_CODES = [int(marks.code(kind, marks.NEUTRAL)) for kind in range(marks.CONTESTED)]


class Legend:
    def __init__(self, pen: Pen, side: SideColumn, view: View) -> None:
        self._pen, self._rect, self._view = pen, side.legend, view
        self._glyphs = marks.Glyphs(pen.px(12), pen.theme, pen.unit)
        self._mark = lru_cache(None)(self._make_mark)
        # The columns share the width by their longest entries, which depend on the language.
        left, right = (
            self._widest("core", "border", "queued"),
            self._widest("provisional", "unvisited", "contested"),
        )
        self._split = self._rect.left + round(self._rect.width * left / (left + right))

    def _widest(self, *keys: str) -> float:
        texts = (self._view.words(f"legend_{key}", n=len(self._view.trace.points)) for key in keys)
        return self._pen.px(INDENT + 16) + max(
            self._pen.fonts.width(t, self._pen.font()) for t in texts
        )

    def _decided(self, frame: Frame, count: list[int]) -> Iterator[Entry]:
        state = self._view.state(frame)
        if not self._view.trace.algorithm.density_based:
            yield "member", _CODES[marks.MEMBER], count[marks.MEMBER]
            yield "centre", CENTRE, len(state.trails)
            return
        yield "core", _CODES[marks.CORE], count[marks.CORE] + count[marks.WAITING_CORE]
        yield "border", _CODES[marks.BORDER], count[marks.BORDER] + count[marks.CONTESTED]
        if self._view.trace.algorithm.queues and not self._view.moment(frame).final:
            yield "queued", _CODES[marks.QUEUED], len(state.waiting)

    def _others(self, frame: Frame, count: list[int]) -> Iterator[Entry]:
        view, final = self._view, self._view.moment(frame).final
        on_visit = view.trace.algorithm.decides_on_visit
        if on_visit and not final:
            yield "provisional", _CODES[marks.PROVISIONAL], count[marks.PROVISIONAL]
        else:
            yield "noise", _CODES[marks.NOISE], count[marks.NOISE]
        if not final:
            yield (
                "unvisited" if on_visit else "undecided",
                _CODES[marks.UNVISITED],
                count[marks.UNVISITED],
            )
        if count[marks.CONTESTED]:
            yield (
                "contested",
                int(marks.code(marks.CONTESTED, marks.NEUTRAL, marks.NO_HUE)),
                count[marks.CONTESTED],
            )

    def __call__(self, frame: Frame) -> Iterator[Item]:
        rect, count = self._rect, np.bincount(self._view.kinds(frame), minlength=10).tolist()
        two_columns = self._view.trace.algorithm.density_based
        yield from self._column(
            self._decided(frame, count), rect.left, self._split if two_columns else rect.right
        )
        if two_columns:
            yield from self._column(self._others(frame, count), self._split, rect.right)

    def _column(self, entries: Iterator[Entry], left: int, right: int) -> Iterator[Item]:
        pen, x = self._pen, left + self._pen.px(INDENT)
        for row, (key, code, count) in enumerate(entries):
            y, text = (
                self._rect.top + pen.px(30 + PITCH * row),
                self._view.words(f"legend_{key}", n=count),
            )
            yield self._mark(code, left + pen.px(16), y)
            yield pen.wording(x, y + pen.px(11), text, pen.font(), pen.theme.ink, right - x)

    def _make_mark(self, code: int, x: int, y: int) -> Item:
        glyph = (
            centre_glyph(marks.NEUTRAL, self._pen, 0.6) if code == CENTRE else self._glyphs.of(code)
        )
        return Marks(glyph, np.array([[x, y]]))

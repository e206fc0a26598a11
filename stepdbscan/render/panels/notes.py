"""Definitions, which appear as they are shown and are lit while they are in use."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Item, Marks, Pen
from stepdbscan.render.panels.light import light, sliding
from stepdbscan.render.surface import Glyph
from stepdbscan.render.theme import mix
from stepdbscan.render.wrapping import PITCH, fitted
from stepdbscan.story.frames import Moment

INDENT, TALLEST = 84, 200


class Note(NamedTuple):
    line: str
    """Its name among a moment's `lines`."""
    stage: int
    """The `k` with which it arrives."""
    term: str
    text: str
    glyph: Glyph = ()


class Notes:
    def __init__(self, pen: Pen, rect: Rect, notes: Sequence[Note]) -> None:
        self._pen, self._rect, self._notes = pen, rect, notes
        self._pitch = min(rect.height // max(len(notes), 1), pen.px(TALLEST))
        self._note = lru_cache(64)(lambda *key: list(self._draw(*key)))

    def __call__(self, moment: Moment) -> Iterator[Item]:
        before, share = moment.slide or (moment.lines, 1)
        old, new = (
            [row for row, note in enumerate(self._notes) if note.line in lines]
            for lines in (before, moment.lines)
        )
        yield from light(self._pen, self._rect, self._pitch, sliding(old, new, share))
        for row, note in enumerate(self._notes):
            if (shown := round(20 * min(moment.reached - note.stage + 1, 1)) / 20) > 0:
                yield from self._note(row, shown)

    def _draw(self, row: int, opacity: float) -> Iterator[Item]:
        pen, note = self._pen, self._notes[row]
        x = self._rect.left + pen.px(INDENT if note.glyph else 26)
        room, head = self._rect.right - x - pen.px(10), pen.px(46)
        font, rows = fitted(pen, note.text, (34, 32, 30), room, self._pitch - head)
        height = head + len(rows) * PITCH * font.size
        top = self._rect.top + (row + 0.5) * self._pitch - height / 2
        ink, muted = (mix(pen.theme.paper, c, opacity) for c in (pen.theme.ink, pen.theme.muted))
        yield pen.wording(x, top + pen.px(33), note.term, pen.font(35, bold=True), ink, room)
        for i, text in enumerate(rows):
            yield pen.wording(
                x, top + head + (i * PITCH + 0.92) * font.size, text, font, muted, room
            )
        if note.glyph and opacity >= 0.5:
            yield Marks(note.glyph, np.array([[self._rect.left + pen.px(46), top + pen.px(21)]]))

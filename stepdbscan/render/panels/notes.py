"""Definitions, which appear as they are shown and are lit while they are in use."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Marks
from stepdbscan.render.panels.light import light, sliding
from stepdbscan.render.raster_target import Glyph
from stepdbscan.render.theme import mix
from stepdbscan.render.wrapping import PITCH, fitted
from stepdbscan.story.frames import Moment

INDENT, TALLEST = 84, 200
"""The room for a note's mark, and a note's greatest height, in design pixels."""


class Note(NamedTuple):
    """A term with its definition, and perhaps the mark that stands for it."""

    line: str
    """Its name among a moment's `lines`."""
    stage: int
    """The `k` with which it arrives."""
    term: str
    text: str
    glyph: Glyph = ()


class Notes:
    """The side panel of an explainer or a close-up, which lists notes one under another."""

    def __init__(self, kit: DrawingKit, rect: Rect, notes: Sequence[Note]) -> None:
        self._kit, self._rect, self._notes = kit, rect, notes
        self._pitch = min(rect.height // max(len(notes), 1), kit.px(TALLEST))
        self._note = lru_cache(64)(lambda *key: list(self._draw(*key)))

    def __call__(self, moment: Moment) -> Iterator[Item]:
        before, share = moment.highlight_move or (moment.lines, 1)
        old, new = (
            [row for row, note in enumerate(self._notes) if note.line in lines]
            for lines in (before, moment.lines)
        )
        yield from light(self._kit, self._rect, self._pitch, sliding(old, new, share))
        for row, note in enumerate(self._notes):
            if (shown := round(20 * min(moment.reached - note.stage + 1, 1)) / 20) > 0:
                yield from self._note(row, shown)

    def _draw(self, row: int, opacity: float) -> Iterator[Item]:
        kit, note = self._kit, self._notes[row]
        x = self._rect.left + kit.px(INDENT if note.glyph else 26)
        room, head = self._rect.right - x - kit.px(10), kit.px(46)
        font, rows = fitted(kit, note.text, (34, 32, 30), room, self._pitch - head)
        height = head + len(rows) * PITCH * font.size
        top = self._rect.top + (row + 0.5) * self._pitch - height / 2
        ink, muted = (mix(kit.theme.paper, c, opacity) for c in (kit.theme.ink, kit.theme.muted))
        yield kit.wording(x, top + kit.px(33), note.term, kit.font(35, bold=True), ink, room)
        for i, text in enumerate(rows):
            yield kit.wording(
                x, top + head + (i * PITCH + 0.92) * font.size, text, font, muted, room
            )
        if note.glyph and opacity >= 0.5:
            yield Marks(note.glyph, np.array([[self._rect.left + kit.px(46), top + kit.px(21)]]))

"""The legend, which is also the running tally."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.items import Item, Marks, Pen
from stepdbscan.render.layout import SideColumn
from stepdbscan.render.panels.centres import centre_glyph
from stepdbscan.render.view import View
from stepdbscan.story.shots import Frame

SECOND_COLUMN = 0.44
CENTRE = -1
Entry = tuple[str, int, int]
"""The wording key, the kind of mark, and the count."""


class Legend:
    def __init__(self, pen: Pen, side: SideColumn, view: View) -> None:
        self._pen, self._rect, self._view = pen, side.legend, view
        self._glyphs = marks.Glyphs(pen.px(12), pen.theme, pen.unit)
        self._keys: dict[tuple[int, int, int], Item] = {}

    def _columns(self, frame: Frame) -> tuple[list[Entry], list[Entry]]:
        view, algorithm = self._view, self._view.trace.algorithm
        count, final = (
            np.bincount(view.kinds(frame), minlength=10).tolist(),
            view.moment(frame).final,
        )
        rest = (
            "unvisited" if algorithm.decides_on_visit else "undecided",
            marks.UNVISITED,
            count[marks.UNVISITED],
        )
        if not algorithm.density_based:
            members = ("member", marks.MEMBER, count[marks.MEMBER])
            return [members, ("centre", CENTRE, len(view.state(frame).trails))], []
        left = [
            ("core", marks.CORE, count[marks.CORE] + count[marks.WAITING_CORE]),
            ("border", marks.BORDER, count[marks.BORDER] + count[marks.CONTESTED]),
        ]
        noise = ("noise", marks.NOISE, count[marks.NOISE])
        if algorithm.decides_on_visit and not final:
            noise = ("provisional", marks.PROVISIONAL, count[marks.PROVISIONAL])
        right = [noise] if final else [noise, rest]
        if algorithm.queues and not final:
            left.append(("queued", marks.QUEUED, len(view.state(frame).waiting)))
        if count[marks.CONTESTED]:
            right.append(("contested", marks.CONTESTED, count[marks.CONTESTED]))
        return left, right

    def __call__(self, frame: Frame) -> Iterator[Item]:
        pen, rect, columns = self._pen, self._rect, self._columns(frame)
        split = rect.left + round(SECOND_COLUMN * rect.width) if columns[1] else rect.right
        for entries, left, right in zip(
            columns, (rect.left, split), (split, rect.right), strict=True
        ):
            for row, (key, kind, count) in enumerate(entries):
                y, x = rect.top + pen.px(30 + 50 * row), left + pen.px(42)
                yield self._key(kind, left + pen.px(16), y)
                text = self._view.words(f"legend_{key}", n=count)
                yield pen.text(x, y + pen.px(11), text, pen.font(), pen.theme.ink, right - x)

    def _key(self, kind: int, x: int, y: int) -> Item:
        if (kind, x, y) not in self._keys:
            if kind == CENTRE:
                glyph = centre_glyph(marks.NEUTRAL, self._pen, 0.6)
            else:
                style = 0 if kind == marks.CONTESTED else marks.NEUTRAL
                glyph = self._glyphs.of(int(marks.code(kind, style, 1)))
            self._keys[kind, x, y] = Marks(glyph, np.array([[x, y]]))
        return self._keys[kind, x, y]

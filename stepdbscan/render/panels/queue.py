"""The waiting points; where there is no queue, or the run is over, the clusters and their sizes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, Item, Marks, Pen
from stepdbscan.render.layout import SideColumn
from stepdbscan.render.surface import Ink
from stepdbscan.render.view import View
from stepdbscan.story.shots import Frame


class Queue:
    def __init__(self, pen: Pen, side: SideColumn, view: View) -> None:
        self._pen, self._rect, self._view, self._font = pen, side.queue, view, pen.font()
        self._top, self._height = self._rect.top + pen.px(66), pen.px(52)
        self._baseline = self._top + self._height / 2 + 0.36 * self._font.size
        points = view.trace.points
        widest = max(points.names or [str(len(points))], key=len)
        need = pen.fonts.width(widest[:12], self._font) + pen.px(30)
        self._slots = int(np.clip(self._rect.width // need, 3, 8))
        self._glyphs = marks.Glyphs(pen.px(12), pen.theme, pen.unit)
        self._key = lru_cache(256)(self._cluster_key)

    def __call__(self, frame: Frame) -> Iterator[Item]:
        queues = self._view.trace.algorithm.queues and not self._view.moment(frame).final
        return self._waiting(frame) if queues else self._clusters(frame)

    def _heading(self, key: str, count: int) -> Item:
        pen, rect = self._pen, self._rect
        text = self._view.words(key, n=count)
        return pen.text(
            rect.left,
            rect.top + pen.px(48),
            text,
            pen.font(32, bold=True),
            pen.theme.ink,
            rect.width,
        )

    def _waiting(self, frame: Frame) -> Iterator[Item]:
        pen, trace, state = self._pen, self._view.trace, self._view.state(frame)
        yield self._heading(trace.options.frontier, len(state.waiting))
        shown: list[int | None] = list(islice(state.waiting, self._slots))
        if len(state.waiting) > self._slots:
            newest = list(islice(reversed(state.waiting), self._slots // 3))
            shown[-len(newest) - 1 :] = [None, *reversed(newest)]
        colour = marks.hue(int(self._view.styles[state.cluster or 0]), pen.theme)
        ink, pitch = (
            Ink(pen.theme.pale(colour), colour, 2.4 * pen.unit),
            self._rect.width // self._slots,
        )
        for slot, point in enumerate(shown):
            left = self._rect.left + slot * pitch + 1
            chip = Rect(left, self._top, left + pitch - pen.px(9), self._top + self._height)
            if point is not None:
                yield pen.box(chip, ink, pen.px(9))
            name = "…" if point is None else trace.points.name(point)
            middle, room = (chip.left + chip.right) / 2, chip.width - pen.px(6)
            yield pen.text(middle, self._baseline, name, self._font, pen.theme.ink, room, CENTRE)

    def _clusters(self, frame: Frame) -> Iterator[Item]:
        pen, labels = self._pen, self._view.state(frame).labels
        sizes = np.bincount(labels + 1)[1:]
        yield self._heading("clusters", int(np.count_nonzero(sizes)))
        x = self._rect.left
        for label in np.flatnonzero(sizes)[:12].tolist():
            text = f"{sizes[label]:,}"
            width = pen.px(38) + round(pen.fonts.width(text, self._font))
            more = pen.px(50) * (label < len(sizes) - 1)
            if x + width + more > self._rect.right:
                yield pen.text(x, self._baseline, "…", self._font, pen.theme.ink)
                return
            yield self._key(x, int(self._view.styles[label]))
            yield pen.text(x + pen.px(38), self._baseline, text, self._font, pen.theme.ink)
            x += width + pen.px(20)

    def _cluster_key(self, x: int, style: int) -> Item:
        place = np.array([[x + self._pen.px(16), self._top + self._height / 2]])
        return Marks(self._glyphs.of(int(marks.code(marks.CORE, style))), place)

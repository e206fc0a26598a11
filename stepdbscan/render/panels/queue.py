"""The waiting points; where there is no queue, or the run is over, the clusters and their sizes."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import CENTRE, Item, Pen
from stepdbscan.render.layout import SideColumn
from stepdbscan.render.panels.key import ClusterKey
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
        row = self._rect._replace(top=self._top, bottom=self._top + self._height)
        self._key = ClusterKey(pen, row, view, "cluster_size")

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
        sizes = self._view.state(frame).sizes
        yield self._heading("clusters", int(np.count_nonzero(sizes)))
        yield from self._key(frame)

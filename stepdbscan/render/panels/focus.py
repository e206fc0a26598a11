"""What a moment points out: a ball with its spokes, ringed points, a chain."""

from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np

from stepdbscan.arrays import Floats, Ints
from stepdbscan.render import marks
from stepdbscan.render.geometry import polygon, segments
from stepdbscan.render.items import Item, Marks, Pen, Shape
from stepdbscan.render.panels.badges import Badge, badges
from stepdbscan.render.surface import Ink
from stepdbscan.render.view import View
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.narrator import point_name
from stepdbscan.story.shots import Frame, Moment

MOST_SPOKES, MOST_BADGES = 60, 4


class Focus:
    def __init__(
        self, pen: Pen, viewport: Viewport, view: View, radius: float, named: Collection[int]
    ) -> None:
        """`named` are the points whose names are always shown."""
        self._pen, self._viewport, self._view = pen, viewport, view
        self._radius, self._named = radius, named
        self._ring_radius = max(1.5 * radius, 8 * pen.unit)
        self._halo_radius = self._ring_radius + pen.px(1 if named else 5)
        self._ring = marks.ring(self._ring_radius, pen.theme.ink, 3 * pen.unit)
        self._halo = marks.ring(self._halo_radius, pen.theme.ink, 4.5 * pen.unit)
        self._items = lru_cache(2)(lambda moment: list(self._draw(moment)))

    def __call__(self, frame: Frame) -> list[Item]:
        return self._items(self._view.moment(frame))

    def _draw(self, moment: Moment) -> Iterator[Item]:
        places, rect = self._viewport.places, self._viewport.rect
        if len(moment.chain) > 1:
            yield from self._chain(np.array(moment.chain))
        if moment.focus is not None:
            yield from self._ball(moment.focus, moment)
        for point in moment.marked:
            yield Marks(self._halo, places[[point]], rect)
        yield from badges(self._pen, rect, list(self._badges(moment)))

    def _badges(self, moment: Moment) -> Iterator[Badge]:
        clearances = {} if moment.focus is None else {moment.focus: self._height(moment.focus)}
        if len(moment.marked) <= MOST_BADGES and not moment.hurried:
            clearances |= dict.fromkeys(moment.marked, self._halo_radius + self._pen.px(4))
        for point, clearance in clearances.items():
            if point not in self._named:
                x, y = self._viewport.places[point].tolist()
                yield point_name(self._view.trace, self._view.words, point), x, y, clearance

    def _height(self, point: int) -> float:
        """How far the neighbourhood reaches above the point, within reason."""
        viewport = self._viewport
        outlines = viewport.balls(point) or [
            viewport.places[self._view.trace.space.neighbours(point)]
        ]
        height = viewport.places[point, 1] - outlines[0][:, 1].min()
        return float(max(min(height, self._pen.px(130)), self._ring_radius))

    def _ball(self, point: int, moment: Moment) -> Iterator[Item]:
        viewport, pen = self._viewport, self._pen
        if moment.growth == 1:
            yield from self._spokes(point, moment)
        for outline in viewport.balls(point, moment.growth) if moment.growth else ():
            yield Shape(polygon(outline), Ink(None, pen.theme.ink, 3.2 * pen.unit), viewport.rect)
        yield Marks(self._ring, viewport.places[[point]], viewport.rect)

    def _spokes(self, point: int, moment: Moment) -> Iterator[Item]:
        pen, trace = self._pen, self._view.trace
        near = trace.space.neighbours(point)
        # While cores are being linked, a spoke to any other point would pass for a link.
        near = near[trace.structure.core[near]] if moment.linking else near
        near = near[:: len(near) // MOST_SPOKES + 1]
        lines = self._trimmed(np.column_stack([np.full(len(near), point), near]), self._ring_radius)
        if len(lines):
            width = min(2.4 * pen.unit, 0.17 * self._radius + 0.4 * pen.unit)
            yield Shape(segments(lines), Ink(None, pen.theme.ink, width, 0.8), self._viewport.rect)

    def _trimmed(self, ends: Ints, start: float) -> Floats:
        """Lines that stop short of the marks at both ends, so that those stay readable."""
        lines, stop = self._viewport.lines(ends), 1.1 * self._radius
        along = lines[:, 1] - lines[:, 0]
        lengths = np.hypot(along[:, 0], along[:, 1])
        long = lengths > start + stop
        directions = along[long] / lengths[long, None]
        trimmed: Floats = lines[long] + directions[:, None] * np.array([[start], [-stop]])
        return trimmed

    def _chain(self, chain: Ints) -> Iterator[Item]:
        pen, viewport = self._pen, self._viewport
        ends = np.column_stack([chain[:-1], chain[1:]])
        trimmed = self._trimmed(ends, 1.1 * self._radius)
        # Among small, crowded marks one unbroken line reads better than short pieces.
        lines = trimmed if len(trimmed) == len(ends) else viewport.lines(ends)
        yield Shape(segments(lines), Ink(None, pen.theme.ink, 5 * pen.unit), viewport.rect)
        yield Marks(self._ring, viewport.places[chain[[0, -1]]], viewport.rect)

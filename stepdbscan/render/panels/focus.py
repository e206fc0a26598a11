"""What a moment points out: a ball with its spokes, ringed points, a chain."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from stepdbscan.arrays import Floats, Ints
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, polygon, segments
from stepdbscan.render.items import CENTRE, Item, Marks, Pen, Shape
from stepdbscan.render.surface import Ink
from stepdbscan.render.view import View
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.narrator import point_name
from stepdbscan.story.shots import Frame, Moment

MOST_SPOKES = 60


class Focus:
    def __init__(
        self, pen: Pen, viewport: Viewport, view: View, radius: float, named: bool
    ) -> None:
        self._pen, self._viewport, self._view = pen, viewport, view
        self._radius, self._named = radius, named
        self._ring_radius = max(1.5 * radius, 8 * pen.unit)
        self._ring = marks.ring(self._ring_radius, pen.theme.ink, 3 * pen.unit)
        self._halo = marks.ring(
            self._ring_radius + pen.px(1 if named else 7), pen.theme.ink, 4.5 * pen.unit
        )
        self._items = lru_cache(2)(lambda moment: list(self._draw(moment)))

    def __call__(self, frame: Frame) -> list[Item]:
        return self._items(self._view.moment(frame))

    def _draw(self, moment: Moment) -> Iterator[Item]:
        places, rect = self._viewport.places, self._viewport.rect
        if len(moment.chain) > 1:
            yield from self._chain(np.array(moment.chain))
        if moment.focus is not None:
            yield from self._ball(moment.focus, moment.growth)
        for point in moment.marked:
            yield Marks(self._halo, places[[point]], rect)
        if len(moment.marked) <= 3 and moment.focus is None and not self._named:
            for point in moment.marked:
                yield from self._badge(point, self._ring_radius + self._pen.px(9))

    def _ball(self, point: int, growth: float) -> Iterator[Item]:
        viewport, pen = self._viewport, self._pen
        balls = [
            Shape(polygon(outline), Ink(None, pen.theme.ink, 3.2 * pen.unit), viewport.rect)
            for outline in (viewport.balls(point, growth) if growth else [])
        ]
        spokes = list(self._spokes(point)) if growth == 1 else []
        yield from spokes + balls
        yield Marks(self._ring, viewport.places[[point]], viewport.rect)
        if not self._named:
            # The badge stands clear of the whole neighbourhood, and stays put while the ball grows.
            tops = [outline[:, 1].min() for outline in viewport.balls(point)]
            top = min(tops or [item.rect.top for item in spokes], default=np.inf)
            height = min(viewport.places[point, 1] - top, pen.px(130))
            yield from self._badge(point, max(self._ring_radius, height))

    def _spokes(self, point: int) -> Iterator[Item]:
        near = self._view.trace.space.neighbours(point)
        near = near[:: len(near) // MOST_SPOKES + 1]
        lines = self._trimmed(np.column_stack([np.full(len(near), point), near]), self._ring_radius)
        if len(lines):
            width = min(2.4 * self._pen.unit, 0.17 * self._radius + 0.4 * self._pen.unit)
            yield Shape(
                segments(lines), Ink(None, self._pen.theme.ink, width, 0.8), self._viewport.rect
            )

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
        # Among small, crowded marks one unbroken line reads better than arrows.
        lines = trimmed if len(trimmed) == len(ends) else viewport.lines(ends)
        yield Shape(segments(lines), Ink(None, pen.theme.ink, 5 * pen.unit), viewport.rect)
        yield Marks(self._ring, viewport.places[chain[[0, -1]]], viewport.rect)

    def _badge(self, point: int, clearance: float) -> Iterator[Item]:
        """The point's name on a plate above it, or below where the plot ends."""
        pen, rect, font = self._pen, self._viewport.rect, self._pen.font(bold=True)
        name = point_name(self._view.trace, self._view.words, point)
        half, height = min(pen.fonts.width(name, font), pen.px(360)) / 2 + pen.px(9), pen.px(40)
        x, y = self._viewport.places[point].tolist()
        top = y - clearance - pen.px(7) - height
        top = min(y + clearance + pen.px(7), rect.bottom - height) if top < rect.top else top
        x = min(max(x, rect.left + half), rect.right - half)
        yield pen.box(
            Rect.around(x - half, top, x + half, top + height), Ink(pen.theme.ink), pen.px(8)
        )
        yield pen.text(
            x, top + height / 2 + 0.38 * font.size, name, font, pen.theme.paper, pen.px(360), CENTRE
        )

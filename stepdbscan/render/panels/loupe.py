"""A close-up of the current neighbourhood, where the ball is too small to see into."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from stepdbscan.arrays import Floats
from stepdbscan.render import marks
from stepdbscan.render.cloud import Cloud
from stepdbscan.render.geometry import Rect, polygon, segments
from stepdbscan.render.items import Item, Marks, Pen, Shape
from stepdbscan.render.surface import Ink
from stepdbscan.render.view import View
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.shots import Frame, Moment

SMALL_BALL, RADIUS, BALL_SHARE, MOST_POINTS = 30, 140, 0.7, 1500


def _ball(viewport: Viewport, point: int) -> Floats:
    ball: Floats = viewport.balls(point)[0] - viewport.places[point]
    return np.asarray(ball - ball.mean(axis=0))


def has_room(pen: Pen, viewport: Viewport) -> bool:
    return bool(viewport.metric) and min(viewport.rect.width, viewport.rect.height) > pen.px(
        4.5 * RADIUS
    )


class Loupe:
    """It reads the cloud's marks, so it must come after the panel that sets them."""

    def __init__(self, pen: Pen, cloud: Cloud, view: View) -> None:
        self._pen, self._cloud, self._view, self._radius = pen, cloud, view, pen.px(RADIUS)
        self._corners = self._emptiest_corners()
        self._glyphs = lru_cache(None)(
            lambda size: marks.Glyphs(size * pen.unit, pen.theme, pen.unit)
        )
        self._items = lru_cache(2)(lambda moment: list(self._draw(moment)))

    def __call__(self, frame: Frame) -> list[Item]:
        return self._items(self._view.moment(frame))

    def _emptiest_corners(self) -> list[Floats]:
        left, top, right, bottom = Rect.around(*self._cloud.rect, -self._radius - self._pen.px(12))
        corners = [np.array([x + 0.5, y + 0.5]) for y in (top, bottom) for x in (right, left)]
        places = self._cloud.viewport.places
        return sorted(corners, key=lambda c: int((np.hypot(*(places - c).T) < self._radius).sum()))

    def _draw(self, moment: Moment) -> Iterator[Item]:
        if moment.focus is None or moment.hurried:
            return
        pen, place = self._pen, self._cloud.viewport.places[moment.focus]
        ball = _ball(self._cloud.viewport, moment.focus)
        # Two ringed points need more room than one.
        if not 0 < np.abs(ball).max() < pen.px(SMALL_BALL * (2 if moment.marked else 1)):
            return
        centre = next(c for c in self._corners if np.hypot(*(c - place)) > 1.6 * self._radius)
        zoom = BALL_SHARE * self._radius / np.abs(ball).max()
        toward = (place - centre) / np.hypot(*(place - centre))
        leader = [
            centre + toward * self._radius,
            place - toward * (self._radius / zoom + pen.px(6)),
        ]
        yield Shape(segments(np.array([leader])), Ink(None, pen.theme.muted, 2 * pen.unit))
        lens = centre + self._radius * np.asarray(marks.CIRCLE.vertices)[:-1]
        yield Shape(polygon(lens), Ink(pen.theme.paper, pen.theme.muted, 3 * pen.unit))
        yield from self._contents(moment.focus, moment, centre, zoom)

    def _contents(self, point: int, moment: Moment, centre: Floats, zoom: float) -> Iterator[Item]:
        pen, viewport, ink = self._pen, self._cloud.viewport, self._pen.theme.ink
        offsets = (viewport.plane.xy - viewport.plane.xy[point]) * viewport.scale * zoom
        seen = np.flatnonzero(np.hypot(*offsets.T) < self._radius - pen.px(12))
        seen = np.union1d(seen[:: len(seen) // MOST_POINTS + 1], [point])
        glyphs = self._glyphs(round(np.clip(52 / len(seen) ** 0.5, 2, 11)))
        places = np.floor(centre + offsets[seen]) + 0.5
        if moment.growth == 1 and len(near := self._view.trace.space.neighbours(point)) < 80:
            spokes = centre + np.stack([0 * offsets[near], offsets[near]], axis=1)
            yield Shape(segments(spokes), Ink(None, pen.theme.faint, 1.6 * pen.unit))
        if moment.growth:
            yield Shape(
                polygon(centre + moment.growth * zoom * _ball(viewport, point)),
                Ink(None, ink, 3.2 * pen.unit),
            )
        codes = self._cloud.snapshot.marks[seen]
        for code in np.unique(codes).tolist():
            yield Marks(glyphs.of(code), places[codes == code])
        ringed = places[np.isin(seen, (point, *moment.marked))]
        yield Marks(marks.ring(1.5 * glyphs.radius + pen.px(2), ink, 3 * pen.unit), ringed)

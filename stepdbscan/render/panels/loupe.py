"""A close-up of the current neighbourhood, where the ball is too small to see into."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, polygon, segments
from stepdbscan.render.items import DrawingKit, Item, Marks, Shape
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.frames import Ball, Moment

SMALL_BALL, RADIUS = 30, 140
"""A ball with a radius under SMALL_BALL gets a loupe of RADIUS, in design pixels."""
BALL_SHARE = 0.75
"""The magnified ball's radius, as a share of the loupe's."""
MOST_POINTS = 1500
"""The points in the loupe are thinned to about this many."""


def _ball(viewport: Viewport, point: int) -> Floats:
    ball: Floats = viewport.balls(point)[0] - viewport.places[point]
    return np.asarray(ball - ball.mean(axis=0))


def has_room(kit: DrawingKit, viewport: Viewport) -> bool:
    """Whether the plot has balls, and is large enough that a loupe would not hide much of it."""
    return bool(viewport.metric) and min(viewport.rect.width, viewport.rect.height) > kit.px(
        4.5 * RADIUS
    )


class Glass(NamedTuple):
    """Where the loupe lies in one frame, in pixels, and the points that it shows."""

    centre: Floats
    radius: float
    zoom: float
    points: Ints
    places: Floats


class Loupe:
    """A magnifying glass that a plot shows in its emptiest corner."""

    def __init__(self, kit: DrawingKit, viewport: Viewport, furniture: Sequence[Item]) -> None:
        """It keeps clear of `furniture`, such as the scale bar."""
        self._kit, self._viewport, self._radius = kit, viewport, kit.px(RADIUS)
        taken = [item.rect for item in furniture]
        self._corners = [
            corner
            for corner in self._emptiest_corners()
            if not Rect.holding(corner[None], self._radius).meets(taken)
        ]
        self._glyphs = lru_cache(None)(
            lambda size: marks.Glyphs(size * kit.unit, kit.theme, kit.unit)
        )

    def _emptiest_corners(self) -> list[Floats]:
        left, top, right, bottom = Rect.around(
            *self._viewport.to_scale, -self._radius - self._kit.px(12)
        )
        corners = [np.array([x + 0.5, y + 0.5]) for y in (top, bottom) for x in (right, left)]
        places = self._viewport.places
        return sorted(corners, key=lambda c: int((np.hypot(*(places - c).T) < self._radius).sum()))

    def glass(self, moment: Moment) -> Glass | None:
        """Where the loupe lies and what it shows, or None if the moment needs no close-up."""
        if moment.ball is None or moment.hurried or moment.arrivals or moment.ball.growth < 1:
            return None
        kit, point = self._kit, moment.ball.point
        if point in self._viewport.pinned:
            return None
        ball = _ball(self._viewport, point)
        # Two ringed points need more room than one.
        if not 0 < np.abs(ball).max() < kit.px(SMALL_BALL * (2 if moment.marked else 1)):
            return None
        subject = self._viewport.places[[point, *moment.pointed_out]]
        free = (c for c in self._corners if np.hypot(*(subject - c).T).min() > 1.6 * self._radius)
        if (centre := next(free, None)) is None:
            return None
        zoom = BALL_SHARE * self._radius / np.abs(ball).max()
        offsets = self._offsets(point, zoom)
        seen = np.flatnonzero(np.hypot(*offsets.T) < self._radius - kit.px(12))
        seen = np.union1d(seen[:: len(seen) // MOST_POINTS + 1], [point])
        return Glass(centre, self._radius, zoom, seen, np.floor(centre + offsets[seen]) + 0.5)

    def _offsets(self, point: int, zoom: float, rows: list[int] | slice = slice(None)) -> Floats:
        xy = self._viewport.plane.xy
        offsets: Floats = (xy[rows] - xy[point]) * self._viewport.scale * zoom
        return offsets

    def items(self, context: OverlayContext) -> Iterator[Item]:
        ball, glass = context.moment.ball, self.glass(context.moment)
        if ball is None or glass is None:
            return
        kit, place = self._kit, self._viewport.places[ball.point]
        centre, zoom = glass.centre, glass.zoom
        toward = (place - centre) / np.hypot(*(place - centre))
        leader = [
            centre + toward * self._radius,
            place - toward * (self._radius / zoom + kit.px(6)),
        ]
        yield Shape(segments(np.array([leader])), Ink(None, kit.theme.muted, 2 * kit.unit))
        lens = centre + self._radius * np.asarray(marks.CIRCLE.vertices)[:-1]
        yield Shape(polygon(lens), Ink(kit.theme.paper, kit.theme.muted, 3 * kit.unit))
        yield from self._contents(ball, context, glass)

    def _contents(self, ball: Ball, context: OverlayContext, glass: Glass) -> Iterator[Item]:
        point, (centre, _, zoom, seen, places) = ball.point, glass
        kit, viewport, ink = self._kit, self._viewport, self._kit.theme.ink
        glyphs = self._glyphs(round(np.clip(52 / len(seen) ** 0.5, 2, 11)))
        if ball.spokes:
            offsets = self._offsets(point, zoom, list(ball.spokes))
            spokes = centre + np.stack([0 * offsets, offsets], axis=1)
            yield Shape(segments(spokes), Ink(None, kit.theme.faint, 1.6 * kit.unit))
        if ball.growth:
            yield Shape(
                polygon(centre + ball.growth * zoom * _ball(viewport, point)),
                Ink(None, ink, 3.2 * kit.unit),
            )
        codes = context.snapshot.marks[seen]
        for code in np.unique(codes).tolist():
            yield Marks(glyphs.of(code), places[codes == code])
        ringed = places[np.isin(seen, (point, *context.moment.marked))]
        yield Marks(marks.ring(1.5 * glyphs.radius + kit.px(2), ink, 3 * kit.unit), ringed)

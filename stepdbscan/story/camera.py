"""Where the camera must stand for a neighbourhood to be seen, and how it gets there."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.space.plane import Plane, Window
from stepdbscan.space.true_distances import at_distances, round_point
from stepdbscan.story.frames import Camera, Centre, Moment, shifted

LEGIBLE, CLOSE = 0.27, 0.5
"""A ball's height, as a share of the plot's: the least that can be read, and that of a close-up."""
SPECK = 0.05
"""A ball under this share of the plot's height is smaller than a ring, which then shows nothing."""
NEAR_ENOUGH = 0.2
"""The camera stays if the point is within this share of the view's height from its middle."""
SPANS, REACH = (0.85, 2.2), 1.5
"""In a view centred on a point: the least and the greatest span, as multiples of the ball's radius,
and the distance that is in sight all round, as a multiple of the span."""


def _camera(middle: Floats, zoom: float) -> Camera:
    return Camera(float(middle[0]), float(middle[1]), zoom)


class CameraPlanner:
    """Measures the picture for directors, and picks a camera that makes a ball legible."""

    def __init__(self, plane: Plane, balls: Neighbourhoods | None, aspect: float) -> None:
        """`aspect` is the plot's width over its height."""
        self._plane, self._balls = plane, balls
        self._units = np.array([1, plane.stretch])
        low, high = plane.extent(balls.eps if balls else None)
        width, height = (high - low) * self._units
        self.height = float(max(height, width / aspect))
        self._aspect = aspect
        self.draws_balls = plane.metric is not None
        self.centres = bool(balls) and not self.draws_balls
        """Whether a ball is shown by moving the points to their true distances from its centre."""
        self._unit = balls.eps if balls else 1.0
        self._home = _camera((low + high) / 2, 1)

    def offsets(self, point: int, others: list[int]) -> Floats:
        """Where the others are drawn, from the point, at equal scales."""
        offsets: Floats = (self._plane.xy[others] - self._plane.xy[point]) * self._units
        return offsets

    def in_ball(self, point: int, others: list[int]) -> Floats:
        """Where these neighbours are drawn while they are counted, in radii of the ball."""
        if not (self.centres and (balls := self._balls)):
            return self.offsets(point, others) / (self.radius(point) or 1)
        near = balls.neighbours(point)
        offsets = at_distances(*round_point(balls, self._plane, point, balls.eps, near))
        return offsets[np.searchsorted(near, others)]

    def centred_on(self, point: int, size: float = 1, others: Sequence[int] = ()) -> Camera:
        """The view of true distances for a ball of this size. It draws back for `others`.

        Balls of like sizes share one scale, so that they can be compared.
        """
        size, spans = size or 1, self._spans(point, others)
        wanted = spans[spans <= SPANS[1] * size].max(initial=1)
        span = float(np.clip(wanted, SPANS[0] * size, SPANS[1] * size))
        return self._home._replace(centre=Centre(point, size, span))

    def _spans(self, point: int, others: Sequence[int]) -> Floats:
        """For each of the others, the span at which the view centred on `point` just shows it."""
        assert self._balls
        gaps = self._balls.distances(np.array([point]), np.array(others, dtype=np.intp))
        return gaps / self._unit / REACH

    def centred(self, moment: Moment) -> Moment:
        """A still moment, in the view of true distances if its ball needs that.

        A ball with no spokes of its own is not being counted, and gives way to any point that is
        too far to be seen with it.
        """
        if not (self.centres and (ball := moment.ball)):
            return moment
        others = [*moment.marked, *(end for arrow in moment.arrows for end in arrow[:2])]
        too_far = self._spans(ball.point, others) > SPANS[1] * (ball.size or 1)
        if too_far.any() and set(ball.spokes) <= set(others) - {ball.point}:
            return moment
        return replace(moment, camera=self.centred_on(ball.point, ball.size, others))

    def radius(self, point: int) -> float:
        """The drawn radius of a point's ball or, where no ball is drawn, of its neighbours."""
        plane, space = self._plane, self._balls
        if not space:
            return self.height / 16
        if plane.metric and not len(plane.metric.landmarks()):
            ball = plane.metric.outline(plane.xy[point], space.eps) * self._units
            return float(np.ptp(ball[:, 0 if plane.kind == "line" else 1])) / 2
        near = space.neighbours(point)[:500].tolist()
        return float(np.abs(self.offsets(point, near)).max()) or self.height / 16

    def on(self, point: int, now: Camera | None) -> Camera | None:
        """The camera for a close-up of a point, or None for the whole picture. It stays `now` if
        that will do.
        """
        if self.centres and self._balls:
            return self.centred_on(point, self._balls.eps / self._unit)
        return self.above(point, now)

    def above(self, point: int, now: Camera | None) -> Camera | None:
        """As `on`, but the points keep their places in the plane."""
        share = 2 * self.radius(point) / (self.height or 1)
        if not 1e-12 < share < LEGIBLE:
            return None
        wanted = _camera(self._plane.xy[point], CLOSE / share)
        if (
            now
            and 0.7 < now.zoom / wanted.zoom < 1.3
            and self._gap(now, wanted) * now.zoom < NEAR_ENOUGH
        ):
            return now
        return wanted

    def around(self, points: list[int]) -> Camera | None:
        """The camera that shows these points and their balls, or None for the whole picture."""
        xy = self._plane.xy[points]
        width, height = np.ptp(xy, axis=0) * self._units + 2.6 * self.radius(points[0])
        zoom = self.height / (max(height, width / self._aspect) or self.height or 1)
        return _camera((xy.min(axis=0) + xy.max(axis=0)) / 2, zoom) if zoom > 1.6 else None

    def is_a_speck(self, point: int) -> bool:
        """Whether the point's neighbourhood is too small to be seen in the whole picture."""
        return 2 * self.radius(point) < SPECK * self.height

    def window(self, points: list[int]) -> Window:
        """The part of the plane that holds these points, with a ball's room round each."""
        xy, margin = self._plane.xy[points], 1.25 * (self.radius(points[0]) or 1) / self._units
        return xy.min(axis=0) - margin, xy.max(axis=0) + margin

    def at(self, eps: float) -> "CameraPlanner":
        """For balls of another radius, in the same picture."""
        planner = copy.copy(self)
        planner._balls = self._balls and self._balls.at(eps)
        return planner

    def _gap(self, a: Camera, b: Camera) -> float:
        """The distance between two cameras, in heights of the whole picture."""
        return math.hypot(a.x - b.x, (a.y - b.y) * self._units[1]) / self.height

    def between(self, start: Camera | None, end: Camera | None, share: float) -> Camera:
        """It zooms at an even rate about a fixed spot, and draws back to cross a long way."""
        if shift := shifted(start, end, share):
            return shift
        a, b = start or self._home, end or self._home
        first, last = 1 / a.zoom, 1 / b.zoom
        width = first * (last / first) ** share
        way = (width - first) / (last - first) if abs(math.log(last / first)) > 0.4 else share
        width += max(min(self._gap(a, b), 1) - (first + last) / 2, 0) * math.sin(math.pi * way)
        return Camera(a.x + way * (b.x - a.x), a.y + way * (b.y - a.y), 1 / width, gliding=True)

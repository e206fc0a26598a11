"""Where the camera must stand for a neighbourhood to be seen, and how it gets there."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.space.plane import Plane, Window
from stepdbscan.space.true_distances import at_distances, round_point
from stepdbscan.story.frames import Camera, Centre, Moment, shifted

LEGIBLE, CLOSE = 0.28, 0.5
"""A ball's height, as a share of the plot's: the least that can be read, and that of a close-up."""
MAP, WIDER = 0.22, 1.3
"""The share of a close-up's width that the small map takes, and how much wider than high the view
of one ball must be for the map to clear it."""
NARROWEST = 0.95
"""The least width of a plot over its height that is allowed for."""
WORTH_A_MOVE = 1.3
"""The least zoom for which the camera moves in on several points."""
SPECK = 0.05
"""A ball under this share of the plot's height is smaller than a ring, which then shows nothing."""
NEAR_ENOUGH = 0.15
"""The camera stays if the point is within this share of the view's height from its middle."""
SPANS, REACH = (0.85, 2.2), 1.5
"""In a view centred on a point: the least and the greatest span, as multiples of the ball's radius,
and the distance that is in sight all round, as a multiple of the span."""


class CameraPlanner:
    """Measures the picture for directors, and picks a camera that makes a ball legible."""

    def __init__(
        self, plane: Plane, balls: Neighbourhoods | None, aspect: float, has_eps: bool = True
    ) -> None:
        """`aspect` is the plot's width over its height. Only with `has_eps` does the whole picture
        leave room for the outermost balls.
        """
        self._plane, self._balls = plane, balls
        self._units = np.array([1, plane.stretch])
        low, high = self._extent = plane.extent(balls.eps if balls and has_eps else None)
        width, height = (high - low) * self._units
        self.height = float(max(height, width / aspect))
        self._aspect = aspect
        self.draws_balls = plane.metric is not None
        self.centres = bool(balls) and not self.draws_balls
        """Whether a ball is shown by moving the points to their true distances from its centre."""
        self._unit = balls.eps if balls else 1.0
        self._home = Camera(float(low[0] + high[0]) / 2, float(low[1] + high[1]) / 2, 1)

    @property
    def is_cropped(self) -> bool:
        return self._plane.window is not None

    def shows(self, points: Ints | int) -> Bools:
        """Whether each of these points lies in the window, if one was chosen."""
        xy, (low, high) = self._plane.xy[points], self._plane.window or (-np.inf, np.inf)
        return np.asarray(((low <= xy) & (xy <= high)).all(axis=-1))

    def in_window(self, points: Ints) -> Ints:
        """Those of the points that the whole picture shows or, if it shows none, all of them."""
        return points[shown] if (shown := self.shows(points)).any() else points

    def holds(self, moment: Moment, points: Sequence[int]) -> bool:
        """Whether these points are sure to be in view in a moment."""
        if not (camera := moment.camera):
            return bool(self.shows(np.array(points, dtype=np.intp)).all())
        if camera.centre:
            return bool((self._spans(camera.centre.point, points) <= camera.centre.span).all())
        gaps = np.abs(self._plane.xy[list(points)] - camera[:2])
        # The small map takes a corner, so only the middle of the view is counted on.
        return bool(camera.span) and bool((gaps <= 0.3 * np.array(camera.span)).all())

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
        others = moment.pointed_out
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

    def _reach(self, point: int) -> Floats:
        """How far a point's neighbourhood reaches across and up, in the plane's units."""
        plane, space = self._plane, self._balls
        if space and plane.metric and plane.kind == "flat" and not len(plane.metric.landmarks()):
            outline = plane.metric.outline(plane.xy[point], space.eps)
            return np.asarray(np.abs(outline - plane.xy[point]).max(axis=0))
        return np.asarray(self.radius(point) / self._units)

    def _showing(self, middle: Floats, span: Floats) -> Camera:
        width, height = span * self._units
        zoom = (self.height or 1) / max(height, width / self._aspect)
        x, y, across, down = np.r_[middle, span].tolist()
        return Camera(x, y, float(zoom), span=(across, down))

    def _beside_map(self, window: Window) -> Camera:
        """The camera that shows a window to the right of the small map."""
        low, high = window
        span = (high - low) / (1 - MAP, 1)
        return self._showing((low + high - span * (MAP, 0)) / 2, span)

    def _is_in_view(self, low: Floats, high: Floats) -> bool:
        """Whether the whole picture holds this part of the plane."""
        slack, sides = 1e-3 * self.height / self._units, slice(1 + (self._plane.kind != "line"))
        inside = (low >= self._extent[0] - slack) & (high <= self._extent[1] + slack)
        return bool(inside[sides].all())

    def _is_whole(self, point: int) -> bool:
        """Whether the whole picture holds the point's ball or, with none drawn, the point."""
        metric, at = self._plane.metric, self._plane.xy[point]
        has_rim = self._balls and metric and not len(metric.landmarks())
        reach = self._reach(point) if has_rim else 0
        return self._is_in_view(at - reach, at + reach)

    def is_legible(self, point: int, camera: Camera | None) -> bool:
        """Whether a point's ball is large enough to count in, under this camera."""
        height = self.height
        if camera and camera.span:
            height = float((self._units * camera.span / (NARROWEST, 1)).max())
        return not self.centres and 2 * self.radius(point) >= LEGIBLE * height

    def on(self, point: int, now: Camera | None) -> Camera | None:
        """The camera under which a point's ball is whole and legible, or None if the whole picture
        will do. It stays `now` if that will do.
        """
        if self.centres and self._balls:
            return self.centred_on(point, self._balls.eps / self._unit)
        return self.above(point, now)

    def above(self, point: int, now: Camera | None) -> Camera | None:
        """As `on`, but the points keep their places in the plane."""
        share = 2 * self.radius(point) / (self.height or 1)
        if share < 1e-12 or (share >= LEGIBLE and self._is_whole(point)):
            return None
        if share > CLOSE:
            # A ball that is large already is only brought into view.
            return self._beside_map(self.window([point]))
        wanted = self._showing(self._plane.xy[point], 2 * self._reach(point) / CLOSE * (WIDER, 1))
        if (
            now
            and 0.8 < now.zoom / wanted.zoom < 1.1
            and self._gap(now, wanted) * now.zoom < NEAR_ENOUGH
        ):
            return now
        return wanted

    def framed(self, moment: Moment, now: Camera | None = None) -> Moment:
        """The moment, under a camera that shows its ball with whatever else it points out."""
        ball = moment.ball
        if self.centres or not ball or not ball.growth * ball.size:
            return self.centred(moment)
        planner = self.at(self._unit * ball.size) if ball.size != 1 else self
        others = [*ball.spokes, *moment.pointed_out]
        if (np.abs(self.offsets(ball.point, others)) > 1.2 * planner.radius(ball.point)).any():
            return replace(moment, camera=planner.around([ball.point, *others]))
        return replace(moment, camera=planner.on(ball.point, now))

    def around(self, points: list[int]) -> Camera | None:
        """The camera that shows these points and their balls, or None for the whole picture."""
        camera = self._beside_map(self.window(points))
        xy = self._plane.xy[points]
        outermost = [points[i] for i in (*xy.argmin(axis=0), *xy.argmax(axis=0))]
        stays = camera.zoom < WORTH_A_MOVE and all(map(self._is_whole, outermost))
        return None if stays else camera

    def everything(self) -> Camera | None:
        """The camera that shows all the points, which under a window the whole picture does not."""
        xy = self._plane.xy
        outermost = [*np.nanargmin(xy, axis=0).tolist(), *np.nanargmax(xy, axis=0).tolist()]
        return self.around(outermost) if self.is_cropped else None

    def share(self, points: list[int]) -> float:
        """How far these points spread, as a share of the whole picture's height."""
        sides = np.ptp(self._plane.xy[points], axis=0) * self._units
        return float(sides[0] if self._plane.kind == "line" else sides.max()) / (self.height or 1)

    def is_a_speck(self, point: int) -> bool:
        """Whether the point's neighbourhood is too small to be seen in the whole picture."""
        return 2 * self.radius(point) < SPECK * self.height

    def window(self, points: list[int]) -> Window:
        """The part of the plane that holds these points, with a ball's room round each."""
        xy, reach = self._plane.xy[points], self._reach(points[0])
        margin = 1.25 * (reach if reach.all() else 1 / self._units)
        return xy.min(axis=0) - margin, xy.max(axis=0) + margin

    def at(self, eps: float) -> "CameraPlanner":
        """For balls of another radius, in the same picture."""
        planner = copy.copy(self)
        planner._balls = self._balls and self._balls.at(eps)
        # A picture whose balls vary in size may leave no room for them round the data.
        planner._extent = self._plane.extent(None)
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
        camera = Camera(a.x + way * (b.x - a.x), a.y + way * (b.y - a.y), 1 / width, gliding=True)
        spans = [np.multiply(each.span, each.zoom * width) for each in (a, b) if each.span]
        if not spans:
            return camera
        across, down = (spans[0] + share * (spans[-1] - spans[0])).tolist()
        fitted = bool(a.span) * (1 - share) + bool(b.span) * share
        return camera._replace(span=(across, down), fitted=fitted)

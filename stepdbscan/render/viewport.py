"""From data coordinates to pixels, at equal scales, as the camera sees them."""

import copy
import math

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.render.geometry import Rect
from stepdbscan.space.plane import Plane, Window
from stepdbscan.story.frames import Camera

FAR = 1e5
"""Pixel coordinates are clipped to this, so that the rasteriser does not overflow."""
WINDOW_SHARE, LEAST_ZOOM = 0.85, 1.3
"""The share of the plot that a visited window fills, and the least zoom that is worth a move."""
LANES = 0.34
"""How far the points of one column may spread from their line, as a share of the plot's height."""


def _overflows(plane: Plane) -> Bools:
    """Whether far points lie past the bulk's left and top, and past its right and bottom."""
    (low, high), far = plane.bounds, plane.xy[plane.far]
    x, y = far.T
    return np.asarray(np.any([[x < low[0], y > high[1]], [x > high[0], y < low[1]]], axis=2))


class Viewport:
    """Where the plane falls in a plot's rectangle. `places` has each point's pixel."""

    def __init__(
        self,
        plane: Plane,
        rect: Rect,
        eps: float | None,
        room_for: float | None,
        pad: float,
        strip: int = 0,
    ) -> None:
        """With `eps` None there are no balls.

        The limits leave room for balls of radius `room_for`, and `pad` pixels for marks. Far
        points are pinned in strips along the edges, which are `strip` pixels wide.
        """
        self.plane, self.rect = plane, rect
        self.metric, self.eps = plane.metric if eps else None, eps or 0.0
        aspect, sides = np.array([1, plane.stretch]), np.array([rect.width, rect.height])
        self._strip = min(strip, min(rect.width, rect.height) // 5)
        # Room is left at both ends, so that the middle of the plot is that of the bulk.
        sides = sides - 2 * self._strip * _overflows(plane).any(axis=0)
        low, high = plane.extent(room_for)
        self._centre: Floats = (low + high) / 2
        # The balls need room, and so do the marks; whichever needs more decides.
        spans = np.array([high - low, plane.bounds[1] - plane.bounds[0]])
        rooms = np.maximum(
            [
                sides - pad * (0.6 if (plane.room or room_for) and plane.metric else 2),
                sides - 2 * pad,
            ],
            8,
        )
        scale = 1 / ((spans * aspect / rooms).max() or 1 / rooms.min())
        self._middle = np.array([rect.left + rect.right, rect.top + rect.bottom]) / 2
        self.spare: Floats = sides - (spans * aspect * scale + sides - rooms).max(axis=0)
        """The pixels across and down that the data does not need."""
        self.zoom = 1.0
        self._aim(self._centre, np.array([scale, -scale * plane.stretch]))
        self._pin_far_points()

    def _aim(self, centre: Floats, scale: Floats) -> None:
        self._centre, self.scale = centre, scale
        self.turn: float = (self.plane.period or 0) * scale[0]
        """The pixels once round the world, on a map; otherwise 0."""
        # Agg centres marks on pixels; lines and balls must agree with them.
        self.centres: Floats = np.floor(self.to_pixels(np.nan_to_num(self.plane.xy))) + 0.5
        """Where each point truly lies, and so where its ball is centred."""
        self.places: Floats = self.centres
        """Where each mark is drawn, which may be across the line or at the plot's edge."""
        if self.plane.kind == "line":
            lanes = np.round(self.plane.lanes * LANES * self.rect.height)
            self.places = self.centres + np.outer(lanes, (0, 1))
        self.to_scale = self.rect
        """The part of the plot that is not a strip for far points."""
        self.pinned: Ints = np.empty(0, dtype=np.intp)
        self.rigid_ball = self._ball_at_origin()
        """The ball around pixel (0, 0), if it is the same everywhere."""

    def _pin_far_points(self) -> None:
        """A far point for which the plot has room after all stays where it is."""
        far, inner = self.plane.far, np.reshape(Rect.around(*self.rect, -self._strip), (2, 2))
        places, can_pin = self.places[far], _overflows(self.plane)
        beyond = np.stack([places < inner[0], places > inner[1]], axis=1) & can_pin
        if not beyond.any():
            return
        edges = np.where(beyond.any(axis=0), inner, np.reshape(self.rect, (2, 2)))
        self.to_scale, self.pinned = Rect(*edges.ravel().tolist()), far[beyond.any(axis=(1, 2))]
        self.places = self.places.copy()
        self.places[far] = self.pin(places)

    def pin(self, pixels: Floats) -> Floats:
        """Move what lies beyond the scale into the strip on that side, if there is one."""
        for side, (edge, outer) in enumerate(zip(self.to_scale, self.rect, strict=True)):
            if edge != outer:
                pixels = pixels.copy()
                beyond = (pixels[:, side % 2] - edge) * (outer - edge) > 0
                pixels[beyond, side % 2] = math.floor(edge + 0.42 * (outer - edge)) + 0.5
        return pixels

    @property
    def has_wedges(self) -> bool:
        """Whether balls are wedges from the origin, as they are under the cosine metric."""
        return bool(self.metric) and self.rigid_ball is None and not self.turn

    def through(self, camera: Camera) -> "Viewport":
        """A copy that looks where the camera does."""
        near = copy.copy(self)
        near.zoom = camera.zoom
        if camera.span:
            filled = np.abs(self.scale * camera.span / (self.rect.width, self.rect.height)).max()
            near.zoom /= float(filled * camera.zoom) ** camera.fitted
        near._aim(np.array(camera[:2]), self.scale * near.zoom)
        return near

    def camera_on(self, window: Window) -> Camera | None:
        """The camera that shows a window with room round it, or None if the whole plot does."""
        sides = np.abs((window[1] - window[0]) * self.scale)
        zoom = WINDOW_SHARE / float((sides / (self.rect.width, self.rect.height)).max())
        x, y = ((window[0] + window[1]) / 2).tolist()
        return Camera(x, y, zoom) if zoom > LEAST_ZOOM else None

    def seen(self, pad: float) -> Ints:
        """The points that lie within `pad` pixels of the plot."""
        (left, top, right, bottom), (x, y) = Rect.around(*self.rect, pad), self.places.T
        return np.flatnonzero((x >= left) & (x <= right) & (y >= top) & (y <= bottom))

    def grid(self) -> Floats:
        """Segments along the whole numbers, if the data lies on them."""
        if not self.plane.is_on_grid:
            return np.empty((0, 2, 2))
        left, right, bottom, top = self.limits
        across = [[(x, bottom), (x, top)] for x in range(math.ceil(left), math.ceil(right))]
        down = [[(left, y), (right, y)] for y in range(math.ceil(bottom), math.ceil(top))]
        return np.floor(self.to_pixels(np.array(across + down).reshape(-1, 2, 2))) + 0.5

    def to_pixels(self, xy: Floats) -> Floats:
        pixels: Floats = np.clip((xy - self._centre) * self.scale + self._middle, -FAR, FAR)
        return pixels

    def to_data(self, pixels: Floats) -> Floats:
        xy: Floats = (pixels - self._middle) / self.scale + self._centre
        return xy

    @property
    def limits(self) -> tuple[float, float, float, float]:
        """Left, right, bottom and top, in data coordinates."""
        (x, y), (dx, dy) = (
            self._centre,
            np.abs((self.rect.width, self.rect.height) / self.scale) / 2,
        )
        return x - dx, x + dx, y - dy, y + dy

    def _ball_at_origin(self) -> Floats | None:
        if not self.metric or not self.metric.ball_is_rigid:
            return None
        ball: Floats = self.metric.outline(np.zeros(2), self.eps) * self.scale
        if self.plane.kind == "line":
            # On a line the ball is an interval, drawn as a band that holds all the lanes.
            across = max(1 / 7, LANES * np.abs(self.plane.lanes).max() + 0.04)
            half = min(float(ball[:, 0].max()), FAR), self.rect.height * across
            return np.multiply([(1, 1), (-1, 1), (-1, -1), (1, -1)], half, dtype=np.float64)
        # A ball that dwarfs the plot looks the same at any size.
        return ball * min(1, 4 * (self.rect.width + self.rect.height) / np.abs(ball).max())

    def sized(self, ball: Floats, size: Floats | float) -> Floats:
        """A ball with its radius multiplied. A band keeps its height, to hold all the lanes."""
        factors = np.where((True, self.plane.kind != "line"), size, 1)
        return np.asarray(ball * factors)

    def ball_in_row(self, y: int) -> Floats:
        """The ball around pixel (0, 0), in the shape that it has in the row `y`."""
        if self.rigid_ball is not None:
            return self.rigid_ball
        assert self.metric
        centre = self._centre + np.array([0, y + 0.5 - self._middle[1]]) / self.scale
        return np.asarray((self.metric.outline(centre, self.eps) - centre) * self.scale).clip(
            -FAR, FAR
        )

    def ball_thickness(self, point: int) -> float:
        """Twice a ball's area over its perimeter: a circle's radius, or half a wedge's width."""
        # On a map the point may be out of sight, and would then have no ball to measure.
        for ball in (
            [self.ball_in_row(int(self._middle[1]))]
            if self.turn and self.metric
            else self.balls(point)
        ):
            sides = np.roll(ball, 1, axis=0) - ball
            area = (ball[:, 0] * sides[:, 1] - ball[:, 1] * sides[:, 0]).sum()
            return float(abs(area) / (np.hypot(*sides.T).sum() or 1))
        return 0

    def balls(self, point: int, growth: float = 1) -> list[Floats]:
        """The outline of a point's ball, and its copy at the far side of a map of the world."""
        if self.rigid_ball is not None:
            return [self.centres[point] + self.sized(self.rigid_ball, growth)]
        if not self.metric:
            return []
        outline, period = (
            self.metric.outline(self.plane.xy[point], growth * self.eps),
            self.plane.period,
        )
        copies = [
            outline + np.array([shift, 0]) for shift in ((0, -period, period) if period else (0,))
        ]
        left, right, _, _ = self.limits
        return [self.to_pixels(c) for c in copies if c[:, 0].min() < right and c[:, 0].max() > left]

    def lines(self, ends: Ints) -> Floats:
        """Pixel segments between pairs of points. One across the edge of the world stays short."""
        lines = self.places[ends]
        if turn := self.turn:
            lines[:, 1, 0] -= turn * np.round((lines[:, 1, 0] - lines[:, 0, 0]) / turn)
        return lines

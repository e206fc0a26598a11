"""From the wheel, drags and keys, in pixels, to the camera that a stepper's user looks through."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from stepdbscan.data.arrays import Bools, Floats
from stepdbscan.render.panels.inset import inset
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.frames import Camera

LEAST_ZOOM, MOST_ZOOM, MOST_WEDGE_ZOOM = 1.02, 1e5, 50
"""Under the least, the whole picture is shown. Past the most, shapes would be drawn askew."""
LARGEST_BALL = 2
"""The zoom stops when a ball's radius is so many times the plot's width."""
OVERHANG = 0.3
"""The share of the view that may lie outside the whole picture, to get clear of the small map."""


class Move(NamedTuple):
    """The picture grows by `factor` about the pixel `x`, `y`, and then slides."""

    x: float
    y: float
    factor: float = 1
    across: float = 0
    down: float = 0

    def bringing(self, place: Floats) -> "Move":
        """A zoom in that brings the pixel `place` under the pointer.

        In a view of true distances the pointer is over no part of the plane, so a zoom from there
        goes to the point in the middle. Only a close view has room to slide, so it doubles at once.
        """
        x, y = place.tolist()
        return Move(x, y, max(self.factor, 2), self.x - x, self.y - y) if self.factor > 1 else self


def moved(camera: Camera | None, home: Viewport, moves: Sequence[Move]) -> Camera | None:
    """The camera after these moves, or None once it shows the whole of `home`.

    It has a `span`, so it keeps to the same part of the plane when a rerun changes the plot's size.
    """
    middle = np.reshape(home.rect, (2, 2)).mean(axis=0)
    sides = np.array([home.rect.width, home.rect.height], dtype=np.float64)
    width, most = sides[0] / home.scale[0], _most_zoom(home)
    # `centre` is the middle of the view, in pixels from the middle of the whole picture.
    centre: Floats = np.zeros(2)
    zoom = 1.0
    if camera and camera.span:
        zoom, centre = width / camera.span[0], home.to_pixels(np.array(camera[:2])) - middle
    for move in moves:
        anchor = np.clip(move[:2] - middle, -sides / 2, sides / 2)
        before, zoom = zoom, float(np.clip(zoom * move.factor, 1, most))
        centre = centre + anchor / before - (anchor + move[3:]) / zoom
        centre = _within_sight(centre, zoom, sides, home)
    if zoom < LEAST_ZOOM:
        return None
    x, y = home.to_data(centre + middle).tolist()
    return Camera(x, y, zoom, span=(float(width / zoom), 0))


def _most_zoom(home: Viewport) -> float:
    if home.has_wedges:
        return MOST_WEDGE_ZOOM
    if not home.metric:
        return MOST_ZOOM
    radius = float(home.ball_in_row((home.rect.top + home.rect.bottom) // 2)[:, 0].max())
    return float(np.clip(LARGEST_BALL * home.rect.width / (radius or 1e-9), 2, MOST_ZOOM))


def _within_sight(centre: Floats, zoom: float, sides: Floats, home: Viewport) -> Floats:
    """Keep the view over the whole picture. The points of one column move only sideways."""
    reach = sides * ((1 - 1 / zoom) / 2 + OVERHANG * min(zoom - 1, 1) / zoom)
    reach *= (1, home.plane.kind != "line")
    return np.clip(centre, -reach, reach)


def places_in_sight(plot: Plot, camera: Camera) -> dict[str, Any]:
    """The points that can be pointed at through a camera, and their pixels."""
    near, present = plot.view(camera).viewport, plot.subject.points.present
    points = np.intersect1d(near.seen(0), present, assume_unique=True)
    if small_map := next(inset(plot.kit, plot.viewport, near, present), None):
        points = points[~lie_in(near.places[points], small_map.rect)]
    x, y = near.places[points].astype(int).T.tolist()
    return {"points": points.tolist(), "x": x, "y": y}


def lie_in(pixels: Floats, rect: Sequence[int]) -> Bools:
    return np.asarray(((pixels >= rect[:2]) & (pixels <= rect[2:])).all(axis=1))

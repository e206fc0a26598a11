"""Where a plot draws its points while the camera is centred on one, and on the way there."""

from dataclasses import dataclass

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.render.viewport import Viewport
from stepdbscan.space.metrics.minkowski import Minkowski
from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.space.plane import Plane
from stepdbscan.space.true_distances import at_distances, round_point
from stepdbscan.story.frames import Centre

CIRCLE, SMALLEST = 0.6, 0.27
"""A circle's usual diameter over the plot's shorter side, and its least over the plot's height."""
RIM = 1.25
"""No point is nearer to the circle than so many pixels, so that rounding cannot take it across."""


@dataclass(frozen=True)
class Placing:
    """Each point's pixel under one camera, or part of the way between two."""

    places: Floats
    unit: float = 0
    """The radius in pixels of a ball of size 1. It is 0 in a projection, which has no ball."""
    centred: float = 0
    """How far the points have come from their projection, from 0 to 1."""

    def towards(self, end: "Placing", share: float) -> "Placing":
        return Placing(
            self.places + (end.places - self.places) * share,
            self.unit + (end.unit - self.unit) * share,
            self.centred + (end.centred - self.centred) * share,
        )

    def viewport(self, home: Viewport) -> Viewport:
        """A viewport on a plane of its own, whose unit is a pixel and whose balls are circles."""
        left, top, right, bottom = home.rect
        window = np.array([left, -bottom], dtype=float), np.array([right, -top], dtype=float)
        plane = Plane(self.places * (1, -1), (), "embedding", Minkowski(2), window=window)
        return Viewport(plane, home.rect, self.unit, None, 0)


def centred_on(centre: Centre, balls: Neighbourhoods, home: Viewport) -> tuple[Placing, Floats]:
    """The placing round a point, and each row's distance from it as a multiple of eps."""
    rect, rows = home.rect, balls.points.present
    side = min(rect.width, rect.height)
    least = min(SMALLEST * rect.height, 0.9 * side) / centre.size
    unit = max(CIRCLE * side / centre.span, least) / 2
    angles, shares = round_point(balls, home.plane, centre.point, centre.size * balls.eps, rows)
    rim, out_of_sight = unit * centre.size, np.hypot(rect.width, rect.height)
    # Far points stop just out of sight, or they would leave too fast to be seen going.
    lengths = np.where(
        shares <= 1,
        np.minimum(shares * rim, rim - RIM),
        np.clip(shares * rim, rim + RIM, 0.6 * out_of_sight),
    )
    middle = np.floor(np.reshape(rect, (2, 2)).mean(axis=0)) + 0.5
    places, sizes = np.tile(middle + out_of_sight, (len(balls), 1)), np.full(len(balls), np.inf)
    places[rows] = middle + at_distances(angles, lengths) * (1, -1)
    sizes[rows] = shares * centre.size
    return Placing(places, unit, 1), sizes

"""Under cosine a ball is a wedge, which is slow to draw. These find the few that matter."""

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.render.viewport import Viewport


def _half_angle(eps: float) -> float:
    return max(float(np.arccos(max(1 - eps, -1))), 1e-9)


def outer_wedges(xy: Floats, cores: Ints, eps: float) -> Ints:
    """The cores worth drawing. In a narrow fan, the first and last wedges cover the others."""
    angles = np.arctan2(xy[cores, 1], xy[cores, 0])
    cells = np.floor(np.sort(angles) / _half_angle(eps))
    edges = np.r_[True, cells[1:] != cells[:-1], True]
    outer: Ints = cores[np.argsort(angles)][edges[:-1] | edges[1:]]
    return outer


def wedges_in_sight(viewport: Viewport) -> Bools:
    """Which points' wedges may reach into the plot."""
    left, right, bottom, top = viewport.limits
    corners = np.add.outer([left, right], 1j * np.array([bottom, top]))
    middle, (x, y) = corners.mean() or 1, viewport.plane.xy.T
    around = left <= 0 <= right and bottom <= 0 <= top
    widest = np.pi if around else np.abs(np.angle(corners / middle)).max()
    seen: Bools = np.abs(np.angle((x + 1j * y) * np.conj(middle))) <= widest + _half_angle(
        viewport.eps
    )
    return seen

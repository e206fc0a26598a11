"""The points laid out round one of them, each at its true distance from it.

A projection shortens some distances more than others, so no shape in it holds exactly a point's
neighbours. Here each point keeps the direction in which the projection shows it, and moves along
that to its true distance. A ball is then a circle, under any metric and in any dimension.
"""

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.space.neighbours import TIE, Space
from stepdbscan.space.plane import Plane

GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
MOST_PARTED = 300
"""A fuller ball cannot be counted by eye, so its points all keep their directions."""
MARK, SPOKE_ANGLE = 0.18, 0.16
"""The room that a neighbour wants: as a share of the ball's radius, and in radians."""
_TURNS = np.radians(sorted(range(-178, 181, 2), key=abs))


def directions(offsets: Floats) -> Floats:
    """The angle of each offset. Those that have no length are dealt evenly round the circle."""
    angles: Floats = np.arctan2(offsets[:, 1], offsets[:, 0])
    unmoved = np.flatnonzero(~offsets.any(axis=1))
    angles[unmoved] = GOLDEN_ANGLE * np.arange(len(unmoved))
    return angles


def at_distances(angles: Floats, distances: Floats) -> Floats:
    """The offsets that have these directions and lengths."""
    offsets: Floats = distances[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return offsets


def round_point(
    space: Space, plane: Plane, point: int, radius: float, rows: Ints
) -> tuple[Floats, Floats]:
    """Each row's angle and distance from `point`, the distance as a multiple of `radius`.

    `rows` ascend, and include all that the ball holds. Those get a distance of at most 1.
    """
    angles = directions((plane.xy[rows] - plane.xy[point]) * (1, plane.stretch))
    lengths = space.distances(np.array([point]), rows)
    inside = lengths <= radius * (1 + TIE)
    shares = np.where(inside, np.minimum(lengths / radius, 1), lengths / radius)
    shares[rows == point] = 0
    if len(apart := np.flatnonzero(inside & (shares > 0))) <= MOST_PARTED:
        angles[apart] = _parted(angles[apart], shares[apart])
    return angles, shares


def _parted(angles: Floats, shares: Floats) -> Floats:
    """Turn each neighbour as little as will keep its mark and its spoke clear of the others'.

    The nearest go first, since they have the least room. One that finds none takes the most.
    """
    count, angles = max(len(angles), 1), angles.copy()
    mark, spoke = MARK * min(1, (30 / count) ** 0.5), min(SPOKE_ANGLE, 2.5 / count)
    order = np.argsort(shares, kind="stable")
    for done, each in enumerate(order[1:], 1):
        placed, tried = order[:done], angles[each] + _TURNS[:: 1 + count // 100]
        turns = np.abs((tried[:, None] - angles[placed] + np.pi) % (2 * np.pi) - np.pi)
        gaps = np.hypot(shares[each] - shares[placed], turns * shares[placed])
        room = np.minimum(gaps / mark, turns / spoke).min(axis=1)
        angles[each] = tried[np.minimum(room, 1).argmax()]
    return angles

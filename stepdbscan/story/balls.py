"""The ball to draw round a point: its eps-neighbourhood, with spokes to the points inside."""

from stepdbscan.data.arrays import Ints
from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.story.frames import Ball

MOST_SPOKES = 60
"""More would hide the points, so a fuller ball gets an even sample of its spokes."""


def ball_of(space: Neighbourhoods, point: int, near: Ints | None = None) -> Ball:
    """The ball of `point`, with a spoke to each of `near`, by default the point's neighbours."""
    near = space.neighbours(point) if near is None else near
    return Ball(point, tuple(near[:: len(near) // MOST_SPOKES + 1].tolist()))

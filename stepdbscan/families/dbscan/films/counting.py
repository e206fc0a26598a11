"""Counting a ball in view, and how well a ball lends itself to that."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.story.balls import ball_of
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Ball
from stepdbscan.story.shot_builder import ShotBuilder

OUT_OF_SIGHT = 50.0
"""The blur of a ball outside the window, which is more than any within it has."""


def count_ball(
    builder: ShotBuilder, space: Neighbourhoods, point: int, min_samples: int, **end: Any
) -> None:
    """Count a point's neighbours on screen: itself first, and then clockwise from the top."""
    others = [other for other in ball_of(space, point).spokes if other != point]
    x, y = builder.planner.in_ball(point, others).T
    others = [others[i] for i in np.argsort(np.arctan2(x, y) % (2 * np.pi), kind="stable")]
    weights = np.ones(len(space)) if space.points.weights is None else space.points.weights
    totals, whole = np.cumsum(weights[[point, *others]]), space.counts[point]
    if len(others) + 1 < space.sizes[point]:
        # Each spoke stands for several neighbours.
        totals = np.linspace(weights[point], whole, len(totals)).round()
    builder.count(Ball(point, tuple(others)), totals.tolist(), min_samples, **end)


def blur(space: Neighbourhoods, planner: CameraPlanner, point: int, min_samples: int) -> float:
    """How hard a ball is to count by eye. It is 0 for a few neighbours that lie well apart."""
    if not planner.shows(point):
        return OUT_OF_SIGHT
    if len(spokes := list(ball_of(space, point).spokes)) < 2:
        return 0.5
    crowd = max(space.sizes[point] - max(min_samples + 3, 7), 0)
    if planner.centres:
        return float(np.log1p(crowd) / 2)  # That view parts the neighbours itself.
    gaps = pdist(planner.in_ball(point, spokes))
    return float(np.log1p(crowd) / 2 + 0.4 * min(int((gaps < 0.17).sum()), 4))

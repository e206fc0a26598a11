"""Among many points that two runs treat differently, the few that show what happened."""

import numpy as np
from scipy.spatial import KDTree

from stepdbscan.data.arrays import Bools
from stepdbscan.engine.state import Result
from stepdbscan.story.camera import CameraPlanner

FEW = 3
"""The most points that stand for the rest."""
NEARBY = 3
"""They lie within this many radii of a ball from the first, so that one close-up holds them."""


def at_the_seam(
    old: Result, new: Result, differs: Bools, planner: CameraPlanner
) -> tuple[list[int], list[int]]:
    """A few points of the largest change, where they touch the part of the cluster that stayed.

    That is where two clusters were joined, or one was cut. A change of cluster comes before a
    change to or from noise. If nothing of the cluster stayed, they are taken from its middle.
    They are a ball's radius apart, to keep their rings apart. The second list has the nearest
    point across the seam, if there is one.
    """
    rows = np.flatnonzero(differs)
    fates = np.column_stack([old.labels[rows], new.labels[rows]])
    kinds, sizes = np.unique(fates, axis=0, return_counts=True)
    was, now = kinds[np.lexsort([sizes, (kinds >= 0).all(axis=1) & (sizes >= FEW)])[-1]]
    group = rows[(fates == (was, now)).all(axis=1)]
    related = ((old.labels == was) & (was >= 0)) | ((new.labels == now) & (now >= 0))
    stayed = np.flatnonzero(related & ~differs & (old.labels >= 0) & (new.labels >= 0))
    places, others = (planner.offsets(int(group[0]), each.tolist()) for each in (group, stayed))
    tree = KDTree(others if len(others) else [places.mean(axis=0)])
    gaps, nearest = map(np.asarray, tree.query(places))
    first = int(np.argmin(gaps))
    radius, chosen = planner.radius(int(group[first])), [first]
    free = np.linalg.norm(places - places[first], axis=1) <= NEARBY * radius
    while len(chosen) < FEW:
        free &= np.linalg.norm(places - places[chosen[-1]], axis=1) > max(radius, gaps[first] / 4)
        if not free.any():
            break
        chosen.append(int(np.argmin(np.where(free, gaps, np.inf))))
    return group[chosen].tolist(), [int(stayed[nearest[first]])] if len(stayed) else []

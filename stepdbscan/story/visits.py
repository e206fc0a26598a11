"""Visits to clusters that are only specks in the whole picture, as tight ones are on a map."""

from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.wording import Words

TIGHT = 0.12
"""A cluster is a speck if it spans less than this share of the plot's height."""
FEWEST = 10
"""A cluster of fewer points can be taken in from afar."""
MOST_VISITS = 3
"""A film goes out of its way for at most this many clusters."""


class Visit(NamedTuple):
    """A cluster that must be seen close up."""

    cluster: int
    members: list[int]

    def caption(self, words: Words, first: bool) -> str:
        key = "speck_first" if first else "speck"
        return words(key, cluster=self.cluster, n=len(self.members))


def is_tight(members: list[int], planner: CameraPlanner) -> bool:
    """Whether these points make one blot in the whole picture, which a close-up would part."""
    if not planner.draws_balls or len(members) < FEWEST:
        return False
    return 0 < planner.share(members) < TIGHT and bool(planner.shows(np.array(members)).any())


def visits(labels: Ints, planner: CameraPlanner, most: int = MOST_VISITS) -> list[Visit]:
    """The largest clusters, if most of those are specks. Otherwise the overview says enough."""
    sizes = np.bincount(labels[labels >= 0])
    largest = [c for c in np.argsort(-sizes, kind="stable")[:most].tolist() if sizes[c] >= FEWEST]
    found = [Visit(c, np.flatnonzero(labels == c).tolist()) for c in largest]
    tight = [each for each in found if is_tight(each.members, planner)]
    return tight if 2 * len(tight) > len(found) else []

"""How hierarchical clustering is staged."""

from collections.abc import Mapping, Sequence

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine import events as ev
from stepdbscan.engine.events import Event
from stepdbscan.families.agglomerative.events import GroupsJoined, TreeCut
from stepdbscan.families.agglomerative.narration import JoiningNarrator
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Moment
from stepdbscan.story.phased_director import PhasedDirector


class JoiningDirector(PhasedDirector[JoiningNarrator]):
    """Rings the two points across which groups join, and dwells on the weightiest join."""

    ideas = {GroupsJoined: 2, TreeCut: 1, ev.ClusterClosed: 1}

    def landmarks(self) -> Mapping[str, Bools]:
        return {"clusters": self.index.is_a(TreeCut, ev.ClusterClosed)}

    def obscurity(self, start: int, stop: int, planner: CameraPlanner) -> float:
        """The best example joins two single points, far enough apart not to look like one."""
        if not isinstance(event := self.events[start], GroupsJoined):
            return 0
        gap = np.hypot(*planner.offsets(event.point, [event.other])[0])
        return 3 * float(gap < planner.height / 30) + (event.size > 2)

    def good_examples(self) -> Sequence[int]:
        """The last joins of two single points under the cut, which are the widest apart."""
        algorithm = self.narrator.algorithm
        joins = enumerate(self.events[: algorithm.joins])
        return [at for at, each in joins if isinstance(each, GroupsJoined) and each.size == 2][-8:]

    def oddities(self) -> Sequence[int]:
        return [] if self.narrator.weightiest is None else [self.narrator.weightiest]

    def point_out(self, event: Event, at: int) -> Moment:
        return Moment(
            0, marked=(event.point, event.other) if isinstance(event, GroupsJoined) else ()
        )

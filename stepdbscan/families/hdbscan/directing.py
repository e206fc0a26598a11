"""How HDBSCAN is staged."""

from collections.abc import Mapping, Sequence

from stepdbscan.data.arrays import Bools
from stepdbscan.engine.events import (
    ClusterClosed,
    CoreMeasured,
    Event,
)
from stepdbscan.families.hdbscan import events as ev
from stepdbscan.families.hdbscan.narration import HdbscanNarrator
from stepdbscan.story.frames import Arrow, Moment
from stepdbscan.story.phased_director import PhasedDirector

MOST_RINGED = 4
"""If a cut sheds more points than this, none is ringed."""


class HdbscanDirector(PhasedDirector[HdbscanNarrator]):
    """Shows core distances as balls, tree edges as arrows, and rings the points that fall."""

    ideas = dict.fromkeys(
        [ev.BranchBorn, ev.BranchWeighed, CoreMeasured, ev.EdgeAdded, ClusterClosed, ev.EdgesCut], 1
    )
    has_many_ideas = True

    def landmarks(self) -> Mapping[str, Bools]:
        return {"clusters": self.index.is_a(ev.BranchBorn, ClusterClosed)}

    def oddities(self) -> Sequence[int]:
        """The last weighing of a branch that has others under it."""
        weighed = self.index.is_a(ev.BranchWeighed).nonzero()[0].tolist()
        return [at for at in weighed if getattr(self.events[at], "rival", 0)][-1:]

    def point_out(self, event: Event, at: int) -> Moment:
        match event:
            case CoreMeasured():
                return Moment(0, self.core_ball(event.point, event.distance))
            case ev.EdgeAdded():
                distance = self.narrator.algorithm.core_distances[event.point]
                ball = self.core_ball(event.point, distance)
                return Moment(0, ball, arrows=(Arrow(event.source, event.point),))
            case ev.EdgesCut() if event.lost <= MOST_RINGED:
                fell = self.events[at + 1 : at + 1 + event.lost]
                marked = tuple(each.point for each in fell if isinstance(each, ev.PointFell))
                return Moment(0, marked=marked)
            case ev.PointFell():
                return Moment(0, marked=(event.point,))
        return Moment(0)

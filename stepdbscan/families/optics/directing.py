"""How OPTICS is staged."""

from collections.abc import Mapping, Sequence

from stepdbscan.data.arrays import Bools
from stepdbscan.engine import events as ev
from stepdbscan.engine.events import Event
from stepdbscan.families.optics.events import PlotFinished, PointOrdered, QueueReordered
from stepdbscan.families.optics.narration import OpticsNarrator
from stepdbscan.families.optics.ordering import EVENTS_A_POINT
from stepdbscan.story.frames import Arrow, Ball, Moment
from stepdbscan.story.phased_director import ACTED, PhasedDirector
from stepdbscan.story.shot_builder import ShotBuilder


class OpticsDirector(PhasedDirector[OpticsNarrator]):
    """Shows each point's core distance as a ball, and dwells on the leap between two clusters."""

    ideas = {PointOrdered: 2, PlotFinished: 1, ev.ClusterClosed: 2, ev.NoiseAssigned: 1}
    has_many_ideas = True

    def oddities(self) -> Sequence[int]:
        return self.narrator.leaps[:1]

    def landmarks(self) -> Mapping[str, Bools]:
        flags = self.index.is_a(ev.ClusterClosed)
        flags[self.narrator.leaps] = True
        return {"clusters": flags}

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        """The first point is taken apart: its core distance, and then its offers."""
        if (
            first
            and stop - start == EVENTS_A_POINT
            and isinstance(self.events[start], ev.PointVisited)
        ):
            for at in start + 2, start + 3:
                super().act(builder, at, at + 1, first)
        elif start + 1 in self.narrator.leaps and builder.planner.centres:
            # A leap is longer than the view about a true ball, so it is shown in the projection.
            frame = self.frame(start, stop)
            builder.say(frame.caption)
            builder.look(None)
            builder.become(frame.moments[0], ACTED)
        else:
            super().act(builder, start, stop, first)

    def point_out(self, event: Event, at: int) -> Moment:
        if isinstance(event, ev.PointVisited):
            return Moment(0, Ball(event.point, growth=0))
        if not isinstance(event, PointOrdered | QueueReordered | ev.CoreMeasured):
            return Moment(0)
        ball = self.core_ball(event.point, self.narrator.algorithm.core_distances[event.point])
        if isinstance(event, PointOrdered) and event.source >= 0:
            return Moment(0, ball, arrows=(Arrow(event.source, event.point),))
        return Moment(0, ball)

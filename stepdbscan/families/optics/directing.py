"""How OPTICS is staged.

The first point shows what a core distance and a reachability are, and the second how a step becomes
a bar. Then the walk runs, and stops for a leap between two groups. Last, the valleys are read.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.engine import events as ev
from stepdbscan.engine.events import Event
from stepdbscan.families.optics.events import PlotFinished, PointOrdered, QueueReordered
from stepdbscan.families.optics.narration import OpticsNarrator
from stepdbscan.families.optics.ordering import bar_event, places_between
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Arrow, Ball, Camera, Moment, Tag
from stepdbscan.story.motion import QUICK, SLOW, USUAL, Motion
from stepdbscan.story.phased_director import ACTED, PhasedDirector
from stepdbscan.story.shot_builder import ShotBuilder

DROP = 1.3
"""Seconds for a step to fly down into the plot."""
INSIDE, OUTSIDE, FARTHEST = 0.7, 1.6, 2.2
"""The lengths that suit the two sample steps, and the most that will do, in core distances."""
FEW_VALLEYS, READING = 3, 0.2
"""Up to so many valleys are each dwelt on. The valleys get about this share of the walk's time."""
SMALL_CLUSTER, SHORT_LEAP, SMALL_PART = 0.1, 0.16, 0.55
"""The camera moves in on a cluster, a leap or a stretch of the walk that spreads over less than
these shares of the plot."""


class OpticsDirector(PhasedDirector[OpticsNarrator]):
    """Shows each step as an arrow that drops into the plot, and each valley with its points."""

    has_many_ideas = True
    least_flow = 0.16

    def __init__(self, narrator: OpticsNarrator) -> None:
        super().__init__(narrator)
        # A few valleys are read one by one. Of many, one stands for the rest.
        valleys = FEW_VALLEYS if self.history.result.clusters <= FEW_VALLEYS else 1
        self.ideas = {PointOrdered: 1, PlotFinished: 1, ev.ClusterClosed: valleys}

    def oddities(self) -> Sequence[int]:
        first_two = map(bar_event, range(min(len(self.narrator.algorithm.ordering), 2)))
        noise = np.flatnonzero(self.index.is_a(ev.NoiseAssigned))[:1].tolist()
        return [*first_two, *self.narrator.leaps[:1], *noise]

    def step_weights(self, starts: Ints) -> Floats:
        """Valleys are far fewer than points, and would otherwise light all at once."""
        reads = self.index.is_a(ev.PointAssigned)[starts]
        return np.where(reads, max(READING * len(starts) / max(reads.sum(), 1), 1), 1)

    def good_examples(self) -> Sequence[int]:
        closes = np.flatnonzero(self.index.is_a(ev.ClusterClosed)).tolist()
        return sorted(closes, key=lambda at: self._smallness(self.events[at]))[:1]

    def obscurity(self, start: int, stop: int, planner: CameraPlanner) -> float:
        """A film with time for one step shows the second, which is the first to become a bar."""
        return self._smallness(self.events[stop - 1]) if start else 1

    def _smallness(self, event: Event) -> float:
        """A valley of at least half the size of the largest is a good example."""
        if not isinstance(event, ev.ClusterClosed):
            return 0
        return max(1 - 2 * event.size / int(self.history.result.sizes.max()), 0)

    def landmarks(self) -> Mapping[str, Bools]:
        flags = self.index.is_a(ev.ClusterClosed)
        flags[self.narrator.leaps] = True
        return {"clusters": flags}

    def point_out(self, event: Event, at: int) -> Moment:
        """A step is an arrow out of the ball that it starts from, which sets its least cost."""
        match event:
            case ev.PointVisited():
                return Moment(0, Ball(event.point, growth=0))
            case PointOrdered() if event.source >= 0:
                ball = None if at in self.narrator.leaps else self._ball(event.source)
                arrows = (Arrow(event.source, event.point),)
                ball = ball and replace(ball, spokes=())
                return Moment(0, ball, marked=(event.point,), arrows=arrows)
            case PointOrdered() | QueueReordered() | ev.CoreMeasured():
                return Moment(0, self._ball(event.point))
            case ev.ClusterClosed():
                return Moment(0, tags=(Tag(self._members(event)[0], ""),))
        return Moment(0)

    def _ball(self, point: int) -> Ball:
        return self.core_ball(point, self.narrator.algorithm.core_distances[point])

    def _members(self, event: ev.ClusterClosed) -> list[int]:
        return [int(row) for row in np.flatnonzero(self.history.result.labels == event.cluster)]

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        event = self.events[self.index.telling(start, stop)]
        if not self.narrator.is_one_step(start, stop):
            super().act(builder, start, stop, first)
        elif isinstance(event, PointOrdered) and event.source >= 0:
            self._step(builder, event, start, stop)
        elif isinstance(event, PointOrdered) and not start and self._has_radius(event.point):
            self._core_distance(builder, event.point, stop)
        elif isinstance(event, ev.ClusterClosed):
            self._valley(builder, event, start, stop)
        elif isinstance(event, PlotFinished | ev.NoiseAssigned):
            self._begin(builder, self.narrator.say_step(start, stop), None)
            builder.play(SLOW, k=stop)
        else:
            super().act(builder, start, stop, first)

    def rush(self, builder: ShotBuilder, start: int, stop: int, seconds: float) -> None:
        """Valleys that pass quickly only light up, without their frames."""
        moment = self.frame(start, stop).moments[0]
        builder.become(replace(moment, hurried=True, marked=(), tags=()), seconds)

    def _has_radius(self, point: int) -> bool:
        return bool(0 < self.narrator.algorithm.core_distances[point] < np.inf)

    def _begin(self, builder: ShotBuilder, caption: str, camera: Camera | None) -> None:
        """Say the caption, clear away what was pointed out, and move the camera."""
        builder.say(caption)
        builder.tag()
        builder.let_go(QUICK)
        builder.play(QUICK, ball=None, arrows=(), marked=(), hurried=False)
        builder.move_to(camera)

    def _core_distance(self, builder: ShotBuilder, point: int, stop: int) -> None:
        """The first point's ball grows until it is full, and then two steps from it are priced."""
        narrator, ball = self.narrator, replace(self._ball(point), named=False)
        arrows = self._sample_steps(point, builder.planner)
        builder.say(narrator.core_ball(point))
        builder.let_go(QUICK)
        builder.move_to(builder.planner.framed(Moment(stop, ball, arrows=arrows)).camera)
        builder.become(Moment(stop, ball), ACTED)
        builder.say(narrator.words("optics_reach"))
        builder.play(QUICK, _spokes_draw_in(ball), ball=replace(ball, spokes=()))
        for arrow in arrows:
            builder.chain(arrow)
            builder.pause(USUAL, early=np.inf)

    def _sample_steps(self, point: int, planner: CameraPlanner) -> tuple[Arrow, ...]:
        """A step that leaves the point's ball, if one is near, and a step within it."""
        optics = self.narrator.algorithm
        rows, radius = optics.ordering[1:], float(optics.core_distances[point])
        gaps = optics.space.distances(np.array([point]), rows) / radius
        ways = np.angle(planner.offsets(point, rows.tolist()) @ np.array([1, 1j]))
        most = min(FARTHEST, (optics.settings["max_eps"] or np.inf) / radius)
        arrows, crowding = [], np.zeros(len(rows))
        for wanted, suits in (OUTSIDE, (gaps > 1.1) & (gaps <= most)), (INSIDE, gaps <= 1):
            if suits.any():
                best = np.where(suits, np.abs(gaps - wanted) + crowding, np.inf).argmin()
                label = self.narrator.cost(max(float(gaps[best]), 1) * radius)
                arrows.append(Arrow(point, int(rows[best]), label=label))
                # The second arrow should point another way.
                crowding = np.cos(ways - ways[best]).clip(0) / 2
        return tuple(arrows)

    def _step(self, builder: ShotBuilder, event: PointOrdered, start: int, stop: int) -> None:
        """The arrow grows, and then a copy of it flies down into the plot."""
        moment, caption = self._priced(event, start, stop)
        builder.say(caption)
        builder.tag()
        # The visit changes no mark. It is played first so that the chart is there in time.
        visited = start + isinstance(self.events[start], ev.PointVisited)
        builder.play(QUICK, k=visited, arrows=(), marked=())
        is_new = moment.ball and moment.ball != builder.now.ball
        if not moment.ball:
            # A leap is longer than the view about a true ball, so it is shown in the projection.
            builder.let_go(QUICK)
            builder.move_to(_close_up(builder.planner, [event.source, event.point], SHORT_LEAP))
        elif is_new or moment.marked:
            builder.move_to(builder.planner.framed(moment, builder.now.camera).camera)
        builder.become(replace(moment, k=visited), ACTED if is_new else SLOW)
        builder.play(DROP, k=stop)
        builder.pause(USUAL)

    def _priced(self, event: PointOrdered, start: int, stop: int) -> tuple[Moment, str]:
        """A step with its cost on its arrow, and its caption. Only a routine one names points."""
        frame, narrator = self.frame(start, stop), self.narrator
        arrow = Arrow(event.source, event.point, label=narrator.cost(event.reachability))
        moment = replace(frame.moments[0], arrows=(arrow,))
        if not moment.ball:
            return replace(moment, marked=()), narrator.leap(event.point)
        if event.point == narrator.algorithm.ordering[1]:
            ball = replace(moment.ball, named=False)
            return replace(moment, ball=ball, marked=()), narrator.words("optics_step")
        return moment, frame.caption

    def _valley(self, builder: ShotBuilder, event: ev.ClusterClosed, start: int, stop: int) -> None:
        """A valley and its points light together."""
        frame = self.frame(start, stop)
        camera = _close_up(builder.planner, self._members(event), SMALL_CLUSTER)
        self._begin(builder, frame.caption, camera)
        (tag,) = frame.moments[0].tags
        builder.play(
            SLOW, lambda m, t: replace(m, tags=(tag._replace(opacity=t),)), k=stop, tags=(tag,)
        )

    def camera_for(self, start: int, stop: int, planner: CameraPlanner) -> Camera | None:
        """A stretch of the walk is watched from nearer if it stays in a small part of the data."""
        order = self.narrator.algorithm.ordering
        if not (walked := order[places_between(start, stop, len(order))].tolist()):
            return None
        own, whole = (
            np.ptp(planner.offsets(walked[0], it), axis=0) for it in (walked, order.tolist())
        )
        return _nearer(planner, walked) if (own <= SMALL_PART * whole).all() else None


def _close_up(planner: CameraPlanner, points: list[int], most: float) -> Camera | None:
    """The camera that shows these points, if they take under the share `most` of the plot."""
    return _nearer(planner, points) if planner.share(points) < most else None


def _nearer(planner: CameraPlanner, points: list[int]) -> Camera | None:
    """The camera round these points, unless it would have to draw back to hold their balls."""
    camera = planner.around(points)
    return camera if camera and camera.zoom > 1 else None


def _spokes_draw_in(ball: Ball) -> Motion:
    return lambda m, t: replace(m, ball=replace(ball, reached=(1 - t) * len(ball.spokes)))

"""How a run is staged: where its steps begin, which deserve time, and what moves in each.

A `Narrator` supplies the words, and a `Director` does everything else. It cuts the events into
steps (`starts`), gives each step a still picture (`frame`), and adds a step's motion to a
`ShotBuilder`: slowly if the film dwells on it (`act`), or quickly if it is routine (`rush`).
`Pacing` decides which steps get which treatment, from the hints `ideas`, `oddities`, `spans` and
`phases`. Throughout, a step is the events from position `start` up to, but not including, `stop`.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.engine import events as ev
from stepdbscan.story.asides import Question
from stepdbscan.story.balls import ball_of
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Ball, Camera, Frame, Moment
from stepdbscan.story.motion import SLOW, USUAL
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.point_events import PointEvents
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.step_narrator import StepNarrator
from stepdbscan.story.steps import EventIndex, after, first_of_each_run
from stepdbscan.story.visits import Visit, visits

N = TypeVar("N", bound=Narrator[Any], covariant=True)
S = TypeVar("S", bound=StepNarrator[Any], covariant=True)
FIRST_STEPS = 12
"""The first ball that a film shows is taken from so many steps."""


class Director(Generic[N]):
    """Stages a run for `RunStory` and `Pacing`. As it is, it serves any plain `Narrator`."""

    ideas: Mapping[type, int] = {}
    """The kinds of event that a film dwells on, the most instructive first, and how often."""
    unit: ClassVar[str] = "point"
    """The size of a step, unless the user says otherwise."""
    slowest_step = 1.0
    """Seconds for a routine step when there is time to spare."""
    least_flow = 0.42
    """The share of the film that featured steps may not take from the routine work."""
    has_many_ideas = False
    """Whether its film needs more than the usual minute."""
    focus: Sequence[int] = ()
    """The points that the user wants as examples."""

    def __init__(self, narrator: N, index: EventIndex | None = None) -> None:
        self.narrator, self.history, self.events = (
            narrator,
            narrator.history,
            narrator.history.events,
        )
        self.index = index or EventIndex(self.events, narrator.ranking)

    @cached_property
    def point_events(self) -> PointEvents:
        return PointEvents(self.narrator)

    def summary(self, start: int, stop: int) -> str:
        """One steady caption for many steps."""
        return self.narrator.summary(self.events[start:stop])

    def outdates_summary(self, start: int, stop: int, end: int) -> bool:
        """Whether the events from `stop` to `end` make `summary(start, stop)` false."""
        return False

    def frame(self, start: int, stop: int) -> Frame:
        """The still picture of a step, with its caption. The ball is on the step's point."""
        lines = self.index.lines_between(start, stop)
        if self.index.tally(start, stop)[ev.PointVisited] > 1:
            return Frame((Moment(stop, lines=lines),), self.summary(start, stop))
        event, balls = self.events[self.index.telling(start, stop)], self.history.algorithm.balls
        point = getattr(event, "point", getattr(self.events[start], "point", None))
        ball = ball_of(balls, point) if balls and point is not None else None
        return Frame((Moment(stop, ball, lines=lines),), self.narrator.sentence(event))

    def why(self, point: int, in_full: bool) -> str | None:
        """For the stepper: why a point ends as it does, as a whole report or in one caption."""
        return None

    def introduce(self, builder: ShotBuilder) -> None:
        """What happens under the opening caption."""
        return

    def first_ball(self, planner: CameraPlanner) -> Ball | None:
        """A clear ball among the first steps, on which to introduce the view of true distances."""
        steps = list(pairwise(self.cuts("beat")[:FIRST_STEPS].tolist()))
        steps.sort(key=lambda step: self.obscurity(step[0], step[1], planner))
        steps[:0] = [(at, at + 1) for at in map(self.point_events.find, self.focus)]
        balls = (self.frame(*step).moments[0].ball for step in steps)
        return next((ball for ball in balls if ball and ball.growth and ball.size), None)

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        """A step that the film dwells on. `first` says that its idea is new."""
        frame = self.frame(start, stop)
        moment = frame.moments[0]
        builder.say(frame.caption)
        if moment.ball:
            builder.visit(moment.ball.point)
        else:
            builder.tag()
            builder.let_go()
            builder.cut(ball=None, arrows=())
            builder.move_to(self.camera_for(start, stop, builder.planner))
        builder.play(SLOW, k=stop, ball=moment.ball, lines=moment.lines, marked=moment.marked)

    def rush(self, builder: ShotBuilder, start: int, stop: int, seconds: float) -> None:
        """A routine step that there is just time to follow."""
        ball, travel = self.frame(start, stop).moments[0].ball, min(seconds / 3, USUAL - 0.01)
        if not ball:
            builder.let_go(travel)
            builder.play(SLOW, k=stop)
            return
        builder.visit(ball.point, travel)
        builder.fan_in()
        if seconds > 2 * USUAL:
            builder.fan_out(ball, travel)
            seconds -= travel
        builder.play(seconds - travel, k=stop, ball=ball)

    def round_off(self, builder: ShotBuilder, stop: int) -> None:
        """What happens as a stretch of routine work ends on the event before `stop`."""
        return

    def camera_for(self, start: int, stop: int, planner: CameraPlanner) -> Camera | None:
        """Where to watch these events from when no ball is shown. None is the whole picture."""
        return None

    def visits(self, planner: CameraPlanner, most: int) -> list[Visit]:
        """The clusters of the result that must be seen close up, the largest first."""
        return visits(self.history.result.labels, planner, most)

    def obscurity(self, start: int, stop: int, planner: CameraPlanner) -> float:
        """How poor an example of its idea a step is. A difference of 1 is worth a long wait."""
        return 0

    def good_examples(self) -> Sequence[int]:
        """Events to consider as examples of their kind, besides the sample that `Pacing` takes."""
        return ()

    def starts(self, unit: str) -> Bools:
        """The events that begin a point, a wave, a cluster, or a `beat` of the film."""
        closed = self.index.is_a(ev.ClusterClosed)
        if unit in ("wave", "cluster"):
            return after(closed) & ~closed
        visits = self.index.is_a(ev.PointVisited)
        return visits | first_of_each_run(closed) if visits.any() else ~closed

    def step_weights(self, starts: Ints) -> Floats:
        """How the time for routine work is shared among the steps that begin at these events."""
        return np.ones(len(starts))

    def phases(self) -> Sequence[int]:
        """The events at which a new part of the algorithm begins."""
        return ()

    def spans(self) -> Sequence[tuple[int, int]]:
        """The first and last event of each stretch that deserves a caption of its own."""
        return ()

    def oddities(self) -> Sequence[int]:
        """Events that deserve a caption though their kind does not."""
        return ()

    def landmarks(self) -> Mapping[str, Bools]:
        """The events that a player can jump to: clusters, contested or reclaimed."""
        return {}

    def questions(self, planner: CameraPlanner) -> Sequence[Question]:
        """What a quiz asks, in any order."""
        return ()

    def cuts(self, unit: str) -> Ints:
        """Step i holds the events from cuts[i - 1] to cuts[i]."""
        total = self.index.total
        starts = np.ones(total, dtype=np.bool_) if unit == "event" else self.starts(unit)
        return np.flatnonzero(np.r_[True, starts[1:], True][: total + 1])


class StepDirector(Director[S]):
    """The base of the built-in families' directors, whose narrators caption whole steps."""

    def __init__(self, narrator: S) -> None:
        super().__init__(narrator, narrator.index)

    def summary(self, start: int, stop: int) -> str:
        return self.narrator.say_stretch(start, stop)

    def frame(self, start: int, stop: int) -> Frame:
        moment = Moment(stop, lines=self.index.lines_between(start, stop))
        return Frame((moment,), self.narrator.say_step(start, stop))

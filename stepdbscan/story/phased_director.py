"""Staging for an algorithm that works in phases, and whose steps need no acting in detail."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine import events as ev
from stepdbscan.story.balls import ball_of
from stepdbscan.story.director import StepDirector
from stepdbscan.story.frames import Ball, Frame, Moment
from stepdbscan.story.motion import SLOW
from stepdbscan.story.phased import PhasedNarrator
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.steps import after

P = TypeVar("P", bound=PhasedNarrator[Any], covariant=True)
ACTED = 1.8
"""Seconds for a featured step in which the ball moves."""
WAVES = 40
"""How many steps a run has, roughly, when the user steps by wave."""


class PhasedDirector(StepDirector[P]):
    """Moves straight from one step's picture to the next. A family only says what to point out."""

    slowest_step = 0.8

    def point_out(self, event: ev.Event, at: int) -> Moment:
        """The ball, arrows and rings for the event at position `at`. The `k` is ignored."""
        return Moment(0)

    def phases(self) -> Sequence[int]:
        return self.narrator.phase_starts

    def starts(self, unit: str) -> Bools:
        """A wave is a fortieth of the steps, and a `cluster` is a phase or a finished cluster."""
        if unit not in ("wave", "cluster"):
            return self.narrator.step_starts
        starts, steps = (
            after(self.index.is_a(ev.ClusterClosed)),
            np.flatnonzero(self.narrator.step_starts),
        )
        starts[list(self.phases())] = True
        starts[steps[:: len(steps) // WAVES + 1] if unit == "wave" else []] = True
        return starts

    def frame(self, start: int, stop: int) -> Frame:
        frame = super().frame(start, stop)
        if not self.narrator.is_one_step(start, stop):
            return frame
        at, lines = self.index.telling(start, stop), frame.moments[0].lines
        moment = replace(self.point_out(self.events[at], at), k=stop, lines=lines)
        return replace(frame, moments=(moment,))

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        frame = self.frame(start, stop)
        (moment,) = frame.moments
        builder.say(frame.caption)
        builder.move_to(builder.planner.framed(moment, builder.now.camera).camera)
        builder.become(moment, ACTED if moment.ball else SLOW)

    def rush(self, builder: ShotBuilder, start: int, stop: int, seconds: float) -> None:
        builder.become(
            replace(self.frame(start, stop).moments[0], hurried=True, marked=()), seconds
        )

    def core_ball(self, point: int, distance: float) -> Ball:
        """Grown to its core distance, with spokes to the points that it then holds."""
        space = self.history.algorithm.balls
        if not space or not np.isfinite(distance):
            return Ball(point, growth=0)
        count = min(self.history.algorithm.settings.min_samples, len(space.points.present))
        near = space.nearest(np.array([point]), list(range(1, count + 1)))[1][0]
        return replace(ball_of(space, point, near), size=distance / space.eps)

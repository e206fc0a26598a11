"""Narration for an algorithm that works in phases, and whose steps need no acting in detail."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.engine import events as ev
from stepdbscan.story.frames import Ball, Frame, Moment
from stepdbscan.story.narrator import Narrator, ball_of
from stepdbscan.story.shot_builder import SLOW, ShotBuilder
from stepdbscan.story.steps import after, first_of_each_run

ACTED, WAVES = 1.8, 40


class PhasedNarrator(Narrator):
    parts: ClassVar[Mapping[str, Sequence[type]]]
    """The wording key that sums up each phase, with the kinds of event in it."""
    heads: ClassVar[Sequence[type]]
    """The kinds of event that begin a step. So does each cluster, and the noise."""
    slowest_step = 0.8

    @abstractmethod
    def tell(self, event: Any, at: int) -> tuple[str, Moment]:
        """The caption for an event, and what to point out. The moment's `k` is ignored."""

    @cached_property
    def _phase_of(self) -> Ints:
        flags = [self.index.is_a(*kinds) for kinds in self.parts.values()]
        return np.asarray(np.argmax(flags, axis=0))

    def phases(self) -> Sequence[int]:
        return [int(at) for at in np.flatnonzero(np.diff(self._phase_of, prepend=-1))]

    @cached_property
    def _steps(self) -> Bools:
        noise = first_of_each_run(self.index.is_a(ev.NoiseAssigned))
        starts = self.index.is_a(*self.heads) | after(self.index.is_a(ev.ClusterClosed)) | noise
        starts[list(self.phases())] = True
        return starts

    def starts(self, unit: str) -> Bools:
        """A wave is a fortieth of the steps, and a `cluster` is a phase or a finished cluster."""
        if unit not in ("wave", "cluster"):
            return self._steps
        starts, steps = after(self.index.is_a(ev.ClusterClosed)), np.flatnonzero(self._steps)
        starts[list(self.phases())] = True
        starts[steps[:: len(steps) // WAVES + 1] if unit == "wave" else []] = True
        return starts

    def summary(self, start: int, stop: int) -> str:
        return self.sum_up(list(self.parts)[self._phase_of[(start + stop) // 2]])

    def sum_up(self, key: str) -> str:
        """The caption of a phase, by its key in `parts`. Some data may need another."""
        return self.words(key)

    def measured(self, point: int, distance: float | str) -> str:
        least, name = self.history.algorithm.settings.min_samples, self.name(point)
        return self.words("measured", point=name, distance=distance, min_samples=least, n=least)

    def sentence(self, start: int, stop: int) -> str:
        return self.frame(start, stop).caption

    def frame(self, start: int, stop: int) -> Frame:
        at, lines = self.telling(start, stop), self.index.lines_between(start, stop)
        if self._steps[start + 1 : stop].any():
            return Frame((Moment(stop, lines=lines),), self.summary(start, stop))
        caption, moment = self.tell(self.events[at], at)
        return Frame((replace(moment, k=stop, lines=lines),), caption)

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        frame = self.frame(start, stop)
        (moment,) = frame.moments
        builder.say(frame.caption)
        close = moment.ball and 0.3 < moment.ball.size < 1.9
        builder.look(moment.ball.point if moment.ball and close else None)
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


def short(value: float) -> float:
    """For a caption."""
    return float(f"{value:.3g}")

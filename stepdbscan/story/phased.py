"""Narration for an algorithm that works in phases, and whose steps need no acting in detail."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.engine import events as ev
from stepdbscan.story.narrator import F
from stepdbscan.story.step_narrator import StepNarrator
from stepdbscan.story.steps import after, first_of_each_run


class PhasedNarrator(StepNarrator[F], abstract=True):
    """The base of the narrators of OPTICS, HDBSCAN and hierarchical clustering."""

    parts: ClassVar[Mapping[str, Sequence[type]]]
    """The wording key that sums up each phase, with the kinds of event in it."""
    heads: ClassVar[Sequence[type]]
    """The kinds of event that begin a step. So does each cluster, and the noise."""

    @cached_property
    def _phase_of(self) -> Ints:
        flags = [self.index.is_a(*kinds) for kinds in self.parts.values()]
        return np.asarray(np.argmax(flags, axis=0))

    @cached_property
    def phase_starts(self) -> list[int]:
        """The position of the first event of each phase."""
        return [int(at) for at in np.flatnonzero(np.diff(self._phase_of, prepend=-1))]

    @cached_property
    def step_starts(self) -> Bools:
        """For each event, whether a step begins with it."""
        noise = first_of_each_run(self.index.is_a(ev.NoiseAssigned))
        starts = self.index.is_a(*self.heads) | after(self.index.is_a(ev.ClusterClosed)) | noise
        starts[self.phase_starts] = True
        return starts

    def is_one_step(self, start: int, stop: int) -> bool:
        return not self.step_starts[start + 1 : stop].any()

    def say_step(self, start: int, stop: int) -> str:
        if not self.is_one_step(start, stop):
            return self.say_stretch(start, stop)
        return self.sentence(self.events[self.index.telling(start, stop)])

    def say_stretch(self, start: int, stop: int) -> str:
        return self.sum_up(list(self.parts)[self._phase_of[(start + stop) // 2]])

    def sum_up(self, key: str) -> str:
        """The caption of a phase, by its key in `parts`. Some data may need another."""
        return self.words(key)

    def measured(self, point: int, distance: float | str) -> str:
        least, name = self.algorithm.settings.min_samples, self.name(point)
        return self.words("measured", point=name, distance=distance, min_samples=least, n=least)


def three_digits(value: float) -> float:
    """Rounded to three significant digits, which is enough for a caption."""
    return float(f"{value:.3g}")

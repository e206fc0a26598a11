"""The film of a rising eps. A moment's `k` is a level of the sweep."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from stepdbscan.families.dbscan.facts.sweep import Level, Sweep
from stepdbscan.story.asides import Aside
from stepdbscan.story.frames import Arrival, Frame, Moment
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot
from stepdbscan.story.story import Story
from stepdbscan.story.wording import Words

RISE_SECONDS, FALL_SECONDS = 9, 1.5


class SweepStory(Story):
    """The story of `tune`: eps rises to the suggested value, goes past it, and comes back."""

    def __init__(self, sweep: Sweep, words: Words) -> None:
        self._sweep, self._words = sweep, words

    @property
    def numbers(self) -> range:
        return range(len(self._sweep.radii))

    def frame(self, number: int, since: int | None = None) -> Frame:
        return Frame((Moment(number, final=True),), self._caption(number))

    def _caption(self, number: int) -> str:
        tuning, suggested = self._sweep.tuning, self._sweep.suggested
        if number not in (0, suggested):
            return self._below if number < suggested else self._above
        key = self._opening if number == 0 else self._suggestion
        return self._words(key, k=tuning.k, eps=tuning.eps, needed=tuning.needed)

    @property
    def _opening(self) -> str:
        """The curve tells the cores, unless all points are cores or more eps can undo one."""
        tuning, points = self._sweep.tuning, self._sweep.space.points
        negative = points.weights is not None and points.weights[points.present].min() < 0
        tells_cores = tuning.needed == tuning.min_samples and not negative
        return "sweep_opening" if tells_cores else "sweep_opening_other"

    @property
    def _suggestion(self) -> str:
        if not self._sweep.tuning.has_knee:
            return "sweep_no_knee"
        return "sweep_knee" if self._sweep.tuning.at_knee else "sweep_off_knee"

    @cached_property
    def _below(self) -> str:
        return self._what_happens(0, self._sweep.suggested)

    @cached_property
    def _above(self) -> str:
        return self._what_happens(self._sweep.suggested, self.numbers[-1])

    def _what_happens(self, start: int, end: int) -> str:
        """From one level up to another. At first the news is that clusters appear at all."""
        levels, tuning = list(map(self._sweep.level, range(start, end + 1))), self._sweep.tuning
        first, last, steps = levels[0], levels[-1], list(pairwise(levels))
        less_noise = (last.labels < 0).sum() < (first.labels < 0).sum()
        more_cores = last.core.sum() > first.core.sum()
        born, merges = sum(_born(*step) for step in steps), any(_merges(*step) for step in steps)
        if born and less_noise and more_cores and (start == 0 or not merges):
            key = "sweep_rising"
        elif merges and any(after.clusters > before.clusters for before, after in steps):
            key = "sweep_mixed" if born else "sweep_changing"
        elif merges:
            key = "sweep_merging" if less_noise else "sweep_joining"
        elif less_noise:
            key = "sweep_swallowing"
        else:
            steady = all(level.clusters == first.clusters for level in levels)
            key = "sweep_steady" if steady else "sweep_changing"
        n = born if key == "sweep_rising" else first.clusters
        # A user's file may lend the definition of the k-distance to these keys, so k is given.
        return self._words(key, n=n, k=tuning.min_samples - 1, eps=tuning.eps)

    def bare(self) -> Frame:
        return self.frame(0)

    def still(self) -> Frame:
        return self.frame(self._sweep.suggested)

    def asides(self) -> Sequence[Aside]:
        """Where the number of clusters changes, and the suggestion."""
        counts = [len(set(self._sweep.level(n).labels.tolist()) - {-1}) for n in self.numbers]
        found = [Aside("clusters", n, n) for n in self.numbers[1:] if counts[n] != counts[n - 1]]
        knee = self._sweep.suggested
        return sorted([*found, Aside("suggested", knee, knee)], key=lambda a: a.step)

    def shots(self, clock: Clock) -> list[Shot]:
        knee, top = self._sweep.suggested, self.numbers[-1]
        rise = [clock.hold(self.frame(0)), self._move(0, knee, clock), clock.hold(self.frame(knee))]
        beyond = [self._move(knee, top, clock), Shot([self.frame(top)], 1)] if top > knee else []
        back = [self._move(top, knee, clock, FALL_SECONDS)] if beyond and clock.moving else []
        return [*rise, *beyond, *back, clock.hold(self.frame(knee), RESULT_HOLD)]

    def _move(self, start: int, end: int, clock: Clock, seconds: float = RISE_SECONDS) -> Shot:
        """The line glides, and the marks change as it goes from level to level."""
        way, caption = (
            1 if end > start else -1,
            self.frame(start + 1 if end > start else end).caption,
        )
        levels = [
            Frame((Moment(level, final=True),), caption)
            for level in range(start + way, end + way, way)
        ]

        def at(share: float) -> Frame:
            passed, progress = divmod(len(levels) * share, 1)
            return levels[int(passed)].changed(
                arrivals=(Arrival(start + way * int(passed), progress),)
            )

        return Shot(levels, seconds, motion=at if clock.moving else None)


def _born(before: Level, after: Level) -> int:
    """How many clusters have no core that was one before."""
    return after.clusters - len(np.unique(after.labels[before.core & after.core]))


def _merges(before: Level, after: Level) -> bool:
    """Whether cores of different clusters have come to share one."""
    both = before.core & after.core
    old, new = before.labels[both], after.labels[both]
    one_source = np.zeros(new.max(initial=0) + 1, dtype=old.dtype)
    one_source[new] = old
    return bool((one_source[new] != old).any())

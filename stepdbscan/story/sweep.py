"""The film of a rising eps. A moment's `k` is a level of the sweep."""

from collections.abc import Sequence

from stepdbscan.analysis.sweep import Sweep
from stepdbscan.story.asides import Aside
from stepdbscan.story.frames import Arrival, Frame, Moment
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot
from stepdbscan.story.story import Story
from stepdbscan.story.wording import Words

RISE_SECONDS, FALL_SECONDS = 9, 1.5


class SweepStory(Story):
    def __init__(self, sweep: Sweep, words: Words) -> None:
        self._sweep, self._words = sweep, words

    @property
    def numbers(self) -> range:
        return range(len(self._sweep.radii))

    def frame(self, number: int, since: int | None = None) -> Frame:
        tuning, suggested = self._sweep.tuning, self._sweep.suggested
        side = "sweep_rising" if number < suggested else "sweep_merging"
        here = "sweep_knee" if tuning.at_knee else "sweep_off_knee"
        key = "sweep_opening" if number == 0 else here if number == suggested else side
        return Frame((Moment(number, final=True),), self._words(key, k=tuning.k, eps=tuning.eps))

    def bare(self) -> Frame:
        return self.frame(0)

    def still(self) -> Frame:
        return self.frame(self._sweep.suggested)

    def asides(self) -> Sequence[Aside]:
        """Where the number of clusters changes, and the suggestion."""
        counts = [len(set(self._sweep.level(n).labels.tolist()) - {-1}) for n in self.numbers]
        found = [Aside("clusters", n) for n in self.numbers[1:] if counts[n] != counts[n - 1]]
        return sorted([*found, Aside("suggested", self._sweep.suggested)], key=lambda a: a.step)

    def slides(self, clock: Clock) -> Sequence[Frame]:
        knee, top = self._sweep.suggested, self.numbers[-1]
        levels = {0, knee // 3, 2 * knee // 3, knee, (knee + top) // 2, top}
        return [self.frame(level) for level in sorted(levels)]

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

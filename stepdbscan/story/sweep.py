"""The film of a rising eps. A moment's `k` is a level of the sweep."""

from collections.abc import Sequence

from stepdbscan.analysis.sweep import Sweep
from stepdbscan.story.shots import RESULT_HOLD, Frame, Frames, Moment, Shot, hold
from stepdbscan.wording import Words

RISE_SECONDS = 9


class SweepScript:
    def __init__(self, sweep: Sweep, words: Words) -> None:
        self._sweep, self._words = sweep, words

    def _frame(self, level: int) -> Frame:
        tuning, suggested = self._sweep.tuning, self._sweep.suggested
        side = "sweep_rising" if level < suggested else "sweep_merging"
        key = "sweep_opening" if level == 0 else "sweep_knee" if level == suggested else side
        return Frame((Moment(level, final=True),), self._words(key, k=tuning.k, eps=tuning.eps))

    def still(self) -> Frame:
        return self._frame(self._sweep.suggested)

    def every_step(self) -> Sequence[Frame]:
        return Frames(len(self._sweep.radii), self._frame)

    def slides(self) -> Sequence[Frame]:
        knee, top = self._sweep.suggested, len(self._sweep.radii) - 1
        levels = {0, knee // 3, 2 * knee // 3, knee, (knee + top) // 2, top}
        return [self._frame(level) for level in sorted(levels)]

    def flipbook(self, fps: float) -> list[Shot]:
        return [Shot(self.every_step(), len(self._sweep.radii) / fps)]

    def shots(self, fps: float) -> list[Shot]:
        frames, knee = list(self.every_step()), self._sweep.suggested
        rise = [hold(frames[0]), Shot(frames[1:knee], RISE_SECONDS), hold(frames[knee])]
        beyond = [Shot(frames[knee + 1 :], RISE_SECONDS), Shot(frames[-1:], 1)]
        return [*rise, *(beyond if frames[knee + 1 :] else []), hold(frames[knee], RESULT_HOLD)]

"""The film of a rising eps. A moment is `growth` of the way up to level `k` from the one below."""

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
        knee, top = self._sweep.suggested, len(self._sweep.radii) - 1
        rise = [hold(self._frame(0)), self._rise(0, knee, fps), hold(self._frame(knee))]
        beyond = [self._rise(knee, top, fps), Shot([self._frame(top)], 1)] if top > knee else []
        return [*rise, *beyond, hold(self._frame(knee), RESULT_HOLD)]

    def _rise(self, start: int, end: int, fps: float) -> Shot:
        """The line glides, and the clusters change as it passes each level."""
        count = max(1, round(RISE_SECONDS * fps))
        caption = self._frame(start + 1).caption

        def at(index: int) -> Frame:
            level, past = divmod(start + (end - start) * (index + 0.5) / count, 1)
            return Frame((Moment(int(level) + 1, growth=past, final=True),), caption)

        return Shot(Frames(count, at), RISE_SECONDS)

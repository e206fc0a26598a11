"""One run's film, slides and still, as its options ask for them."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from stepdbscan import events as ev
from stepdbscan.arrays import Ints
from stepdbscan.errors import InputError
from stepdbscan.options import Options
from stepdbscan.story.lecture import Lecture
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.shots import RESULT_HOLD, Frame, Frames, Shot, hold, key_frames, length

FILM_SECONDS, SLIDE_SECONDS = 60, 110


class Script:
    """Step 0 is the bare data, steps 1 to n are the work, and step n + 1 is the result."""

    def __init__(self, narrator: Narrator, options: Options) -> None:
        self.narrator, self._options = narrator, options
        self._chosen = options.step != "auto" or options.steps is not None
        self.unit = options.step if options.step != "auto" else self._natural_unit()

    def _natural_unit(self) -> str:
        return "point" if self.narrator.trace.algorithm.density_based else "wave"

    @cached_property
    def cuts(self) -> Ints:
        return self.narrator.steps.cuts(self.unit)

    @cached_property
    def numbers(self) -> range:
        """The steps that were asked for."""
        first, last = self._options.steps or (0, None)
        if max(first, last or 0) > len(self.cuts):
            raise InputError(
                f"There is no step {max(first, last or 0)}. By {self.unit}, this run has steps "
                f"0 to {len(self.cuts)}."
            )
        return range(first, (len(self.cuts) if last is None else last) + 1)

    def frame(self, number: int, since: int | None = None) -> Frame:
        """A step or, with `since`, all the steps after that one as a single step."""
        if number == 0:
            return self.narrator.opening()
        if number == len(self.cuts):
            return self.narrator.result()
        start = self.cuts[number - 1 if since is None else since]
        return self.narrator.frame(int(start), int(self.cuts[number]))

    def events_before(self, number: int) -> int:
        return int(self.cuts[min(max(number - 1, 0), len(self.cuts) - 1)])

    def step_of(self, event: int) -> int:
        return int(np.searchsorted(self.cuts, event, "right"))

    def landmarks(self, most: int) -> list[int]:
        """The first steps that open a cluster or contest a point, each with the step before."""
        events = np.flatnonzero(self.narrator.steps.is_a(ev.ClusterOpened, ev.BorderContested))
        steps = [self.step_of(event) - back for event in events[: most // 2] for back in (0, 1)]
        return [step for step in steps if step in self.numbers]

    def every_step(self) -> Sequence[Frame]:
        return Frames(len(self.numbers), lambda index: self.frame(self.numbers[index]))

    def still(self) -> Frame:
        return self.frame(self.numbers[-1]) if self._options.steps else self.narrator.result()

    def slides(self) -> Sequence[Frame]:
        return self.every_step() if self._chosen else key_frames(self._lecture(1, SLIDE_SECONDS))

    def shots(self, fps: float) -> list[Shot]:
        return self._lecture(fps, self._options.duration or FILM_SECONDS)

    @property
    def _work(self) -> range:
        return range(max(self.numbers.start, 1), min(self.numbers.stop, len(self.cuts)))

    def _lecture(self, fps: float, seconds: float) -> list[Shot]:
        whole = self._options.steps is None
        opening = [hold(self.narrator.opening())] if whole or 0 in self.numbers else []
        ends = whole or len(self.cuts) in self.numbers
        closing = [hold(self.narrator.result(), RESULT_HOLD)] if ends else []
        if self._chosen:
            cuts = self.cuts[self._work.start - 1 : self._work.stop]
        else:
            cuts = self.narrator.steps.cuts("beat")
        if len(cuts) < 2:
            return opening + closing
        # In a very short film the work, not the two ends, should get most of the time.
        squeeze = min(1, 0.4 * seconds / max(length(opening + closing), 1))
        opening, closing = (
            [Shot(s.frames, s.seconds * squeeze) for s in end] for end in (opening, closing)
        )
        lecture = Lecture(self.narrator, cuts, fps, every_step=self._chosen)
        return (
            opening
            + lecture.shots(seconds - length(opening + closing), bool(self._options.duration))
            + closing
        )

    def flipbook(self, fps: float) -> list[Shot]:
        numbers = self.numbers if self._options.steps else self._work
        window = math.ceil(fps)

        def at(index: int) -> Frame:
            number = numbers[index]
            if number == len(self.cuts) - 1 and not self._options.steps:
                return self.narrator.result()
            if fps <= 3 or number not in self._work:
                return self.frame(number)
            # The pseudocode lights all that runs within this second, so that it does not flash.
            first = (number - 1) // window * window
            last = min(first + window, len(self.cuts) - 1)
            lines = self.narrator.steps.lines_between(self.cuts[first], self.cuts[last])
            return self.frame(number).changed(lines=lines, hurried=True)

        return [Shot(Frames(len(numbers), at), len(numbers) / fps)]

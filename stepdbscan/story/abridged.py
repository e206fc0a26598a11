"""Some of a scripted story's beats, so that a lesson can return to an idea briefly."""

from dataclasses import replace

from stepdbscan.settings.errors import InputError
from stepdbscan.story.beats import beats_of
from stepdbscan.story.frames import Frame
from stepdbscan.story.scripted import Scripted
from stepdbscan.story.shots import Clock, Shot, lengthened


class Abridged(Scripted):
    """The beats of a `span`. As in a run, step 0 is the bare data, so the first caption is 1."""

    def __init__(
        self, story: Scripted, span: tuple[int, int | None], seconds: float | None
    ) -> None:
        count = len(story.numbers)
        if span[0] > count or span[1] == 0:
            raise InputError(f"This has {count} captions. Give --steps from 1 to {count}.")
        self._story, self._seconds = story, seconds
        self._kept = slice(max(span[0] - 1, 0), span[1])

    def shots(self, clock: Clock) -> list[Shot]:
        beats = list(beats_of(self._story.shots(clock)))[self._kept]
        return lengthened([shot for beat in beats for shot in beat.shots], self._seconds or 0)

    def bare(self) -> Frame:
        if not self._kept.start:
            return self._story.bare()
        # A slide may keep a ball that the film has put away, so the film's own frame is taken.
        before = list(beats_of(self._story.shots(Clock(30, moving=True))))[self._kept.start - 1]
        return replace(before.end, caption="")

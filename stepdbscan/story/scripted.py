"""A story that is directed by hand. Its steps are the ends of its beats."""

from functools import cached_property

from stepdbscan.story.beats import beats_of
from stepdbscan.story.frames import Frame
from stepdbscan.story.shots import Clock
from stepdbscan.story.story import Story


class Scripted(Story):
    """The base of cards and explainers, which need only write `shots`."""

    @cached_property
    def _steps(self) -> list[Frame]:
        return [beat.end for beat in beats_of(self.shots(Clock(1)))]

    @property
    def numbers(self) -> range:
        return range(len(self._steps))

    def frame(self, number: int, since: int | None = None) -> Frame:
        return self._steps[number]

"""A story that is directed by hand. Its steps and slides are the last frame under each caption."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from stepdbscan.story.frames import Frame
from stepdbscan.story.shots import Clock, key_frames
from stepdbscan.story.story import Story


class Scripted(Story):
    """The base of cards and explainers, which need only write `shots`."""

    @cached_property
    def _steps(self) -> list[Frame]:
        runs = groupby(key_frames(self.shots(Clock(1))), attrgetter("caption"))
        return [list(frames)[-1] for _, frames in runs]

    @property
    def numbers(self) -> range:
        return range(len(self._steps))

    def frame(self, number: int, since: int | None = None) -> Frame:
        return self._steps[number]

    def slides(self, clock: Clock) -> Sequence[Frame]:
        return self._steps

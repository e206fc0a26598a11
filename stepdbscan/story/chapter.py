"""A story as a chapter of a lesson: the lecturer's lines round it, and a curtain at each end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from stepdbscan.story.asides import Aside
from stepdbscan.story.frames import Curtain, Frame, Lazy
from stepdbscan.story.shots import Clock, Shot, ease, length, scaled
from stepdbscan.story.story import Story

FADE, GLIDE = 0.4, 1.0
"""Seconds for the curtain to fade, and for shared points to reach their new places."""
MOST_STEPS = 16
"""A longer run gives only its slides to the page of a lesson."""


@dataclass(frozen=True)
class Seam:
    """Where two chapters meet."""

    shares_points: bool
    moves: bool
    """Whether the points must go to other places."""


class ChapterStory(Story):
    """Wraps any story for a lesson, adding the lecturer's lines and a fade at each end."""

    def __init__(
        self,
        story: Story,
        lines: tuple[Sequence[str], Sequence[str]],
        seams: tuple[Seam | None, Seam | None],
        seconds: float | None,
        quiz: bool,
    ) -> None:
        """`lines` and `seams` are those before it and after."""
        self._story, self._lines, self._seams, self._seconds = story, lines, seams, seconds
        # A lesson's page would otherwise be mostly the routine of its large runs.
        self._every_step = quiz or len(story.numbers) <= MOST_STEPS

    def _round(self, frames: Sequence[Frame]) -> list[Frame]:
        """The frames with the lecturer's lines before and after them."""
        intro, outro = self._lines
        return [
            *(replace(self._story.bare(), caption=line) for line in intro),
            *frames,
            *(replace(frames[-1], caption=line) for line in outro),
        ]

    @cached_property
    def _steps(self) -> Sequence[Frame]:
        story, numbers, before = self._story, self._story.numbers, len(self._lines[0])
        if not self._every_step:
            return self.slides(Clock(1))
        ends = self._round([story.still()])
        return Lazy(
            len(ends) + len(numbers) - 1,
            lambda i: (
                story.frame(numbers[i - before])
                if 0 <= i - before < len(numbers)
                else ends[i if i < before else i - len(numbers) + 1]
            ),
        )

    @property
    def numbers(self) -> range:
        return range(len(self._steps))

    def frame(self, number: int, since: int | None = None) -> Frame:
        return replace(self._steps[number], spread=None)

    def still(self) -> Frame:
        return self._story.still()

    def slides(self, clock: Clock) -> Sequence[Frame]:
        return self._round(self._story.slides(clock))

    def flipbook(self, fps: float) -> Sequence[Frame]:
        return self._story.flipbook(fps)

    def asides(self) -> Sequence[Aside]:
        return self._renumbered(self._story.asides()) if self._every_step else ()

    def questions(self) -> Sequence[Aside]:
        return self._renumbered(self._story.questions())

    def _renumbered(self, asides: Sequence[Aside]) -> list[Aside]:
        numbers, before = self._story.numbers, len(self._lines[0])
        kept = (each for each in asides if each.step in numbers)
        return [replace(each, step=each.step - numbers[0] + before) for each in kept]

    def shots(self, clock: Clock) -> list[Shot]:
        shots, (intro, outro) = self._story.shots(clock), self._lines
        if self._seconds:
            shots = scaled(shots, self._seconds / length(shots))
        first, last = self._story.bare(), shots[-1].frames[-1]
        opening = [clock.hold(replace(first, caption=line)) for line in intro]
        closing = [clock.hold(replace(last, caption=line)) for line in outro]
        before, after = self._seams if clock.moving else (None, None)
        return [
            *(_rising(first, before) if before else ()),
            *opening,
            *shots,
            *closing,
            *([_falling(last, after)] if after else ()),
        ]


class Leaving(ChapterStory):
    """A story that keeps all its steps, and only fades out at its end."""

    def __init__(self, story: Story, seam: Seam) -> None:
        super().__init__(story, ((), ()), (None, seam), None, quiz=True)
        self.ranged = story.ranged

    def frame(self, number: int, since: int | None = None) -> Frame:
        return self._story.frame(number, since)


def _rising(frame: Frame, seam: Seam) -> list[Shot]:
    """The shots that open a chapter: shared points glide to their places, and the rest fades in."""

    def covered(opacity: float, travel: float) -> Frame:
        curtain = Curtain(opacity, travel if seam.shares_points else None)
        return replace(frame, caption="", curtain=curtain)

    glide = Shot([covered(1, 1)], GLIDE, False, lambda share: covered(1, ease(share)))
    fade = Shot([covered(0, 1)], FADE, False, lambda share: covered(1 - share, 1))
    return [glide, fade] if seam.shares_points and seam.moves else [fade]


def _falling(frame: Frame, seam: Seam) -> Shot:
    """The shot that fades a chapter out."""

    def covered(share: float) -> Frame:
        return replace(frame, caption="", curtain=Curtain(share, 1 if seam.shares_points else None))

    return Shot([covered(1)], FADE, False, covered)

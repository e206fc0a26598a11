"""A story as a chapter of a lesson: the lecturer's lines round it, and a curtain at each end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stepdbscan.story.frames import Curtain, Frame
from stepdbscan.story.shots import Clock, Shot, ease, length, scaled
from stepdbscan.story.story import Story, Wrapper

FADE, GLIDE = 0.4, 1.0
"""Seconds for the curtain to fade, and for shared points to reach their new places."""


@dataclass(frozen=True)
class Seam:
    """Where two chapters meet."""

    shares_points: bool
    moves: bool
    """Whether the points must go to other places."""


class ChapterStory(Wrapper):
    """Wraps any story for a lesson, adding the lecturer's lines and a fade at each end."""

    def __init__(
        self,
        story: Story,
        lines: tuple[Sequence[str], Sequence[str]],
        seams: tuple[Seam | None, Seam | None],
        seconds: float | None,
    ) -> None:
        """`lines` and `seams` are those before it and after."""
        super().__init__(story)
        self._lines, self._seams, self._seconds = lines, seams, seconds

    def shots(self, clock: Clock) -> list[Shot]:
        shots, (intro, outro) = self.story.shots(clock), self._lines
        if self._seconds:
            shots = scaled(shots, self._seconds / length(shots))
        first, last = self.story.bare(), shots[-1].frames[-1]
        opening = [clock.hold(replace(first, caption=line)) for line in intro]
        closing = [clock.hold(replace(last, caption=line, note="")) for line in outro]
        before, after = self._seams if clock.moving else (None, None)
        return [
            *(_rising(first, before) if before else ()),
            *opening,
            *shots,
            *closing,
            *([_falling(last, after)] if after else ()),
        ]


def _rising(frame: Frame, seam: Seam) -> list[Shot]:
    """The shots that open a chapter: shared points glide to their places, and the rest fades in."""

    def covered(opacity: float, travel: float) -> Frame:
        curtain = Curtain(opacity, travel if seam.shares_points else None)
        return replace(frame, caption="", curtain=curtain)

    glide = Shot([covered(1, 1)], GLIDE, lambda share: covered(1, ease(share)))
    fade = Shot([covered(0, 1)], FADE, lambda share: covered(1 - share, 1))
    return [glide, fade] if seam.shares_points and seam.moves else [fade]


def _falling(frame: Frame, seam: Seam) -> Shot:
    """The shot that fades a chapter out."""

    def covered(share: float) -> Frame:
        return replace(frame, caption="", curtain=Curtain(share, 1 if seam.shares_points else None))

    return Shot([covered(1)], FADE, covered)

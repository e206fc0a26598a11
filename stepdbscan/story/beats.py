"""A film as a list of beats. Slides are their ends, and a deck or a page plays one at each click.

Nothing here is directed: the beats are read off the film's own shots, so every format tells the
same story with the same captions and the same camera.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from stepdbscan.story.frames import Frame
from stepdbscan.story.shots import Shot

FEWER_PAGES = "Use a coarser --step, or a range in --steps."
BREATH = 0.4
"""The longest pause within a beat's motion, in seconds, when a speaker sets the pace."""


@dataclass(frozen=True)
class Beat:
    """One caption, its motion, and the frame that it ends on. Shots with no caption lead in."""

    shots: Sequence[Shot]

    @property
    def end(self) -> Frame:
        return self.shots[-1].frames[-1]

    def motion(self) -> list[Shot]:
        """What a click plays. It leaves out the time for reading, and is empty if nothing moves."""
        moving = [place for place, shot in enumerate(self.shots) if shot.moves]
        played = list(self.shots[moving[0] : moving[-1] + 1]) if moving else []
        if played and played[-1].frames[-1] != self.end:
            played.append(Shot([self.end], BREATH))
        return [s if s.moves else replace(s, seconds=min(s.seconds, BREATH)) for s in played]


def beats_of(shots: Iterable[Shot]) -> Iterator[Beat]:
    """Any shots after the last caption, such as a fade, belong to no beat."""
    taken: list[Shot] = []
    for shot in shots:
        if taken and _ends_beat(taken[-1], shot):
            yield Beat(taken)
            taken = []
        taken.append(shot)
    if taken and (taken[-1].closes or taken[-1].frames[-1].caption):
        yield Beat(taken)


def _ends_beat(shot: Shot, following: Shot) -> bool:
    old, new = shot.frames[-1], following.frames[-1]
    is_new = (old.caption, old.chapter) != (new.caption, new.chapter)
    return shot.closes or (bool(old.caption) and is_new)

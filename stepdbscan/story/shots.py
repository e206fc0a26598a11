"""How seconds become frames."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import Any
from unicodedata import east_asian_width

from stepdbscan.settings import limits
from stepdbscan.story.frames import Frame, Lazy

SHORTEST_CAPTION, RESULT_HOLD = 1.5, 4.0
READING_SPEED, WIDE_READING_SPEED = 13, 5
"""Characters a second: Latin ones, and those of Chinese and the like."""


@dataclass(frozen=True)
class Shot:
    """A few seconds of film: still frames that share the time equally, or one motion."""

    frames: Sequence[Frame]
    seconds: float
    motion: Callable[[float], Frame] | None = None
    """The frame for each share of its time, if it moves. `frames` then holds only the last."""
    closes: bool = False
    """Whether it ends a beat even if the next shot has the same caption."""

    @property
    def moves(self) -> bool:
        return self.motion is not None or len(self.frames) > 1

    def changed(self, **changes: Any) -> "Shot":
        """A copy with these fields replaced in every frame."""
        frames, motion = self.frames, self.motion
        return replace(
            self,
            frames=Lazy(len(frames), lambda index: replace(frames[index], **changes)),
            motion=(lambda share: replace(motion(share), **changes)) if motion else None,
        )

    def frame(self, index: int, count: int) -> Frame:
        if self.motion and index < count - 1:
            return self.motion((index + 1) / count)
        return self.frames[-1 if self.motion else index]


def reading_time(caption: str) -> float:
    wide = 0 if caption.isascii() else sum(east_asian_width(char) == "W" for char in caption)
    return max(SHORTEST_CAPTION, (len(caption) - wide) / READING_SPEED + wide / WIDE_READING_SPEED)


@dataclass(frozen=True)
class Clock:
    """The frame rate and the reading speed that a story is timed by, and whether it may move."""

    fps: float
    reading_time: Callable[[str], float] = reading_time
    moving: bool = False
    """Whether changes take time, or are cuts."""
    clicked: bool = False
    """Whether a speaker sets the pace, so that steps which the user chose can each have a beat."""

    def hold(self, frame: Frame, at_least: float = 0) -> Shot:
        return Shot([frame], max(self.reading_time(frame.caption), at_least))


def ease(share: float) -> float:
    """Starts and ends slowly."""
    return share * share * (3 - 2 * share)


def briskly(share: float) -> float:
    """For what appears: it starts at once, and slows towards the end."""
    return share * (1.6 - 0.6 * share)


def length(shots: Sequence[Shot]) -> float:
    return sum(shot.seconds for shot in shots)


def lengthened(shots: Sequence[Shot], seconds: float) -> list[Shot]:
    """Spare time goes to the pauses, since slow motion teaches nothing more."""
    pauses = length([shot for shot in shots if not shot.motion])
    stretch = 1 + max(seconds - length(shots), 0) / (pauses or 1)
    return [s if s.motion else replace(s, seconds=s.seconds * stretch) for s in shots]


def waiting(shots: Sequence[Shot], spoken: Callable[[str], float]) -> list[Shot]:
    """The picture stands still until each caption has had the seconds that `spoken` gives it."""
    found: list[Shot] = []
    for caption, run in groupby(shots, lambda shot: shot.frames[-1].caption):
        found += (own := list(run))
        if caption and (short := spoken(caption) - length(own)) > 0:
            found.append(Shot([own[-1].frames[-1]], short))
    return found


def scaled(shots: Sequence[Shot], factor: float) -> list[Shot]:
    return [replace(shot, seconds=shot.seconds * factor) for shot in shots]


def require_frames(seconds: float, fps: float) -> None:
    remedy = "Give a shorter --duration, a lower --fps or a coarser --step."
    limits.require(round(seconds * fps), limits.FRAMES, "frames", remedy)


class Schedule:
    """Shots at a frame rate: each frame with the number of ticks that it stays."""

    def __init__(
        self, chapters: Sequence[Sequence[Shot]], fps: float, duration: float | None
    ) -> None:
        """It goes through `chapters` now and again as it plays, and keeps none of them."""
        self._chapters, self.fps = chapters, fps
        lengths, changes = [], 0.0
        for shots in chapters:
            lengths.append(length(shots))
            changes += _changes(shots, fps)
            # A lesson that is already too long is refused before its other chapters are timed.
            require_frames(duration or sum(lengths), fps)
        self.changes = math.ceil(changes) + 5
        """At most how many different frames it has."""
        self.ticks = max(1, round((duration or sum(lengths)) * fps))
        self._rate, self._begins = self.ticks / sum(lengths), [0, *accumulate(lengths)]
        if duration:
            # A whole number of ticks must last the duration, however low the rate.
            self.fps = self.ticks / duration

    @property
    def starts(self) -> list[int]:
        """The tick at which each chapter begins, and then their number."""
        return [*map(self._tick, self._begins[:-1]), self.ticks]

    def shots_of(self, chapter: int) -> list[Shot]:
        """At the speed at which they are played."""
        return scaled(self._chapters[chapter], self._rate / self.fps)

    def cues(self) -> Iterator[tuple[str, float, float]]:
        """Each caption, with the seconds at which it comes and goes."""
        done = 0
        for caption, run in groupby(self, lambda shown: shown[0].caption):
            start, done = done, done + sum(ticks for _, ticks in run)
            if caption.strip():
                yield caption, start / self.fps, done / self.fps

    def _tick(self, seconds: float) -> int:
        return int(seconds * self._rate + 0.500001)

    def _timed(self) -> Iterator[tuple[int, Shot, float, bool]]:
        """Each shot with its chapter, the second at which it begins, and whether it is the last."""
        for chapter, shots in enumerate(self._chapters):
            elapsed = self._begins[chapter]
            for place, shot in enumerate(shots, 1):
                last = (chapter + 1, place) == (len(self._chapters), len(shots))
                yield chapter, shot, elapsed, last
                elapsed += shot.seconds

    def __iter__(self) -> Iterator[tuple[Frame, int]]:
        """Rounds the running total, and keeps the last tick for the last frame."""
        done = 0
        for chapter, shot, elapsed, last in self._timed():
            ends = self._tick(elapsed + shot.seconds)
            count = max(ends - done, 1) if shot.motion else len(shot.frames)
            for index in range(count):
                due = self._tick(elapsed + shot.seconds * (index + 1) / count)
                due = min(done + 1, ends) if shot.motion else due
                due = self.ticks if last and index == count - 1 else min(due, self.ticks - 1)
                if due > done:
                    frame = shot.frame(index, count)
                    yield replace(frame, chapter=chapter) if chapter else frame, due - done
                    done = due


def _changes(shots: Sequence[Shot], fps: float) -> float:
    return sum(shot.seconds * fps if shot.motion else len(shot.frames) for shot in shots)

"""How seconds become frames."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple
from unicodedata import east_asian_width

import numpy as np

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


class Segment(NamedTuple):
    """The ticks from `start` up to `stop`, and about how many different frames they have."""

    start: int
    stop: int
    changes: float


class Schedule:
    """Shots at a frame rate: each frame with the number of ticks that it stays."""

    def __init__(
        self, chapters: Sequence[Sequence[Shot]], fps: float, duration: float | None
    ) -> None:
        """It goes through `chapters` now and again as it plays, and keeps none of them."""
        self._chapters, self.fps = chapters, fps
        lengths: list[float] = []
        self._work: list[list[tuple[float, float]]] = []
        """For each chapter, each shot's seconds and its different frames."""
        self.captions: list[str] = []
        for shots in chapters:
            lengths.append(length(shots))
            self._work.append([(shot.seconds, _changes(shot, fps)) for shot in shots])
            self.captions += filter(None, (shot.frames[-1].caption for shot in shots))
            # A lesson that is already too long is refused before its other chapters are timed.
            require_frames(duration or sum(lengths), fps)
        self.changes = math.ceil(sum(count for work in self._work for _, count in work)) + 5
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

    def segments(self, changes: int) -> list[Segment]:
        """Each chapter in equal parts that have at most about so many different frames."""
        found: list[Segment] = []
        for work, (start, stop) in zip(self._work, pairwise(self._edges), strict=True):
            seconds, done = np.cumsum([(0, 0), *work], axis=0).T
            total = min(done[-1] * max(self._rate / self.fps, 1), stop - start)
            # Two key frames may not follow each other, so a segment has two ticks or more.
            count = max(min(math.ceil(total / changes), (stop - start) // 2), 1)
            shares = np.interp(np.arange(1, count) * done[-1] / count, done, seconds) / seconds[-1]
            for end in [*(start + round(share * (stop - start)) for share in shares), stop]:
                begin = found[-1].stop if found else 0
                if end - begin > 1 or begin < end == self.ticks:
                    found.append(Segment(begin, end, total / count))
        return found

    @property
    def _edges(self) -> list[int]:
        """As `starts`, but the last tick is kept for the last frame."""
        return [*(min(tick, self.ticks - 1) for tick in self.starts[:-1]), self.ticks]

    def __iter__(self) -> Iterator[tuple[Frame, int]]:
        return self.between(0, self.ticks)

    def between(self, start: int, stop: int) -> Iterator[tuple[Frame, int]]:
        """The frames of these ticks. No other frame is made, and no other chapter."""
        for chapter, edges in enumerate(pairwise(self._edges)):
            if edges[0] < stop and edges[1] > start:
                for shot, index, count, ticks in self._slots(chapter, *edges):
                    if (shown := min(ticks.stop, stop) - max(ticks.start, start)) > 0:
                        frame = shot.frame(index, count)
                        yield replace(frame, chapter=chapter) if chapter else frame, shown

    def _slots(self, chapter: int, done: int, end: int) -> Iterator[tuple[Shot, int, int, range]]:
        """Each frame as a shot, a place in it out of so many, and its ticks, which may be none.

        The running total is rounded, so that no error builds up.
        """
        shots, elapsed = self._chapters[chapter], self._begins[chapter]
        for place, shot in enumerate(shots, 1):
            ends = self._tick(elapsed + shot.seconds)
            count = max(ends - done, 1) if shot.motion else len(shot.frames)
            for index in range(count):
                due = self._tick(elapsed + shot.seconds * (index + 1) / count)
                due = min(min(done + 1, ends) if shot.motion else due, end, self.ticks - 1)
                due = end if (place, index + 1) == (len(shots), count) else max(due, done)
                yield shot, index, count, range(done, due)
                done = due
            elapsed += shot.seconds


def _changes(shot: Shot, fps: float) -> float:
    return shot.seconds * fps if shot.motion else len(shot.frames)

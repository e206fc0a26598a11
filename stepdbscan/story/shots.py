"""What the story hands to the renderer, and how seconds become frames."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from stepdbscan import limits

READING_SPEED, SHORTEST_CAPTION, RESULT_HOLD = 13, 1.5, 4.0


@dataclass(frozen=True, slots=True)
class Moment:
    """One run after `k` events, and what to point out in it."""

    k: int
    focus: int | None = None
    """The point whose eps-ball is shown."""
    growth: float = 1.0
    """How far the ball has grown, or the centres have moved."""
    lines: frozenset[str] = frozenset()
    marked: tuple[int, ...] = ()
    chain: tuple[int, ...] = ()
    final: bool = False
    linking: bool = False
    hurried: bool = False
    """It passes too quickly for a close-up."""


@dataclass(frozen=True, slots=True)
class Frame:
    moments: tuple[Moment, ...]
    """One for each run on the stage."""
    caption: str

    def changed(self, **changes: Any) -> "Frame":
        return Frame(tuple(replace(each, **changes) for each in self.moments), self.caption)


class Frames(Sequence[Frame]):
    """Frames made when they are asked for, so that a long film takes no more memory."""

    def __init__(self, count: int, make: Callable[[int], Frame]) -> None:
        self._range, self._make = range(count), make

    def __len__(self) -> int:
        return len(self._range)

    def __getitem__(self, index: Any) -> Any:
        return self._make(self._range[index])


@dataclass(frozen=True)
class Shot:
    """Its frames share its time equally."""

    frames: Sequence[Frame]
    seconds: float
    key: bool = True
    """Whether its last frame deserves a slide."""
    slide: Frame | None = None
    """The slide, where that is not the last frame."""


def reading_time(caption: str) -> float:
    return max(SHORTEST_CAPTION, len(caption) / READING_SPEED)


def hold(frame: Frame, at_least: float = 0) -> Shot:
    return Shot([frame], max(reading_time(frame.caption), at_least))


def glide(frame: Frame, seconds: float, fps: float) -> Shot:
    """The ball grows, or the centres move, easing in and out."""
    count = max(1, round(seconds * fps))

    def at(index: int) -> Frame:
        t = (index + 1) / (count + 1)
        return frame.changed(growth=t * t * (3 - 2 * t))

    return Shot(Frames(count, at), seconds, key=False)


def length(shots: Sequence[Shot]) -> float:
    return sum(shot.seconds for shot in shots)


def key_frames(shots: Sequence[Shot]) -> list[Frame]:
    return [shot.slide or shot.frames[-1] for shot in shots if shot.key]


class Reel:
    """Shots at a frame rate: each frame with the number of ticks that it stays."""

    def __init__(self, shots: Sequence[Shot], fps: float, duration: float | None) -> None:
        self.shots, self.fps = shots, fps
        self.ticks = max(1, round((duration or length(shots)) * fps))
        if duration:
            # A whole number of ticks must last the duration, however low the rate.
            self.fps = self.ticks / duration
        limits.require(self.ticks, limits.FRAMES, "frames", "Use a coarser --step or a --duration.")

    def __iter__(self) -> Iterator[tuple[Frame, int]]:
        """Rounds the running total, and keeps the last tick for the last frame."""
        rate, elapsed, done = self.ticks / length(self.shots), 0.0, 0
        for shot in self.shots:
            count = len(shot.frames)
            for index in range(count):
                last = shot is self.shots[-1] and index == count - 1
                due = int((elapsed + shot.seconds * (index + 1) / count) * rate + 0.500001)
                due = self.ticks if last else min(due, self.ticks - 1)
                if due > done:
                    yield shot.frames[index], due - done
                    done = due
            elapsed += shot.seconds

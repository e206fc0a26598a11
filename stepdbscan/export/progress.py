"""Frames and pages, with a progress bar."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from stepdbscan.settings.progress import counted, counting
from stepdbscan.story.frames import Frame
from stepdbscan.story.shots import Schedule

T = TypeVar("T")


def playing(schedule: Schedule, path: Path) -> Iterator[tuple[Frame, int]]:
    """The schedule's frames and their ticks, with a progress bar named after `path`."""
    with counting(path.name, " frames", schedule.ticks, delay=0) as count:
        for frame, ticks in schedule:
            yield frame, ticks
            count(ticks)


def turning(pages: Sequence[T], path: Path) -> Iterator[T]:
    """The pages, with a progress bar named after `path`."""
    return counted(pages, path.name, " frames", len(pages), delay=0)

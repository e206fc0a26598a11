"""Frames and pages, with a progress bar."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from stepdbscan.settings.progress import counting
from stepdbscan.story.frames import Frame
from stepdbscan.story.shots import Schedule

T = TypeVar("T")


def _tracked(items: Iterable[tuple[T, int]], total: int, path: Path) -> Iterator[tuple[T, int]]:
    with counting(path.name, " frames", total, delay=0) as count:
        for item, ticks in items:
            yield item, ticks
            count(ticks)


def playing(schedule: Schedule, path: Path) -> Iterator[tuple[Frame, int]]:
    """The schedule's frames and their ticks, with a progress bar named after `path`."""
    return _tracked(schedule, schedule.ticks, path)


def turning(pages: Sequence[T], path: Path) -> Iterator[T]:
    """The pages, with a progress bar named after `path`."""
    return (page for page, _ in _tracked(((page, 1) for page in pages), len(pages), path))

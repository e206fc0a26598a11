"""A progress bar, on a terminal only."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from stepdbscan.story.frames import Frame
from stepdbscan.story.shots import Schedule

T = TypeVar("T")


@contextmanager
def counting(name: str, unit: str, total: int | None = None) -> Iterator[Callable[..., object]]:
    """Show a bar while the block runs. It yields a function to call with each amount done."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda amount=1: None
        return
    from tqdm import tqdm

    with tqdm(desc=name, total=total, unit=unit, leave=False, delay=0 if total else 1) as bar:
        yield bar.update


def _tracked(items: Iterable[tuple[T, int]], total: int, path: Path) -> Iterator[tuple[T, int]]:
    with counting(path.name, " frames", total) as count:
        for item, ticks in items:
            yield item, ticks
            count(ticks)


def playing(schedule: Schedule, path: Path) -> Iterator[tuple[Frame, int]]:
    """The schedule's frames and their ticks, with a progress bar named after `path`."""
    return _tracked(schedule, schedule.ticks, path)


def turning(pages: Sequence[Frame], path: Path) -> Iterator[Frame]:
    """The pages, with a progress bar named after `path`."""
    return (page for page, _ in _tracked(((page, 1) for page in pages), len(pages), path))

"""A progress bar, wherever someone is there to see it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


def _is_watched() -> bool:
    """Whether standard error is a terminal, or a notebook's cell."""
    is_cell = type(sys.stderr).__module__.startswith("ipykernel")
    return is_cell or bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def counting(
    name: str, unit: str, total: float | None = None, delay: float = 1
) -> Iterator[Callable[..., object]]:
    """Show a bar once the block has run for `delay` seconds.

    It yields a function to call with each amount done.
    """
    if not _is_watched():
        yield lambda amount=1: None
        return
    from tqdm import tqdm

    with tqdm(desc=name, total=total, unit=unit, leave=False, delay=delay) as bar:
        yield bar.update


def counted(
    items: Iterable[Item], name: str, unit: str, total: int | None = None, delay: float = 1
) -> Iterator[Item]:
    """The items, with a bar once they have taken `delay` seconds."""
    with counting(name, unit, total, delay) as count:
        for item in items:
            yield item
            count()

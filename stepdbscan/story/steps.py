"""A run's events as arrays, so that long runs can be cut into steps and counted quickly."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.engine.events import Event


class EventIndex:
    """Each event's class and line as a number. Directors and built-in narrators query it."""

    def __init__(
        self, events: Sequence[Event], ranking: Sequence[type], lines: Iterable[str] | None = None
    ) -> None:
        """`ranking` runs from the least telling kind of event to the most."""
        lines = (getattr(event, "line", "") for event in events) if lines is None else lines
        self.total = len(events)
        self.ranking, self.kinds = _numbered(map(type, events), ranking)
        self._line_names, self._lines = _numbered(lines, ())

    def is_a(self, *kinds: type) -> Bools:
        """For each event, whether it is of exactly one of these classes."""
        return np.array([kind in kinds for kind in self.ranking], dtype=np.bool_)[self.kinds]

    def is_on(self, *lines: str) -> Bools:
        """For each event, whether one of these lines of pseudocode made it."""
        return np.array([line in lines for line in self._line_names], dtype=np.bool_)[self._lines]

    def tally(self, start: int, stop: int) -> Counter[type]:
        """How many of these events there are of each class."""
        counts = np.bincount(self.kinds[start:stop], minlength=len(self.ranking)).tolist()
        return Counter(dict(zip(self.ranking, counts, strict=True)))

    def telling(self, start: int, stop: int) -> int:
        """The position of the most telling event among these."""
        return start + int(self.kinds[start:stop].argmax())

    def line(self, event: int) -> str:
        return str(self._line_names[self._lines[event]])

    def lines_between(self, start: int, stop: int, rare: float = 0) -> frozenset[str]:
        """The lines that made these events, less any with no more than the share `rare` of them."""
        used = np.flatnonzero(np.bincount(self._lines[start:stop]) > rare * (stop - start))
        return frozenset(str(self._line_names[line]) for line in used.tolist())


class _Numbers(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: object) -> int:
        self[key] = len(self)
        return self[key]


def _numbered(items: Iterable[Any], known: Sequence[Any]) -> tuple[list[Any], Ints]:
    numbers = _Numbers((item, i) for i, item in enumerate(known))
    positions = np.fromiter(map(numbers.__getitem__, items), dtype=np.int16)
    return list(numbers), positions


def after(flags: Bools) -> Bools:
    """Whether the event before was flagged."""
    return np.append(False, flags[:-1])


def first_of_each_run(flags: Bools) -> Bools:
    return flags & ~after(flags)

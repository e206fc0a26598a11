"""The colours and numbers that clusters keep across the runs of a comparison or a lesson."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import Result
from stepdbscan.render import marks
from stepdbscan.render.theme import HUES


class Look(NamedTuple):
    """How one clustering is shown. Its tables have an entry for each label, and the last for -1."""

    result: Result
    numbers: Ints
    styles: Ints

    def number(self, label: int) -> int:
        """The number that viewers see."""
        return int(self.numbers[label]) if 0 <= label < len(self.numbers) - 1 else label


class Looks:
    """The clusterings of one table's rows that have been shown so far.

    The first keeps its own look. In a later one, each cluster looks like the earlier cluster that
    is most like it, in whichever run that was. So groups that merge and part again are as before.
    """

    def __init__(self, shown: Sequence[Look] = ()) -> None:
        self._shown = {_key(look.result, look.styles): look for look in shown}

    def of(self, result: Result, styles: Ints) -> Look:
        """The look of a result that would have these `styles` alone. It never changes."""
        if (key := _key(result, styles)) not in self._shown:
            count = len(styles) - 1
            own = Look(result, np.append(np.arange(count), -1), styles)
            self._shown[key] = self._matched(result, count) if self._shown else own
        return self._shown[key]

    def until(self, look: Look) -> list[Look]:
        """Those that were shown before this one, and itself."""
        shown = list(self._shown.values())
        return shown[: [each is look for each in shown].index(True) + 1]

    def _matched(self, result: Result, count: int) -> Look:
        numbers, styles, taken = np.full(count + 1, -1), np.full(count, -1), set()
        partners = (each for look in self._shown.values() for each in _partners(look, result))
        for _, label, number, style in sorted(partners, key=lambda each: -each[0]):
            if numbers[label] < 0 and number not in taken:
                numbers[label], styles[label] = number, style
                taken.add(number)
        fresh = np.flatnonzero(styles < 0)
        highest = max(int(look.numbers.max()) for look in self._shown.values())
        numbers[fresh] = highest + 1 + np.arange(len(fresh))
        self._give_styles(styles, fresh)
        return Look(result, numbers, marks.style_table(styles))

    def _give_styles(self, styles: Ints, fresh: Ints) -> None:
        """A new cluster gets a style that was never used, in the hue that is rarest beside it."""
        earlier = np.concatenate([look.styles[:-1] for look in self._shown.values()])
        uses = np.bincount(earlier, minlength=marks.STYLES).clip(max=1)[: marks.STYLES]
        hues = np.arange(marks.STYLES) % len(HUES)
        beside = np.bincount(hues[styles[styles >= 0]], minlength=len(HUES))
        uses[styles[styles >= 0]] += 1
        for label in fresh.tolist():
            styles[label] = style = np.lexsort([beside[hues], uses])[0]
            uses[style] += 2
            beside[hues[style]] += 1


def _key(result: Result, styles: Ints) -> tuple[int, int, int]:
    return zlib.crc32(result.labels.tobytes()), zlib.crc32(result.anchors.tobytes()), len(styles)


def _partners(look: Look, new: Result) -> Iterator[tuple[float, int, int, int]]:
    """For each new cluster with a partner in `look`: their overlap, its label, and their look."""
    old = look.result
    partners, sizes, old_sizes = Change(old, new).old_numbers(), new.sizes, old.sizes
    staying = (new.labels >= 0) & (partners[new.labels] == old.labels)
    shared = np.bincount(new.labels[staying], minlength=len(sizes))
    for label in np.flatnonzero(shared).tolist():
        partner = partners[label]
        overlap = shared[label] / (sizes[label] + old_sizes[partner] - shared[label])
        yield float(overlap), label, int(look.numbers[partner]), int(look.styles[partner])

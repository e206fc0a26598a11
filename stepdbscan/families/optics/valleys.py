"""The valleys of a reachability plot. Arrays here are indexed by place in the plot, not by row."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints


class Valley(NamedTuple):
    """The places from `first` to `last`, which make one cluster."""

    first: int
    last: int
    floor: tuple[int, int] | None = None
    """If steep sides bound it, the places at the foot of its fall and at the foot of its rise."""

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def under_line(bars: Floats, core_distances: Floats, eps: float) -> list[Valley]:
    """A bar over the line starts a cluster if its point is a core, and is noise if not."""
    over, core = bars > eps, core_distances <= eps
    edges = np.flatnonzero(np.append(over, True)).tolist()
    return [Valley(first, end - 1) for first, end in pairwise(edges) if core[first]]


def between_slopes(bars: Floats, sources: Ints, xi: float, min_samples: int) -> list[Valley]:
    """The innermost valleys. `sources` is the place of the point that reached each."""
    taken, found = np.zeros(len(bars), dtype=np.bool_), []
    for valley in Slopes(bars, sources, xi, min_samples).valleys():
        if not (places := taken[valley.first : valley.last + 1]).any():
            places[:] = True
            found.append(valley)
    return found


@dataclass
class Descent:
    """A steep downward slope, which may turn out to be the left side of a valley."""

    first: int
    last: int
    highest_since: float = 0


class Slopes:
    """The xi method of the OPTICS paper, with the corrections that scikit-learn applies."""

    def __init__(self, bars: Floats, sources: Ints, xi: float, min_samples: int) -> None:
        self._bars, self._sources = np.append(bars, np.inf), sources
        self._steep_ratio, self._min_samples = 1 - xi, min_samples
        with np.errstate(invalid="ignore", divide="ignore"):
            self._ratios = self._bars[:-1] / self._bars[1:]

    def valleys(self) -> Iterator[Valley]:
        """Each valley is a steep descent, and later a steep rise."""
        bars, ratios = self._bars, self._ratios
        falls, rises = ratios >= 1 / self._steep_ratio, ratios <= self._steep_ratio
        lower, higher, descents, done = ratios > 1, ratios < 1, list[Descent](), 0
        for place in np.flatnonzero(falls | rises).tolist():
            if place < done:
                continue
            descents = self._still_open(descents, bars[done : place + 1].max())
            if falls[place]:
                descents.append(Descent(place, end := self._extent(place, falls, higher)))
            else:
                end = self._extent(place, rises, lower)
                for descent in reversed(descents):
                    yield from self._valley(descent, place, end)
            done = end + 1

    def _still_open(self, descents: list[Descent], peak: float) -> list[Descent]:
        """A peak that is nearly as high as a descent's top closes that descent."""
        kept = [d for d in descents if np.inf > peak <= self._bars[d.first] * self._steep_ratio]
        for descent in kept:
            descent.highest_since = max(descent.highest_since, peak)
        return kept

    def _extent(self, first: int, steep: Bools, reverses: Bools) -> int:
        """A slope goes on until it turns, or is gentle for more than min_samples places."""
        last = first
        for place in range(first, len(steep)):
            if steep[place]:
                last = place
            elif reverses[place] or place - last > self._min_samples:
                break
        return last

    def _valley(self, descent: Descent, rise: int, last: int) -> Iterator[Valley]:
        bars, first = self._bars, descent.first
        left, right = bars[first], bars[last + 1]
        if right * self._steep_ratio < descent.highest_since:
            return
        # The higher side is trimmed to the height of the lower.
        if left * self._steep_ratio >= right:
            while first < descent.last and bars[first + 1] > right:
                first += 1
        elif right * self._steep_ratio >= left:
            while last > rise and bars[last - 1] > left:
                last -= 1
        # A point at the end that was reached from outside the valley does not belong to it.
        while first < last and bars[first] <= bars[last] and self._sources[last] < first:
            last -= 1
        if first < last >= rise and last - first + 1 >= self._min_samples:
            yield Valley(first, last, (descent.last + 1, rise))

"""The clusters at each of a rising series of eps."""

from dataclasses import dataclass

import numpy as np

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.settings import limits
from stepdbscan.space.neighbours import Space

LOWEST, HIGHEST = 0.1, 2.5
"""The range of the sweep, as multiples of the suggested eps."""


@dataclass(frozen=True)
class Level:
    """The clustering at one eps of a `Sweep`."""

    core: Bools
    labels: Ints
    """A cluster keeps its label from level to level; in a merge, the larger keeps it."""
    clusters: int
    numbers: Ints
    """The labels that a run at this eps gives."""


class Sweep:
    """DBSCAN at each eps in `radii`, for the film of `tune`. Levels are computed on demand."""

    def __init__(
        self,
        space: Space,
        tuning: Tuning,
        order: Ints | None = None,
        border: str = "first",
        stable: bool = False,
    ) -> None:
        self.space, self.tuning = space, tuning
        self._order, self._border = space.points.present if order is None else order, border
        self._stable = stable
        size = len(space.points.present)
        below = 40 if size <= 3_000 else 20 if size <= 30_000 else 10
        multiples = np.arange(round(LOWEST * below), round(HIGHEST * below) + 1) / below
        self.suggested = below - round(LOWEST * below)
        # Each is rounded as it is shown, so that typing it in gives the same clusters.
        self.radii = [
            float(f"{tuning.eps * each:.3g}") for each in multiples[self._affordable(multiples)]
        ]
        self.radii[self.suggested] = tuning.eps
        self._levels = {self.suggested: self._level(self.suggested, None)}

    def _affordable(self, multiples: Floats) -> Bools:
        """In many dimensions a little more eps makes everyone neighbours; stop before that."""
        size = len(self.space.points.present)
        sample = np.arange(0, size, size // 200 + 1)
        pairs = [
            self.space.index.count(sample, m * self.tuning.eps).mean() * size for m in multiples
        ]
        return (multiples <= 1) | (np.array(pairs) < limits.LISTED_PAIRS / 2)

    def level(self, index: int) -> Level:
        """The clustering at `radii[index]`.

        Each level takes its cluster numbers from the next one towards the suggested eps, so they do
        not depend on the order in which levels are asked for.
        """
        if index not in self._levels:
            inner = self.level(index + (1 if index < self.suggested else -1))
            self._levels[index] = self._level(index, inner)
        return self._levels[index]

    def _level(self, index: int, beside: Level | None) -> Level:
        structure = Structure(self.space.at(self.radii[index]), self.tuning.min_samples)
        numbers = structure.labels(self._order, self._border)
        if self._stable:
            numbers = np.append(structure.stable_numbers(numbers, self._border), -1)[numbers]
        numbers = numbers.astype(np.int32)
        if beside is None:
            labels = np.append(structure.ranks(numbers), -1)[numbers]
        else:
            labels = match_labels(numbers, beside.labels, structure.core)
        return Level(structure.core, labels.astype(np.int32), structure.group_count, numbers)

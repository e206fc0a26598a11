"""One eps at many values of MinPts: where a cluster parts, and where a group dissolves."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.state import Result
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.tune import FEW_COLUMNS
from stepdbscan.families.dbscan.reports.bridges import Bridges
from stepdbscan.space.neighbours import TIE

LADDER = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100)
"""The values of MinPts that are tried, in points of a usual weight."""
FEWEST, SHARE = 5, 0.1
"""A piece counts as a group if it has so many points, and this share of the largest piece's."""
DENSER = 1.5
"""Its fullest ball must also hold this multiple of MinPts. Any even cloud crumbles just before it
dissolves, and its pieces are no groups."""
WITHOUT_COLUMNS = 4
"""The MinPts to start from for a matrix of distances."""


class Parting(NamedTuple):
    """The lowest MinPts that cuts one cluster into two groups."""

    level: int
    chain: list[int]
    """It leads from a core of one group to a core of the other, through points that are none."""
    members: Ints
    """The points of the two groups."""


class Dissolving(NamedTuple):
    """The lowest MinPts at which a group has no core."""

    level: int
    fullest: int
    """The point whose ball holds the most."""
    members: Ints


class Levels:
    """What `MinSamples` shows. A level is a value of MinPts."""

    def __init__(self, solution: Solution) -> None:
        self._solution, self._counts, points = solution, solution.space.counts, solution.points
        self.at = cache(self._solved)
        weights = points.weights
        unit = 1 if weights is None else max(round(np.median(weights[points.present])), 1)
        self.ladder = [unit * level for level in LADDER]
        self.first = self.ladder[0]
        self.columns = 0 if solution.options.metric == "precomputed" else points.coords.shape[1]
        self.advised = 2 * min(self.columns, FEW_COLUMNS) or WITHOUT_COLUMNS
        """The rule of thumb, as a number of points."""
        self.usual = unit * self.advised
        """The level to end on. With many columns the rule is only a ceiling."""
        if self.columns > FEW_COLUMNS:
            self.usual = min(max(solution.min_samples, self.ladder[1]), self.usual)

    def _solved(self, level: int) -> Solution:
        solution = self._solution
        if level == solution.min_samples:
            return solution
        return replace(solution, options=replace(solution.options, min_samples=level))

    def result(self, level: int) -> Result:
        return Result(self.at(level).codes, self.at(level).labels)

    def _fullest(self, level: int) -> Floats:
        """For each cluster, what its fullest ball holds."""
        solution = self.at(level)
        cores, fullest = solution.structure.core, np.zeros(len(solution.sizes))
        np.maximum.at(fullest, solution.labels[cores], self._counts[cores])
        return fullest

    def _group_sizes(self, level: int) -> Ints:
        """Each cluster's size, or 0 if it is too small or too thin to be called a group."""
        sizes = self.at(level).sizes
        return np.where((sizes >= FEWEST) & (self._fullest(level) >= DENSER * level), sizes, 0)

    def _pieces(self, level: int) -> Iterator[tuple[int, int]]:
        """For each first cluster that is now two groups or more: the second's size and label."""
        sizes = self._group_sizes(level)
        for pieces in Change(self.result(self.first), self.result(level)).split.values():
            largest, second = sorted(pieces, key=lambda label: -sizes[label])[:2]
            if sizes[second] > SHARE * sizes[largest]:
                yield int(sizes[second]), second

    @cached_property
    def parting(self) -> Parting | None:
        """Of the clusters that part, the first whose groups are not far smaller than any others."""
        tried = [level for level in self.ladder if level <= self._counts.max() * (1 + TIE)]
        found = [(max(self._pieces(b), default=(0, 0)), a, b) for a, b in pairwise(tried)]
        best = max((size for (size, _), _, _ in found), default=0)
        for (size, label), before, level in found:
            if size and size >= best / 2 and (parting := self._bridged(before, level, label)):
                return parting
        return None

    def _bridged(self, before: int, level: int, label: int) -> Parting | None:
        """What joins the cluster `label` to its largest neighbour, at the level before."""
        joined, parted, rows = self.at(before), self.at(level), np.arange(len(self._counts))
        whole = int(joined.labels[parted.structure.core & (parted.labels == label)][0])
        bridges = Bridges(joined, parted, rows, rows < 0).within([whole])[whole]
        sizes = self._group_sizes(level)
        best = max(bridges, key=lambda it: sizes[list(it.clusters)].min(), default=None)
        if not best or not sizes[list(best.clusters)].all():
            return None
        return Parting(level, best.chain, np.flatnonzero(np.isin(parted.labels, best.clusters)))

    def dissolving(self, level: int, preferred: Iterable[int]) -> Dissolving | None:
        """Of the clusters at a level, the first to go that is of some size, or is preferred."""
        solution = self.at(level)
        cores, sizes = np.flatnonzero(solution.structure.core), solution.sizes
        if not len(cores):
            return None
        fullest = self._fullest(level)
        is_chosen = np.isin(np.arange(len(sizes)), solution.labels[list(preferred)])
        is_slight = sizes < min(max(FEWEST, SHARE * sizes.max()), sizes.max())
        label = np.lexsort([fullest, fullest < self.usual, is_slight, ~is_chosen])[0]
        own = cores[solution.labels[cores] == label]
        return Dissolving(
            math.floor(fullest[label] / (1 - TIE)) + 1,
            int(own[self._counts[own].argmax()]),
            np.flatnonzero(solution.labels == label),
        )

    def spaced(self, needed: Iterable[int], most: int) -> list[int]:
        """The `needed` levels, and as many others between them as make at most `most`."""
        chosen = set(needed)
        spare = [level for level in self.ladder if level < max(chosen) and level not in chosen]
        while spare and len(chosen) < most:
            level = max(spare, key=lambda it: min(abs(math.log(it / each)) for each in chosen))
            spare.remove(level)
            chosen.add(level)
        return sorted(chosen)

"""A clustering against known classes: their table, the index, and what became of each class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from stepdbscan.analysis.agreement import adjusted_rand
from stepdbscan.data.arrays import Ints
from stepdbscan.data.classes import NONE, UNKNOWN, Classes
from stepdbscan.engine.state import SKIPPED, Result
from stepdbscan.settings.errors import InputError

T = TypeVar("T")
WHOLE = 0.8
"""A class is split unless one cluster has this share of those of its rows that are not noise."""
REST = -2
"""In an excerpt, the row or column that sums all those that are left out."""


@dataclass(frozen=True)
class Excerpt:
    """As much of the table as there is room for. Its counts still add up to every row."""

    rows: list[int]
    """Classes, then REST and NONE if there are any."""
    columns: list[int]
    """Clusters, then REST and -1 for noise if there are any."""
    counts: Ints
    more_classes: int
    more_clusters: int


class Score:
    """Rows whose class is not given are left out. Classes are positions in `names`.

    A class is lost if most of it is noise. Otherwise its home is the cluster with the most of it.
    It is split if that has too little of it, and joined if that has most of another class too.
    """

    def __init__(self, classes: Classes, result: Result) -> None:
        known, labels = (classes.codes != UNKNOWN) & (result.codes != SKIPPED), result.labels
        if not known.any():
            raise InputError("No row that was clustered has a class. Check --truth and --columns.")
        self.names, self.codes, self.labels = classes.names, classes.codes[known], labels[known]
        self.index = adjusted_rand(self.codes, self.labels)
        member = (self.codes >= 0) & (self.labels >= 0)
        shape = len(self.names), max(int(labels.max()) + 1, 1)
        pairs = self.codes[member], self.labels[member]
        self._shared = csr_array((np.ones(member.sum(), dtype=np.intp), pairs), shape)
        self.sizes = np.bincount(self.codes[self.codes >= 0], minlength=shape[0])
        self.homes: Ints = np.ravel(self._shared.argmax(axis=1))
        self._at_home = np.ravel(self._shared.max(axis=1).toarray())
        self._clustered = self._shared.sum(axis=1)
        self._is_lost = 2 * self._clustered < self.sizes

    @cached_property
    def lost(self) -> list[int]:
        return self._largest_first(self._is_lost)

    @cached_property
    def split(self) -> list[int]:
        return self._largest_first(~self._is_lost & (self._at_home < WHOLE * self._clustered))

    @cached_property
    def joined(self) -> dict[int, list[int]]:
        """Each cluster that has most of several classes, with those."""
        groups: dict[int, list[int]] = {}
        for each in self._largest_first(~self._is_lost & (2 * self._at_home > self._clustered)):
            groups.setdefault(int(self.homes[each]), []).append(each)
        return {cluster: sorted(group) for cluster, group in groups.items() if len(group) > 1}

    @cached_property
    def found(self) -> list[int]:
        """The classes that are not lost, split or joined."""
        faulty = [*self.lost, *self.split, *chain(*self.joined.values())]
        return self._largest_first(~np.isin(np.arange(len(self.names)), faulty))

    @property
    def noise(self) -> int:
        """How many rows of the classes are noise."""
        return int((self.sizes - self._clustered).sum())

    @property
    def spurious(self) -> int:
        """How many clusters are mostly of rows that are known to be in no class."""
        of_classes = self._shared.sum(axis=0)
        strays = self.labels[(self.codes == NONE) & (self.labels >= 0)]
        return int((np.bincount(strays, minlength=len(of_classes)) > of_classes).sum())

    @property
    def is_exact(self) -> bool:
        """An index of 1 is not enough, since it would let a whole class be noise."""
        return self.index == 1 and not self.noise

    def pieces(self, of_class: int) -> list[int]:
        """The clusters that have any of a class, those with the most first."""
        row = self._shared[[of_class]]
        clusters: list[int] = row.indices[np.argsort(-row.data, kind="stable")].tolist()
        return clusters

    def _largest_first(self, flags: np.ndarray) -> list[int]:
        order = np.argsort(-self.sizes, kind="stable")
        chosen: list[int] = order[flags[order]].tolist()
        return chosen

    def counts(self, rows: Sequence[int], columns: Sequence[int]) -> Ints:
        """How many points each of these classes shares with each of these clusters."""
        cells = _places(self.codes, rows) * len(columns) + _places(self.labels, columns)
        return np.bincount(cells, minlength=len(rows) * len(columns)).reshape(len(rows), -1)

    def excerpt(self, most_rows: int, most_columns: int) -> Excerpt:
        """The table within these limits, which count the lines for the rest and for noise."""
        clusters = np.unique(self.labels[self.labels >= 0]).tolist()
        none, noise = [NONE] * (NONE in self.codes), [-1] * (-1 in self.labels)
        height = _room(len(self.names), most_rows - len(none))
        width = _room(len(clusters), most_columns - len(noise))
        rows = list(range(height)) if height == len(self.names) else self._telling(height, width)
        columns = self._clusters_of(rows, clusters, width)
        more = len(self.names) - len(rows), len(clusters) - len(columns)
        rows += [REST] * bool(more[0]) + none
        columns += [REST] * bool(more[1]) + noise
        return Excerpt(rows, columns, self.counts(rows, columns), *more)

    def _clusters_of(self, rows: list[int], clusters: list[int], width: int) -> list[int]:
        """The clusters that tell most about these classes: first those that show a fault."""
        shared, split, found = self._shared[rows], self.split, set(self.found)
        plain = found.union(self.lost)
        held, owners = shared.sum(axis=0), np.ravel(shared.argmax(axis=0))
        faults = [self.pieces(row)[: 1 + (row in split)] for row in rows if row not in plain]
        homes = [int(self.homes[row]) for row in rows if row in found]
        # Where classes are left out, slivers of the listed ones would only take room.
        others = clusters if len(rows) == len(self.names) else []
        wanted = [*_in_turn(faults), *homes, *sorted(others, key=lambda c: -held[c])]
        kept = list(dict.fromkeys(wanted))[:width]
        # With each cluster under the class that it mostly holds, a good result is a diagonal.
        return sorted(kept, key=lambda c: (not held[c], owners[c], -held[c], c))

    def _telling(self, height: int, width: int) -> list[int]:
        """Some classes of each fate, the faults first, as far as `width` clusters show them."""
        alone = ([[each] for each in fate] for fate in (self.split, self.lost))
        groups = [*_in_turn([list(self.joined.values()), *alone]), *([c] for c in self.found)]
        rows: list[int] = []
        needed: set[int] = set()
        for group in groups[: 4 * height]:
            shown = [each for each in group[:3] if each not in rows]
            count = 2 if group[0] in self.split else 1
            wider = needed | set(self.pieces(group[0])[:count])
            if not rows or (len(rows) + len(shown) <= height and len(wider) <= width):
                rows, needed = rows + shown, wider
        return rows[:height]


def _room(count: int, lines: int) -> int:
    """How many of `count` things get a line, if one line must sum up any others."""
    return count if count <= lines else max(lines - 1, 1)


def _in_turn(lists: Sequence[Sequence[T]]) -> list[T]:
    """The first of each list, then the second of each, and so on."""
    return [each for each in chain(*zip_longest(*lists)) if each is not None]


def _places(values: Ints, listed: Sequence[int]) -> Ints:
    """Where each value is in `listed`. One that is not there goes to REST."""
    size = max(int(values.max()), *listed, 0) + 3
    table = np.full(size, listed.index(REST) if REST in listed else 0)
    table[list(listed)] = np.arange(len(listed))
    places: Ints = table[values]
    return places


def best_of(scores: Sequence[Score]) -> list[int]:
    """The positions of those with the highest index: several if they tie."""
    top = max(each.index for each in scores)
    return [n for n, each in enumerate(scores) if math.isclose(each.index, top, abs_tol=1e-12)]


def written(scores: Sequence[Score]) -> list[str]:
    """Each index to two places, or as many more as tell the best from the rest, and all from 1."""
    indices, best = [each.index for each in scores], best_of(scores)
    for places in range(2, 13):
        rounded = [round(index, places) + 0.0 for index in indices]
        flatters = any(shown == 1 != index for shown, index in zip(rounded, indices, strict=True))
        if not flatters and rounded.count(max(rounded)) == len(best):
            break
    return [f"{shown:.{places}f}" for shown in rounded]

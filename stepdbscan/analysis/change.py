"""What changed between two clusterings of the same rows.

An old cluster corresponds to a new one when they share an anchor: a point that is a core in both
runs or, for an algorithm without cores, a member. Those pairs are the edges of a bipartite graph,
and every kind of change is a fact about that graph. No size or share is too small to count.
"""

from functools import cached_property

import numpy as np

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.engine.state import SKIPPED, Result


class Change:
    """How the clusters of one run became those of another. Captions and colours both rely on it."""

    def __init__(self, old: Result, new: Result) -> None:
        self._old, self._new, self._shared = old, new, old.anchors & new.anchors
        width = max(len(new.sizes), 1)
        pairs = old.labels[self._shared].astype(np.int64) * width + new.labels[self._shared]
        self._old_ends, self._new_ends = np.divmod(np.unique(pairs), width)

    @cached_property
    def merged(self) -> dict[int, list[int]]:
        """Each new cluster that corresponds to several old ones, with those."""
        return _with_several(self._new_ends, self._old_ends)

    @cached_property
    def split(self) -> dict[int, list[int]]:
        """Each old cluster that corresponds to several new ones, with those."""
        return _with_several(self._old_ends, self._new_ends)

    @property
    def vanished(self) -> list[int]:
        """The old clusters that correspond to no new one."""
        return _without_any(self._old, self._old_ends)

    @property
    def appeared(self) -> list[int]:
        """The new clusters that correspond to no old one."""
        return _without_any(self._new, self._new_ends)

    @property
    def is_tangled(self) -> bool:
        """Whether a piece of a cluster that split also merged with another."""
        return any(piece in self.merged for pieces in self.split.values() for piece in pieces)

    def corresponds(self, old: Ints, new: Ints) -> Bools:
        """Whether the old cluster `old[i]` corresponds to the new cluster `new[i]`."""
        width = len(self._new.sizes)
        return np.isin(old.astype(np.int64) * width + new, self._old_ends * width + self._new_ends)

    def old_numbers(self, count: int = 0) -> Ints:
        """For each new label, the old number that it keeps; the last entry takes -1 to -1.

        An old number goes to the new cluster that shares the most anchors with it. The other new
        clusters get fresh numbers, past all the old ones. There are at least `count` labels.
        """
        old, new = self._old.labels, self._new.labels
        numbers = np.full(max(count, len(self._new.sizes)) + 1, -1)
        numbers[new] = match_labels(new, old, self._shared)
        first_fresh = len(self._old.sizes)
        fresh = np.flatnonzero((numbers[:-1] < 0) | (numbers[:-1] >= first_fresh))
        numbers[fresh] = first_fresh + np.arange(len(fresh))
        return numbers

    @cached_property
    def differs(self) -> Bools:
        """The points, of those that both runs clustered, that do not keep their old number."""
        clustered = (self._old.codes != SKIPPED) & (self._new.codes != SKIPPED)
        differs: Bools = clustered & (self.old_numbers()[self._new.labels] != self._old.labels)
        return differs


def _with_several(ends: Ints, partners: Ints) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    several = np.bincount(ends)[ends] > 1
    for end, partner in sorted(
        zip(ends[several].tolist(), partners[several].tolist(), strict=True)
    ):
        found.setdefault(end, []).append(partner)
    return found


def _without_any(result: Result, ends: Ints) -> list[int]:
    lonely: list[int] = np.setdiff1d(np.flatnonzero(result.sizes), ends).tolist()
    return lonely

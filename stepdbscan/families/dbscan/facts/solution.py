"""DBSCAN's answer for one visiting order and border rule, which the reports explain."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.data.points import Points
from stepdbscan.engine.state import BORDER, CORE, NOISE, SKIPPED
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.settings.options import Options
from stepdbscan.space.index import Pairs
from stepdbscan.space.neighbours import Neighbourhoods


@dataclass(frozen=True, eq=False)
class Solution:
    """One DBSCAN problem and its answer, computed on demand. Every report starts from one."""

    space: Neighbourhoods
    options: Options
    order: Ints
    border: str

    @property
    def points(self) -> Points:
        return self.space.points

    @property
    def min_samples(self) -> int:
        return self.options.min_samples

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.space, self.min_samples)

    @cached_property
    def _as_found(self) -> Ints:
        """The labels, with the clusters numbered in the order in which they start."""
        return self.structure.labels(self.order, self.border)

    @property
    def is_renumbered(self) -> bool:
        return bool(self.options["numbering"] == "stable")

    @cached_property
    def numbers(self) -> Ints:
        """The clusters' labels, in the order in which the clusters start."""
        if self.is_renumbered:
            return self.structure.stable_numbers(self._as_found, self.border)
        return np.arange(self.structure.group_count)

    @cached_property
    def labels(self) -> Ints:
        return np.append(self.numbers, -1)[self._as_found] if self.is_renumbered else self._as_found

    @property
    def attachments(self) -> Pairs:
        """Each border point once, and a core of the cluster that it joins."""
        return self.structure.attachments(self._as_found, self.border)

    @cached_property
    def codes(self) -> Ints:
        """Each row's role, as a code of `engine.state`."""
        roles = np.where(self.structure.core, CORE, np.where(self.labels >= 0, BORDER, NOISE))
        codes = np.full(len(roles), SKIPPED, dtype=np.int8)
        codes[self.points.present] = roles[self.points.present]
        return codes

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels[self.labels >= 0])

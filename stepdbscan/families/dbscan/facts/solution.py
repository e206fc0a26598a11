"""DBSCAN's answer for one visiting order and border rule, which the reports explain."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.data.points import Points
from stepdbscan.engine.state import BORDER, CORE, NOISE, SKIPPED
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.settings.options import Options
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
    def labels(self) -> Ints:
        return self.structure.labels(self.order, self.border)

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

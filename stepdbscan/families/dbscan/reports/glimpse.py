"""A look at a few balls, which rules out most causes of wrong labels without running them.

To try a cause in full, every neighbourhood must be found again under its radius or its metric. On
large data that takes as long as the clustering, and there are dozens of causes.
"""

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.families.dbscan.reports.legal import illegal
from stepdbscan.families.dbscan.reports.variant import Rules
from stepdbscan.space.index import MetricIndex
from stepdbscan.space.neighbours import Neighbourhoods

FEW_POINTS = 300
"""On so few points a cause is tried in full, which is as quick."""
EACH = 30
"""So many points are looked at of each kind: wrongly labelled, noise, and in a cluster."""
MARGIN = 1e-6
"""A distance within this share of the radius proves nothing, since it may be a tie."""


def telling_rows(theirs: Ints, structure: Structure) -> Ints:
    """The rows to look at. There are none where a glimpse would not save time, or cannot count."""
    space, rng = structure.space, np.random.default_rng(0)
    rows = space.points.present
    countable = isinstance(space.index, MetricIndex) and space.points.weights is None
    if len(rows) <= FEW_POINTS or not countable:
        return rows[:0]
    kinds = illegal(theirs, structure), theirs < 0, theirs >= 0
    return np.unique(np.concatenate([rng.permutation(rows[kind[rows]])[:EACH] for kind in kinds]))


class Glimpse:
    """The balls of some `rows` in one space, beside the labels that a program gave those rows."""

    def __init__(self, theirs: Ints, rows: Ints, space: Neighbourhoods) -> None:
        self._labels = theirs[rows]
        if len(rows):
            inner, outer = space.reach * (1 - MARGIN), space.reach * (1 + MARGIN)
            self._least_sizes = space.index.count(space.slots[rows], inner)
            lone = rows[(self._least_sizes == 1) & (self._labels >= 0)]
            self._lone_members = space.index.count(space.slots[lone], outer) == 1
            self._neighbours = space.distances(rows[:, None], rows) <= inner

    def allows(self, min_samples: int, rules: Rules) -> bool:
        """False if DBSCAN with these rules cannot give their labels in this space."""
        labels = self._labels
        if not len(labels):
            return True
        if rules.noise == "noise" and min_samples > 1 and self._lone_members.any():
            return False
        if rules.labels_seed != "always":
            return True
        core = self._least_sizes >= min_samples
        parted = self._neighbours & core & core[:, None] & (labels != labels[:, None])
        return not (labels[core] < 0).any() and not (rules.grows == "cores" and parted.any())

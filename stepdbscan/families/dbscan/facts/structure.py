"""What DBSCAN decides whatever the visiting order, and the labels that an order then gives."""

from functools import cached_property, partial

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.families.dbscan.facts import connections
from stepdbscan.families.dbscan.facts.places import (
    first_of_each,
    largest_first,
    nearest_of,
    rank_by_place,
)
from stepdbscan.space.index import Pairs
from stepdbscan.space.neighbours import TIE, Neighbourhoods


class Structure:
    """The cores, their groups, and the cores that reach each other point.

    It is computed in bulk, without events. Labels and reports are derived from it.
    """

    def __init__(self, space: Neighbourhoods, min_samples: int) -> None:
        self.space, self.min_samples = space, min_samples
        self.core: Bools = space.holds(min_samples * (1 - TIE))

    @cached_property
    def group(self) -> Ints:
        """Each core's group, numbered from 0 in no meaningful order; -1 for other points."""
        found = connections.groups(self.space, self.core)
        used = np.bincount(found) > 0
        group = np.full(len(self.core), -1)
        group[self.core] = (np.cumsum(used) - 1)[found]
        return group

    @property
    def group_count(self) -> int:
        return int(self.group.max()) + 1

    @cached_property
    def touching(self) -> Pairs:
        """Every (border point, core) within eps."""
        return connections.between(self.space, ~self.core, self.core)

    @cached_property
    def contests(self) -> Pairs:
        """For each point that several groups reach, in row order: each group's nearest core."""
        points, cores = self.touching
        any_group = np.full(len(self.core), -1)
        any_group[points] = self.group[cores]
        contested = np.zeros(len(self.core), dtype=np.bool_)
        contested[points[any_group[points] != self.group[cores]]] = True
        points, cores = points[contested[points]], cores[contested[points]]
        claims = points * self.group_count + self.group[cores]
        preference = np.lexsort((cores, self.space.distances(points, cores), claims))
        chosen = first_of_each(claims, preference)
        return points[chosen], cores[chosen]

    def is_tied(self, point: int, rival: int | None = None) -> bool:
        """Whether two groups share the nearest core's distance to a contested point.

        With `rival`, a core, its group must be one of them.
        """
        points, cores = self.contests
        cores = cores[slice(*np.searchsorted(points, [point, point + 1]))]
        distances = self.space.distances(np.array([point]), cores)
        tied = self.group[cores[distances <= distances.min() * (1 + TIE)]]
        return len(tied) > 1 and (rival is None or self.group[rival] in tied)

    def numbering(self, order: Ints) -> Ints:
        """Each group's label: clusters open as the order meets their first cores."""
        groups = self.group[order[self.core[order]]]
        first = np.full(self.group_count, len(order))
        np.minimum.at(first, groups, np.arange(len(groups)))
        return np.argsort(np.argsort(first))

    def labels(self, order: Ints, border: str = "first") -> Ints:
        """DBSCAN's labels for a visiting order and a border rule."""
        labels = np.append(self.numbering(order), -1)[self.group]
        points, cores = self.attachments(labels, border)
        labels[points] = labels[cores]
        return labels

    def attachments(self, labels: Ints, border: str) -> Pairs:
        """Each border point once, and a core of the cluster that the rule gives it to.

        The cores' `labels` must count the clusters in the order in which they start.
        """
        if border == "nearest":
            return self._nearest_cores
        points, cores = self.touching
        if border == "none":
            return points[:0], cores[:0]
        best = np.full(len(labels), np.iinfo(np.int64).max)
        np.minimum.at(best, points, labels[cores] * len(labels) + cores)
        points = np.flatnonzero(best < np.iinfo(np.int64).max)
        return points, best[points] % len(labels)

    def first_to_reach(self, order: Ints, labels: Ints) -> Pairs:
        """Each border point once, and the core of its cluster that a queue takes first."""
        cores = order[self.core[order]]
        seeds = cores[np.unique(labels[cores], return_index=True)[1]]
        turn = np.empty(len(labels), dtype=np.intp)
        turn[connections.breadth_first(self.space, seeds, self.core)] = np.arange(len(cores))
        points, cores = self.touching
        points, cores = (side[labels[points] == labels[cores]] for side in (points, cores))
        chosen = first_of_each(points, np.lexsort((turn[cores], points)))
        return points[chosen], cores[chosen]

    @cached_property
    def _nearest_cores(self) -> Pairs:
        """A tie goes to the core with the lowest coordinates, which no shuffle changes."""
        distances = self.space.distances(*self.touching)
        return nearest_of(self.touching, distances, partial(rank_by_place, self.space))

    def ranks(self, labels: Ints) -> Ints:
        """Rank the clusters by their number of cores, in a way that no row order changes."""
        clusters = np.where(self.core, labels, -1)
        return largest_first(self.space, clusters, np.bincount(labels[self.core]))

    def stable_numbers(self, labels: Ints, border: str) -> Ints:
        """For each of these labels, its number when the largest cluster comes first.

        Under the rule `first`, sizes depend on the order. So there too a border point counts for
        the cluster of its nearest core.
        """
        if border == "none":
            return self.ranks(labels)
        sizes = np.bincount(np.r_[labels[self.core], labels[self._nearest_cores[1]]])
        return largest_first(self.space, np.where(self.core, labels, -1), sizes)

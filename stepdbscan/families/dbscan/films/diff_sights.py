"""The changes that the pictures of `diff` show close up, the gravest first.

Points are spots of the `Ground`. Clusters of both runs are in one numbering, in which a new
cluster has the label of the old one that it continues, or else a label past all the old ones.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.films.diff_ground import Ground
from stepdbscan.families.dbscan.reports.bridges import Bridge
from stepdbscan.families.dbscan.reports.diff import Diff, Merge, Split

MOST = 4
"""How many changes a film visits. The others are counted."""


@dataclass(frozen=True)
class Crossing:
    """A bridge as it is drawn."""

    chain: list[int]
    rows: tuple[int, ...]
    """The rows that hold it, of those that were added, removed or edited."""
    edited: int
    """How many of those were edited."""
    weak: tuple[int, ...]
    """The points of the chain that are no cores in the other run."""
    stretched: tuple[int, int, float] | None
    """A link that is too long in the other run, with its length in the run that has the chain."""
    gap: tuple[int, int, float] | None
    """The nearest cores of the two clusters where they are apart, and their distance."""


@dataclass(frozen=True, eq=False)
class Sight:
    """One change that is worth a close-up."""

    kind: Literal["merge", "split", "appeared", "vanished", "order"]
    old: list[int]
    """The clusters that it begins with. The two that a bridge joins come first."""
    new: list[int]
    """The clusters that it ends with. The two that a gap parts come first."""
    changing: Ints
    """The spots that take their new look when it is shown."""
    in_view: list[int]
    """The spots that the close-up must hold. For `order` these are the point and two cores."""
    crossing: Crossing | None = None


class Sights:
    """Picks the sights of a diff, and puts both runs' clusters on the ground."""

    def __init__(self, diff: Diff, ground: Ground) -> None:
        self._diff, self._spots = diff, ground.spots
        self.kept = diff.change.old_numbers()
        """Each new label in the common numbering. Label -1 gives -1."""
        self.before = np.full(len(ground.space), -1)
        """Each spot's cluster in the old run."""
        drawn = self._spots >= 0
        self.before[self._spots[drawn]] = diff.before.result.labels[drawn]
        self.after = np.r_[self.kept[diff.after.result.labels], np.full(len(ground.ghosts), -1)]
        """Each spot's cluster in the new run."""
        order = list(self._order())
        others = chain(self._joints(), self._whole_clusters())
        self.chosen = [*islice(others, MOST - len(order)), *order]

    def _joints(self) -> Iterator[Sight]:
        """A cluster changes colour only once, so a joint that shares one with a graver is left."""
        taken: set[int] = set()
        joints: list[Merge | Split] = [*self._diff.merged, *self._diff.split]
        for joint in sorted(joints, key=self._weight, reverse=True):
            clusters = {*np.ravel(joint.old).tolist(), *np.ravel(self.kept[joint.new]).tolist()}
            if taken.isdisjoint(clusters):
                taken |= clusters
                yield self._joint(joint)

    def _parts(self, joint: Merge | Split) -> tuple[list[int], Ints]:
        """Its parts, in the labels of the run that has them apart, and that run's sizes."""
        if isinstance(joint, Merge):
            return joint.old, self._diff.before.result.sizes
        return joint.new, self._diff.after.result.sizes

    def _weight(self, joint: Merge | Split) -> int:
        parts, sizes = self._parts(joint)
        return int(sizes[parts].sum() - sizes[parts].max())

    def _joint(self, joint: Merge | Split) -> Sight:
        (parts, sizes), bridges = self._parts(joint), joint.bridges[:1]
        ends = bridges[0].clusters if bridges else ()
        parts = sorted(parts, key=lambda part: (part not in ends, -sizes[part]))
        if isinstance(joint, Merge):
            sight = self._of_clusters("merge", parts, [int(self.kept[joint.new])])
        else:
            sight = self._of_clusters("split", [joint.old], self.kept[parts].tolist())
        if crossing := bridges and self._crossing(bridges[0], sight.kind == "merge"):
            in_view = [*crossing.chain, *crossing.rows, *(crossing.gap or ())[:2]]
            return replace(sight, crossing=crossing, in_view=list(map(int, in_view)))
        return sight

    def _of_clusters(
        self, kind: Literal["merge", "split", "appeared"], old: list[int], new: list[int]
    ) -> Sight:
        members = np.flatnonzero(np.isin(self.after, new))
        return Sight(kind, old, new, members, members.tolist())

    def _crossing(self, bridge: Bridge, merged: bool) -> Crossing | None:
        """None if one of its rows is gone and has no place in the picture."""
        own = np.arange(len(self.after))
        joined, parted = (own, self._spots) if merged else (self._spots, own)
        twins = self._diff.pairing.old_rows if merged else self._diff.pairing.new_rows
        (a, b, distance), link = bridge.gap, bridge.stretched
        if min(*joined[[*bridge.chain, *bridge.rows]], *parted[[a, b]]) < 0:
            return None
        return Crossing(
            joined[bridge.chain].tolist(),
            tuple(joined[bridge.rows].tolist()),
            int(np.count_nonzero(twins[bridge.rows] >= 0)),
            tuple(joined[bridge.weak].tolist()),
            link and (int(joined[link[0]]), int(joined[link[1]]), link[2]),
            (int(parted[a]), int(parted[b]), distance) if math.isfinite(distance) else None,
        )

    def _whole_clusters(self) -> Iterator[Sight]:
        """The clusters that appeared or vanished, the largest first."""
        diff = self._diff
        old, new = diff.before.result.sizes, diff.after.result.sizes
        found = [(new[label], True, label) for label in diff.appeared]
        found += [(old[label], False, label) for label in diff.vanished]
        for _, appeared, label in sorted(found, key=lambda each: -each[0]):
            if appeared:
                yield self._of_clusters("appeared", [], [int(self.kept[label])])
            elif len(members := np.flatnonzero(self.before == label)):
                yield Sight("vanished", [label], [], members, members.tolist())

    def _order(self) -> Iterator[Sight]:
        """One point that only the order moved, between clusters that keep their numbers."""
        diff, solution = self._diff, self._diff.after.solution
        if solution is None or not len(diff.moves.order_only):
            return
        points, cores = solution.structure.contests
        for point in diff.moves.order_only.tolist():
            near = cores[slice(*np.searchsorted(points, [point, point + 1]))]
            core_of = dict(zip(self.after[near].tolist(), near.tolist(), strict=True))
            old, new = int(self.before[point]), int(self.after[point])
            if old != new and old in core_of:
                in_view = [point, core_of[old], core_of[new]]
                yield Sight("order", [old], [new], np.array([point]), in_view)
                return

"""What changed between two runs, whose rows and settings may both differ, and why."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.data.pairing import Pairing, Side
from stepdbscan.engine.state import SKIPPED, Result
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.reports.bridges import Bridge, Bridges

Key = int | str
"""A row's key if the rows were matched by one, and otherwise its number in its own table."""


class Outcome(NamedTuple):
    """One of the two runs. Only the built-in DBSCAN has a solution, and so bridges."""

    result: Result
    solution: Solution | None


@dataclass(frozen=True)
class Merge:
    """Several old clusters that are one in the new run."""

    old: list[int]
    new: int
    through: list[Key]
    """The cores on its bridges, in the new table."""
    bridges: list[Bridge]


@dataclass(frozen=True)
class Split:
    """An old cluster that is several in the new run."""

    old: int
    new: list[int]
    through: list[Key]
    """The cores on the bridges that held it together, in the old table."""
    bridges: list[Bridge]


class Moves(NamedTuple):
    """The shared rows whose two clusters do not correspond, as rows of the new run."""

    order_only: Ints
    switched: Ints
    left_noise: Ints
    became_noise: Ints


class Diff:
    """The facts of `run.diff(other)`. Clusters have each run's own numbers, and rows are keys."""

    merged: list[Merge]
    """The gravest first, which is the one that has most points outside its largest part."""
    split: list[Split]
    """The gravest first."""
    appeared: list[int]
    """The new clusters that share no core with an old one."""
    vanished: list[int]
    """The old clusters that share no core with a new one."""
    matched_by: str
    settings: list[str]
    """The settings that differ, each as a phrase."""

    def __init__(self, old: Outcome, new: Outcome, pairing: Pairing, settings: list[str]) -> None:
        self.before, self.after, self.pairing = old, new, pairing
        self.matched_by, self.settings = pairing.by, settings
        self.change = Change(*_aligned(old.result, new.result, pairing))
        """Its rows are those of the new run, and then the removed ones."""
        self.appeared, self.vanished = self.change.appeared, self.change.vanished
        self.merged = [
            Merge(parts, whole, _through(bridges, pairing.new), bridges)
            for whole, parts, bridges in self._joined(self.change.merged, forwards=True)
        ]
        self.split = [
            Split(whole, parts, _through(bridges, pairing.old), bridges)
            for whole, parts, bridges in self._joined(self.change.split, forwards=False)
        ]

    def _joined(
        self, wholes: dict[int, list[int]], forwards: bool
    ) -> Iterator[tuple[int, list[int], list[Bridge]]]:
        """Each cluster of one run with its parts in the other, and the bridges between those."""
        joined, parted = (self.after, self.before) if forwards else (self.before, self.after)
        bridges: dict[int, list[Bridge]] = {}
        if wholes and joined.solution and parted.solution:
            pairing = self.pairing
            rows = pairing.old_rows if forwards else pairing.new_rows
            novel = rows < 0
            novel[pairing.edited if forwards else pairing.old_rows[pairing.edited]] = True
            bridges = Bridges(joined.solution, parted.solution, rows, novel).within(list(wholes))
        sizes = parted.result.sizes.tolist()

        def lesser_parts(whole: int) -> int:
            return sum(sorted(sizes[part] for part in wholes[whole])[:-1])

        for whole in sorted(wholes, key=lesser_parts, reverse=True):
            own = sorted(bridges.get(whole, []), key=lambda b: -min(sizes[c] for c in b.clusters))
            yield whole, wholes[whole], own

    @cached_property
    def moves(self) -> Moves:
        rows = np.flatnonzero(self.pairing.old_rows >= 0)
        old = self.before.result.labels[self.pairing.old_rows[rows]]
        new = self.after.result.labels[rows]
        switched = rows[(old >= 0) & (new >= 0) & ~self.change.corresponds(old, new)]
        by_order = self._only_the_winner_changed(switched)
        noise = rows[(old < 0) & (new >= 0)], rows[(old >= 0) & (new < 0)]
        return Moves(switched[by_order], switched[~by_order], *noise)

    def _only_the_winner_changed(self, rows: Ints) -> Bools:
        """Whether each of these rows could have gone to either of its clusters, in both runs.

        If both runs give a border point to its nearest core, no order had a say in it.
        """
        old, new, old_rows = self.before.solution, self.after.solution, self.pairing.old_rows[rows]
        if not (old and new and len(rows) and "first" in (old.border, new.border)):
            return np.zeros(len(rows), dtype=np.bool_)
        corresponds = self.change.corresponds
        at, rivals = _rivals(old, old_rows)
        could_before = at[corresponds(rivals, new.labels[rows[at]])]
        at, rivals = _rivals(new, rows)
        could_after = at[corresponds(old.labels[old_rows[at]], rivals)]
        return np.isin(np.arange(len(rows)), np.intersect1d(could_before, could_after))

    @property
    def added(self) -> list[Key]:
        """The rows that only the new run has."""
        return _keys(self.pairing.added, self.pairing.new)

    @property
    def removed(self) -> list[Key]:
        """The rows that only the old run has."""
        return _keys(self.pairing.removed, self.pairing.old)

    @property
    def edited(self) -> list[Key]:
        """The rows whose coordinates or weight changed."""
        return _keys(self.pairing.edited, self.pairing.new)

    @property
    def order_only(self) -> list[Key]:
        """The border points that are contested in both runs, and only have another winner."""
        return _keys(self.moves.order_only, self.pairing.new)

    @property
    def switched(self) -> list[Key]:
        """The other points that went to a cluster that does not correspond to their old one."""
        return _keys(self.moves.switched, self.pairing.new)

    @property
    def left_noise(self) -> list[Key]:
        """The points that were noise, and are now in a cluster."""
        return _keys(self.moves.left_noise, self.pairing.new)

    @property
    def became_noise(self) -> list[Key]:
        """The points that were in a cluster, and are now noise."""
        return _keys(self.moves.became_noise, self.pairing.new)

    @cached_property
    def is_same(self) -> bool:
        """Whether the shared rows fall into the same clusters, whatever their numbers."""
        regrouped = self.merged or self.split or self.appeared or self.vanished
        return not regrouped and not any(len(rows) for rows in self.moves)

    @property
    def is_renumbered(self) -> bool:
        """Whether any cluster has another number than the old one that it continues."""
        kept = self.change.old_numbers()[:-1]
        return bool((kept != np.arange(len(kept)))[self.after.result.sizes > 0].any())

    def to_dict(self) -> dict[str, Any]:
        old, new = self.pairing.old, self.pairing.new
        names = ["matched_by", "settings", "added", "removed", "edited", "appeared", "vanished"]
        return {name: getattr(self, name) for name in (*names, *Moves._fields)} | {
            "merged": [_as_dict(each, new, old) for each in self.merged],
            "split": [_as_dict(each, old, new) for each in self.split],
        }


def _aligned(old: Result, new: Result, pairing: Pairing) -> tuple[Result, Result]:
    """Both results on one list of rows, in which a row that a run lacks is skipped."""

    def taken(result: Result, rows: Ints) -> Result:
        codes, labels = np.append(result.codes, [SKIPPED]), np.append(result.labels, [-1])
        return Result(codes[rows], labels[rows])

    new_rows = np.r_[np.arange(len(new.labels)), np.full(len(pairing.removed), -1)]
    return taken(old, np.r_[pairing.old_rows, pairing.removed]), taken(new, new_rows)


def _rivals(solution: Solution, rows: Ints) -> tuple[Ints, Ints]:
    """Each cluster that contests one of the rows, after that row's position among them."""
    points, cores = solution.structure.contests
    positions = np.full(len(solution.points), -1)
    positions[rows] = np.arange(len(rows))
    wanted = positions[points] >= 0
    return positions[points[wanted]], solution.labels[cores[wanted]]


def _keys(rows: Ints | list[int], side: Side) -> list[Key]:
    return list(map(side.key, np.asarray(rows, dtype=np.intp).tolist()))


def _through(bridges: list[Bridge], side: Side) -> list[Key]:
    return list(map(side.key, dict.fromkeys(row for each in bridges for row in each.chain)))


def _as_dict(joint: Merge | Split, joined: Side, parted: Side) -> dict[str, Any]:
    def bridge(each: Bridge) -> dict[str, Any]:
        *ends, gap = each.gap
        return {
            "clusters": list(each.clusters),
            "chain": _keys(each.chain, joined),
            "rows": _keys(each.rows, joined),
            "weak": _keys(each.weak, joined),
            "distance": each.stretched and each.stretched[2],
            # A sparse matrix may hold no distance between the two, and JSON has no infinity.
            "gap": gap if math.isfinite(gap) else None,
            "gap_between": _keys(list(map(int, ends)), parted),
        }

    return vars(joint) | {"bridges": list(map(bridge, joint.bridges))}

"""DBSCAN with each of its rules open to change. A bug is a change to one of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.space.neighbours import TIE

NOISE = -1
UNSEEN = -2
MOST_DISTANCES = 20_000_000
"""The most distances that may be measured to give each noise point its nearest core."""
BATCH = 100
"""How many points a growing cluster expands at once."""


@dataclass(frozen=True)
class Rules:
    """The decisions that a DBSCAN makes, which `bugs.BUGS` changes one at a time.

    The defaults are the right ones. The first four decide who is a core, and the rest how clusters
    grow.
    """

    power: float = 1
    """What eps is raised to."""
    slack: float = TIE
    """The share by which eps is widened. A negative one leaves out points at exactly eps."""
    metric: str | None = None
    """A metric that is used by mistake, or "first" for the first column alone."""
    more: int = 0
    """Neighbours that a core needs beyond min_samples."""
    grows: str = "cores"
    """From the `cores`, the `seed` alone, the seed and its `neighbours`, `all` points, each point
    that is `new` to the scan, or to any core in reach of a `border` point."""
    advances: bool = True
    """Whether each cluster gets a new label."""
    skips_labelled: bool = True
    """Whether the scan looks at a point's label before it calls it noise."""
    seeds_again: bool = False
    """Whether a point that has joined a cluster may still start one."""
    reclaims: bool = True
    """Whether a point that was called noise can still join a cluster."""
    keeps_borders: bool = True
    """Whether points that are not cores join clusters at all."""
    steals: bool = False
    """Whether a later cluster overwrites an earlier one's labels."""
    labels_seed: str = "always"
    """When a seed gets its cluster's label: `always`, `never`, or if `reached` by another core."""
    noise: str = "noise"
    """What becomes of noise: it stays `noise`, each point is a cluster `alone`, or it joins the
    `first` or the `nearest` cluster."""

    def may_leave(self, noise: Bools) -> bool:
        """False if these rules leave other points as noise, whichever points are cores."""
        if self.noise == "nearest":
            return self.labels_seed != "always" or bool(noise.all() or not noise.any())
        return self.noise == "noise" or not noise.any()


class Variant:
    """Runs DBSCAN under any `Rules` of growth, on cores that are already known. For `Suspect`."""

    def __init__(self, structure: Structure) -> None:
        self.structure, self.space, self.core = structure, structure.space, structure.core
        self._nearest_core = cache(self._find_nearest_core)

    def labels(self, rules: Rules, order: Ints, theirs: Ints | None = None) -> Ints | None:
        """The labels that the rules give, or None once it is plain that they are not `theirs`."""
        label, cluster = np.full(len(self.core), UNSEEN), -1
        for seed, is_core in zip(order.tolist(), self.core[order].tolist(), strict=True):
            again = rules.seeds_again if is_core else not rules.skips_labelled
            if label[seed] != UNSEEN and not again:
                continue
            if not is_core:
                label[seed] = NOISE
                continue
            cluster = cluster + 1 if rules.advances else 0
            reached = self._reach(seed, rules, label)
            taken = reached[self._takes(rules, reached, label)]
            label[taken] = cluster
            label[seed] = cluster if self._labels_seed(rules, seed) else NOISE
            if theirs is not None and self._belies(rules, taken[taken != seed], theirs):
                return None
        return self._with_noise(label.clip(NOISE), rules, order)

    def _belies(self, rules: Rules, taken: Ints, theirs: Ints) -> bool:
        """Whether their labels contradict a cluster's members, in a way that nothing can undo."""
        core, cores_stay = self.core[taken], not rules.seeds_again or rules.labels_seed == "always"
        never_noise = np.where(core, cores_stay, rules.skips_labelled)
        if (theirs[taken[never_noise]] < 0).any():
            return True
        of_cores = theirs[taken[core]]
        return not (rules.steals or rules.seeds_again) and bool((of_cores != of_cores[:1]).any())

    def may_leave(self, noise: Bools, rules: Rules) -> bool:
        """A quick test: False if no order could leave exactly these points as noise."""
        if rules.noise != "noise":
            return True
        if rules.labels_seed == "always" and noise[self.core].any():
            return False
        if not rules.keeps_borders:
            return bool(noise[~self.core].all())
        return rules.grows in ("all", "new") or bool(noise[self._out_of_reach].all())

    @cached_property
    def _out_of_reach(self) -> Ints:
        return np.setdiff1d(np.flatnonzero(~self.core), self.structure.touching[0])

    def _takes(self, rules: Rules, points: Ints, label: Ints) -> Bools:
        had = label[points]
        free: Bools = (had == UNSEEN) | (had == NOISE) & rules.reclaims | (had >= 0) & rules.steals
        return free if rules.keeps_borders else free & self.core[points]

    def _labels_seed(self, rules: Rules, seed: int) -> bool:
        if rules.labels_seed == "reached":
            return bool(self.core[self.space.neighbours(seed)].sum() > 1)
        return rules.labels_seed == "always"

    def _reach(self, seed: int, rules: Rules, label: Ints) -> Ints:
        if rules.grows == "seed":
            return self.space.neighbours(seed)
        if rules.grows == "neighbours":
            near = self.space.neighbours(seed)
            fresh = near[self.core[near] & (label[near] == UNSEEN)].tolist()
            return np.concatenate([near, *map(self.space.neighbours, fresh)])
        if rules.grows == "cores":
            return self._reachable[int(self.structure.group[seed])]
        if rules.grows == "new":
            return self._flood(seed, lambda points: label[points] == UNSEEN)
        return self._flood(
            seed, lambda near: self._takes(rules, near, label), rules.grows == "border"
        )

    @cached_property
    def _reachable(self) -> list[Ints]:
        """For each group of cores, those cores and the other points in their balls."""
        group, (borders, cores) = self.structure.group, self.structure.touching
        points = np.r_[np.flatnonzero(self.core), borders]
        groups = np.r_[group[self.core], group[cores]]
        return np.split(points[np.argsort(groups)], np.cumsum(np.bincount(groups))[:-1])

    def _flood(self, seed: int, passes_on: Callable[[Ints], Bools], to_cores: bool = False) -> Ints:
        met, front = np.zeros(len(self.core), dtype=np.bool_), [seed]
        met[seed] = True
        while front:
            batch, front[-BATCH:] = front[-BATCH:], []
            near = np.concatenate([self._next_to(point, to_cores) for point in batch])
            met[new := np.unique(near[~met[near]])] = True
            front += new[passes_on(new)].tolist()
        return np.flatnonzero(met)

    def _next_to(self, point: int, to_cores: bool) -> Ints:
        near = self.space.neighbours(point)
        return near[self.core[near]] if to_cores and not self.core[point] else near

    def _find_nearest_core(self, point: int) -> int:
        cores = np.flatnonzero(self.core)
        return int(cores[self.space.distances(np.array([point]), cores).argmin()])

    def _with_noise(self, label: Ints, rules: Rules, order: Ints) -> Ints:
        noise, cores = order[label[order] == NOISE], np.flatnonzero(self.core)
        if rules.noise == "nearest" and 0 < len(cores) * len(noise) <= MOST_DISTANCES:
            label[noise] = label[list(map(self._nearest_core, noise.tolist()))]
        elif rules.noise in ("alone", "first"):
            label[noise] = len(label) + np.arange(len(noise)) if rules.noise == "alone" else 0
        return label

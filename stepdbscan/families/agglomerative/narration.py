"""What to say about hierarchical clustering."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.analysis.digits import on_its_side
from stepdbscan.data.arrays import Bools
from stepdbscan.engine import events as ev
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.families.agglomerative.events import GroupsJoined, TreeCut
from stepdbscan.families.agglomerative.family import Agglomerative
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.differences import set_alike, steering
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.phased import PhasedNarrator, three_digits

CHAIN = 4
"""A group this many times as long as its last gap is a chain."""


class JoiningNarrator(PhasedNarrator[Agglomerative]):
    """Captions each join of two groups, the cut of the tree, and the clusters under the cut."""

    director = "stepdbscan.families.agglomerative.directing:JoiningDirector"
    ranking = ev.PointAssigned, ev.ClusterClosed, GroupsJoined, TreeCut
    heads = GroupsJoined, TreeCut
    parts = {"joining_all": (GroupsJoined,), "joining_labelling": (*ranking[:2], TreeCut)}

    @cached_property
    def step_starts(self) -> Bools:
        starts = super().step_starts
        starts[self.algorithm.tree.size] = True
        return starts

    def opening(self) -> str:
        return self.words("joining_opening", gap=self.words(f"gap_{self.algorithm.method}"))

    def conclusion(self) -> str:
        return self.words("joining_result", n=self.history.result.clusters)

    def contrast(self, others: Sequence[Narrator[Algorithm]]) -> str:
        return self.words("compare_joining")

    def cause(self, other: Narrator[Algorithm]) -> str | None:
        """The linkage is the reason only if both have the same eps or k, and just one chains."""
        ours, theirs = self.algorithm, other.algorithm
        if not (steering(ours).keys() & steering(theirs) and set_alike(ours, theirs)):
            return None
        method = theirs.method if isinstance(theirs, Agglomerative) else None
        if ours.method == "single":
            return None if method == "single" else self.words("cause_single")
        chains = method == "single" if method else "eps" in steering(theirs)
        return self.words("cause_compact") if chains else None

    @cached_property
    def weightiest(self) -> int | None:
        """The join, under the cut, whose smaller group is the largest."""
        tree = self.algorithm.tree
        smaller = [
            min(tree.sizes[a], tree.sizes[b]) for a, b in tree.children[: self.algorithm.joins]
        ]
        return int(np.argmax(smaller)) if smaller else None

    def sentence(self, event: Any) -> str:
        words = self.words
        match event:
            case TreeCut():
                count, shown = self.history.result.clusters, self.algorithm.shown_height
                key = "joining_cut" if shown else "joining_cut_tied"
                return words(key, height=shown or three_digits(event.height), n=count)
            case ev.ClusterClosed():
                return words("joining_branch", n=event.size, cluster=event.cluster)
            case ev.PointAssigned():
                point = self.name(event.point)
                return words("assigned", point=point, cluster=event.cluster)
        return self._join(event)

    def _join(self, event: GroupsJoined) -> str:
        sizes, gap = self.algorithm.tree.sizes, self._shown(event.gap)
        if event.size == 2:
            point, other = self.name(event.point), self.name(event.other)
            return self.words("joining_points", point=point, other=other, gap=gap)
        weighty = self.algorithm.method == "single" and self._is_weightiest(event)
        if weighty and (span := self._span(event)) > CHAIN * event.gap:
            return self.words("joining_chain", gap=gap, span=three_digits(span))
        return self.words("joining_groups", a=sizes[event.left], b=sizes[event.right], gap=gap)

    def _is_weightiest(self, event: GroupsJoined) -> bool:
        return self.weightiest is not None and event == self.events[self.weightiest]

    def _shown(self, gap: float) -> str:
        """Rounding must not take it to the other side of the cut."""
        cut = float(self.algorithm.shown_height or np.inf) * (1 + TIE)
        return on_its_side(gap, cut)

    def _span(self, event: GroupsJoined) -> float:
        """The distance between a far point of each group."""
        algorithm, ruler = self.algorithm, self.history.space.ruler
        left, right = (
            algorithm.order[algorithm.tree.leaves(node)] for node in (event.left, event.right)
        )
        return float(ruler(right)(left[ruler(left)(event.point).argmax()]).max())

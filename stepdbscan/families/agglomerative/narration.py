"""What to say about hierarchical clustering."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine import events as ev
from stepdbscan.families.agglomerative.events import GroupsJoined, TreeCut
from stepdbscan.families.agglomerative.family import Agglomerative
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.causes import set_alike, steering
from stepdbscan.story.digits import shortest
from stepdbscan.story.frames import Moment
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.phased import PhasedNarrator, short

CHAIN = 4
"""A group this many times as long as its last gap is a chain."""


class JoiningNarrator(PhasedNarrator):
    ranking = ev.PointAssigned, ev.ClusterClosed, GroupsJoined, TreeCut
    ideas = {GroupsJoined: 2, TreeCut: 1, ev.ClusterClosed: 1}
    heads = GroupsJoined, TreeCut
    parts = {"joining_all": (GroupsJoined,), "joining_labelling": (*ranking[:2], TreeCut)}

    @property
    def form(self) -> Agglomerative:
        assert isinstance(self.history.algorithm, Agglomerative)
        return self.history.algorithm

    @cached_property
    def _steps(self) -> Bools:
        starts = super()._steps
        starts[self.form.tree.size] = True
        return starts

    def opening(self) -> str:
        return self.words("joining_opening", gap=self.words(f"gap_{self.form.method}"))

    def conclusion(self) -> str:
        return self.words("joining_result", n=self.history.result.clusters)

    def contrast(self, others: Sequence[Narrator]) -> str:
        return self.words("compare_joining")

    def cause(self, other: Narrator) -> str | None:
        """The linkage is the reason only if both have the same eps or k, and just one chains."""
        ours, theirs = self.form, other.history.algorithm
        if not (steering(ours).keys() & steering(theirs) and set_alike(ours, theirs)):
            return None
        method = theirs.method if isinstance(theirs, Agglomerative) else None
        if ours.method == "single":
            return None if method == "single" else self.words("cause_single")
        chains = method == "single" if method else "eps" in steering(theirs)
        return self.words("cause_compact") if chains else None

    def landmarks(self) -> Mapping[str, Bools]:
        return {"clusters": self.index.is_a(TreeCut, ev.ClusterClosed)}

    @cached_property
    def _weightiest(self) -> int | None:
        """The join, under the cut, whose smaller group is the largest."""
        tree = self.form.tree
        smaller = [min(tree.sizes[a], tree.sizes[b]) for a, b in tree.children[: self.form.joins]]
        return int(np.argmax(smaller)) if smaller else None

    def obscurity(self, start: int, stop: int, planner: CameraPlanner) -> float:
        """The first joins are often of points so close that they look like one."""
        if not isinstance(event := self.events[start], GroupsJoined):
            return 0
        return 3 * float(
            np.hypot(*planner.offsets(event.point, [event.other])[0]) < planner.height / 30
        )

    def oddities(self) -> Sequence[int]:
        return [] if self._weightiest is None else [self._weightiest]

    def tell(self, event: Any, at: int) -> tuple[str, Moment]:
        words = self.words
        match event:
            case TreeCut():
                count, shown = self.history.result.clusters, self.form.shown_height
                key = "joining_cut" if shown else "joining_cut_tied"
                return words(key, height=shown or short(event.height), n=count), Moment(0)
            case ev.ClusterClosed():
                return words("joining_branch", n=event.size, cluster=event.cluster), Moment(0)
            case ev.PointAssigned():
                point = self.name(event.point)
                return words("assigned", point=point, cluster=event.cluster), Moment(0)
        moment = Moment(0, marked=(event.point, event.other))
        return self._join(event, at), moment

    def _join(self, event: GroupsJoined, at: int) -> str:
        sizes, gap = self.form.tree.sizes, self._shown(event.gap)
        if event.size == 2:
            point, other = self.name(event.point), self.name(event.other)
            return self.words("joining_points", point=point, other=other, gap=gap)
        weighty = self.form.method == "single" and at == self._weightiest
        if weighty and (span := self._span(event)) > CHAIN * event.gap:
            return self.words("joining_chain", gap=gap, span=short(span))
        return self.words("joining_groups", a=sizes[event.left], b=sizes[event.right], gap=gap)

    def _shown(self, gap: float) -> str:
        """Rounding must not take it to the other side of the cut."""
        cut = float(self.form.shown_height or np.inf) * (1 + TIE)
        return shortest(gap, lambda shown: (shown <= cut) == (gap <= cut))

    def _span(self, event: GroupsJoined) -> float:
        """The distance between a far point of each group."""
        form, ruler = self.form, self.history.space.ruler
        left, right = (form.order[form.tree.leaves(node)] for node in (event.left, event.right))
        return float(ruler(right)(left[ruler(left)(event.point).argmax()]).max())

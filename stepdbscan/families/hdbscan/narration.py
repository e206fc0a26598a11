"""What to say about HDBSCAN."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from stepdbscan.analysis.condensed import Branch
from stepdbscan.data.arrays import Bools
from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.engine.events import ClusterClosed, CoreMeasured, NoiseAssigned, PointAssigned
from stepdbscan.families.hdbscan import events as ev
from stepdbscan.families.hdbscan.family import Hdbscan
from stepdbscan.story.causes import set_alike
from stepdbscan.story.digits import told_apart
from stepdbscan.story.frames import Arrow, Moment
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.phased import PhasedNarrator, short

MOST_RINGED = 4


class HdbscanNarrator(PhasedNarrator):
    ranking = (
        *(CoreMeasured, ev.EdgeAdded, ev.PointFell, ev.EdgesCut, ev.BranchBorn, ev.BranchWeighed),
        *(PointAssigned, NoiseAssigned, ClusterClosed),
    )
    ideas = dict.fromkeys(
        [ev.BranchBorn, ev.BranchWeighed, CoreMeasured, ev.EdgeAdded, ClusterClosed, ev.EdgesCut], 1
    )
    has_many_ideas = True
    heads = CoreMeasured, ev.EdgeAdded, ev.EdgesCut, ev.BranchWeighed
    parts = {
        "hdbscan_measuring": ranking[:1],
        "hdbscan_spanning": ranking[1:2],
        "hdbscan_cutting": ranking[2:5],
        "hdbscan_weighing": ranking[5:6],
        "hdbscan_labelling": ranking[6:],
    }

    @property
    def form(self) -> Hdbscan:
        assert isinstance(self.history.algorithm, Hdbscan)
        return self.history.algorithm

    def opening(self) -> str:
        return self.words("hdbscan_opening")

    def conclusion(self) -> str:
        return super().conclusion() if self.history.result.clusters else self._noise()

    def sum_up(self, key: str) -> str:
        if key == "hdbscan_labelling" and not self.history.result.clusters:
            return self._noise()
        return self.words(key, n=self.form.settings.min_samples)

    def _noise(self) -> str:
        key = "hdbscan_outside" if self.history.result.clusters else "hdbscan_none"
        return self.words(key, n=self.form.settings["min_cluster_size"])

    def contrast(self, others: Sequence[Narrator]) -> str:
        return self.words("compare_hdbscan")

    def cause(self, other: Narrator) -> str | None:
        """The clause sets it against the one eps of DBSCAN."""
        theirs = other.history.algorithm
        known = ball_eps(theirs) and set_alike(self.form, theirs) and self.history.result.clusters
        return self.words("cause_stability") if known else None

    def landmarks(self) -> Mapping[str, Bools]:
        return {"clusters": self.index.is_a(ev.BranchBorn, ClusterClosed)}

    def oddities(self) -> Sequence[int]:
        """The last weighing of a branch that has others under it."""
        weighed = self.index.is_a(ev.BranchWeighed).nonzero()[0].tolist()
        return [at for at in weighed if getattr(self.events[at], "rival", 0)][-1:]

    def tell(self, event: Any, at: int) -> tuple[str, Moment]:
        words, form = self.words, self.form
        point = self.name(event.point) if hasattr(event, "point") else None
        match event:
            case CoreMeasured():
                ball = self.core_ball(event.point, event.distance)
                return self.measured(event.point, short(event.distance)), Moment(0, ball)
            case ev.EdgeAdded():
                ball = self.core_ball(event.point, form.core_distances[event.point])
                moment = Moment(0, ball, arrows=(Arrow(event.source, event.point),))
                return words("hdbscan_edge", point=point, weight=short(event.weight)), moment
            case ev.EdgesCut():
                fell = self.events[at + 1 : at + 1 + event.lost * (event.lost <= MOST_RINGED)]
                marked = tuple(each.point for each in fell if isinstance(each, ev.PointFell))
                return self._cut(event), Moment(0, marked=marked)
            case ev.PointFell():
                return words("hdbscan_fell", point=point), Moment(0, marked=(event.point,))
            case PointAssigned():
                return words("assigned", point=point, cluster=event.cluster), Moment(0)
        return self._of_branch(event), Moment(0)

    def _cut(self, event: ev.EdgesCut) -> str:
        branch = self.form.condensed.branches[event.branch]
        ends = not branch.children and branch.losses[-1][0] == event.level
        key = "hdbscan_ended" if ends else "hdbscan_shed" if event.lost else "hdbscan_severed"
        if key == "hdbscan_shed" and event.lost >= self.form.settings["min_cluster_size"]:
            key = "hdbscan_shed_pieces"
        return self.words(key, level=short(event.level), n=event.lost)

    def _of_branch(self, event: Any) -> str:
        match event:
            case ev.BranchBorn():
                parent = self.form.condensed.branches[event.parent]
                level = short(parent.losses[-1][0])
                return self.words("hdbscan_forked", level=level, n=len(parent.children))
            case ev.BranchWeighed():
                return self._verdict(self.form.condensed.branches[event.branch])
            case ClusterClosed():
                return self.words("hdbscan_cluster", n=event.size, cluster=event.cluster)
        return self._noise()

    def _verdict(self, branch: Branch) -> str:
        """A pile of equal points lasts down to 0, where a score has no bound."""
        words, score = self.words, short(branch.stability)
        if not branch.children:
            key = "hdbscan_leaf_pile" if math.isinf(score) else "hdbscan_leaf"
            return words(key, stability=score)
        if math.isinf(branch.rival):
            return words("hdbscan_dropped_pile", stability=score)
        if branch.ties:
            return words("hdbscan_tied", stability=score)
        own, rival = told_apart(branch.stability, branch.rival)
        return words(
            "hdbscan_kept" if branch.kept else "hdbscan_dropped", stability=own, rival=rival
        )

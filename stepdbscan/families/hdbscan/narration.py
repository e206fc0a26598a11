"""What to say about HDBSCAN."""

import math
from collections.abc import Sequence
from typing import Any

from stepdbscan.analysis.condensed import Branch
from stepdbscan.analysis.digits import told_apart
from stepdbscan.engine.algorithm import Algorithm, ball_eps
from stepdbscan.engine.events import ClusterClosed, CoreMeasured, NoiseAssigned, PointAssigned
from stepdbscan.families.hdbscan import events as ev
from stepdbscan.families.hdbscan.family import Hdbscan
from stepdbscan.story.differences import set_alike
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.phased import PhasedNarrator, three_digits


class HdbscanNarrator(PhasedNarrator[Hdbscan]):
    """Captions HDBSCAN's five phases, from core distances to the branches that are kept."""

    director = "stepdbscan.families.hdbscan.directing:HdbscanDirector"
    ranking = (
        *(CoreMeasured, ev.EdgeAdded, ev.PointFell, ev.EdgesCut, ev.BranchBorn, ev.BranchWeighed),
        *(PointAssigned, NoiseAssigned, ClusterClosed),
    )
    heads = CoreMeasured, ev.EdgeAdded, ev.EdgesCut, ev.BranchWeighed
    parts = {
        "hdbscan_measuring": ranking[:1],
        "hdbscan_spanning": ranking[1:2],
        "hdbscan_cutting": ranking[2:5],
        "hdbscan_weighing": ranking[5:6],
        "hdbscan_labelling": ranking[6:],
    }

    def opening(self) -> str:
        return self.words("hdbscan_opening")

    def conclusion(self) -> str:
        return super().conclusion() if self.history.result.clusters else self._noise()

    def sum_up(self, key: str) -> str:
        if key == "hdbscan_labelling" and not self.history.result.clusters:
            return self._noise()
        return self.words(key, n=self.algorithm.settings.min_samples)

    def _noise(self) -> str:
        key = "hdbscan_outside" if self.history.result.clusters else "hdbscan_none"
        return self.words(key, n=self.algorithm.settings["min_cluster_size"])

    def contrast(self, others: Sequence[Narrator[Algorithm]]) -> str:
        return self.words("compare_hdbscan")

    def cause(self, other: Narrator[Algorithm]) -> str | None:
        """The clause sets it against the one eps of DBSCAN."""
        theirs = other.algorithm
        known = (
            ball_eps(theirs) and set_alike(self.algorithm, theirs) and self.history.result.clusters
        )
        return self.words("cause_stability") if known else None

    def sentence(self, event: Any) -> str:
        words = self.words
        match event:
            case CoreMeasured():
                return self.measured(event.point, three_digits(event.distance))
            case ev.EdgeAdded():
                return words(
                    "hdbscan_edge", point=self.name(event.point), weight=three_digits(event.weight)
                )
            case ev.EdgesCut():
                return self._cut(event)
            case ev.PointFell():
                return words("hdbscan_fell", point=self.name(event.point))
            case PointAssigned():
                return words("assigned", point=self.name(event.point), cluster=event.cluster)
        return self._of_branch(event)

    def _cut(self, event: ev.EdgesCut) -> str:
        branch = self.algorithm.condensed.branches[event.branch]
        ends = not branch.children and branch.losses[-1][0] == event.level
        key = "hdbscan_ended" if ends else "hdbscan_shed" if event.lost else "hdbscan_severed"
        if key == "hdbscan_shed" and event.lost >= self.algorithm.settings["min_cluster_size"]:
            key = "hdbscan_shed_pieces"
        return self.words(key, level=three_digits(event.level), n=event.lost)

    def _of_branch(self, event: Any) -> str:
        match event:
            case ev.BranchBorn():
                parent = self.algorithm.condensed.branches[event.parent]
                level = three_digits(parent.losses[-1][0])
                return self.words("hdbscan_forked", level=level, n=len(parent.children))
            case ev.BranchWeighed():
                return self._verdict(self.algorithm.condensed.branches[event.branch])
            case ClusterClosed():
                return self.words("hdbscan_cluster", n=event.size, cluster=event.cluster)
        return self._noise()

    def _verdict(self, branch: Branch) -> str:
        """A pile of equal points lasts down to 0, where a score has no bound."""
        words, score = self.words, three_digits(branch.stability)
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

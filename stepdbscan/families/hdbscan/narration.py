"""What to say about HDBSCAN."""

import math
from collections.abc import Sequence
from functools import cached_property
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

    def say_stretch(self, start: int, stop: int) -> str:
        """Branches are not spoken of until one has been seen."""
        if self.algorithm.cut_begins <= start < stop <= self._first_fork:
            return self.words("hdbscan_falling", least=self._least)
        return super().say_stretch(start, stop)

    @cached_property
    def _first_fork(self) -> int:
        """The position of the first birth of a branch or, if there is none, the end of the cuts."""
        return int(self.index.is_a(ev.BranchBorn, NoiseAssigned).argmax())

    @property
    def _least(self) -> int:
        return int(self.algorithm.settings["min_cluster_size"])

    def length(self, value: float) -> str:
        return self.words.length(three_digits(value))

    def introduction(self, event: Any) -> str | None:
        """What a film says in place of `sentence`, to define a term on its first example."""
        words, least = self.words, self._least
        match event:
            case CoreMeasured() if (n := self.algorithm.settings.min_samples) > 1:
                return words("hdbscan_core", n=n, distance=three_digits(event.distance))
            case ev.EdgeAdded():
                return words("hdbscan_weight")
            case ev.EdgesCut() if event.lost:
                return words("hdbscan_falling", least=least)
            case ev.BranchBorn():
                parent = self.algorithm.condensed.branches[event.parent]
                level, n = self.length(parent.end), len(parent.children)
                return words("hdbscan_branches", level=level, n=n, least=least)
        return None

    def _noise(self) -> str:
        key = "hdbscan_outside" if self.history.result.clusters else "hdbscan_none"
        return self.words(key, n=self._least)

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
                    "hdbscan_edge", point=self.name(event.point), weight=self.length(event.weight)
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
        ends = not branch.children and branch.end == event.level
        key = "hdbscan_ended" if ends else "hdbscan_shed" if event.lost else "hdbscan_severed"
        if key == "hdbscan_shed" and event.lost >= self._least:
            key = "hdbscan_shed_pieces"
        return self.words(key, level=self.length(event.level), n=event.lost)

    def _of_branch(self, event: Any) -> str:
        match event:
            case ev.BranchBorn():
                parent = self.algorithm.condensed.branches[event.parent]
                level = self.length(parent.end)
                return self.words("hdbscan_forked", level=level, n=len(parent.children))
            case ev.BranchWeighed():
                return self._verdict(self.algorithm.condensed.branches[event.branch])
            case ClusterClosed():
                return self.words("hdbscan_cluster", n=event.size, cluster=event.cluster)
        return self._noise()

    def _verdict(self, branch: Branch) -> str:
        """A pile of equal points lasts down to 0, where a score has no bound."""
        if not branch.children:
            key = "hdbscan_leaf_pile" if math.isinf(branch.stability) else "hdbscan_leaf"
        elif math.isinf(branch.rival):
            key = "hdbscan_dropped_pile"
        elif branch.ties:
            key = "hdbscan_tied"
        else:
            key = "hdbscan_kept" if branch.kept else "hdbscan_dropped"
        own, rival = scores(branch)
        return self.words(key, stability=own, rival=rival)


def scores(branch: Branch) -> tuple[str, str]:
    """Its own score and its rivals', as both the caption and the chart print them."""
    own, rival = (f"{three_digits(score):g}" for score in (branch.stability, branch.rival))
    if branch.children and math.isfinite(branch.rival) and not branch.ties:
        own, rival = told_apart(branch.stability, branch.rival)
    return _plain(own), _plain(rival)


def _plain(number: str) -> str:
    """Millions are written out, and a pile's score is the sign for infinity."""
    value = float(number)
    if math.isinf(value):
        return "∞"
    return f"{value:,.0f}" if 1000 <= value < 1e9 and value.is_integer() else number

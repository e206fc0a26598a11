"""What to say about k-means."""

from bisect import bisect
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.engine.algorithm import Algorithm, ball_eps
from stepdbscan.families.kmeans import events as ev
from stepdbscan.families.kmeans.family import KMeans
from stepdbscan.families.kmeans.lloyd import squared_distances
from stepdbscan.story.differences import same_input, set_alike
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.step_narrator import StepNarrator


class MeansNarrator(StepNarrator[KMeans]):
    """Captions the two halves of each round: points choose a centre, and centres move."""

    director = "stepdbscan.families.kmeans.directing:MeansDirector"
    ranking = ev.RoundStarted, ev.ClusterClosed, ev.CentrePlaced, ev.PointAssigned, ev.CentreMoved

    def opening(self) -> str:
        return self.words("means_opening", k=self.algorithm.k, n=self.algorithm.k)

    def conclusion(self) -> str:
        """A centre can end with no points, and then it has no cell."""
        labels = self.history.result.labels[self.history.points.present]
        return self.words("means_result", n=len(np.unique(labels)))

    def contrast(self, others: Sequence[Narrator[Algorithm]]) -> str | None:
        if any(ball_eps(other.algorithm) for other in others):
            return self.words("compare_means")
        most = max(
            other.algorithm.k for other in [self, *others] if isinstance(other, MeansNarrator)
        )
        return self.words("means_repeat", n=most)

    def cause(self, other: Narrator[Algorithm]) -> str | None:
        ours, theirs = self.algorithm, other.algorithm
        if not isinstance(theirs, KMeans):
            return self.words("cause_centres") if set_alike(ours, theirs) else None
        if not same_input(ours, theirs) or np.array_equal(ours.centres, theirs.centres):
            return None
        return self.words("cause_start" if ours.k == theirs.k else "cause_k")

    def say_stretch(self, start: int, stop: int) -> str:
        return self.words("means_repeat", n=self.algorithm.k)

    def sentence(self, event: Any) -> str:
        at = next(at for at, each in enumerate(self.events) if each is event)
        return self.say_step(at, at + 1)

    def say_step(self, start: int, stop: int) -> str:
        first, tally = self.events[start], self.index.tally(start, stop)
        if tally[ev.RoundStarted] > 1:
            return self.say_stretch(start, stop)
        if tally[ev.ClusterClosed]:
            unsettled = isinstance(self.events[-self.algorithm.k - 1], ev.PointAssigned)
            return self.words("means_limit" if unsettled else "means_stop", round=len(self._rounds))
        if isinstance(first, ev.RoundStarted) and (
            stop - start == 1 or not isinstance(self.events[stop], ev.PointAssigned)
        ):
            key = "means_assign" if tally[ev.PointAssigned] else "means_round"
            return self.words(key, round=first.round, n=tally[ev.PointAssigned])
        for at in range(start, stop):
            if isinstance(event := self.events[at], ev.PointAssigned):
                return self._choice(event, at)
        if tally[ev.CentreMoved]:
            return self._move(start, stop)
        return self.words("means_place", n=self.algorithm.k)

    @cached_property
    def _rounds(self) -> list[int]:
        return [int(at) for at in np.flatnonzero(self.index.is_a(ev.RoundStarted))]

    def _centres_before(self, round_start: int) -> Sequence[Any]:
        """The k events before a round are those that put its centres in place."""
        return self.events[round_start - self.algorithm.k : round_start]

    def _choice(self, event: ev.PointAssigned, at: int) -> str:
        placed = self._centres_before(self._rounds[bisect(self._rounds, at) - 1])
        centres = np.array([each.position for each in placed])
        (gaps,) = squared_distances(self.history.points.coords[[event.point]], centres)
        key = "means_point_tied" if (gaps == gaps.min()).sum() > 1 else "means_point"
        return self.words(key, point=self.name(event.point), cluster=event.cluster)

    def _move(self, start: int, stop: int) -> str:
        moves = self._centres_before(self._rounds[bisect(self._rounds, start)])
        shown = [each for each in self.events[start:stop] if isinstance(each, ev.CentreMoved)]
        if empty := [each.cluster for each in moves if not each.size]:
            jumped = [each.cluster for each in shown if not each.size]
            if not jumped:
                return self.words("means_move_rest")
            key = "means_empty" if jumped[0] == empty[0] else "means_empty_next"
            return self.words(key, cluster=jumped[0])
        if (weights := self.history.points.weights) is not None and not weights.all():
            labels = self.history.state(start).labels
            for each in shown:
                if not weights[labels == each.cluster].any():
                    return self.words("means_weightless", cluster=each.cluster)
        return self.words("means_move", n=self.algorithm.k)

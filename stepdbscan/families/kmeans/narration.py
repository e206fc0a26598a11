"""What to say about k-means, and where its steps begin."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.engine.history import History
from stepdbscan.families.kmeans import events as ev
from stepdbscan.families.kmeans.family import KMeans
from stepdbscan.families.kmeans.lloyd import squared_distances
from stepdbscan.story.causes import same_input, set_alike
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.shot_builder import QUICK, SLOW, USUAL, ShotBuilder
from stepdbscan.story.steps import after, first_of_each_run
from stepdbscan.story.wording import Words

FEW_CENTRES = 8


class MeansNarrator(Narrator):
    ranking = ev.RoundStarted, ev.ClusterClosed, ev.CentrePlaced, ev.PointAssigned, ev.CentreMoved
    ideas = {
        ev.CentrePlaced: 1,
        ev.PointAssigned: 2,
        ev.CentreMoved: 2,
        ev.ClusterClosed: 1,
    }
    unit = "wave"

    def __init__(self, history: History, words: Words) -> None:
        """After the first rounds little moves, so the rest get a few seconds in all."""
        super().__init__(history, words)
        self.slowest_step = min(0.3, 4 / self.index.tally(0, self.index.total)[ev.RoundStarted])

    def starts(self, unit: str) -> Bools:
        rounds, assigned = self.index.is_a(ev.RoundStarted), self.index.is_a(ev.PointAssigned)
        if unit == "cluster":
            return rounds
        halves = rounds | first_of_each_run(self.index.is_a(ev.CentreMoved))
        return halves | (assigned & after(assigned)) if unit == "point" else halves

    def landmarks(self) -> Mapping[str, Bools]:
        return {"clusters": self.index.is_a(ev.RoundStarted)}

    @property
    def form(self) -> KMeans:
        assert isinstance(self.history.algorithm, KMeans)
        return self.history.algorithm

    def opening(self) -> str:
        return self.words("means_opening", k=self.form.k, n=self.form.k)

    def conclusion(self) -> str:
        """A centre can end with no points, and then it has no cell."""
        labels = self.history.result.labels[self.history.points.present]
        return self.words("means_result", n=len(np.unique(labels)))

    def contrast(self, others: Sequence[Narrator]) -> str | None:
        if any(ball_eps(other.history.algorithm) for other in others):
            return self.words("compare_means")
        most = max(other.form.k for other in [self, *others] if isinstance(other, MeansNarrator))
        return self.words("means_repeat", n=most)

    def cause(self, other: Narrator) -> str | None:
        ours, theirs = self.form, other.history.algorithm
        if not isinstance(theirs, KMeans):
            return self.words("cause_centres") if set_alike(ours, theirs) else None
        if not same_input(ours, theirs) or np.array_equal(ours.centres, theirs.centres):
            return None
        return self.words("cause_start" if ours.k == theirs.k else "cause_k")

    def summary(self, start: int, stop: int) -> str:
        return self.words("means_repeat", n=self.form.k)

    def sentence(self, start: int, stop: int) -> str:
        first, tally = self.events[start], self.index.tally(start, stop)
        if tally[ev.RoundStarted] > 1:
            return self.summary(start, stop)
        if tally[ev.ClusterClosed]:
            unsettled = isinstance(self.events[-self.form.k - 1], ev.PointAssigned)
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
        return self.words("means_place", n=self.form.k)

    @cached_property
    def _rounds(self) -> list[int]:
        return [int(at) for at in np.flatnonzero(self.index.is_a(ev.RoundStarted))]

    def _centres_before(self, round_start: int) -> Sequence[Any]:
        """The k events before a round are those that put its centres in place."""
        return self.events[round_start - self.form.k : round_start]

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
        return self.words("means_move", n=self.form.k)

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        """Many points take a while, in a front; centres move together."""
        tally, lines = self.index.tally(start, stop), self.index.lines_between(start, stop)
        builder.say(self.sentence(start, stop))
        builder.play(QUICK, lines=lines)
        if tally[ev.PointAssigned] > 3 and builder.clock.moving:
            seconds = min(0.8 + tally[ev.PointAssigned] / 25, 3.5)
            builder.flow(seconds, lambda share: start + round(share * (stop - start)), lines=lines)
        elif tally[ev.CentrePlaced] and stop - start <= FEW_CENTRES:
            for at in range(start, stop):
                builder.play(USUAL, k=at + 1)
        else:
            builder.play(2 * SLOW, k=stop)

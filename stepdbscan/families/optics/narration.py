"""What to say about OPTICS."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine import events as ev
from stepdbscan.families.optics.events import PlotFinished, PointOrdered, QueueReordered
from stepdbscan.families.optics.family import Optics
from stepdbscan.families.optics.ordering import EVENTS_A_POINT
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.causes import set_alike
from stepdbscan.story.digits import shortest
from stepdbscan.story.frames import Arrow, Ball, Moment
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.phased import ACTED, PhasedNarrator
from stepdbscan.story.shot_builder import ShotBuilder

LEAP = 2


class OpticsNarrator(PhasedNarrator):
    ranking = (
        *(ev.PointVisited, QueueReordered, ev.CoreMeasured, PointOrdered),
        *(ev.PointAssigned, ev.NoiseAssigned, ev.ClusterClosed, PlotFinished),
    )
    ideas = {PointOrdered: 2, PlotFinished: 1, ev.ClusterClosed: 2, ev.NoiseAssigned: 1}
    has_many_ideas = True
    heads = (ev.PointVisited,)
    parts = {
        "optics_ordering": ranking[:4],
        "optics_steep": (PlotFinished,),
        "optics_labelling": ranking[4:7],
    }

    @property
    def form(self) -> Optics:
        assert isinstance(self.history.algorithm, Optics)
        return self.history.algorithm

    def opening(self) -> str:
        bounded = self.form.eps or self.form.settings["max_eps"]
        return self.words("optics_opening_bounded" if bounded else "optics_opening")

    def sum_up(self, key: str) -> str:
        if key == "optics_steep":
            return self._cut()
        if key == "optics_ordering" and np.isinf(self.form.core_distances).all():
            return self.words("optics_ordering_none")
        found = key == "optics_ordering" or self.history.result.clusters
        return self.words(key if found else "optics_none")

    def _cut(self) -> str:
        if self.form.eps:
            return self.words("optics_line", eps=self.form.shown_eps)
        return self.words("optics_steep")

    def _shown(self, distance: float) -> str:
        """Rounding must not take it to the other side of the line."""
        line = float(self.form.shown_eps) * (1 + TIE) if self.form.eps else np.inf
        return shortest(distance, lambda shown: (shown <= line) == (distance <= line))

    def contrast(self, others: Sequence[Narrator]) -> str:
        return self.words("compare_optics")

    def cause(self, other: Narrator) -> str | None:
        theirs = other.history.algorithm
        known = not isinstance(theirs, Optics) and set_alike(self.form, theirs)
        return self.words("cause_valleys") if known else None

    @cached_property
    def _leaps(self) -> list[int]:
        """The events of bars that rise to tower over the next few, the tallest first."""
        bars = self.form.reachability[self.form.ordering]
        ahead = range(1, min(self.form.settings.min_samples, len(bars)) + 1)
        floor = np.median([np.r_[bars[n:], np.full(n, np.inf)] for n in ahead], axis=0)
        rises = np.r_[False, bars[1:] > bars[:-1]] & (np.arange(len(bars)) >= len(ahead))
        drops = np.r_[bars[1:] < bars[:-1], False]
        places = np.flatnonzero(rises & drops & np.isfinite(bars) & (bars > LEAP * floor))
        return [EVENTS_A_POINT * int(place) + 1 for place in places[np.argsort(-bars[places])]]

    def oddities(self) -> Sequence[int]:
        return self._leaps[:1]

    def landmarks(self) -> Mapping[str, Bools]:
        flags = self.index.is_a(ev.ClusterClosed)
        flags[self._leaps] = True
        return {"clusters": flags}

    def tell(self, event: Any, at: int) -> tuple[str, Moment]:
        words = self.words
        match event:
            case PlotFinished():
                return self._cut(), Moment(0)
            case ev.ClusterClosed():
                return words("optics_valley", n=event.size, cluster=event.cluster), Moment(0)
            case ev.NoiseAssigned():
                return self.sum_up("optics_outside"), Moment(0)
        point, distance = self.name(event.point), self.form.core_distances[event.point]
        ball = self.core_ball(event.point, distance)
        match event:
            case ev.PointAssigned():
                return words("assigned", point=point, cluster=event.cluster), Moment(0)
            case ev.PointVisited():
                reached = np.isfinite(self.form.reachability[event.point])
                key = "optics_visit" if reached else "optics_visit_new"
                return words(key, point=point), Moment(0, Ball(event.point, growth=0))
            case PointOrdered() if event.source < 0:
                return words("optics_start", point=point), Moment(0, ball)
            case PointOrdered():
                key = "optics_leap" if at in self._leaps else "optics_placed"
                facts = {
                    "source": self.name(event.source),
                    "distance": self._shown(event.reachability),
                }
                arrow = Arrow(event.source, event.point)
                return words(key, point=point, **facts), Moment(0, ball, arrows=(arrow,))
            case QueueReordered():
                key = "optics_lowered" if event.lowered else "optics_unchanged"
                return words(key, point=point, n=event.lowered), Moment(0, ball)
        if np.isinf(distance):
            return words("optics_no_core", point=point), Moment(0, ball)
        return self.measured(event.point, self._shown(distance)), Moment(0, ball)

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        """The first point is taken apart: its core distance, and then its offers."""
        if (
            first
            and stop - start == EVENTS_A_POINT
            and isinstance(self.events[start], ev.PointVisited)
        ):
            for at in start + 2, start + 3:
                super().act(builder, at, at + 1, first)
        elif start + 1 in self._leaps:
            frame = self.frame(start, stop)
            builder.say(frame.caption)
            builder.look(None)
            builder.become(frame.moments[0], ACTED)
        else:
            super().act(builder, start, stop, first)

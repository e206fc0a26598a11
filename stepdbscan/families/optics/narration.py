"""What to say about OPTICS."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from stepdbscan.analysis.digits import on_its_side
from stepdbscan.data.arrays import Floats
from stepdbscan.engine import events as ev
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.families.optics.events import PlotFinished, PointOrdered, QueueReordered
from stepdbscan.families.optics.family import Optics
from stepdbscan.families.optics.ordering import bar_event, places_between
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.differences import set_alike
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.phased import PhasedNarrator

LEAP, THINNER = 2, 1.5
"""How many times as high as the bars after it a leap is, and a thin stretch as those before it."""


class OpticsNarrator(PhasedNarrator[Optics]):
    """Captions the ordering of the points, and how clusters are read from the plot."""

    director = "stepdbscan.families.optics.directing:OpticsDirector"
    ranking = (
        *(ev.PointVisited, QueueReordered, ev.CoreMeasured, PointOrdered),
        *(ev.PointAssigned, ev.NoiseAssigned, ev.ClusterClosed, PlotFinished),
    )
    heads = (ev.PointVisited,)
    parts = {
        "optics_ordering": ranking[:4],
        "optics_steep": (PlotFinished,),
        "optics_labelling": ranking[4:7],
    }

    def opening(self) -> str:
        bounded = self.algorithm.eps or self.algorithm.settings["max_eps"]
        return self.words("optics_opening_bounded" if bounded else "optics_opening")

    def say_stretch(self, start: int, stop: int) -> str:
        """The first stretch of the walk says what a valley is, and later ones what is new."""
        caption, bars = super().say_stretch(start, stop), self._bars
        places = places_between(start, stop, len(bars))
        if caption != self.words("optics_ordering") or places.start < max(len(bars) / 5, 3):
            return caption
        now, before = np.median(bars[places] if places else 0), np.median(bars[: places.start])
        return self.words("optics_thinner" if THINNER * before < now < np.inf else "optics_onward")

    @cached_property
    def _bars(self) -> Floats:
        return self.algorithm.reachability[self.algorithm.ordering]

    def sum_up(self, key: str) -> str:
        if key == "optics_steep":
            return self._cut()
        if key == "optics_ordering" and np.isinf(self.algorithm.core_distances).all():
            return self.words("optics_ordering_none")
        found = key == "optics_ordering" or self.history.result.clusters
        if key == "optics_labelling" and self.algorithm.xi:
            key = "optics_innermost"
        return self.words(key if found else "optics_none")

    def _cut(self) -> str:
        if self.algorithm.eps:
            return self.words("optics_line", eps=self.algorithm.shown_eps)
        if not self.algorithm.valleys:
            return self.words("optics_steep")
        return self.words("optics_sides", percent=f"{100 * (self.algorithm.xi or 0):g}")

    def _shown(self, distance: float) -> str:
        """Rounding must not take it to the other side of the line."""
        line = float(self.algorithm.shown_eps) * (1 + TIE) if self.algorithm.eps else np.inf
        return on_its_side(distance, line)

    def core_ball(self, point: int) -> str:
        """The caption of the first ball, which says what a core distance is.

        This line and the next name no point, but the older ones that stand in for them do.
        """
        distance = self._shown(self.algorithm.core_distances[point])
        least = self.algorithm.settings.min_samples
        return self.words(
            "optics_core", point=self.name(point), min_samples=least, distance=distance
        )

    def leap(self, point: int) -> str:
        """The caption of a leap that the film dwells on."""
        return self.words("optics_this_leap", point=self.name(point))

    def cost(self, reachability: float) -> str:
        """The label of a step's arrow."""
        return self.words("optics_cost", distance=self._shown(reachability))

    def contrast(self, others: Sequence[Narrator[Algorithm]]) -> str:
        return self.words("compare_optics")

    def cause(self, other: Narrator[Algorithm]) -> str | None:
        theirs = other.algorithm
        known = not isinstance(theirs, Optics) and set_alike(self.algorithm, theirs)
        return self.words("cause_valleys") if known else None

    @cached_property
    def leaps(self) -> list[int]:
        """The events of bars that rise to tower over the next few, the tallest first."""
        bars = self._bars
        ahead = range(1, min(self.algorithm.settings.min_samples, len(bars)) + 1)
        floor = np.median([np.r_[bars[n:], np.full(n, np.inf)] for n in ahead], axis=0)
        rises = np.r_[False, bars[1:] > bars[:-1]] & (np.arange(len(bars)) >= len(ahead))
        drops = np.r_[bars[1:] < bars[:-1], False]
        # The walk ends among strays, whose tall bars lead into no valley.
        drops &= floor <= np.quantile(bars, 0.95, method="lower")
        places = np.flatnonzero(rises & drops & np.isfinite(bars) & (bars > LEAP * floor))
        return [bar_event(int(place)) for place in places[np.argsort(-bars[places])]]

    def sentence(self, event: Any) -> str:
        words = self.words
        match event:
            case PlotFinished():
                return self._cut()
            case ev.ClusterClosed():
                return words("optics_valley", n=event.size, cluster=event.cluster)
            case ev.NoiseAssigned():
                return self.sum_up("optics_outside")
        point, distance = self.name(event.point), self.algorithm.core_distances[event.point]
        match event:
            case ev.PointAssigned():
                return words("assigned", point=point, cluster=event.cluster)
            case ev.PointVisited():
                reached = np.isfinite(self.algorithm.reachability[event.point])
                key = "optics_visit" if reached else "optics_visit_new"
                return words(key, point=point)
            case PointOrdered() if event.source < 0:
                return words("optics_start", point=point)
            case PointOrdered():
                leaps = any(event == self.events[at] for at in self.leaps)
                key = "optics_leap" if leaps else "optics_placed"
                facts = {
                    "source": self.name(event.source),
                    "distance": self._shown(event.reachability),
                }
                return words(key, point=point, **facts)
            case QueueReordered():
                key = "optics_lowered" if event.lowered else "optics_unchanged"
                return words(key, point=point, n=event.lowered)
        if np.isinf(distance):
            return words("optics_no_core", point=point)
        return self.measured(event.point, self._shown(distance))

"""What to say about DBSCAN's events."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import TypeVar

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.history import History
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.step_narrator import StepNarrator
from stepdbscan.story.wording import Words

D = TypeVar("D", bound=Dbscan, covariant=True)
_KEYS: dict[type, str] = {
    ev.ClusterOpened: "open",
    ev.CoreMarked: "core",
    ev.CoreJoined: "join",
    ev.PointEnqueued: "enqueue",
    ev.BorderAssigned: "border",
    ev.NoiseReclaimed: "reclaim",
    ev.BorderContested: "contested",
    ev.CoresLinked: "link",
}


class DbscanNarrator(StepNarrator[D]):
    """Captions every form of DBSCAN. The quiz and the acting borrow its sentences."""

    director = "stepdbscan.families.dbscan.films.directing:DbscanDirector"
    ranking = (
        *(ev.PointVisited, ev.NeighboursCounted, ev.ClusterClosed, ev.PointEnqueued),
        *(ev.CoreJoined, ev.CoreMarked, ev.CoresLinked, ev.NoiseAssigned, ev.BorderAssigned),
        *(ev.NoiseReclaimed, ev.BorderContested, ev.ClusterOpened),
    )

    def __init__(self, history: History, words: Words) -> None:
        super().__init__(history, words)
        self.min_samples = self.algorithm.settings.min_samples
        self.subjects = self.find_subjects()

    def find_subjects(self) -> Bools:
        """The events at which the algorithm turns to a point."""
        return self.index.is_a(ev.PointVisited)

    @cached_property
    def cluster_spans(self) -> list[tuple[int, int]]:
        """For each cluster that grows through a queue, the events that open and close it."""
        if not self.algorithm.queues:
            return []
        opened = np.flatnonzero(self.index.is_a(ev.ClusterOpened))
        # A user's generator need not close its clusters.
        ends = np.r_[np.flatnonzero(self.index.is_a(ev.ClusterClosed)), self.index.total - 1]
        closed = np.minimum(
            ends[np.searchsorted(ends, opened)], np.r_[opened, self.index.total][1:] - 1
        )
        return list(zip(opened.tolist(), closed.tolist(), strict=True))

    def opening(self) -> str:
        return self.words("opening", min_samples=self.min_samples, eps=self.algorithm.space.eps)

    def conclusion(self) -> str:
        if self.history.result.clusters:
            return super().conclusion()
        rows, weights = self.history.points.present, self.history.points.weights
        whole = len(rows) if weights is None else weights[rows].sum()
        key = "result_none" if whole >= self.min_samples * (1 - TIE) else "result_too_few"
        return self.words(key, min_samples=self.min_samples)

    def contrast(self, others: Sequence[Narrator[Algorithm]]) -> str | None:
        return self.words("compare_running")

    def cause(self, other: Narrator[Algorithm]) -> str | None:
        """With two settings changed, either may be the reason, so none is given."""
        if not isinstance(other, DbscanNarrator):
            return self.words("cause_density")
        if not other.algorithm.shortcut():
            return None  # A user's own generator may differ by its bugs.
        ours, theirs = self.algorithm, other.algorithm
        changed = {
            "cause_smaller": ours.space.eps < theirs.space.eps,
            "cause_larger": ours.space.eps > theirs.space.eps,
            "cause_stricter": self.min_samples > other.min_samples,
            "cause_laxer": self.min_samples < other.min_samples,
            f"cause_{ours.border}": ours.border != theirs.border
            or (ours.border == "first" and not np.array_equal(ours.order, theirs.order)),
        }
        keys = [key for key, holds in changed.items() if holds]
        return self.words(keys[0]) if len(keys) == 1 else None

    def is_about_one_point(self, start: int, stop: int) -> bool:
        tally, visits = self.index.tally(start, stop), int(self.subjects[start:stop].sum())
        unvisited = not visits and tally[ev.NoiseReclaimed] + tally[ev.BorderAssigned] > 1
        return not unvisited and max(visits, tally[ev.ClusterOpened], tally[ev.NoiseAssigned]) <= 1

    def queued_by_core(self, start: int, stop: int) -> int:
        """If the step is about a point that proves to be a core, how many points it queues."""
        event = self.events[self.index.telling(start, stop)]
        is_core = isinstance(event, ev.CoreMarked | ev.CoreJoined)
        return self.index.tally(start, stop)[ev.PointEnqueued] if is_core else 0

    def reached_by_seed(
        self, start: int, stop: int
    ) -> ev.NoiseReclaimed | ev.BorderContested | None:
        """If the step opens a cluster and ends on a reclaimed or contested point, that event."""
        event, last = self.events[self.index.telling(start, stop)], self.events[stop - 1]
        opens = isinstance(event, ev.ClusterOpened)
        return last if opens and isinstance(last, ev.NoiseReclaimed | ev.BorderContested) else None

    def say_step(self, start: int, stop: int) -> str:
        """The sentence on the most telling event, and short ones on what follows from it."""
        if not self.is_about_one_point(start, stop):
            return self.say_stretch(start, stop)
        event, last = self.events[self.index.telling(start, stop)], self.events[stop - 1]
        parts = [self.sentence(event, alone=stop - start == 1)]
        if queued := self.queued_by_core(start, stop):
            parts.append(self.say_queued(queued))
        if isinstance(last, ev.ClusterClosed) and not isinstance(event, ev.ClusterClosed):
            parts.append(self.say_closed(last.cluster))
        elif reached := self.reached_by_seed(start, stop):
            parts.append(self.say_reached(reached))
        return " ".join(parts)

    def say_size(self, cluster: int, size: int) -> str:
        """The tag that is put on a cluster as it closes."""
        return self.words(self._so_far("cluster_tag"), cluster=cluster, n=size)

    def sentence(self, event: ev.Event, alone: bool = True) -> str:
        """The sentence for one event. `alone` says that it is a step by itself."""
        return self.words(self._key(event, alone), **self.facts(event))

    def say_queued(self, count: int) -> str:
        """After a sentence on a core: the points that it queued."""
        only_cores = not self.algorithm.decides_on_visit and self.algorithm.border != "first"
        return self.words("also_queued_cores" if only_cores else "also_queued", n=count)

    def say_closed(self, cluster: int) -> str:
        """After a sentence on a cluster's last point."""
        return self.words(self._so_far("also_closed"), cluster=cluster)

    def say_reached(self, event: ev.Event) -> str:
        """After a sentence on a seed: the point that it reclaimed, or reached too late."""
        reclaimed = isinstance(event, ev.NoiseReclaimed)
        return self.words("also_reclaimed" if reclaimed else "also_contested", **self.facts(event))

    def _so_far(self, key: str) -> str:
        """Under the rule `nearest`, a cluster closes before it gets its border points."""
        return (
            f"{key}_cores" if self.algorithm.border == "nearest" and self.algorithm.queues else key
        )

    def facts(self, event: ev.Event) -> dict[str, object]:
        """The values of the wording's fields for an event."""
        values: dict[str, object] = {"min_samples": self.min_samples}
        for field in ("cluster", "owner", "point", "core"):
            if (value := getattr(event, field, None)) is not None:
                values[field] = self.name(value) if field in ("point", "core") else value
        if (point := getattr(event, "point", None)) is not None:
            values["count"] = self.algorithm.space.counts[point].item()
        return values | {"n": getattr(event, "size", values.get("count"))}

    def _key(self, event: ev.Event, alone: bool) -> str:
        algorithm = self.algorithm
        match event:
            case ev.PointVisited():
                return event.line if event.line in ("take", "pick") else "visit"
            case ev.NeighboursCounted():
                return "count" if alone else "sparse"
            case ev.NoiseAssigned():
                return "noise" if self._noise_is_provisional else "noise_final"
            case ev.ClusterOpened() if not algorithm.decides_on_visit:
                return "seed" if algorithm.queues else "group"
            case ev.BorderContested() if algorithm.border == "nearest":
                tied = algorithm.solution.structure.is_tied(event.point, event.core)
                return "contested_tie" if tied else "contested_nearest"
            case ev.ClusterClosed() if not algorithm.queues:
                return "close_all"
            case ev.ClusterClosed() if self.is_undersized(event):
                return "close_small"
            case ev.ClusterClosed():
                return self._so_far("close")
        return _KEYS[type(event)]

    @property
    def _noise_is_provisional(self) -> bool:
        return self.algorithm.decides_on_visit and self.algorithm.border != "none"

    def is_undersized(self, event: ev.Event) -> bool:
        """Whether it closes a cluster that lost so many borders that it is under min_samples."""
        counts_all = self.algorithm.border == "first" and self.history.points.weights is None
        return counts_all and isinstance(event, ev.ClusterClosed) and event.size < self.min_samples

    @cached_property
    def _first_growth(self) -> int:
        """The end of the first cluster that is large enough to have been seen growing."""
        total = self.index.total
        return next(
            (closed for opened, closed in self.cluster_spans if closed - opened > total / 40), total
        )

    def say_stretch(self, start: int, stop: int) -> str:
        tally = self.index.tally(start, stop)
        if growing := self.spreading(start, stop):
            return self.words(
                "grow_again" if start > self._first_growth and tally[ev.ClusterOpened] else "grow",
                cluster=growing.cluster,
                point=self.name(growing.point),
            )
        if (unfinished := self.growing(start, start + 1)) and self.events[start] != unfinished:
            key = "finish" if tally[ev.ClusterOpened] else "finish_none"
            return self.words(key, cluster=unfinished.cluster, n=tally[ev.ClusterOpened])
        if tally[ev.ClusterOpened]:
            scan = "scan" if self.index.tally(0, start)[ev.ClusterOpened] else "scan_first"
            return self.words(
                scan if self.algorithm.queues else "numbering", n=tally[ev.ClusterOpened]
            )
        if tally[ev.BorderAssigned] or tally[ev.NoiseReclaimed] or tally[ev.BorderContested]:
            return self.words("attaching")
        if tally[ev.NoiseAssigned]:
            return self.words("all_noise" if self._noise_is_provisional else "all_noise_final")
        if tally[ev.NeighboursCounted]:
            return self.words("marking")
        if tally[ev.CoresLinked]:
            return self.words("linking")
        return self.words("linking_none" if tally[ev.PointVisited] else "close_all")

    def spreading(self, start: int, stop: int) -> ev.ClusterOpened | None:
        """As `growing`, but None for a cluster that queues no point and stays a seed."""
        opened = self.growing(start, stop)
        spreads = (
            opened and self.index.tally(*self.cluster_spans[self._span_at(stop)])[ev.PointEnqueued]
        )
        return opened if spreads else None

    def _span_at(self, stop: int) -> int:
        """The place in `cluster_spans` of the first cluster that lasts until `stop`."""
        return bisect_left(self.cluster_spans, stop - 1, key=itemgetter(1))

    def growing(self, start: int, stop: int) -> ev.ClusterOpened | None:
        """The opening of the one cluster that all these events belong to, if they do."""
        place = self._span_at(stop)
        if place == len(self.cluster_spans):
            return None
        opened = self.cluster_spans[place][0]
        others = np.count_nonzero(self.subjects[start:opened]) > 1
        event = self.events[opened]
        return (
            event if isinstance(event, ev.ClusterOpened) and opened < stop and not others else None
        )

"""What to say about DBSCAN's events, and where to look."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import itemgetter

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine.history import History
from stepdbscan.engine.state import CORE
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.films.acting import Acting
from stepdbscan.families.dbscan.films.counting import blur
from stepdbscan.families.dbscan.films.quiz import Quiz
from stepdbscan.families.dbscan.films.steps import Starts
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.asides import Question
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Ball, Frame, Moment, Tag
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.shot_builder import QUICK, ShotBuilder
from stepdbscan.story.wording import Words

FIRST_CLUSTERS = 60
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


class DbscanNarrator(Narrator):
    ranking = (
        *(ev.PointVisited, ev.NeighboursCounted, ev.ClusterClosed, ev.PointEnqueued),
        *(ev.CoreJoined, ev.CoreMarked, ev.CoresLinked, ev.NoiseAssigned, ev.BorderAssigned),
        *(ev.NoiseReclaimed, ev.BorderContested, ev.ClusterOpened),
    )
    ideas = {
        ev.ClusterOpened: 2,
        ev.NoiseAssigned: 1,
        ev.BorderAssigned: 1,
        ev.BorderContested: 3,
        ev.NoiseReclaimed: 2,
        ev.CoreMarked: 2,
        ev.CoresLinked: 3,
        ev.ClusterClosed: 1,
        ev.CoreJoined: 1,
    }

    def __init__(self, history: History, words: Words) -> None:
        super().__init__(history, words)
        assert isinstance(history.algorithm, Dbscan)
        self.form, self.min_samples = history.algorithm, history.algorithm.settings.min_samples
        if not self.form.decides_on_visit:
            self.ideas = {ev.CoreMarked: 1, **self.ideas}
        self.subjects = self.find_subjects()
        self._starts = Starts(self.index, self.form.phases, self.subjects)

    def find_subjects(self) -> Bools:
        """The events at which the algorithm turns to a point."""
        return self.index.is_a(ev.PointVisited)

    def starts(self, unit: str) -> Bools:
        starts: Bools = getattr(self._starts, unit)
        return starts

    def phases(self) -> Sequence[int]:
        return [int(event) for event in np.flatnonzero(self._starts.phase)]

    def spans(self) -> Sequence[tuple[int, int]]:
        return self._spans

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        """For each cluster that grows through a queue, the events that open and close it."""
        if not self.form.queues:
            return []
        opened = np.flatnonzero(self.index.is_a(ev.ClusterOpened))
        # A user's generator need not close its clusters.
        ends = np.r_[np.flatnonzero(self.index.is_a(ev.ClusterClosed)), self.index.total - 1]
        closed = np.minimum(
            ends[np.searchsorted(ends, opened)], np.r_[opened, self.index.total][1:] - 1
        )
        return list(zip(opened.tolist(), closed.tolist(), strict=True))

    def oddities(self) -> Sequence[int]:
        closings = (closed for _, closed in self._spans[:FIRST_CLUSTERS])
        small = [closed for closed in closings if self._is_undersized(self.events[closed])]
        return [*small[:1], *self._first_taking()]

    def _first_taking(self) -> list[int]:
        """In a small run, how the first contested point came to its owner."""
        contests = np.flatnonzero(self.index.is_a(ev.BorderContested))[:1].tolist()
        if not contests or len(self.history.points) > FIRST_CLUSTERS:
            return []
        point = getattr(self.events[contests[0]], "point", None)
        takings = np.flatnonzero(self.index.is_a(ev.BorderAssigned, ev.NoiseReclaimed)).tolist()
        return [at for at in takings if getattr(self.events[at], "point", None) == point][:1]

    def landmarks(self) -> Mapping[str, Bools]:
        return {
            "clusters": self.index.is_a(ev.ClusterOpened),
            "contested": self.index.is_a(ev.BorderContested),
            "reclaimed": self.index.is_a(ev.NoiseReclaimed),
        }

    def questions(self, planner: CameraPlanner) -> Sequence[Question]:
        return Quiz(self, planner).questions()

    def opening(self) -> str:
        return self.words("opening", min_samples=self.min_samples, eps=self.form.space.eps)

    def conclusion(self) -> str:
        if self.history.result.clusters:
            return super().conclusion()
        rows, weights = self.history.points.present, self.history.points.weights
        whole = len(rows) if weights is None else weights[rows].sum()
        key = "result_none" if whole >= self.min_samples * (1 - TIE) else "result_too_few"
        return self.words(key, min_samples=self.min_samples)

    def contrast(self, others: Sequence[Narrator]) -> str | None:
        return self.words("compare_running")

    def cause(self, other: Narrator) -> str | None:
        """With two settings changed, either may be the reason, so none is given."""
        if not isinstance(other, DbscanNarrator):
            return self.words("cause_density")
        if not other.form.shortcut():
            return None  # A user's own generator may differ by its bugs.
        ours, theirs = self.form, other.form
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

    def why(self, point: int, in_full: bool) -> str | None:
        from stepdbscan.families.dbscan.reports.why import Why

        report = Why(self.form.solution, point, self.form.decides_on_visit)
        facts = {"count": report.count, "n": report.count, "cluster": report.label}
        caption = self.words(f"why_{report.role}", point=self.name(point), **facts)
        return str(report) if in_full else caption

    def sentence(self, start: int, stop: int) -> str:
        return self.frame(start, stop).caption

    def frame(self, start: int, stop: int) -> Frame:
        tally, visits = self.index.tally(start, stop), int(self.subjects[start:stop].sum())
        unvisited = not visits and tally[ev.NoiseReclaimed] + tally[ev.BorderAssigned] > 1
        if unvisited or max(visits, tally[ev.ClusterOpened], tally[ev.NoiseAssigned]) > 1:
            moment = Moment(stop, lines=self.index.lines_between(start, stop))
            return Frame((moment,), self.summary(start, stop))
        return self._one_point(start, stop, tally[ev.PointEnqueued])

    def introduce(self, builder: ShotBuilder) -> None:
        """The ball grows as the caption says what it is. With room, it tries other points."""
        first, rows = getattr(self.events[0], "point", None), self.history.points.present
        if builder.clock.moving and first is not None:
            builder.pause(early=builder.clock.reading_time(builder.frame.caption) - 0.8)
            sample = rows[:: len(rows) // 20 + 1].tolist()
            first = min(
                [first, *sample], key=lambda p: self._blur(p, builder.planner) - (p == first)
            )
            others = (
                []
                if builder.planner.on(first, None)
                else rows[[len(rows) // 2, len(rows) // 4]].tolist()
            )
            for point in dict.fromkeys([*(other for other in others if other != first), first]):
                builder.visit(point)
                builder.fan_out(self.ball(point))
            builder.pause(early=QUICK)
            builder.fan_in()

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        if self.frame(start, stop).moments[0].ball:
            Acting(self, builder, start, stop).play(first)
        else:
            super().act(builder, start, stop, first)
            self.round_off(builder, stop)

    def round_off(self, builder: ShotBuilder, stop: int) -> None:
        """A cluster that has closed gets its name and size."""
        if isinstance(event := self.events[stop - 1], ev.ClusterClosed) and self.form.queues:
            builder.tag(*self._tag(event.cluster, stop, builder.planner))

    def _tag(self, cluster: int, k: int, planner: CameraPlanner) -> list[Tag]:
        """Its name and its size after `k` events, over its topmost core."""
        state = self.history.state(k)
        members = state.labels == cluster
        cores = np.flatnonzero(members & (state.codes == CORE)).tolist()
        text = self.words(self._so_far("cluster_tag"), cluster=cluster, n=int(members.sum()))
        return [Tag(cores[planner.offsets(cores[0], cores)[:, 1].argmax()], text)] if cores else []

    def obscurity(self, start: int, stop: int, planner: CameraPlanner) -> float:
        """Few neighbours, well apart, can be counted by eye."""
        ball = self.frame(start, stop).moments[0].ball
        return self._blur(ball.point, planner) if ball else 0

    def _blur(self, point: int, planner: CameraPlanner) -> float:
        return blur(self.form.space, planner, point, self.min_samples)

    def _one_point(self, start: int, stop: int, queued: int) -> Frame:
        event, last = self.events[at := self.telling(start, stop)], self.events[stop - 1]
        parts, lines = [self.say(at, alone=stop - start == 1)], {self.index.line(at)}
        if isinstance(event, ev.CoreMarked | ev.CoreJoined) and queued:
            parts.append(self.say_queued(queued))
            lines.add(self.index.line(stop - 1))
        ball, marked = self._attention(event)
        if isinstance(last, ev.ClusterClosed) and not isinstance(event, ev.ClusterClosed):
            parts.append(self.say_closed(last.cluster))
        elif isinstance(event, ev.ClusterOpened) and isinstance(
            last, ev.NoiseReclaimed | ev.BorderContested
        ):
            parts.append(self.say_reached(stop - 1))
            marked = (last.point,)
            lines.add(self.index.line(stop - 1))
        return Frame((Moment(stop, ball, lines=frozenset(lines), marked=marked),), " ".join(parts))

    def _attention(self, event: ev.Event) -> tuple[Ball | None, tuple[int, ...]]:
        """Whose ball to show, and which other point to ring."""
        match event:
            case ev.PointEnqueued() | ev.NoiseReclaimed() | ev.BorderContested():
                return self.ball(event.core), (event.point,)
            case ev.CoresLinked():
                return self._ball_of_cores(event.point), (event.core,)
            case ev.PointVisited():
                picked = event.line == "pick"
                return self._ball_of_cores(event.point) if picked else Ball(
                    event.point, growth=0
                ), ()
        point = getattr(event, "point", None)
        return None if point is None else self.ball(point), ()

    def _ball_of_cores(self, point: int) -> Ball:
        """While cores are being linked, a spoke to any other point would pass for a link."""
        near = self.form.space.neighbours(point)
        return self.ball(point, near[self.form.solution.structure.core[near]])

    def say(self, at: int, alone: bool) -> str:
        """The sentence for one event. `alone` says that it is a step by itself."""
        return self.words(self._key(self.events[at], alone), **self.facts(at))

    def say_queued(self, count: int) -> str:
        """After a sentence on a core: the points that it queued."""
        only_cores = not self.form.decides_on_visit and self.form.border != "first"
        return self.words("also_queued_cores" if only_cores else "also_queued", n=count)

    def say_closed(self, cluster: int) -> str:
        """After a sentence on a cluster's last point."""
        return self.words(self._so_far("also_closed"), cluster=cluster)

    def say_reached(self, at: int) -> str:
        """After a sentence on a seed: the point that it reclaimed, or reached too late."""
        reclaimed = isinstance(self.events[at], ev.NoiseReclaimed)
        return self.words("also_reclaimed" if reclaimed else "also_contested", **self.facts(at))

    def _so_far(self, key: str) -> str:
        """Under the rule `nearest`, a cluster closes before it gets its border points."""
        return f"{key}_cores" if self.form.border == "nearest" and self.form.queues else key

    def facts(self, at: int) -> dict[str, object]:
        event = self.events[at]
        values: dict[str, object] = {"min_samples": self.min_samples}
        for field in ("cluster", "owner", "point", "core"):
            if (value := getattr(event, field, None)) is not None:
                values[field] = self.name(value) if field in ("point", "core") else value
        if (point := getattr(event, "point", None)) is not None:
            values["count"] = self.form.space.counts[point].item()
        return values | {"n": getattr(event, "size", values.get("count"))}

    def _key(self, event: ev.Event, alone: bool) -> str:
        form = self.form
        match event:
            case ev.PointVisited():
                return event.line if event.line in ("take", "pick") else "visit"
            case ev.NeighboursCounted():
                return "count" if alone else "sparse"
            case ev.NoiseAssigned():
                return "noise" if self._noise_is_provisional else "noise_final"
            case ev.ClusterOpened() if not form.decides_on_visit:
                return "seed" if form.queues else "group"
            case ev.BorderContested() if form.border == "nearest":
                tied = form.solution.structure.is_tied(event.point, event.core)
                return "contested_tie" if tied else "contested_nearest"
            case ev.ClusterClosed() if not form.queues:
                return "close_all"
            case ev.ClusterClosed() if self._is_undersized(event):
                return "close_small"
            case ev.ClusterClosed():
                return self._so_far("close")
        return _KEYS[type(event)]

    @property
    def _noise_is_provisional(self) -> bool:
        return self.form.decides_on_visit and self.form.border != "none"

    def _is_undersized(self, event: ev.Event) -> bool:
        """Whether it closes a cluster that lost so many borders that it is under min_samples."""
        counts_all = self.form.border == "first" and self.history.points.weights is None
        return counts_all and isinstance(event, ev.ClusterClosed) and event.size < self.min_samples

    @cached_property
    def _first_growth(self) -> int:
        """The end of the first cluster that is large enough to have been seen growing."""
        total = self.index.total
        return next(
            (closed for opened, closed in self._spans if closed - opened > total / 40), total
        )

    def summary(self, start: int, stop: int) -> str:
        tally = self.index.tally(start, stop)
        if (growing := self.growing(start, stop)) and self._spreads(growing):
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
            return self.words(scan if self.form.queues else "numbering", n=tally[ev.ClusterOpened])
        if tally[ev.BorderAssigned] or tally[ev.NoiseReclaimed] or tally[ev.BorderContested]:
            return self.words("attaching")
        if tally[ev.NoiseAssigned]:
            return self.words("all_noise" if self._noise_is_provisional else "all_noise_final")
        if tally[ev.NeighboursCounted]:
            return self.words("marking")
        return self.words("linking" if tally[ev.PointVisited] else "close_all")

    def _spreads(self, opened: ev.ClusterOpened) -> bool:
        """A cluster that queues no point never leaves its seed."""
        first, last = self._spans[opened.cluster]
        return bool(self.index.tally(first, last)[ev.PointEnqueued])

    def growing(self, start: int, stop: int) -> ev.ClusterOpened | None:
        """The opening of the one cluster that all these events belong to, if they do."""
        place = bisect_left(self._spans, stop - 1, key=itemgetter(1))
        if place == len(self._spans):
            return None
        opened = self._spans[place][0]
        others = np.count_nonzero(self.subjects[start:opened]) > 1
        event = self.events[opened]
        assert isinstance(event, ev.ClusterOpened)
        return None if opened >= stop or others else event

"""How DBSCAN is staged."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine.state import CORE
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.films.acting import Acting
from stepdbscan.families.dbscan.films.counting import blur
from stepdbscan.families.dbscan.films.narration import DbscanNarrator
from stepdbscan.families.dbscan.films.quiz import Quiz
from stepdbscan.families.dbscan.films.steps import Starts
from stepdbscan.story.asides import Question
from stepdbscan.story.balls import ball_of
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.director import StepDirector
from stepdbscan.story.frames import Ball, Camera, Frame, Moment, Tag
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.visits import is_tight

N = TypeVar("N", bound=DbscanNarrator[Dbscan], covariant=True)
FIRST_CLUSTERS = 60
"""Oddities are sought in so many clusters, and a run of up to so many points counts as small."""


class DbscanDirector(StepDirector[N]):
    """Follows the ball from point to point, and dwells on the first of each kind of verdict."""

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

    def __init__(self, narrator: N) -> None:
        super().__init__(narrator)
        self.algorithm = narrator.algorithm
        if not self.algorithm.decides_on_visit:
            self.ideas = {ev.CoreMarked: 1, **self.ideas}
        self._starts = Starts(self.index, self.algorithm.phases, narrator.subjects)

    def frame(self, start: int, stop: int) -> Frame:
        narrator, index = self.narrator, self.index
        if not narrator.is_about_one_point(start, stop):
            return super().frame(start, stop)
        at = index.telling(start, stop)
        (ball, marked), lines = self._attention(self.events[at]), {index.line(at)}
        if reached := narrator.reached_by_seed(start, stop):
            marked = (reached.point,)
        if reached or narrator.queued_by_core(start, stop):
            lines.add(index.line(stop - 1))
        moment = Moment(stop, ball, lines=frozenset(lines), marked=marked)
        return Frame((moment,), narrator.say_step(start, stop))

    def outdates_summary(self, start: int, stop: int, end: int) -> bool:
        """A summary may count the clusters that open, or say that no link is made."""
        told, later = self.index.tally(start, stop), self.index.tally(stop, end)
        if not self.algorithm.queues:
            return bool(later[ev.CoresLinked] and not told[ev.CoresLinked] + told[ev.CoreMarked])
        counts = told[ev.ClusterOpened] and not self.narrator.spreading(start, stop)
        return bool(counts and later[ev.ClusterOpened])

    def starts(self, unit: str) -> Bools:
        starts: Bools = getattr(self._starts, unit)
        return starts

    def phases(self) -> Sequence[int]:
        return [int(event) for event in np.flatnonzero(self._starts.phase)]

    def spans(self) -> Sequence[tuple[int, int]]:
        return self.narrator.cluster_spans

    def oddities(self) -> Sequence[int]:
        closings = (closed for _, closed in self.narrator.cluster_spans[:FIRST_CLUSTERS])
        small = [closed for closed in closings if self.narrator.is_undersized(self.events[closed])]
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
        return Quiz(self.narrator, planner).questions()

    def why(self, point: int, in_full: bool) -> str | None:
        from stepdbscan.families.dbscan.reports.why import Why

        report = Why(self.algorithm.solution, point, self.algorithm.decides_on_visit)
        facts = {"count": report.count, "n": report.count, "cluster": report.label}
        caption = self.narrator.words(
            f"why_{report.role}", point=self.narrator.name(point), **facts
        )
        return str(report) if in_full else caption

    def introduce(self, builder: ShotBuilder) -> None:
        """The ball grows as the caption says what it is. With room, it tries other points."""
        first = getattr(self.events[0], "point", None)
        if builder.clock.moving and first is not None:
            builder.pause(early=builder.clock.reading_time(builder.frame.caption) - 0.8)
            for point in self._first_balls(first, builder.planner):
                builder.visit(point)
                builder.fan_out(ball_of(self.algorithm.space, point))

    def _first_balls(self, first: int, planner: CameraPlanner) -> list[int]:
        """The first point that is visited or a clearer one, after two others if all are in view."""
        if self.focus:
            return [self.focus[0]]
        rows = planner.in_window(self.history.points.present)
        sample = rows[:: len(rows) // 20 + 1].tolist()
        clear = min([first, *sample], key=lambda p: self._blur(p, planner) - (p == first))
        others = [] if planner.on(clear, None) else rows[[len(rows) // 2, len(rows) // 4]].tolist()
        return list(dict.fromkeys([*(other for other in others if other != clear), clear]))

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        frame = self.frame(start, stop)
        if ball := frame.moments[0].ball:
            Acting(self.narrator, builder, range(start, stop), ball, frame.caption).play(first)
        else:
            super().act(builder, start, stop, first)
            self.round_off(builder, stop)

    def round_off(self, builder: ShotBuilder, stop: int) -> None:
        """A cluster that has closed gets its name and size, unless it is too small to see."""
        if isinstance(event := self.events[stop - 1], ev.ClusterClosed) and self.algorithm.queues:
            is_unseen = not builder.now.camera and self._close_up(event.cluster, builder.planner)
            builder.tag(*(() if is_unseen else self._tag(event.cluster, stop, builder.planner)))

    def camera_for(self, start: int, stop: int, planner: CameraPlanner) -> Camera | None:
        """A cluster that is a speck from afar is watched from close by as it grows."""
        opened = self.narrator.growing(start, stop) if self.algorithm.queues else None
        return self._close_up(opened.cluster, planner) if opened else None

    def _close_up(self, cluster: int, planner: CameraPlanner) -> Camera | None:
        """The camera on a cluster, if it is a speck."""
        members = np.flatnonzero(self.history.result.labels == cluster).tolist()
        return planner.around(members) if is_tight(members, planner) else None

    def _tag(self, cluster: int, k: int, planner: CameraPlanner) -> list[Tag]:
        """Its name and its size after `k` events, over its topmost core."""
        state = self.history.state(k)
        members = state.labels == cluster
        cores = np.flatnonzero(members & (state.codes == CORE)).tolist()
        text = self.narrator.say_size(cluster, int(members.sum()))
        return [Tag(cores[planner.offsets(cores[0], cores)[:, 1].argmax()], text)] if cores else []

    def obscurity(self, start: int, stop: int, planner: CameraPlanner) -> float:
        """Few neighbours, well apart, can be counted by eye."""
        ball = self.frame(start, stop).moments[0].ball
        return self._blur(ball.point, planner) if ball else 0

    def _blur(self, point: int, planner: CameraPlanner) -> float:
        return blur(self.algorithm.space, planner, point, self.narrator.min_samples)

    def _attention(self, event: ev.Event) -> tuple[Ball | None, tuple[int, ...]]:
        """The ball to show for an event, and the other point to ring, if there is one."""
        match event:
            case ev.PointEnqueued() | ev.NoiseReclaimed() | ev.BorderContested():
                return ball_of(self.algorithm.space, event.core), (event.point,)
            case ev.CoresLinked():
                return self._ball_of_cores(event.point), (event.core,)
            case ev.PointVisited():
                picked = event.line == "pick"
                return self._ball_of_cores(event.point) if picked else Ball(
                    event.point, growth=0
                ), ()
        point = getattr(event, "point", None)
        return None if point is None else ball_of(self.algorithm.space, point), ()

    def _ball_of_cores(self, point: int) -> Ball:
        """While cores are being linked, a spoke to any other point would pass for a link."""
        near = self.algorithm.space.neighbours(point)
        return ball_of(
            self.algorithm.space, point, near[self.algorithm.solution.structure.core[near]]
        )

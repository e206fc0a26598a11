"""Two visiting orders side by side, with a pause as each takes a contested point."""

from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.story.comparison import ComparisonStory, Pause
from stepdbscan.story.frames import Arrow, Ball, Frame
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot, lengthened

WATCHED = 4
"""The film pauses for at most this many contested points."""
Taking = ev.BorderAssigned | ev.NoiseReclaimed


class RaceStory(ComparisonStory):
    """The film of the `borders` report. Both of its runs are DBSCAN's."""

    def _algorithm(self, run: int) -> Dbscan:
        return cast(Dbscan, self.narrators[run].algorithm)

    def opening(self) -> str:
        return self.words("race_opening")

    @property
    def _is_quiet(self) -> bool:
        """Whether no point is contested, so that there is no race to watch."""
        contested = self._algorithm(0).solution.structure.contests[0]
        return not (self.differing or len(contested) or self.runs[0].wanted)

    def agreement(self) -> str:
        return self.words("race_none") if self._is_quiet else super().agreement()

    def bare(self) -> Frame:
        return replace(self.still(), caption="") if self._is_quiet else super().bare()

    def shots(self, clock: Clock) -> list[Shot]:
        if not self._is_quiet:
            return super().shots(clock)
        return lengthened([clock.hold(self.still(), RESULT_HOLD)], self.runs[0].duration or 0)

    def resumed(self, caption: str) -> str:
        return self.words("race_late") if self._algorithm(0).border == "first" else caption

    def point_out(self, builder: ShotBuilder, points: tuple[int, ...]) -> None:
        if points and builder.planner.is_a_speck(points[0]):
            builder.move_to(builder.planner.around(list(points)))
        builder.ring(points)

    def _watched(self) -> list[int]:
        """The contested points whose fate differs come first.

        Among more than can be watched, one that both orders treat alike is not worth a journey.
        """
        contested = np.unique(self._algorithm(0).solution.structure.contests[0]).tolist()
        if chosen := [point for point in self.runs[0].director.focus if point in contested]:
            return chosen
        differing = set(self.differing).intersection(contested)
        if differing and len(contested) > WATCHED:
            return sorted(differing)[:WATCHED]
        return sorted(contested, key=lambda point: point not in differing)[:WATCHED]

    def pauses(self) -> list[Pause]:
        watched, found = self._watched(), []
        for run, story in enumerate(self.runs):
            takings = story.director.index.is_a(ev.BorderAssigned, ev.NoiseReclaimed)
            for at in np.flatnonzero(takings).tolist():
                event = story.director.events[at]
                if isinstance(event, Taking) and event.point in watched:
                    found.append((story.step_of(at) / (len(story.cuts) - 1), run, event))
        first = self.runs[0]
        taken = [event for _, run, event in found if run == 0]
        others = (
            at for at in dict.fromkeys(first.wanted) if first.director.events[at] not in taken
        )
        return [
            *(
                Pause(progress, partial(self._show_taking, run, event))
                for progress, run, event in sorted(found, key=lambda each: each[:2])
            ),
            *map(self.pause_at, others),
        ]

    def _show_taking(self, run: int, event: Taking, builder: ShotBuilder) -> None:
        narrator, key = self.narrators[run], "race_taken"
        if self._algorithm(run).border == "nearest":
            tied = self._algorithm(run).solution.structure.is_tied(event.point)
            key = "race_tie" if tied else "race_nearest"
        names = {"point": narrator.name(event.point), "core": narrator.name(event.core)}
        builder.introduce_centring(Ball(event.core, growth=0), self.words, names["core"])
        builder.say(self.words(key, run=self.names[run], **names))
        builder.cut(ball=None, arrows=(), marked=())
        builder.look(event.core)
        builder.visit(event.core, run=run)
        builder.cut(marked=(event.point,))
        builder.reach(Arrow(event.core, event.point, cluster=event.cluster), run)

"""Two visiting orders side by side, with a pause as each takes a contested point."""

from functools import partial

import numpy as np

from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.films.narration import DbscanNarrator
from stepdbscan.story.comparison import ComparisonStory, Pause
from stepdbscan.story.frames import Arrow
from stepdbscan.story.shot_builder import ShotBuilder

WATCHED = 4


class RaceStory(ComparisonStory):
    def opening(self) -> str:
        return self.words("race_opening")

    def resumed(self, caption: str) -> str:
        return self.words("race_late") if self._narrator(0).form.border == "first" else caption

    def _narrator(self, run: int) -> DbscanNarrator:
        narrator = self.narrators[run]
        assert isinstance(narrator, DbscanNarrator)
        return narrator

    def pauses(self) -> list[Pause]:
        """The contested points whose fate differs come first."""
        contested = np.unique(self._narrator(0).form.solution.structure.contests[0]).tolist()
        differing = set(self.differing)
        watched = sorted(contested, key=lambda point: point not in differing)[:WATCHED]
        found = []
        for run, story in enumerate(self.runs):
            takings = story.narrator.index.is_a(ev.BorderAssigned, ev.NoiseReclaimed)
            for at in np.flatnonzero(takings).tolist():
                if getattr(story.narrator.events[at], "point", None) in watched:
                    found.append((story.step_of(at) / (len(story.cuts) - 1), run, at))
        return [
            Pause(progress, partial(self._show_taking, run, at))
            for progress, run, at in sorted(found)
        ]

    def _show_taking(self, run: int, at: int, builder: ShotBuilder) -> None:
        narrator, key = self._narrator(run), "race_taken"
        event = narrator.events[at]
        assert isinstance(event, ev.BorderAssigned | ev.NoiseReclaimed)
        if narrator.form.border == "nearest":
            tied = narrator.form.solution.structure.is_tied(event.point)
            key = "race_tie" if tied else "race_nearest"
        names = {"point": narrator.name(event.point), "core": narrator.name(event.core)}
        builder.say(self.words(key, run=self.names[run], **names))
        builder.cut(ball=None, arrows=(), marked=())
        builder.look(event.core)
        builder.visit(event.core, run=run)
        builder.cut(marked=(event.point,))
        builder.reach(Arrow(event.core, event.point, cluster=event.cluster), run)

"""How a watched program is staged: a ring on the point, the line lit, and then the new label."""

from collections.abc import Mapping, Sequence

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.families.dbscan.watched.events import LabelReturned
from stepdbscan.families.dbscan.watched.narration import WatchedNarrator
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.director import StepDirector
from stepdbscan.story.frames import Frame
from stepdbscan.story.motion import SLOW, USUAL
from stepdbscan.story.pacing import FEW_STEPS
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.steps import after, first_of_each_run
from stepdbscan.story.visits import Visit

MOST_FIRSTS, MOST_BEGINNINGS = 12, 4
"""The film tries to dwell on so many kinds of change, and on the start of so many clusters."""
MOST_RINGS = 12
"""A step that changes more points than this rings none of them."""


class WatchedDirector(StepDirector[WatchedNarrator]):
    """Each change of a label is a step. It draws no ball, since no count was observed."""

    ideas = {LabelReturned: 1}

    def visits(self, planner: CameraPlanner, most: int) -> list[Visit]:
        """None, since a program has its own names for its clusters, and may be wrong about them."""
        return []

    def starts(self, unit: str) -> Bools:
        """What only the result says is one step. A wave lasts while the same label is given."""
        narrator, starts = self.narrator, np.ones(len(self.events), dtype=np.bool_)
        if unit in ("wave", "cluster"):
            starts[1:] = np.diff(narrator.after) != 0
        return (starts & ~narrator.is_returned) | first_of_each_run(narrator.is_returned)

    def frame(self, start: int, stop: int) -> Frame:
        frame = super().frame(start, stop)
        changes = self.narrator.changes[start:stop] if stop - start <= MOST_RINGS else ()
        marked = tuple(dict.fromkeys(event.point for event in changes))
        return frame.changed(marked=marked, lines=frame.moments[0].lines - {""})

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        frame = self.frame(start, stop)
        builder.say(frame.caption)
        builder.play(USUAL, lines=frame.moments[0].lines, marked=frame.moments[0].marked)
        builder.play(SLOW, k=stop)

    def rush(self, builder: ShotBuilder, start: int, stop: int, seconds: float) -> None:
        moment = self.frame(start, stop).moments[0]
        builder.play(seconds, k=stop, lines=moment.lines, marked=moment.marked)

    def outdates_summary(self, start: int, stop: int, end: int) -> bool:
        return self.summary(start, stop) != self.summary(start, end)

    def oddities(self) -> Sequence[int]:
        """Each line's first change of each kind, and the first points of the first clusters.

        In a short run all the other changes follow, for as long as the film has time.
        """
        firsts: dict[tuple[str, str], int] = {}
        for at, event in enumerate(self.events):
            firsts.setdefault((event.line, self.narrator.kind_of(at)), at)
        rest = range(len(self.events) if len(self.events) <= FEW_STEPS else 0)
        beginnings = sorted(self.narrator.beginnings)[:MOST_BEGINNINGS]
        return [*list(firsts.values())[:MOST_FIRSTS], *beginnings, *rest]

    def spans(self) -> Sequence[tuple[int, int]]:
        """Each stretch in which one cluster grows, though other points may become noise in it."""
        growing = np.flatnonzero((self.narrator.after >= 0) & ~self.narrator.is_returned)
        runs = np.split(growing, np.flatnonzero(np.diff(self.narrator.after[growing])) + 1)
        return [(int(run[0]), int(run[-1])) for run in runs if len(run)]

    def landmarks(self) -> Mapping[str, Bools]:
        begins = np.isin(np.arange(len(self.events)), list(self.narrator.beginnings))
        return {"clusters": begins & ~after(self.narrator.is_returned)}

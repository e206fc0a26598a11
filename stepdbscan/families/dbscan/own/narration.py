"""Captions for a user's generator, which may leave events out and may be wrong."""

from collections.abc import Iterable, Sequence

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.films.narration import DbscanNarrator
from stepdbscan.families.dbscan.own.family import Own
from stepdbscan.story.narrator import Narrator

_DOUBTS: dict[type, str] = {
    ev.NoiseAssigned: "own_noise",
    ev.BorderAssigned: "own_border",
    ev.NoiseReclaimed: "own_border",
    ev.CoreMarked: "own_core",
    ev.ClusterOpened: "own_core",
    ev.CoreJoined: "own_join",
}
"""For each verdict, what is said where the true counts contradict it."""
_OBSERVED: dict[type, str] = {
    ev.PointVisited: "own_visit",
    ev.PointEnqueued: "own_enqueue",
    ev.BorderContested: "own_contested",
    ev.CoresLinked: "own_link",
    ev.ClusterClosed: "own_close",
}
"""For the other events, a line that gives no reason, since the code's is not known."""


class OwnNarrator(DbscanNarrator[Own]):
    """Says what the user's code does, and gives DBSCAN's reasons only where they hold."""

    director = "stepdbscan.families.dbscan.own.directing:OwnDirector"

    def lines(self) -> Iterable[str]:
        return self.algorithm.source_lines()

    def find_subjects(self) -> Bools:
        """Without a visit, a count or a verdict on another point shows that its turn has come."""
        subjects, current = self.index.is_a(ev.PointVisited), None
        turns = (
            ev.NeighboursCounted,
            ev.ClusterOpened,
            ev.CoreMarked,
            ev.BorderAssigned,
            ev.NoiseAssigned,
        )
        for at in np.flatnonzero(subjects | self.index.is_a(*turns)).tolist():
            point = getattr(self.events[at], "point", None)
            subjects[at] |= point != current
            current = point
        return subjects

    def first_doubt(self) -> list[int]:
        """The first verdict that the true counts contradict."""
        verdicts = np.flatnonzero(self.index.is_a(*_DOUBTS)).tolist()
        return next(([at] for at in verdicts if self._is_doubtful(self.events[at])), [])

    def _is_doubtful(self, event: ev.Event) -> bool:
        core, space = self.algorithm.solution.structure.core, self.algorithm.space
        if isinstance(event, ev.CoreMarked | ev.ClusterOpened | ev.CoreJoined):
            return not core[event.point]
        if isinstance(event, ev.BorderAssigned | ev.NoiseReclaimed):
            reached = core[event.core] and event.point in space.neighbours(event.core)
            return bool(core[event.point] or not reached)
        return isinstance(event, ev.NoiseAssigned) and bool(core[event.point])

    def sentence(self, event: ev.Event, alone: bool = True) -> str:
        """Where the usual sentence would be false, it only says what the code does."""
        facts = self.facts(event)
        if self._is_doubtful(event):
            return self.words(_DOUBTS[type(event)], **facts)
        if isinstance(event, ev.NeighboursCounted):
            return self.words("own_count", **facts | {"count": event.count})
        if type(event) in _OBSERVED:
            return self.words(_OBSERVED[type(event)], **facts)
        return super().sentence(event, alone)

    def say_queued(self, count: int) -> str:
        return self.words("own_queued", n=count)

    def say_closed(self, cluster: int) -> str:
        return self.words("own_close", cluster=cluster)

    def say_reached(self, event: ev.Event) -> str:
        return self.sentence(event)

    def say_stretch(self, start: int, stop: int) -> str:
        if growing := self.growing(start, stop):
            return self.words("own_grow", cluster=growing.cluster, point=self.name(growing.point))
        opened = self.index.tally(start, stop)[ev.ClusterOpened]
        return self.words("own_scan" if opened else "own_running", n=opened)

    def contrast(self, others: Sequence[Narrator[Algorithm]]) -> str:
        return self.words("own_running")

    def cause(self, other: Narrator[Algorithm]) -> str | None:
        return None

    def conclusion(self) -> str:
        return super().conclusion() if self.history.result.clusters else self.words("own_none")

"""What DBSCAN knows after some events."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.data.points import Points
from stepdbscan.engine.state import BORDER, CORE, QUEUED, UNVISITED, State
from stepdbscan.families.dbscan import events as ev


@dataclass(eq=False)
class DbscanState(State):
    """The roles and labels after some events, with what only DBSCAN's pictures need besides."""

    rivals: Ints = field(repr=False, kw_only=True)
    """For a contested point, another cluster that reached it."""
    absorbed_by: Ints = field(repr=False, kw_only=True)
    """For each group of cores that was merged away, the group that took it in."""
    cluster: int | None = None
    """The cluster that is open."""

    @classmethod
    def initial(cls, points: Points) -> Self:
        base = State.initial(points)
        rivals, absorbed_by = base.labels.copy(), base.labels.copy()
        return cls(base.codes, base.labels, base.links, rivals=rivals, absorbed_by=absorbed_by)

    @property
    def contested(self) -> Ints:
        return np.flatnonzero(self.rivals >= 0)

    def apply(self, event: ev.Event) -> None:
        """The commonest events come first: this runs once for every event of every seek."""
        match event:
            case ev.PointVisited():
                self.current = event.point
                self.waiting.pop(event.point, None)
            case ev.NeighboursCounted():
                pass
            case ev.PointEnqueued():
                self.waiting[event.point] = None
                self.link(event.point, event.core, event.point)
                if self.codes[event.point] == UNVISITED:
                    self.codes[event.point] = QUEUED
            case ev.CoreMarked() | ev.CoreJoined():
                self.codes[event.point], self.labels[event.point] = CORE, event.cluster
            case ev.BorderAssigned() | ev.NoiseReclaimed():
                self.codes[event.point], self.labels[event.point] = BORDER, event.cluster
                self.link(event.point, event.core, event.point)
            case ev.CoresLinked():
                self.absorbed_by[event.absorbed] = event.kept
                self.link(event.absorbed, event.point, event.core)
            case ev.BorderContested():
                self.rivals[event.point] = event.cluster
            case ev.ClusterOpened():
                self.cluster = event.cluster
            case ev.ClusterClosed():
                self.cluster = self.current = None
            case _:
                super().apply(event)

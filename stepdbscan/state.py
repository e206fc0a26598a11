"""What is known after some events, and the one function that applies an event."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from stepdbscan import events as ev
from stepdbscan.arrays import Ints
from stepdbscan.data.points import Points

ROLES = ("unvisited", "queued", "noise", "border", "core", "member", "skipped")
UNVISITED, QUEUED, NOISE, BORDER, CORE, MEMBER, SKIPPED = range(len(ROLES))


def role_names(codes: Ints) -> NDArray[np.str_]:
    return np.array(ROLES)[codes]


@dataclass(eq=False, slots=True)
class State:
    """The arrays have one entry a point, and -1 stands for none."""

    codes: Ints = field(repr=False)
    """Roles, as positions in ROLES."""
    labels: Ints
    rivals: Ints = field(repr=False)
    """Another cluster that reached the point."""
    links: Ints = field(repr=False)
    """Who reached whom, as (from, to): a forest, so one slot a point is enough."""
    leaders: Ints = field(repr=False)
    """While cores are linked, a core of the group that absorbed this one's."""
    waiting: dict[int, None] = field(default_factory=dict, repr=False)
    trails: dict[int, tuple[tuple[float, ...], ...]] = field(default_factory=dict, repr=False)
    """Every position that each k-means centre has had."""
    current: int | None = None
    cluster: int | None = None
    """The cluster that is open."""
    k: int = 0

    @classmethod
    def initial(cls, points: Points) -> "State":
        codes = np.full(len(points), SKIPPED, dtype=np.int8)
        codes[points.present] = UNVISITED
        none = np.full(len(points), -1, dtype=np.int32)
        return cls(codes, none, none.copy(), np.column_stack([none, none]), none.copy())

    @property
    def roles(self) -> NDArray[np.str_]:
        return role_names(self.codes)

    @property
    def queue(self) -> list[int]:
        """The waiting points, oldest first."""
        return list(self.waiting)

    @property
    def sizes(self) -> Ints:
        """How many points each cluster has so far."""
        return np.bincount(self.labels + 1)[1:]

    def copy(self) -> "State":
        mutable = ("codes", "labels", "rivals", "links", "leaders", "waiting", "trails")
        return replace(self, **{name: getattr(self, name).copy() for name in mutable})


def apply(state: State, event: ev.Event) -> None:
    """The commonest events come first: this runs once for every event of every seek."""
    state.k += 1
    match event:
        case ev.PointVisited():
            state.current = event.point
            state.waiting.pop(event.point, None)
        case ev.NeighboursCounted():
            pass
        case ev.PointEnqueued():
            state.waiting[event.point] = None
            _link(state, event.point, event.core, event.point)
            if state.codes[event.point] == UNVISITED:
                state.codes[event.point] = QUEUED
        case ev.CoreMarked() | ev.CoreJoined():
            state.codes[event.point], state.labels[event.point] = CORE, event.cluster
        case ev.PointAssigned():
            state.codes[event.point], state.labels[event.point] = MEMBER, event.cluster
        case ev.BorderAssigned() | ev.NoiseReclaimed():
            state.codes[event.point], state.labels[event.point] = BORDER, event.cluster
            _link(state, event.point, event.core, event.point)
        case ev.NoiseAssigned():
            state.codes[event.point] = NOISE
            _link(state, event.point, -1, -1)
        case ev.CoresLinked():
            state.leaders[event.absorbed] = event.kept
            _link(state, event.absorbed, event.point, event.core)
        case ev.BorderContested():
            state.rivals[event.point] = event.cluster
        case ev.ClusterOpened():
            state.cluster = event.cluster
        case ev.ClusterClosed():
            state.cluster = state.current = None
        case ev.CentrePlaced() | ev.CentreMoved():
            state.trails[event.cluster] = (*state.trails.get(event.cluster, ()), event.position)


def _link(state: State, slot: int, source: int, target: int) -> None:
    state.links[slot, 0], state.links[slot, 1] = source, target

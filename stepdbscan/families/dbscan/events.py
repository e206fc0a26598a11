"""What DBSCAN did, as past facts. `grammar.py` says in which order they can come."""

from dataclasses import dataclass

from stepdbscan.engine.events import ClusterClosed as ClusterClosed
from stepdbscan.engine.events import Event as Event
from stepdbscan.engine.events import NoiseAssigned as NoiseAssigned
from stepdbscan.engine.events import PointVisited as PointVisited


@dataclass(frozen=True, slots=True)
class NeighboursCounted(Event):
    """The ball of `point` was counted, itself included. With weights, `count` is their sum."""

    point: int
    count: float
    line: str = ""


@dataclass(frozen=True, slots=True)
class ClusterOpened(Event):
    """A new cluster began at the core `point`."""

    point: int
    cluster: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class CoreMarked(Event):
    """`point` was found to be a core. `cluster` is -1 if cores are grouped only later."""

    point: int
    cluster: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class CoreJoined(Event):
    """A core that was marked earlier got its cluster."""

    point: int
    cluster: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class PointEnqueued(Event):
    """`core` reached `point`, which now waits in the queue of `cluster`."""

    point: int
    cluster: int
    core: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class BorderAssigned(Event):
    """`point` joined `cluster` as a border point, because it is within eps of `core`."""

    point: int
    cluster: int
    core: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class NoiseReclaimed(Event):
    """Provisional noise became a border point."""

    point: int
    cluster: int
    core: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class BorderContested(Event):
    """`core` of `cluster` reached a border point that stays with the cluster `owner`."""

    point: int
    cluster: int
    core: int
    owner: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class CoresLinked(Event):
    """A link from `point` to `core` merged two groups, each named by one of its cores."""

    point: int
    core: int
    kept: int
    absorbed: int
    line: str = ""

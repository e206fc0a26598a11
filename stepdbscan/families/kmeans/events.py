"""What k-means did, as past facts."""

from dataclasses import dataclass

from stepdbscan.engine.events import ClusterClosed as ClusterClosed
from stepdbscan.engine.events import Event as Event
from stepdbscan.engine.events import PointAssigned as PointAssigned


@dataclass(frozen=True, slots=True)
class CentrePlaced(Event):
    """The centre of `cluster` was put at its starting position."""

    cluster: int
    position: tuple[float, ...]
    line: str = ""


@dataclass(frozen=True, slots=True)
class RoundStarted(Event):
    """A round of assigning points and moving centres began. Rounds count from 1."""

    round: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class CentreMoved(Event):
    """`size` points were averaged; 0 means that the centre had none and jumped to a far point."""

    cluster: int
    position: tuple[float, ...]
    size: int
    line: str = ""

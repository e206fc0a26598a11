"""What an algorithm did, as past facts. `line` names the line of pseudocode that did it."""

from dataclasses import dataclass

NO_CLUSTER = -1


@dataclass(frozen=True, slots=True)
class PointVisited:
    """The point became the current one; if it was queued, it left the queue."""

    point: int
    line: str


@dataclass(frozen=True, slots=True)
class NeighboursCounted:
    """`count` includes the point itself. With weights it is their sum."""

    point: int
    count: float
    line: str


@dataclass(frozen=True, slots=True)
class NoiseAssigned:
    """Provisional until the run ends: a core may yet reach the point."""

    point: int
    line: str


@dataclass(frozen=True, slots=True)
class ClusterOpened:
    point: int
    cluster: int
    line: str


@dataclass(frozen=True, slots=True)
class CoreMarked:
    """`cluster` is -1 where an algorithm marks cores before it groups them."""

    point: int
    cluster: int
    line: str


@dataclass(frozen=True, slots=True)
class CoreJoined:
    """A core that was marked earlier got its cluster."""

    point: int
    cluster: int
    line: str


@dataclass(frozen=True, slots=True)
class PointEnqueued:
    point: int
    cluster: int
    core: int
    line: str


@dataclass(frozen=True, slots=True)
class BorderAssigned:
    point: int
    cluster: int
    core: int
    line: str


@dataclass(frozen=True, slots=True)
class NoiseReclaimed:
    """Provisional noise became a border point."""

    point: int
    cluster: int
    core: int
    line: str


@dataclass(frozen=True, slots=True)
class BorderContested:
    """`core` of `cluster` reached a border point that stays with the cluster `owner`."""

    point: int
    cluster: int
    core: int
    owner: int
    line: str


@dataclass(frozen=True, slots=True)
class ClusterClosed:
    cluster: int
    size: int
    line: str


@dataclass(frozen=True, slots=True)
class CoresLinked:
    """A link from `point` to `core` merged two groups, each named by one of its cores."""

    point: int
    core: int
    kept: int
    absorbed: int
    line: str


@dataclass(frozen=True, slots=True)
class CentrePlaced:
    cluster: int
    position: tuple[float, ...]
    line: str


@dataclass(frozen=True, slots=True)
class RoundStarted:
    round: int
    line: str


@dataclass(frozen=True, slots=True)
class PointAssigned:
    """The point has a new nearest centre."""

    point: int
    cluster: int
    line: str


@dataclass(frozen=True, slots=True)
class CentreMoved:
    """`size` points were averaged; 0 means that the centre had none and jumped to a far point."""

    cluster: int
    position: tuple[float, ...]
    size: int
    line: str


Event = (
    PointVisited
    | NeighboursCounted
    | NoiseAssigned
    | ClusterOpened
    | CoreMarked
    | CoreJoined
    | PointEnqueued
    | BorderAssigned
    | NoiseReclaimed
    | BorderContested
    | ClusterClosed
    | CoresLinked
    | CentrePlaced
    | RoundStarted
    | PointAssigned
    | CentreMoved
)

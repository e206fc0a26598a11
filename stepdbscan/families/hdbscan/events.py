"""What HDBSCAN did, as past facts. A branch is a cluster of the condensed tree; 0 is the root."""

from dataclasses import dataclass

from stepdbscan.engine.events import Event


@dataclass(frozen=True, slots=True)
class EdgeAdded(Event):
    """`point` joined the spanning tree. `weight` is its mutual reachability with `source`."""

    point: int
    source: int
    weight: float
    line: str = ""


@dataclass(frozen=True, slots=True)
class EdgesCut(Event):
    """Every edge of weight `level` in `branch` was cut, and `lost` points fell away from it."""

    branch: int
    level: float
    lost: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class PointFell(Event):
    """`point` left `branch` in a piece too small to be a cluster."""

    point: int
    branch: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class BranchBorn(Event):
    """`parent` split, and one of its large pieces became the new `branch`."""

    branch: int
    parent: int
    size: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class BranchWeighed(Event):
    """`rival` is the most stability that the branches under it have together."""

    branch: int
    stability: float
    rival: float
    kept: bool
    line: str = ""

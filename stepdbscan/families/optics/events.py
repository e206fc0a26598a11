"""What OPTICS did, as past facts."""

from dataclasses import dataclass

from stepdbscan.engine.events import Event


@dataclass(frozen=True, slots=True)
class PointOrdered(Event):
    """`point` took the next place in the plot. `source` reached it, or is -1 if none did."""

    point: int
    reachability: float
    source: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class QueueReordered(Event):
    """`point` lowered the reachability of `lowered` others. `front` is the head of the queue."""

    point: int
    lowered: int
    length: int
    front: tuple[int, ...]
    line: str = ""


@dataclass(frozen=True, slots=True)
class PlotFinished(Event):
    """Every point has its bar, and the search for valleys begins."""

    line: str = ""

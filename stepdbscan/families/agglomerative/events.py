"""What hierarchical clustering did, as past facts."""

from dataclasses import dataclass

from stepdbscan.engine.events import Event


@dataclass(frozen=True, slots=True)
class GroupsJoined(Event):
    """Groups are numbered as in scipy. `point` and `other` are where the two come closest."""

    left: int
    right: int
    gap: float
    size: int
    point: int
    other: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class TreeCut(Event):
    """The tree was cut at `height`, which leaves `joins` merges under the cut."""

    height: float
    joins: int
    line: str = ""

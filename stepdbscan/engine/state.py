"""What is known after some events. A family adds its own fields, and its own events to `apply`."""

from dataclasses import dataclass, field, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.data.points import Points
from stepdbscan.engine import events as ev

ROLES = ("unvisited", "queued", "noise", "border", "core", "member", "unlabelled", "skipped")
UNVISITED, QUEUED, NOISE, BORDER, CORE, MEMBER, UNLABELLED, SKIPPED = range(len(ROLES))
NO_CLUSTER = -1


@dataclass(eq=False)
class Result:
    """A role and a label for each point."""

    codes: Ints = field(repr=False)
    """Roles, as positions in ROLES."""
    labels: Ints

    @classmethod
    def of_labels(cls, points: Points, rows: Ints, labels: Ints) -> "Result":
        """For algorithms whose points are members or noise, and nothing else."""
        result = State.initial(points)
        result.codes[rows], result.labels[rows] = np.where(labels < 0, NOISE, MEMBER), labels
        return Result(result.codes, result.labels)

    @property
    def roles(self) -> NDArray[np.str_]:
        return np.array(ROLES)[self.codes]

    @property
    def anchors(self) -> Bools:
        """The points by which a cluster is known in another run: its cores or, with none, all."""
        anchors: Bools = (self.labels >= 0) & ((self.codes == CORE) | (self.codes == MEMBER))
        return anchors

    @property
    def sizes(self) -> Ints:
        """How many points each label has."""
        return np.bincount(self.labels + 1)[1:]

    @property
    def clusters(self) -> int:
        return int(np.count_nonzero(self.sizes))

    @property
    def noise(self) -> int:
        return int(np.count_nonzero(self.codes == NOISE))


@dataclass(eq=False)
class State(Result):
    """The arrays have one entry a point, and -1 stands for none."""

    links: Ints = field(repr=False)
    """Who reached whom, as (from, to): a forest, so one slot a point is enough."""
    waiting: dict[int, None] = field(default_factory=dict, repr=False)
    current: int | None = None
    k: int = 0

    @classmethod
    def initial(cls, points: Points) -> Self:
        codes = np.full(len(points), SKIPPED, dtype=np.int8)
        codes[points.present] = UNVISITED
        none = np.full(len(points), -1, dtype=np.int32)
        return cls(codes, none, np.column_stack([none, none]))

    @property
    def queue(self) -> list[int]:
        """The waiting points, oldest first."""
        return list(self.waiting)

    def copy(self) -> Self:
        values = ((each.name, getattr(self, each.name)) for each in fields(self))
        return replace(self, **{name: it.copy() for name, it in values if hasattr(it, "copy")})

    def apply(self, event: ev.Event) -> None:
        match event:
            case ev.PointVisited():
                self.current = event.point
                self.waiting.pop(event.point, None)
            case ev.PointAssigned():
                self.codes[event.point], self.labels[event.point] = MEMBER, event.cluster
            case ev.NoiseAssigned():
                self.codes[event.point], self.labels[event.point] = NOISE, NO_CLUSTER
                self.link(event.point, -1, -1)
            case ev.ClusterClosed():
                self.current = None
            case _:
                raise TypeError(
                    f"{type(self).__name__} has no rule for {event!r}. Handle it in the apply() "
                    "of a State of your own, and return that from the family's start()."
                )

    def link(self, slot: int, source: int, target: int) -> None:
        self.links[slot, 0], self.links[slot, 1] = source, target

"""A recording as events. They tell of labels alone, since no core, count or queue was observed.

An event's `line` is FILE:NUMBER, the line of the program that made the change.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from stepdbscan.data.points import Points
from stepdbscan.engine import state as roles
from stepdbscan.engine.events import Event, NoiseAssigned, PointAssigned
from stepdbscan.families.dbscan.state import DbscanState
from stepdbscan.programs.recording import NOISE, UNLABELLED, Recording

SPARE_NUMBERS = 1000
"""A cluster's number may exceed the count of clusters by this much, and still be its label."""


@dataclass(frozen=True, slots=True)
class LabelRemoved(Event):
    """The point has no label any more."""

    point: int
    line: str = ""


@dataclass(frozen=True, slots=True)
class LabelReturned(Event):
    """The result gives the point a label that no line was seen to give it. -1 is noise."""

    point: int
    cluster: int
    line: str = ""


LabelEvent = PointAssigned | NoiseAssigned | LabelRemoved | LabelReturned


def label_given(event: LabelEvent) -> int:
    """A cluster, NOISE or UNLABELLED."""
    if isinstance(event, PointAssigned | LabelReturned):
        return event.cluster
    return NOISE if isinstance(event, NoiseAssigned) else UNLABELLED


def line_key(file: str, number: int) -> str:
    return f"{file}:{number}"


def place_of(key: str) -> tuple[str, int]:
    """The file and the line number in an event's `line`."""
    file, _, number = key.rpartition(":")
    return file, int(number)


@dataclass(eq=False)
class WatchedState(DbscanState):
    """Each point is unlabelled, noise or a member. None is called unvisited, core or border."""

    @classmethod
    def initial(cls, points: Points) -> Self:
        state = super().initial(points)
        state.codes[points.present] = roles.UNLABELLED
        return state

    def apply(self, event: Event) -> None:
        if isinstance(event, LabelRemoved):
            self.codes[event.point], self.labels[event.point] = roles.UNLABELLED, roles.NO_CLUSTER
        elif isinstance(event, LabelReturned):
            role = roles.NOISE if event.cluster == NOISE else roles.MEMBER
            self.codes[event.point], self.labels[event.point] = role, event.cluster
        else:
            super().apply(event)


def cluster_labels(names: Sequence[str]) -> list[int]:
    """The label of each cluster: the program's own numbers if all can be labels, or else 0, 1, …"""
    numbers = [int(name) for name in names if name.isascii() and name.isdecimal()]
    fit = len(set(numbers)) == len(names) and max(numbers, default=0) <= len(names) + SPARE_NUMBERS
    return numbers if fit else list(range(len(names)))


def events_of(recording: Recording, rows: Sequence[int]) -> Iterator[LabelEvent]:
    """The changes, and then whatever else the result says. The program was given these `rows`."""
    labels, held = cluster_labels(recording.names), [UNLABELLED] * len(rows)
    for place, cluster, file, number in recording.changes:
        if cluster == held[place]:
            continue
        held[place], point, line = cluster, rows[place], line_key(file, number)
        if cluster >= 0:
            yield PointAssigned(point, labels[cluster], line)
        else:
            yield (NoiseAssigned if cluster == NOISE else LabelRemoved)(point, line)
    for place, cluster in enumerate(recording.result or ()):
        if max(cluster, NOISE) != held[place]:
            yield LabelReturned(rows[place], labels[cluster] if cluster >= 0 else NOISE)

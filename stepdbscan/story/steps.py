"""Cutting a run's events into steps. Step i runs from cuts[i - 1] to cuts[i]."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter

import numpy as np

from stepdbscan import events as ev
from stepdbscan.arrays import Bools, Ints
from stepdbscan.tracing import Trace

KINDS: tuple[type, ...] = (
    ev.PointVisited,
    ev.NeighboursCounted,
    ev.RoundStarted,
    ev.ClusterClosed,
    ev.PointEnqueued,
    ev.CentrePlaced,
    ev.PointAssigned,
    ev.CentreMoved,
    ev.CoreJoined,
    ev.CoreMarked,
    ev.CoresLinked,
    ev.NoiseAssigned,
    ev.BorderAssigned,
    ev.NoiseReclaimed,
    ev.BorderContested,
    ev.ClusterOpened,
)
"""From the least telling to the most: a step is captioned by its most telling event."""


class Steps:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.total = trace, len(trace.events)
        self.line_names = list(trace.algorithm.pseudocode)
        self.kinds = _positions(map(type, trace.events), KINDS)
        self.lines = _positions(map(attrgetter("line"), trace.events), self.line_names)

    def is_a(self, *kinds: type) -> Bools:
        wanted: Bools = np.array([kind in kinds for kind in KINDS])[self.kinds]
        return wanted

    def cuts(self, step: str) -> Ints:
        """`beat` is `point`, with each closing, reclaiming, contest and link as its own step."""
        starts: Bools = getattr(self, f"_{step}_starts")
        return np.append(np.flatnonzero(starts), self.total)

    @cached_property
    def phase_starts(self) -> Bools:
        starts = np.zeros(self.total, dtype=np.bool_)
        starts[0] = True
        for line in self.trace.algorithm.phases:
            starts[np.argmax(self.lines == self.line_names.index(line))] = True
        return starts

    @property
    def _event_starts(self) -> Bools:
        return np.ones(self.total, dtype=np.bool_)

    @cached_property
    def _round_starts(self) -> Bools:
        moved = self.is_a(ev.CentreMoved)
        return self.phase_starts | self.is_a(ev.RoundStarted) | (moved & ~_after(moved))

    @cached_property
    def _point_starts(self) -> Bools:
        phases = [self.line_names.index(line) for line in self.trace.algorithm.phases]
        unvisited = np.isin(self.lines, phases) & ~self.is_a(
            ev.CoreJoined, ev.BorderContested, ev.ClusterClosed
        )
        assigned = self.is_a(ev.PointAssigned)
        return (
            self._round_starts
            | self.is_a(ev.PointVisited)
            | unvisited
            | (assigned & _after(assigned))
        )

    @property
    def _beat_starts(self) -> Bools:
        if not self.trace.algorithm.density_based:
            return self._round_starts
        closed, linked = self.is_a(ev.ClusterClosed), self.is_a(ev.CoresLinked)
        return (
            self._point_starts
            | self.is_a(ev.NoiseReclaimed, ev.BorderContested)
            | (closed & ~_after(closed))
            | (linked & _after(linked))
        )

    @cached_property
    def _cluster_starts(self) -> Bools:
        closed = self.is_a(ev.ClusterClosed)
        starts = self.phase_starts | self.is_a(ev.RoundStarted) | (_after(closed) & ~closed)
        point_starts = np.flatnonzero(self._point_starts)
        opened = np.flatnonzero(self.is_a(ev.ClusterOpened))
        starts[point_starts[np.searchsorted(point_starts, opened, "right") - 1]] = True
        return starts

    @cached_property
    def _wave_starts(self) -> Bools:
        """A wave visits as many points as were waiting when it began."""
        starts = self._cluster_starts | self._round_starts
        visits = np.flatnonzero(self.is_a(ev.PointVisited))
        queued_before = np.cumsum(self.is_a(ev.PointEnqueued))[visits].tolist()
        taken = wave_end = 0
        for visit, queued in zip(visits.tolist(), queued_before, strict=True):
            if queued > taken:
                if taken == wave_end:
                    starts[visit], wave_end = True, queued
                taken += 1
        return starts

    def lines_between(self, start: int, stop: int) -> frozenset[str]:
        used = np.flatnonzero(np.bincount(self.lines[start:stop]))
        return frozenset(self.line_names[line] for line in used.tolist())


def _positions(items: Iterable[object], known: Sequence[object]) -> Ints:
    position = {item: i for i, item in enumerate(known)}
    return np.fromiter(map(position.__getitem__, items), dtype=np.int8)


def _after(flags: Bools) -> Bools:
    return np.append(False, flags[:-1])

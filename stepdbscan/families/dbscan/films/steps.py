"""Where DBSCAN's events are cut into steps of each size."""

from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Bools
from stepdbscan.families.dbscan import events as ev
from stepdbscan.story.steps import EventIndex, after, first_of_each_run


class Starts:
    """For each size of step, flags on the events that begin one. `DbscanDirector` reads them."""

    def __init__(self, index: EventIndex, phases: tuple[str, ...], subjects: Bools) -> None:
        """`subjects` are the events at which the algorithm turns to a point."""
        self._index, self._phases, self._subjects = index, phases, subjects

    @cached_property
    def phase(self) -> Bools:
        starts: Bools = np.arange(self._index.total) == 0
        for line in self._phases:
            starts[np.argmax(self._index.is_on(line))] = True
        return starts

    @cached_property
    def point(self) -> Bools:
        index = self._index
        follows = index.is_a(ev.CoreJoined, ev.BorderContested, ev.ClusterClosed)
        return self.phase | self._subjects | (index.is_on(*self._phases) & ~follows)

    @property
    def beat(self) -> Bools:
        """A point, with each closing, reclaiming, contest and link as a step of its own."""
        index = self._index
        linked = index.is_a(ev.CoresLinked)
        return (
            self.point
            | index.is_a(ev.NoiseReclaimed, ev.BorderContested)
            | first_of_each_run(index.is_a(ev.ClusterClosed))
            | (linked & after(linked))
        )

    @cached_property
    def cluster(self) -> Bools:
        closed = self._index.is_a(ev.ClusterClosed)
        starts = self.phase | (after(closed) & ~closed)
        points = np.flatnonzero(self.point)
        opened = np.flatnonzero(self._index.is_a(ev.ClusterOpened))
        starts[points[np.searchsorted(points, opened, "right") - 1]] = True
        return starts

    @property
    def wave(self) -> Bools:
        """A wave visits as many points as were waiting when it began."""
        starts, visits = self.cluster.copy(), np.flatnonzero(self._subjects)
        queued_before = np.cumsum(self._index.is_a(ev.PointEnqueued))[visits].tolist()
        taken = wave_end = 0
        for visit, queued in zip(visits.tolist(), queued_before, strict=True):
            if queued > taken:
                if taken == wave_end:
                    starts[visit], wave_end = True, queued
                taken += 1
        return starts

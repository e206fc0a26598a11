"""Order dependence by trial, for algorithms that have no exact report."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.analysis.report import Report, counted, some_points
from stepdbscan.data.arrays import Ints
from stepdbscan.data.points import Points


class Shuffles(Report):
    """The report of `shuffles()`: what changed when the rows were clustered in random orders."""

    shuffles: int
    """How many orders were tried."""
    changed: int
    """How many of them gave other clusters than this run's."""
    unstable: list[int]
    """The rows that some order put in another cluster, or in or out of noise."""
    exact: bool
    """Always False, because the orders are only a sample."""

    def __init__(self, points: Points, labels: Ints, shuffled: Iterator[Ints]) -> None:
        moved, self.shuffles, self.changed = np.zeros(len(labels), dtype=np.bool_), 0, 0
        for other in shuffled:
            differs = match_labels(other, labels, labels >= 0) != labels
            moved |= differs
            self.shuffles, self.changed = self.shuffles + 1, self.changed + bool(differs.any())
        self.unstable = np.flatnonzero(moved).tolist()
        self.exact, self._points = False, points

    def blocks(self) -> Iterator[str]:
        tried = counted(self.shuffles, "shuffle")
        if self.unstable:
            yield f"The clusters changed in {self.changed:,} of {tried} of the rows."
            names = some_points(self._points, self.unstable)
            yield f"{counted(len(self.unstable), 'point')} moved: {names}."
        else:
            yield f"The clusters were the same in {tried} of the rows."
        yield "This is a sample of the orders. Another order may move other points."

"""The rows of two runs in one plane, so that a picture can turn from the one into the other."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.pairing import Side
from stepdbscan.data.points import Points
from stepdbscan.families.dbscan.reports.diff import Diff
from stepdbscan.film.runs import DrawnRun
from stepdbscan.space.index import MetricIndex
from stepdbscan.space.neighbours import Neighbourhoods, Space
from stepdbscan.story.camera import CameraPlanner

SAMPLE = 300
"""About so many shared rows serve to compare distances, or to place a row by its distances."""


class Ground:
    """The new run's rows in the new run's plane, and after them the *ghosts*.

    A ghost is an old row that was removed, or the old place of one that was edited. A position in
    this list is called a spot, to tell it from a row of either table.
    """

    def __init__(self, old: DrawnRun, new: DrawnRun, diff: Diff) -> None:
        self._old, self._new, self._diff = old.setup, new.setup, diff
        pairing, subject = diff.pairing, new.subject
        self._plane = subject.plane
        self.ghosts, coords, xy = self._placed_ghosts()
        """The old rows that have spots of their own."""
        self.spots: Ints = pairing.new_rows.copy()
        """Each old row's spot. It is -1 if the row is gone, and this plane has no place for it."""
        self.spots[self.ghosts] = len(new.setup.points) + np.arange(len(self.ghosts))
        names = self._names(pairing.new, np.arange(len(new.setup.points)))
        points = Points(coords, names=(*names, *self._names(pairing.old, self.ghosts)))
        plane = replace(self._plane, xy=np.vstack([self._plane.xy, xy]))
        self.subject = replace(subject, points=points, plane=plane, words=old.words)
        # Where no ball is drawn nothing is measured, so the ghosts need not be in the index.
        metric, index = plane.metric, new.setup.space.index
        self.space = Space(points, MetricIndex(coords[points.present], metric) if metric else index)
        self.planner = CameraPlanner(plane, self.balls, aspect=1.3)

    def _placed_ghosts(self) -> tuple[Ints, Floats, Floats]:
        """Their old rows, the coordinates of every spot, and where the ghosts are drawn."""
        pairing, points, plane = self._diff.pairing, self._new.points, self._plane
        if (places := pairing.old_places) is not None:
            rows = np.r_[pairing.removed, pairing.old_rows[pairing.edited]]
            coords = _scaled_like(points, places[rows])
            return rows, np.vstack([points.coords, coords]), plane.project(coords)
        if plane.kind == "embedding":
            xy = self._by_distances(pairing.removed)
            found = np.isfinite(xy).all(axis=1)
            return pairing.removed[found], np.vstack([plane.xy, xy[found]]), xy[found]
        return pairing.removed[:0], points.coords, plane.xy[:0]

    @cached_property
    def _shared(self) -> tuple[Ints, Ints]:
        """A sample of the unchanged rows, as rows of the old run and of the new."""
        pairing = self._diff.pairing
        rows = np.setdiff1d(np.flatnonzero(pairing.old_rows >= 0), pairing.edited)
        rows = rows[:: len(rows) // SAMPLE + 1]
        return pairing.old_rows[rows], rows

    def _by_distances(self, rows: Ints) -> Floats:
        """Where old rows fall in the embedding of a matrix, by Gower's formula, or else NaN."""
        old, new = self._shared
        if not len(old) or not len(rows):
            return np.full((len(rows), 2), np.nan)
        pairs = np.repeat(rows, len(old)), np.tile(old, len(rows))
        squares = self._old.space.distances(*pairs).reshape(len(rows), -1) ** 2
        middle = self._plane.xy[new].mean(axis=0)
        known = self._plane.xy[new] - middle
        squares = np.where(np.isfinite(squares), squares, np.nan)
        xy: Floats = middle + ((known**2).sum(axis=1) - squares) @ np.linalg.pinv(known).T / 2
        return xy

    def _names(self, side: Side, rows: Ints) -> list[str]:
        """A bare number is written as a point's, so that it is not taken for a distance."""
        before, _, after = self._old.words("point", row="\0").partition("\0")
        names = map(side.name, rows.tolist())
        return [f"{before}{name}{after}" if name.isdecimal() else name for name in names]

    @cached_property
    def radii(self) -> tuple[float, float] | None:
        """The old eps and the new, if the balls of both runs are true in this plane."""
        before, after, (old, new) = self._diff.before, self._diff.after, self._shared
        if not (before.solution and after.solution and self._plane.metric and len(old) > 1):
            return None
        spaces = before.solution.space, after.solution.space
        was, now = spaces[0].distances(old[1:], old[:-1]), spaces[1].distances(new[1:], new[:-1])
        return (spaces[0].eps, spaces[1].eps) if np.allclose(was, now, atol=0) else None

    @cached_property
    def balls(self) -> Neighbourhoods | None:
        """The largest balls that may be drawn."""
        solution = self._diff.after.solution
        if not (solution and self._plane.metric):
            return None
        return self.space.at(max(self.radii or [solution.space.eps]))


def _scaled_like(points: Points, given: Floats) -> Floats:
    """Other rows, shifted and stretched as the points' own columns were."""
    if points.unscaled is None:
        return given
    before, after = points.given[points.present], points.coords[points.present]
    spans = np.ptp(before, axis=0)
    stretch = np.divide(np.ptp(after, axis=0), spans, out=np.ones(len(spans)), where=spans > 0)
    scaled: Floats = after[0] + (given - before[0]) * stretch
    return scaled

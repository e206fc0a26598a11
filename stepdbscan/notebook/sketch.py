"""The points as a student edits them. All places here are in the data's coordinates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, count
from string import ascii_uppercase
from typing import Self

import numpy as np

from stepdbscan.data.arrays import Bools, Floats
from stepdbscan.data.table import ArrayTable
from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.film.setup import Setup
from stepdbscan.settings import limits
from stepdbscan.settings.options import DATA, SHARED, Spec

PointList = tuple[int | tuple[float, ...], ...]
"""Points that an option names: each is a row, or a place that is no row of the data."""


def lists_points(spec: Spec) -> bool:
    """Whether an option's value is a list of points, as k-means' `start` is."""
    return spec.metavar == "P,P"


@dataclass(frozen=True)
class Sketch:
    """The points that an `Editor` changes. It is immutable, so Undo only keeps the old ones."""

    xy: Floats
    names: tuple[str, ...] | None
    weights: Floats | None
    first: tuple[int, ...] | None
    """The rows to visit first, if the order names any."""
    eps: float | None
    """The radius of the balls, or None if there are none. The height of a cut does not count."""
    point_lists: Mapping[str, PointList]
    """The family's own options that list points, whose rows are renumbered as others are erased."""

    @classmethod
    def of(cls, setup: Setup) -> Self:
        """Scaled points stay as they are drawn, or each edit would move all the others."""
        points, order, algorithm = setup.points, setup.options.order, setup.algorithm
        first = None if isinstance(order, str) else tuple(map(points.find, order))
        lists = {
            name: tuple(at if isinstance(at, tuple) else points.find(at) for at in given)
            for name, spec in algorithm.options.items()
            if lists_points(spec) and (given := setup.options[name])
        }
        whole = cls(points.coords, points.names, points.weights, first, ball_eps(algorithm), lists)
        return whole.without(np.isnan(points.coords.sum(axis=1)))

    def moved(self, point: int, place: Floats) -> Self:
        xy = self.xy.copy()
        xy[point] = place
        return replace(self, xy=xy)

    def added(self, places: Floats) -> Self:
        total = len(self.xy) + len(places)
        limits.require(total, limits.EDITED_POINTS, "points to edit", "Erase some first.")
        names, weights = self.names, self.weights
        if names is not None:
            taken = set(names)
            offers = chain(ascii_uppercase, (f"p{number}" for number in count(len(names) + 1)))
            fresh = (name for name in offers if name not in taken)
            names += tuple(next(fresh) for _ in places)
        if weights is not None:
            weights = np.append(weights, np.ones(len(places)))
        return replace(self, xy=np.vstack([self.xy, places]), names=names, weights=weights)

    def without(self, gone: Bools) -> Self:
        """An erased point drops out of the order. In a family's list, its place stands for it."""
        kept, rows = np.flatnonzero(~gone), np.cumsum(~gone) - 1

        def follow(at: int | tuple[float, ...]) -> int | tuple[float, ...]:
            if isinstance(at, tuple):
                return at
            return tuple(self.xy[at].tolist()) if gone[at] else int(rows[at])

        return replace(
            self,
            xy=self.xy[kept],
            names=self.names and tuple(self.names[row] for row in kept),
            weights=None if self.weights is None else self.weights[kept],
            first=self.first and tuple(int(rows[row]) for row in self.first if not gone[row]),
            point_lists={name: tuple(map(follow, at)) for name, at in self.point_lists.items()},
        )

    def emptied(self) -> Self:
        return self.without(np.ones(len(self.xy), dtype=np.bool_))

    def applied_to(self, setup: Setup) -> Setup:
        """The setup with its options as they are, and these points in place of its own."""
        table = ArrayTable(list(setup.points.axes or ("", "")), list(self.xy.T))
        source = replace(setup.source, table=table, from_file=False, options=None)
        changes: dict[str, object] = {n: None for n, spec in SHARED.items() if spec.group == DATA}
        changes |= {"names": self.names, "weight": self.weights, "steps": None, "truth": None}
        # The points that `focus` names may have been erased, or have other rows now.
        changes["focus"] = None
        for name, points in self.point_lists.items():
            changes[name] = _as_option(points, setup.options.specs[name])
        if self.eps is not None:
            changes["eps"] = self.eps
        if self.first is not None or not isinstance(setup.options.order, str):
            changes["order"] = [f"row:{row}" for row in self.first or ()] or None
        return Setup(source, setup.options.update(changes, strict=False))


def _as_option(points: PointList, spec: Spec) -> PointList | None:
    """An option that takes no coordinates loses the points that were erased."""
    try:
        spec.parse(points)
    except ValueError:
        return tuple(at for at in points if isinstance(at, int)) or None
    return points

"""Where each point is drawn, and the shape of its eps-ball there."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.columns import find_column
from stepdbscan.data.points import Points
from stepdbscan.data.times import time_unit
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.space.far import far_rows
from stepdbscan.space.index import Index, MatrixIndex
from stepdbscan.space.lanes import lanes_of
from stepdbscan.space.metrics.base import Metric
from stepdbscan.space.sparse import SparseIndex

BALL_MARGIN = 0.3
"""The most room given to the balls of the outermost points, as a share of the data's size."""
GRID_LINES = 25
"""Whole-number data is drawn on a grid if it spans at most this many units."""
Window = tuple[Floats, Floats]
"""The lowest and the highest corner of a part of the plane."""


@dataclass(frozen=True)
class Plane:
    """The data in two dimensions, as a picture shows it. Cameras and plots both use it."""

    xy: Floats
    axes: tuple[str, ...]
    """Empty where the axes have no names."""
    kind: str = "flat"
    """flat, line, columns (two of more), components (PCA) or embedding (of a distance matrix)."""
    metric: Metric | None = None
    """The metric whose ball is drawn, or None where a ball would mislead."""
    project: Callable[[Floats], Floats] = np.asarray
    window: Window | None = None
    """The corners to show, wherever the points are."""
    room: float | None = None
    """The radius of the balls to leave room for, whatever eps is."""
    fits_all: bool = False
    """Whether even the farthest points are drawn to scale, as those of a made-up shape are."""
    time_unit: str = ""
    """The unit of x, if it is a time since 1970."""

    @property
    def period(self) -> float | None:
        return self.metric.x_period if self.metric else None

    @cached_property
    def stretch(self) -> float:
        """How long a unit of y is drawn, as a multiple of a unit of x."""
        if not self.metric or self.kind != "flat":
            return 1.0
        # One stray fix on the far side of the globe must not distort the map of a town.
        return self.metric.stretch(np.delete(self.xy, far_rows(self.xy), axis=0))

    @cached_property
    def far(self) -> Ints:
        """The few points that `bounds` leaves out. A plot shows them at its edge."""
        # Under cosine a long vector is as near as a short one in its direction.
        if self.fits_all or self.window or (self.metric and len(self.metric.landmarks())):
            return np.empty(0, dtype=np.intp)
        return far_rows(self.xy * (1, self.stretch))

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        bulk = np.delete(self.xy, self.far, axis=0)
        return self.window or (np.nanmin(bulk, axis=0), np.nanmax(bulk, axis=0))

    @cached_property
    def lanes(self) -> Floats:
        """How far across the line each point of one column is drawn, from -1 to 1."""
        # A close-up spreads the points as its overview does.
        low, high = replace(self, window=None).bounds
        return lanes_of(self.xy[:, 0], high[0] - low[0])

    @cached_property
    def spots(self) -> Ints | None:
        """A number for each point, which it shares with those that are drawn on top of it.

        It is -1 for a point that lies alone. There is none if all do.
        """
        if self.kind == "line":
            return None
        places = self.xy[:, 0] + 1j * self.xy[:, 1]
        _, spots, sizes = np.unique(places, return_inverse=True, return_counts=True)
        is_piled = (sizes[spots] > 1) & ~np.isnan(places)
        return np.where(is_piled, spots, -1) if is_piled.any() else None

    @cached_property
    def is_on_grid(self) -> bool:
        """Whether the coordinates are few and whole, as in an exercise."""
        whole = (
            self.kind == "flat" and not (self.period or self.window) and not np.nansum(self.xy % 1)
        )
        return bool(
            whole and len(self.xy) <= 100 and 0 < np.ptp(self.bounds, axis=0).max() <= GRID_LINES
        )

    def extent(self, eps: float | None) -> tuple[Floats, Floats]:
        """The corners of the data, with some room for the outermost points' balls."""
        (low, high), metric, units = self.bounds, self.metric, np.array([1, self.stretch])
        if self.window or not metric or not (eps := self.room or eps):
            return low, high
        if len(landmarks := metric.landmarks()):
            return np.minimum(low, landmarks.min(axis=0)), np.maximum(high, landmarks.max(axis=0))
        radii = np.ptp(metric.outline((low + high) / 2, eps), axis=0) / 2
        most = BALL_MARGIN * ((high - low) * units).max() / units
        margin = np.minimum(radii, most) if most.any() else radii
        return low - margin, high + margin


def build_plane(points: Points, index: Index, options: Options) -> Plane:
    coords, metric = points.coords, index.metric
    if isinstance(index, SparseIndex):
        return Plane(_classical_scaling(index.completed()), (), "embedding")
    if isinstance(index, MatrixIndex) and options.metric == "precomputed":
        return Plane(_classical_scaling(index.matrix), (), "embedding")
    if options.view and coords.shape[1] > 2:
        return _two_columns(points, options.view)
    if options.view:
        raise InputError("view picks two of three or more columns. With fewer, use --columns.")
    if coords.shape[1] > 2:
        return _components(points, on_sphere=metric if options.metric == "cosine" else None)
    if coords.shape[1] == 1:
        return Plane(
            _on_line(coords),
            points.axes,
            "line",
            metric if metric and metric.ball_is_rigid else None,
            _on_line,
            time_unit=time_unit(points),
        )
    if metric and metric.x_period:
        return _map(points, metric, metric.x_period)
    return Plane(coords, points.axes, metric=metric)


def cropped(plane: Plane, edges: tuple[float, ...]) -> Plane:
    """The plane within the option `window`, which must hold a point."""
    if len(edges) == 2 and plane.kind != "line":
        raise InputError("This plot has two axes. Give --window as four numbers: X0,X1,Y0,Y1.")
    low, high = np.reshape([*edges[:2], 0, 0] if plane.kind == "line" else edges, (2, 2)).T
    if not ((low <= plane.xy) & (plane.xy <= high)).all(axis=1).any():
        (x0, y0), (x1, y1) = np.nanmin(plane.xy, axis=0), np.nanmax(plane.xy, axis=0)
        digits = ".13g" if plane.time_unit else ".6g"
        up = "" if plane.kind == "line" else f", and from {y0:.6g} to {y1:.6g} up"
        raise InputError(
            f"No point lies in --window. As drawn, after any scaling, they lie from "
            f"{x0:{digits}} to {x1:{digits}} across{up}. Give edges within that."
        )
    return replace(plane, window=(low, high))


def _on_line(coords: Floats) -> Floats:
    return np.column_stack([coords, 0 * coords])


def _map(points: Points, metric: Metric, period: float) -> Plane:
    xy = metric.flatten(points.coords)
    west = (np.nanmin(xy[:, 0]) + np.nanmax(xy[:, 0]) - period) / 2

    def project(rows: Floats) -> Floats:
        """Each longitude goes to the turn of the globe that is nearest to the data."""
        return np.column_stack([(rows[:, 1] - west) % period + west, rows[:, 0]])

    return Plane(xy, points.axes[::-1], metric=metric, project=project)


def _two_columns(points: Points, view: tuple[str | int, ...]) -> Plane:
    names = points.axes or ("",) * points.coords.shape[1]
    columns = [find_column(names, reference) for reference in view]
    if len(set(columns)) != 2 or len(columns) != 2:
        raise InputError("view needs two different columns, such as --view 1,3.")
    axes = tuple(names[j] or str(j + 1) for j in columns)
    return Plane(points.coords[:, columns], axes, "columns", project=lambda rows: rows[:, columns])


def _components(points: Points, on_sphere: Metric | None) -> Plane:
    """Under cosine only directions count, so those are what is projected."""
    coords = on_sphere.embed(points.coords) if on_sphere else points.coords
    mean = coords[points.present].mean(axis=0)
    centred = coords[points.present] - mean
    directions = _signed(np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1])

    def project(rows: Floats) -> Floats:
        projected: Floats = ((on_sphere.embed(rows) if on_sphere else rows) - mean) @ directions
        return projected

    return Plane(project(points.coords), (), "components", project=project)


def _classical_scaling(distances: Floats) -> Floats:
    from scipy.sparse.linalg import eigsh

    if len(distances) < 4 or not distances.any():
        return np.column_stack([distances[0], np.zeros(len(distances))])
    gram = -0.5 * distances**2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    start = np.random.default_rng(0).random(len(gram))
    spreads, directions = eigsh(gram, 2, which="LA", v0=start)
    return np.asarray(_signed(directions[:, ::-1]) * np.sqrt(np.maximum(spreads[::-1], 0)))


def _signed(directions: Floats) -> Floats:
    """An eigenvector's sign is arbitrary; fixing it keeps the picture from flipping."""
    signed: Floats = directions * np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])
    return signed

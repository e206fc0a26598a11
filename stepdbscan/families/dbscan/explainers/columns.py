"""The same rows before and after scaling, and the two columns that show the difference."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.data.columns import find_column
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.film.setup import PLAIN_METRICS, Setup
from stepdbscan.space.density import core_distances

UNLIKE = 2
"""Columns are on like scales unless one spreads at least this many times as far as another."""
REFUSED_METRICS = {
    "precomputed": "no_coordinates",
    "haversine": "map",
    "seuclidean": "weighed",
    "mahalanobis": "weighed",
}


class Columns:
    """What `Scaling` shows of a setup, which may be scaled already or not.

    The setup's eps serves the side that it was given for, and the other side gets one of its own.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup, options = setup, setup.options
        self.scale = "standard" if options.scale == "none" else options.scale

    @cached_property
    def _rows(self) -> tuple[Floats, Floats]:
        """As they were given, and as they are once scaled."""
        points = self._setup.points
        return points.given[points.present], points.scaled(self.scale).coords[points.present]

    @cached_property
    def spreads(self) -> Floats:
        """What scaling divides each column by, or 0 for a column that does not vary."""
        given, scaled = (np.ptp(rows, axis=0) for rows in self._rows)
        # A column that was stretched or shrunk to a spread of 1 spans at least that.
        return np.where(scaled > 0.99, given / np.maximum(scaled, 0.99), 0)

    @cached_property
    def shown(self) -> list[int]:
        """The columns across and up: of three or more, the widest and the narrowest."""
        points, view = self._setup.points, self._setup.options.view
        if len(self.spreads) == 2:
            return [0, 1]
        if view and len(view) == 2:
            return [find_column(points.axes or ("",) * len(self.spreads), each) for each in view]
        return [
            int(self.spreads.argmax()),
            int(np.where(self.spreads, self.spreads, np.inf).argmin()),
        ]

    @cached_property
    def units(self) -> Floats:
        """The spreads of the columns that are shown."""
        return self.spreads[self.shown]

    @cached_property
    def origins(self) -> Floats:
        """The values of those columns that scaling takes to 0."""
        given, scaled = (rows[0, self.shown] for rows in self._rows)
        return np.asarray(given - scaled * self.units)

    @cached_property
    def obstacle(self) -> str | None:
        """The wording key of the reason why there is nothing to show, if there is one."""
        setup, metric = self._setup, self._setup.options.metric
        if metric not in PLAIN_METRICS:
            return REFUSED_METRICS.get(str(metric), "other_metric")
        if setup.options.axis_weights:
            return "weighed"
        if np.count_nonzero(self.spreads) < 2 or not self.units.all():
            return "one_column"
        if self.units.max() < UNLIKE * self.units.min():
            return "alike"
        reaches = core_distances(
            setup.space, max(setup.options.min_samples, 2), setup.points.present
        )
        return None if np.isfinite(reaches).any() else "too_few"

    @cached_property
    def scaled(self) -> Setup:
        """With room round the points for their balls, as a run's plot has."""
        setup, room = self._setup, self._setup.source.room
        if setup.options.scale == "none":
            setup = _with_suggested_eps(
                setup.varied({"scale": self.scale, "window": self._window()})
            )
            room = None
        changes: dict[str, object] = {}
        if len(self.spreads) > 2 and not setup.options.view:
            changes = {"view": [column + 1 for column in self.shown], "window": None}
        room = room or setup.algorithm.eps
        twin = setup.restyled(changes)
        twin.source = replace(setup.source, room=room)
        return twin

    def _window(self) -> list[float] | None:
        """A window that was given on the unscaled axes, on the scaled ones."""
        edges = self._setup.options.window
        if not edges or len(edges) != 4:
            return list(edges) if edges else None
        return list(((np.reshape(edges, (2, 2)).T - self.origins) / self.units).T.ravel().tolist())

    @cached_property
    def unscaled(self) -> Setup:
        """With two columns its ball is as wide as the scaled one, so only one thing changes.

        If that joins everything, it would be no fair trial, and the suggested eps is taken.
        """
        setup = self._setup
        if setup.options.scale == "none":
            return setup
        eps = float(f"{self.scaled.algorithm.eps * self.units.max():.2g}")
        as_wide = setup.varied({"scale": "none", "eps": eps})
        is_fair = len(self.spreads) == 2 and as_wide.history.result.clusters > 1
        return as_wide if is_fair else _with_suggested_eps(as_wide)


def _with_suggested_eps(setup: Setup) -> Setup:
    """It is set outright, or a notice would tell a user who gave an eps that none was given."""
    return setup.varied({"eps": Tuning(setup.space, setup.options.min_samples).eps})

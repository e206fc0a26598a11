"""Choosing eps: the knee of the sorted k-distance curve, unless a second opinion does better.

A point's k-distance is the least radius whose ball holds `min_samples` points, or that much weight.
Where `min_samples` is 1 and so every point is a core, the curve is that of 2.

The knee is where the upper half of the curve, without its top 0.2%, lies farthest under the line
between its ends. Far outliers are left out too, if they would raise the knee more than `JUMP`
times. They start where the curve jumps to over `JUMP` times its height, within its last 2% or its
last five points (but at most 5%). The curve has no knee if that place is at height 0, or lies under
the line by no more than `SAG` of the curve's height.
"""

import math
from collections.abc import Iterator
from decimal import ROUND_CEILING, Context
from typing import Any

import numpy as np

from stepdbscan.analysis.report import Report, counted
from stepdbscan.data.arrays import Floats
from stepdbscan.settings.errors import InputError
from stepdbscan.space.density import core_distances
from stepdbscan.space.neighbours import TIE, Space
from stepdbscan.space.spreads import unlike_columns

NONE_SERVES = (
    "No single eps finds all the clusters here, since they differ in density. "
    "Try --algorithm hdbscan."
)
NONE_CLEAR = (
    "No eps parts this data into clear clusters, so the suggestion is of little use. "
    "Try fewer --columns, another --scale or another --metric."
)
NONE_AT_THIS_COUNT = (
    "No eps parts this data into clear clusters when so few points make a core, since strays "
    "join the dense groups. Try --min-samples {}."
)
FEW_COLUMNS = 10
"""Up to so many columns, min_samples is advised by their number."""
MARGIN = 1.1
"""The first guess is this multiple of the knee, where thin parts of a cluster still break off."""
SAG = 0.02
"""How far under its chord a curve must lie to have a knee, as a share of its height."""
JUMP = 3
"""Far outliers are this many times as high as the rest of a curve, and raise its knee as much."""


def _usual_top(curve: Floats) -> int:
    """Where the search for a rising curve's knee ends, as even one far outlier draws a knee up.

    If only clusters lie under the outliers, the bend really is at their foot, and so they stay.
    """
    size = len(curve)
    low, high = size // 2, math.ceil(0.998 * size)
    start = size - min(max(size // 50, 5), size // 20)
    before, last = curve[start - 1 : -1], curve[start:]
    cut = int((start + np.flatnonzero((last > JUMP * before) & (before > 0))).min(initial=high))
    without, with_them = (curve[low + knee(curve[low:end])] for end in (cut, high))
    return cut if with_them > JUMP * without > 0 else high


def knee(curve: Floats) -> int:
    """Where a rising curve lies furthest under the line between its ends."""
    return int(np.argmax(_sags(curve)))


def _sags(curve: Floats) -> Floats:
    return np.linspace(curve[0], curve[-1], len(curve)) - curve


def needs_no_neighbour(space: Space, min_samples: int) -> bool:
    """Whether MinPts is 1, and so low that every point is a core at any eps."""
    weights = space.points.weights
    return min_samples == 1 and (weights is None or weights[space.points.present].min() >= 1 - TIE)


def rounded_up(value: float, digits: int = 3) -> float:
    """The shortest eps that still reaches `value`, so that what is printed works when typed."""
    return float(Context(digits, ROUND_CEILING).create_decimal(float(value) * (1 - TIE / 2)))


class Tuning(Report):
    """The report of `tune()`: a suggested eps, and the k-distance curve behind it."""

    eps: float
    """The suggestion, rounded so that it can be typed."""
    min_samples: int
    """The min_samples that the suggestion is for."""
    k: int
    """The curve shows each point's distance to its k-th nearest other point."""
    needed: int
    """How many points, or how much weight, a ball holds when its radius is the k-distance."""
    distances: Floats
    """The k-distances in rising order, without any that are infinite."""
    knee: int
    """The position in `distances` where the curve bends most."""
    has_knee: bool
    """Whether the curve really bends. If not, `knee` only marks the first guess."""
    at_knee: bool
    """Whether `eps` is just above the knee. It is not when another eps gives better clusters."""
    warning: str | None
    """A sentence that says so if no single eps finds all the clusters."""
    dimensions: int | None
    """The number of columns, or None if the data is a matrix of distances."""

    def __init__(self, space: Space, min_samples: int) -> None:
        # It loads scipy.cluster, which a run that is given its eps should not wait for.
        from stepdbscan.families.dbscan.facts.second_opinion import SecondOpinion

        rows = space.points.present
        self.min_samples, self.k = min_samples, max(min_samples - 1, 1)
        self.needed = min_samples + int(needs_no_neighbour(space, min_samples))
        by_row = core_distances(space, self.needed, rows)
        distances = np.sort(by_row)
        self.distances = distances[np.isfinite(distances)]
        if not len(self.distances):
            raise InputError(
                f"{counted(len(rows), 'point')} cannot suggest an eps for min_samples = "
                f"{min_samples}. Lower --min-samples, or give --eps."
            )
        # The lower half is inside clusters, and the last few can be outliers at any distance.
        low, high = len(self.distances) // 2, _usual_top(self.distances)
        self.knee = low + knee(self.distances[low:high])
        sag = _sags(self.distances[low:high]).max()
        self.has_knee = bool(sag > SAG * self.distances[high - 1] and self.distances[self.knee])
        first = rounded_up(MARGIN * self.distances[self.knee] or _smallest_gap(space) / 2)
        self._opinion = SecondOpinion(space, self.needed, by_row, first, self.distances[high - 1])
        self.eps = rounded_up(self._opinion.eps)
        self.at_knee = self.eps == first
        self.warning = self._warning()
        self._advice = unlike_columns(space)
        self.dimensions = None if space.index.metric is None else space.points.coords.shape[1]

    def _warning(self) -> str | None:
        opinion = self._opinion
        if not opinion.is_clear:
            return NONE_AT_THIS_COUNT.format(opinion.raised) if opinion.raised else NONE_CLEAR
        return None if opinion.serves else NONE_SERVES

    def to_dict(self) -> dict[str, Any]:
        few = (self.dimensions or 0) <= FEW_COLUMNS
        return {
            "eps": self.eps,
            "knee": float(self.distances[self.knee]),
            "one_eps_serves": self.warning is None,
            "k": self.k,
            "min_samples": self.min_samples,
            "suggested_min_samples": self.dimensions and 2 * min(self.dimensions, FEW_COLUMNS),
            "least_min_samples": self.dimensions and (self.dimensions + 1 if few else 3),
        }

    def _reason(self) -> str:
        height = self.distances[self.knee]
        closer = f"the suggestion comes closer to the {self._opinion.clusters} dense groups"
        if not self.has_knee:
            return "has no knee to go by, so " + (
                "the suggestion is only a guess"
                if self.at_knee
                else "the suggestion is where the clusters come closest to the dense groups"
            )
        found = f"has its knee at {rounded_up(height):g}"
        if self.at_knee:
            return f"{found}; the suggestion is just above it"
        lower = self.eps < MARGIN * height
        fault = "merge or take in noise" if lower else "break up or lose points"
        return f"{found}; but there clusters {fault}, and {closer}"

    def blocks(self) -> Iterator[str]:
        yield f"Suggested eps: {self.eps:g}, for min_samples = {self.min_samples}."
        yield f"The sorted {self.k}-distance curve {self._reason()}."
        if self.warning:
            yield self.warning
        if self.dimensions and self.dimensions > FEW_COLUMNS:
            yield (
                "Data with many columns seldom spreads in all of them, so keep min_samples small: "
                f"from 3 to {2 * FEW_COLUMNS}."
            )
        elif self.dimensions:
            yield (
                f"Rule of thumb in {counted(self.dimensions, 'dimension')}: min_samples = "
                f"{2 * self.dimensions} (twice the dimensions), and at least {self.dimensions + 1}."
            )
        if self._advice:
            yield self._advice


def _smallest_gap(space: Space) -> float:
    """Where most points are duplicates, the curve is flat at 0 and each pile is a cluster."""
    rows = space.points.present
    probes = rows[:: len(rows) // 50 + 1]
    gaps = (space.distances(np.array([probe]), rows) for probe in probes)
    return min((float(each[each > 0].min()) for each in gaps if each.any()), default=2.0)

"""Differences of convention, under which a right program gives other labels than ours."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.families.dbscan.reports.glimpse import Glimpse, telling_rows
from stepdbscan.families.dbscan.reports.legal import illegal
from stepdbscan.families.dbscan.reports.variant import Rules
from stepdbscan.settings.errors import InputError
from stepdbscan.space.index import MetricIndex, build_index
from stepdbscan.space.metrics.haversine import EARTH_RADIUS_KM
from stepdbscan.space.neighbours import Neighbourhoods

BORDERS_KEPT = "borders-kept"
CONVENTIONS = {
    BORDERS_KEPT: "they are right under the usual border rule; leave out --border none",
    "scaled-minmax": "each column was scaled from 0 to 1, as Weka does unasked; add --scale minmax",
    "scaled-standard": "each column was standardised first; add --scale standard",
    "not-scaled": "the columns were not scaled; leave out --scale",
    "eps-in-radians": f"eps was in radians, and here it is in km; multiply it by {EARTH_RADIUS_KM}",
    "radians": "the coordinates were taken as radians, and here they are degrees; convert them",
    "longitude-first": "longitude was taken for latitude; scikit-learn wants latitude first",
}


def _spaces(solution: Solution) -> Iterator[tuple[str, Neighbourhoods]]:
    """Each convention about distances, with the neighbourhoods that a program sees under it."""
    points, options, space = solution.points, solution.options, solution.space
    if not isinstance(space.index, MetricIndex):
        return
    if options.metric != "haversine":
        names = {"minmax": "scaled-minmax", "standard": "scaled-standard", "none": "not-scaled"}
        for scale in names.keys() - {options.scale}:
            with suppress(InputError):
                scaled = points.scaled(scale)
                yield names[scale], Neighbourhoods(scaled, build_index(scaled, options), space.eps)
        return
    coords, globe = points.coords[points.present], space.index.metric
    yield "eps-in-radians", space.at(space.eps * EARTH_RADIUS_KM)
    for eps in space.eps, space.eps * EARTH_RADIUS_KM:
        yield "radians", Neighbourhoods(points, MetricIndex(np.degrees(coords), globe), eps)
    yield "longitude-first", Neighbourhoods(points, MetricIndex(coords[:, ::-1], globe), space.eps)


def conventions(theirs: Ints, solution: Solution) -> list[str]:
    """The conventions about distances under which these labels are right.

    None is named if all points have one label, because almost any large eps gives that.
    """
    found, rows = set(), telling_rows(theirs, solution.structure)
    for name, space in _spaces(solution) if np.ptp(theirs[solution.points.present]) else ():
        # A convention that is far off makes everyone neighbours, which is refused.
        with suppress(InputError):
            if not Glimpse(theirs, rows, space).allows(solution.min_samples, Rules()):
                continue
            if not illegal(theirs, Structure(space, solution.min_samples), solution.border).any():
                found.add(name)
    return [name for name in CONVENTIONS if name in found]

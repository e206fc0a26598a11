"""Whether labels that break our tie rule are those of a right program in floating point.

`facts.precision` bounds how far rounding can move a distance, which gives a band around eps. Labels
can only come from rounding if they lie between the clusters at the band's inner edge and those at
its outer edge. That is tested first, since it is cheap.

Fitting a band is not proof, because a program that tests `distance < eps` fits one too. So on small
data `replay` reruns DBSCAN with the usual floating-point formulas, and a match settles it. No
replay covers every library, so labels that fit a narrow band are accepted without a match, unless
the tied distances are exact in floating point or a usual bug is the likelier cause.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.facts.precision import is_plain, margins
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.families.dbscan.facts.ties import (
    FULLY_SEARCHED,
    are_exact,
    ties_of,
    tree_may_lose_ties,
)
from stepdbscan.families.dbscan.reports.bugs import Suspect
from stepdbscan.settings.errors import InputError
from stepdbscan.space.index import MetricIndex
from stepdbscan.space.neighbours import Neighbourhoods

NARROW = 1e-3
"""A wider margin, as a share of eps, is too weak as evidence where a replay can be had."""
WIDE = 0.1
"""A wider margin still would excuse almost any labels, so it is no evidence even without one."""


def is_rounding(theirs: Ints, solution: Solution) -> bool:
    """Whether rounding explains the labels. `Check` then calls them legal."""
    from stepdbscan.families.dbscan.reports.replay import replays

    plain = is_plain(solution)
    replayable = plain and len(solution.points.present) <= FULLY_SEARCHED
    bands = [each for each in _error_bands(solution) if replayable or each[1] <= WIDE]
    fitting = (margin for space, margin in bands if _fits_band(theirs, solution, space, margin))
    margin = next(fitting, None)
    # Labels outside every band are not rounding, unless the error is as large as eps. Then a point
    # may not even find itself, and only a replay can tell.
    if margin is None and all(width < 1 for _, width in bands):
        return False
    if replayable and replays(theirs, solution):
        return True
    if margin is None or (replayable and margin > NARROW):
        return False
    ties = ties_of(solution.space)
    exact = len(ties[0]) > 0 and are_exact(solution, ties)
    if exact and replayable and not tree_may_lose_ties(solution.space):
        return False
    if not plain and not exact:
        return True
    bugs = Suspect(theirs, solution).causes(1)
    return not bugs if exact else not bugs or ("strict-eps",) in bugs


def _error_bands(solution: Solution) -> Iterator[tuple[Neighbourhoods, float]]:
    """The points as a program may hold them, with its margin of error. The widest come last."""
    space, errors = solution.space, margins(solution)
    if not is_plain(solution):
        both = errors.expanded, errors.expanded + errors.single
        yield from ((space, margin) for margin in (errors.direct, *both))
        return
    assert space.index.metric is not None
    given = space.points.coords[space.points.present]
    held = [(space, errors.direct)]
    if np.abs(given).max() < np.finfo(np.float32).max:
        index = MetricIndex(given.astype(np.float32).astype(np.float64), space.index.metric)
        held.append((Neighbourhoods(space.points, index, space.eps), errors.summed))
    if errors.expanded > NARROW / 2:
        yield from held
    yield from ((each, margin + errors.expanded) for each, margin in held)


def _fits_band(theirs: Ints, solution: Solution, space: Neighbourhoods, margin: float) -> bool:
    """Whether the clusters lie between those of the least and the greatest eps in the margin."""

    def at(slack: float) -> Structure:
        return Structure(space.at(space.eps, slack), solution.min_samples)

    # A margin so wide that everyone is a neighbour is refused.
    with suppress(InputError):
        inner, borders = at(-min(margin, 0.999)), solution.border != "none"
        if not _keeps_together(inner.group, theirs):
            return False
        if borders and (theirs[inner.touching[0]] < 0).any():
            return False
        return _stays_within(theirs, at(min(margin, 100)), borders)
    return False


def _stays_within(theirs: Ints, outer: Structure, borders: bool) -> bool:
    """Each cluster's cores are in one outer group, and each other member touches one of them."""
    held = outer.core | (theirs < 0)
    if borders:
        points, cores = outer.touching
        held[points[theirs[points] == theirs[cores]]] = True
    if not held.all():
        return False
    return _keeps_together(np.where(outer.core, theirs, -1), outer.group)


def _keeps_together(parts: Ints, wholes: Ints) -> bool:
    """Whether the points of each part all have the same whole, and that is not noise."""
    inside = parts >= 0
    image = np.full(parts.max() + 1, -1)
    image[parts[inside]] = wholes[inside]
    return bool((image[parts[inside]] == wholes[inside]).all() and (wholes[inside] >= 0).all())

"""Made-up problems for pencil and paper: a few points on a small grid, and nothing near eps."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.random import RandomState
from scipy.spatial.distance import cdist

from stepdbscan.api.dbscan import dbscan_to_check
from stepdbscan.data.arrays import Floats
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.reports.bugs import Suspect
from stepdbscan.homework.trial import setup_of
from stepdbscan.programs.trivial import Case
from stepdbscan.settings.errors import InputError
from stepdbscan.space.neighbours import TIE

TWISTS = ("reclaimed", "contested", "tie")
FEWEST, MOST = 8, 14
"""The number of points in a problem."""
NEAR = 0.08
"""No distance comes within this share of eps, except in a tie, so a ruler can settle each one."""
TRIES, ORDERS = 1500, 30
"""How many sets of points are tried, and how many row orders of each."""
RADII, TIED_RADII = (1.7, 2.5), (2, 5**0.5)
"""The values of eps to choose from: midway between two distances of a grid, or on one for a tie."""
GRID_SQUARES = sorted({x * x + y * y for x in range(1, 7) for y in range(7)})
"""The squares of the distances between the points of a grid."""


def problem(seed: int, twists: Collection[str], eps: float | None, min_samples: int | None) -> Case:
    """Try random points until they have exactly the twists asked for.

    NumPy never changes what RandomState draws, so a seed gives the same problem in every version.
    """
    _refuse_impossible(twists, eps, min_samples)
    random = RandomState(seed)
    for _ in range(TRIES):
        radius = eps or random.choice(TIED_RADII if "tie" in twists else RADII)
        least = min_samples or int(random.choice((4, 5) if "contested" in twists else (3, 4, 4)))
        points = _scattered(random, radius, "tie" in twists)
        if _promising(points, radius, least, "contested" in twists):
            for case in _orders(random, Case(points, float(radius), least)):
                found = _twists_in(case)
                # Of the twists, only `reclaimed` can come or go with another order.
                if found is None or (found ^ set(twists)) - {"reclaimed"}:
                    break
                if found == set(twists):
                    return case
    given = {"--eps": eps, "--min-samples": min_samples}
    fixed = " and ".join(f"{flag} {value:g}" for flag, value in given.items() if value)
    remedy = f" with {fixed}. Change that, or leave it out" if fixed else ". Try another --seed"
    raise InputError(f"No such problem of {FEWEST} to {MOST} points was found{remedy}.")


def _refuse_impossible(twists: Collection[str], eps: float | None, min_samples: int | None) -> None:
    if eps and not 1 <= eps <= 6:
        raise InputError(
            f"The points lie on a small grid of whole numbers, which eps = {eps:g} does not suit. "
            "Give an --eps from 1.2 to 5, or leave it out."
        )
    if eps and "tie" in twists:
        square = min(GRID_SQUARES, key=lambda square: abs(square**0.5 - eps))
        if abs(square**0.5 / eps - 1) >= TIE:
            nearest = f"sqrt({square})" if square**0.5 % 1 else f"{square**0.5:g}"
            raise InputError(
                f"A tie needs two points exactly eps apart, and no two on a grid are {eps:.10g} "
                f"apart. Give an --eps such as {nearest}, or leave it out."
            )
    if min_samples and min_samples < 4 and "contested" in twists:
        raise InputError(
            f"No point can be contested at min_samples = {min_samples}: a point within eps of two "
            "cores is then a core itself. Give --min-samples 4, or leave it out."
        )
    if min_samples and min_samples < 3:
        raise InputError(
            f"A problem needs a border point, and at min_samples = {min_samples} there are none. "
            "Give --min-samples 3 or more, or leave it out."
        )


def _scattered(random: RandomState, eps: float, ties: bool) -> Floats:
    """Random points of a grid. Most fall within eps of one of the last two, so clusters form."""
    side, count = int(np.clip(round(4 * eps), 7, 14)), random.randint(FEWEST, MOST + 1)
    cells = np.argwhere(np.ones((side + 2, side))) + 1.0
    points = cells[[random.randint(len(cells))]]
    while len(points) < count:
        gaps = cdist(cells, points) / eps
        near = (np.abs(gaps - 1) < NEAR) & ~(ties & (np.abs(gaps - 1) < TIE))
        free = ~near.any(axis=1) & (gaps.min(axis=1) > 0)
        beside = free & (gaps[:, -2:].min(axis=1) <= 1 + TIE)
        choices = np.flatnonzero(beside if beside.any() and random.rand() < 0.8 else free)
        if not len(choices):
            break
        points = np.vstack([points, cells[random.choice(choices)]])
    return np.asarray(points - points.min(axis=0) + 1)


def _promising(points: Floats, eps: float, min_samples: int, contested: bool) -> bool:
    """Whether all three roles occur, with little noise. This is far cheaper than a full run."""
    near = cdist(points, points) <= eps * (1 + TIE)
    core = near.sum(axis=1) >= min_samples
    reached = near[:, core].sum(axis=1)
    noise, shared = np.sum(reached == 0), np.any(~core & (reached > contested))
    return bool(len(points) >= FEWEST and core.sum() >= 3 and shared and 1 <= noise <= 3)


def _orders(random: RandomState, case: Case) -> Iterator[Case]:
    return (case._replace(points=random.permutation(case.points)) for _ in range(ORDERS))


def _twists_in(case: Case) -> set[str] | None:
    """The twists that a run on it shows, or None if it has fewer than two clusters."""
    setup = setup_of(case)
    history = setup.history
    if history.result.clusters < 2:
        return None
    kinds = set(map(type, history.events))
    tie = not Suspect(history.result.labels, dbscan_to_check(setup).solution).has(["strict-eps"])
    present = ev.NoiseReclaimed in kinds, ev.BorderContested in kinds, tie
    return {name for name, there in zip(TWISTS, present, strict=True) if there}

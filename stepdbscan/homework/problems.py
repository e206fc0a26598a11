"""Made-up problems for pencil and paper: a few points on a small grid, and nothing near eps."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.random import RandomState
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Floats
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.reports.bugs import Suspect
from stepdbscan.homework.cases import Case
from stepdbscan.homework.marking import setup_of
from stepdbscan.settings.errors import InputError
from stepdbscan.space.neighbours import TIE

TWISTS = ("reclaimed", "contested", "tie")
FEWEST, MOST, NEAR, TRIES, ORDERS = 8, 14, 0.08, 1500, 30
RADII, TIED_RADII = (1.7, 2.5), (2, 5**0.5)
"""The first lie midway between the distances of a grid, and the second on them."""


def problem(seed: int, twists: Collection[str], eps: float | None, min_samples: int | None) -> Case:
    """It has no twist but those asked for. RandomState is frozen, so a seed keeps its problem."""
    random = RandomState(seed)
    for _ in range(TRIES if eps is None or 1 <= eps <= 6 else 0):
        radius = eps or random.choice(TIED_RADII if "tie" in twists else RADII)
        least = min_samples or int(random.choice((4, 5) if "contested" in twists else (3, 4, 4)))
        points = _scattered(random, radius, "tie" in twists)
        if _promising(points, radius, least, "contested" in twists):
            for case in _orders(random, Case(points, float(radius), least)):
                if (found := _twists_in(case)) is None or found - {"reclaimed"} != {*twists} - {
                    "reclaimed"
                }:
                    break
                if found == set(twists):
                    return case
    raise InputError(
        f"No problem of {FEWEST} to {MOST} points on a small grid has all that. Give an --eps from "
        "1.2 to 5 and --min-samples 4, or leave them out. --with tie needs an eps that is a "
        "distance on a grid."
    )


def _scattered(random: RandomState, eps: float, ties: bool) -> Floats:
    """Most points fall beside an earlier one."""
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
    """A quick look, which spares most tries a run: all three roles, and little noise."""
    near = cdist(points, points) <= eps * (1 + TIE)
    core = near.sum(axis=1) >= min_samples
    reached = near[:, core].sum(axis=1)
    noise, shared = np.sum(reached == 0), np.any(~core & (reached > contested))
    return bool(len(points) >= FEWEST and core.sum() >= 3 and shared and 1 <= noise <= 3)


def _orders(random: RandomState, case: Case) -> Iterator[Case]:
    return (case._replace(points=random.permutation(case.points)) for _ in range(ORDERS))


def _twists_in(case: Case) -> set[str] | None:
    """None if it has only one cluster."""
    history = setup_of(case).history
    assert isinstance(history.algorithm, Dbscan)
    if history.result.clusters < 2:
        return None
    kinds = set(map(type, history.events))
    tie = not Suspect(history.result.labels, history.algorithm.solution).has(["strict-eps"])
    present = ev.NoiseReclaimed in kinds, ev.BorderContested in kinds, tie
    return {name for name, there in zip(TWISTS, present, strict=True) if there}

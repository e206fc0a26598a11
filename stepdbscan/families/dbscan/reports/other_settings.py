"""Another eps, or another min_samples, for which some labels are right.

As eps rises or min_samples falls, clusters only grow and merge. So one trial shows on which side of
it their setting must lie, and a few trials close in on it. Labels that come from a bug soon fit on
neither side, which ends the search.
"""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.families.dbscan.reports.legal import illegal
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.progress import counted

MOST_TRIALS = 20
FIRST_STEP = 1.2
"""The factor by which the setting is first changed. It is squared each time that falls short."""


def right_for(theirs: Ints, solution: Solution) -> dict[str, float]:
    """Each setting that alone would make the labels right, with the roundest such value found.

    None is named if all points have one label, because almost any extreme value gives that.
    """
    space, least, found = solution.space, solution.min_samples, {}
    if not np.ptp(theirs[solution.points.present]):
        return {}

    def at_eps(eps: float) -> int | None:
        trial = solution.structure if eps == space.eps else Structure(space.at(eps), least)
        return _needs(theirs, trial, solution.border)

    def at_least(value: float) -> int | None:
        trial = solution.structure if value == least else Structure(space, int(value))
        looser = _needs(theirs, trial, solution.border)
        return looser and -looser

    for name, way, start in ("eps", at_eps, space.eps), ("min_samples", at_least, least):
        # A value that is far off makes everyone neighbours, which is refused.
        with suppress(InputError):
            if value := _search(way, start, whole=name == "min_samples"):
                found[name] = value
    return found


def _needs(theirs: Ints, trial: Structure, border: str) -> int | None:
    """0 if the labels suit the trial, 1 if they need a looser one, and -1 for a stricter one."""
    if not illegal(theirs, trial, border).any():
        return 0
    ours, cores = trial.core.copy(), np.flatnonzero(trial.core)
    if border != "none":
        ours[trial.touching[0]] = True
    label_of = np.zeros(trial.group_count, dtype=np.intp)
    label_of[trial.group[cores]] = theirs[cores]
    if (theirs[ours] >= 0).all() and (label_of[trial.group[cores]] == theirs[cores]).all():
        return 1
    return -1 if ours[theirs >= 0].all() else None


def _search(way_from: Callable[[float], int | None], value: float, whole: bool) -> float | None:
    """The value at which `way_from` gives 0. It gives 1 below that value, and -1 above it."""
    low, high, step = 0.0, math.inf, FIRST_STEP
    for _ in counted(range(MOST_TRIALS), "other settings", " tried"):
        if not (way := way_from(value)):
            return None if way is None else value
        low, high = (value, high) if way > 0 else (low, value)
        if high == math.inf:
            value, step = _roundest(low * step, low * step**1.5 + whole, whole), min(step**2, 3)
        elif not low:
            value, step = _roundest(high / step**1.5 - whole, high / step, whole), min(step**2, 3)
        else:
            value = _roundest(low + (high - low) / 5, high - (high - low) / 5, whole)
        if not low < value < high:
            return None
    return None


def _roundest(low: float, high: float, whole: bool) -> float:
    """The number between these that has the fewest digits, as a user would have typed."""
    middle = (low + high) / 2
    forms = (float(f"{middle:.{digits}g}") for digits in range(1, 13))
    value = next((each for each in forms if low <= each <= high), middle)
    return round(value) if whole else value

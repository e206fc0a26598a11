"""Making a failing input as small and as plain as it can be while it still fails."""

from collections.abc import Callable, Iterator

import numpy as np

from stepdbscan.homework.trial import Trial
from stepdbscan.programs.trivial import Case

SMALL = 8
"""So many points can be checked by hand."""
STARTS = 6
GRAVITY = ("hang", "exception", "wrong-shape", "labels", "changed-input")


def smallest(failed: list[Trial], retry: Callable[[Case, Trial], Trial]) -> Trial:
    """A shrunk failure of the gravest kind. `retry` tries a case in place of a failed trial."""
    found = []
    starts = sorted(failed, key=_rank)[:STARTS]
    for start in (each for each in starts if each.failure == starts[0].failure):
        found.append(_shrunk(start, retry))
        if len(found[-1].case.points) <= SMALL:
            break
    return min(found, key=lambda each: len(each.case.points))


def _rank(trial: Trial) -> tuple[int, bool]:
    """An ordinary input teaches more than an odd one."""
    points, _, min_samples = trial.case
    odd = min_samples < 3 or len(np.unique(points, axis=0)) < len(points) or points.shape[1] > 2
    return GRAVITY.index(str(trial.failure)), odd


def _shrunk(trial: Trial, retry: Callable[[Case, Trial], Trial]) -> Trial:
    while True:
        simpler = (retry(case, trial) for case in _simpler(trial.case))
        if not (found := next((each for each in simpler if each.failure == trial.failure), None)):
            return trial
        trial = found


def _simpler(case: Case) -> Iterator[Case]:
    points, eps, min_samples = case
    count = len(points)
    for size in [size for size in (count // 2, count // 4, 1) if 0 < size < count]:
        for start in range(0, count, size):
            yield Case(np.delete(points, slice(start, start + size), axis=0), eps, min_samples)
    if count > SMALL and min_samples > 2:
        yield Case(points, eps, min_samples - 1)
        for row in range(count):
            yield Case(np.delete(points, row, axis=0), eps, min_samples - 1)
    if (points % 1).any():
        for radius in 1.5, 2.5, 3.5, 5.5, 10.5:
            yield Case((points * radius / eps).round() + 0.0, radius, min_samples)
    elif (corner := points.min(axis=0)).any():
        yield Case(points - corner, eps, min_samples)

"""Naming the cause of a program's wrong labels, from all its trials.

On the few points of the failure on show, many bugs give the same labels. The other trials decide
among them: best is a cause that explains them all. A second bug may spoil that, so the last resort
is the bug that explains the most failures, less the passed trials that it would have failed.
"""

from collections.abc import Iterator
from itertools import islice

from stepdbscan.families.dbscan.reports.bugs import sets_of
from stepdbscan.families.dbscan.reports.check import JOINT, explained
from stepdbscan.homework.trial import Trial
from stepdbscan.programs.trivial import Case

MOST_BUGS, FEW_MISSES = 3, 5
ROUNDING = 0.006
"""Rounding a distance to two or more decimals moves it by less than this."""
SHORTCUTS = {
    "third-column-ignored": "the distance uses only the first two columns",
    "rounded-distance": "distances or coordinates are rounded before they are compared with eps",
    "min-samples-capped": "a large min_samples is treated as a smaller one",
    "clusters-capped": "it is right only while there are few clusters",
}
"""The causes that show only on some kinds of input, so that `check` cannot tell them."""
UNKNOWN = "unknown"


def explanation(cause: str) -> str:
    if cause == UNKNOWN:
        return "none of the usual bugs gives these labels"
    return SHORTCUTS.get(cause) or explained(cause)


def cause_of(shown: Trial, trials: list[Trial]) -> str:
    """`shown` is the shrunk failure."""
    labelled = [each for each in trials if each.reply.labels is not None]
    # A wrong guess is refuted soonest by a large failure.
    labelled.sort(key=lambda each: (each.failure != "labels", -len(each.case.points)))
    return next(_causes(shown, labelled), UNKNOWN)


def _causes(shown: Trial, trials: list[Trial]) -> Iterator[str]:
    wrong = [each for each in trials if each.failure == "labels"]
    for size in range(1, MOST_BUGS + 1):
        for bugs in sets_of(size):
            if shown.has(bugs) and all(each.has(bugs) for each in trials):
                yield JOINT.join(bugs)
        # Several bugs together would fail on many inputs.
        if len(wrong) <= FEW_MISSES:
            yield from _shortcuts(shown, trials)
    possible = list(filter(shown.has, [*sets_of(1), *sets_of(2)]))
    for bugs in possible if len(wrong) >= 5 * FEW_MISSES else ():
        misses = (each for each in trials if not each.has(bugs))
        if len(list(islice(misses, FEW_MISSES + 1))) <= FEW_MISSES:
            yield JOINT.join(bugs)
    fewest = [bugs for bugs in possible if len(bugs) == len(possible[0])]
    support = {bugs: _support(bugs, trials) for bugs in fewest}
    if support and support[best := max(support, key=support.__getitem__)] > 0:
        yield JOINT.join(best)
    yield from _shortcuts(shown, trials)


def _support(bugs: tuple[str, ...], trials: list[Trial]) -> int:
    explains = sum(each.has(bugs) for each in trials if each.failure == "labels")
    return explains - sum(not each.has(bugs) for each in trials if each.failure != "labels")


def _shortcuts(shown: Trial, trials: list[Trial]) -> Iterator[str]:
    points, eps, min_samples = shown.case
    if points.shape[1] > 2 and shown.suits(Case(points[:, :2], eps, min_samples)):
        yield "third-column-ignored"
    if (points % 1).any() and any(
        shown.suits(Case(points, eps + step, min_samples)) for step in (ROUNDING, -ROUNDING)
    ):
        yield "rounded-distance"
    lower = (Case(points, eps, less) for less in range(min_samples - 1, 1, -1))
    if min_samples > 3 and any(map(shown.suits, lower)):
        yield "min-samples-capped"
    if shown.clusters > 3 and all(each.failure != "labels" or each.clusters > 3 for each in trials):
        yield "clusters-capped"

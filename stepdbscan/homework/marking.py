"""Running a program on every case, shrinking its failure, and finding the bugs behind them all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from stepdbscan import families
from stepdbscan.data.label_files import NOISE_WORDS
from stepdbscan.data.labels import Labelling
from stepdbscan.data.matching import canonical
from stepdbscan.data.source import in_memory
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.reports.bugs import Suspect, sets_of
from stepdbscan.families.dbscan.reports.check import JOINT, readings_in_turn
from stepdbscan.families.dbscan.reports.legal import illegal
from stepdbscan.families.dbscan.reports.rounding import is_rounding
from stepdbscan.film.setup import Setup
from stepdbscan.homework.calling import FORMS, Reply, call
from stepdbscan.homework.cases import PLAIN, Case, cases

USUAL_NOISE = frozenset({"-1", "none", "nan", "", *NOISE_WORDS})
SMALL, STARTS, MOST_BUGS, HANG_SHARE = 8, 6, 3, 1 / 50
FEW_MISSES = 5
GRAVITY = ("hang", "exception", "wrong-shape", "labels", "changed-input")
NAMES = "ABCDEFGHJKLMPQRSTUVWXYZ"


def setup_of(case: Case) -> Setup:
    names = list(NAMES[: len(case.points)]) if len(case.points) <= len(NAMES) else None
    given = {"eps": case.eps, "min_samples": case.min_samples, "names": names}
    return Setup(in_memory(case.points), families.default_options().update(given))


def labelling_of(labels: Sequence[str], noise: str | None) -> Labelling:
    keys = [canonical(label).casefold() for label in labels]
    names = [key for key in dict.fromkeys(keys) if key not in USUAL_NOISE and key != noise]
    numbers = [names.index(key) if key in names else -1 for key in keys]
    return Labelling(np.array(numbers), names, "position")


@dataclass
class Trial:
    case: Case
    reply: Reply
    noise: str | None

    @cached_property
    def suspects(self) -> list[Suspect]:
        algorithm = setup_of(self.case).algorithm
        assert isinstance(algorithm, Dbscan) and self.reply.labels is not None
        labelling = labelling_of(self.reply.labels, self.noise)
        return [Suspect(each, algorithm.solution) for each in readings_in_turn(labelling)]

    @cached_property
    def failure(self) -> str | None:
        """A fault, or `labels`."""
        if self.reply.labels is not None:
            suspect = self.suspects[0]
            theirs, solution = suspect.theirs, suspect.solution
            if illegal(theirs, solution.structure).any() and not is_rounding(theirs, solution):
                return "labels"
        return self.reply.fault

    def has(self, bugs: Sequence[str]) -> bool:
        return any(suspect.has(bugs) for suspect in self.suspects)


class Marking:
    def __init__(self, function: Callable[..., Any], seconds: float) -> None:
        """The first call settles how the points are handed over, and what stands for noise."""
        self._function, self._seconds, self._form = function, seconds, 0
        self._first = call(function, PLAIN, 0, seconds)
        for form in range(1, len(FORMS)) if self._first.fault == "exception" else ():
            if (reply := call(function, PLAIN, form, seconds)).fault != "exception":
                self._form, self._first = form, reply
                break
        *clustered, a, b = (canonical(each).casefold() for each in self._first.labels or "xy")
        self._noise = a if a == b and a not in clustered else None

    def trial(self, case: Case, seconds: float) -> Trial:
        reply = self._first if case is PLAIN else call(self._function, case, self._form, seconds)
        return Trial(case, reply, self._noise)

    def findings(self, seed: int) -> dict[str, Any]:
        """As JSON data. After a hang the other cases count as failed."""
        trials, every = [], list(cases(seed))
        for case in every:
            trials.append(self.trial(case, self._seconds))
            if trials[-1].failure == "hang":
                break
        failed = [each for each in trials if each.failure]
        found: dict[str, Any] = {"passed": len(trials) - len(failed), "cases": len(every)}
        if not failed:
            return found
        least = self._smallest(failed)
        return found | {
            "cause": _cause(least, trials) if least.failure == "labels" else least.failure,
            "detail": least.reply.detail if least.failure != "labels" else "",
            "points": least.case.points.tolist(),
            "eps": least.case.eps,
            "min_samples": least.case.min_samples,
            "given": least.reply.labels,
            "noise": self._noise,
        }

    def _smallest(self, failed: list[Trial]) -> Trial:
        """Of the gravest kind; and from a case that is not an odd one, if there is such."""

        def rank(trial: Trial) -> tuple[int, bool]:
            points, _, min_samples = trial.case
            odd = min_samples < 3 or len(np.unique(points, axis=0)) < len(points)
            return GRAVITY.index(str(trial.failure)), odd

        best = None
        for start in sorted(failed, key=rank)[:STARTS]:
            shrunk = self._shrunk(start)
            best = shrunk if not best or len(shrunk.case.points) < len(best.case.points) else best
            if len(best.case.points) <= SMALL:
                break
        assert best
        return best

    def _shrunk(self, trial: Trial) -> Trial:
        # A few points take a moment, so a hang on them need not be waited out.
        seconds = self._seconds * (HANG_SHARE if trial.failure == "hang" else 1)
        while True:
            simpler = (self.trial(case, seconds) for case in _simpler(trial.case))
            if not (found := next((t for t in simpler if t.failure == trial.failure), None)):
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


def _cause(least: Trial, trials: list[Trial]) -> str:
    """The fewest bugs that give the program's labels on every case or, failing that, on most."""
    labelled = [each for each in trials if each.reply.labels is not None]
    telling = sorted(labelled, key=lambda each: (each.failure != "labels", -len(each.case.points)))
    for size in range(1, MOST_BUGS + 1):
        for bugs in sets_of(size):
            if least.has(bugs) and all(each.has(bugs) for each in telling):
                return JOINT.join(bugs)
    wrong = [each for each in telling if each.failure == "labels"]
    for bugs in filter(least.has, [*sets_of(1), *sets_of(2)]):
        misses = (each for each in telling if not each.has(bugs))
        if len(list(islice(misses, FEW_MISSES + 1))) <= FEW_MISSES * (len(wrong) >= 5 * FEW_MISSES):
            return JOINT.join(bugs)
    return "unknown"

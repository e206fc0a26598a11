"""A program's grade: the report, and its picture."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from stepdbscan.analysis.report import Grid
from stepdbscan.api.dbscan import dbscan_to_check
from stepdbscan.api.results import Answer
from stepdbscan.families.dbscan.films.verdict import DrawnCheck
from stepdbscan.families.dbscan.reports.check import explained
from stepdbscan.film.report import DrawnReport, result_film
from stepdbscan.film.setup import Setup
from stepdbscan.homework.cases import PLAIN, Case
from stepdbscan.homework.marking import Marking, labelling_of, setup_of
from stepdbscan.settings import values
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import parsed

if TYPE_CHECKING:
    from stepdbscan.film.film import Film

SECONDS = 3.0
KEYS = (
    *("verdict", "cause", "points", "eps", "min_samples", "labels", "expected", "witness"),
    *("passed", "cases"),
)


def checked_limits(seed: object, time_limit: object) -> tuple[int, float]:
    seconds = parsed("time_limit", values.between(0.01, 3600), time_limit)
    return parsed("seed", values.whole(0), seed), seconds


def grade(function: Callable[..., Any], seed: int = 0, time_limit: float = SECONDS) -> Answer:
    """Try `function(X, eps, min_samples)` on inputs of our own. Each call gets `time_limit` s."""
    if not callable(function):
        raise InputError("grade takes the function itself, as in sd.grade(my_dbscan).")
    seed, seconds = checked_limits(seed, time_limit)
    return answer_of(Marking(function, seconds).findings(seed))


def answer_of(findings: Mapping[str, Any]) -> Answer:
    report = Grade(findings)
    return Answer(report.setup.varied({"title": report.cause or report.verdict}), report)


class Grade(DrawnReport):
    """`verdict` is right or wrong. `points`, `eps` and `min_samples` are the smallest failure."""

    def __init__(self, findings: Mapping[str, Any]) -> None:
        self.cause, self.passed, self.cases = map(findings.get, ("cause", "passed", "cases"))
        self.verdict = "wrong" if self.cause else "right"
        self.eps, self.min_samples = findings.get("eps"), findings.get("min_samples")
        self.points = findings.get("points") and [list(map(_plain, p)) for p in findings["points"]]
        self.witness: str | None = findings.get("detail")
        self.labels = findings.get("given") and list(map(_plain, findings["given"]))
        case = (
            Case.of(self.points, findings["eps"], findings["min_samples"]) if self.points else None
        )
        self.setup, self._check = setup_of(case or PLAIN), None
        self.expected = self.setup.history.result.labels.tolist() if case else None
        if self.labels and not self.witness:
            check: Any = DrawnCheck(
                dbscan_to_check(self.setup).solution,
                [labelling_of(findings["given"], findings["noise"])],
            )
            self._check, self.witness = check, check.witness

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in KEYS}

    def blocks(self) -> Iterator[str | Grid]:
        if not self.cause:
            yield f"right: the labels are legal on all {self.cases} inputs."
            return
        yield f"wrong: it passes {self.passed} of {self.cases} inputs."
        if self.points and self.expected:
            setting = f"eps = {self.eps:g} and min_samples = {self.min_samples}"
            yield f"It fails on these points, with {setting}:"
            given = self.labels or [""] * len(self.points)
            rows = zip(
                self.points, given, self.expected, self.setup.history.result.roles, strict=True
            )
            yield Grid(
                ("point", "x", "y", "given", "a right label", "role"),
                [
                    list(map(str, (self.setup.points.name(row), *xy, *rest)))
                    for row, (xy, *rest) in enumerate(rows)
                ],
            )
        yield str(self.witness)
        yield f"Cause: {self.cause}{f' ({explained(self.cause)})' if self._check else ''}."

    def film(self, setup: Setup, moving: bool) -> "Film":
        if self._check:
            film: Film = self._check.film(setup, moving)
            return film
        return result_film(setup, self.witness or str(self), None, ())


def _plain(value: object) -> object:
    """A whole number as one, and any other label as it is."""
    with suppress(ValueError, OverflowError):
        if (number := float(str(value))) == int(number):
            return int(number)
    return value

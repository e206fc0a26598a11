"""A program's grade: the report, and its picture."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from stepdbscan.analysis.report import Grid, Report
from stepdbscan.api.reports import CheckReport
from stepdbscan.api.saveable import Drawable
from stepdbscan.families.dbscan.reports.check import explained
from stepdbscan.film.setup import Setup
from stepdbscan.homework.cases import PLAIN, Case
from stepdbscan.homework.marking import Marking, labelling_of, setup_of
from stepdbscan.settings import values
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import parsed

if TYPE_CHECKING:
    from stepdbscan.film.film import Film

SECONDS = 3.0
"""The default time limit for one call of the program."""
KEYS = (
    *("verdict", "cause", "points", "eps", "min_samples", "labels", "expected", "witness"),
    *("passed", "cases"),
)
"""The fields of a grade, in the order of its JSON."""


def checked_limits(seed: object, time_limit: object) -> tuple[int, float]:
    """The seed and the seconds as numbers. A bad value is refused."""
    seconds = parsed("time_limit", values.between(0.01, 3600), time_limit)
    return parsed("seed", values.whole(0), seed), seconds


def grade(
    function: Callable[..., Any], seed: int = 0, time_limit: float = SECONDS
) -> "GradeReport":
    """Try your own DBSCAN on many inputs, and report the smallest on which it fails.

    Parameters
    ----------
    function : Callable
        It is called as `function(X, eps, min_samples)`, and returns a label for each row.
    seed : int, default 0
        The seed of the inputs.
    time_limit : float, default 3.0
        The seconds that each call may take.
    """
    if not callable(function):
        raise InputError("grade takes the function itself, as in sd.grade(my_dbscan).")
    seed, seconds = checked_limits(seed, time_limit)
    return GradeReport(Marking(function, seconds).findings(seed))


class GradeReport(Report, Drawable):
    """How a program did, from `grade()` or the command of that name.

    `verdict` is "right" or "wrong", and the program `passed` so many of the `cases`. If it is
    wrong, `points`, `eps` and `min_samples` are the smallest input on which it fails, `labels` is
    what it gave, `expected` is a right answer, `witness` proves the fault and `cause` names it.
    """

    def __init__(self, findings: Mapping[str, Any]) -> None:
        """`findings` is plain data from `Marking`, since it may come from another process."""
        self.cause: str | None = findings.get("cause")
        self.verdict: str = "wrong" if self.cause else "right"
        self.passed: int = findings["passed"]
        self.cases: int = findings["cases"]
        self.eps: float | None = findings.get("eps")
        self.min_samples: int | None = findings.get("min_samples")
        points, given = findings.get("points"), findings.get("given")
        self.points: list[list[float]] | None = points and [list(map(_plain, p)) for p in points]
        self.labels: list[Any] | None = given and list(map(_plain, given))
        self.witness: str | None = findings.get("detail")
        case = (
            Case.of(self.points, findings["eps"], findings["min_samples"]) if self.points else None
        )
        setup = setup_of(case or PLAIN)
        self.expected: list[int] | None = setup.history.result.labels.tolist() if case else None
        self._setup = setup.varied({"title": self.cause or self.verdict})
        self._check: CheckReport | None = None
        if self.labels and not self.witness:
            self._check = CheckReport(setup, [labelling_of(findings["given"], findings["noise"])])
            self.witness = self._check.witness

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
                self.points, given, self.expected, self._setup.history.result.roles, strict=True
            )
            yield Grid(
                ("point", "x", "y", "given", "a right label", "role"),
                [
                    list(map(str, (self._setup.points.name(row), *xy, *rest)))
                    for row, (xy, *rest) in enumerate(rows)
                ],
            )
        yield str(self.witness)
        yield f"Cause: {self.cause}{f' ({explained(self.cause)})' if self._check else ''}."

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.film.report import result_film

        if self._check:
            return self._check._film(setup, moving)
        return result_film(setup, self.witness or str(self), None, ())


def _plain(value: object) -> Any:
    """A whole number as an int, so that 2.0 prints as 2. Any other value is left as it is."""
    with suppress(ValueError, OverflowError):
        if (number := float(str(value))) == int(number):
            return int(number)
    return value

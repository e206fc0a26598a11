"""A program's grade: the report, and its picture."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from stepdbscan.analysis.report import Grid, Report
from stepdbscan.api.check_report import CheckReport
from stepdbscan.api.saveable import Drawable
from stepdbscan.film.setup import Setup
from stepdbscan.homework.cases import PLAIN
from stepdbscan.homework.child import findings_of, references_of
from stepdbscan.homework.diagnosis import explanation
from stepdbscan.homework.marking import Findings, Request, findings_of_program
from stepdbscan.homework.trial import labelling_of, setup_of
from stepdbscan.programs.calling import compiled
from stepdbscan.programs.recording import LabelChange, Recording
from stepdbscan.programs.trivial import Case
from stepdbscan.settings import values
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import parsed

if TYPE_CHECKING:
    from stepdbscan.film.film import Film

SECONDS = 3.0
"""The default time limit for one call of the program."""
KEYS = (
    *("verdict", "cause", "points", "eps", "min_samples", "labels", "expected", "witness"),
    *("passed", "cases", "calling", "two_columns", "reason"),
)
"""The fields of a grade, in the order of its JSON."""
TWO_COLUMNS = "It is written for two columns, so the inputs with three were left out."


def request_of(seed: object, time_limit: object, call: object, record: bool) -> Request:
    """The user's settings, checked. A bad value is refused."""
    seconds = parsed("time_limit", values.between(0.01, 3600), time_limit)
    code = None if call is None else str(call)
    compiled(code or "")
    return Request(parsed("seed", values.whole(0), seed), seconds, code, record)


def grade(
    function: Callable[..., Any] | str | os.PathLike[str],
    seed: int = 0,
    time_limit: float = SECONDS,
    *,
    call: str | None = None,
) -> "GradeReport":
    """Try your own DBSCAN on many inputs, and report the smallest on which it fails.

    Parameters
    ----------
    function : Callable, str or path
        A function or a class, as you wrote it. Or its file: "hw3.py" or "hw3.ipynb:NAME".
    seed : int, default 0
        The seed of the inputs.
    time_limit : float, default 3.0
        The CPU seconds that each call may take.
    call : str, optional
        How to call it, where that cannot be told: "Mine(eps, min_samples).fit(X)".
    """
    request = request_of(seed, time_limit, call, record=True)
    if callable(function):
        return _for_python(findings_of_program(function, request))
    if not isinstance(function, str | os.PathLike):
        raise InputError("grade takes the function itself, as in sd.grade(my_dbscan).")
    if len(references := references_of([os.fspath(function)])) > 1:
        raise InputError(f"{function} matches {len(references)} files. Grade them in a loop.")
    [findings] = findings_of(references, request)
    return _for_python(findings)


def _for_python(findings: Findings) -> "GradeReport":
    """A reason is worded with flags. As an error's text, it has the keywords in their place."""
    if reason := findings.get("reason"):
        findings = findings | {"reason": str(InputError(reason))}
    return GradeReport(findings)


class GradeReport(Report, Drawable):
    """How a program did, from `grade()` or the command of that name.

    `verdict` is "right", "wrong" or "not-run". A program that was not run has a `reason` and no
    mark. Any other `passed` so many of the `cases`, `calling` says how it was called and read, and
    `two_columns` whether it was excused the inputs with three. If it is wrong, `points`, `eps` and
    `min_samples` are the smallest input on which it fails, `labels` is what it gave, `expected` is
    a right answer, `witness` proves the fault and `cause` names it.
    """

    def __init__(self, findings: Mapping[str, Any]) -> None:
        """`findings` is plain data from `Marking`, since it may come from another process."""
        self.cause: str | None = findings.get("cause")
        self.reason: str | None = findings.get("reason")
        self.verdict: str = "not-run" if self.reason else "wrong" if self.cause else "right"
        self.passed: int | None = findings.get("passed")
        self.cases: int | None = findings.get("cases")
        self.calling: str | None = findings.get("calling")
        self.two_columns: bool = findings.get("two_columns", False)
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
        self._files: list[str] = findings.get("files", [])
        self._strict_test: tuple[str, int] | None = findings.get("strict_test")
        self._place: str | None = findings.get("place")
        self._recording = None
        if recorded := findings.get("recording"):
            changes = [LabelChange(*each) for each in recorded["changes"]]
            self._recording = Recording(**recorded | {"changes": changes})
        self._check: CheckReport | None = None
        if self.labels and not self.witness:
            self._check = CheckReport(setup, [labelling_of(findings["given"], findings["noise"])])
            self.witness = self._check.witness

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in KEYS}

    def blocks(self) -> Iterator[str | Grid]:
        if self.reason:
            yield f"not-run: {self.reason}"
            return
        if self.cause:
            yield f"wrong: it passes {self.passed} of {self.cases} inputs."
            yield from self._failure(self.cause)
        else:
            yield f"right: the labels are legal on all {self.cases} inputs."
        if self.two_columns:
            yield TWO_COLUMNS
        yield str(self.calling)

    def _failure(self, cause: str) -> Iterator[str | Grid]:
        if self.points and self.expected:
            setting = f"eps = {self.eps:g} and min_samples = {self.min_samples}"
            yield f"It fails on these points, with {setting}:"
            given = self.labels or [""] * len(self.points)
            rows = zip(
                self.points, given, self.expected, self._setup.history.result.roles, strict=True
            )
            yield Grid(
                ("point", *"xyz"[: len(self.points[0])], "given", "a right label", "role"),
                [
                    list(map(str, (self._setup.points.name(row), *xy, *rest)))
                    for row, (xy, *rest) in enumerate(rows)
                ],
            )
        yield str(self.witness)
        yield f"Cause: {cause}{f' ({explanation(cause)})' if self._check else ''}."
        if self._place:
            yield f"That test is at {self._place}."

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.families.dbscan.watched.failure import failure_film
        from stepdbscan.film.report import result_film

        if self.reason:
            raise InputError(f"There is nothing to draw. {self.reason}")
        has_a_line = self.cause == "exception" or self._strict_test
        if self._recording and (self._recording.changes or has_a_line):
            return failure_film(
                setup, self._recording, self._files, str(self.witness), self._strict_test
            )
        if self._check:
            return self._check._film(setup, moving)
        return result_film(setup, self.witness or str(self), None, ())


def _plain(value: object) -> Any:
    """A whole number as an int, so that 2.0 prints as 2. Any other value is left as it is."""
    with suppress(ValueError, OverflowError):
        if (number := float(str(value))) == int(number):
            return int(number)
    return value

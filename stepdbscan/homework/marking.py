"""Running a program on every case, and putting together what was found."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from stepdbscan.homework.cases import THREE_COLUMNS, cases
from stepdbscan.homework.columns import is_for_two_columns
from stepdbscan.homework.diagnosis import cause_of
from stepdbscan.homework.processes import leaving_no_process
from stepdbscan.homework.shrinking import smallest
from stepdbscan.homework.strict_eps import strict_test_of
from stepdbscan.homework.trial import Trial
from stepdbscan.programs.code_file import NotRun, place_in
from stepdbscan.programs.program import Program
from stepdbscan.programs.trivial import Case
from stepdbscan.programs.watching import watch, where_it_hangs
from stepdbscan.settings.errors import InputError

Findings = dict[str, Any]
"""What `GradeReport` is made from. It is JSON data, since it may come from another process."""
HANG_SHARE = 1 / 50
"""A few points take a moment, so while a hang is shrunk, a call gets this share of its time."""


class Request(NamedTuple):
    """The user's settings for `grade`."""

    seed: int
    seconds: float
    call: str | None
    record: bool
    """Whether to watch the program fail, for a picture."""


def findings_of_program(
    source: Any, request: Request, log: Callable[[Findings], None] = lambda _: None
) -> Findings:
    """Before each call, `log` gets what the findings would be if that call never returned."""
    with leaving_no_process():
        try:
            program = Program(source, request.call, request.seconds)
        except NotRun as error:
            return {"reason": error.advice.with_flags}
        return Marking(program, request, log).findings()


class Marking:
    """One program's way through the cases."""

    def __init__(self, program: Program, request: Request, log: Callable[[Findings], None]) -> None:
        self._program, self._request, self._log = program, request, log
        self._cases, self._passed, self._slowest = list(cases(request.seed)), 0, 0.0
        self._two_columns = False

    def findings(self) -> Findings:
        """After a hang, the cases that are left count as failed."""
        trials: list[Trial] = []
        for case in self._cases:
            # A hang on the trivial inputs was waited for in full, and the first case is like them.
            again = self._program.never_returns and not trials
            seconds = self._program.brief_seconds if again else self._request.seconds
            trial = self._trial(case, seconds)
            if case is THREE_COLUMNS[0] and is_for_two_columns(trial, self._program):
                self._two_columns = True
                break
            trials.append(trial)
            self._passed += not trial.failure
            if trial.failure == "hang":
                break
        if not (failed := [each for each in trials if each.failure]):
            return self._marks()
        shown = smallest(failed, self._retry)
        found = self._marks() | self._failure(shown, trials)
        if shown.failure == "hang":
            self._log(found)
            found["detail"] = where_it_hangs(self._program, shown.case, self._hang_seconds)
        elif found["cause"] == "strict-eps":
            self._log(found)
            found |= self._strict_test(shown.case)
        if self._request.record:
            self._log(found)
            found |= self._recording(shown)
        return found

    def _trial(self, case: Case, seconds: float) -> Trial:
        self._log(self._marks() | _input(case) | {"unfinished": True})
        start, reply = time.process_time(), self._program.reply(case, seconds)
        if reply.fault != "hang":
            self._slowest = max(self._slowest, time.process_time() - start)
        return Trial(case, reply, self._program.noise)

    def _retry(self, case: Case, failed: Trial) -> Trial:
        hung = failed.failure == "hang"
        return self._trial(case, self._hang_seconds if hung else self._request.seconds)

    @property
    def _hang_seconds(self) -> float:
        """A slow program must not seem to hang on a case that it would have finished."""
        seconds = self._request.seconds
        return min(seconds, max(seconds * HANG_SHARE, 3 * self._slowest))

    def _marks(self) -> Findings:
        return {
            "passed": self._passed,
            "cases": len(self._cases) - len(THREE_COLUMNS) * self._two_columns,
            "calling": self._program.calling,
            "two_columns": self._two_columns,
        }

    def _failure(self, shown: Trial, trials: list[Trial]) -> Findings:
        wrong_labels = shown.failure == "labels"
        return _input(shown.case) | {
            "cause": cause_of(shown, trials) if wrong_labels else shown.failure,
            "detail": "" if wrong_labels else shown.reply.detail,
            "given": shown.reply.labels,
            "noise": self._program.noise,
        }

    def _strict_test(self, case: Case) -> Findings:
        if not (line := strict_test_of(self._program, case)):
            return {}
        return {"strict_test": line, "place": place_in(self._program.files[line[0]], *line)}

    def _recording(self, shown: Trial) -> Findings:
        """A program that is past the limits of watching still has its mark and its picture."""
        hangs_within = self._hang_seconds if shown.failure == "hang" else None
        try:
            recording = watch(self._program, shown.case, hangs_within)
        except InputError:
            return {}
        return {"recording": recording._asdict(), "files": list(self._program.files)}


def _input(case: Case) -> Findings:
    return {"points": case.points.tolist(), "eps": case.eps, "min_samples": case.min_samples}

"""Grading files, each in a process of its own. That contains accidents, and is no sandbox."""

import glob
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from stepdbscan.families.dbscan.own.program import load_function
from stepdbscan.homework.cases import cases
from stepdbscan.homework.marking import Marking
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError

USUAL_NAME, CALLS, START = "dbscan", 5, 5
"""A whole process may take as long as so many calls, and so many seconds more."""


def references_of(given: Sequence[str]) -> list[str]:
    """FILE.py:NAME for each. No shell expands a pattern that has :NAME after it, so this does."""
    found = []
    for each in given:
        file, name = each.rsplit(":", 1) if ".py:" in each else (each, USUAL_NAME)
        file = os.path.expanduser(file)  # noqa: PTH111
        files = [file] if Path(file).is_file() else sorted(glob.glob(file))  # noqa: PTH207
        if not files or not all(path.endswith(".py") for path in files):
            raise InputError(f"There is no Python file {file}. Give FILE.py:NAME.")
        found += [f"{path}:{name}" for path in files]
    limits.require(len(found), limits.PROGRAMS, "programs", "Grade them in batches.")
    return list(dict.fromkeys(found))


def findings_of(references: Sequence[str], seed: int, seconds: float) -> Iterator[dict[str, Any]]:
    """In order, with one process at work on each core."""
    running = deque[_Child]()
    with tempfile.TemporaryDirectory() as folder:
        try:
            for number, reference in enumerate(references):
                running.append(_Child(reference, seed, seconds, Path(folder, f"{number}.json")))
                while running and (
                    len(running) >= (os.cpu_count() or 1) or reference == references[-1]
                ):
                    yield running[0].findings()
                    running.popleft()
        finally:
            for child in running:
                child.end()


class _Child:
    def __init__(self, reference: str, seed: int, seconds: float, result: Path) -> None:
        self._result, self._allowed = result, CALLS * seconds + START
        self._deadline = time.monotonic() + self._allowed
        # -P keeps a student's numpy.py in the current folder from standing in for ours.
        command = [
            sys.executable,
            "-BPm",
            "stepdbscan.homework.child",
            reference,
            str(seed),
            str(seconds),
            str(result),
        ]
        quiet: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        self._process = subprocess.Popen(command, env=os.environ | {"MPLBACKEND": "Agg"}, **quiet)

    def end(self) -> None:
        self._process.kill()
        self._process.wait()

    def findings(self) -> dict[str, Any]:
        try:
            status = self._process.wait(max(self._deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            self.end()
            return _failed("hang", f"The program does not finish within {self._allowed:g} s.")
        if not self._result.exists():
            return _failed("exception", f"The program ends Python itself, with status {status}.")
        found: dict[str, Any] = json.loads(self._result.read_text("utf-8"))
        return found


def _failed(cause: str, detail: str) -> dict[str, Any]:
    return {"passed": 0, "cases": len(list(cases(0))), "cause": cause, "detail": detail}


def _main(reference: str, seed: str, seconds: str, result: str) -> None:
    sys.argv = [reference.rpartition(":")[0]]
    try:
        function = load_function(reference)
    except InputError as error:
        found = _failed("exception", f"The file does not load: {error}")
    else:
        # The function may import the files beside it as late as it likes.
        sys.path.append(str(Path(sys.argv[0]).resolve().parent))
        found = Marking(function, float(seconds)).findings(int(seed))
    Path(result).write_text(json.dumps(found), "utf-8")
    # A thread of the program's may never end.
    os._exit(0)


if __name__ == "__main__":
    _main(*sys.argv[1:])

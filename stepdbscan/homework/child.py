"""Grading files, each in a process of its own. That contains accidents, and is no sandbox.

The child limits each call by itself. But a program can end Python, or get stuck where it cannot be
interrupted. So before each call the child appends to a log what the findings would be if that call
never returned. The parent ends a child whose log stops growing, and takes the log's last line.
"""

import glob
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from stepdbscan.homework import processes
from stepdbscan.homework.marking import Findings, Request, findings_of_program
from stepdbscan.programs.code_file import SUFFIXES, split_reference
from stepdbscan.programs.timing import PATIENCE
from stepdbscan.settings import limits
from stepdbscan.settings.cores import usable_cores
from stepdbscan.settings.errors import InputError

STARTING, SPARE = 60, 5
"""The CPU seconds, beyond a call's own, that a child may take to start, and between two calls."""
ENVIRONMENT = {
    "MPLBACKEND": "Agg",
    # The order of a set of strings must not change a mark from one day to the next.
    "PYTHONHASHSEED": "0",
    # Idle threads spin, which would count as the program's CPU time.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # A program may write ε to a file, or to sys.__stdout__, under any locale.
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8:replace",
}


def references_of(given: Sequence[str]) -> list[str]:
    """FILE[:NAME] for each. No shell expands a pattern that has :NAME after it, so this does."""
    found = []
    for each in given:
        file, name = split_reference(each)
        file = os.path.expanduser(file)  # noqa: PTH111
        files = [file] if Path(file).is_file() else sorted(glob.glob(file))  # noqa: PTH207
        if not (files := [path for path in files if path.endswith(SUFFIXES)]):
            raise InputError(f"There is no Python file {file}. Give a .py or an .ipynb file.")
        found += [f"{path}:{name}" if name else path for path in files]
    limits.require(len(found), limits.PROGRAMS, "programs", "Grade them in batches.")
    return list(dict.fromkeys(found))


def findings_of(references: Sequence[str], request: Request) -> Iterator[Findings]:
    """In order, with one process at work on each core."""
    stop, pool = threading.Event(), ThreadPoolExecutor(usable_cores())
    try:
        yield from pool.map(lambda each: _from_a_child(each, request, stop), references)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _from_a_child(reference: str, request: Request, stop: threading.Event) -> Findings:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (log := Path(folder, "log")).touch()
        # The program works in an empty folder, so the files that it writes replace nobody's.
        (work := Path(folder, "work")).mkdir()
        mark, null = processes.new_mark(), subprocess.DEVNULL
        # -P keeps a student's numpy.py in the current folder from standing in for ours.
        command = [sys.executable, "-BPm", __name__, str(Path(reference).absolute())]
        child = psutil.Popen(
            [*command, json.dumps(request), str(log), str(work)],
            env=os.environ | ENVIRONMENT | {mark: "1"},
            stdin=null,
            stdout=null,
            stderr=null,
            start_new_session=True,
        )
        try:
            status = _wait(child, log, request.seconds, stop)
        finally:
            _end(child, mark)
        *lines, _ = log.read_text("utf-8").split("\n")
    return _last_findings(lines, status, Path(split_reference(reference)[0]).name)


def _wait(child: psutil.Popen, log: Path, seconds: float, stop: threading.Event) -> int | None:
    """The child's exit status, or None if it got stuck."""
    size, cpu_limit, clock_limit = -1, 0.0, 0.0
    while child.poll() is None and not stop.wait(0.02):
        with suppress(psutil.Error):
            used = processes.cpu_seconds(child)
            if size != (size := log.stat().st_size):
                allowed = 2 * seconds + (SPARE if size else STARTING)
                cpu_limit, clock_limit = used + allowed, time.monotonic() + PATIENCE * allowed
            if used > cpu_limit or time.monotonic() > clock_limit:
                break
    status: int | None = child.poll()
    return status


def _end(child: psutil.Popen, mark: str) -> None:
    family: list[psutil.Process] = [child]
    with suppress(psutil.Error):
        family += child.children(recursive=True)
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    processes.end(mark, family)
    child.wait()


def _last_findings(lines: list[str], status: int | None, name: str) -> Findings:
    what = "does not finish" if status is None else f"ends Python itself, with status {status}"
    if not lines:
        remedy = "Look for an endless loop" if status is None else "Take out what ends it"
        return {"reason": f"{name} {what}, on loading or on a trivial input. {remedy}."}
    found: Findings = json.loads(lines[-1])
    if found.pop("unfinished", False):
        found |= {"cause": "hang" if status is None else "exception"}
        found |= {"detail": f"The program {what}."}
    return found


def _main(reference: str, request: str, log: str, work: str) -> None:
    # The program may import the files beside it through importlib, which its loader does not see.
    sys.argv = [split_reference(reference)[0]]
    sys.path.append(str(Path(sys.argv[0]).parent))
    os.chdir(work)

    def append(found: Findings) -> None:
        with Path(log).open("a", encoding="utf-8") as file:
            file.write(json.dumps(found) + "\n")

    append(findings_of_program(reference, Request(*json.loads(request)), append))
    # A thread of the program's may never end.
    os._exit(0)


if __name__ == "__main__":
    _main(*sys.argv[1:])

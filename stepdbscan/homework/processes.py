"""Timing and ending the processes that a student's program starts.

A process that detaches itself is nobody's child any more, but it still inherits the environment.
So the program runs with a mark in its environment, and whatever carries that mark is ended.
"""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import psutil

from stepdbscan.export.safely import WINDOWS


def new_mark() -> str:
    """The name of an environment variable that nothing else has."""
    return f"STEPDBSCAN_GRADING_{uuid.uuid4().hex.upper()}"


def cpu_seconds(python: psutil.Process) -> float:
    """On Windows a virtual environment's python.exe only starts the real one, and waits for it."""
    working = [python, *python.children()] if WINDOWS else [python]
    return sum(sum(each.cpu_times()[:2]) for each in working)


def end(mark: str, known: Iterable[psutil.Process]) -> None:
    """End the known processes, and all others that carry the mark."""
    doomed = {*known, *_marked(mark)}
    while doomed:
        for process in doomed:
            with suppress(psutil.Error):
                process.kill()
        # One of them may have started another just before it was killed.
        doomed = set(_marked(mark)) - doomed


def _marked(mark: str) -> Iterator[psutil.Process]:
    for process in psutil.process_iter():
        # Windows refuses to show some of its own processes with a plain OSError.
        with suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and mark in process.environ():
                yield process


@contextmanager
def leaving_no_process() -> Iterator[None]:
    """End the processes that this one starts within the block."""
    mark, me = new_mark(), psutil.Process()
    before = set(me.children(recursive=True))
    os.environ[mark] = "1"
    try:
        yield
    finally:
        os.environ.pop(mark, None)
        end(mark, set(me.children(recursive=True)) - before)

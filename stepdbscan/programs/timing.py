"""Running a piece of a student's program quietly, repeatably, and for a limited time."""

import ctypes
import io
import random
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TypeVar

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.programs.workplace import Worker, empty_folder

T = TypeVar("T")
PATIENCE = 20
"""A call may last this many times its CPU limit by the clock: it may sleep, or wait for a core."""


class Hang(Exception):
    """A call used up its time."""


class _Stopped(BaseException):
    """Raised inside a call that is given up on. `except Exception` does not catch it."""


class _Sink(io.TextIOWrapper):
    """It takes any text in any locale, and keeps none."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), "utf-8", "replace")

    def write(self, text: str) -> int:
        return len(text)


def limited(work: Callable[[], T], seconds: float) -> T:
    """The limit is on CPU time, so a busy machine changes no result.

    The work runs in a thread of its own, which can be given up on, and whose tracing does not
    disturb a debugger on the caller's thread.
    """
    outcome: list[tuple[Any, BaseException | None]] = []

    def run() -> None:
        try:
            outcome.append((work(), None))
        except BaseException as error:
            outcome.append((None, error))

    with _quiet(), _seeded(), empty_folder() as folder:
        thread = Worker(run, folder)
        thread.start()
        try:
            _wait(thread, seconds)
        finally:
            _stop(thread)
    result, error = outcome[0]
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _wait(thread: threading.Thread, seconds: float) -> None:
    """Time spent importing a library is not counted: it says nothing of the program."""
    limits, used, last = np.array([seconds, PATIENCE * seconds]), np.zeros(2), _clocks()
    while thread.is_alive():
        if (used > limits).any():
            raise Hang
        thread.join(0.01)
        step = (now := _clocks()) - last
        used, last = used + step * (not _is_importing(thread)), now


def _clocks() -> Floats:
    return np.array([time.process_time(), time.monotonic()])


def _is_importing(thread: threading.Thread) -> bool:
    frame = sys._current_frames().get(thread.ident or 0)
    while frame and frame.f_code.co_name != "_load_unlocked":
        frame = frame.f_back
    return frame is not None


def _stop(thread: threading.Thread) -> None:
    """It ends any loop in Python. A call that blocks is left to itself."""
    for _ in range(10):
        if thread.is_alive():
            identity = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(_Stopped))
            thread.join(0.02)


@contextmanager
def _quiet() -> Iterator[None]:
    """What it prints is dropped, `input()` finds nothing to wait for, and it has no arguments."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    arguments, sys.argv = sys.argv, sys.argv[:1]
    try:
        with (
            redirect_stdout(_Sink()),
            redirect_stderr(_Sink()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        sys.stdin, sys.argv = keyboard, arguments


@contextmanager
def _seeded() -> Iterator[None]:
    """A program that picks points at random does the same each time. The caller's state is kept."""
    states = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])

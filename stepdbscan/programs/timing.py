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

    thread = threading.Thread(target=run, daemon=True)
    cpu_deadline, deadline = time.process_time() + seconds, time.monotonic() + PATIENCE * seconds
    with _quiet(), _seeded():
        thread.start()
        try:
            while (
                not outcome and time.process_time() < cpu_deadline and time.monotonic() < deadline
            ):
                thread.join(0.01)
            if not outcome:
                raise Hang
            thread.join()
        finally:
            _stop(thread)
    result, error = outcome[0]
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def _stop(thread: threading.Thread) -> None:
    """It ends any loop in Python. A call that blocks is left to itself."""
    for _ in range(10):
        if thread.is_alive():
            identity = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(_Stopped))
            thread.join(0.02)


@contextmanager
def _quiet() -> Iterator[None]:
    """What it prints is dropped, and `input()` finds nothing to wait for."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            redirect_stdout(_Sink()),
            redirect_stderr(_Sink()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        sys.stdin = keyboard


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

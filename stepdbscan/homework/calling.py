"""Calling a student's function so that whatever it does becomes a finding."""

import contextlib
import ctypes
import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.families.dbscan.own.program import blamed, file_of
from stepdbscan.homework.cases import Case

FORMS: tuple[Callable[[Floats], Any], ...] = (
    np.copy,
    np.ndarray.tolist,
    lambda points: list(map(tuple, points.tolist())),
)
"""The ways to hand over the points."""


class Reply(NamedTuple):
    labels: list[str] | None = None
    """As text, which any convention can be read from."""
    fault: str | None = None
    """exception, hang, wrong-shape or changed-input."""
    detail: str = ""


def call(function: Callable[..., Any], case: Case, form: int, seconds: float) -> Reply:
    """In a thread, which can be given up on. What it prints is dropped."""
    replies: list[Reply] = []
    thread = threading.Thread(
        target=lambda: replies.append(_reply(function, case, form)), daemon=True
    )
    with open(os.devnull, "w") as sink, contextlib.redirect_stdout(sink):  # noqa: PTH123
        thread.start()
        try:
            thread.join(seconds)
            if replies:
                return replies[0]
        finally:
            _stop(thread)
    return Reply(None, "hang", "The program does not finish. Look for a queue that never empties.")


def _stop(thread: threading.Thread) -> None:
    """It ends any loop in Python. A call that blocks is left to itself."""
    for _ in range(10):
        if thread.is_alive():
            identity = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(SystemExit))
            thread.join(0.02)


def _reply(function: Callable[..., Any], case: Case, form: int) -> Reply:
    given = FORMS[form](case.points)
    try:
        found = function(given, case.eps, case.min_samples)
        labels = _labels(found, len(case.points))
    except BaseException as error:
        return Reply(None, "exception", f"The program stops: {blamed(error, file_of(function))}")
    if labels is None:
        wanted = f"It must return one label for each of the {len(case.points)} points."
        return Reply(None, "wrong-shape", f"The program returns {_described(found)}. {wanted}")
    if not _is_intact(given, case.points):
        return Reply(labels, "changed-input", "The program changes X, which is its caller's.")
    return Reply(labels)


def _labels(found: Any, count: int) -> list[str] | None:
    found = getattr(found, "labels_", found)
    if isinstance(found, dict) and found.keys() == set(range(count)):
        found = [found[row] for row in range(count)]
    try:
        cells = np.array(found, dtype=object)
    except ValueError:
        return None
    flat = cells.ravel().tolist()
    if cells.shape not in ((count,), (count, 1), (1, count)):
        return None
    if not all(cell is None or np.isscalar(cell) for cell in flat):
        return None
    return [str(cell)[:40] for cell in flat]


def _described(found: Any) -> str:
    if found is None:
        return "None"
    shape = getattr(found, "shape", None)
    size = (
        f" of shape {shape}" if shape else f" of {len(found)}" if hasattr(found, "__len__") else ""
    )
    return f"a {type(found).__name__}{size}"


def _is_intact(given: Any, points: Floats) -> bool:
    try:
        return bool(np.array_equal(given, points))
    except ValueError:
        return False

"""Keeping a student's program from harming the user's files.

Such a program often saves its result, sometimes over its own data. It is called many times, on
points that are not its author's, so each call works in an empty folder of its own. This guards
against accidents, and is no sandbox.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


class Worker(threading.Thread):
    """The thread that runs a program. It cannot write over a file that was there before it."""

    def __init__(self, work: Callable[[], None], folder: Path) -> None:
        super().__init__(target=work, daemon=True)
        self.folder = folder
        _guard_files()


@contextmanager
def empty_folder() -> Iterator[Path]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        yield Path(folder).resolve()


def open_harmlessly(file: Any, mode: str = "r", *rest: Any, **keywords: Any) -> Any:
    """A program's `open`. What it writes goes to its working folder, wherever it was meant for."""
    if mode[:1] in ("w", "a", "x") and not isinstance(file, int):
        file = Path(os.fsdecode(file)).name
    return open(file, mode, *rest, **keywords)  # noqa: PTH123


@cache
def _guard_files() -> None:
    """Python cannot take an audit hook away again, so one serves every worker."""
    sys.addaudithook(_refuse_overwriting)


def _refuse_overwriting(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        return
    if isinstance(worker := threading.current_thread(), Worker) and not isinstance(
        arguments[0], int
    ):
        path = Path(os.fsdecode(arguments[0])).resolve()
        if path.is_file() and not path.is_relative_to(worker.folder):
            raise PermissionError(f"it would write over {path}, with points that are not yours")

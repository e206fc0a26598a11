"""How commands report: results go to standard output, and the files written to standard error."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from stepdbscan.export.safely import explained
from stepdbscan.settings.errors import notice

if TYPE_CHECKING:
    from stepdbscan.analysis.report import Report
    from stepdbscan.api.saveable import Saveable

OUTPUTS = Path("outputs")


@contextmanager
def results() -> Iterator[TextIO]:
    """Standard output. A reader may leave early, as `head` does, and that changes no status."""
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        # Python would otherwise fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise explained(error, "the results") from None


def say(text: object, end: str = "\n") -> None:
    with results() as file:
        print(text, end=end, file=file)


def save(drawable: "Saveable", outputs: list[Any], **options: Any) -> None:
    if outputs:
        drawable.save(*outputs, **options)
        notice(f"Wrote {', '.join(map(str, outputs))}")


def print_report(report: "Report", as_json: bool) -> None:
    say(json.dumps(report.to_dict(), ensure_ascii=False) if as_json else report.with_flags())

"""How commands report: results go to standard output, and the files written to standard error."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from stepdbscan.export.safely import explained, is_closed_pipe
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
        _discard(sys.stdout)
        if not is_closed_pipe(error):
            raise explained(error, "the results") from None


def flush_at_exit() -> None:
    """Keep the exit status as it is if the reader of `--help`, or of the notices, has left."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError as error:
            if is_closed_pipe(error):
                _discard(stream)


def _discard(stream: TextIO) -> None:
    """Python would otherwise fail again when it flushes the stream at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(text: object, end: str = "\n") -> None:
    with results() as file:
        print(text, end=end, file=file)


def save(drawable: "Saveable", outputs: list[Any], **options: Any) -> None:
    if outputs:
        drawable.save(*outputs, **options)
        notice(f"Wrote {', '.join(map(str, outputs))}")


def print_report(report: "Report", as_json: bool) -> None:
    say(json.dumps(report.to_dict(), ensure_ascii=False) if as_json else report.with_flags())

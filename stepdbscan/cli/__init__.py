"""The command line."""

import gc
import io
import logging
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from stepdbscan.cli import commands, homework
from stepdbscan.cli.parser import parse
from stepdbscan.cli.printing import flush_at_exit
from stepdbscan.settings.advice import with_flags
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.notices import filtered

USER_ERROR, INTERRUPTED = 2, 130
STOPS = ("SIGTERM", "SIGHUP", "SIGQUIT")


def start() -> int:
    """The program itself. Collecting garbage often, or at exit, takes a fifth of a short run."""
    gc.set_threshold(1_000_000)
    try:
        return main()
    finally:
        flush_at_exit()
        gc.freeze()


def main(argv: Sequence[str] | None = None) -> int:
    # On Windows a pipe would get the local code page, which may have no ε and no Chinese.
    for stream, errors in (sys.stdout, "replace"), (sys.stderr, "backslashreplace"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)
    try:
        with _stopping_like_ctrl_c(), filtered(_reworded_with_flags):
            arguments = parse(argv)
            module = homework if arguments.command in ("grade", "exercise") else commands
            status: int = getattr(module, arguments.command)(arguments) or 0
            return status
    except InputError as error:
        return _fail(error.advice.with_flags)
    except MemoryError:
        return _fail("Out of memory. Use fewer points, a smaller --eps or a smaller --size.")
    except KeyboardInterrupt:
        _fail("Interrupted.")
        return INTERRUPTED
    except OSError as error:
        return _fail(f"{error}. Check the path.")


@contextmanager
def _stopping_like_ctrl_c() -> Iterator[None]:
    """Being killed or hung up on should clean up too. Under nohup, SIGHUP stays ignored."""
    stops = [getattr(signal, name) for name in STOPS if hasattr(signal, name)]
    stops = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    for stop in stops:
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)


def _reworded_with_flags(record: logging.LogRecord) -> bool:
    record.msg = with_flags(record.msg)
    return True


def _fail(message: str) -> int:
    # After a hang-up there is no terminal to tell.
    with suppress(OSError):
        print(f"stepdbscan: {message}", file=sys.stderr)
    return USER_ERROR

"""The command line."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from stepdbscan.cli import commands
from stepdbscan.cli.parser import build_parser
from stepdbscan.errors import InputError

USER_ERROR, INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Being killed should clean up as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        arguments = build_parser().parse_args(argv)
        status: int = getattr(commands, arguments.command)(arguments) or 0
        sys.stdout.flush()
        return status
    except InputError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("Out of memory. Use fewer points, a smaller --eps or a smaller --size.")
    except KeyboardInterrupt:
        _fail("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        # As under `| head`. Python would otherwise complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _fail(f"{error}. Check the path and the free disk space.")
    finally:
        signal.signal(signal.SIGTERM, before)


def _fail(message: str) -> int:
    print(f"stepdbscan: {message}", file=sys.stderr)
    return USER_ERROR

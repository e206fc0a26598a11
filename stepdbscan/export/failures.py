"""Why an encoder stopped: it had no room, it was killed, or it failed by itself."""

import errno
import os
import signal

from stepdbscan.export.safely import explained
from stepdbscan.settings.errors import InputError

NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
CRASHES = "SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGABRT"
STOPPED = 255
"""ffmpeg catches the signals that ask it to stop, and leaves with this status."""
INTERRUPTED = "exit requested", "could not find codec parameters"
"""What it says if one comes while it opens our inputs, which are always valid."""


def failure(name: str, status: int, log: str) -> InputError:
    """The error for an encoder that failed to write the file `name`.

    `status` is its exit status, or minus the number of the signal that ended it.
    """
    sent = {-each.value: each.name for each in signal.Signals}.get(status)
    for code in NO_ROOM:
        # On a full disk the log may be lost too, so the status also carries the error's number.
        if status == 256 - code or os.strerror(code) in log:
            return explained(OSError(code, ""), name)
    if sent == "SIGXFSZ":
        return explained(OSError(errno.EFBIG, ""), name)
    return InputError(f"Cannot write {name}: the encoder {_cause(status, sent, log)}")


def _cause(status: int, sent: str | None, log: str) -> str:
    if any(sign in log for sign in ("MemoryError", "malloc", os.strerror(errno.ENOMEM))):
        return "ran out of memory. Close other programs, or lower --size."
    if sent == "SIGKILL":
        return "was killed (SIGKILL). If nobody did that, memory ran out: lower --size."
    if sent in CRASHES:
        return f"crashed ({sent}). Try again, or write another format."
    interrupted = any(sign in log for sign in INTERRUPTED)
    if status < 0 or interrupted or (status == STOPPED and "permitted" not in log):
        return f"was killed from outside{f' ({sent})' if sent else ''}. Run it again."
    # ffmpeg gives the cause first, and Python gives it last.
    said = (
        repr(log.splitlines()[-1 if "Traceback" in log else 0]) if log else f"exit status {status}"
    )
    return f"failed with {said}. Try again, or write another format."

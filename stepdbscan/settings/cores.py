"""How many cores there are to work on."""

import os


def usable_cores() -> int:
    """Those that this process may use, which on a shared server are fewer than it has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

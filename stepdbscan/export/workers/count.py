"""How many workers a job is worth, and the machine has room for."""

from contextlib import suppress
from pathlib import Path

import psutil

from stepdbscan.settings.cores import usable_cores

FORKED_SHARE, FRESH_SHARE = 50, 200
"""The least work for a worker, in frames of 1080p. A fresh Python takes longer to start."""
OWN_MEMORY = 250_000_000
"""The bytes that a worker's pictures and its encoder take, besides its copy of the job."""
CONTAINER = Path("/sys/fs/cgroup")


def worker_count(cost: float, parts: int, forks: bool) -> int:
    """It is 0 if the caller does better to do all the parts itself."""
    worth = int(cost / (FORKED_SHARE if forks else FRESH_SHARE))
    if (count := min(usable_cores(), parts, worth)) > 1:
        count = min(count, free_memory() // (psutil.Process().memory_info().rss + OWN_MEMORY))
    return count if count > 1 else 0


def free_memory() -> int:
    """On a shared notebook server, a container's limit is far under the machine's memory."""
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):
        limit = int((CONTAINER / "memory.max").read_text())
        return min(free, limit - psutil.Process().memory_info().rss)
    return free

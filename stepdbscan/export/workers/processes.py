"""Starting and ending workers.

On Linux a worker is a fork, which has the job at no cost. Elsewhere it is a fresh Python, which is
sent the job as a pickle. multiprocessing's own way of doing that would run the user's script again,
and could not send a class that was defined in a notebook.
"""

import multiprocessing
import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import IO, Any

import psutil

from stepdbscan.export.encoder import python_command
from stepdbscan.export.safely import WINDOWS
from stepdbscan.export.workers import serving

Job = Callable[[int], Any]


@dataclass(frozen=True)
class Worker:
    """A process that is sent the number of a part, and answers with a `serving.Reply`."""

    process: psutil.Process
    orders: IO[bytes]
    replies: IO[bytes]
    job: bytes = b""
    """The pickled job, unless the worker has it already."""

    def is_ready(self) -> bool:
        try:
            self.orders.write(self.job)
            self.orders.flush()
            return bool(pickle.load(self.replies))
        except (EOFError, OSError, ValueError):
            return False

    def do(self, part: int) -> serving.Reply:
        """It raises EOFError or OSError if the process has died."""
        try:
            pickle.dump(part, self.orders)
            self.orders.flush()
            reply: serving.Reply = pickle.load(self.replies)
        except (pickle.UnpicklingError, ValueError) as error:
            raise EOFError from error
        return reply

    def end(self) -> None:
        """It is held still first, so that it starts no ffmpeg while it is being ended."""
        family = [self.process]
        with suppress(psutil.Error):
            self.process.suspend()
            family += self.process.children(recursive=True)
        for process in reversed(family):
            with suppress(psutil.Error):
                process.kill()
        self.process.wait()
        if WINDOWS:
            # The real worker may be this process's child, and its files cannot go before it has.
            psutil.wait_procs(family[1:], timeout=5)
        for pipe in self.orders, self.replies:
            with suppress(OSError):
                pipe.close()


def can_fork() -> bool:
    """Forking is unsafe on macOS, and a program that chose another start method may know why."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    return sys.platform == "linux" and chosen in (None, "fork")


def started(job: Job, count: int, stack: ExitStack) -> list[Worker]:
    """Up to so many workers, which the stack will end. There are none if the job cannot be sent."""
    workers: list[Worker] = []
    pickled = b"" if can_fork() or not count else serving.pickled(job)
    # A machine that has no room for another process can still do the work in this one.
    with suppress(OSError):
        for _ in range(count if pickled is not None else 0):
            workers.append(_fresh(pickled) if pickled else _forked(job, workers))
            stack.callback(workers[-1].end)
    return workers


def _fresh(job: bytes) -> Worker:
    command, env = python_command(serving.__name__)
    process = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
    return Worker(process, process.stdin, process.stdout, job)


def _forked(job: Job, others: list[Worker]) -> Worker:
    (their_orders, orders), (replies, their_replies) = os.pipe(), os.pipe()
    with warnings.catch_warnings():
        # Python warns of other threads, such as a notebook's, whose locks a worker never takes.
        warnings.simplefilter("ignore", DeprecationWarning)
        pid = os.fork()
    if not pid:
        try:
            # A worker ends when its orders do, so it must not hold any other's open.
            for pipe in orders, replies, *(each.orders.fileno() for each in others):
                os.close(pipe)
            serving.serve(
                lambda: job, os.fdopen(their_orders, "rb"), os.fdopen(their_replies, "wb")
            )
        finally:
            os._exit(0)
    os.close(their_orders)
    os.close(their_replies)
    return Worker(psutil.Process(pid), os.fdopen(orders, "wb"), os.fdopen(replies, "rb"))

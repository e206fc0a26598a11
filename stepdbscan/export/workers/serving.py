"""What a worker does: it loads its job, and then does each part that it is told to."""

import dataclasses
import functools
import io
import logging
import logging.handlers
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from operator import attrgetter
from typing import IO, Any

import cloudpickle

from stepdbscan.engine.events import Event
from stepdbscan.film.family import Family
from stepdbscan.story.narrator import Narrator

Reply = tuple[Any, BaseException | None, list[str]]
"""A part's result or its error, and the notices that it gave."""
_CACHED = type(functools.cache(len))


def serve(load: Callable[[], Callable[[int], Any]], orders: IO[bytes], replies: IO[bytes]) -> None:
    """Until the orders end. Ctrl-C is for the main process, which then ends its workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    logger, kept = logging.getLogger("stepdbscan"), logging.handlers.BufferingHandler(sys.maxsize)
    logger.handlers, logger.filters, logger.propagate = [kept], [], False
    job, reply = load(), pickle.dumps(True)
    while True:
        replies.write(reply)
        replies.flush()
        part = pickle.load(orders)
        try:
            result, error = job(part), None
        except BaseException as raised:
            result, error = None, _sendable(raised)
        reply = pickle.dumps((result, error, [record.msg for record in kept.buffer]))
        kept.flush()


def _sendable(error: BaseException) -> BaseException:
    """The error with its traceback as a note or, if it cannot be pickled, a plain one like it."""
    where = "".join(traceback.format_exception(error))
    try:
        sent: BaseException = pickle.loads(pickle.dumps(error))
    except Exception:
        sent = RuntimeError(f"{type(error).__name__}: {error}")
    sent.add_note(f"In a worker process:\n{where}")
    return sent


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """It also takes the caches that films keep, which start empty on the other side."""

    def reducer_override(self, thing: Any) -> Any:
        kind: Any = type(thing)
        if issubclass(kind, Event) and (fields := _fields(kind)):
            # A large run has a million events, and this is far quicker than their own way.
            return kind, fields(thing)
        if isinstance(thing, _CACHED) and not _is_importable(thing):
            return _cached, (thing.__wrapped__, thing.cache_parameters()["maxsize"])
        return super().reducer_override(thing)


@functools.cache
def _fields(kind: type) -> Callable[[Event], tuple[Any, ...]] | None:
    """For one of our own events, the function that gives its arguments."""
    names = (
        [field.name for field in dataclasses.fields(kind)]
        if kind.__module__.startswith("stepdbscan.")
        else []
    )
    return attrgetter(*names) if len(names) > 1 else None


def _is_importable(function: Any) -> bool:
    module = sys.modules.get(function.__module__)
    return (
        function.__module__ != "__main__" and getattr(module, function.__name__, None) is function
    )


def _cached(function: Callable[..., Any], size: int | None) -> Any:
    return functools.lru_cache(size)(function)


def pickled(job: object) -> bytes | None:
    """None if it holds something that cannot be sent, such as a user's open file."""
    try:
        _Pickler(file := io.BytesIO()).dump(job)
    except Exception:
        return None
    return file.getvalue()


def main() -> None:
    # Whatever a user's code prints must not get among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # A user's class arrives empty and is filled in later. It was checked when it was defined.
    for base in Family, Narrator:
        setattr(base, "__init_subclass__", classmethod(lambda *_, **__: None))  # noqa: B010
    try:
        serve(lambda: pickle.load(sys.stdin.buffer), sys.stdin.buffer, replies)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()

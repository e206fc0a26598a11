"""A cached property for values that may be worked out while a user's program runs."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class unlocked_property(cached_property[T]):
    """In Python 3.11, all instances of a class share the lock of a `cached_property`.

    A watched program runs in a thread while we work out its history. If it called this package,
    it would wait for that lock for ever. Later Pythons have no such lock.
    """

    def __init__(self, func: Callable[[Any], T]) -> None:
        super().__init__(func)
        self.lock = nullcontext()

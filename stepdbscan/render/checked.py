"""Checks what a family draws, where a slip can still be traced to the function that made it."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from stepdbscan.render.items import Item
from stepdbscan.settings.errors import InputError

T = TypeVar("T")


def name_of(function: object) -> str:
    """A function, a method or a callable object, as its author would look for it."""
    return getattr(function, "__qualname__", type(function).__name__).replace(".<locals>", "")


def checked(draw: Callable[[T], Iterable[Item]]) -> Callable[[T], list[Item]]:
    """An overlay or a panel that is refused as soon as it gives anything but items."""

    def items(argument: T) -> list[Item]:
        given = draw(argument)
        if not isinstance(given, Iterable):
            raise InputError(f"{name_of(draw)} gave no items. Yield what it draws.")
        drawn = list(given)
        for kind in set(map(type, drawn)):
            if not issubclass(kind, Item):
                raise InputError(
                    f"{name_of(draw)} gave a {kind.__name__} in place of an item. "
                    "Write `yield from` before a list of items."
                )
        return drawn

    return items

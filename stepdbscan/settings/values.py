"""Parsers for option values. Each takes the text that was typed or the Python or TOML value.

A parser raises ValueError with the words that finish "NAME must be ...".
"""

import math
import numbers
import re
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

from stepdbscan.settings import limits

Parser = Callable[[Any], Any]
ORDER_WORDS = ("rows", "reverse", "random")
_ROOT = re.compile(r"(?:([\d.]+)\*?)?(?:sqrt|√)(?:\(([\d.]+)\)|([\d.]+))")


def _real(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def finite(value: Any) -> float:
    if not math.isfinite(_real(value)):
        raise ValueError("a number")
    return _real(value)


def positive(value: Any) -> float:
    if not 0 < _real(value) < math.inf:
        raise ValueError("a number above 0, such as 0.5")
    return _real(value)


def radius(value: Any) -> float:
    """Homework gives it as a root: sqrt(10), √10 or 2*sqrt(2)."""
    root = isinstance(value, str) and _ROOT.fullmatch("".join(value.split()).lower())
    if root:
        value = _real(root[1] or 1) * math.sqrt(_real(root[2] or root[3]))
    if not 0 < _real(value) < math.inf:
        raise ValueError("a number above 0, such as 0.5 or sqrt(10)")
    return _real(value)


def between(low: float, high: float) -> Parser:
    def parse(value: Any) -> float:
        if not low <= _real(value) <= high:
            raise ValueError(f"a number from {low:g} to {high:g}")
        return _real(value)

    return parse


def whole(low: int, high: int = 2**32 - 1) -> Parser:
    def parse(value: Any) -> int:
        if not (low <= _real(value) <= high and _real(value).is_integer()):
            raise ValueError(f"a whole number from {low} to {high:,}")
        return int(_real(value))

    return parse


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("text")
    return value


def path(value: Any) -> str:
    if not isinstance(value, str) or not value.isprintable():
        raise ValueError("a path, with / or in 'single quotes'")
    return value.replace("\\", "/")


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def encoding(value: Any) -> str:
    try:
        "".encode(text(value))
    except LookupError:
        raise ValueError("the name of an encoding, such as cp1251") from None
    return text(value)


def items(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str):
        return tuple(part.strip() for part in value.split(",") if part.strip())
    return tuple(value) if isinstance(value, Iterable) else (value,)


def reference(value: Any) -> str | int:
    """A column, a sheet or a point: its name or its number."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return int(value)
    if not isinstance(value, str):
        raise ValueError("given as names or whole numbers")
    return value


def listed(parse_item: Parser) -> Parser:
    def parse(value: Any) -> tuple[Any, ...]:
        if not (found := items(value)):
            raise ValueError("a list that is not empty")
        return tuple(map(parse_item, found))

    return parse


def column_or_values(value: Any) -> Any:
    many = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(value) if many else reference(value)


def column_or_texts(value: Any) -> Any:
    """The values are kept as text, since options are compared and a missing value equals none."""
    if (
        getattr(value, "ndim", 1) > 1
        or hasattr(value, "columns")
        or isinstance(value, Mapping | Set)
    ):
        raise ValueError("a column, or a list with one value for each row")
    found = column_or_values(value)
    return tuple(map(str, found)) if isinstance(found, tuple) else found


def order(value: Any) -> Any:
    named = isinstance(value, str) and value in ORDER_WORDS
    return value if named else listed(reference)(value)


def power(value: Any) -> float:
    # Past 30 the powers of small distances underflow, and the ball is a square to the eye.
    if not (1 <= _real(value) <= 30 or _real(value) == math.inf):
        raise ValueError("a number from 1 to 30, or inf")
    return _real(value)


def size(value: Any) -> tuple[int, int]:
    sides = re.split("[xX×]", value) if isinstance(value, str) else items(value)
    (least_width, least_height), most = limits.SMALLEST_SIZE, limits.LARGEST_SIDE
    try:
        width, height = sides
        return whole(least_width, most)(width), whole(least_height, most)(height)
    except ValueError:
        raise ValueError(
            f"WIDTHxHEIGHT, from {least_width}x{least_height} to {most}x{most}"
        ) from None


def window(value: Any) -> tuple[float, ...]:
    """Two edges will do for one column."""
    edges = tuple(map(_real, items(value)))
    pairs = zip(edges[::2], edges[1::2], strict=False)
    if len(edges) not in (2, 4) or not all(-math.inf < a < b < math.inf for a, b in pairs):
        raise ValueError("X0,X1,Y0,Y1, with X0 under X1 and Y0 under Y1")
    return edges


def span(value: Any) -> tuple[int, int | None]:
    typed = "-".join(map(str, items(value)))
    found = re.fullmatch(r"(\d{0,9})\s*([-:]?)\s*(\d{0,9})", typed)
    if found and (found[1] or found[3]):
        first = int(found[1] or 0)
        last = int(found[3]) if found[3] else None if found[2] else first
        if last is None or first <= last:
            return first, last
    raise ValueError("a step or a range of steps, such as 12, 10-20 or 10-")

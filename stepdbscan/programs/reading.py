"""Finding a clustering among the values that a call leaves, and reading it as one label a point."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from stepdbscan.programs.forms import Rows, fields_of, is_plain

T = TypeVar("T")
Labels = list[str]
"""One label a point, as text, since a program may use any values."""
NO_LABEL, DEPTH, WIDEST = "None", 3, 40
NOISE_NAME = re.compile("-1$|.*(nois|outl)", re.IGNORECASE)
LABELS_NAME = re.compile("label|clust|assign|class|group", re.IGNORECASE)


def label_text(value: Any) -> str:
    """The same text for 1, 1.0 and numpy's 1."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)[:40]


def items_of(value: Any) -> list[Any] | None:
    """The members of a collection, or None for anything else."""
    if hasattr(value, "iloc"):
        value = value.to_numpy()
    if isinstance(value, np.ndarray):
        return (
            np.asarray(value).tolist() if value.ndim == 1 else list(value) if value.ndim else None
        )
    if isinstance(value, str | bytes | Mapping) or not hasattr(value, "__len__"):
        return None
    return list(value) if isinstance(value, Iterable) else None


def as_labels(value: Any, rows: Rows) -> Labels | None:
    """A label for each row, in a row or a column."""
    if getattr(value, "shape", None) in ((rows.count, 1), (1, rows.count)):
        value = np.asarray(value).ravel()
    cells = items_of(value)
    if cells is None or len(cells) != rows.count or not all(map(is_plain, cells)):
        return None
    return list(map(label_text, cells))


def as_pairs(value: Any, rows: Rows) -> Labels | None:
    """A dict from each point to its label, or a list of such pairs. A point may be left out."""
    pairs = list(value.items()) if isinstance(value, Mapping) else items_of(value)
    labels = [NO_LABEL] * rows.count
    for pair in pairs or ():
        if not isinstance(pair, tuple | list) or len(pair) != 2 or not is_plain(pair[1]):
            return None
        if (found := rows.of(pair[0])) is None:
            return None
        for row in found:
            labels[row] = label_text(pair[1])
    return None if pairs is None else labels


def as_groups(
    value: Any, rows: Rows, backwards: bool = False, finished: bool = True
) -> Labels | None:
    """A dict or a list of groups of points. A point that is in several is read as in the first.

    Numbered `backwards`, the last group is -1, which suits a list that ends with its noise.
    Until the groups are `finished`, one of them may hold only points that others hold too.
    """
    groups = list(value.values()) if isinstance(value, Mapping) else items_of(value)
    if groups is None:
        return None
    first = -len(groups) * backwards
    keys = list(value) if isinstance(value, Mapping) else range(first, first + len(groups))
    labels = [NO_LABEL] * rows.count
    for key, group in zip(keys, groups, strict=True):
        if (members := members_of(group, rows)) is None:
            return None
        new = [row for row in members if labels[row] == NO_LABEL]
        # Two clusters may share a border point, but each has a core of its own.
        if finished and members and not new and not NOISE_NAME.match(str(key)):
            return None
        for row in new:
            labels[row] = label_text(key if isinstance(value, Mapping) or key >= -1 else -key)
    return labels


def members_of(group: Any, rows: Rows) -> list[int] | None:
    """The rows in a collection of points, or None if it holds anything else."""
    if (members := items_of(group)) is None:
        return None
    found: list[int] = []
    for member in members:
        if (own := rows.of(member)) is None:
            return None
        found += own
    return found


STYLES: dict[str, Callable[[Any, Rows], Labels | None]] = {
    "one label a point": as_labels,
    "points with their labels": as_pairs,
    "groups of points": as_groups,
    "groups of points, and the noise last": lambda value, rows: as_groups(value, rows, True),
}


@lru_cache(4096)
def expression(place: str) -> CodeType:
    """Compiled once, since each place is tried in several styles and on several inputs."""
    return compile(place, "<place>", "eval")


class Reading(NamedTuple):
    """Where a program leaves its clustering, as a Python expression, and in which style."""

    place: str
    style: str

    def labels(self, values: Mapping[str, Any], rows: Rows) -> Labels | None:
        return self.read(values, rows, STYLES[self.style])

    def read(
        self, values: Mapping[str, Any], rows: Rows, reader: Callable[[Any, Rows], T | None]
    ) -> T | None:
        """What `reader` makes of the value in this place. None if there is no such place."""
        try:
            return reader(eval(expression(self.place), dict(values)), rows)
        except Exception:
            # These are the program's own objects, whose methods may raise anything.
            return None


def readings_of(values: Mapping[str, Any], roots: Iterable[str]) -> Iterator[Reading]:
    """Every way to read what a call left under these names, the plainest first."""
    for root in roots:
        level = [(root, values[root])]
        for _ in range(DEPTH):
            yield from (Reading(place, style) for place, _ in level for style in STYLES)
            yield from (Reading(*each) for place, value in level for each in _across(place, value))
            level = list(islice((part for each in level for part in _parts(*each)), 4 * WIDEST))


def _likely_first(names: Iterable[Any]) -> list[Any]:
    return sorted(islice(names, WIDEST), key=lambda name: not LABELS_NAME.search(str(name)))


def _parts(place: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The values that one holds: its attributes, or its few items."""
    if hasattr(value, "columns") or isinstance(value, Mapping):
        keys = [key for key in value if isinstance(key, str)]
        yield from ((f"{place}[{key!r}]", value[key]) for key in _likely_first(keys))
    elif isinstance(value, tuple) or (isinstance(value, list) and 0 < len(value) <= 4):
        yield from ((f"{place}[{number}]", part) for number, part in enumerate(value[:6]))
    elif isinstance(value, list) and value:
        # A generator of pictures ends with the result.
        yield f"{place}[-1]", value[-1]
    elif isinstance(value, np.ndarray) and value.ndim == 2 and len(value):
        # With a point in each column, the labels may be an extra row.
        yield f"{place}[-1]", value[-1]
    elif not hasattr(value, "shape"):
        fields = fields_of(value)
        yield from ((f"{place}.{name}", fields[name]) for name in _likely_first(fields))


def _across(place: str, value: Any) -> Iterator[tuple[str, str]]:
    """Readings that take one part from each member, such as its attribute or its last column."""
    if hasattr(value, "iloc") or isinstance(value, Mapping):
        place += ".values" if hasattr(value, "iloc") else ".values()"
        value = value.values if hasattr(value, "iloc") else list(value.values())
    if not isinstance(value, list | tuple | set | np.ndarray) or getattr(value, "ndim", 1) == 0:
        return
    first = next(iter(value), None)
    if isinstance(first, Mapping):
        parts = [f"[{key!r}]" for key in _likely_first(first)]
    elif isinstance(first, np.matrix):
        parts = ["[0, -1]", "[0, 0]"]
    elif isinstance(first, list | tuple | np.ndarray):
        parts = ["[-1]", "[-2]", "[0]", "[-3]"]
    else:
        parts = [f".{name}" for name in _likely_first(fields_of(first))]
    for part in parts:
        yield f"[(p, p{part}) for p in {place}]", "points with their labels"
        yield from ((f"[p{part} for p in {place}]", style) for style in STYLES)

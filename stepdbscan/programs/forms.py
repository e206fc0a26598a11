"""The forms in which points can be handed to a program, and how to know them when they return."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Floats

Namespace = Mapping[str, Any]


class Form(NamedTuple):
    """One way to hand the points over. `make` may use the classes in the program's namespace."""

    name: str
    make: Callable[[Floats, Namespace], Any]
    names_columns: bool = False
    """Whether a program that needs this form must spell out x and y."""


def _frame(points: Floats, names: str) -> Any:
    import pandas  # type: ignore[import-untyped]

    columns = list(names[: points.shape[1]]) if len(names) >= points.shape[1] else None
    return pandas.DataFrame(points.copy(), columns=columns)


def _numbered(points: Floats) -> list[list[float]]:
    return [[number, *row] for number, row in enumerate(points.tolist())]


def _padded(points: Floats) -> Floats:
    return np.column_stack([points, np.zeros(len(points))])


def _saved(points: Floats, delimiter: str, names: str = "") -> str:
    """The path of a file of the points, in the empty folder that each call runs in."""
    header = delimiter.join(names[: points.shape[1]])
    np.savetxt(
        path := Path("given-points.csv").resolve(),
        points,
        "%s",
        delimiter,
        header=header,
        comments="",
    )
    return str(path)


DISTANCES = Form("a matrix of distances", lambda points, _: cdist(points, points))
NUMBERED = (
    Form("a list of lists that start with their numbers", lambda points, _: _numbered(points)),
    Form("an array whose rows start with their numbers", lambda p, _: np.array(_numbered(p))),
)
PADDED = (
    Form("a list of lists that end with a 0", lambda points, _: _padded(points).tolist()),
    Form("an array with a last column of zeros", lambda points, _: _padded(points)),
)
FILES = (
    Form("the path of a CSV file", lambda points, _: _saved(points, ",")),
    Form("the path of a CSV file with a header", lambda points, _: _saved(points, ",", "xyz")),
    Form("the path of a file with spaces between columns", lambda p, _: _saved(p, " ")),
    Form("the path of a file with tabs between columns", lambda p, _: _saved(p, "\t")),
)
UNUSUAL = *NUMBERED, *PADDED, *FILES, DISTANCES
"""Most of these pass for plain points, so they serve only a program that no other form suits."""
COLUMNS = Form("an array with a point in each column", lambda points, _: points.T.copy())
"""Most programs take it for two far points, and return without reaching their bug."""
PLAIN_FORMS = (
    Form("an array", lambda points, _: points.copy()),
    Form("a list of lists", lambda points, _: points.tolist()),
    Form("a list of tuples", lambda points, _: list(map(tuple, points.tolist()))),
    Form("a data frame", lambda points, _: _frame(points, "")),
    Form("a data frame with columns x and y", lambda points, _: _frame(points, "xyz"), True),
    Form("a data frame with columns X and Y", lambda points, _: _frame(points, "XYZ"), True),
    COLUMNS,
    Form("a dict of tuples", lambda points, _: dict(enumerate(map(tuple, points.tolist())))),
    *UNUSUAL,
)
_SPELLINGS = ("*row", "row", "*row, i", "i, *row", "row, i", "i, row")


def object_forms(name: str, kind: type) -> Iterator[Form]:
    """Points as objects of one of the program's own classes, in each way that it can be called."""
    for spelling in _SPELLINGS:
        try:
            inspect.signature(kind).bind(*eval(f"[{spelling}]", {"row": [0, 0], "i": 0}))
        except (TypeError, ValueError):
            continue
        code = f"[kind({spelling}) for i, row in enumerate(rows)]"

        def make(points: Floats, namespace: Namespace, code: str = code) -> Any:
            return eval(code, {"kind": namespace.get(name, kind), "rows": points.tolist()})

        yield Form(f"a list of {name}({spelling})", make)


class Rows:
    """Tells which rows of the input a value stands for: as a number, a place or an object."""

    def __init__(self, points: Floats, given: Any, numbered: bool = False) -> None:
        (self.count, self._width), self._numbered = points.shape, numbered
        self.points = points
        self._by_place: dict[tuple[float, ...], list[int]] = {}
        # Some programs keep their points in single precision.
        for row, (place, single) in enumerate(
            zip(points.tolist(), points.astype(np.float32).tolist(), strict=True)
        ):
            for key in {tuple(place), tuple(single)}:
                self._by_place.setdefault(key, []).append(row)
        self._objects = list(given) if isinstance(given, list) else []
        self._by_identity = {id(each): [row] for row, each in enumerate(self._objects)}

    def of(self, member: Any) -> list[int] | None:
        """None if it is no point. A place stands for every row that lies there."""
        if isinstance(member, Integral) and not isinstance(member, bool):
            return [int(member)] if 0 <= int(member) < self.count else None
        if id(member) in self._by_identity:
            # Equal lists and tuples are one point to a program that tests `p in cluster`.
            return self._at(member) or self._by_identity[id(member)]
        if not (fields := fields_of(member)) or hasattr(member, "__len__"):
            return self._at(member)
        flat = [value for value in fields.values() if isinstance(value, Real)]
        named = [fields[name] for name in "xyz" if name in fields]
        return next(filter(None, map(self._at, [named, *fields.values(), flat])), None)

    def _at(self, place: Any) -> list[int] | None:
        """The coordinates may be followed by other values, such as a label."""
        if isinstance(place, np.ndarray):
            place = np.asarray(place).ravel()[: self._width + 1].tolist()
        elif hasattr(place, "iloc"):
            place = place.to_numpy().ravel().tolist()
        if not isinstance(place, list | tuple):
            return None
        start = place[self._numbered and len(place) > self._width :][: self._width]
        return self._by_place.get(tuple(start)) if all(map(is_plain, start)) else None


def is_plain(value: Any) -> bool:
    """Whether it can be a label: a number, a word, None, or a member of an enumeration."""
    return value is None or isinstance(value, str | int | float | np.generic | Enum)


def fields_of(thing: Any) -> dict[str, Any]:
    """The attributes of an instance. Reading them runs none of the program's code.

    Those of its class count too, since students often declare `labels = []` there.
    """
    if isinstance(thing, type) or inspect.isroutine(thing) or inspect.ismodule(thing):
        return {}
    slots = getattr(type(thing), "__slots__", ())
    own = getattr(thing, "__dict__", None)
    if type(own) is not dict:
        return {name: getattr(thing, name) for name in slots if hasattr(thing, name)}
    shared = vars(type(thing)).items()
    return own | {
        n: v for n, v in shared if n not in own and n[0] != "_" and not hasattr(v, "__get__")
    }

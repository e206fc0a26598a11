"""Finding the places that may hold a program's labels, from the values that one small run left."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from stepdbscan.programs.aliases import Aliases
from stepdbscan.programs.forms import Rows, fields_of, is_plain
from stepdbscan.programs.history import Answer
from stepdbscan.programs.reading import LABELS_NAME, NOISE_NAME, WIDEST, Reading, readings_of
from stepdbscan.programs.tracing import Moment, Scope, globals_of, scope_of
from stepdbscan.programs.tracks import FORMING, GROUPS, LABELS, NOISE_LIST, PAIRS, Place, points_in

KEPT_VALUES = 3
"""The last value of `cluster` may be a fresh empty list, so a few earlier ones are kept too."""
FIRSTS = 0, 1
"""The numbers that a program may give to the first point."""


class Scout:
    """The observer that keeps the last values of every variable."""

    def __init__(self) -> None:
        self._values: dict[tuple[Scope, str], list[Any]] = defaultdict(list)

    def start(self, rows: Rows) -> None:
        self._rows = {first: Aliases(rows, first) for first in FIRSTS}

    def follows(self, scope: Scope, name: str) -> bool:
        return True

    def look(self, frame: FrameType, moment: Moment) -> None:
        code = frame.f_code
        for name in frame.f_globals.keys() & code.co_names:
            self._keep(globals_of(code), name, frame.f_globals[name])
        if frame.f_locals is not frame.f_globals:
            for name, value in frame.f_locals.items():
                self._keep(scope_of(code), name, value)

    def _keep(self, scope: Scope, name: str, value: Any) -> None:
        if not is_plain(value) and name.isidentifier() and not name.startswith("__"):
            kept = self._values[scope, name]
            if not kept or kept[-1] is not value:
                kept[:] = [*kept, value][-KEPT_VALUES:]

    def places(self, answer: Answer | None) -> list[Place]:
        """Those that ended as the answer. With no answer, only their names are left to go by."""
        found = list(self._labels(answer))
        grouped = any(place.style == GROUPS for place in found)
        firsts = dict.fromkeys(place.first for place in found)
        members: dict[Place, Place] = {}
        for place in (each for first in firsts for each in self._members(answer, grouped, first)):
            members.setdefault(place._replace(first=0), place)
        return [*found, *members.values()]

    def _labels(self, answer: Answer | None) -> Iterator[Place]:
        for (scope, name), kept in sorted(self._values.items(), key=lambda each: each[0]):
            values = {name: kept[-1]}
            for reading in self._readings(values, name, widely=bool(answer)):
                for first in FIRSTS if answer else FIRSTS[:1]:
                    place = Place(scope, name, *reading, first)
                    labels = reading.read(values, self._rows[first], place.labels)
                    if labels and (answer.fits(labels) if answer else _is_named_for_labels(place)):
                        yield place
                        break

    def _readings(self, values: dict[str, Any], name: str, widely: bool) -> Iterator[Reading]:
        for reading in readings_of(values, [name]):
            if reading.style in (LABELS, PAIRS, GROUPS):
                yield reading
            if widely and reading.style == LABELS and not reading.place.startswith("["):
                value = reading.read(values, self._rows[0], lambda value, _: value)
                yield from _working_forms(reading.place, value)

    def _members(self, answer: Answer | None, grouped: bool, first: int) -> Iterator[Place]:
        for (scope, name), kept in sorted(self._values.items(), key=lambda each: each[0]):
            for code, points in (
                each for value in kept for each in self._points(name, value, first)
            ):
                if NOISE_NAME.match(code):
                    if not answer or answer.is_noise_list(points):
                        yield Place(scope, name, code, NOISE_LIST, first)
                elif grouped and answer and answer.is_cluster(points):
                    yield Place(scope, name, code, FORMING, first)

    def _points(self, name: str, value: Any, first: int) -> Iterator[tuple[str, set[int]]]:
        for reading in readings_of({name: value}, [name]):
            if reading.style == LABELS and "[" not in reading.place:
                points = reading.read({name: value}, self._rows[first], points_in)
                if points:
                    yield reading.place, set(points)


def _working_forms(place: str, value: Any) -> Iterator[Reading]:
    """Ways to keep labels while working, in which hardly any program would return them."""
    if isinstance(value, type):
        names = islice((name for name in vars(value) if not name.startswith("__")), WIDEST)
        styles = LABELS, PAIRS, GROUPS
        yield from (Reading(f"{place}.{name}", style) for name in names for style in styles)
    elif isinstance(value, np.ndarray):
        yield from (Reading(f"{place}[{name!r}]", LABELS) for name in value.dtype.names or ())
    elif isinstance(value, dict):
        for part in _parts_of(list(value.values())):
            yield Reading(f"[(key, p{part}) for key, p in {place}.items() if p]", PAIRS)
    elif isinstance(value, list) and value:
        for part in _parts_of(value):
            yield Reading(f"[p{part} if p else None for p in {place}]", LABELS)
        if isinstance(value[0], tuple | list):
            yield Reading(f"[(p[1], p[0]) for p in {place}]", PAIRS)
        if isinstance(value[0], np.ndarray) and value[0].dtype == bool:
            yield Reading(f"[p.nonzero()[0] for p in {place}]", GROUPS)


def _parts_of(records: list[Any]) -> list[str]:
    """Where a label may be in each record. A point with no label may have an empty one, or None."""
    return max(map(_fields, records[:WIDEST]), key=len, default=[])[:WIDEST]


def _fields(record: Any) -> list[str]:
    if isinstance(record, Mapping):
        return [f".get({key!r})" for key in record if isinstance(key, str)]
    if isinstance(record, tuple | list):
        return ["[-1]", "[0]", "[1]"][: len(record)]
    return [f".{name}" for name in fields_of(record)]


def _is_named_for_labels(place: Place) -> bool:
    """The last name is the one that counts: `clusters[i].size` holds no labels."""
    names = re.findall(r"[^\W\d]\w*", str(place).replace("[i]", ""))
    return bool(LABELS_NAME.search(names[-1]))

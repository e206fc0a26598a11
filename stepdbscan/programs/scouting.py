"""Finding the places that may hold a program's labels, from the values that one small run left."""

import re
from collections import defaultdict
from collections.abc import Iterator
from types import FrameType
from typing import Any

from stepdbscan.programs.forms import Rows, is_plain
from stepdbscan.programs.history import Answer
from stepdbscan.programs.reading import LABELS_NAME, NOISE_NAME, readings_of
from stepdbscan.programs.tracing import Moment, Scope, globals_of, scope_of
from stepdbscan.programs.tracks import FORMING, GROUPS, LABELS, NOISE_LIST, PAIRS, Place, points_in

KEPT_VALUES = 3
"""The last value of `cluster` may be a fresh empty list, so a few earlier ones are kept too."""


class Scout:
    """The observer that keeps the last values of every variable."""

    def __init__(self) -> None:
        self._values: dict[tuple[Scope, str], list[Any]] = defaultdict(list)

    def start(self, rows: Rows) -> None:
        self._rows = rows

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
        return [*found, *dict.fromkeys(self._members(answer, grouped))] if found else []

    def _labels(self, answer: Answer | None) -> Iterator[Place]:
        for (scope, name), kept in sorted(self._values.items(), key=lambda each: each[0]):
            values = {name: kept[-1]}
            for reading in readings_of(values, [name]):
                if reading.style not in (LABELS, PAIRS, GROUPS):
                    continue
                place, labels = Place(scope, name, *reading), reading.labels(values, self._rows)
                if labels and (answer.fits(labels) if answer else _is_named_for_labels(place)):
                    yield place

    def _members(self, answer: Answer | None, grouped: bool) -> Iterator[Place]:
        for (scope, name), kept in sorted(self._values.items(), key=lambda each: each[0]):
            for code, points in (each for value in kept for each in self._points(name, value)):
                if NOISE_NAME.match(code):
                    if not answer or answer.is_noise_list(points):
                        yield Place(scope, name, code, NOISE_LIST)
                elif grouped and answer and answer.is_cluster(points):
                    yield Place(scope, name, code, FORMING)

    def _points(self, name: str, value: Any) -> Iterator[tuple[str, set[int]]]:
        for reading in readings_of({name: value}, [name]):
            if reading.style == LABELS and "[" not in reading.place:
                points = reading.read({name: value}, self._rows, points_in)
                if points:
                    yield reading.place, set(points)


def _is_named_for_labels(place: Place) -> bool:
    """The last name is the one that counts: `clusters[i].size` holds no labels."""
    names = re.findall(r"[^\W\d]\w*", str(place).replace("[i]", ""))
    return bool(LABELS_NAME.search(names[-1]))

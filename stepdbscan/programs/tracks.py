"""Following one variable of a running program, and noting each change to what it holds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from traceback import walk_stack
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from stepdbscan.programs.aliases import Aliases
from stepdbscan.programs.forms import Rows
from stepdbscan.programs.reading import (
    NO_LABEL,
    Labels,
    as_groups,
    as_labels,
    as_pairs,
    expression,
    items_of,
    members_of,
)
from stepdbscan.programs.tracing import Moment, Overrun, Scope, globals_of, scope_of
from stepdbscan.settings import limits

LABELS, PAIRS, GROUPS = "one label a point", "points with their labels", "groups of points"
"""The styles of `reading.py` in which a place can be followed."""
FORMING, NOISE_LIST = "a cluster that is not yet among the groups", "the noise"
"""The styles of a place that holds only some of the points."""
LISTED = "<listed as noise>"
"""The label of a write that only adds a point to a separate list of noise."""
ACROSS = re.compile(r"\[(.+) for (?:key, )?p in (.+?)(?:\.values\(\)|\.items\(\) if p)?\]")
"""The code of a place that takes something from each member of a collection."""
MOST_REPEATS = 4
"""A collection that is this many times as long as the data is a queue, and is no longer read."""


class Place(NamedTuple):
    """Where a program may keep its labels, or some of its points."""

    scope: Scope
    variable: str
    code: str
    """An expression in that one variable, such as `self.labels`."""
    style: str
    first: int = 0
    """Its number for the first point."""

    def labels(self, value: Any, rows: Rows, finished: bool = True) -> Labels | None:
        """What its value says. A list of labels may have room to spare at either end."""
        if self.style == GROUPS:
            return as_groups(value, rows, finished=finished)
        if self.style == PAIRS:
            return as_pairs(value, rows)
        if isinstance(value, list | np.ndarray):
            value = value[self.first : self.first + rows.count]
        if isinstance(value, list) and not finished:
            # A list may grow by one label at a time.
            value = value + [None] * (rows.count - len(value))
        return as_labels(value, rows)

    def __str__(self) -> str:
        """A part of each member is written `points[i].label`."""
        if not (across := ACROSS.fullmatch(self.code)):
            return self.code
        part = re.fullmatch(r"\((?:p|key), p(.+)\)|p(.+?)(?: if p else None)?", across[1])
        if not part or "nonzero" in part[0]:
            return across[2]
        return f"{across[2]}[i]" + re.sub(r"^\.get\((.+)\)$", r"[\1]", part[1] or part[2])


class Write(NamedTuple):
    """A point's label became this text."""

    moment: Moment
    row: int
    label: str


class Track:
    """One place during one run. It tells cheaply whether the contents are as they were."""

    def __init__(self, place: Place, rows: Rows) -> None:
        self.place, self.rows = place, Aliases(rows, place.first)
        self.writes: list[Write] = []
        self.value: Any = None
        self._copy: Any = None
        # A point may get its attribute only when it is labelled.
        self._code = expression(
            re.sub(r"\bp\.(\w+)(?=\)? for)", r"getattr(p, '\1', None)", place.code)
        )

    def has_changed(self, variables: Mapping[str, Any]) -> bool:
        name = self.place.variable
        try:
            held = variables[name]
            # Asking a defaultdict for a key would add that key.
            held = dict(held) if isinstance(held, defaultdict) else held
            self.value = eval(self._code, {name: held})
            before, self._copy = self._copy, _copied(self.value, self.place.style == GROUPS)
        except Exception:
            # The place does not exist yet, or holds something else for now.
            return False
        try:
            return bool(before != self._copy)
        except Exception:
            return True  # Two different arrays among the members cannot be compared with `!=`.


def _copied(value: Any, nested: bool) -> Any:
    if hasattr(value, "iloc"):
        value = value.to_numpy()
    if isinstance(value, np.ndarray) and not (nested and value.dtype == object):
        return value.tobytes()
    if isinstance(value, dict):
        return {key: _copied(each, False) for key, each in value.items()} if nested else dict(value)
    # Going through an iterator would use it up.
    if not hasattr(value, "__len__"):
        return None
    return [_copied(each, False) for each in value] if nested else list(value)


def points_in(value: Any, rows: Rows) -> list[int] | None:
    """The rows in a collection of points, or those that are true in a mask."""
    if isinstance(value, Collection) and len(value) > MOST_REPEATS * rows.count:
        return None
    cells = items_of(value)
    if cells and len(cells) == rows.count and all(isinstance(c, bool | np.bool_) for c in cells):
        return [row for row, cell in enumerate(cells) if cell]
    return members_of(value, rows)


class MemberTrack(Track):
    """A collection of points: the noise, or the cluster that is being gathered."""

    def __init__(self, place: Place, rows: Rows) -> None:
        super().__init__(place, rows)
        self.joined: dict[int, Moment] = {}
        """Its members now, each with when it came."""
        self.became_a_group = False

    def read(self, moment: Moment) -> None:
        members = dict.fromkeys(points_in(self.value, self.rows) or ())
        if self.place.style == NOISE_LIST and len(self.writes) < limits.WATCHED_CHANGES:
            self.writes += [Write(moment, row, LISTED) for row in members if row not in self.joined]
        self.joined = {row: self.joined.get(row, moment) for row in members}


class LabelTrack(Track):
    """Something that gives each point a label: a list, a dict, an attribute, or groups."""

    def __init__(self, place: Place, rows: Rows) -> None:
        super().__init__(place, rows)
        self.labels: Labels = [NO_LABEL] * rows.count
        self._arrivals: dict[Any, int] = {}

    def read(self, moment: Moment, forming: Iterable[MemberTrack]) -> None:
        if (labels := self._labels()) is None:
            return
        changed = [row for row, label in enumerate(labels) if label != self.labels[row]]
        new = {row for row in changed if self.labels[row] == NO_LABEL}
        joined = self._gathered(new, moment, forming) if self.place.style == GROUPS else {}
        self.writes += [Write(joined.get(row, moment), row, labels[row]) for row in changed]
        self.labels = labels

    def add_unfinished(self, forming: Iterable[MemberTrack]) -> None:
        """After a fault, the cluster that was being gathered counts as the next of the groups."""
        if self.place.style != GROUPS or not isinstance(self.value, list):
            return
        name = str(len(self.value))
        for track in forming:
            for row, moment in track.joined.items():
                if self.labels[row] == NO_LABEL and moment.line:
                    self.labels[row] = name
                    self.writes.append(Write(moment, row, name))

    def _labels(self) -> Labels | None:
        value, arrivals = self.value, self._arrivals
        if self.place.style == GROUPS and isinstance(value, set):
            # The order of a set changes as it grows, which would seem to move points about.
            value = sorted(value, key=lambda group: arrivals.setdefault(group, len(arrivals)))
        labels = self.place.labels(value, self.rows, finished=False)
        # The copies are compared as Python compares them, and to Python False is 0.
        return labels and [{"False": "0", "True": "1"}.get(label, label) for label in labels]

    def _gathered(
        self, new: set[int], moment: Moment, forming: Iterable[MemberTrack]
    ) -> dict[int, Moment]:
        """When a whole cluster is added to the groups, its points joined it earlier, one by one."""
        groups = self.value.values() if isinstance(self.value, Mapping) else self.value
        for track in forming:
            is_added = any(group is track.value for group in groups)
            is_copied = track.place.variable in moment.names and track.place.variable != "self"
            if new and new <= track.joined.keys() and (is_added or is_copied):
                track.became_a_group = True
                return {row: track.joined[row] for row in new if track.joined[row].line}
        return {}


class Tracks:
    """The observer that follows some places through one run."""

    def __init__(self, places: Collection[Place]) -> None:
        self._places = places
        self._followed = {(place.scope, place.variable) for place in places}
        self._scopes: dict[Scope, Mapping[str, Any]] = {place.scope: {} for place in places}
        """The variables of the latest call of each function, which outlive that call here."""
        self.labels: list[LabelTrack] = []
        self.forming: list[MemberTrack] = []
        self.noise: list[MemberTrack] = []
        self.overflowed = False

    def start(self, rows: Rows) -> None:
        for place in self._places:
            if place.style in (FORMING, NOISE_LIST):
                kept = self.forming if place.style == FORMING else self.noise
                kept.append(MemberTrack(place, rows))
            else:
                self.labels.append(LabelTrack(place, rows))

    def follows(self, scope: Scope, name: str) -> bool:
        return (scope, name) in self._followed

    def look(self, frame: FrameType, moment: Moment) -> None:
        scopes = self._scopes
        if (scope := scope_of(frame.f_code)) in scopes:
            scopes[scope] = frame.f_locals
        if (scope := globals_of(frame.f_code)) in scopes and not scopes[scope]:
            # The points' class may come from an earlier loading of the file, with other globals.
            callers = [each for each, _ in walk_stack(frame) if globals_of(each.f_code) == scope]
            scopes[scope] = callers[-1].f_globals
        for members in (*self.forming, *self.noise):
            if members.has_changed(scopes[members.place.scope]):
                members.read(moment)
        for track in self.labels:
            if track.has_changed(scopes[track.place.scope]):
                track.read(moment, self.forming)
                if len(track.writes) > limits.WATCHED_CHANGES:
                    self.overflowed = True
                    raise Overrun

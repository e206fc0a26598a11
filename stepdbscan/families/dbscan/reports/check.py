"""Whether another program's labels are right."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import numpy as np

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.analysis.report import SHOWN, Grid, Report, counted, some_points
from stepdbscan.data.arrays import Ints
from stepdbscan.data.labels import Labelling
from stepdbscan.data.numerals import is_number
from stepdbscan.engine.state import ROLES
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.reports.borders import order_argument
from stepdbscan.families.dbscan.reports.bugs import EXPLANATIONS, LEAVE_UNLABELLED, Suspect
from stepdbscan.families.dbscan.reports.conventions import BORDERS_KEPT, CONVENTIONS, conventions
from stepdbscan.families.dbscan.reports.legal import illegal, offending
from stepdbscan.families.dbscan.reports.other_settings import right_for
from stepdbscan.families.dbscan.reports.rounding import is_rounding
from stepdbscan.families.dbscan.reports.witness import witness_of

ROUNDING, SETTINGS = "rounding", "settings"
JOINT = " + "
"""It joins the names of several bugs that together make one cause."""


def explained(cause: str) -> str:
    """What the bug, or each of the bugs, does wrong."""
    return "; and ".join(EXPLANATIONS[name] for name in cause.split(JOINT))


def readings_in_turn(labelling: Labelling) -> Iterator[Ints]:
    """The labels, with the clusters numbered in the order in which the program opened them.

    Programs often start every point at 0, a negative number or a word, for "not yet labelled". So
    up to two more readings follow, in each of which one such label is read as noise.
    """
    numbers = [float(name) if is_number(name) else math.nan for name in labelling.names]
    turns = np.append(np.argsort(np.argsort(numbers, kind="stable")), -1)
    yield (labels := turns[labelling.labels])
    for turn in [turns[i] for i, number in enumerate(numbers) if not number > 0][:2]:
        yield np.where(labels == turn, -1, labels)


class _Reading(NamedTuple):
    """One way to read their labels, in which `Check` looks for a cause."""

    suspect: Suspect
    unlabelled: bool
    """Whether it takes for "never labelled" a label that is known not to mean noise."""

    def causes(self, size: int) -> list[str]:
        """The sets of `size` bugs that give it and, where `size` is 1, the conventions."""
        bugs = self.suspect.causes(size)
        if self.unlabelled:
            return [JOINT.join(names) for names in bugs if LEAVE_UNLABELLED.intersection(names)]
        others = conventions(self.suspect.theirs, self.suspect.solution) if size == 1 else []
        return [*map(JOINT.join, bugs), *others]


def _wrong_readings(labelling: Labelling, solution: Solution) -> Iterator[_Reading]:
    for turn, labels in enumerate(readings_in_turn(labelling)):
        unlabelled = turn > 0 and not labelling.noise_is_open
        # A program that has a label for noise does not leave every cluster unlabelled.
        if not (unlabelled and labels.max() < 0) and illegal(labels, solution.structure).any():
            yield _Reading(Suspect(labels, solution), unlabelled)


class Check(Report, ABC):
    """The report of `check(labels)`: whether another program's labels are DBSCAN's, or why not."""

    verdict: str
    """It is "same", "legal" (they differ only where DBSCAN allows it) or "wrong"."""
    points: list[int]
    """The rows that differ or, if the verdict is "wrong", those that cannot have their label."""
    cause: str | None
    """The likeliest of `causes`. With none it is "unknown" for wrong labels, and otherwise None."""
    causes: list[str]
    """Every known cause that gives these labels, the likeliest first."""
    order: list[int] | None
    """For legal labels, an `order` under which this run gives exactly them, if there is one."""
    differences: list[str]
    """The settings in which a fitted model differs from this run, each as a phrase."""
    right_for: dict[str, float]
    """For wrong labels, another `eps` or `min_samples` that alone would make them right."""
    matched_by: str
    """How their rows were paired with ours, such as "position"."""
    noise_label: str | None
    """The label that was taken for noise, if that was a guess and it is not -1."""

    def __init__(self, solution: Solution, readings: Sequence[Labelling]) -> None:
        """It judges the first reading of their labels that is right or, with none, the first."""
        structure, rule = solution.structure, solution.border
        right = (each for each in readings if not illegal(each.labels, structure, rule).any())
        rounded = (each for each in readings if is_rounding(each.labels, solution))
        accepted = next(right, None) or next(rounded, None)
        self._solution, self._labelling = solution, accepted or readings[0]
        self.differences = list(self._labelling.differences)
        self.matched_by, self.noise_label = self._labelling.matched_by, self._labelling.noise
        given = self._labelling.labels
        theirs = match_labels(given, solution.labels, structure.core)
        # Messages use their names for the clusters.
        self._their_label = dict(zip(theirs.tolist(), given.tolist(), strict=True))
        differ = theirs != solution.labels
        wrong = offending(theirs, solution.labels, structure, rule)
        self.verdict = "wrong" if not accepted else "legal" if differ.any() else "same"
        self.points = np.flatnonzero(differ if accepted else wrong).tolist()
        self.causes = [ROUNDING] * bool(wrong.any()) if accepted else self._causes(readings)
        known = accepted or self.differences or set(self.causes) & set(CONVENTIONS)
        self.right_for = {} if known else self._right_for(readings)
        self.causes = self.causes or [f"other-{name}".replace("_", "-") for name in self.right_for]
        self.cause = next(iter(self.causes), None if accepted else "unknown")
        self._witness = witness_of(given, structure, rule) if self.verdict == "wrong" else None
        by_order = self.verdict == "legal" and not self.cause
        self.order = self._order_that_gives(theirs) if by_order else None

    def _causes(self, readings: Sequence[Labelling]) -> list[str]:
        """Other settings if they are known, and otherwise a convention or the fewest bugs."""
        solution = self._solution
        if self.differences:
            return [SETTINGS]
        if solution.border == "none" and any(
            not illegal(each.labels, solution.structure).any() for each in readings
        ):
            return [BORDERS_KEPT]
        wrong = [each for labelling in readings for each in _wrong_readings(labelling, solution)]
        # With a known label for noise, one label for all points is a cluster, and is not noise.
        one_cluster = len(self._labelling.names) == 1 and not self._labelling.noise_is_open
        for size in 1, 2, 3:
            found = [cause for reading in wrong for cause in reading.causes(size)]
            if found := [each for each in found if not (one_cluster and "first-cluster" in each)]:
                # Where 0 may be their noise, a bug that explains the 0 away comes last.
                return sorted(dict.fromkeys(found), key=lambda cause: "first-cluster" in cause)
        return []

    def _right_for(self, readings: Sequence[Labelling]) -> dict[str, float]:
        found = (right_for(each.labels, self._solution) for each in readings)
        return next(filter(None, found), {})

    @property
    @abstractmethod
    def witness(self) -> str | None:
        """A sentence that proves the labels wrong, or None if they are not."""

    def _order_that_gives(self, theirs: Ints) -> list[int] | None:
        """The cores to visit first so that each contested point goes where they put it.

        Each winning cluster must start before its rivals. If those demands form a cycle, no order
        meets them all.
        """
        labels = self._solution.labels
        points, cores = self._solution.structure.contests
        earlier: TopologicalSorter[int] = TopologicalSorter()
        for winner, rival in zip(theirs[points].tolist(), labels[cores].tolist(), strict=True):
            if winner != rival:
                earlier.add(rival, winner)
        core_of = dict(zip(labels[cores].tolist(), cores.tolist(), strict=True))
        try:
            return [core_of[label] for label in earlier.static_order()][:-1]
        except CycleError:
            return None

    def to_dict(self) -> dict[str, Any]:
        keys = ("verdict", "cause", "causes", "points", "order", "matched_by", "noise_label")
        proof = {
            "witness": self.witness,
            "witness_points": self._witness and list(self._witness.points),
        }
        return {key: getattr(self, key) for key in (*keys, "differences", "right_for")} | proof

    def blocks(self) -> Iterator[str | Grid]:
        differences = "; ".join(self.differences)
        if self.verdict == "same":
            yield "same: these are DBSCAN's labels, up to the numbering of the clusters."
        elif self.cause == ROUNDING:
            yield from self._rounding_blocks()
        elif self.verdict == "legal":
            yield from self._legal_blocks()
        elif self.cause == SETTINGS:
            yield f"wrong for this run, because their settings differ: {differences}."
            yield f"For this run's settings: {self.witness}"
        elif self.cause in CONVENTIONS:
            yield f"wrong for these options, but right for others: {CONVENTIONS[self.cause]}."
            yield f"For these options: {self.witness}"
        elif str(self.cause).startswith("other-"):
            yield f"wrong for these settings, but right for {self._other_settings}."
            yield f"For these settings: {self.witness}"
            yield "`stepdbscan diff` with --vs shows what that changes."
        else:
            yield from self._wrong_blocks()
        if differences and self.cause != SETTINGS:
            yield f"Their settings differ from this run's: {differences}."
        if self.noise_label is not None:
            yield f"Noise was taken to be {self.noise_label}; --noise-label says otherwise."
        if self.matched_by != "position" or self.verdict == "wrong":
            yield f"Rows were matched by {self.matched_by}."

    @property
    def _other_settings(self) -> str:
        flags = (
            f"--{name.replace('_', '-')} {value:.12g}" for name, value in self.right_for.items()
        )
        return " or for ".join(flags)

    def _rounding_blocks(self) -> Iterator[str]:
        names = some_points(self._solution.points, self.points)
        yield f"legal: the labels differ in {counted(len(self.points), 'point')}: {names}."
        yield "Cause: rounding (floating point can put a distance on the other side of eps)."

    def _legal_blocks(self) -> Iterator[str]:
        names = some_points(self._solution.points, self.points)
        count = counted(len(self.points), "contested point")
        yield f"legal: the labels differ only in {count}: {names}."
        if self.order is None:
            yield "No row order gives them, but each of those is in a cluster that reaches it."
        elif len(self.order) > SHOWN:
            yield "Another row order gives exactly these clusters; --json has it."
        else:
            rule = "" if self._solution.border == "first" else " --border first"
            order = order_argument(self._solution, self.order)
            yield f"Another row order gives exactly these clusters: {order}{rule}"

    def _wrong_blocks(self) -> Iterator[str | Grid]:
        yield f"wrong: {counted(len(self.points), 'point')} cannot have the label given."
        if self.right_for:
            yield f"The labels are right for {self._other_settings}. If that was not their setting:"
        yield str(self.witness)
        yield Grid(("point", "given", "should be"), [self._row(p) for p in self.points[:SHOWN]])
        if len(self.points) > SHOWN:
            yield f"The table shows the first {SHOWN}; --json has all."
        yield f"Cause: {self.cause} ({explained(str(self.cause))})."
        if len(self.causes) > 1:
            yield f"On this data the same labels also come from: {', '.join(self.causes[1:5])}."
        for name in [name for name in self.causes if name in CONVENTIONS][:1]:
            yield f"Other options give them too: {CONVENTIONS[name]}."
        if self._labelling.noise_is_open and self._labelling.names == ["0"]:
            yield "All labels are 0, read as one cluster. If it is noise, pass --noise-label 0."
        elif self._labelling.noise_is_open and not self.causes:
            yield "No point is given as noise. If noise has another label, pass --noise-label."

    def _row(self, point: int) -> list[str]:
        solution = self._solution
        label, role = solution.labels[point], ROLES[solution.codes[point]]
        theirs = self._their_label.get(int(label))
        cluster = (
            "a cluster that is missing"
            if theirs is None
            else f"cluster {self._labelling.name(theirs)}"
        )
        right = "noise" if label < 0 else f"{role} of {cluster}"
        return [
            solution.points.name(point),
            self._labelling.name(self._labelling.labels[point]),
            right,
        ]

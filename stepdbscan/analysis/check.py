"""Whether another program's labels are right."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from stepdbscan.analysis.borders import order_argument
from stepdbscan.analysis.bugs import EXPLANATIONS, causes, illegal, translate
from stepdbscan.analysis.report import SHOWN, Grid, Report, counted, some_points
from stepdbscan.arrays import Ints
from stepdbscan.data.labels import Labelling
from stepdbscan.state import ROLES
from stepdbscan.tracing import Trace


class Check(Report):
    """`verdict` is same, legal or wrong, and `points` are those that differ or offend."""

    def __init__(self, trace: Trace, labelling: Labelling) -> None:
        self._trace, self._labelling = trace, labelling
        theirs = translate(labelling.labels, trace.labels, trace.structure.core)
        # Messages use their names for the clusters.
        self._their_label = dict(zip(theirs.tolist(), labelling.labels.tolist(), strict=True))
        differ = theirs != trace.labels
        wrong = differ & (illegal(theirs, trace.structure) | (trace.job.border == "none"))
        self.verdict = "wrong" if wrong.any() else "legal" if differ.any() else "same"
        self.points: list[int] = np.flatnonzero(wrong if wrong.any() else differ).tolist()
        self.causes = causes(theirs, trace) if self.verdict == "wrong" else []
        self.cause = [*self.causes, "unknown"][0] if self.verdict == "wrong" else None
        self.order = self._order_that_gives(theirs) if self.verdict == "legal" else None

    def _order_that_gives(self, theirs: Ints) -> list[int] | None:
        """Each winner must start before its rivals, and a cycle of those is no order."""
        labels = self._trace.labels
        points, cores = self._trace.structure.contests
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
        keys = ("verdict", "cause", "causes", "points", "order")
        return {key: getattr(self, key) for key in keys}

    def blocks(self) -> Iterator[str | Grid]:
        if self.verdict == "same":
            yield "same: these are DBSCAN's labels, up to the numbering of the clusters."
        elif self.verdict == "legal":
            yield from self._legal_blocks()
        else:
            yield from self._wrong_blocks()

    def _legal_blocks(self) -> Iterator[str]:
        names = some_points(self._trace.points, self.points)
        count = counted(len(self.points), "contested point")
        yield f"legal: the labels differ only in {count}: {names}."
        if self.order is None:
            yield "No row order gives them, but each of those is in a cluster that reaches it."
        elif len(self.order) > SHOWN:
            yield "Another row order gives exactly these clusters; --json has it."
        else:
            rule = "" if self._trace.job.border == "first" else " --border first"
            order = order_argument(self._trace, self.order)
            yield f"Another row order gives exactly these clusters: {order}{rule}"

    def _wrong_blocks(self) -> Iterator[str | Grid]:
        yield f"wrong: {counted(len(self.points), 'point')} cannot have the label given."
        yield Grid(("point", "given", "should be"), [self._row(p) for p in self.points[:SHOWN]])
        if len(self.points) > SHOWN:
            yield f"The table shows the first {SHOWN}; --json has all."
        yield f"Cause: {self.cause} ({EXPLANATIONS[str(self.cause)]})."
        if len(self.causes) > 1:
            yield f"On this data the same labels also come from: {', '.join(self.causes[1:])}."
        if (self._labelling.labels[self._trace.points.present] >= 0).all() and not self.causes:
            yield "No point is given as noise. If noise has another label, pass --noise-label."

    def _row(self, point: int) -> list[str]:
        trace = self._trace
        label, role = trace.labels[point], ROLES[trace.codes[point]]
        theirs = self._their_label.get(int(label))
        cluster = (
            "a cluster that is missing"
            if theirs is None
            else f"cluster {self._labelling.name(theirs)}"
        )
        right = "noise" if label < 0 else f"{role} of {cluster}"
        return [
            trace.points.name(point),
            self._labelling.name(self._labelling.labels[point]),
            right,
        ]

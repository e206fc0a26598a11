"""One problem's sheet and its key, as the blocks of a document."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise, product
from typing import Any

import numpy as np

from stepdbscan.analysis.digits import distance_text, full_text
from stepdbscan.api.dbscan import dbscan_to_check
from stepdbscan.export.paper.blocks import Block, Heading, Plot, Table, Tasks
from stepdbscan.families.dbscan import events as ev
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.space.neighbours import TIE

ACROSS, MOST_ANSWERS = 14, 32
"""Columns of points in one table, and answers that are listed one by one."""
OUTCOMES: dict[type, str] = {
    ev.NoiseAssigned: "noise",
    ev.ClusterOpened: "opens",
    ev.CoreMarked: "core",
    ev.BorderAssigned: "border",
    ev.NoiseReclaimed: "reclaims",
    ev.BorderContested: "late",
}


class Worked:
    """One problem with its worked answer. `Exercise` takes its sheets and keys from these."""

    def __init__(self, setup: Setup, number: int | None) -> None:
        """`number` is the seed of a problem that was made up."""
        self._setup, self._number, self._solution = setup, number, dbscan_to_check(setup).solution
        self._words, self._space = setup.words, self._solution.space
        self._rows: list[int] = self._solution.order.tolist()

    def _say(self, key: str, **values: object) -> str:
        return self._words(f"sheet_{key}", **values)

    def _names(self, rows: Any) -> str:
        return ", ".join(self._words.point(self._space.points, row) for row in rows)

    @cached_property
    def _choices(self) -> dict[int, list[int]]:
        """For each contested point, the clusters that reach it; the stated order's comes first."""
        labels, found = self._solution.labels, dict[int, list[int]]()
        for point, core in np.transpose(self._solution.structure.contests).tolist():
            found.setdefault(point, [int(labels[point])]).append(int(labels[core]))
        return {point: list(dict.fromkeys(each)) for point, each in found.items()}

    def _answers(self) -> Iterator[list[int]]:
        for chosen in islice(product(*self._choices.values()), MOST_ANSWERS):
            labels = self._solution.labels.copy()
            labels[list(self._choices)] = chosen
            yield labels.tolist()

    def to_dict(self) -> dict[str, Any]:
        points, result = self._space.points, self._setup.history.result
        return {
            "seed": self._number,
            "names": list(map(points.name, range(len(points)))),
            "points": [[_number(x) for x in row] for row in points.coords.tolist()],
            "eps": self._space.eps,
            "min_samples": self._solution.min_samples,
            "labels": result.labels.tolist(),
            "roles": result.roles.tolist(),
            "answers": list(self._answers()),
        }

    def _opening(self, key: str) -> Iterator[Block]:
        given, eps = self._setup.options.title, self._space.eps
        title = self._words.language.text(given) if given else self._say("title")
        title = (
            title
            if self._number is None
            else self._say("variant", title=title, seed=str(self._number))
        )
        yield Heading(self._say(key, title=title), new_page=True)
        is_root = eps % 1 and abs(eps**2 - round(eps**2)) < TIE < round(eps**2)
        metric = self._setup.options.metric
        yield self._say(
            "given",
            eps=f"√{round(eps**2)}" if is_root else f"{full_text(eps)} {self._space.unit}".strip(),
            min_samples=self._solution.min_samples,
            metric=self._words.language.text(str(getattr(metric, "__name__", metric))).capitalize(),
        )

    def sheet(self) -> Iterator[Block]:
        yield from self._opening("sheet")
        points = self._space.points
        if self._setup.options.metric == "precomputed":
            yield from self._distances(marked=False)
        else:
            axes = points.axes or [
                "xyz"[j] if points.coords.shape[1] < 4 else f"x{j + 1}"
                for j in range(points.coords.shape[1])
            ]
            for part in self._parts(wide=bool((points.coords % 1).any())):
                rows = [
                    [self._words.language.text(axis), *(f"{x:.12g}" for x in column)]
                    for axis, column in zip(axes, points.coords[part].T, strict=True)
                ]
                yield Table(["", *(self._names([row]) for row in part)], rows)
        yield Plot(DrawnRun(self._setup), solved=False)
        yield Tasks(
            [
                self._say(f"task_{task}", order=self._names(self._rows))
                for task in ("hoods", "roles", "run", "order")
            ]
        )

    def key(self) -> Iterator[Block]:
        yield from self._opening("key")
        yield Heading(self._say("distances"))
        yield from self._distances(marked=True)
        yield Heading(self._say("hoods"))
        yield Table(
            [self._say(each) for each in ("point", "hood", "count", "role")],
            list(map(self._neighbourhood, self._rows)),
        )
        yield Heading(self._say("steps"))
        yield Table(
            [self._say(each) for each in ("step", "point", "outcome", "queue")], list(self._steps())
        )
        yield Heading(self._say("result"))
        yield Plot(DrawnRun(self._setup), solved=True)
        yield Heading(self._say("answers"))
        yield from self._legal()

    def _parts(self, wide: bool) -> list[list[int]]:
        rows = self._space.points.present
        longest = max(len(self._names([row])) for row in rows.tolist())
        across = min(ACROSS, 66 // max(longest, 6 if wide else 4)) or 1
        return [part.tolist() for part in np.array_split(rows, -(-len(rows) // across))]

    def _distances(self, marked: bool) -> Iterator[Table]:
        space, rows = self._space, self._space.points.present
        places = max(2 - int(np.floor(np.log10(space.eps))), 0)
        for part in self._parts(wide=not 1 <= space.eps < 100):
            gaps = np.array([space.distances(np.array([row]), np.array(part)) for row in rows])
            near = [(i, j + 1) for i, j in np.argwhere(gaps <= space.reach).tolist() if marked]
            cells = [
                [self._names([row]), *(distance_text(gap, space, places, "f") for gap in line)]
                for row, line in zip(rows.tolist(), gaps, strict=True)
            ]
            yield Table(["", *(self._names([row]) for row in part)], cells, frozenset(near))

    def _neighbourhood(self, point: int) -> list[str]:
        near, role = self._space.neighbours(point).tolist(), self._setup.history.result.roles[point]
        return [
            self._names([point]),
            self._names(near),
            str(len(near)),
            self._words(f"player_{role}"),
        ]

    def _steps(self) -> Iterator[list[str]]:
        history = self._setup.history
        visits = [k for k, event in enumerate(history.events) if isinstance(event, ev.PointVisited)]
        for step, (start, stop) in enumerate(pairwise([*visits, len(history.events)]), 1):
            events: Any = [each for each in history.events[start:stop] if type(each) in OUTCOMES]
            opens = isinstance(events[0], ev.ClusterOpened)
            said = (
                self._say(
                    f"is_{OUTCOMES[type(e)]}",
                    point=self._names([e.point]),
                    cluster=getattr(e, "cluster", 0),
                    owner=getattr(e, "owner", 0),
                )
                for e in events
                if not (opens and isinstance(e, ev.CoreMarked))
            )
            queue = self._names(history.state(stop).queue) or self._say("empty")
            yield [str(step), self._names([events[0].point]), " ".join(said), queue]

    def _legal(self) -> Iterator[Block]:
        for point, labels in self._choices.items():
            clusters = ", ".join(map(self._words.cluster, sorted(labels)))
            yield self._say("contested", point=self._names([point]), clusters=clusters)
        count = int(np.prod([len(each) for each in self._choices.values()], dtype=object))
        yield self._say(
            "unique" if count == 1 else "several", n=count, shown=min(count, MOST_ANSWERS)
        )
        for number, labels in enumerate(self._answers(), 1):
            groups = {
                label: [row for row in sorted(self._rows) if labels[row] == label]
                for label in [*range(max(labels) + 1), -1]
            }
            rows = [
                [
                    self._words("player_noise")
                    if label < 0
                    else self._words("cluster_name", cluster=label),
                    self._names(members),
                ]
                for label, members in groups.items()
                if members
            ]
            yield Table([self._say("answer", number=number), self._say("members")], rows)


def _number(value: float) -> float | None:
    return None if np.isnan(value) else int(value) if value.is_integer() else value

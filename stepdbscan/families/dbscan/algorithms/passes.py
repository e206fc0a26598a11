"""The first pass, the last, and the numbering of clusters, which several forms share."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

from stepdbscan.engine.state import NO_CLUSTER
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.algorithms.query import Query
from stepdbscan.families.dbscan.facts.solution import Solution


def mark_cores(
    points: list[int], neighbours: Query, min_samples: float
) -> Generator[ev.Event, None, set[int]]:
    """Count each point's neighbours, mark the cores, and return the set of them."""
    cores = set()
    for p in points:
        yield ev.PointVisited(p, "scan")
        count = neighbours.counts[p]
        yield ev.NeighboursCounted(p, count, "mark")
        if count >= min_samples:
            cores.add(p)
            yield ev.CoreMarked(p, NO_CLUSTER, "mark")
    return cores


def numbered(events: Iterator[ev.Event], solution: Solution) -> Iterator[ev.Event]:
    """The events of a generator that counts clusters as they start, under the run's numbering."""
    if not solution.is_renumbered:
        return events
    numbers = solution.numbers.tolist()

    def renumber(event: Any) -> ev.Event:
        found = ((name, getattr(event, name, NO_CLUSTER)) for name in ("cluster", "owner"))
        changes = {name: numbers[label] for name, label in found if label != NO_CLUSTER}
        renumbered: ev.Event = replace(event, **changes) if changes else event
        return renumbered

    return map(renumber, events)


def attach_borders(
    solution: Solution, joined: type[ev.BorderAssigned | ev.NoiseReclaimed], line: str
) -> Iterator[tuple[int, list[ev.Event]]]:
    """For each point that is no core: what the border rule does with it, once cores have labels."""
    structure, label = solution.structure, solution.labels.tolist()
    points, cores = solution.attachments
    chosen = dict(zip(points.tolist(), cores.tolist(), strict=True))
    rivals: dict[int, dict[int, int]] = {}
    for point, core in zip(*(side.tolist() for side in structure.touching), strict=True):
        if point in chosen and label[core] != label[point]:
            rivals.setdefault(point, {})[label[core]] = core
    for point in solution.order[~structure.core[solution.order]].tolist():
        found: list[ev.Event] = []
        if point in chosen:
            found.append(joined(point, label[point], chosen[point], line))
            for rival, core in sorted(rivals.get(point, {}).items()):
                found.append(ev.BorderContested(point, rival, core, label[point], line))
        yield point, found

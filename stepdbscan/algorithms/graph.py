"""DBSCAN as a graph problem: clusters are the connected components of the cores."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from stepdbscan import events as ev
from stepdbscan.algorithms.base import Algorithm, Job
from stepdbscan.algorithms.growth import UNSEEN, attach_borders, mark_cores

PSEUDOCODE = {
    "scan": "for each point p:",
    "mark": "  if |N(p)| ≥ MinPts: p is core",
    "pick": "for each core c:",
    "merge": "  link c to the cores in N(c),\n  merging their groups",
    "number": "each group is a cluster",
    "rest": "for each other point b:",
    "attach": "  join the nearest core in N(b)",
    "earliest": "  join the first cluster in N(b)",
    "noise": "  if it joins none: b is noise",
    "close": "close the clusters",
}


def graph(job: Job) -> Iterator[ev.Event]:
    yield from mark_cores(job)
    cores = job.order[job.structure.core[job.order]].tolist()
    job.space.hold_graph()
    groups = Groups(len(job.space), cores)
    for c in cores:
        yield ev.PointVisited(c, "pick")
        for other in groups.outsiders(c, job):
            if merged := groups.merge(c, other):
                yield ev.CoresLinked(c, other, *merged, "merge")
    owner = [UNSEEN] * len(job.space)
    for cluster, members in enumerate(groups.in_order(cores)):
        yield ev.ClusterOpened(members[0], cluster, "number")
        for c in members:
            owner[c] = cluster
            yield ev.CoreJoined(c, cluster, "number")
    sizes = Counter(owner[c] for c in cores)
    for b, events in attach_borders(job, owner, "earliest" if job.border == "first" else "attach"):
        yield ev.PointVisited(b, "rest")
        yield from events or [ev.NoiseAssigned(b, "noise")]
        sizes.update(event.cluster for event in events if isinstance(event, ev.BorderAssigned))
    for cluster, size in sorted(sizes.items()):
        yield ev.ClusterClosed(cluster, size, "close")


class Groups:
    """Disjoint sets of cores. The smaller is renamed in a merge, so each core is seldom renamed."""

    def __init__(self, size: int, cores: list[int]) -> None:
        self._name = np.full(size, -1)
        self._name[cores] = cores
        self._members = {core: [core] for core in cores}

    def outsiders(self, core: int, job: Job) -> list[int]:
        near = job.space.neighbours(core)
        names = self._name[near]
        found: list[int] = near[(names >= 0) & (names != self._name[core])].tolist()
        return found

    def merge(self, a: int, b: int) -> tuple[int, int] | None:
        kept, absorbed = self._name.item(a), self._name.item(b)
        if kept == absorbed:
            return None
        if len(self._members[kept]) < len(self._members[absorbed]):
            kept, absorbed = absorbed, kept
        self._name[self._members[absorbed]] = kept
        self._members[kept] += self._members.pop(absorbed)
        return kept, absorbed

    def in_order(self, cores: list[int]) -> list[list[int]]:
        return [self._members[name] for name in dict.fromkeys(self._name[cores].tolist())]


GRAPH = Algorithm(
    "DBSCAN as a graph",
    graph,
    PSEUDOCODE,
    phases=("pick", "number", "rest", "close"),
    lines_shown={"attach": ("nearest",), "earliest": ("first",)},
    border="nearest",
    queues=False,
)

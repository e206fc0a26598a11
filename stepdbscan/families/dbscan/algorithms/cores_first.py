"""The two-pass form of many textbooks: mark every core, then grow clusters from cores."""

from collections.abc import Iterator

from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.algorithms.passes import attach_borders, mark_cores, numbered
from stepdbscan.families.dbscan.algorithms.query import Frontier, Query
from stepdbscan.families.dbscan.family import Dbscan

PSEUDOCODE = {
    "scan": "for each point p:",
    "mark": "  if |N(p)| ≥ MinPts: p is core",
    "seed": "while some core s is unclaimed:",
    "open": "  open a cluster; queue s",
    "take": "  while a point q is queued:",
    "join": "    q joins the cluster",
    "enqueue": "    if q is core:\n      queue the unclaimed in N(q)",
    "enqueue_cores": "    queue unclaimed cores in N(q)",
    "taken": "      a taken border stays taken",
    "close": "  close the cluster",
    "attach": "others join their nearest core",
    "noise": "what is left is noise",
}


def cores_first(
    points: list[int], neighbours: Query, min_samples: float, queue: Frontier, takes_borders: bool
) -> Iterator[ev.Event]:
    """Run `PSEUDOCODE` up to "close". The last argument of each event is the key of its line."""
    cores = yield from mark_cores(points, neighbours, min_samples)
    label: dict[int, int] = {}
    cluster = -1
    enqueue_line = "enqueue" if takes_borders else "enqueue_cores"

    def grow(core: int) -> Iterator[ev.Event]:
        yield ev.CoreJoined(core, cluster, "join")
        reached = neighbours.new_to(cluster, core)
        for q in reached:
            if q not in label and (takes_borders or q in cores):
                queue.append((q, core))
                yield ev.PointEnqueued(q, cluster, core, enqueue_line)
        for q in reached:
            if q in label:
                yield ev.BorderContested(q, cluster, core, label[q], "taken")

    for seed in points:
        if seed in cores and seed not in label:
            cluster, claimed_before = cluster + 1, len(label)
            label[seed] = cluster
            yield ev.PointVisited(seed, "seed")
            yield ev.ClusterOpened(seed, cluster, "open")
            yield from grow(seed)
            while queue:
                q, core = queue.take()
                label[q] = cluster
                yield ev.PointVisited(q, "take")
                if q in cores:
                    yield from grow(q)
                else:
                    yield ev.BorderAssigned(q, cluster, core, "join")
            yield ev.ClusterClosed(cluster, len(label) - claimed_before, "close")


class CoresFirst(Dbscan):
    """The algorithm `cores-first`. It adds the last two lines to the generator above."""

    name, title, pseudocode = "cores-first", "DBSCAN, cores first", PSEUDOCODE
    built_in = True
    phases = ("seed", "attach", "noise")
    lines_by_rule = {
        "enqueue": ("first",),
        "enqueue_cores": ("nearest", "none"),
        "taken": ("first",),
        "attach": ("nearest",),
    }

    def events(self) -> Iterator[ev.Event]:
        yield from numbered(cores_first(*self.arguments()), self.solution)
        if self.border == "nearest":
            for _, events in attach_borders(self.solution, ev.BorderAssigned, "attach"):
                yield from events
        for point in self.order[self.solution.labels[self.order] < 0].tolist():
            yield ev.NoiseAssigned(point, "noise")

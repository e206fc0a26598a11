"""DBSCAN as Ester, Kriegel, Sander and Xu gave it (1996): scan the rows, grow each cluster."""

from collections.abc import Iterator

from stepdbscan.engine.state import NO_CLUSTER
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.algorithms.passes import attach_borders, numbered
from stepdbscan.families.dbscan.algorithms.query import Frontier, Neighbourhood, Query
from stepdbscan.families.dbscan.family import Dbscan

PSEUDOCODE = {
    "scan": "for each unvisited point p:",
    "noise": "  if |N(p)| < MinPts: noise",
    "open": "  else open a cluster; grow(p)",
    "take": "    while a point q is queued:",
    "border": "      if |N(q)| < MinPts: border",
    "sparse": "      if |N(q)| < MinPts: noise",
    "dense": "      else grow(q)",
    "close": "    close the cluster",
    "attach": "noise joins its nearest core in ε",
    "core": "grow(c): mark c as core",
    "enqueue": "  queue the unvisited in N(c)",
    "reclaim": "  noise in N(c) becomes border",
    "taken": "  a taken border stays taken",
}


def classic(
    points: list[int], neighbours: Query, min_samples: float, queue: Frontier, takes_borders: bool
) -> Iterator[ev.Event]:
    """Run `PSEUDOCODE`. The last argument of each event is the key of its line.

    `takes_borders` is False under the border rules `nearest` and `none`, where a growing cluster
    takes only cores.
    """
    # A point has a label once it has been visited. NO_CLUSTER means noise, for now.
    label: dict[int, int] = {}
    cluster = size = -1

    def grow(core: int, near: Neighbourhood) -> Iterator[ev.Event]:
        nonlocal size
        label[core], size = cluster, size + 1
        yield ev.CoreMarked(core, cluster, "core")
        reached = near.new_to(cluster)
        for q in reached:
            if q not in label:
                queue.append((q, core))
                yield ev.PointEnqueued(q, cluster, core, "enqueue")
        for q in reached:
            if q not in label:
                continue
            if label[q] != NO_CLUSTER:
                yield ev.BorderContested(q, cluster, core, label[q], "taken")
            elif takes_borders:
                label[q], size = cluster, size + 1
                yield ev.NoiseReclaimed(q, cluster, core, "reclaim")

    for p in points:
        if p in label:
            continue
        yield ev.PointVisited(p, "scan")
        near = neighbours(p)
        yield ev.NeighboursCounted(p, near.count, "noise")
        if near.count < min_samples:
            label[p] = NO_CLUSTER
            yield ev.NoiseAssigned(p, "noise")
            continue
        cluster, size = cluster + 1, 0
        yield ev.ClusterOpened(p, cluster, "open")
        yield from grow(p, near)
        while queue:
            q, core = queue.take()
            yield ev.PointVisited(q, "take")
            near = neighbours(q)
            yield ev.NeighboursCounted(q, near.count, "border" if takes_borders else "sparse")
            if near.count >= min_samples:
                yield from grow(q, near)
            elif takes_borders:
                label[q], size = cluster, size + 1
                yield ev.BorderAssigned(q, cluster, core, "border")
            else:
                label[q] = NO_CLUSTER
                yield ev.NoiseAssigned(q, "sparse")
        yield ev.ClusterClosed(cluster, size, "close")


class Classic(Dbscan):
    """The algorithm `classic`, which is the default."""

    name, title, pseudocode = "classic", "DBSCAN", PSEUDOCODE
    built_in = True
    phases = ("attach",)
    decides_on_visit = True
    lines_by_rule = {
        "border": ("first",),
        "reclaim": ("first",),
        "taken": ("first",),
        "sparse": ("nearest", "none"),
        "attach": ("nearest",),
    }

    def events(self) -> Iterator[ev.Event]:
        yield from numbered(classic(*self.arguments()), self.solution)
        if self.border == "nearest":
            for _, events in attach_borders(self.solution, ev.NoiseReclaimed, "attach"):
                yield from events

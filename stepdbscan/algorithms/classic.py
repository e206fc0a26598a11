"""DBSCAN as Ester, Kriegel, Sander and Xu gave it (1996): scan the rows, grow each cluster."""

from collections.abc import Iterator

from stepdbscan import events as ev
from stepdbscan.algorithms.base import Algorithm, Job
from stepdbscan.algorithms.growth import NOISE, UNSEEN, Ledger, attach_borders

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


def classic(job: Job) -> Iterator[ev.Event]:
    ledger = Ledger(job)
    for p in job.order.tolist():
        if ledger.owner[p] != UNSEEN:
            continue
        yield ev.PointVisited(p, "scan")
        yield ev.NeighboursCounted(p, ledger.count[p], "noise")
        if ledger.is_core[p]:
            yield from expand_cluster(p, ledger)
        else:
            ledger.owner[p] = NOISE
            yield ev.NoiseAssigned(p, "noise")
    if job.border == "nearest":
        for _, events in attach_borders(job, ledger.owner, "attach"):
            yield from events


def expand_cluster(seed: int, ledger: Ledger) -> Iterator[ev.Event]:
    cluster = ledger.open(seed)
    test = "border" if ledger.takes_borders else "sparse"
    yield ev.ClusterOpened(seed, cluster, "open")
    yield from grow(seed, cluster, ledger)
    while ledger.queue:
        q, core = ledger.take()
        yield ev.PointVisited(q, "take")
        yield ev.NeighboursCounted(q, ledger.count[q], test)
        if ledger.is_core[q]:
            ledger.claim(q)
            yield from grow(q, cluster, ledger)
        elif ledger.takes_borders:
            ledger.claim(q)
            yield ev.BorderAssigned(q, cluster, core, "border")
        else:
            ledger.owner[q] = NOISE
            yield ev.NoiseAssigned(q, "sparse")
    yield ev.ClusterClosed(cluster, len(ledger.members), "close")


def grow(core: int, cluster: int, ledger: Ledger) -> Iterator[ev.Event]:
    yield ev.CoreMarked(core, cluster, "core")
    unvisited, visited = ledger.new_neighbours(core)
    for q in unvisited:
        ledger.queue.append((q, core))
        yield ev.PointEnqueued(q, cluster, core, "enqueue")
    for q in visited:
        if ledger.owner[q] != NOISE:
            yield ev.BorderContested(q, cluster, core, ledger.owner[q], "taken")
        elif ledger.takes_borders:
            ledger.claim(q)
            yield ev.NoiseReclaimed(q, cluster, core, "reclaim")


CLASSIC = Algorithm(
    "DBSCAN",
    classic,
    PSEUDOCODE,
    phases=("attach",),
    decides_on_visit=True,
    lines_shown={
        "border": ("first",),
        "reclaim": ("first",),
        "taken": ("first",),
        "sparse": ("nearest", "none"),
        "attach": ("nearest",),
    },
)

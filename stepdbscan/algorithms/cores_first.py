"""The two-pass form of many textbooks: mark every core, then grow clusters from cores."""

from collections.abc import Iterator

from stepdbscan import events as ev
from stepdbscan.algorithms.base import Algorithm, Job
from stepdbscan.algorithms.growth import UNSEEN, Ledger, attach_borders, mark_cores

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


def cores_first(job: Job) -> Iterator[ev.Event]:
    yield from mark_cores(job)
    ledger = Ledger(job)
    for seed in job.order.tolist():
        if ledger.is_core[seed] and ledger.owner[seed] == UNSEEN:
            yield from expand_cluster(seed, ledger)
    if job.border == "nearest":
        for point, events in attach_borders(job, ledger.owner, "attach"):
            yield from events
            if events:
                ledger.claim(point)
    for point in job.order.tolist():
        if ledger.owner[point] == UNSEEN:
            yield ev.NoiseAssigned(point, "noise")


def expand_cluster(seed: int, ledger: Ledger) -> Iterator[ev.Event]:
    cluster = ledger.open(seed)
    yield ev.PointVisited(seed, "seed")
    yield ev.ClusterOpened(seed, cluster, "open")
    yield from grow(seed, cluster, ledger)
    while ledger.queue:
        q, core = ledger.take()
        ledger.claim(q)
        yield ev.PointVisited(q, "take")
        if ledger.is_core[q]:
            yield from grow(q, cluster, ledger)
        else:
            yield ev.BorderAssigned(q, cluster, core, "join")
    yield ev.ClusterClosed(cluster, len(ledger.members), "close")


def grow(core: int, cluster: int, ledger: Ledger) -> Iterator[ev.Event]:
    yield ev.CoreJoined(core, cluster, "join")
    unclaimed, claimed = ledger.new_neighbours(core)
    for q in unclaimed:
        if ledger.takes_borders or ledger.is_core[q]:
            ledger.queue.append((q, core))
            yield ev.PointEnqueued(
                q, cluster, core, "enqueue" if ledger.takes_borders else "enqueue_cores"
            )
    for q in claimed:
        yield ev.BorderContested(q, cluster, core, ledger.owner[q], "taken")


CORES_FIRST = Algorithm(
    "DBSCAN, cores first",
    cores_first,
    PSEUDOCODE,
    phases=("seed", "attach", "noise"),
    lines_shown={
        "enqueue": ("first",),
        "enqueue_cores": ("nearest", "none"),
        "taken": ("first",),
        "attach": ("nearest",),
    },
)

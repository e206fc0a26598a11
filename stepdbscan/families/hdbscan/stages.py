"""HDBSCAN, of Campello, Moulavi and Sander (2013), as events. `Condensed` does the computing."""

import heapq
from collections import defaultdict
from collections.abc import Iterator

from stepdbscan.analysis.condensed import Condensed
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.events import CoreMeasured, Event, NoiseAssigned, cluster_of
from stepdbscan.families.hdbscan import events as ev

PSEUDOCODE = {
    "measure": "find each core distance",
    "span": "span the points with edges of\n  max(d, both core distances)",
    "cut": "cut edges, the heaviest first:",
    "fall": "  a small piece falls away",
    "split": "  large pieces are new branches",
    "choose": "keep the most stable branches",
}


def hdbscan(rows: Ints, cores: Floats, ends: Ints, condensed: Condensed) -> Iterator[Event]:
    """Run `PSEUDOCODE`. `cores` are the core distances, and `ends` the spanning tree's edges."""
    tree = condensed.tree
    for point, distance in zip(rows.tolist(), cores.tolist(), strict=True):
        yield CoreMeasured(point, distance, "measure")
    yield from span(rows[ends], tree.heights, int(rows[0]))

    for branch, turn in condensed.cuts:
        level, pieces = branch.losses[turn]
        fallen = [point for piece in pieces for point in rows[tree.leaves(piece)].tolist()]
        yield ev.EdgesCut(branch.number, level, len(fallen), "cut")
        for point in fallen:
            yield ev.PointFell(point, branch.number, "fall")
        if turn == len(branch.losses) - 1:
            for child in branch.children:
                yield ev.BranchBorn(child.number, branch.number, tree.sizes[child.node], "split")

    for branch in reversed(condensed.branches[1:]):
        yield ev.BranchWeighed(branch.number, branch.stability, branch.rival, branch.kept, "choose")
    for cluster, branch in enumerate(condensed.chosen()):
        yield from cluster_of(rows[tree.leaves(branch.node)].tolist(), cluster, "choose")
    for point in rows[condensed.labels() < 0].tolist():
        yield NoiseAssigned(point, "choose")


def span(edges: Ints, weights: Floats, point: int) -> Iterator[Event]:
    """Prim's method: always take the lightest edge that leaves the tree."""
    around = defaultdict(list)
    for (a, b), weight in zip(edges.tolist(), weights.tolist(), strict=True):
        around[a].append((weight, b, a))
        around[b].append((weight, a, b))
    leaving = sorted(around[point])
    while leaving:
        weight, point, source = heapq.heappop(leaving)
        yield ev.EdgeAdded(point, source, weight, "span")
        for edge in around[point]:
            if edge[1] != source:
                heapq.heappush(leaving, edge)

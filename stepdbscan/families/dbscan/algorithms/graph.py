"""DBSCAN as a graph problem: clusters are the connected components of the cores."""

from collections.abc import Iterator
from dataclasses import replace

from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.algorithms.passes import attach_borders, mark_cores
from stepdbscan.families.dbscan.algorithms.spanning import spanning_links
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.options import OPTIONS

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


class Graph(Dbscan):
    """The algorithm `graph`. It has no queue: it merges groups of cores, then attaches the rest."""

    name, title, pseudocode = "graph", "DBSCAN as a graph", PSEUDOCODE
    built_in = True
    # A frontier is accepted, so that the forms can be compared under one set of options.
    options = OPTIONS | {"frontier": replace(OPTIONS["frontier"], has_control=False)}
    phases = ("pick", "number", "rest", "close")
    lines_by_rule = {"attach": ("nearest",), "earliest": ("first",)}
    usual_border, queues = "nearest", False

    def events(self) -> Iterator[ev.Event]:
        points, neighbours, min_samples, *_ = self.arguments()
        marked = yield from mark_cores(points, neighbours, min_samples)
        cores = [p for p in points if p in marked]
        # Each group is one list that its cores share, and is named by its first core.
        group_of = {c: [c] for c in cores}
        links = self._joining_links(cores)
        for c in cores:
            yield ev.PointVisited(c, "pick")
            for other in links.get(c, ()):
                ours, theirs = group_of[c], group_of[other]
                kept, absorbed = (theirs, ours) if len(ours) < len(theirs) else (ours, theirs)
                kept += absorbed
                for member in absorbed:
                    group_of[member] = kept
                yield ev.CoresLinked(c, other, kept[0], absorbed[0], "merge")

        leaders = dict.fromkeys(group_of[c][0] for c in cores)
        for cluster, leader in zip(self.solution.numbers.tolist(), leaders, strict=True):
            yield ev.ClusterOpened(leader, cluster, "number")
            for c in group_of[leader]:
                yield ev.CoreJoined(c, cluster, "number")

        line = "earliest" if self.border == "first" else "attach"
        for b, events in attach_borders(self.solution, ev.BorderAssigned, line):
            yield ev.PointVisited(b, "rest")
            yield from events or [ev.NoiseAssigned(b, "noise")]

        for cluster, size in enumerate(self.solution.sizes.tolist()):
            yield ev.ClusterClosed(cluster, size, "close")

    def _joining_links(self, cores: list[int]) -> dict[int, list[int]]:
        """For each core, the cores in N(c) that are in another group when it comes to them."""
        links: dict[int, list[int]] = {}
        starts, ends = spanning_links(self.space, cores)
        for c, other in zip(starts.tolist(), ends.tolist(), strict=True):
            links.setdefault(c, []).append(other)
        return links

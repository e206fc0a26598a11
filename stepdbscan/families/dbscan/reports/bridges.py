"""What joins two clusters in one run that are apart in another.

A merge and a split are one fact seen from its two ends. In the *joined* run a single cluster holds
anchors (cores of both runs) of several clusters of the *parted* run. Some chain of cores must then
lead from an anchor of one to an anchor of another, and each such chain is a bridge.

One search finds them all. It starts from every anchor at once, and spreads through the cores that
are no anchors. Where two fronts from different clusters meet there is a chain. Of those chains the
shortest are kept that join all the clusters, so k clusters get k - 1 bridges.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.families.dbscan.facts import connections
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.space.index import MetricIndex, Pairs

LINK = 1000
"""What a link costs beside its length in eps, so that the chain with the fewest links wins."""


@dataclass(frozen=True, eq=False)
class Bridge:
    """A chain of cores that joins two clusters in one run, and why the other run has none.

    Rows are those of the joined run, which is the new one for a merge and the old one for a split.
    """

    clusters: tuple[int, int]
    """The two clusters at its ends, by their numbers in the parted run."""
    chain: list[int]
    """Each is a core, within eps of the next."""
    _search: "Bridges"

    @cached_property
    def weak(self) -> list[int]:
        """The points of the chain that the parted run has too, but not as cores."""
        rows, core = self._search.parted_rows, self._search.parted.structure.core
        return [point for point in self.chain if rows[point] >= 0 and not core[rows[point]]]

    @cached_property
    def rows(self) -> list[int]:
        """The rows that hold it, of those that the parted run lacks or has elsewhere.

        Each is in the chain, or helps to make a core of one of its `weak` points.
        """
        novel, space = self._search.novel, self._search.joined.space
        near = (row for point in self.weak for row in space.look_up(point).tolist())
        return [row for row in dict.fromkeys([*self.chain, *near]) if novel[row]]

    @cached_property
    def stretched(self) -> tuple[int, int, float] | None:
        """The longest link that is no link in the parted run: its ends, and its length."""
        search, chain = self._search, np.array(self.chain)
        rows, (joined, parted) = (
            search.parted_rows[chain],
            (search.joined.space, search.parted.space),
        )
        broken = (
            (parted.distances(rows[:-1], rows[1:]) > parted.reach)
            & (rows[:-1] >= 0)
            & (rows[1:] >= 0)
        )
        lengths = np.where(broken, joined.distances(chain[:-1], chain[1:]), -1)
        at = int(lengths.argmax())
        return (self.chain[at], self.chain[at + 1], float(lengths[at])) if broken.any() else None

    @cached_property
    def gap(self) -> tuple[int, int, float]:
        """The nearest cores of the two clusters, as rows of the parted run, and their distance."""
        return self._search.gap(*self.clusters)


class Bridges:
    """Finds the bridges within some clusters of the joined run. `Diff` makes one for each way."""

    def __init__(self, joined: Solution, parted: Solution, parted_rows: Ints, novel: Bools) -> None:
        """`parted_rows` has each joined row's row in the parted run, or -1.

        `novel` marks the joined rows that the parted run lacks, or has with other values.
        """
        self.joined, self.parted, self.parted_rows, self.novel = joined, parted, parted_rows, novel
        self._index_of = cache(self._index)

    def within(self, clusters: list[int]) -> dict[int, list[Bridge]]:
        """The bridges of each of these clusters of the joined run."""
        found: dict[int, list[Bridge]] = {cluster: [] for cluster in clusters}
        if clusters:
            homes = np.append(np.where(self.parted.structure.core, self.parted.labels, -1), -1)
            homes = homes[self.parted_rows]
            for chain in self._chains(np.isin(self.joined.labels, clusters), homes):
                chain = chain if homes[chain[0]] < homes[chain[-1]] else chain[::-1]
                ends = int(homes[chain[0]]), int(homes[chain[-1]])
                found[int(self.joined.labels[chain[0]])].append(Bridge(ends, chain, self))
        return found

    def _chains(self, wanted: Bools, homes: Ints) -> Iterator[list[int]]:
        """`homes` has each anchor's cluster in the parted run, and -1 for any other point."""
        space, members = self.joined.space, wanted & self.joined.structure.core
        a, b = _outside_one_home(connections.links(space, members), members, homes)
        costs = LINK + space.distances(a, b) / space.reach
        points, ends = np.unique(np.r_[a, b], return_inverse=True)
        a, b = ends.astype(np.int32).reshape(2, -1)
        graph = csr_array((costs, (a, b)), shape=(len(points), len(points)))
        starts = np.flatnonzero(homes[points] >= 0)
        depth, before, start = dijkstra(graph, False, starts, True, min_only=True)
        # A parted cluster may reach into several joined ones, and is a separate part in each.
        parts = self.joined.labels[points] * (homes.max() + 1) + homes[points[start]]
        for link in _spanning(parts[a], parts[b], depth[a] + costs + depth[b]):
            chain = [*_way_back(before, a[link])[::-1], *_way_back(before, b[link])]
            yield self._straightened(points[chain])

    def _straightened(self, chain: Ints) -> list[int]:
        """On dense data the search knows only short links, so a chain can often skip ahead."""
        space, kept, at = self.joined.space, [0], 0
        if space.pairs is not None:
            return list(chain.tolist())
        while at < len(chain) - 1:
            near = space.distances(chain[at : at + 1], chain[at + 1 :]) <= space.reach
            kept.append(at := at + 1 + int(np.flatnonzero(near).max(initial=0)))
        return list(chain[kept].tolist())

    def gap(self, first: int, second: int) -> tuple[int, int, float]:
        small, large = sorted((first, second), key=lambda cluster: len(self._cores[cluster]))
        space, ours, theirs = self.parted.space, self._cores[small], self._cores[large]
        if isinstance(space.index, MetricIndex):
            nearest = theirs[self._index_of(large).nearest_to(space.index, space.slots[ours])]
        else:
            nearest = np.array([theirs[space.distances(p, theirs).argmin()] for p in ours[:, None]])
        distances = space.distances(ours, nearest)
        at = int(distances.argmin())
        a, b = (int(ours[at]), int(nearest[at]))[:: 1 if small == first else -1]
        return a, b, float(distances[at])

    @cached_property
    def _cores(self) -> list[Ints]:
        """Those of each cluster of the parted run."""
        cores = np.flatnonzero(self.parted.structure.core)
        labels = self.parted.labels[cores]
        return np.split(cores[np.argsort(labels)], np.bincount(labels).cumsum()[:-1])

    def _index(self, cluster: int) -> MetricIndex:
        space = self.parted.space
        assert isinstance(space.index, MetricIndex)
        return space.index.part(space.slots[self._cores[cluster]])


def _outside_one_home(links: Pairs, members: Bools, homes: Ints) -> Pairs:
    """The links between members, less those between two anchors of one cluster, which are most."""
    kinds = np.where(homes >= 0, homes, -2 - np.arange(len(homes)))
    kinds = np.where(members, kinds, -1).astype(np.int32)
    a, b = links
    kept = np.flatnonzero(kinds.take(a) != kinds.take(b))
    a, b = a[kept], b[kept]
    inside = members[a] & members[b]
    return a[inside], b[inside]


def _spanning(a: Ints, b: Ints, costs: Floats) -> list[int]:
    """The positions of the cheapest links that join all that the links from `a` to `b` join."""
    links = np.flatnonzero(a != b)
    links = links[np.argsort(costs[links], kind="stable")]
    nodes, ends = np.unique(np.r_[a[links], b[links]], return_inverse=True)
    low, high = np.sort(ends.reshape(2, -1), axis=0)
    first = np.unique(low * len(nodes) + high, return_index=True)[1]
    # Each link weighs its rank, so the tree's weights say which links it took.
    ranks = csr_array(
        (first + 1.0, (low[first].astype(np.int32), high[first].astype(np.int32))),
        shape=(len(nodes),) * 2,
    )
    return list(links[np.sort(minimum_spanning_tree(ranks).data).astype(np.intp) - 1].tolist())


def _way_back(before: Ints, node: int) -> list[int]:
    way = [int(node)]
    while before[way[-1]] >= 0:
        way.append(int(before[way[-1]]))
    return way

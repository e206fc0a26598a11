"""How many different results the orders of the clusters give.

A contest is the set of clusters that could take one point, and the one that starts first wins it.
Contests are not independent: if A beats B and B beats C, then C cannot beat A. So a result is a
choice of winners that some order explains (an acyclic orientation of a hypergraph).

Only contests on a common cycle constrain each other. We call such a set a knot; the knots are the
biconnected components of the graph of rivals. Each knot is counted by itself and the counts are
multiplied. A small knot is counted exactly. For a large one, the count of a subset that has no
cycle serves as a lower bound.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

Contest = frozenset[int]
EXACT_CLUSTERS = 10
"""The largest knot of rivals that is counted exactly; the work grows as 3 to this power."""


def count_outcomes(contests: Iterable[Contest]) -> tuple[int, bool]:
    """The count, and whether it is exact. If not, it is a lower bound."""
    factors, exact = [], True
    for knot in _knots(set(contests)):
        if len(knot) == 1:
            factors.append(len(knot[0]))
        elif len(frozenset().union(*knot)) <= EXACT_CLUSTERS:
            factors.append(_count_exactly(knot))
        else:
            factors.append(_count_forest(knot))
            exact = False
    return math.prod(factors), exact


def _knots(contests: set[Contest]) -> list[list[Contest]]:
    """Contests that lie on a common cycle. Different knots are decided independently."""
    rivals: dict[int, set[int]] = defaultdict(set)
    for contest in contests:
        for cluster in contest:
            rivals[cluster] |= contest
    depth, parent, low = _depth_first(rivals)
    block: dict[int, int] = {}
    for cluster, above in parent.items():
        block[cluster] = cluster if low[cluster] >= depth[above] else block[above]
    knots = defaultdict(list)
    for contest in contests:
        knots[block[max(contest, key=depth.__getitem__)]].append(contest)
    return list(knots.values())


def _depth_first(rivals: dict[int, set[int]]) -> tuple[dict[int, int], ...]:
    """Hopcroft and Tarjan's depths, parents and low points, for biconnected components."""
    depth: dict[int, int] = {}
    parent: dict[int, int] = {}
    stack = [(root, -1) for root in rivals]
    while stack:
        cluster, above = stack.pop()
        if cluster not in depth:
            depth[cluster] = depth.get(above, -1) + 1
            if above >= 0:
                parent[cluster] = above
            stack += [(rival, cluster) for rival in rivals[cluster] if rival not in depth]
    low = {cluster: min(map(depth.__getitem__, near)) for cluster, near in rivals.items()}
    for cluster, above in reversed(parent.items()):
        low[above] = min(low[above], low[cluster])
    return depth, parent, low


def _count_exactly(knot: list[Contest]) -> int:
    """Count a knot's results by inclusion and exclusion.

    In every result, some clusters win all their contests, and no two of those are rivals. Removing
    their contests leaves a smaller problem of the same kind. Sets of clusters are bit masks here.
    """
    bits = {cluster: 1 << i for i, cluster in enumerate(frozenset().union(*knot))}

    @cache
    def count(contests: tuple[int, ...]) -> int:
        if len(contests) <= 1:
            return contests[0].bit_count() if contests else 1
        return sum(
            (1 if winners.bit_count() % 2 else -1)
            * count(tuple(c for c in contests if not c & winners))
            for winners in _unrivalled_sets(contests, bits.values())
        )

    return count(tuple(sum(bits[cluster] for cluster in contest) for contest in knot))


def _unrivalled_sets(contests: tuple[int, ...], bits: Iterable[int]) -> Iterator[int]:
    """Each non-empty set of clusters in which no two share a contest."""
    found = [0]
    for bit in bits:
        rivals = 0
        for contest in contests:
            rivals |= contest if contest & bit else 0
        if rivals:
            found += [others | bit for others in found if not others & rivals]
    return iter(found[1:])


def _count_forest(knot: list[Contest]) -> int:
    """A lower bound: keep only contests that close no cycle, since each can then go any way."""
    from scipy.cluster.hierarchy import DisjointSet

    trees, count = DisjointSet(frozenset().union(*knot)), 1
    for contest in sorted(knot, key=sorted):
        if len({trees[cluster] for cluster in contest}) == len(contest):
            count *= len(contest)
            for cluster in contest:
                trees.merge(min(contest), cluster)
    return count

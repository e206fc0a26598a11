"""Searches of the neighbour graph: which cores are chained, and which points they reach."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.settings import limits
from stepdbscan.space.components import linked_groups
from stepdbscan.space.index import MetricIndex, Pairs
from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.space.search.lengths import joined

LISTED_AT_ONCE = 2_000_000
"""Up to so many neighbours are fetched in one call, which holds them as Python integers."""


def breadth_first(space: Neighbourhoods, seeds: Ints, members: Bools) -> Ints:
    """The members in the order in which a queue meets them, from seeds in different groups.

    It needs the graph to be held.
    """
    starts, targets = space.graph
    size, inside = len(space), members[targets]
    # The search starts at an extra node that links to the seeds. Links to points that are not
    # members are redirected to that node, so the search never follows them.
    ends = np.r_[np.where(inside, targets, size), seeds].astype(np.int32)
    rows = np.array([*starts, len(ends)], dtype=np.int32)
    graph = csr_array((np.ones(len(ends)), ends, rows), shape=(size + 1, size + 1))
    order: Ints = breadth_first_order(graph, size, return_predecessors=False)[1:]
    return order


def between(space: Neighbourhoods, sources: Bools, targets: Bools) -> Pairs:
    """Every (source, target) within eps, for two sets that share no point."""
    if space.pairs is None:
        present = space.points.present
        return _looked_up(space, present[sources[present] & targets.any()], targets)
    a, b = space.pairs
    forward, back = np.flatnonzero(sources[a]), np.flatnonzero(sources[b])
    forward, back = forward[targets[b[forward]]], back[targets[a[back]]]
    return np.concatenate([a[forward], b[back]]), np.concatenate([b[forward], a[back]])


def _looked_up(space: Neighbourhoods, rows: Ints, targets: Bools) -> Pairs:
    """Every (row, target) within eps, where the pairs are not listed."""
    index, slots, sizes = space.index, space.slots[rows], space.sizes_of(rows)
    remedy = "Lower --min-samples."
    limits.require(sizes.sum(), limits.LISTED_PAIRS, "pairs outside the cores", remedy)
    if isinstance(index, MetricIndex):
        batches = np.cumsum(sizes[sizes > 1]) // LISTED_AT_ONCE
        found = []
        for part in np.split(slots[sizes > 1], np.flatnonzero(np.diff(batches)) + 1):
            a, b = (space.points.present[ends] for ends in index.balls(part, space.reach))
            found.append((a[targets[b]], b[targets[b]]))
        return joined(found)
    rows = rows[sizes > 1]
    near = [each[targets[each]] for each in map(space.neighbours, rows.tolist())]
    return np.repeat(rows, [len(each) for each in near]), np.concatenate([rows[:0], *near])


def groups(space: Neighbourhoods, members: Bools) -> Ints:
    """For each member in row order, a number that it shares with those chained to it."""
    if not members.any():
        return np.empty(0, dtype=np.intp)
    if space.pairs is None and isinstance(space.index, MetricIndex):
        return space.index.part(space.slots[members]).chained(space.reach)[0]
    a, b = links(space, members)
    inside = members[a] & members[b]
    return linked_groups(len(space), a[inside], b[inside])[members]


def links(space: Neighbourhoods, members: Bools) -> Pairs:
    """Enough pairs of neighbours to chain the members as all pairs do. Others may be among them."""
    if space.pairs is not None:
        return space.pairs
    if not isinstance(space.index, MetricIndex):
        return space.index.pairs(space.reach)[0]
    rows = np.flatnonzero(members)
    a, b = space.index.part(space.slots[rows]).chained(space.reach)[1]
    return rows[a], rows[b]

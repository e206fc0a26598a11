"""The links that join groups, when points take turns to link themselves to their neighbours."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from stepdbscan.data.arrays import Ints
from stepdbscan.space.components import graph_of
from stepdbscan.space.index import Pairs
from stepdbscan.space.neighbours import Neighbourhoods

BATCH = 1_000_000
"""Links that are weighed at once, which bounds the memory on dense data."""


def spanning_links(space: Neighbourhoods, members: list[int]) -> Pairs:
    """The links that merge two groups, as each member in turn links to its neighbours.

    That is Kruskal's algorithm with the turn as the weight, so scipy can do it in bulk.
    """
    rows = np.array(members, dtype=np.intp)
    return (
        _in_batches(space, rows) if space.pairs is None else _at_once(space.pairs, rows, len(space))
    )


def _at_once(pairs: Pairs, members: Ints, size: int) -> Pairs:
    turn = np.full(size, size)
    turn[members] = np.arange(len(members))
    a, b = pairs
    first, last = np.minimum(turn[a], turn[b]), np.maximum(turn[a], turn[b])
    first, last = first[last < size], members[last[last < size]]
    tree = minimum_spanning_tree(graph_of(size, members[first], last, first * size + last + 1.0))
    first, last = np.divmod(np.sort(tree.data).astype(np.intp) - 1, size)
    return members[first], last


def _in_batches(space: Neighbourhoods, members: Ints) -> Pairs:
    group: Ints = np.full(len(space), -1, dtype=np.int32)
    group[members] = members
    found: list[Pairs] = [(group[:0], group[:0])]
    batches = np.cumsum(space.sizes[members]) // BATCH
    space.hold_graph()
    for batch in np.split(members, np.flatnonzero(np.diff(batches)) + 1) if len(members) else ():
        a = np.repeat(batch, space.sizes[batch])
        b = np.concatenate([space.neighbours(row) for row in batch.tolist()])
        apart = (group[b] >= 0) & (group[a] != group[b])
        a, b = a[apart], b[apart]
        low, high = np.minimum(group[a], group[b]), np.maximum(group[a], group[b])
        _, first = np.unique(low.astype(np.int64) * len(space) + high, return_index=True)
        turns = csr_array((first + 1.0, (low[first], high[first])), (len(space), len(space)))
        tree = minimum_spanning_tree(turns)
        chosen = np.sort(tree.data).astype(np.intp) - 1
        found.append((a[chosen], b[chosen]))
        group[members] = connected_components(tree, directed=False)[1][group[members]]
    a, b = map(np.concatenate, zip(*found, strict=True))
    return a, b

"""Searches of the neighbour graph: which cores are chained, and which points they reach."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.families.dbscan.facts.places import ranks_of
from stepdbscan.settings import limits
from stepdbscan.space.components import linked_groups
from stepdbscan.space.index import Pairs, TreeIndex, build_tree
from stepdbscan.space.neighbours import Neighbourhoods

LISTED_AT_ONCE = 2_000_000
"""Up to so many neighbours are fetched in one call, which holds them as Python integers."""
FIRST_LINKS = 8
"""How many nearest neighbours each point is linked to in the first pass of `dense_groups`."""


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
    if isinstance(index, TreeIndex) and sizes.sum() <= LISTED_AT_ONCE:
        a, b = (space.points.present[ends] for ends in index.balls(slots[sizes > 1], space.reach))
        return a[targets[b]], b[targets[b]]
    rows = rows[sizes > 1]
    near = [each[targets[each]] for each in map(space.neighbours, rows.tolist())]
    return np.repeat(rows, [len(each) for each in near]), np.concatenate([rows[:0], *near])


def groups(space: Neighbourhoods, members: Bools) -> Ints:
    """For each member in row order, a number that it shares with those chained to it."""
    if not members.any():
        return np.empty(0, dtype=np.intp)
    if space.pairs is None and isinstance(space.index, TreeIndex):
        return dense_groups(*_dense_problem(space, space.index, members))
    a, b = links(space, members)
    inside = members[a] & members[b]
    return linked_groups(len(space), a[inside], b[inside])[members]


def links(space: Neighbourhoods, members: Bools) -> Pairs:
    """Enough pairs of neighbours to chain the members as all pairs do. Others may be among them."""
    if space.pairs is not None:
        return space.pairs
    if not isinstance(space.index, TreeIndex):
        return space.index.pairs(space.reach)
    coords, radius, p = _dense_problem(space, space.index, members)
    places, first, place_of = np.unique(coords, axis=0, return_index=True, return_inverse=True)
    rows, found = np.flatnonzero(members), _chained(places, radius, p)[1]
    # Equal points share a place, and each is linked to the first of them.
    a = np.concatenate([np.arange(len(rows)), *(first[ends] for ends, _ in found)])
    b = np.concatenate([first[place_of.ravel()], *(first[ends] for _, ends in found)])
    return rows[a], rows[b]


def _dense_problem(
    space: Neighbourhoods, index: TreeIndex, members: Bools
) -> tuple[Floats, float, float]:
    return index.coords[space.slots[members]], index.radius(space.reach), index.metric.p


def dense_groups(coords: Floats, radius: float, p: float) -> Ints:
    """The groups that links of at most `radius` make, in time that does not grow with density."""
    place_of = ranks_of(coords)
    places = np.empty((place_of.max() + 1, coords.shape[1]))
    places[place_of] = coords
    return _chained(places, radius, p)[0][place_of]


def _chained(places: Floats, radius: float, p: float) -> tuple[Ints, list[Pairs]]:
    """Each place's group, and the links that made the groups.

    A few nearest neighbours join nearly everything. A large group is then settled by one search
    from all the other places. Two of the remaining groups that still touch differ in some bit of
    their numbers, so searching from one side of each bit to the other finds a link.
    """
    everything = np.arange(len(places))
    found = [_links(places, everything, everything, radius, p)]
    groups = linked_groups(len(places), *found[0])

    def join(sources: Ints, targets: Ints) -> bool:
        a, b = _links(places, sources, targets, radius, p, most=1)
        if len(a):
            groups[:] = linked_groups(int(groups.max()) + 1, groups[a], groups[b])[groups]
            found.append((a, b))
        return bool(len(a))

    rest = everything
    while len(rest) and (sizes := np.bincount(groups[rest])).max() > len(rest) / 4:
        is_large = groups[rest] == sizes.argmax()
        join(rest[~is_large], rest[is_large])
        rest = rest[~is_large]
    bit, numbers = 0, np.unique(groups[rest], return_inverse=True)[1]
    while 1 << bit <= numbers.max(initial=0):
        side = (numbers >> bit & 1).astype(np.bool_)
        bit += 1
        if join(rest[side], rest[~side]):
            bit, numbers = 0, np.unique(groups[rest], return_inverse=True)[1]
    return groups, found


def _links(
    places: Floats, sources: Ints, targets: Ints, radius: float, p: float, most: int = FIRST_LINKS
) -> tuple[Ints, Ints]:
    distances, found = build_tree(places[targets]).query(
        places[sources], range(1, most + 1), p=p, distance_upper_bound=radius * 1.001, workers=-1
    )
    rows, columns = np.nonzero(np.asarray(distances) <= radius)
    return sources[rows], targets[np.asarray(found)[rows, columns]]

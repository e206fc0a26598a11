"""The groups that links of at most a radius make, in time that does not grow with the density."""

import numpy as np
from scipy.spatial import cKDTree

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.settings.cores import usable_cores
from stepdbscan.space.components import linked_groups
from stepdbscan.space.search.cells import Cells
from stepdbscan.space.search.lengths import Pairs, joined, lengths

FIRST_LINKS = 8
"""How many nearest neighbours each point is linked to at first."""
CELL_PAIRS = 8
"""The grid is used if it gives at most this many pairs of cells for each point."""


def chained(coords: Floats, radius: float, p: float) -> tuple[Ints, Pairs]:
    """Each point's group, and enough links to make the groups.

    A cell of a fine grid is one group, and one point of each joins most cells to their neighbours.
    Only the points of cells that may still touch another group are then searched.
    """
    cells = Cells.over(coords, radius, p)
    if not cells or cells.most_pairs > CELL_PAIRS * len(coords):
        return _by_places(coords, radius, p)
    (a, b), firsts, count = cells.pairs(), cells.firsts, len(cells.sizes)
    near = lengths(coords, firsts[a], coords, firsts[b], p) <= radius
    groups = linked_groups(count, a[near], b[near])
    apart = groups[a] != groups[b]
    rest = np.flatnonzero(np.bincount(np.r_[a[apart], b[apart]], minlength=count)[cells.of])
    links = [(np.arange(len(coords)), firsts[cells.of]), (firsts[a[near]], firsts[b[near]])]
    if len(rest):
        c, d = (rest[ends] for ends in _by_places(coords[rest], radius, p)[1])
        groups = linked_groups(count, groups[cells.of[c]], groups[cells.of[d]])[groups]
        links.append((c, d))
    return groups[cells.of], joined(links)


def _by_places(coords: Floats, radius: float, p: float) -> tuple[Ints, Pairs]:
    """Equal points slow a k-d tree down, so each is linked to one that stands for them all."""
    order = np.lexsort(coords.T)
    is_new = np.r_[True, np.diff(coords[order], axis=0).any(axis=1)]
    firsts, place_of = order[is_new], np.empty(len(coords), dtype=np.intp)
    place_of[order] = np.cumsum(is_new) - 1
    groups, (a, b) = _by_trees(coords[firsts], radius, p)
    piled = np.arange(len(coords)), firsts[place_of]
    return groups[place_of], joined([piled, (firsts[a], firsts[b])])


def _by_trees(places: Floats, radius: float, p: float) -> tuple[Ints, Pairs]:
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
    return groups, joined(found)


def _links(
    places: Floats, sources: Ints, targets: Ints, radius: float, p: float, most: int = FIRST_LINKS
) -> tuple[Ints, Ints]:
    distances, found = cKDTree(places[targets], balanced_tree=False).query(
        places[sources],
        range(1, most + 1),
        p=p,
        distance_upper_bound=radius * 1.001,
        workers=usable_cores(),
    )
    rows, columns = np.nonzero(np.asarray(distances) <= radius)
    return sources[rows], targets[np.asarray(found)[rows, columns]]

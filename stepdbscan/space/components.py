"""Connected groups of points, from a list of links or, on dense data, without one."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.space.index import build_tree

FIRST_LINKS = 8


def linked_groups(size: int, a: Ints, b: Ints) -> Ints:
    """The group of each of `size` nodes, where `a[i]` is linked to `b[i]`."""
    groups: Ints = connected_components(graph_of(size, a, b), directed=False)[1]
    return groups


def graph_of(size: int, a: Ints, b: Ints, weights: Floats | None = None) -> Any:
    ends = a.astype(np.int32), b.astype(np.int32)
    links = coo_array((np.ones(len(a)) if weights is None else weights, ends), shape=(size, size))
    # Sorting each row in search of repeated links would take longer than using the graph.
    links.has_canonical_format = True
    return links.tocsr()


def dense_groups(coords: Floats, radius: float, p: float) -> Ints:
    """The groups that links of at most `radius` make, in time that does not grow with density.

    A few nearest neighbours join nearly everything. Two groups that still touch differ in some
    bit of their numbers, so searching from one side of each bit to the other finds a link.
    """
    places, place_of = np.unique(coords, axis=0, return_inverse=True)
    everything = np.arange(len(places))
    groups = linked_groups(len(places), *_links(places, everything, everything, radius, p))
    bit = 0
    while 1 << bit <= groups.max():
        side = (groups >> bit & 1).astype(np.bool_)
        a, b = _links(places, everything[side], everything[~side], radius, p, most=1)
        groups = linked_groups(int(groups.max()) + 1, groups[a], groups[b])[groups]
        bit = 0 if len(a) else bit + 1
    return groups[place_of.ravel()]


def _links(
    places: Floats, sources: Ints, targets: Ints, radius: float, p: float, most: int = FIRST_LINKS
) -> tuple[Ints, Ints]:
    distances, found = build_tree(places[targets]).query(
        places[sources], range(1, most + 1), p=p, distance_upper_bound=radius * 1.001, workers=-1
    )
    rows, columns = np.nonzero(np.asarray(distances) <= radius)
    return sources[rows], targets[np.asarray(found)[rows, columns]]

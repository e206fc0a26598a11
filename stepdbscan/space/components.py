"""Connected groups of points, from a list of links."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stepdbscan.data.arrays import Floats, Ints


def linked_groups(size: int, a: Ints, b: Ints) -> Ints:
    """The group of each of `size` nodes, where `a[i]` is linked to `b[i]`."""
    groups: Ints = connected_components(graph_of(size, a, b), directed=False)[1]
    return groups


def graph_of(size: int, a: Ints, b: Ints, weights: Floats | None = None) -> Any:
    """The links as a sparse matrix, for scipy's graph routines. No link is checked for repeats."""
    ends = a.astype(np.int32), b.astype(np.int32)
    links = coo_array((np.ones(len(a)) if weights is None else weights, ends), shape=(size, size))
    # Sorting each row in search of repeated links would take longer than using the graph.
    links.has_canonical_format = True
    return links.tocsr()

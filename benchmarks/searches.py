"""The time of the search by blocks over that of the k-d tree, from which `suits_a_tree` comes."""

import sys
from operator import methodcaller

import numpy as np
from measure import heading, row, seconds
from wide_data import clustered, eps_for, uniform

from stepdbscan.space.search.scan import BlockSearch
from stepdbscan.space.search.tree import TreeSearch

COLUMNS = 4, 6, 8, 10, 12, 16, 24


def ratio(points, p):
    """For the pairs at about 20 neighbours, and for the 5 nearest."""
    eps = eps_for(
        points, 20, **({"metric": "chebyshev"} if p == np.inf else {"metric": "minkowski", "p": p})
    )
    works = methodcaller("pairs", eps), methodcaller("nearest", points, [5])
    return [
        timed(work, BlockSearch(points, p)) / timed(work, TreeSearch(points, p)) for work in works
    ]


def timed(work, search):
    return seconds(lambda: work(search), 1)


p = float(sys.argv[1]) if len(sys.argv) > 1 else 2
heading("Rows", "Data", *COLUMNS)
for n in map(int, sys.argv[2:] or (2_000, 20_000, 100_000)):
    for shape in clustered, uniform:
        cells = []
        for columns in COLUMNS:
            found = ratio(shape(n, columns), p)
            cells.append("{:.2g}, {:.2g}".format(*found))
            # From here on the tree only gets slower.
            if max(found) < 0.5 or (min(found) < 0.3 and n > 50_000):
                break
        row(f"{n:,}", shape.__name__, *cells)

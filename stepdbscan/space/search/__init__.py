"""Finding near points among coordinates, under a Minkowski distance.

Two searches answer the same questions with the same answers. A k-d tree (`tree.py`) is quickest in
few dimensions. In many it must visit nearly every point, and comparing whole blocks of points at
once (`scan.py`) is far quicker. `kind_of_search` picks one.
"""

import math

from stepdbscan.data.arrays import Floats
from stepdbscan.space.search.scan import BlockSearch
from stepdbscan.space.search.tree import TreeSearch

Search = TreeSearch | BlockSearch


BY_RADIUS = {2: (6, 1.5), 1: (6, 3), math.inf: (6, 3)}
BY_RANK = {2: (12, 2), 1: (10, 3), math.inf: (24, 3)}
OTHER_POWERS = 16, 3
"""For each power: the fewest columns at which blocks beat a tree on 10,000 points, and how many
more it takes for ten times as many. They were measured with benchmarks/searches.py."""
SMALL = 5_000_000
"""With so few pairs of points times columns, either search takes a few milliseconds."""


def suits_a_tree(size: int, columns: int, p: float, by_rank: bool) -> bool:
    """A tree finds a point's nearest few well in more dimensions than it finds a whole ball."""
    fewest, more = (BY_RANK if by_rank else BY_RADIUS).get(p, OTHER_POWERS)
    return size**2 * columns < SMALL or columns < fewest + more * math.log10(max(size / 1e4, 1))


def kind_of_search(coords: Floats, p: float, by_rank: bool) -> type[Search]:
    return TreeSearch if suits_a_tree(len(coords), coords.shape[1], p, by_rank) else BlockSearch

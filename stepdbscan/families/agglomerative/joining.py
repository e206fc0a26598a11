"""Agglomerative clustering."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.analysis.dendrogram import Dendrogram
from stepdbscan.data.arrays import Ints
from stepdbscan.engine.events import Event
from stepdbscan.families.agglomerative.events import GroupsJoined
from stepdbscan.space.neighbours import Space

PSEUDOCODE = {
    "begin": "each point is a group",
    "while": "while there are two groups:",
    "join": "  join the nearest two, at the\n    height of their gap",
    "cut": "cut the tree: each branch under\n  the cut is a cluster",
}


def agglomerate(groups: "Groups") -> Iterator[Event]:
    """Run `PSEUDOCODE` until one group is left."""
    while len(groups) > 1:
        a, b, gap = groups.nearest_two()
        size = groups.join(a, b)
        yield GroupsJoined(a, b, gap, size, *groups.closest_points(a, b), "join")


class Groups:
    """The groups not yet joined. It replays scipy's merges, so ties fall as they do in scipy."""

    def __init__(self, space: Space, rows: Ints, tree: Dendrogram) -> None:
        self._space, self._rows, self._tree = space, rows, tree
        self._apart = set(range(tree.size))

    def __len__(self) -> int:
        return len(self._apart)

    def nearest_two(self) -> tuple[int, int, float]:
        merge = self._tree.size - len(self)
        a, b = self._tree.children[merge]
        return a, b, self._tree.heights.item(merge)

    def join(self, a: int, b: int) -> int:
        node = 2 * self._tree.size - len(self)
        self._apart ^= {a, b, node}
        return self._tree.sizes[node]

    def closest_points(self, a: int, b: int) -> tuple[int, int]:
        few, many = sorted((self._rows[self._tree.leaves(node)] for node in (a, b)), key=len)
        measure = self._space.ruler(many)
        point = min(few.tolist(), key=lambda row: measure(row).min())
        return point, int(many[np.argmin(measure(point))])

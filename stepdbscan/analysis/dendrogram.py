"""A tree of merges. As in scipy, leaves are nodes 0 to n - 1 and merge i makes node n + i."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.space.mutual import Edges
from stepdbscan.space.neighbours import TIE


class Dendrogram:
    """A linkage matrix with quick access to each node's leaves, for the hierarchical methods."""

    def __init__(self, linkage: Floats) -> None:
        self.linkage, self.size = linkage, len(linkage) + 1
        self.children: list[list[int]] = linkage[:, :2].astype(int).tolist()
        self.heights: Floats = linkage[:, 2]
        self.sizes: list[int] = [1] * self.size + linkage[:, 3].astype(int).tolist()
        self.starts = [0] * len(self.sizes)
        """Where each node's leaves begin, when they stand so that no branches cross."""
        for node in range(len(self.sizes) - 1, self.size - 1, -1):
            left, right = self.children[node - self.size]
            self.starts[left] = self.starts[node]
            self.starts[right] = self.starts[node] + self.sizes[left]
        self.order: Ints = np.argsort(self.starts[: self.size])

    @classmethod
    def of_edges(cls, size: int, edges: Edges) -> tuple[Self, Ints]:
        """The single-linkage tree of these edges, and the two ends of the edge behind each merge.

        Weights that differ only by rounding are made equal.
        """
        order = np.argsort(edges[2], kind="stable")
        a, b, weights = (each[order] for each in edges)
        new = np.r_[True, weights[1:] > weights[:-1] * (1 + TIE)][: len(weights)]
        levels = weights[new][np.cumsum(new) - 1]
        groups, nodes, merges = DisjointSet(range(size)), list(range(size)), []
        for p, q, level in zip(a.tolist(), b.tolist(), levels.tolist(), strict=True):
            left, right = groups[p], groups[q]
            if groups.merge(left, right):
                merges.append((nodes[left], nodes[right], level, groups.subset_size(left), p, q))
                nodes[left] = nodes[right] = size + len(merges) - 1
        table = np.array(merges, dtype=np.float64).reshape(-1, 6)
        return cls(table[:, :4]), table[:, 4:].astype(np.intp)

    def leaves(self, node: int) -> Ints:
        return self.order[self.starts[node] : self.starts[node] + self.sizes[node]]

    @cached_property
    def _seams(self) -> Ints:
        """For each two leaves side by side, the merge that unites them."""
        return np.argsort([self.starts[right] for _, right in self.children])

    def groups(self, merges: int) -> Ints:
        """Each leaf's group after so many merges, numbered from the left."""
        groups: Ints = np.r_[0, np.cumsum(self._seams >= merges)][np.argsort(self.order)]
        return groups

    def merges_within(self, height: float) -> int:
        return int(np.searchsorted(self.heights, height * (1 + TIE), "right"))


def by_first_row(labels: Ints) -> Ints:
    """The same clusters, numbered as they first appear. Noise stays -1."""
    found, firsts = np.unique(labels[labels >= 0], return_index=True)
    numbers = np.full(labels.max() + 2, -1)
    numbers[found[np.argsort(firsts)]] = np.arange(len(found))
    return numbers[labels]

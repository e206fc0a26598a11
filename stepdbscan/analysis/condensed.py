"""The condensed tree of Campello, Moulavi and Sander (2013), and its most stable branches.

All the edges of one weight are cut together, so no order of the rows can change it.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from stepdbscan.analysis.dendrogram import Dendrogram
from stepdbscan.data.arrays import Ints
from stepdbscan.space.neighbours import TIE


@dataclass(eq=False)
class Branch:
    """A group that the falling cut leaves large enough to be a cluster."""

    number: int
    parent: "Branch | None"
    node: int
    birth: float
    stability: float = 0
    children: list["Branch"] = field(default_factory=list)
    losses: list[tuple[float, list[int]]] = field(default_factory=list)
    """At each level of the cut, the nodes that fell away. The last level is its end."""

    @property
    def rival(self) -> float:
        """The most stability that can be had from the branches under it."""
        return math.fsum(child.worth for child in self.children)

    @property
    def ties(self) -> bool:
        """Whether on paper it scores just what the branches under it do."""
        return math.isclose(self.stability, self.rival, rel_tol=TIE)

    worth: float = 0
    """The greater of its own stability and that of the best branches under it."""
    kept: bool = False
    """Whether it is at least as stable as the branches under it."""

    @property
    def end(self) -> float:
        """The level at which it splits or crumbles."""
        return self.losses[-1][0]

    def rivals(self) -> list["Branch"]:
        """The kept branches under it that lie under no other. Their stability makes `rival`."""
        found, stack = [], list(self.children)
        while stack:
            if (branch := stack.pop()).kept:
                found.append(branch)
            else:
                stack += branch.children
        return found


class Condensed:
    """A dendrogram reduced to its branches of at least `min_cluster_size`, with their stability.

    HDBSCAN takes its clusters from here, and so does the second opinion on eps.
    """

    def __init__(self, tree: Dendrogram, min_cluster_size: int) -> None:
        self.tree, self._min_cluster_size, self._heights = (
            tree,
            min_cluster_size,
            tree.heights.tolist(),
        )
        self.branches = [Branch(0, None, len(tree.sizes) - 1, math.inf)]
        self.cuts = list(self._lower_the_cut())
        """In order, each branch that an edge was cut in, and which of its losses that was."""
        for branch in reversed(self.branches):
            # The root is no cluster, since it stands for "no structure".
            wins = branch.stability > branch.rival or branch.ties
            branch.kept = branch.parent is not None and wins
            branch.worth = branch.stability if branch.kept else branch.rival

    def _lower_the_cut(self) -> Iterator[tuple[Branch, int]]:
        tree, root = self.tree, self.branches[0]
        alive = [self._next_cut(root, root.node)] if tree.size > 1 else []
        while alive:
            _, number, node = heapq.heappop(alive)
            branch, level = self.branches[number], self._heights[node - tree.size]
            pieces = list(self._pieces(node, level))
            large = [piece for piece in pieces if tree.sizes[piece] >= self._min_cluster_size]
            branch.losses.append(
                (level, [p for p in pieces if tree.sizes[p] < self._min_cluster_size])
            )
            staying = tree.sizes[large[0]] if len(large) == 1 else 0
            density = 1 / level if level else math.inf
            branch.stability += (tree.sizes[node] - staying) * (density - 1 / (branch.birth or 1))
            for piece in large:
                heir = branch if staying else self._born(branch, piece, level)
                heapq.heappush(alive, self._next_cut(heir, piece))
            yield branch, len(branch.losses) - 1

    def _next_cut(self, branch: Branch, node: int) -> tuple[float, int, int]:
        return -self._heights[node - self.tree.size], branch.number, node

    def _born(self, parent: Branch, node: int, level: float) -> Branch:
        self.branches.append(Branch(len(self.branches), parent, node, level))
        parent.children.append(self.branches[-1])
        return self.branches[-1]

    def _pieces(self, node: int, level: float) -> Iterator[int]:
        """What a node falls into when every edge of that weight is cut."""
        size, stack = self.tree.size, [node]
        while stack:
            node = stack.pop()
            if node >= size and self._heights[node - size] == level:
                stack += self.tree.children[node - size]
            else:
                yield node

    def chosen(self) -> list[Branch]:
        """The kept branches that lie under no other, in the order of their first points."""
        found = self.branches[0].rivals()
        return sorted(found, key=lambda branch: self.tree.leaves(branch.node).min())

    def labels(self) -> Ints:
        labels = np.full(self.tree.size, -1)
        for cluster, branch in enumerate(self.chosen()):
            labels[self.tree.leaves(branch.node)] = cluster
        return labels

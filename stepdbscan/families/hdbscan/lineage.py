"""Which branch each point is in, and which branches are winning, at any stage of a run."""

from itertools import count

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.hdbscan.family import Hdbscan
from stepdbscan.render import marks

ROOT = 0


class Lineage:
    """The condensed tree as arrays. A branch's number is always greater than its parent's."""

    def __init__(self, algorithm: Hdbscan) -> None:
        self._algorithm, self._branches = algorithm, algorithm.condensed.branches
        self._numbers = np.arange(len(self._branches))
        self._kept = np.array([branch.kept for branch in self._branches])
        self._parents, self._kept_above = np.zeros((2, len(self._branches)), dtype=np.intp)
        self.last = np.zeros(len(algorithm.points), dtype=np.intp)
        """For each row, the branch that it falls away from."""
        for branch in self._branches:
            if parent := branch.parent:
                self._parents[branch.number] = parent.number
                above = parent.number if parent.kept else self._kept_above[parent.number]
                self._kept_above[branch.number] = above
            for _, pieces in branch.losses:
                for piece in pieces:
                    rows = algorithm.order[algorithm.condensed.tree.leaves(piece)]
                    self.last[rows] = branch.number

    def living(self, born: int) -> Ints:
        """For each branch, itself or, if it is not among the first `born`, its latest ancestor."""
        return _followed(np.where(self._numbers < born, self._numbers, self._parents))

    def winners(self, weighed: int) -> Ints:
        """For each branch, the winner so far that holds its points, or `ROOT` if none does."""
        first = len(self._branches) - weighed
        highest = _followed(np.where(self._kept_above >= first, self._kept_above, self._numbers))
        return np.where(self._kept[highest] & (highest >= first), highest, ROOT)

    def styles(self, of_label: Ints) -> Ints:
        """Each branch's style. One that will be chosen has its cluster's style from the start.

        A branch looks like its largest child, so at a split only the smaller pieces change colour.
        """
        condensed, styles = self._algorithm.condensed, np.full(len(self._branches), -1)
        heirs = {
            max(branch.children, key=lambda child: condensed.tree.sizes[child.node])
            for branch in self._branches
            if branch.children
        }
        for branch, style in zip(chosen := condensed.chosen(), of_label, strict=False):
            styles[branch.number] = style
            while branch in heirs and branch.parent:
                branch = branch.parent
                styles[branch.number] = style
        spare = count(len(chosen))
        for branch in self._branches:
            if branch.parent and styles[branch.number] < 0:
                inherited = styles[branch.parent.number]
                styles[branch.number] = inherited if branch in heirs else next(spare) % marks.STYLES
        styles[ROOT] = marks.NEUTRAL
        return styles


def _followed(pointers: Ints) -> Ints:
    """Where each chain of pointers ends, which is at an entry that points to itself."""
    while not np.array_equal(further := pointers[pointers], pointers):
        pointers = further
    return pointers

"""The trivial inputs on which a way to call a program, and to read it, is confirmed.

Nearly any attempt at DBSCAN gets them right, bugs and all. No grading case is used for this, so a
reading is never chosen because it earns a better mark.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Floats


class Case(NamedTuple):
    """One input for a program."""

    points: Floats
    eps: float
    min_samples: int

    @classmethod
    def of(cls, points: object, eps: float, min_samples: int) -> "Case":
        return cls(np.array(points, dtype=np.float64), float(eps), min_samples)


def _clumps(count: int) -> tuple[Case, list[int]]:
    """Tight clumps, and two far points. The rows alternate, so a result in another order shows.

    All share some coordinates, which trips a program that was written for lists and gets an array.
    No clump has eps points, so a call with eps and min_samples exchanged finds only noise.
    """
    clump = [(0, 0), (0.25, 0), (0, 0.25), (0.25, 0.25), (0.5, 0), (0.5, 0.25)]
    rows = [((200 * number + x, y), number) for x, y in clump for number in range(count)]
    rows[3:3] = [((0, 300), -1)]
    rows.append(((200, 600), -1))
    places, labels = zip(*rows, strict=True)
    return Case.of(places, 9.5, 3), list(labels)


TRIVIAL = _clumps(2), _clumps(3)
"""With their clusters. There are two, since noise must have one label whatever their number."""
NO_CORES = {
    "eps": TRIVIAL[0][0]._replace(eps=0.01),
    "min_samples": TRIVIAL[0][0]._replace(min_samples=99),
}
"""The first input, with one setting changed. All that is asked is that the result changes."""
SPREAD = TRIVIAL[0][0]._replace(eps=0.57)
"""Each clump just fits in a ball, unless distances or row numbers are taken for coordinates."""
CHAIN = Case.of([(0, 0), (2, 0), (3, 0), (1, 0), (4, 0), (5, 0), (2, 1), (3, 1), (9, 9)], 1.5, 3)
"""It makes a program grow a cluster step by step. All that is asked is that the call returns."""


def is_right(labels: Sequence[str], wanted: Sequence[int]) -> bool:
    """Whether the labels part the points as `wanted` does."""
    return len(set(labels)) == len(set(wanted)) == len(set(zip(labels, wanted, strict=True)))


def noise_label(labels: Sequence[str], wanted: Sequence[int]) -> str | None:
    """The label that the far points have, if they share one that no clump has."""
    far = {label for label, right in zip(labels, wanted, strict=True) if right < 0}
    near = {label for label, right in zip(labels, wanted, strict=True) if right >= 0}
    return far.pop() if len(far) == 1 and not far & near else None

"""Finding points again by their coordinates, in a table that may have rounded them."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, maximum_bipartite_matching
from scipy.spatial import cKDTree

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.settings.errors import InputError

SINGLE_PRECISION, MOST_CANDIDATES = 2e-7, 20
"""The relative error of a float32, and the most rows that may fit one point on average."""


def _rounding(values: Floats) -> Floats:
    """How far rounding may have moved each value, whether to decimals or to significant digits."""
    sizes = 10.0 ** np.floor(np.log10(np.where(values == 0, 1, np.abs(values))))
    errors = np.abs(values) * SINGLE_PRECISION
    for unit in np.ones_like(values), sizes:
        for digits in range(8):
            steps = values[:2000] / unit[:2000] * 10**digits
            if (np.abs(steps - steps.round()) <= 1e-13 * np.abs(steps)).all():
                half = 0.5000001 * unit / 10**digits
                errors = np.maximum(errors, half * ((values != 0) | (unit is not sizes)))
                break
    return errors


class Places:
    """Pairs our points with as many rows of theirs by coordinates, for `Matcher`."""

    def __init__(self, ours: Floats, theirs: Floats) -> None:
        self._ours, self._theirs = ours, theirs
        self._our_slack, self._their_slack = (
            np.column_stack([_rounding(column) for column in side.T]) for side in (ours, theirs)
        )
        # Our values are not rounded ones where theirs are whole numbers.
        self._our_slack *= (theirs != theirs.round()).any(axis=0)

    def _near(self, ours: Ints, theirs: Ints) -> np.ndarray:
        slack = np.maximum(self._our_slack[ours], self._their_slack[theirs])
        return np.asarray((np.abs(self._ours[ours] - self._theirs[theirs]) <= slack).all(axis=1))

    def agree(self, rows: Ints) -> bool:
        """Whether row `rows[i]` of theirs is at our point `i`."""
        return bool(self._near(np.arange(len(rows)), rows).all())

    def rows(self, labels: Ints) -> Ints | None:
        """Their row for each of our points; None if these are other places."""
        rows: Ints = np.empty(len(labels), dtype=np.intp)
        rows[np.lexsort(self._ours.T)] = np.lexsort(self._theirs.T)
        if np.allclose(self._ours, self._theirs[rows], rtol=1e-13, atol=0):
            return rows
        a, b = self._candidates()
        size = len(rows), len(rows)
        rows = maximum_bipartite_matching(csr_array((np.ones(len(a)), (a, b)), size), "column")
        if (rows < 0).any():
            return None
        # Points can trade rows only along a cycle of candidates.
        holder = np.argsort(rows)[b].astype(np.int32)
        trades = csr_array((np.ones(len(a)), (a, holder)), size)
        ring = connected_components(trades, connection="strong")[1]
        apart = (self._ours[a] != self._ours[holder]).any(axis=1)
        if ((ring[a] == ring[holder]) & apart & (labels[b] != labels[rows[a]])).any():
            raise _too_coarse()
        return rows

    def _candidates(self) -> tuple[Ints, Ints]:
        box = np.maximum(self._our_slack.max(axis=0), self._their_slack.max(axis=0))
        ours, theirs = (
            cKDTree(side / np.where(box, box, 1)) for side in (self._ours, self._theirs)
        )
        if ours.count_neighbors(theirs, 1, np.inf) > MOST_CANDIDATES * len(self._ours) + 10**6:
            raise _too_coarse()
        pairs = ours.sparse_distance_matrix(theirs, 1, np.inf, output_type="ndarray")
        near = self._near(pairs["i"], pairs["j"])
        # Older graph routines take 32-bit indices only.
        return pairs["i"][near].astype(np.int32), pairs["j"][near].astype(np.int32)


def _too_coarse() -> InputError:
    return InputError(
        "The coordinates in the labels table are rounded too far to tell the points apart. "
        "Save more digits, or add the data's ID column."
    )

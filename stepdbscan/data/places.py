"""Finding points again by their coordinates, in a table that may have rounded them."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, maximum_bipartite_matching
from scipy.spatial import cKDTree

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.settings.errors import InputError

SINGLE_PRECISION, MOST_CANDIDATES = 2e-7, 20
"""The relative error of a float32, and the most rows that may fit one point on average."""
LAST_DIGITS = 1e-13
"""The relative error that saving a float as text and reading it again may bring."""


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
        if np.allclose(self._ours, self._theirs[rows], rtol=LAST_DIGITS, atol=0):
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


def rows_at(old: Floats, new: Floats) -> Ints:
    """For each new place, an old row that lies there, or -1. No old row is given twice.

    Saving and reading may change a number's last digits, which is always allowed for. If most rows
    are then still unpaired, one table was rounded, and that is allowed for too.
    """
    rows = _equal_rows(old, new)
    size = np.nanmax(np.abs(old), axis=0)
    _pair_the_rest(rows, old, new, LAST_DIGITS * size)
    if 2 * np.count_nonzero(rows >= 0) < min(len(old), len(new)):
        slack = [[_rounding(np.nan_to_num(c)).max() for c in side.T] for side in (old, new)]
        trial = rows.copy()
        _pair_the_rest(trial, old, new, np.max(slack, axis=0))
        # Among unrelated points a few pair up by chance, but not most.
        if 2 * np.count_nonzero(trial >= 0) >= min(len(old), len(new)):
            return trial
    return rows


def _equal_rows(old: Floats, new: Floats) -> Ints:
    """Sorting one hash a row is much faster than sorting by every column."""
    factors = np.random.default_rng(0).integers(2**63, size=old.shape[1], dtype=np.uint64) | 1
    bits = ((side + 0.0).view(np.uint64) for side in (old, new))
    ours, theirs = ((each ^ each >> 29) @ factors for each in bits)
    our_order, their_order = np.argsort(ours, kind="stable"), np.argsort(theirs, kind="stable")
    ours, theirs = ours[our_order], theirs[their_order]
    # The k-th of several equal new rows is paired with the k-th of the old ones.
    places = np.searchsorted(ours, theirs) + np.arange(len(new)) - np.searchsorted(theirs, theirs)
    rows = np.empty(len(new), dtype=np.intp)
    rows[their_order] = np.append(our_order, -1)[places.clip(max=len(old))]
    return np.where((old[rows] == new).all(axis=1), rows, -1)


def _pair_the_rest(rows: Ints, old: Floats, new: Floats, slack: Floats) -> None:
    """Fill in `rows` with the nearest free old row that is within `slack` in every column."""
    unit = np.where(slack > 0, slack, 1e-300)
    for _ in range(MOST_CANDIDATES):
        free = np.asarray(np.isfinite(old).all(axis=1))
        free[rows[rows >= 0]] = False
        ours, theirs = np.flatnonzero(free), np.flatnonzero((rows < 0) & np.isfinite(new).all(1))
        if not len(ours) or not len(theirs):
            return
        tree = cKDTree(old[ours] / unit)
        gaps, found = tree.query((new[theirs] / unit).clip(-1e150, 1e150), 1, 0, np.inf, 1.000001)
        near = np.flatnonzero(np.isfinite(gaps))
        if not len(near):
            return
        near = near[np.argsort(np.asarray(gaps)[near], kind="stable")]
        taken, first = np.unique(np.asarray(found)[near], return_index=True)
        rows[theirs[near[first]]] = ours[taken]

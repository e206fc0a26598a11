"""Distances between chosen pairs of points, measured directly in double precision."""

import numpy as np

from stepdbscan.data.arrays import Floats, Ints

Pairs = tuple[Ints, Ints]
"""Two arrays of equal length, in which `a[i]` is paired with `b[i]`."""
AT_ONCE = 1 << 16
"""So many coordinates are gathered at a time, which stay in the processor's cache."""


def lengths(left: Floats, a: Ints, right: Floats, b: Ints, p: float) -> Floats:
    """From each `left[a[i]]` to `right[b[i]]`. `a` and `b` broadcast."""
    a, b = np.broadcast_arrays(a, b)
    found, step = np.empty(a.size), AT_ONCE // left.shape[1] + 1
    ends = a.reshape(-1), b.reshape(-1)
    for start in range(0, a.size, step):
        part = slice(start, start + step)
        gaps = left.take(ends[0][part], axis=0)
        gaps -= right.take(ends[1][part], axis=0)
        found[part] = norms(gaps, p)
    return found.reshape(a.shape)


def norms(rows: Floats, p: float) -> Floats:
    if p == 2:
        # Several times faster than norm() on short rows.
        return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows, rows)))
    if rows.shape[1] <= 8:
        # numpy is slow to reduce many short rows, and quick with a few long ones.
        return np.asarray(np.linalg.norm(np.ascontiguousarray(rows.T), p, axis=0))
    return np.asarray(np.linalg.norm(rows, p, axis=1))


def joined(parts: list[Pairs]) -> Pairs:
    none = np.empty(0, dtype=np.intp)
    a, b = (np.concatenate([none, *(part[end] for part in parts)]) for end in (0, 1))
    return a, b

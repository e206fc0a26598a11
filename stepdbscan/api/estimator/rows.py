"""Comparing whole rows of a matrix, whether it is dense or sparse."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from stepdbscan.data.arrays import Floats

MIDDLE = 1 << 62


def dense(X: Any) -> Floats:
    return np.asarray(X if isinstance(X, np.ndarray) else X.toarray())


def row_keys(X: Any) -> list[bytes]:
    """Bytes for each row, which are equal if the rows are, and sort as their coordinates do.

    Each entry that is not 0 gives its column and its value. A negative entry sorts below MIDDLE,
    which ends every row, and a positive one above it. The earlier its column, the farther it is.
    """
    rows = csr_array(X, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    columns, bits, positive = rows.indices.astype(np.int64), rows.data.view(np.int64), rows.data > 0
    entries = np.where(positive, [MIDDLE + rows.shape[1] - columns, bits], [columns, ~bits])
    packed, end = entries.T.astype(">i8").tobytes(), MIDDLE.to_bytes(8)
    return [packed[16 * start : 16 * stop] + end for start, stop in pairwise(rows.indptr.tolist())]


def sparse_ranks(X: Any) -> Floats:
    """Each row's rank by its coordinates, without filling in the zeros."""
    keys = row_keys(X)
    rank = {key: place for place, key in enumerate(sorted(set(keys)))}
    return np.array([rank[key] for key in keys], dtype=np.float64)

"""Distance queries from a sparse matrix, in which a pair that is not stored is out of reach."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.space.search.lengths import Pairs


class SparseIndex:
    """The index for a sparse `precomputed` matrix. It answers the queries of `MetricIndex`."""

    metric = None

    def __init__(self, graph: Any, places: Floats | None = None, horizon: float = np.inf) -> None:
        """For distances that we had measured, `places` are the points' coordinates, which settle
        ties, and `horizon` is the radius within which they were sought.
        """
        self._places, self.horizon = places, horizon
        stored, self._size = graph.tocoo(), graph.shape[0]
        for entry in np.flatnonzero(~(stored.data >= 0))[:1]:
            raise InputError(
                f"The distance from row {stored.row[entry]} to row {stored.col[entry]} is not a "
                "number of 0 or more. Give true distances."
            )
        apart, everyone = stored.row != stored.col, np.arange(self._size)
        rows, columns = (np.append(ends[apart], everyone) for ends in (stored.row, stored.col))
        order = np.argsort(keys := self._keys(rows, columns))
        self._sorted_keys, self._rows, self._columns = keys[order], rows[order], columns[order]
        self._lengths: Floats = np.append(stored.data[apart], np.zeros(self._size))[order]
        self._starts = np.searchsorted(self._rows, np.arange(self._size + 1))
        self._back = self.distances(self._columns, self._rows)

    def _keys(self, a: Ints, b: Ints) -> Ints:
        keys: Ints = a.astype(np.int64) * self._size + b
        return keys

    def _within(self, reach: float) -> Ints:
        """The stored entries within reach. Each must be stored both ways; farther ones need not."""
        within = np.flatnonzero(self._lengths <= reach)
        for entry in within[self._back[within] > self._lengths[within] + 1e-6 * reach][:1]:
            raise InputError(
                f"The distance from row {self._rows[entry]} to row {self._columns[entry]} differs "
                "from the distance back. Store each pair both ways, as radius_neighbors_graph does."
            )
        return within

    def count(self, points: Ints, reach: float) -> Ints:
        return np.bincount(self._rows[self._within(reach)])[points]

    def ball(self, point: int, reach: float, crowded: bool) -> Ints:
        row = slice(*self._starts[point : point + 2])
        ball: Ints = self._columns[row][self._lengths[row] <= reach]
        return ball

    def pairs(self, reach: float) -> tuple[Pairs, Pairs]:
        a, b = (ends[self._within(reach)] for ends in (self._rows, self._columns))
        found = a[a < b], b[a < b]
        return found, found

    def distances(self, a: Ints, b: Ints) -> Floats:
        keys = self._keys(a, b)
        entries = np.searchsorted(self._sorted_keys, keys)
        return np.where(self._sorted_keys[entries] == keys, self._lengths[entries], np.inf)

    def nearest(self, points: Ints, ranks: list[int]) -> tuple[Floats, Ints]:
        places = self._starts[points, None] + np.array(ranks) - 1
        stored = places < self._starts[points + 1, None]
        entries = np.lexsort((self._lengths, self._rows))[np.where(stored, places, 0)]
        return np.where(stored, self._lengths[entries], np.inf), self._columns[entries]

    def tie_breaks(self, points: Ints, coords: Floats) -> Floats:
        """A point's place or, failing that, the distances to its nearest few."""
        if self._places is not None:
            return self._places[points]
        return self.nearest(points, list(range(2, 12)))[0]

    def completed(self) -> Floats:
        """Distances along the graph, to draw by. Parts that nothing joins are set far apart."""
        remedy = "Draw a sample; labels and borders take more."
        limits.require(self._size, limits.MATRIX_POINTS, "points to draw by distances", remedy)
        ends = self._rows.astype(np.int32), self._columns.astype(np.int32)
        graph: Any = csr_array((self._lengths, ends))
        paths: Floats = shortest_path(graph, directed=False)
        joined = np.isfinite(paths)
        return np.where(joined, paths, 1.2 * paths[joined].max() or 1)

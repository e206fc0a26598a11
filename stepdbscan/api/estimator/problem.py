"""An estimator's data and parameters, turned into one of our setups.

Our k-d tree measures the common metrics. For any other, and for wide data, scikit-learn lists the
distances within eps, and those are clustered as a sparse `precomputed` matrix.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from scipy.sparse import issparse
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from stepdbscan import families
from stepdbscan.api.estimator.rows import dense, sparse_ranks
from stepdbscan.api.run import Run
from stepdbscan.data.arrays import Floats
from stepdbscan.data.points import Points
from stepdbscan.data.source import Source
from stepdbscan.data.sparse import SparseTable
from stepdbscan.data.table import ArrayTable, Table
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.film.setup import Setup
from stepdbscan.settings import limits
from stepdbscan.settings.options import Options
from stepdbscan.space.index import Index, MatrixIndex, build_index
from stepdbscan.space.metrics.haversine import EARTH_RADIUS_KM
from stepdbscan.space.sparse import SparseIndex

SPARSE_COLUMNS = 15
"""A sparse matrix of more columns may be too large to hold in full, so scikit-learn searches it."""
PLAIN_METRICS = "euclidean", "l2", "sqeuclidean", "manhattan", "cityblock", "l1", "chebyshev"
MARGIN = 1e-6
"""scikit-learn searches this much beyond eps, so that our tie rule settles the pairs at eps."""


@dataclass(frozen=True, eq=False)
class Problem:
    """What `fit` was given. All else is worked out on demand, and is left out of a pickle."""

    X: Any
    weights: Floats | None
    feature_names: tuple[str, ...]
    row_index: Any
    """A data frame's index, by which `diff` can match the rows of two fits."""
    eps: float
    min_samples: int
    metric: str | Callable[..., float]
    metric_params: dict[str, Any] | None
    algorithm: str
    leaf_size: int
    p: float | None
    n_jobs: int | None
    border: str

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def solve(self) -> Solution:
        """The clustering. It is not kept, since its pairs of neighbours outweigh the data."""
        setup = self._with_our_metric() if self.uses_our_search else self.by_distances()
        return cast(Dbscan, setup.algorithm).solution

    @cached_property
    def run(self) -> Run:
        """It keeps the coordinates where it can, to be drawn by them and rerun at any eps."""
        is_dense = isinstance(self.X, np.ndarray)
        if self.uses_our_search:
            return Run(self._with_our_metric())
        fits = is_dense and self.metric != "precomputed" and len(self.X) <= limits.MATRIX_POINTS
        # Some metrics are undefined on some rows, as correlation is on a constant one.
        if not fits or not np.isfinite(matrix := self._measure(self.X)).all():
            return Run(self.by_distances())
        index = MatrixIndex(matrix, measured=True)
        options = self._options(metric=lambda a, b: self._measure(np.array([a, b]))[0, 1])
        return Run(self._setup(self._table(self.X), self._points(self.X), options, index))

    @cached_property
    def uses_our_search(self) -> bool:
        fits = self.X.shape[1] <= SPARSE_COLUMNS or not issparse(self.X)
        return fits and self._has_our_metric

    @property
    def _params(self) -> dict[str, Any]:
        """The metric's keywords. As in scikit-learn, a p in `metric_params` comes first."""
        power = {"p": 2 if self.p is None else self.p} if self.metric == "minkowski" else {}
        return power | (self.metric_params or {})

    @property
    def _has_our_metric(self) -> bool:
        """Whether we have the metric, and it is defined on these points as scikit-learn's is."""
        if self.metric == "minkowski":
            p = self._params["p"]
            return self._params.keys() == {"p"} and (1 <= p <= 30 or p == np.inf)
        if self._params:
            return False
        if self.metric == "cosine":
            # scikit-learn puts a row of zeros at distance 1 from all others, and we refuse it.
            return self.eps < 1 - MARGIN and bool(abs(self.X).sum(axis=1).all())
        if self.metric == "haversine":
            return self.X.shape[1] == 2 and bool((abs(self.coords(self.X)) <= (90, 360)).all())
        return self.metric in PLAIN_METRICS

    def coords(self, X: Any) -> Floats:
        """Rows in the units of our metrics, of which haversine takes degrees."""
        return np.degrees(dense(X)) if self.metric == "haversine" else dense(X)

    @property
    def our_options(self) -> Options:
        eps = self.eps * (EARTH_RADIUS_KM if self.metric == "haversine" else 1)
        return self._options(metric=self.metric, eps=eps, **self._params)

    @cached_property
    def places(self) -> Floats:
        """For each row, the keys that settle a tie: its coordinates, or its rank by them."""
        return sparse_ranks(self.X)[:, None] if issparse(self.X) else self.X

    def search(self, X: Any) -> Any:
        """scikit-learn's search for the rows of `X` that lie within eps, or just beyond."""
        params = self._params
        return NearestNeighbors(
            radius=self.eps * (1 + MARGIN),
            metric=self.metric,
            p=params.pop("p") if self.metric == "minkowski" else None,
            metric_params=params or None,
            algorithm=self.algorithm,
            leaf_size=self.leaf_size,
            n_jobs=self.n_jobs,
        ).fit(X)

    def by_distances(self) -> Setup:
        """The setup for distances that were given, or that scikit-learn measures."""
        options, X = self._options(metric="precomputed"), self.X
        if self.metric == "precomputed" and not issparse(X):
            return self._setup(self._table(X), self._points(X), options, MatrixIndex(X))
        given = self.metric == "precomputed"
        table = SparseTable(
            X if given else self.search(X).radius_neighbors_graph(X, mode="distance")
        )
        points = replace(table.points(), weights=self.weights)
        graph = points.graph
        index = SparseIndex(graph) if given else SparseIndex(graph, self.places, self.eps)
        return self._setup(table, points, options, index)

    def _with_our_metric(self) -> Setup:
        coords, options = self.coords(self.X), self.our_options
        points = self._points(coords)
        return self._setup(self._table(coords), points, options, build_index(points, options))

    def _measure(self, X: Floats) -> Floats:
        return np.asarray(pairwise_distances(X, metric=self.metric, **self._params))

    def _options(self, **changes: Any) -> Options:
        given = {"eps": self.eps, "min_samples": self.min_samples, "border": self.border}
        return families.default_options().update(given | changes | {"numbering": "stable"})

    def _table(self, coords: Floats) -> Table:
        return ArrayTable(list(self.feature_names) or [""] * coords.shape[1], list(coords.T))

    def _points(self, coords: Floats) -> Points:
        return Points(coords, self.feature_names, weights=self.weights)

    def _setup(self, table: Table, points: Points, options: Options, index: Index) -> Setup:
        table.index = self.row_index
        """The points are ready, so the table is read only if the run is rerun on other terms."""
        weight = None if self.weights is None else tuple(self.weights.tolist())
        return Setup(Source(table), replace(options, weight=weight), (points, index))

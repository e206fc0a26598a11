"""The estimator itself: scikit-learn's conventions, and no clustering of its own."""

from collections.abc import Callable
from typing import Any, Literal, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn import cluster
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from stepdbscan.api.estimator.prediction import Predictor
from stepdbscan.api.estimator.problem import Problem
from stepdbscan.api.run import Run
from stepdbscan.data.arrays import Ints


class DBSCAN(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """DBSCAN whose labels do not depend on the order of the rows, and which can `predict`.

    Clusters are numbered from the largest down, and noise is -1.

    Parameters
    ----------
    eps, min_samples, metric, metric_params, p
        As in `sklearn.cluster.DBSCAN`. So haversine takes radians, for the points and for eps.
    algorithm, leaf_size, n_jobs
        Passed to scikit-learn's neighbour search, where that measures the distances.
    border : 'nearest', 'first' or 'none', default 'nearest'
        A border point joins its nearest core, the first cluster to reach it, or no cluster.
        With 'first', as in scikit-learn, the order of the rows matters again.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        Each row's cluster.
    core_sample_indices_ : array of shape (n_cores,)
        The rows that are cores.
    components_ : array or sparse matrix of shape (n_cores, n_features)
        A copy of those rows.
    run_ : Run
        The same clustering, for `borders()`, `why()` and films.

    Notes
    -----
    A distance within one part in 10**9 of eps counts as eps. If two cores are equally near to a
    point, the one with the lower coordinates takes it, in `predict` too.

    A sparse 'precomputed' matrix must store its diagonal of zeros. Otherwise `predict` calls a core
    noise if no other core is within eps of it.

    `run_` holds only the distances within eps, and so refuses a larger eps, in two cases. One is a
    sparse `X` of over 15 columns. The other is a metric that scikit-learn measures, on an `X` that
    is sparse or has over 5,000 rows.

    Only `run_` logs notices; `fit` and `predict` never do. A pickle holds the training data, the
    weights and two integers a row.
    """

    _parameter_constraints = {
        **cluster.DBSCAN._parameter_constraints,
        "border": [StrOptions({"nearest", "first", "none"})],
    }

    def __init__(
        self,
        eps: float = 0.5,
        *,
        min_samples: int = 5,
        metric: str | Callable[..., float] = "euclidean",
        metric_params: dict[str, Any] | None = None,
        algorithm: Literal["auto", "ball_tree", "kd_tree", "brute"] = "auto",
        leaf_size: int = 30,
        p: float | None = None,
        n_jobs: int | None = None,
        border: Literal["nearest", "first", "none"] = "nearest",
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric
        self.metric_params = metric_params
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.p = p
        self.n_jobs = n_jobs
        self.border = border

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of `X`. A row's weight counts towards `min_samples`; `y` is ignored."""
        self._validate_params()
        index = X.index if hasattr(X, "iloc") else None
        X = self._validated(X, fitting=True)
        if sample_weight is not None:
            sample_weight = _check_sample_weight(sample_weight, X, dtype=np.float64, copy=True)
        names = tuple(getattr(self, "feature_names_in_", ()))
        problem = Problem(X, sample_weight, names, index, **self.get_params(deep=False))
        solution = problem.solve()
        self.labels_: Ints = solution.labels
        self.core_sample_indices_: Ints = np.flatnonzero(solution.structure.core)
        self._predictor = Predictor(problem, self.labels_, self.core_sample_indices_)
        return self

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Ints:
        """Cluster the rows of `X`, and return `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: Any) -> Ints:
        """For each row, the cluster of its nearest core within eps, or -1 if there is none.

        A row that is in the training data gets its label from `labels_`, under any border rule.
        With 'precomputed', `X` holds the distances from each new point to every training point.
        """
        check_is_fitted(self)
        return self._predictor.predict(self._validated(X, fitting=False))

    @property
    def components_(self) -> Any:
        check_is_fitted(self)
        return self._predictor.problem.X[self.core_sample_indices_]

    @property
    def run_(self) -> Run:
        check_is_fitted(self)
        return self._predictor.problem.run

    def _validated(self, X: Any, fitting: bool) -> Any:
        X = validate_data(
            self, X, accept_sparse="csr", dtype=np.float64, reset=fitting, copy=fitting
        )
        return X if isinstance(X, np.ndarray) else csr_array(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags

"""Labels for new points: each takes the cluster of its nearest core within eps."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse

from stepdbscan.api.estimator.problem import Problem
from stepdbscan.api.estimator.rows import dense, row_keys
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.points import Points
from stepdbscan.families.dbscan.facts.places import nearest_of, rank_by_place, ranks_of
from stepdbscan.settings.errors import InputError
from stepdbscan.space.index import MetricIndex, Pairs, build_index
from stepdbscan.space.neighbours import TIE

Candidates = tuple[Pairs, Floats]
"""Pairs of a new point and a place in `cores`, with their distances."""


@dataclass(frozen=True, eq=False)
class Predictor:
    """A solved problem. Its search of the cores is built on first use, and is never pickled."""

    problem: Problem
    labels: Ints
    cores: Ints

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def predict(self, X: Any) -> Ints:
        labels = self._by_nearest_core(X)
        if self.problem.border != "nearest" and self._exceptions:
            rows = np.flatnonzero(labels >= 0)
            keyed = zip(row_keys(X[rows]), labels[rows].tolist(), strict=True)
            labels[rows] = [self._exceptions.get(key, label) for key, label in keyed]
        return labels

    @cached_property
    def _exceptions(self) -> dict[bytes, int]:
        """The training rows that another border rule kept from their nearest core's cluster."""
        X, rows = self.problem.X, np.delete(np.arange(len(self.labels)), self.cores)
        rows = rows[self._by_nearest_core(X[rows]) != self.labels[rows]]
        return dict(zip(row_keys(X[rows]), self.labels[rows].tolist(), strict=True))

    def _by_nearest_core(self, X: Any) -> Ints:
        labels = np.full(X.shape[0], -1)
        if not len(self.cores) or not len(labels):
            return labels
        if self.problem.uses_our_search:
            pairs, distances = self._from_our_search(X)
        else:
            (points, cores), distances = self._from_distances(X)
            near = distances <= self.problem.eps * (1 + TIE)
            pairs, distances = (points[near], cores[near]), distances[near]
        points, cores = nearest_of(pairs, distances, self._rank)
        labels[points] = self.labels[self.cores[cores]]
        return labels

    def _rank(self, cores: Ints) -> Ints:
        if self.problem.metric == "precomputed":
            return self._ranks_by_distances[cores]
        if self.problem.uses_our_search:
            return ranks_of(self.problem.coords(self.problem.X[self.cores[cores]]))
        unique, inverse = np.unique(cores, return_inverse=True)
        return ranks_of(self.problem.places[self.cores[unique]])[inverse]

    @cached_property
    def _ranks_by_distances(self) -> Ints:
        return rank_by_place(self.problem.by_distances().space, self.cores)

    @cached_property
    def _tree(self) -> tuple[MetricIndex, Ints]:
        """An index of the cores, and their places in `cores`. Equal cores would only tie."""
        coords = self.problem.coords(self.problem.X[self.cores])
        kept = np.unique(ranks_of(coords), return_index=True)[1]
        index = build_index(Points(coords[kept]), self.problem.our_options)
        assert isinstance(index, MetricIndex)
        return index, kept

    def _from_our_search(self, X: Any) -> Candidates:
        problem, (index, kept) = self.problem, self._tree
        coords, eps = problem.coords(X), problem.our_options["eps"]
        # A row of zeros has no direction, so under cosine it is near to nothing.
        rows = np.flatnonzero(coords.any(axis=1) | (problem.metric != "cosine"))
        (points, found), distances = index.closest(coords[rows], eps * (1 + TIE), TIE)
        return (rows[points], kept[found]), distances

    @cached_property
    def _search(self) -> Any:
        return self.problem.search(self.problem.X[self.cores])

    def _from_distances(self, X: Any) -> Candidates:
        problem = self.problem
        if problem.metric != "precomputed":
            alike = csr_array(X) if issparse(problem.X) else dense(X)
            stored = self._search.radius_neighbors_graph(alike, mode="distance").tocoo()
        elif X.min() < 0:
            raise InputError("Negative values in data cannot be distances. Give true distances.")
        elif not isinstance(X, np.ndarray):
            stored = coo_array(X[:, self.cores])
        else:
            points, cores = np.nonzero(X[:, self.cores] <= problem.eps * (1 + TIE))
            return (points, cores), X[points, self.cores[cores]]
        return (stored.row, stored.col), stored.data

"""What is true of a small run, by brute force from the definitions."""

from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

TIE = 1e-9


def distances_of(points, metric, p=None):
    if metric == "precomputed":
        return np.array(points)
    if metric == "haversine":
        return 6371.0088 * haversine_distances(np.radians(points))
    if metric == "minkowski":
        return cdist(points, points, metric, p=p or 2)
    found = cdist(points, points, {"manhattan": "cityblock"}.get(metric, metric))
    np.fill_diagonal(found, 0)
    return found.clip(0)


class Truth:
    """It takes a run's input and its events as given, and works out all else itself."""

    def __init__(self, run):
        self.run, self.options, self.points = run, run._setup.options, run.points
        self.size, self.min_samples = len(self.points), self.options.min_samples
        given = run._setup.points.weights
        self.weighted = given is not None
        self.weights = given if self.weighted else np.ones(self.size)
        self.distances = distances_of(self.points, self.options.metric, self.options.p)
        named = run._setup.points.names
        self.rows = {name if named else f"#{name}": row for row, name in enumerate(run.names)}

    @property
    def eps(self):
        return self.run.eps

    @cached_property
    def events(self):
        return list(self.run.events)

    @cached_property
    def labels(self):
        return self.run.labels

    def near_at(self, eps):
        """Who is within eps of whom."""
        return self.distances <= eps * (1 + TIE)

    def cores_at(self, eps):
        return self.near_at(eps) @ self.weights >= self.min_samples * (1 - TIE)

    def groups_at(self, eps):
        """For each core, a number that it shares with the cores chained to it; otherwise -1."""
        core = self.cores_at(eps)
        linked = self.near_at(eps) & core & core[:, None]
        return np.where(core, connected_components(linked)[1], -1)

    @cached_property
    def near(self):
        return self.near_at(self.eps)

    @cached_property
    def counts(self):
        return self.near @ self.weights

    @cached_property
    def core(self):
        return self.cores_at(self.eps)

    @cached_property
    def groups(self):
        return self.groups_at(self.eps)

    def groups_reaching(self, point):
        return set(self.groups[self.near[point] & self.core].tolist())

    def reachable(self, source, target):
        """Whether the target is density-reachable from the source."""
        return bool(self.core[source]) and self.groups[source] in self.groups_reaching(target)

    def connected(self, a, b):
        return bool(self.groups_reaching(a) & self.groups_reaching(b))

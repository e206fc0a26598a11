"""A class in the style of scikit-learn, which grows a cluster by recursion."""

import numpy as np

UNSEEN, NOISE = -2, -1


class DBSCAN:
    def __init__(self, eps=0.5, min_samples=5):
        self.eps = eps
        self.min_samples = min_samples

    def fit(self, X):
        self.labels_ = np.full(len(X), UNSEEN)
        cluster = 0
        for p in range(len(X)):
            if self.labels_[p] != UNSEEN:
                continue
            if len(self._near(X, p)) < self.min_samples:
                self.labels_[p] = NOISE  # labels
            else:
                self._spread(X, p, cluster)
                cluster += 1
        return self

    def _near(self, X, p):
        return np.flatnonzero(np.linalg.norm(X - X[p], axis=1) <= self.eps)

    def _spread(self, X, p, cluster):
        self.labels_[p] = cluster  # labels
        near = self._near(X, p)
        if len(near) >= self.min_samples:
            for q in near:
                if self.labels_[q] < 0:
                    self._spread(X, q, cluster)

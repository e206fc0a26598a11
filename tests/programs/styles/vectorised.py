"""Whole rings of points are labelled at once, and each time `labels` is a new array."""

import numpy as np


def dbscan(X, eps, min_samples):
    near = np.linalg.norm(X[:, None] - X[None], axis=2) <= eps
    core = near.sum(axis=1) >= min_samples
    labels = np.full(len(X), -1)
    for seed in np.flatnonzero(core):
        cluster = labels.max() + 1
        ring = (np.arange(len(X)) == seed) & (labels < 0)
        while ring.any():
            labels = np.where(ring, cluster, labels)  # labels
            ring = near[ring & core].any(axis=0) & (labels < 0)
    return labels

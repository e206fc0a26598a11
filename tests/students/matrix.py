"""Model-written DBSCAN programs built on a distance matrix, most of them with bugs."""

import numpy as np


def right(X, eps, min_samples):
    A = np.linalg.norm(X[:, None] - X[None], axis=2) <= eps
    core = A.sum(axis=1) >= min_samples
    labels = np.full(len(X), -1)
    for i in np.flatnonzero(core):
        if labels[i] != -1:
            continue
        reach = A[i]
        while (wider := A[reach & core].any(axis=0)).sum() > reach.sum():
            reach = wider
        labels[reach & (labels == -1)] = labels.max() + 1
    return labels


def no_root(X, eps, min_samples):
    dist = ((X[:, None, :] - X[None, :, :]) ** 2).sum(axis=-1)
    adj = dist <= eps
    core = np.count_nonzero(adj, axis=1) >= min_samples
    labels = np.full(len(X), -1)
    k = 0
    while (waiting := core & (labels < 0)).any():
        wave = np.arange(len(X)) == waiting.argmax()
        while wave.any():
            labels[wave] = k
            wave = adj[wave & core].any(axis=0) & (labels < 0)
        k += 1
    return labels


def positive_margin(X, eps, min_samples):
    margin = eps - np.sqrt(np.square(X[:, None] - X).sum(axis=2))
    A = margin > 0
    core = A.sum(axis=0) >= min_samples
    n = len(X)
    root = np.where(core, np.arange(n), n)
    while True:
        lowest = np.where(A & core, root, n).min(axis=1)
        if (lowest == root).all():
            break
        root = lowest
    ids = np.unique(root, return_inverse=True)[1]
    return np.where(root == n, -1, ids)


def infinite_diagonal(X, eps, min_samples):
    D = np.linalg.norm(X[:, None] - X, axis=2)
    np.fill_diagonal(D, np.inf)
    A = eps >= D
    core = A.sum(axis=1) >= min_samples
    R = A | np.eye(len(X), dtype=bool)
    for k in range(len(X)):  # transitive closure
        R |= np.outer(R[:, k], R[k])
    labels = np.zeros(len(X), dtype=int)  # 0 is noise
    for i in np.flatnonzero(core):
        if labels[i] == 0:
            labels[R[i]] = labels.max() + 1
    return labels


def plus_identity(X, eps, min_samples):
    n = len(X)
    A = (np.linalg.norm(X[:, None] - X, axis=2) <= eps) + np.eye(n)
    core = A.sum(axis=1) >= min_samples
    step = A * core[:, None]
    labels = -np.ones(n, dtype=int)
    for i in range(n):
        if core[i] and labels[i] < 0:
            v = np.eye(n)[i]
            for _ in range(n):
                v = np.minimum(v + v @ step, 1)
            labels[(v > 0) & (labels < 0)] = labels.max() + 1
    return labels


def row_is_cluster(X, eps, min_samples):
    D = np.array([np.linalg.norm(X - x, axis=1) for x in X])
    within = np.less_equal(D, eps)
    counts = within.sum(axis=1)
    labels = np.full(len(X), -1)
    cluster = 0
    for i in range(len(X)):
        if labels[i] == -1 and counts[i] >= min_samples:
            labels[within[i] & (labels == -1)] = cluster
            cluster += 1
    return labels


def core_submatrix(X, eps, min_samples):
    norms = (X**2).sum(axis=1)
    dist = np.maximum(norms[:, None] + norms[None, :] - 2 * X @ X.T, 0)
    A = dist <= eps
    cores = np.flatnonzero(A.sum(axis=1) >= min_samples)
    R = A[np.ix_(cores, cores)]
    for _ in range(len(cores).bit_length()):
        R = R @ R
    labels = np.full(len(X), -1)
    if len(cores):
        labels[cores] = np.unique(R.argmax(axis=1), return_inverse=True)[1]
    return labels


def own_label_first(X, eps, min_samples):
    A = np.linalg.norm(X[:, None] - X, axis=2) <= eps
    core = A.sum(axis=1) >= min_samples
    labels = np.arange(len(X))
    for i, j in np.argwhere(np.triu(A & core & core[:, None], 1)):
        labels[labels == labels[j]] = labels[i]
    for i in np.flatnonzero(~core):
        hosts = np.flatnonzero(A[i] & core)
        if hosts.size:
            labels[i] = labels[hosts[0]]
    return np.unique(labels, return_inverse=True)[1]


BUGS = {
    right: (),
    no_root: ("squared-distance",),
    positive_margin: ("strict-eps",),
    infinite_diagonal: ("self-not-counted", "grew-through-border"),
    plus_identity: ("self-counted-twice",),
    row_is_cluster: ("stopped-growing",),
    core_submatrix: ("squared-distance", "borders-dropped"),
    own_label_first: ("noise-as-clusters",),
}

"""No function at all: the data, the settings and the labels are global variables."""

import numpy as np

data = np.random.default_rng(0).normal(size=(30, 2))
eps = 0.5
min_pts = 4

distances = np.linalg.norm(data[:, None] - data[None], axis=2)
labels = []
for _ in data:
    labels.append(0)
cluster = 0
for p in range(len(data)):
    if labels[p] != 0:
        continue
    if (distances[p] <= eps).sum() < min_pts:
        labels[p] = -1  # labels
        continue
    cluster += 1
    queue = [p]
    while queue:
        q = queue.pop()
        if labels[q] <= 0:
            labels[q] = cluster  # labels
            near = np.flatnonzero(distances[q] <= eps)
            if len(near) >= min_pts:
                queue.extend(near)

print(cluster, "clusters")

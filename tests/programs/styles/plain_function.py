"""A function that returns labels: 0 is unvisited, -1 is noise, and clusters count from 1."""

import numpy as np


def region_query(data, p, eps):
    found = []
    for q in range(len(data)):
        if np.linalg.norm(data[p] - data[q]) <= eps:
            found.append(q)
    return found


def grow(data, marks, queue, cluster, eps, min_pts):
    while queue:
        q = queue.pop(0)
        if marks[q] == -1:
            marks[q] = cluster  # labels
        elif marks[q] == 0:
            marks[q] = cluster  # labels
            near = region_query(data, q, eps)
            if len(near) >= min_pts:
                queue.extend(near)


def dbscan(data, eps, min_pts):
    labels = [0] * len(data)
    cluster = 0
    for p in range(len(data)):
        if labels[p] != 0:
            continue
        near = region_query(data, p, eps)
        if len(near) < min_pts:
            labels[p] = -1  # labels
        else:
            cluster += 1
            labels[p] = cluster  # labels
            grow(data, labels, near, cluster, eps, min_pts)
    return labels

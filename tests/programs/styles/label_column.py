"""The labels are an extra column of a copy of the data."""

import numpy as np


def dbscan(data, eps, min_pts):
    table = np.column_stack([data, np.zeros(len(data))])
    near = np.linalg.norm(data[:, None] - data[None], axis=2) <= eps
    count = 0
    for p in range(len(data)):
        if table[p, -1] != 0:
            continue
        if near[p].sum() < min_pts:
            table[p, -1] = -1  # labels
            continue
        count += 1
        todo = [p]
        for q in todo:
            if table[q, -1] <= 0:
                table[q, -1] = count  # labels
                if near[q].sum() >= min_pts:
                    todo.extend(np.flatnonzero(near[q]))
    return table

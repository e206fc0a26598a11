"""A dict from row to label, with a word for noise, which is turned into a list at the end."""

from math import dist


def dbscan(X, eps, min_samples):
    near = [[q for q, b in enumerate(X) if dist(a, b) <= eps] for a in X]
    owner = {}
    count = 0
    for p in range(len(X)):
        if p in owner:
            continue
        if len(near[p]) < min_samples:
            owner[p] = "noise"  # labels
            continue
        count += 1
        todo = [p]
        for q in todo:
            if owner.get(q, "noise") == "noise":
                owner[q] = f"C{count}"  # labels
                if len(near[q]) >= min_samples:
                    todo.extend(near[q])
    labels = [-1] * len(X)
    for p, name in owner.items():
        if name != "noise":
            labels[p] = int(name[1:]) - 1
    return labels

"""Model-written DBSCAN programs that grow clusters by recursion, most of them with bugs."""

import math


def right(X, eps, min_samples):
    labels = [-1] * len(X)

    def around(i):
        return [j for j in range(len(X)) if math.dist(X[i], X[j]) <= eps]

    def grow(i, cluster):
        labels[i] = cluster
        near = around(i)
        if len(near) >= min_samples:
            for j in near:
                if labels[j] == -1:
                    grow(j, cluster)

    cluster = 0
    for i in range(len(X)):
        if labels[i] == -1 and len(around(i)) >= min_samples:
            grow(i, cluster)
            cluster += 1
    return labels


def skip_far(X, eps, min_samples):
    def region(p):
        found = []
        for q in range(len(X)):
            if math.dist(X[p], X[q]) >= eps:
                continue
            found.append(q)
        return found

    def expand(p, c):
        result[p] = c
        for q in region(p) if dense[p] else []:
            if result[q] < 0:
                expand(q, c)

    result = [-1] * len(X)
    dense = [len(region(p)) >= min_samples for p in range(len(X))]
    for p in range(len(X)):
        if dense[p] and result[p] < 0:
            expand(p, max(result) + 1)
    return result


def flood_fill(X, eps, min_samples):
    n = len(X)
    near = [[j for j in range(n) if math.dist(X[i], X[j]) <= eps] for i in range(n)]
    colour = [0] * n  # 0 is noise

    def fill(i, c):
        if colour[i]:
            return
        colour[i] = c
        for j in near[i]:
            fill(j, c)

    c = 0
    for i in range(n):
        if not colour[i] and len(near[i]) >= min_samples:
            c += 1
            fill(i, c)
    return colour


def visit_once(X, eps, min_samples):
    labels = [-1] * len(X)
    seen = set()

    def visit(i, cluster, first):
        seen.add(i)
        near = [j for j, row in enumerate(X) if math.dist(X[i], row) <= eps]
        if len(near) < min_samples:
            if not first:
                labels[i] = cluster
            return False
        labels[i] = cluster
        for j in near:
            if j not in seen:
                visit(j, cluster, False)
        return True

    cluster = 0
    for i in range(len(X)):
        if i not in seen and visit(i, cluster, True):
            cluster += 1
    return labels


def base_case_first(X, eps, min_samples):
    labels = [-1] * len(X)

    def walk(i, k):
        others = [j for j in range(len(X)) if j != i and math.dist(X[i], X[j]) <= eps]
        if labels[i] != -1 or len(others) < min_samples:
            return 0
        labels[i] = k
        size = 1
        for j in others:
            if labels[j] == -1:
                size += walk(j, k)
        return size

    k = 0
    for i in range(len(X)):
        if walk(i, k) > 0:
            k += 1
    return labels


def label_children(X, eps, min_samples):
    n = len(X)
    near = [[j for j in range(n) if math.dist(X[i], X[j]) <= eps] for i in range(n)]
    labels, done = [-1] * n, [False] * n

    def descend(parent, c):
        for child in near[parent]:
            if not done[child]:
                done[child] = True
                labels[child] = c
                if len(near[child]) >= min_samples:
                    descend(child, c)

    c = 0
    for i in range(n):
        if not done[i] and len(near[i]) >= min_samples:
            done[i] = True
            descend(i, c)
            c += 1
    return labels


def pythagoras(X, eps, min_samples):
    points = X.tolist()
    group = {}

    def distance(a, b):
        return sum((u - v) ** 2 for u, v in zip(a, b, strict=True))

    def close_to(i):
        return [i] + [j for j, q in enumerate(points) if distance(points[i], q) <= eps]

    def spread(i, g):
        group[i] = g
        close = close_to(i)
        for j in close:
            if len(close) >= min_samples and j not in group:
                spread(j, g)

    g = 0
    for i in range(len(points)):
        if i not in group and len(close_to(i)) >= min_samples:
            spread(i, g)
            g += 1
    return [group.get(i, -1) for i in range(len(points))]


def mark_then_recurse(X, eps, min_samples):
    n = len(X)
    near = [[j for j in range(n) if math.dist(X[i], X[j]) <= eps] for i in range(n)]
    labels = [-1] * n

    def expand(i, c):
        if labels[i] == c or len(near[i]) < min_samples:
            return
        for j in near[i]:
            labels[j] = c
        for j in near[i]:
            expand(j, c)

    c = 0
    for i in range(n):
        if labels[i] == -1 and len(near[i]) >= min_samples:
            expand(i, c)
            c += 1
    return labels


def leftovers(X, eps, min_samples):
    n = len(X)
    near = [[j for j in range(n) if math.dist(X[i], X[j]) <= eps] for i in range(n)]
    labels = [None] * n

    def join(i, c):
        labels[i] = c
        if len(near[i]) >= min_samples:
            for j in near[i]:
                if labels[j] is None:
                    join(j, c)

    c = 0
    for i in sorted(range(n), key=lambda i: -len(near[i])):  # densest first
        if labels[i] is None:
            join(i, c)
            c += 1
    return labels


BUGS = {
    right: (),
    skip_far: ("strict-eps",),
    flood_fill: ("grew-through-border",),
    visit_once: ("noise-not-reclaimed",),
    base_case_first: ("self-not-counted", "borders-dropped"),
    label_children: ("seed-unlabelled",),
    pythagoras: ("squared-distance", "self-counted-twice"),
    mark_then_recurse: ("stopped-growing", "stolen"),
    leftovers: ("noise-as-clusters",),
}

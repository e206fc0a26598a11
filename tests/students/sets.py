"""Model-written DBSCAN programs in cores-first set algebra, most of them with bugs."""

import math


def right(X, eps, min_samples):
    D = set(range(len(X)))
    N = {p: {q for q in D if math.dist(X[p], X[q]) <= eps} for p in D}
    cores = {p for p in D if len(N[p]) >= min_samples}
    free, clusters = set(D), []
    while cores & free:
        members, frontier = set(), {min(cores & free)}
        while frontier:
            members |= frontier
            free -= frontier
            frontier = set().union(*(N[p] for p in frontier & cores)) & free
        clusters.append(members)
    owner = {p: k for k, members in enumerate(clusters) for p in members}
    return [owner.get(p, -1) for p in range(len(X))]


def punctured_ball(X, eps, min_samples):
    D = set(range(len(X)))
    N = {p: {q for q in D - {p} if math.dist(X[p], X[q]) <= eps} for p in D}
    omega = {p for p in D if len(N[p]) >= min_samples}
    gamma, labels, k = set(D), [-1] * len(X), 0
    while omega:
        before = set(gamma)
        Q = {max(omega)}
        gamma -= Q
        while Q:
            q = Q.pop()
            if q in omega:
                Q |= N[q] & gamma
                gamma -= N[q]
        for p in before - gamma:
            labels[p] = k
        omega &= gamma
        k += 1
    return labels


def snapshot_too_late(X, eps, min_samples):
    D = set(range(len(X)))
    N = {p: {q for q in D if math.dist(X[p], X[q]) <= eps} for p in D}
    cores = {p for p in D if len(N[p]) >= min_samples}
    unvisited, labels, k = set(D), [-1] * len(X), 0
    while cores & unvisited:
        seed = min(cores & unvisited)
        unvisited.remove(seed)
        old = unvisited.copy()
        active = {seed}
        while active:
            delta = N[active.pop()] & unvisited
            unvisited -= delta
            active |= delta & cores
        for p in old - unvisited:
            labels[p] = k
        k += 1
    return labels


def one_ball_each(X, eps, min_samples):
    balls = [{j for j, q in enumerate(X) if math.dist(p, q) <= eps} for p in X]
    cores = {i for i, ball in enumerate(balls) if len(ball) >= min_samples}
    clusters = []
    while cores:
        cluster = balls[min(cores)]
        clusters.append(cluster)
        cores -= cluster
    labels = [-1] * len(X)
    for k, cluster in enumerate(clusters):
        for i in cluster:
            labels[i] = k
    return labels


def merge_cores(X, eps, min_samples):
    D = range(len(X))
    N = [{q for q in D if math.dist(X[p], X[q]) <= eps} for p in D]
    groups = []
    for p in D:
        if len(N[p]) >= min_samples:
            touching = [g for g in groups if g & N[p]]
            groups = [g for g in groups if not g & N[p]]
            groups.append({p}.union(*touching))
    labels = [0] * len(X)  # 0 is noise
    for k, group in enumerate(groups, start=1):
        for p in group:
            labels[p] = k
    return labels


def open_closure(X, eps, min_samples):
    D = set(range(len(X)))
    N = {p: {q for q in D if eps > math.dist(X[p], X[q])} for p in D}
    cores = {p for p in D if len(N[p]) >= min_samples}
    label, k = dict.fromkeys(D, -1), 0
    while cores:
        closure, bigger = set(), {min(cores)}
        while bigger != closure:
            closure = bigger
            bigger = closure | {q for p in closure for q in N[p]}
        label.update(dict.fromkeys(closure, k))
        cores -= closure
        k += 1
    return [label[p] for p in range(len(X))]


def full_partition(X, eps, min_samples):
    rest = set(range(len(X)))
    N = {p: {q for q in rest if math.dist(X[p], X[q]) <= eps} for p in rest}
    cores = {p for p in rest if len(N[p]) >= min_samples - 1}  # less the point itself
    parts = []
    while rest & cores:
        part, new = set(), {min(rest & cores)}
        while new:
            part |= new
            new = {q for p in new & cores for q in N[p] & rest} - part
        parts.append(part)
        rest -= part
    parts += [{p} for p in sorted(rest)]
    index = {p: k for k, part in enumerate(parts) for p in part}
    return [index[p] for p in range(len(X))]


def discard_noise(X, eps, min_samples):
    remaining = set(range(len(X)))
    N = {p: {q for q in remaining if math.dist(X[p], X[q]) <= eps} for p in remaining}
    cores = {p for p in N if len(N[p]) >= min_samples}
    labels, k = [-1] * len(X), 0
    while remaining:
        p = min(remaining)
        if p not in cores:
            remaining.discard(p)
            continue
        layer = {p}
        while layer:
            remaining -= layer
            for q in layer:
                labels[q] = k
            layer = {r for q in layer & cores for r in N[q]} & remaining
        k += 1
    return labels


BUGS = {
    right: (),
    punctured_ball: ("self-not-counted",),
    snapshot_too_late: ("seed-unlabelled",),
    one_ball_each: ("stopped-growing", "stolen"),
    merge_cores: ("borders-dropped",),
    open_closure: ("strict-eps", "grew-through-border"),
    full_partition: ("self-counted-twice", "noise-as-clusters"),
    discard_noise: ("noise-not-reclaimed",),
}

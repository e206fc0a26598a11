"""Model-written DBSCAN programs that use a queue, stack or seed list, most of them with bugs."""

import math
from collections import deque

import numpy as np


def right(X, eps, min_samples):
    def query(i):
        return [j for j in range(len(X)) if math.dist(X[i], X[j]) <= eps]

    labels = [-1] * len(X)
    cluster = 0
    for start in range(len(X)):
        if labels[start] != -1 or len(query(start)) < min_samples:
            continue
        labels[start] = cluster
        queue = deque([start])
        while queue:
            near = query(queue.popleft())
            if len(near) >= min_samples:
                for j in near:
                    if labels[j] == -1:
                        labels[j] = cluster
                        queue.append(j)
        cluster += 1
    return labels


def more_than(X, eps, min_samples):
    def query(i):
        return np.flatnonzero(np.linalg.norm(X - X[i], axis=1) <= eps).tolist()

    labels = np.full(len(X), -1)
    for i in range(len(X)):
        if labels[i] == -1 and len(query(i)) > min_samples:
            c = labels.max() + 1
            stack = [i]
            while stack:
                p = stack.pop()
                if labels[p] == -1:
                    labels[p] = c
                    if len(query(p)) > min_samples:
                        stack.extend(query(p))
    return labels


def seed_list(X, eps, min_samples):
    def query(i):
        return [j for j in range(len(X)) if math.dist(X[i], X[j]) <= eps]

    labels = [None] * len(X)
    c = -1
    for i in range(len(X)):
        if labels[i] is not None:
            continue
        seeds = query(i)
        if len(seeds) < min_samples:
            labels[i] = -1
            continue
        c += 1
        for k in range(len(seeds)):
            q = seeds[k]
            if labels[q] in (None, -1):
                labels[q] = c
                if len(query(q)) >= min_samples:
                    seeds.extend(query(q))
    return labels


def zero_is_new(X, eps, min_samples):
    def query(i):
        return [j for j in range(len(X)) if math.dist(X[i], X[j]) < eps]

    labels = [0] * len(X)  # 0 is unlabelled, -1 is noise
    c = 0
    for i in range(len(X)):
        if labels[i] != 0:
            continue
        todo = query(i)
        if len(todo) < min_samples:
            labels[i] = -1
            continue
        c += 1
        while todo:
            q = todo.pop(0)
            if labels[q] == 0:
                labels[q] = c
                if len(query(q)) >= min_samples:
                    todo += query(q)
    return labels


def wrong_list_tested(X, eps, min_samples):
    labels = [-1] * len(X)
    c = 0
    for i in range(len(X)):
        neighbours = np.where(np.linalg.norm(X - X[i], axis=1) <= eps)[0]
        if labels[i] >= 0 or len(neighbours) < min_samples:
            continue
        queue = deque(neighbours)
        while queue:
            q = queue.popleft()
            if labels[q] >= 0:
                continue
            labels[q] = c
            new_neighbours = np.where(np.linalg.norm(X - X[q], axis=1) <= eps)[0]
            if len(neighbours) >= min_samples:
                queue.extend(new_neighbours)
        c += 1
    return labels


def count_from_one(X, eps, min_samples):
    def scan(i):
        count, found = 1, []  # the point itself counts
        for j in range(len(X)):
            if math.dist(X[i], X[j]) <= eps:
                count += 1
                found.append(j)
        return found if count >= min_samples else []

    labels = [-1] * len(X)
    c = 0
    for i in range(len(X)):
        if labels[i] == -1 and (stack := scan(i)):
            while stack:
                q = stack.pop()
                if labels[q] == -1:
                    labels[q] = c
                    stack += scan(q)
            c += 1
    return labels


def label_on_push(X, eps, min_samples):
    def query(i):
        return [j for j in range(len(X)) if np.dot(X[i] - X[j], X[i] - X[j]) <= eps]

    labels = [-1] * len(X)
    queued = set()
    c = 0
    for i in range(len(X)):
        if i in queued or len(query(i)) < min_samples:
            continue
        queued.add(i)
        queue = deque([i])
        while queue:
            near = query(queue.popleft())
            if len(near) < min_samples:
                continue
            for j in near:
                if j not in queued:
                    queued.add(j)
                    labels[j] = c
                    queue.append(j)
        c += 1
    return labels


def continue_too_soon(X, eps, min_samples):
    labels = [-1] * len(X)
    c = 0
    for i in range(len(X)):
        if labels[i] != -1:
            continue
        frontier = [i]
        while frontier:
            p = frontier.pop()
            if labels[p] != -1:
                continue
            near = [j for j in range(len(X)) if math.dist(X[p], X[j]) <= eps]
            if len(near) < min_samples:
                continue
            labels[p] = c
            frontier.extend(near)
        if labels[i] == c:
            c += 1
    return labels


BUGS = {
    right: (),
    more_than: ("self-not-counted",),
    seed_list: ("stopped-growing",),
    zero_is_new: ("strict-eps", "noise-not-reclaimed"),
    wrong_list_tested: ("grew-through-border",),
    count_from_one: ("self-counted-twice",),
    label_on_push: ("squared-distance", "seed-unlabelled"),
    continue_too_soon: ("borders-dropped",),
}

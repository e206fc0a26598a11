"""A dict from each cluster's number to its points, which are tuples. Noise is left out."""

from collections import defaultdict
from math import dist


def dbscan(points, radius, min_points):
    clusters = defaultdict(list)
    free = set(points)
    for seed in points:
        if seed not in free or sum(dist(seed, q) <= radius for q in points) < min_points:
            continue
        number = len(clusters) + 1
        free.remove(seed)
        todo = [seed]
        while todo:
            point = todo.pop()
            clusters[number].append(point)  # labels
            near = [q for q in points if dist(point, q) <= radius]
            if len(near) >= min_points:
                todo += sorted(free.intersection(near))
                free.difference_update(near)
    return clusters

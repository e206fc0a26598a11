"""Points as objects of the program's own class, each of which holds its label."""

from math import dist


class Point:
    def __init__(self, *place):
        self.place = place
        self.cluster = None


def around(point, points, eps):
    return [other for other in points if dist(point.place, other.place) <= eps]


def dbscan(data, eps, min_pts):
    points = []
    for row in data:
        points.append(Point(*row))
    count = 0
    for point in points:
        if point.cluster is not None:
            continue
        seeds = around(point, points, eps)
        if len(seeds) < min_pts:
            point.cluster = -1  # labels
            continue
        point.cluster = count  # labels
        for other in seeds:
            if other.cluster is None and len(near := around(other, points, eps)) >= min_pts:
                seeds.extend(near)
            if other.cluster in (None, -1):
                other.cluster = count  # labels
        count += 1
    return points

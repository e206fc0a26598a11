"""Groups of row numbers. A helper gathers each cluster, and the noise has a list of its own."""

from math import dist


def gather(seed, near, min_pts, taken, noise):
    members = [seed]  # labels
    taken.add(seed)
    for p in members:
        if len(near[p]) < min_pts:
            continue
        for q in near[p]:
            if q not in taken:
                taken.add(q)
                members.append(q)  # labels
                if q in noise:
                    noise.remove(q)
    return members


def dbscan(points, eps, min_pts):
    near = [[q for q, b in enumerate(points) if dist(a, b) <= eps] for a in points]
    clusters, noise, taken = [], [], set()
    for p in range(len(points)):
        if p in taken:
            continue
        if len(near[p]) < min_pts:
            noise.append(p)  # labels
        else:
            clusters.append(gather(p, near, min_pts, taken, noise))
    return clusters, noise

"""A class that takes the data in its constructor, and MinPts before eps. Noise stays 0."""

import numpy as np


class Scanner:
    def __init__(self, data, min_pts, eps):
        self.near = np.linalg.norm(data[:, None] - data[None], axis=2) <= eps
        self.min_pts = min_pts
        self.assigned = np.zeros(len(data))
        self.count = 0

    def run(self):
        for p in range(len(self.near)):
            if not self.assigned[p] and self.near[p].sum() >= self.min_pts:
                self.count += 1
                self.expand(p)

    def expand(self, seed):
        self.assigned[seed] = self.count  # labels
        stack = [seed]
        while stack:
            for q in np.flatnonzero(self.near[stack.pop()]):
                if not self.assigned[q]:
                    self.assigned[q] = self.count  # labels
                    if self.near[q].sum() >= self.min_pts:
                        stack.append(q)

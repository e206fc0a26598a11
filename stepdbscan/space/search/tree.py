"""The search for few dimensions, by k-d tree. It answers the questions of `BlockSearch`."""

from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.settings.cores import usable_cores
from stepdbscan.space.search import chains
from stepdbscan.space.search.lengths import Pairs, joined
from stepdbscan.space.search.threads import in_threads

BLOCK = 48
"""The number of points in each block of `weigh`."""
FEWEST_CENTRES, MOST_CENTRES = 250, 8000
"""How many points a thread looks up in one call, which Ctrl-C cannot cut short."""
SLAB = 60_000
"""About so many points have their pairs listed in one call."""


class TreeSearch:
    """Points are numbered as in `coords`. `centres` may lie anywhere. A radius is inclusive."""

    def __init__(self, coords: Floats, p: float) -> None:
        self.coords, self.p = coords, p

    @cached_property
    def _tree(self) -> cKDTree:
        return _built(self.coords)

    def _for_each(self, centres: Floats, query: Callable[[Floats], Any]) -> list[Any]:
        """The query's answers for one part of the centres after another."""
        step = min(max(len(centres) // (4 * usable_cores()), FEWEST_CENTRES), MOST_CENTRES)
        parts = [centres[start : start + step] for start in range(0, len(centres) or 1, step)]
        return list(in_threads(query, parts))

    def _in_order(self, centres: Floats) -> tuple[Floats, Ints | slice]:
        """The tree's own points are looked up twice as fast in its own order. Also the way back."""
        if centres is not self.coords:
            return centres, slice(None)
        back = np.empty(len(centres), dtype=np.intp)
        back[self._tree.indices] = np.arange(len(centres))
        return centres.take(self._tree.indices, axis=0), back

    def count(self, centres: Floats, radius: float) -> Ints:
        tree, (centres, back) = self._tree, self._in_order(centres)
        parts = self._for_each(
            centres, lambda part: tree.query_ball_point(part, radius, self.p, return_length=True)
        )
        return np.asarray(np.concatenate(parts)[back])

    def weigh(self, weights: Floats, radius: float) -> Floats:
        """The total weight in each point's ball.

        The points are split into blocks of near neighbours. A block that lies wholly inside a ball
        is added at once, so only the blocks on the ball's rim are measured point by point.
        """
        p = self.p
        blocks = np.array_split(self._tree.indices, len(weights) // BLOCK + 1)
        centres = np.array([self.coords[block].mean(axis=0) for block in blocks])
        spreads = np.array(
            [
                np.linalg.norm(self.coords[b] - c, p, axis=1).max()
                for b, c in zip(blocks, centres, strict=True)
            ]
        )
        totals, found = np.array([weights[block].sum() for block in blocks]), np.empty(len(weights))
        for block, centre, spread in zip(blocks, centres, spreads, strict=True):
            gaps, slack = (
                cdist(centre[None], centres, "minkowski", p=p)[0],
                spreads + spread + 1e-9 * radius,
            )
            inside = gaps + slack < radius
            rim = np.concatenate(
                [
                    block[:0],
                    *(blocks[i] for i in np.flatnonzero(~inside & (gaps - slack <= radius))),
                ]
            )
            within = cdist(self.coords[block], self.coords[rim], "minkowski", p=p) <= radius
            found[block] = totals[inside].sum() + within @ weights[rim]
        return found

    def pairs(self, radius: float) -> tuple[Pairs, Pairs]:
        """Any of the pairs may be a tie."""
        if len(self.coords) < SLAB // 10:
            a, b = self._tree.query_pairs(radius, self.p, output_type="ndarray").T
            return (a, b), (a, b)
        found = self._pairs_by_slabs(radius)
        return found, found

    def _pairs_by_slabs(self, radius: float) -> Pairs:
        """Slabs across the widest axis share the work. Each takes the pairs that begin in it."""
        axis = self.coords[:, self.coords[:: len(self.coords) // 1000 + 1].std(axis=0).argmax()]
        order = np.argsort(axis)
        ordered = axis[order]

        def task(own: Ints) -> Pairs:
            end = np.searchsorted(ordered, ordered[own[-1]] + radius * (1 + 1e-9), "right")
            rows = order[own[0] : end]
            tree = _built(self.coords.take(rows, axis=0))
            a, b = tree.query_pairs(radius, self.p, output_type="ndarray").T
            a, b = (rows[ends[a < len(own)]] for ends in (a, b))
            return np.minimum(a, b), np.maximum(a, b)

        # Slabs that are thinner than the radius would each search many others.
        sample = ordered[:: len(ordered) // 1000 + 1]
        overlap = np.mean(
            np.searchsorted(sample, sample + radius, "right") - np.arange(len(sample))
        )
        count = int(max(min(max(len(order) / SLAB, 4), len(sample) / overlap / 3), 1))
        return joined(list(in_threads(task, np.array_split(np.arange(len(order)), count))))

    def within(self, centres: Floats, radius: float) -> Pairs:
        found = np.asarray(self._tree.query_ball_point(centres, radius, self.p, return_sorted=True))
        near = np.fromiter(chain.from_iterable(found), dtype=np.intp)
        return np.repeat(np.arange(len(centres)), [len(each) for each in found]), near

    def ball(self, centre: Floats, radius: float) -> Ints:
        found = self._tree.query_ball_point(centre, radius, self.p, return_sorted=True)
        return np.array(found, dtype=np.intp)

    def nearest(
        self, centres: Floats, ranks: list[int], bound: float = np.inf
    ) -> tuple[Floats, Ints]:
        tree, (centres, back) = self._tree, self._in_order(centres)
        parts = self._for_each(
            centres, lambda part: tree.query(part, ranks, 0, self.p, bound * 1.001)
        )
        gaps, found = (np.concatenate(each)[back] for each in zip(*parts, strict=True))
        if bound < np.inf:
            found[gaps > bound], gaps[gaps > bound] = len(self.coords), np.inf
        return gaps, found

    def chained(self, radius: float) -> tuple[Ints, Pairs]:
        return chains.chained(self.coords, radius, self.p)


def _built(coords: Floats) -> cKDTree:
    # Midpoint splits build twice as fast as median splits and query as fast.
    return cKDTree(coords, balanced_tree=False)

"""The search for many dimensions, which compares a block of points with a tile of others at once.

Each block is a task for a thread. It skips the blocks that are out of reach, bounds the
distances to the rest with a `Gauge`, and measures again those that the bounds leave in doubt. Among
a search's own points, a block meets only itself and later blocks, which halves the work. No more
than a tile of distances is ever held by a thread.
"""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.space.components import linked_groups
from stepdbscan.space.search import nearest
from stepdbscan.space.search.blocks import SIZE, TILE, Blocks
from stepdbscan.space.search.gauges import Gauge, Gauges, above
from stepdbscan.space.search.lengths import Pairs, joined, lengths
from stepdbscan.space.search.threads import in_threads

RIM = 4e-9
"""Pairs within this share of the radius from it are reported, since they may be ties."""
MOST_DOUBT = 0.01
"""If more than this share of a tile is in doubt, it is gauged again in double precision."""
WIDEST = 24
"""No tile is more than this many times its usual width, so a row's count fits in 16 bits."""
MOST_TIES = 1_000_000
"""A count keeps the pairs at the rim only if they are no more than this."""
ROUND = 8
"""So many blocks look for links at once, before what they found is shared with the next."""
Tile = tuple[Ints, Bools, Pairs]
"""Some points, which of them are in the ball of each of a block's, and the pairs at the rim."""


class BlockSearch:
    """Points are numbered as in `coords`. `centres` may lie anywhere. A radius is inclusive."""

    def __init__(self, coords: Floats, p: float) -> None:
        self.coords, self.p = coords, p
        self.rims: dict[float, Pairs] = {}
        """For the radius at which all the points were last counted, the pairs that may be ties."""

    @cached_property
    def _blocks(self) -> Blocks:
        return Blocks(self.coords, self.p)

    @cached_property
    def _gauges(self) -> Gauges:
        return Gauges(self._blocks.coords, self._blocks.coords, self.p)

    def _from(self, centres: Floats) -> tuple[Blocks, Gauges]:
        if centres is self.coords:
            self._blocks.compare()
            return self._blocks, self._gauges
        theirs = Blocks(centres, self.p)
        return theirs, Gauges(theirs.coords, self._blocks.coords, self.p, self._gauges)

    def _near(self, theirs: Blocks, block: int, radius: float) -> Iterator[Ints]:
        """The tiles of points that a block must be compared with."""
        own = self._blocks
        blocks = np.flatnonzero(own.gaps_to(theirs, block) <= radius)
        # For a few points, wide tiles save calls and are still small.
        width = TILE * min(SIZE // int(np.diff(theirs.starts[block : block + 2])[0]), WIDEST)
        tiles = own.tiles(blocks[blocks >= block] if theirs is own else blocks, width)
        return map(own.points_of, tiles)

    def _tiles(self, theirs: Blocks, gauges: Gauges, block: int, radius: float) -> Iterator[Tile]:
        rows = theirs.points_of(np.array([block]))
        for columns in self._near(theirs, block, radius):
            yield columns, *_within(gauges, rows, columns, radius)

    def count(self, centres: Floats, radius: float) -> Ints:
        """How many points are within the radius of each centre."""
        return self._totals(centres, radius, None).astype(np.intp)

    def weigh(self, weights: Floats, radius: float) -> Floats:
        """The total weight within the radius of each point."""
        return self._totals(self.coords, radius, weights[self._blocks.order])

    def _totals(self, centres: Floats, radius: float, weights: Floats | None) -> Floats:
        if not len(centres):
            return np.zeros(0)
        theirs, gauges = self._from(centres)

        def sums(inside: Bools, axis: int, points: Ints | slice) -> Floats:
            if weights is None:
                return np.asarray(inside.view(np.uint8).sum(axis, dtype=np.uint16))
            return inside @ weights[points] if axis else weights[points] @ inside

        def task(block: int) -> tuple[list[tuple[Ints | slice, Floats]], Pairs]:
            rows, found, rims = theirs.rows[block], list[tuple[Ints | slice, Floats]](), []
            for columns, inside, rim in self._tiles(theirs, gauges, block, radius):
                found.append((rows, sums(inside, 1, columns)))
                if theirs is self._blocks:
                    later = columns >= rows.stop
                    found.append((columns[later], sums(inside, 0, rows)[later]))
                    rims.append(self._numbered(theirs, *rim))
            return found, joined(rims)

        totals, rims, tied = np.zeros(len(centres)), [], 0
        for found, rim in in_threads(task, range(len(theirs)), multiplies=True):
            for points, amounts in found:
                totals[points] += amounts
            tied += len(rim[0])
            rims += [rim] * (tied <= MOST_TIES)
        if theirs is self._blocks:
            self.rims = {radius: joined(rims)} if tied <= MOST_TIES else {}
        return totals[np.argsort(theirs.order)]

    def _numbered(self, theirs: Blocks, a: Ints, b: Ints) -> Pairs:
        """Pairs in the caller's numbers. Among our own points, each is given once."""
        own = self._blocks
        if theirs is not own:
            return theirs.order[a], own.order[b]
        once = a < b
        a, b = own.order[a[once]], own.order[b[once]]
        return np.minimum(a, b), np.maximum(a, b)

    def _listed(self, centres: Floats, radius: float) -> tuple[Pairs, Pairs]:
        theirs, gauges = self._from(centres)
        numbered = partial(self._numbered, theirs)

        def task(block: int) -> tuple[Pairs, Pairs]:
            found, rims = [], []
            for columns, inside, rim in self._tiles(theirs, gauges, block, radius):
                i, j = np.divmod(np.flatnonzero(inside), len(columns))
                found.append(numbered(i + theirs.starts[block], columns[j]))
                rims.append(numbered(*rim))
            return joined(found), joined(rims)

        parts = list(in_threads(task, range(len(theirs)), multiplies=True))
        return joined([pairs for pairs, _ in parts]), joined([rim for _, rim in parts])

    def pairs(self, radius: float) -> tuple[Pairs, Pairs]:
        """Every two points within the radius, once; and some of those, with all the ties."""
        return self._listed(self.coords, radius)

    def within(self, centres: Floats, radius: float) -> Pairs:
        """Each centre's position with every point within the radius of it, in order."""
        a, b = self._listed(centres.view(), radius)[0] if len(centres) else joined([])
        order = np.argsort(a * len(self.coords) + b)
        return a[order], b[order]

    def ball(self, centre: Floats, radius: float) -> Ints:
        return self.within(centre[None], radius)[1]

    def nearest(
        self, centres: Floats, ranks: list[int], bound: float = np.inf
    ) -> tuple[Floats, Ints]:
        """The distance to, and number of, each centre's k-th nearest point, for each k in `ranks`.

        Where there is none within `bound`, they are infinity and the number of points.
        """
        gaps = np.full((len(centres), len(ranks)), np.inf)
        found = np.full(gaps.shape, len(self.coords))
        if not len(centres):
            return gaps, found
        theirs, gauges = self._from(centres)
        task = partial(nearest.ranked, self._blocks, theirs, gauges, ranks, bound)
        for rows, part in zip(theirs.rows, in_threads(task, range(len(theirs)), True), strict=True):
            gaps[theirs.order[rows]], found[theirs.order[rows]] = part
        return gaps, found

    def light_edges(
        self, sources: Ints, groups: Ints, floors: Floats, ceilings: Floats
    ) -> tuple[Ints, Ints, Floats]:
        """Some edges from the sources to other groups, with each group's lightest, and lengths.

        An edge weighs at least the `floors` of its ends. None is sought above its group's ceiling.
        """
        own, gauges = self._from(self.coords)
        rule = nearest.Lightest(gauges.quick, own, groups[own.order], floors[own.order], ceilings)
        rows = np.flatnonzero(np.isin(own.order, sources))
        parts = [
            each
            for each in enumerate(np.split(rows, np.searchsorted(rows, own.starts[1:-1])))
            if len(each[1])
        ]

        def task(part: tuple[int, Ints]) -> tuple[Ints, Ints, Floats]:
            return nearest.candidates(own, gauges, lambda: rule, part[1], own.gaps_to(own, part[0]))

        a, b, gaps = map(np.concatenate, zip(*in_threads(task, parts, True), strict=True))
        return own.order[a], own.order[b], gaps

    def chained(self, radius: float) -> tuple[Ints, Pairs]:
        """Each point's group under links of at most the radius, and enough links to make those."""
        (own, _), found = self._from(self.coords), []
        groups: Ints = np.arange(len(own.order))
        for start in range(0, len(own), ROUND):
            task = partial(self._new_links, groups, radius)
            a, b = joined(list(in_threads(task, range(len(own))[start : start + ROUND], True)))
            groups = linked_groups(len(groups), groups[a], groups[b])[groups]
            found.append((own.order[a], own.order[b]))
        return groups[np.argsort(own.order)], joined(found)

    def _new_links(self, groups: Ints, radius: float, block: int) -> Pairs:
        """Enough links from one block to join all the groups that its points reach."""
        own, found, groups = self._blocks, [], groups.astype(np.int32)
        rows = own.points_of(np.array([block]))
        for columns in self._near(own, block, radius):
            if not np.ptp(groups[np.r_[rows, columns]]):
                continue
            inside, _ = _within(self._gauges, rows, columns, radius)
            # One link from each point at least halves the groups that still touch.
            while (
                inside.any() and (inside := inside & (groups[rows, None] != groups[columns])).any()
            ):
                i, j = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
                i, j = np.r_[i, inside[:, j].argmax(axis=0)], np.r_[inside.argmax(axis=1)[i], j]
                found.append((a := rows[i], b := columns[j]))
                groups = linked_groups(len(groups), groups[a], groups[b])[groups]
        return joined(found)


def _within(gauges: Gauges, rows: Ints, columns: Ints, radius: float) -> tuple[Bools, Pairs]:
    """Exactly which pairs are within the radius, and some that include all those near to it."""
    inside, doubts = _gauged(gauges.quick, rows, columns, radius)
    if len(doubts) > MOST_DOUBT * inside.size and gauges.p == 2:
        inside, doubts = _gauged(gauges.careful, rows, columns, radius)
    i, j = np.divmod(doubts, len(columns))
    gaps = lengths(gauges.left, rows[i], gauges.right, columns[j], gauges.p)
    inside[i, j] = gaps <= radius
    at_rim = (gaps <= radius) & (gaps >= radius * (1 - RIM))
    return inside, (rows[i[at_rim]], columns[j[at_rim]])


def _gauged(gauge: Gauge, rows: Ints, columns: Ints, radius: float) -> tuple[Bools, Ints]:
    """The pairs that may be within the radius, and the positions of those that are in doubt."""
    keys = gauge.keys(rows, columns)
    inside = keys <= above(gauge.key(radius * (1 + 1e-12)), keys)
    if not inside.any():
        return inside, rows[:0]
    slack = gauge.left_slack[rows].max() + gauge.right_slack[columns].max()
    sure = -above(slack - gauge.key(radius * (1 - RIM)), keys)
    return inside, np.flatnonzero(inside & (keys >= sure))

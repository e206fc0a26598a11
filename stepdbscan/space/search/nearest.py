"""Nearest points in a `BlockSearch`: a search by radius in which each point's radius shrinks.

A block meets the other blocks from the nearest outwards. After each tile a *rule* lowers each
point's ceiling to a key that its answer is sure to be under, and the pairs under it are kept as
candidates. Only those that are still under it in the end are measured exactly.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.space.search.blocks import TILE, Blocks
from stepdbscan.space.search.gauges import Gauge, Gauges, above
from stepdbscan.space.search.lengths import joined, lengths

FEWEST_LANES = 64
SPARE = 8
"""With more candidates than this many times the answers, double precision is tried."""
ROUNDING = 1e-6
"""More than the relative error of a key that is held in single precision."""


class Rule(Protocol):
    wanted: int
    """About how many answers each point has."""

    def ceilings(self, rows: Ints) -> Floats: ...

    def worth_meeting(self, rows: Ints, blocks: Ints) -> Ints: ...

    def tighten(self, rows: Ints, columns: Ints, keys: Floats, slack: Floats) -> None:
        """Lower the ceilings. Each true key exceeds its own by at most its row's `slack`."""


class Nearest:
    """The rule for the `k` nearest points of each row in a block.

    A tile's columns are dealt into lanes, and each lane keeps its least key. Those belong to
    different points, so the k-th least of them is a ceiling, and a close one if lanes are many.
    """

    def __init__(self, rows: Ints, k: int, size: int, ceiling: float) -> None:
        self.wanted, self._first = min(k, size), rows[0]
        self._lanes = np.full((len(rows), min(max(FEWEST_LANES, 2 * k), size)), np.inf)
        self._ceilings = np.full(len(rows), ceiling)

    def ceilings(self, rows: Ints) -> Floats:
        return np.asarray(self._ceilings[rows - self._first])

    def worth_meeting(self, rows: Ints, blocks: Ints) -> Ints:
        return blocks

    def tighten(self, rows: Ints, columns: Ints, keys: Floats, slack: Floats) -> None:
        own, width = rows - self._first, min(self._lanes.shape[1], len(columns))
        dealt = keys[:, : len(columns) // width * width].reshape(len(rows), -1, width)
        least = dealt.min(axis=1) + slack[:, None]
        self._lanes[own, :width] = np.minimum(self._lanes[own, :width], least)
        last = np.partition(self._lanes[own], self.wanted - 1)[:, self.wanted - 1]
        self._ceilings[own] = np.minimum(self._ceilings[own], last * (1 + 1e-12))


class Lightest:
    """The rule for each group's lightest edge to another. All the threads share one.

    A ceiling only ever falls to the weight of a real edge, so whichever thread lowers it first, the
    lightest edges stay under it.
    """

    wanted = 4

    def __init__(
        self, gauge: Gauge, own: Blocks, groups: Ints, floors: Floats, ceilings: Floats
    ) -> None:
        self._groups, self._floors = groups.astype(np.int32), gauge.key(floors) * (1 - ROUNDING)
        self._ceilings = gauge.key(ceilings) * (1 + ROUNDING)
        low, high = (f.reduceat(groups, own.starts[:-1]) for f in (np.minimum, np.maximum))
        self._only_group = np.where(low == high, low, -1)

    def ceilings(self, rows: Ints) -> Floats:
        return np.asarray(self._ceilings[self._groups[rows]])

    def worth_meeting(self, rows: Ints, blocks: Ints) -> Ints:
        groups = self._groups[rows]
        return blocks if np.ptp(groups) else blocks[self._only_group[blocks] != groups[0]]

    def tighten(self, rows: Ints, columns: Ints, keys: Floats, slack: Floats) -> None:
        """The keys become those of the edges' weights."""
        groups = self._groups[rows]
        np.maximum(keys, self._floors[rows, None].astype(keys.dtype), out=keys)
        np.maximum(keys, self._floors[columns].astype(keys.dtype), out=keys)
        np.putmask(keys, groups[:, None] == self._groups[columns], np.inf)
        np.minimum.at(self._ceilings, groups, (keys.min(axis=1) + slack) * (1 + 3 * ROUNDING))


def candidates(
    own: Blocks, gauges: Gauges, new_rule: Callable[[], Rule], rows: Ints, gaps: Floats
) -> tuple[Ints, Ints, Floats]:
    """Pairs from the rows that include all the rule's answers, with their distances.

    `gaps` has a bound on the distance from the rows to each block.
    """
    a, b = _under_ceilings(own, gauges.quick, rule := new_rule(), rows, gaps)
    if len(a) > SPARE * (rule.wanted + 2) * len(rows) and gauges.p == 2:
        a, b = _under_ceilings(own, gauges.careful, new_rule(), rows, gaps)
    return a, b, lengths(gauges.left, a, gauges.right, b, gauges.p)


def _under_ceilings(
    own: Blocks, gauge: Gauge, rule: Rule, rows: Ints, gaps: Floats
) -> tuple[Ints, Ints]:
    pairs, kept = [], list[Any]([np.empty(0)])
    order = rule.worth_meeting(rows, np.argsort(gaps, kind="stable"))
    # The nearest block comes alone, so that its ceilings can spare the rest of its tile.
    for blocks in filter(len, [order[:1], *own.tiles(order[1:], max(TILE, 4 * rule.wanted))]):
        least, ceilings = gauge.key(gaps[blocks]), rule.ceilings(rows)
        if not len(active := rows[ceilings >= least[0]]):
            break
        columns = own.points_of(np.sort(blocks[least <= ceilings.max()]))
        keys = gauge.keys(active, columns)
        slack = gauge.left_slack[active] + gauge.right_slack[columns].max()
        rule.tighten(active, columns, keys, slack)
        found = np.flatnonzero(keys <= above(rule.ceilings(active), keys)[:, None])
        pairs.append((active[found // len(columns)], columns[found % len(columns)]))
        kept.append(keys.ravel()[found])
    a, b = joined(pairs)
    stays = np.concatenate(kept) <= rule.ceilings(a)
    return a[stays], b[stays]


def ranked(
    own: Blocks, theirs: Blocks, gauges: Gauges, ranks: list[int], bound: float, block: int
) -> tuple[Floats, Ints]:
    """`BlockSearch.nearest` for one of their blocks. Among equals the lowest number comes first."""
    size, ceiling = len(own.order), gauges.quick.key(bound * (1 + 1e-12))
    points = theirs.points_of(np.array([block]))
    rule = partial(Nearest, points, max(ranks), size, ceiling)
    a, b, gaps = candidates(own, gauges, rule, points, own.gaps_to(theirs, block))
    near = gaps <= bound
    a, b, gaps = a[near], own.order[b[near]], gaps[near]
    order, rows = np.lexsort((b, gaps, a)), theirs.rows[block]
    starts = np.searchsorted(a[order], np.arange(rows.start, rows.stop + 1))
    places = starts[:-1, None] + np.array(ranks) - 1
    chosen = np.append(order, len(a))[np.where(places < starts[1:, None], places, len(a))]
    return np.append(gaps, [np.inf])[chosen], np.append(b, [size])[chosen]

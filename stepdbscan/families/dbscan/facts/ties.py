"""Pairs at distance eps on paper, which other programs may put on either side of it.

We count such a tie as within eps. Most ties change nothing, so `deciding_ties` clusters again
without them, and keeps those whose loss changes a cluster. `borders` lists these.

Every run also calls `safer_eps`, to warn that scikit-learn may give other labels. It must be fast,
so it stops as soon as it can: when there is no tie, when floating point computes all the ties
exactly, or when none of them decides a label. Otherwise it suggests a slightly larger eps that
gives the same neighbours and is clear of every distance.
"""

from decimal import ROUND_FLOOR, Context

import numpy as np

from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.families.dbscan.facts.precision import is_plain, margins
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.space.index import MetricIndex, Pairs
from stepdbscan.space.neighbours import TIE, Neighbourhoods

SLICE, PROBED = 1 << 14, 500
"""How many pairs are measured at once, and how many points of large data are probed for ties."""
FULLY_SEARCHED = 5_000
"""On more points than this, a second neighbour search would be felt, so only some are probed."""
FEW_TIES = 10
"""Among millions of pairs, up to so many are at eps by chance."""
ONE_LEAF = 60
"""scikit-learn's trees do not divide so few points."""


def deciding_ties(solution: Solution, ties: Pairs | None = None) -> list[tuple[int, int]]:
    """The pairs at eps whose loss would change some cluster."""
    space, ours = solution.space, solution.structure
    a, b = ties or ties_of(space)
    if not len(a):
        return []
    without = _without_ties(solution)
    labels = without.labels(solution.order, solution.border)
    changed = np.append(_changed_clusters(solution.labels, labels), False)
    demoted = ours.core & ~without.core
    decides = np.zeros(len(a), dtype=np.bool_)
    for core, other in (a, b), (b, a):
        parted = (labels[core] != labels[other]) & (solution.labels[core] == solution.labels[other])
        decides |= ours.core[core] & (demoted[core] | parted) & changed[solution.labels[core]]
    return sorted(zip(a[decides].tolist(), b[decides].tolist(), strict=True))


def _without_ties(solution: Solution) -> Structure:
    return Structure(solution.space.at(solution.space.eps, -TIE), solution.min_samples)


def _changed_clusters(before: Ints, after: Ints) -> Bools:
    """For each cluster of `before`, whether `after` has no cluster of exactly its points."""
    inside = before >= 0
    image = np.full(before.max() + 1, -1)
    image[before[inside]] = after[inside]
    sizes_after = np.append(np.bincount(after[after >= 0]), 0)
    changed: Bools = sizes_after[image] != np.bincount(before[inside])
    changed[before[inside & (np.append(image, -1)[before] != after)]] = True
    return changed


def ties_of(space: Neighbourhoods, among: Ints | None = None) -> Pairs:
    """Each pair at distance eps, once.

    On dense data, where the pairs are not listed, `among` limits the search to those rows' pairs.
    """
    inner = space.eps * (1 - TIE)
    if known := space.possible_ties:
        a, b = known
        # In slices, so that the coordinates of all the pairs are never held at once.
        cuts = range(0, len(a), SLICE)
        far = (i + _beyond(space, a[i : i + SLICE], b[i : i + SLICE], inner) for i in cuts)
        tied = np.concatenate([a[:0], *far])
        return a[tied], b[tied]
    rows = space.points.present if among is None else among
    rows = rows[space.index.count(space.slots[rows], inner) != space.sizes_of(rows)]
    found = [np.empty((0, 2), dtype=np.intp)]
    for row in rows.tolist():
        near = space.neighbours(row)
        near = near[space.distances(np.array([row]), near) > inner]
        found.append(np.column_stack([np.minimum(near, row), np.maximum(near, row)]))
    a, b = np.unique(np.concatenate(found), axis=0).T
    return a, b


def _beyond(space: Neighbourhoods, a: Ints, b: Ints, reach: float) -> Ints:
    index = space.index
    if not isinstance(index, MetricIndex) or index.metric.p != 2 or len(index.coords) < len(space):
        return np.flatnonzero(space.distances(a, b) > reach)
    # Every run pays for this, and squares in place take a third of the time of distances.
    gaps = index.coords.take(a, axis=0)
    gaps -= index.coords.take(b, axis=0)
    gaps *= gaps
    return np.flatnonzero(gaps @ np.ones(gaps.shape[1]) > index.radius(reach) ** 2)


def are_exact(solution: Solution, ties: Pairs) -> bool:
    """Whether floating point finds all these pairs within eps, as it does on whole numbers."""
    space, (a, b) = solution.space, ties
    distances, metric = space.distances(a, b), space.index.metric
    if metric is None:
        return _are_short(distances) and bool((distances <= space.eps).all())
    ends = space.points.coords[a], space.points.coords[b]
    if not is_plain(solution) or not all(map(_are_short, ends)):
        return False
    power = metric.p if np.isfinite(metric.p) else 1
    powers = np.abs(ends[0] - ends[1]) ** power
    totals = powers.sum(axis=1) if np.isfinite(metric.p) else powers.max(axis=1)
    radius = metric.to_tree(space.eps)
    return bool(((totals <= radius**power) & (totals ** (1 / power) <= radius)).all())


def _are_short(values: Floats) -> bool:
    """Whether they have so few binary places that their differences and squares are exact."""
    return not (values % 2.0**-10).any()


def tree_may_lose_ties(space: Neighbourhoods) -> bool:
    """A ball tree skips a branch by the triangle inequality, measured from a rounded centre.

    That loses even an exact tie where the inequality is tight: along a line, or if balls have
    flat sides.
    """
    index = space.index
    if not isinstance(index, MetricIndex) or len(index.coords) <= ONE_LEAF:
        return False
    return index.metric.p != 2 or np.count_nonzero(np.ptp(index.coords, axis=0)) == 1


def safer_eps(solution: Solution) -> str | None:
    """A slightly larger eps to suggest if rounding could change a label, and otherwise None."""
    # Finding the cores comes first, since that search may come across the ties.
    space, rows = solution.structure.space, _probed(solution)
    if space.possible_ties is None and len(rows) == len(space.points.present):
        # On dense data, to cluster again is quicker than to count every ball in search of ties.
        again = _without_ties(solution).labels(solution.order, solution.border)
        if (again == solution.structure.labels(solution.order, solution.border)).all():
            return None
    ties = ties_of(space, rows)
    if not len(ties[0]) or (space.possible_ties and are_bypassed(solution, ties)):
        return None
    some = ties[0][:SLICE], ties[1][:SLICE]
    safe = not tree_may_lose_ties(space) and margins(solution).expanded < 1
    if safe and are_exact(solution, some) and are_exact(solution, ties):
        return None
    if not _strands_a_point(solution, ties) and not deciding_ties(solution, ties):
        return None
    return _clear_eps(solution, rows)


def are_bypassed(solution: Solution, ties: Pairs) -> bool:
    """A quick proof, from their own balls, that these ties decide nothing if there are no others.

    Without the ties each core must still be one, and must reach the other end through some core.
    """
    if len(ties[0]) > FEW_TIES or solution.points.weights is not None:
        return False
    strict, core = solution.space.at(solution.space.eps, -TIE), solution.structure.core
    for ends in np.column_stack(ties).tolist():
        first, second = map(strict.look_up, ends)
        demoted = core[ends] & (np.array([len(first), len(second)]) < solution.min_samples)
        if demoted.any() or (core[ends].any() and not core[np.intersect1d(first, second)].any()):
            return False
    return True


def _probed(solution: Solution) -> Ints:
    """All the points or, of many, the clustered ones that have the fewest neighbours."""
    rows = solution.points.present
    if len(rows) <= FULLY_SEARCHED:
        return rows
    rows = np.flatnonzero(solution.labels >= 0)
    if len(rows) <= PROBED:
        return rows
    return rows[np.argpartition(solution.space.least_sizes[rows], PROBED)[:PROBED]]


def _strands_a_point(solution: Solution, ties: Pairs) -> bool:
    """Whether some border point reaches cores only through ties, so that a tie surely decides."""
    (a, b), core, size = ties, solution.structure.core, len(solution.space)
    tied = np.bincount(np.r_[a[core[b]], b[core[a]]], minlength=size)
    held = np.bincount(solution.structure.touching[0], minlength=size)
    return bool(((tied == held) & ~core & (solution.labels >= 0)).any())


def _clear_eps(solution: Solution, rows: Ints) -> str:
    """The larger eps of fewest digits that keeps these neighbours and is near no distance."""
    space = solution.space
    slots, errors = space.slots[rows], margins(solution)
    now = space.sizes_of(rows)
    shortest = [Context(digits, ROUND_FLOOR) for digits in range(2, 10)]
    above = [float(each.next_plus(each.create_decimal(space.reach))) for each in shortest]
    for margin in max(errors.single, errors.expanded), errors.expanded, errors.direct:
        for eps in above:
            clear = eps * (1 - margin) > space.reach
            if clear and (space.index.count(slots, eps * (1 + margin)) == now).all():
                return f"{eps:.9g}"
    return f"{above[-2]:.9g}"

"""Pairs at distance eps to within rounding, where other programs may draw the line otherwise."""

import numpy as np

from stepdbscan.analysis.legal import illegal
from stepdbscan.analysis.solution import Solution
from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.space.index import Pairs
from stepdbscan.space.neighbours import TIE, Space
from stepdbscan.space.structure import Structure


def deciding_ties(solution: Solution) -> list[tuple[int, int]]:
    """The pairs at eps whose loss would change some cluster."""
    space, ours = solution.space, solution.structure
    a, b = _ties(space, strict := space.at(space.eps, -TIE))
    if not len(a):
        return []
    without = Structure(strict, ours.min_samples)
    labels = without.labels(solution.order, solution.border)
    changed = np.append(_changed_clusters(solution.labels, labels), False)
    demoted = ours.core & ~without.core
    decides = np.zeros(len(a), dtype=np.bool_)
    for core, other in (a, b), (b, a):
        parted = (labels[core] != labels[other]) & (solution.labels[core] == solution.labels[other])
        decides |= ours.core[core] & (demoted[core] | parted) & changed[solution.labels[core]]
    return sorted(zip(a[decides].tolist(), b[decides].tolist(), strict=True))


def _ties(space: Space, without: Space) -> Pairs:
    if space.pairs is not None:
        a, b = space.pairs
    else:
        rows = np.flatnonzero(space.sizes != without.sizes).tolist()
        lost = [np.setdiff1d(space.neighbours(row), without.neighbours(row), True) for row in rows]
        a = np.repeat(np.array(rows, dtype=np.intp), [len(each) for each in lost])
        b = np.concatenate([a[:0], *lost])
        return a[a < b], b[a < b]
    # In slices, so that the coordinates of all the pairs are never held at once.
    cuts = range(0, len(a), 1 << 16)
    far = [
        space.distances(a[i : i + cuts.step], b[i : i + cuts.step]) > without.reach for i in cuts
    ]
    tied = np.concatenate([np.zeros(0, dtype=np.bool_), *far])
    return a[tied], b[tied]


def _changed_clusters(before: Ints, after: Ints) -> Bools:
    inside = before >= 0
    image = np.full(before.max() + 1, -1)
    image[before[inside]] = after[inside]
    sizes_after = np.append(np.bincount(after[after >= 0]), 0)
    changed: Bools = sizes_after[image] != np.bincount(before[inside])
    changed[before[inside & (np.append(image, -1)[before] != after)]] = True
    return changed


def is_rounding(theirs: Ints, solution: Solution, coarse: bool) -> bool:
    """Whether floating point gives these labels: with no slack at eps or, if `coarse`, in single
    precision or by |a|² - 2ab + |b|², which move the line further."""

    def varied(slack: float) -> Structure:
        return Structure(solution.space.at(solution.space.eps, slack), solution.min_samples)

    if not coarse:
        return not illegal(theirs, varied(0)).any()
    ratio = float(np.nanmax(np.abs(solution.points.coords), initial=0)) / solution.space.eps
    error = min(2e-7 * (1 + ratio) + 2e-15 * min(ratio, 1e9) ** 2, 100)
    return _lies_between(theirs, varied(-min(error, 0.999)), varied((1 + 2 * error) ** 0.5 - 1))


def _keeps_together(parts: Ints, wholes: Ints) -> bool:
    """Whether the points of each part all have the same whole, and that is not noise."""
    inside = parts >= 0
    image = np.full(parts.max() + 1, -1)
    image[parts[inside]] = wholes[inside]
    return bool((image[parts[inside]] == wholes[inside]).all() and (wholes[inside] >= 0).all())


def _lies_between(theirs: Ints, inner: Structure, outer: Structure) -> bool:
    reached = np.zeros(len(theirs), dtype=np.bool_)
    reached[outer.touching[0]] = True
    return (
        _keeps_together(inner.group, theirs)
        and bool((theirs[inner.touching[0]] >= 0).all())
        and _keeps_together(np.where(reached, -1, theirs), outer.group)
    )

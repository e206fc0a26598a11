"""How two labellings of the same points correspond."""

import numpy as np

from stepdbscan.data.arrays import Bools, Ints


def match_labels(theirs: Ints, ours: Ints, among: Bools) -> Ints:
    """Their labels in our numbers, matched one to one by the most shared points `among`.

    A cluster of theirs with no partner gets a number past all of ours.
    """
    size = max(int(ours.max()) + 1, 1)
    both = among & (theirs >= 0) & (ours >= 0)
    pairs, shared = np.unique(theirs[both].astype(np.int64) * size + ours[both], return_counts=True)
    table = np.append(size + np.arange(theirs.max() + 1), -1)
    used = set()
    for pair in pairs[np.argsort(-shared, kind="stable")].tolist():
        their, our = divmod(pair, size)
        if table[their] >= size and our not in used:
            table[their] = our
            used.add(our)
    translated: Ints = table[theirs]
    return translated


def adjusted_rand(a: Ints, b: Ints) -> float:
    """The adjusted Rand index of two labellings: 1 if they group alike, and near 0 by chance.

    Noise, or -1, is one label like any other, as for scikit-learn's `adjusted_rand_score`.
    """
    if len(a) < 2:
        return 1.0
    a, b = a.astype(np.int64) - a.min(), b.astype(np.int64) - b.min()
    in_a, in_b, in_both = (_pairs(labels) for labels in (a, b, a * (b.max() + 1) + b))
    if in_a == in_b == in_both:
        return 1.0
    # These are Python's integers, since the products overflow 64 bits on large data.
    everyone, chance = len(a) * (len(a) - 1) // 2, in_a * in_b
    return 2 * (in_both * everyone - chance) / ((in_a + in_b) * everyone - 2 * chance)


def _pairs(labels: Ints) -> int:
    """How many pairs of points share a label."""
    sizes = np.unique(labels, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())

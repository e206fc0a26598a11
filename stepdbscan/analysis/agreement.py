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

"""Which labels DBSCAN allows."""

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.families.dbscan.facts.structure import Structure


def offending(theirs: Ints, ours: Ints, structure: Structure, border: str) -> Bools:
    """The points whose label is wrong however the contested border points are shared out.

    `theirs` must already use the cluster numbers of `ours`.
    """
    wrong: Bools = theirs != ours
    if border != "none":
        points, cores = structure.touching
        wrong[points] = True
        wrong[points[theirs[points] == ours[cores]]] = False
    return wrong


def illegal(theirs: Ints, structure: Structure, border: str = "first") -> Bools:
    """`offending`, for labels in any numbering."""
    found = match_labels(theirs, structure.group, structure.core)
    return offending(found, structure.group, structure, border)

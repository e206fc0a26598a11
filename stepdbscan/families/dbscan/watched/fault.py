"""The first label in a program's history that no legal result allows.

A label that the program changes later is provisional, so only each point's last label is judged.
Those are taken in the order in which they were given, and the first that fits no legal result
together with the earlier ones is the fault. Clusters may have any numbers, so "fits" means that
each number can have a group of connected cores to itself, which holds or reaches its points.

Noise on a border point is the exception. That was the right label when it was given, and what is
wrong is that no cluster ever took the point. Such a fault shows only at the end.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.families.dbscan.reports.witness import Witness, witness_of
from stepdbscan.families.dbscan.watched import events as ev
from stepdbscan.programs.recording import NOISE, UNLABELLED


class Fault(NamedTuple):
    """Where a replay stops, and the proof that it shows there."""

    event: int | None
    """The position of the event at fault, or None if something is left undone at the end."""
    witness: Witness


def first_fault(events: Sequence[ev.LabelEvent], structure: Structure) -> Fault | None:
    """None if the labels are legal. `events` must end on a label for every point."""
    lasts = sorted({event.point: at for at, event in enumerate(events)}.values())
    final, kept = np.full((2, len(structure.core)), UNLABELLED)
    for at in lasts:
        final[events[at].point] = ev.label_given(events[at])
    if not (usual := witness_of(np.maximum(final, NOISE), structure, "first")):
        return None
    reach, possible = _groups_at(structure), dict[int, Bools]()
    for at in [at for at in lasts if not isinstance(events[at], ev.LabelReturned)]:
        point = events[at].point
        kept[point] = label = int(final[point])
        if label >= 0:
            possible[label] = possible.get(label, reach[point]) & reach[point]
        if (label == NOISE and structure.core[point]) or (label >= 0 and not _can_pair(possible)):
            # The report prints the usual witness, so the film repeats it wherever it can.
            is_seen = point in usual.points and (kept[list(usual.points)] != UNLABELLED).all()
            is_seen &= usual.kind != "border_as_noise"
            return Fault(at, usual if is_seen else _witness(point, kept, structure))
    return Fault(None, usual)


def _groups_at(structure: Structure) -> Bools:
    """For each point and each group of cores, whether the point may be in that group's cluster."""
    reach = np.zeros((len(structure.core), structure.group_count), dtype=np.bool_)
    points, cores = structure.touching
    reach[structure.core, structure.group[structure.core]] = True
    reach[points, structure.group[cores]] = True
    return reach


def _can_pair(possible: dict[int, Bools]) -> bool:
    """Whether each label can have one of its possible groups to itself."""
    partners = maximum_bipartite_matching(csr_array(np.array([*possible.values()])), "column")
    return bool((partners >= 0).all())


def _witness(point: int, kept: Ints, structure: Structure) -> Witness:
    """Why the labels that are `kept` so far became illegal with this point's."""
    space, core, group = structure.space, structure.core, structure.group
    near = space.neighbours(point)

    def nearest(to: int, among: Ints) -> int:
        return int(among[space.distances(np.array([to]), among).argmin()])

    if kept[point] == NOISE or not core[near].any():
        kind = "core_as_noise" if core[point] else "noise_in_cluster"
        return Witness(kind, (point,), tuple(near.tolist()))
    labelled, alike, joined = core & (kept >= 0), kept == kept[point], group == group[point]
    if core[point] and len(others := np.flatnonzero(labelled & joined & ~alike)):
        other = nearest(point, others)
        return Witness("split" if other in near else "split_chain", (point, other))
    if core[point] and len(others := np.flatnonzero(labelled & alike & ~joined)):
        own = tuple(np.flatnonzero(joined).tolist())
        return Witness("merge", (point, nearest(point, others)), own)
    # The cores agree, so some border point has a label that none of its cores has.
    points, cores = structure.touching
    strays = np.setdiff1d(points[kept[points] >= 0], points[kept[points] == kept[cores]])
    stray = nearest(point, strays)
    its_cores = np.sort(cores[points == stray])
    return Witness(
        "border_misplaced", (stray, nearest(stray, its_cores)), tuple(its_cores.tolist())
    )

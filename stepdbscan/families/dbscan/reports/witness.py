"""The smallest fact that proves some labels wrong, and that can be checked by hand."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.families.dbscan.facts.structure import Structure

CANDIDATES = 200
"""How many wrongly split pairs are compared, to find the one that is easiest to check."""


class Witness(NamedTuple):
    """The evidence for one sentence that proves labels wrong. `Check` words and draws it."""

    kind: str
    """What is wrong. The sentence is the wording key `witness_<kind>`."""
    points: tuple[int, ...]
    """The point that it is about, and any other that the sentence names."""
    evidence: tuple[int, ...] = ()
    """The points that the sentence lists."""


def witness_of(theirs: Ints, structure: Structure, border: str) -> Witness | None:
    """The simplest proof that the labels are wrong, or None if they are legal.

    Cores are examined first, so a proof about any other point can take their labels as right.
    """
    space, core = structure.space, structure.core
    for point in _plainest(structure, core & (theirs < 0)):
        return Witness("core_as_noise", (point,), _near(structure, point))
    for pair in _splits(theirs, structure):
        return Witness("split", pair)
    if merge := _merge(theirs, structure):
        return merge
    points, cores = structure.touching
    touched, fitting = np.zeros((2, len(core)), dtype=np.bool_)
    touched[points], fitting[points[theirs[points] == theirs[cores]]] = True, True
    for point in _plainest(structure, ~core & ~touched & (theirs >= 0)):
        return Witness("noise_in_cluster", (point,), _near(structure, point))
    kinds = (
        {"border_kept": touched & (theirs >= 0)}
        if border == "none"
        else {
            "border_as_noise": touched & (theirs < 0),
            "border_misplaced": touched & ~fitting,
        }
    )
    for kind, wrong in kinds.items():
        for point in _plainest(structure, wrong):
            own = cores[points == point]
            nearest = int(own[space.distances(np.array([point]), own).argmin()])
            return Witness(kind, (point, nearest), tuple(np.sort(own).tolist()))
    return None


def _plainest(structure: Structure, among: Bools) -> list[int]:
    """The one with the fewest neighbours, if there is any."""
    rows = np.flatnonzero(among)
    return [int(rows[structure.space.sizes[rows].argmin()])] if len(rows) else []


def _near(structure: Structure, point: int) -> tuple[int, ...]:
    return tuple(structure.space.neighbours(point).tolist())


def _splits(theirs: Ints, structure: Structure) -> list[tuple[int, int]]:
    """Two cores within eps that have different labels, chosen to have few neighbours."""
    space, core, group = structure.space, structure.core, structure.group
    cores = np.flatnonzero(core)
    pieces, piece, sizes = np.unique(
        group[cores] * (theirs.max() + 1) + theirs[cores], return_inverse=True, return_counts=True
    )
    broken = np.bincount(pieces // max(theirs.max() + 1, 1))[group[cores]] > 1

    def pairs() -> Iterator[tuple[int, int]]:
        for point in cores[broken][np.argsort(sizes[piece][broken], kind="stable")].tolist():
            near = space.neighbours(point)
            if len(others := near[core[near] & (theirs[near] != theirs[point])]):
                yield point, int(others[space.distances(np.array([point]), others).argmin()])

    found = sorted(islice(pairs(), CANDIDATES), key=lambda pair: space.sizes[list(pair)].sum())
    return [(min(pair), max(pair)) for pair in found[:1]]


def _merge(theirs: Ints, structure: Structure) -> Witness | None:
    """Two cores, near each other, that share a label though no chain of cores joins them."""
    cores, group = np.flatnonzero(structure.core), structure.group
    label = np.zeros(structure.group_count, dtype=np.intp)
    label[group[cores]] = theirs[cores]
    if not len(shared := np.flatnonzero(np.bincount(label)[label] > 1)):
        return None
    smallest = shared[np.bincount(group[cores])[shared].argmin()]
    own = cores[group[cores] == smallest]
    others = cores[(theirs[cores] == label[smallest]) & (group[cores] != smallest)]
    point, other = own[:1], others[:1]
    for _ in range(3):
        other = others[[structure.space.distances(point, others).argmin()]]
        point = own[[structure.space.distances(other, own).argmin()]]
    return Witness("merge", (int(point[0]), int(other[0])), tuple(own.tolist()))

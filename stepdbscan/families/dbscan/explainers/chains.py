"""Finding two chains of cores that leave one core, and can be followed by eye."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.story.camera import CameraPlanner

HOPS, WIDEST, ENDS = 3, 24, 8
"""Limits of the search: hops in a chain, chains kept at each hop, and next points for each."""
WANTED = 100
"""What it is worth to show a point that the user asked for, which is more than any cost."""


class Fork(NamedTuple):
    """Each chain starts at the same core. One that the data lacks is empty."""

    cost: float
    first: list[int]
    second: list[int]


def best_fork(
    structure: Structure, planner: CameraPlanner, origin: int, wanted: Sequence[int] = ()
) -> Fork:
    """The two clearest chains from `origin`. A lone chain always costs more than any pair.

    Chains that end on the `wanted` points beat all others.
    """

    def bonus(*chains: list[int]) -> float:
        return WANTED * sum(chain[-1] in wanted for chain in chains)

    def rank(chain: list[int]) -> float:
        return _cost(structure, planner, chain) - bonus(chain)

    chains = sorted(_chains(structure, origin, wanted), key=rank)
    forks = [Fork(20 + rank(chain), chain, []) for chain in chains[:1]]
    # A few of each first hop, or the best might all leave the same way.
    ways = {chain[1] for chain in chains}
    chains = [chain for way in sorted(ways) for chain in [c for c in chains if c[1] == way][:2]]
    chains = sorted(chains, key=rank)[: 2 * ENDS]
    for a, b in combinations(chains, 2):
        if not set(a[1:]) & set(b[1:]):
            ends = planner.offsets(origin, [a[-1], b[-1]])
            apart = np.hypot(*(ends[0] - ends[1])) / (np.hypot(*ends.T).sum() or 1)
            cost = 2 * _cost(structure, planner, a) + _cost(structure, planner, b) + 4 * (1 - apart)
            # The plot is wider than it is high.
            cost += abs(ends[0, 1] - ends[1, 1]) / (np.hypot(*ends.T).sum() or 1)
            forks.append(Fork(min(cost, 19) - bonus(a, b), a, b))
    return min(forks, default=Fork(99, [], []))


def _chains(structure: Structure, origin: int, wanted: Sequence[int]) -> Iterator[list[int]]:
    """Breadth first, through cores. From a crowded ball it takes the farthest few."""
    space, found, front = structure.space, {origin}, [[origin]]
    for _ in range(HOPS):
        reached = []
        for chain in front:
            near = space.neighbours(chain[-1])
            far_first = near[
                np.argsort(-space.distances(np.array(chain[-1:]), near), kind="stable")
            ]
            new = [point for point in far_first.tolist() if point not in found]
            found.update(new)
            borders = [point for point in new if not structure.core[point]]
            ends = [*new[:ENDS], *borders[:ENDS], *(point for point in wanted if point in new)]
            reached += [[*chain, point] for point in dict.fromkeys(ends)]
        yield from reached
        cores = [chain for chain in reached if structure.core[chain[-1]]]
        front = cores[:: len(cores) // WIDEST + 1]


def _cost(structure: Structure, planner: CameraPlanner, chain: list[int]) -> float:
    """Best is a long, straight chain of long hops that ends at a border point."""
    hops = [np.hypot(*planner.offsets(a, [b])[0]) for a, b in pairwise(chain)]
    straight = np.hypot(*planner.offsets(chain[0], chain[-1:])[0]) / (sum(hops) or 1)
    even = min(hops) / (max(hops) or 1)
    return float(2.5 * structure.core[chain[-1]] + 0.8 * (HOPS - len(hops)) + 2 - straight - even)

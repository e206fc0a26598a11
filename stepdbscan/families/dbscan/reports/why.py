"""Why a point is what it is, and how two points are related."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from stepdbscan.analysis.digits import distance_text, full_text, weight_text
from stepdbscan.analysis.report import SHOWN, Report, counted, some_points
from stepdbscan.engine.state import ROLES
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.tune import rounded_up
from stepdbscan.space.density import core_distances


def chain(solution: Solution, start: int, end: int) -> list[int]:
    """A shortest chain in which each point is within eps of the core before it; [] if none."""
    core, group = solution.structure.core, solution.structure.group
    if not core[start] or group[start] not in group[solution.space.neighbours(end)]:
        return []
    before = np.full(len(core), -1)
    before[start] = start
    queue = deque([start])
    while before[end] < 0:
        near = solution.space.neighbours(point := queue.popleft())
        new = near[before[near] < 0]
        before[new] = point
        queue.extend(new[core[new]].tolist())
    links = [end]
    while links[-1] != start:
        links.append(int(before[links[-1]]))
    return links[::-1]


def _arrows(solution: Solution, links: list[int]) -> str:
    names = [solution.points.name(point) for point in links]
    if len(names) > SHOWN + 1:
        names[SHOWN // 2 : -SHOWN // 2] = [f"({len(names) - SHOWN:,} more)"]
    return " -> ".join(names)


def _distance(solution: Solution, distance: float) -> str:
    if distance == np.inf:
        return "more than any stored distance"
    return distance_text(distance, solution.space, 4)


class Why(Report):
    """The report of `why(point)`: the reasons for one point's role and label."""

    point: int
    """Its row."""
    label: int
    """Its cluster, or -1 for noise."""
    role: str
    """One of "core", "border" and "noise"."""
    count: float
    """How many points are within eps, itself included. With weights, it is their total weight."""
    neighbours: list[int]
    """The other rows within eps."""
    candidates: list[int]
    """The clusters that have a core within eps of it."""
    chain: list[int]
    """The rows of a chain of cores from its cluster's seed to the point. It is empty for noise."""
    nearest_core: int | None
    """The row of the nearest core. It is None for a core, and when no core can be reached."""
    core_distance: float | None
    """The distance to `nearest_core`."""

    def __init__(self, solution: Solution, point: int, provisional: bool) -> None:
        """`provisional` says that the algorithm calls a point noise as soon as it visits it."""
        self._provisional = provisional
        self._solution, core = solution, solution.structure.core
        near = solution.space.neighbours(point)
        self.point, self.label = point, int(solution.labels[point])
        self.role = ROLES[solution.codes[point]]
        self.count = solution.space.counts[point].item()
        self.neighbours = near[near != point].tolist()
        self.candidates = np.unique(solution.labels[near[core[near]]]).tolist()
        self.chain = self._chain_from_seed()
        self.nearest_core, self.core_distance = self._nearest_core()

    def _chain_from_seed(self) -> list[int]:
        solution, order = self._solution, self._solution.order
        if self.label < 0:
            return []
        seed = int(
            order[(solution.structure.core & (solution.labels == self.label))[order].argmax()]
        )
        if self.role == "core" or solution.border == "first":
            return chain(solution, seed, self.point)
        points, cores = solution.attachments
        return [*chain(solution, seed, cores[points == self.point].item()), self.point]

    def _nearest_core(self) -> tuple[int | None, float | None]:
        cores = np.flatnonzero(self._solution.structure.core)
        distances = self._solution.space.distances(np.array([self.point]), cores)
        if self.role == "core" or not np.isfinite(distances).any():
            return None, None
        return int(cores[distances.argmin()]), float(distances.min())

    def blocks(self) -> Iterator[str]:
        solution, least = self._solution, self._solution.min_samples
        name = solution.points.name(self.point)
        role = "noise" if self.label < 0 else f"a {self.role} point of cluster {self.label}"
        yield f"{name if solution.points.names else f'Point {name}'} is {role}."
        weighed = solution.points.weights is not None
        amount = (
            f"a weight of {weight_text(self.count, least)}"
            if weighed
            else counted(int(self.count), "point")
        )
        verdict = "at least" if self.role == "core" else "under"
        yield (
            f"It has {amount} within eps = {full_text(solution.space.eps)}, itself included: "
            f"{verdict} min_samples = {least}."
        )
        yield f"Neighbours: {some_points(solution.points, self.neighbours) or 'none'}."
        yield from self._noise_blocks() if self.label < 0 else self._member_blocks()

    def _member_blocks(self) -> Iterator[str]:
        if len(self.chain) == 1:
            yield "It is the seed: the first core of its cluster in this order."
        else:
            yield f"Chain of cores from the cluster's seed: {_arrows(self._solution, self.chain)}."
        if self._was_noise():
            yield "The scan met it before its cluster opened, so at first it was marked as noise."
        if len(self.candidates) > 1:
            clusters = ", ".join(map(str, self.candidates))
            yield f"It is contested: clusters {clusters} reach it, and {self._deciding_reason()}."

    def _was_noise(self) -> bool:
        order = self._solution.order
        early = (order == self.point).argmax() < (order == self.chain[0]).argmax()
        return bool(early) and self._provisional

    def _deciding_reason(self) -> str:
        if self._solution.border == "first":
            return f"cluster {self.label} started first; another order can change that"
        if self._solution.structure.is_tied(self.point):
            return "their nearest cores tie; the one with the lower coordinates wins"
        return f"cluster {self.label} has the nearest core"

    def _noise_blocks(self) -> Iterator[str]:
        solution = self._solution
        if self.candidates:
            yield "A core reaches it, but --border none leaves border points as noise."
        elif self.nearest_core is None or self.core_distance is None:
            yield (
                "No core is in reach."
                if solution.structure.core.any()
                else "There is no core at all."
            )
        else:
            yield (
                f"The nearest core, {solution.points.name(self.nearest_core)}, is "
                f"{_distance(solution, self.core_distance)} away: "
                f"{rounded_up(self.core_distance - solution.space.eps):g} too far."
            )
        needed = core_distances(solution.space, solution.min_samples, np.array([self.point]))[0]
        if np.isfinite(needed):
            yield f"It would be a core itself from eps = {rounded_up(needed, 4):g}."


class Relation(Report):
    """The report of `why(a, b)`: whether two points are density-reachable or connected."""

    a: int
    """The first point's row."""
    b: int
    """The second point's row."""
    distance: float
    """How far apart they are."""
    forward: str
    """How `b` is reached from `a`: "directly density-reachable", "density-reachable" or "none"."""
    backward: str
    """How `a` is reached from `b`, in the same words."""
    chain: list[int]
    """The rows of a chain that links the two. It is empty if there is none."""
    relation: str
    """`forward` or else `backward` if either holds, and otherwise "density-connected" or "none"."""

    def __init__(self, solution: Solution, a: int, b: int) -> None:
        self._solution, self.a, self.b = solution, a, b
        self.distance = float(solution.space.distances(np.array([a]), np.array([b]))[0])
        there, back = chain(solution, a, b), chain(solution, b, a)
        self.forward, self.backward = _reachability(there), _reachability(back)
        self.chain = there or back or self._through_a_core()
        connected = "density-connected" if self.chain else "none"
        self.relation = _reachability(there or back) if there or back else connected

    def _through_a_core(self) -> list[int]:
        structure, near = self._solution.structure, self._solution.space.neighbours(self.a)
        cores = near[structure.core[near]]
        _, one_a_group = np.unique(structure.group[cores], return_index=True)
        for core in cores[one_a_group].tolist():
            if links := chain(self._solution, core, self.b):
                return [self.a, *links]
        return []

    def blocks(self) -> Iterator[str]:
        solution = self._solution
        a, b = solution.points.name(self.a), solution.points.name(self.b)
        if self.a == self.b:
            yield f"Both are the same point, {a}."
            yield self._one_way(self.a, self.a, self.forward)
            yield f"It is {'' if self.chain else 'not '}density-connected to itself."
            return
        apart = _distance(solution, self.distance)
        yield f"{a} and {b} are {apart} apart; eps is {full_text(solution.space.eps)}."
        yield self._one_way(self.a, self.b, self.forward)
        yield self._one_way(self.b, self.a, self.backward)
        if self.relation == "none":
            yield "They are not density-connected: no core reaches both."
        elif self.relation == "density-connected":
            yield f"They are density-connected: {a} <- {_arrows(solution, self.chain[1:])}."
        else:
            yield f"So they are density-connected. Chain: {_arrows(solution, self.chain)}."

    def _one_way(self, start: int, end: int, how: str) -> str:
        source, target = self._solution.points.name(start), self._solution.points.name(end)
        if how != "none":
            return f"{target} is {how} from {source}."
        reason = "" if self._solution.structure.core[start] else ", which is no core"
        return f"{target} is not density-reachable from {source}{reason}."


def _reachability(links: list[int]) -> str:
    if not links:
        return "none"
    return "directly density-reachable" if len(links) <= 2 else "density-reachable"

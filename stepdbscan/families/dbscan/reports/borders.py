"""What depends on the visiting order: contested points, their odds, and the possible results."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from stepdbscan.analysis.digits import percent, weight_text
from stepdbscan.analysis.report import SHOWN, Grid, Report, counted, some, some_points
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.ties import deciding_ties
from stepdbscan.families.dbscan.reports.outcomes import EXACT_CLUSTERS, count_outcomes
from stepdbscan.space.neighbours import TIE

MOST_OUTCOMES = 10**4000
"""Python will not print or parse a much longer integer."""
GRAVEST = 5
"""The rows in each table of a report that has too many contested points to list."""
CURE = "For the same labels in every order, use --border nearest --numbering stable."


@dataclass(frozen=True, slots=True)
class Contested:
    """A border point within eps of the cores of several clusters. `Borders` lists them."""

    point: int
    """Its row."""
    winner: int
    """The cluster that it joined in this run, or -1 if border points are left as noise."""
    odds: dict[int, float]
    """Each candidate cluster's chance under a uniformly random row order."""
    flip_order: list[int]
    """An `order` that gives the point to another cluster; empty if none does."""

    @property
    def chance_to_move(self) -> float:
        """The chance that a random row order gives it to another cluster than this run did."""
        return sum(chance for label, chance in self.odds.items() if label != self.winner)


@dataclass(frozen=True, slots=True)
class ClusterSize:
    """How much a cluster's size can depend on the row order. `Borders` lists them."""

    label: int
    """The cluster's number."""
    size: int
    """How many points it has in this run."""
    min_size: int
    """Its size in the order that gives it the fewest points."""
    max_size: int
    """Its size in the order that gives it the most points."""


class Borders(Report):
    """The report of `borders()`: all that the row order can change in DBSCAN's result."""

    contested: list[Contested]
    """The border points that several clusters reach, in row order."""
    clusters: list[ClusterSize]
    """The size of each cluster and its range, indexed by the cluster's number."""
    outcomes: int
    """How many different results there are over all row orders."""
    outcomes_exact: bool
    """False if `outcomes` is only a lower bound."""
    ties: list[tuple[int, int]]
    """The pairs of rows that are exactly eps apart, where that decides a label."""

    def __init__(self, solution: Solution, claims: Callable[[], Iterator[tuple[int, int]]]) -> None:
        """`claims` gives each border point with the core that took it."""
        self._solution, self._claims = solution, claims
        self._by_order = solution.border == "first"
        points, cores = solution.structure.contests
        self.contested = list(self._contested(points, cores))
        self.clusters = self._sizes(points, cores)
        contests = [frozenset(each.odds) for each in self.contested] if self._by_order else []
        outcomes, exact = count_outcomes(contests)
        self.outcomes = min(outcomes, MOST_OUTCOMES)
        self.outcomes_exact = exact and outcomes <= MOST_OUTCOMES
        self.ties = deciding_ties(solution)

    def _contested(self, points: Ints, cores: Ints) -> Iterator[Contested]:
        labels = self._solution.labels
        strength = np.bincount(labels[self._solution.structure.core]).tolist()
        rows = zip(
            *(a.tolist() for a in (points, labels[points], labels[cores], cores)), strict=True
        )
        for (point, winner), claims in groupby(rows, key=lambda row: row[:2]):
            core_of = dict(sorted(claim[2:] for claim in claims))
            if self._by_order:
                total = sum(strength[label] for label in core_of)
                odds = {label: strength[label] / total for label in core_of}
                flip = [core for label, core in core_of.items() if label != winner][:1]
            else:
                odds, flip = {label: float(label == winner) for label in core_of}, []
            yield Contested(point, winner, odds, flip)

    def _sizes(self, points: Ints, cores: Ints) -> list[ClusterSize]:
        labels, sizes = self._solution.labels, self._solution.sizes
        least = most = sizes
        if self._by_order:
            least = sizes - np.bincount(labels[np.unique(points)], minlength=len(sizes))
            most = least + np.bincount(labels[cores], minlength=len(sizes))
        return list(
            map(ClusterSize, range(len(sizes)), sizes.tolist(), least.tolist(), most.tolist())
        )

    @cached_property
    def _weights(self) -> Floats | Ints:
        """Each cluster's weight, which is its size unless the points have weights."""
        labels, weights = self._solution.labels, self._solution.points.weights
        return np.bincount(labels[labels >= 0], None if weights is None else weights[labels >= 0])

    @cached_property
    def taken(self) -> dict[int, dict[int, list[int]]]:
        """For each cluster under min_samples: which clusters took which of its points."""
        solution = self._solution
        small = (self._weights < solution.min_samples * (1 - TIE)).tolist()
        taken: dict[int, dict[int, list[int]]] = {}
        for each in self.contested:
            for label in each.odds:
                if small[label] and label != each.winner >= 0:
                    taken.setdefault(label, {}).setdefault(each.winner, []).append(each.point)
        return dict(sorted(taken.items()))

    @cached_property
    def gravest(self) -> list[Contested]:
        """The contested points, with those that a shuffle is likeliest to move first."""
        return sorted(self.contested, key=lambda each: -each.chance_to_move)

    def examples(self, count: int) -> list[Contested]:
        """The gravest points to show. Each set of rivals has a turn before any has a second."""
        seen: Counter[frozenset[int]] = Counter()

        def turn(each: Contested) -> int:
            seen[rivals := frozenset(each.odds)] += 1
            return seen[rivals]

        return sorted(self.gravest, key=turn)[:count]

    def winning_cores(self, points: Sequence[int]) -> dict[int, int]:
        """The core through which each point was taken in this order.

        Only where the winner has several cores in reach does this need the order of growth.
        """
        solution = self._solution
        border, cores = solution.structure.touching
        wins = np.isin(border, points) & (solution.labels[border] == solution.labels[cores])
        found = dict(zip(border[wins].tolist(), cores[wins].tolist(), strict=True))
        open_points = set(np.flatnonzero(np.bincount(border[wins]) > 1).tolist())
        claims = self._claims() if open_points else iter(())
        while open_points:
            point, core = next(claims)
            if point in open_points:
                open_points.remove(point)
                found[point] = core
        return found

    def to_dict(self) -> dict[str, Any]:
        cores = self.winning_cores([each.point for each in self.contested])
        return {
            "contested": [
                {
                    "point": each.point,
                    "name": self._solution.points.name(each.point),
                    "winner": each.winner,
                    "core": cores.get(each.point),
                    "odds": {str(label): chance for label, chance in each.odds.items()},
                    "flip_order": each.flip_order,
                }
                for each in self.contested
            ],
            "outcomes": self.outcomes,
            "outcomes_exact": self.outcomes_exact,
            "clusters": [self._cluster_dict(each) for each in self.clusters],
            "ties": [list(pair) for pair in self.ties],
        }

    def _cluster_dict(self, cluster: ClusterSize) -> dict[str, Any]:
        takers = self.taken.get(cluster.label, {})
        return {**asdict(cluster), "taken_by": {str(by): points for by, points in takers.items()}}

    def blocks(self) -> Iterator[str | Grid]:
        if not self.contested:
            yield "No point is contested: every row order gives the same clusters."
        elif not self._by_order:
            names = some_points(self._solution.points, [each.point for each in self.contested])
            rule = self._solution.border
            yield f"With --border {rule}, every row order gives the same clusters."
            yield f"Within eps of several clusters, and settled by that rule: {names}."
        elif len(self.contested) > SHOWN:
            yield from self._summary_blocks()
        else:
            yield from self._contest_blocks()
        yield from self._small_cluster_blocks()
        if self.ties:
            name = self._solution.points.name
            pairs = some([f"({name(a)}, {name(b)})" for a, b in self.ties[:SHOWN]], len(self.ties))
            yield f"At distance eps to within rounding, where other programs may disagree: {pairs}."

    def _contest_blocks(self) -> Iterator[str | Grid]:
        count = counted(len(self.contested), "contested point")
        yield f"{count}; {self._outcome_words()} over all row orders."
        yield self._contest_grid(self.contested)
        yield from self._size_blocks(SHOWN)
        yield CURE

    def _summary_blocks(self) -> Iterator[str | Grid]:
        """For more points than a table shows: how much is at stake, the cure, and the gravest."""
        count, size = len(self.contested), len(self._solution.points.present)
        moved = sum(each.chance_to_move for each in self.contested)
        average = f"{moved:,.0f}" if moved >= 10 else f"{moved:.2g}"
        yield (
            f"{counted(count, 'contested point')} among {size:,} ({percent(count / size)}); "
            f"a shuffle of the rows moves {average} of them on average."
        )
        yield f"There are {self._outcome_words()} over all row orders."
        yield CURE
        yield "The likeliest to move:"
        yield self._contest_grid(self.gravest[:GRAVEST])
        most = percent(self.gravest[GRAVEST].chance_to_move)
        yield f"The other {count - GRAVEST:,} have a chance of {most} or less; --json has all."
        yield from self._size_blocks(GRAVEST)

    def _contest_grid(self, shown: Sequence[Contested]) -> Grid:
        cores = self.winning_cores([each.point for each in shown])
        header = ("point", "won by", "through core", "odds in a random order", "to flip it")
        return Grid(header, [self._contest_row(each, cores[each.point]) for each in shown])

    def _size_blocks(self, most: int) -> Iterator[str | Grid]:
        """If not all fit, those that can lose the largest share of their points come first."""
        varying = [each for each in self.clusters if each.min_size < each.max_size]
        if len(varying) > most:
            varying.sort(key=lambda each: each.min_size / each.max_size)
            yield (
                f"The sizes of {len(varying):,} of the {len(self.clusters):,} clusters depend on "
                "the order. These vary most for their size:"
            )
        else:
            yield "Cluster sizes that depend on the order:"
        rows = [[str(value) for value in asdict(each).values()] for each in varying[:most]]
        yield Grid(("cluster", "size", "smallest", "largest"), rows)

    def _contest_row(self, contested: Contested, core: int) -> list[str]:
        name = self._solution.points.name
        odds = ", ".join(f"cluster {label}: {percent(p)}" for label, p in contested.odds.items())
        flip = order_argument(self._solution, contested.flip_order)
        return [name(contested.point), f"cluster {contested.winner}", name(core), odds, flip]

    def _outcome_words(self) -> str:
        huge = self.outcomes > 10**15
        number = f"10^{len(str(self.outcomes - 1)) - 1}" if huge else f"{self.outcomes:,}"
        if self.outcomes_exact:
            return f"{'over ' * huge}{number} different results"
        return (
            f"at least {number} different results "
            f"(a lower bound: knots of over {EXACT_CLUSTERS} rivals are not counted exactly)"
        )

    def _small_cluster_blocks(self) -> Iterator[str]:
        points, least = self._solution.points, self._solution.min_samples
        for label, takers in list(self.taken.items())[:3]:
            thefts = (
                f"cluster {by} took {some_points(points, lost)}" for by, lost in takers.items()
            )
            size = counted(self.clusters[label].size, "point")
            if points.weights is not None:
                size = f"a weight of {weight_text(float(self._weights[label]), least)}"
            yield f"Cluster {label} has {size}, under min_samples = {least}: {'; '.join(thefts)}."
        if (more := len(self.taken) - 3) > 0:
            verb = "is" if more == 1 else "are"
            yield f"{more:,} more {verb} under min_samples for the same reason."


def order_argument(solution: Solution, rows: Sequence[int]) -> str:
    """`--order` with these points, as it must be typed."""
    typed = ",".join(map(solution.points.typed, rows))
    return f"--order{'=' if typed.startswith('-') else ' '}{shlex.quote(typed)}"

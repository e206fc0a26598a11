"""The usual bugs, and the search for those that give a program's labels.

`variant.Rules` spells out each decision that DBSCAN makes, and a bug is a change to one of those
rules. To test for a bug, `Suspect` runs DBSCAN with the changed rule and compares the result with
the program's labels. Callers try single bugs first, then pairs and then triples, and report the
smallest sets that match.

A match shows that the bug would give these labels, and not that the program has it. On a few points
many bugs give the same labels, so `BUGS` is in order of likelihood.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.data.arrays import Ints
from stepdbscan.data.points import Points
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.facts.structure import Structure
from stepdbscan.families.dbscan.reports.glimpse import Glimpse, telling_rows
from stepdbscan.families.dbscan.reports.variant import Rules, Variant
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.progress import counted
from stepdbscan.space.index import build_index
from stepdbscan.space.neighbours import TIE, Neighbourhoods

SEARCHED = {2: range(5_001), 3: range(20, 301)}
"""For two and for three bugs at once, the numbers of points on which they are tried. More points
take too long, and on very few, three bugs can explain anything. Past the first range, no other
visiting order is tried either."""


class Bug(NamedTuple):
    """One entry of `BUGS`: what to tell the user, and how to reproduce the mistake."""

    explanation: str
    forms: Sequence[Mapping[str, Any]]
    """The ways in which programs make this mistake, each as changes to the fields of `Rules`."""


BUGS = {
    "strict-eps": Bug(
        "it tests distance < eps, and the radius is inclusive", [{"slack": -TIE}, {"slack": -3e-16}]
    ),
    "noise-not-reclaimed": Bug(
        "a point once called noise stays noise when a core reaches it", [{"reclaims": False}]
    ),
    "borders-dropped": Bug(
        "only cores are labelled, as with --border none", [{"keeps_borders": False}]
    ),
    "self-not-counted": Bug(
        "a core needs one point too many: count the point itself, and test >= min_samples",
        [{"more": 1}],
    ),
    "squared-distance": Bug(
        "a squared distance is compared with eps; take its root, or square eps", [{"power": 0.5}]
    ),
    "stopped-growing": Bug(
        "only the seed's neighbours join; each core among them must add its own",
        [{"grows": "seed"}, {"grows": "seed", "seeds_again": True}, {"grows": "neighbours"}],
    ),
    "grew-through-border": Bug(
        "clusters grow from points that are not cores",
        [{"grows": "all"}, {"grows": "new"}, {"grows": "border"}],
    ),
    "self-counted-twice": Bug(
        "a core needs one point too few: the point itself counts once", [{"more": -1}]
    ),
    "seed-unlabelled": Bug(
        "the point that starts a cluster does not get its label",
        [{"labels_seed": "never"}, {"labels_seed": "reached"}],
    ),
    "noise-as-clusters": Bug("each noise point is made a cluster of one", [{"noise": "alone"}]),
    "border-stolen": Bug(
        "a later cluster overwrites the labels that an earlier one gave", [{"steals": True}]
    ),
    "noise-as-first-cluster": Bug(
        "noise and the first cluster have the same label", [{"noise": "first"}]
    ),
    "noise-joins-nearest": Bug(
        "a point joins its nearest core, however far off that is", [{"noise": "nearest"}]
    ),
    "border-reset": Bug(
        "the scan calls a border point noise after it has joined a cluster",
        [{"skips_labelled": False}],
    ),
    "one-label": Bug("the cluster's number never goes up", [{"advances": False}]),
    "count-two-short": Bug(
        "a core needs two points too many: count the point itself, and test >= min_samples",
        [{"more": 2}],
    ),
    "squared-eps": Bug("a plain distance is compared with eps squared", [{"power": 2}]),
    "manhattan-distance": Bug(
        "differences are added up, where their squares should be", [{"metric": "manhattan"}]
    ),
    "first-column-only": Bug("the distance leaves out all other columns", [{"metric": "first"}]),
}
"""Each bug by the name that a report gives as its cause, the likeliest first."""
LEAVE_UNLABELLED = frozenset({"borders-dropped", "stopped-growing", "seed-unlabelled"})
"""The bugs that can leave a point with the label it started with, which may differ from noise."""
EXPLANATIONS = {
    **{name: bug.explanation for name, bug in BUGS.items()},
    "unknown": "no usual bug gives these; check the row order, eps, min_samples and metric",
}


def sets_of(size: int) -> Iterator[tuple[str, ...]]:
    """Each set of `size` bugs that can occur together, because they change different rules."""
    for names in combinations(BUGS, size):
        rules = [next(iter(BUGS[name].forms[0])) for name in names]
        if len(set(rules)) == size:
            yield names


class Suspect:
    """The labels from one run of a program. `check` and `grade` try bugs against them."""

    def __init__(self, theirs: Ints, solution: Solution) -> None:
        """`theirs` must number the clusters in the order in which the program opened them."""
        self.theirs, self.solution = theirs, solution
        self._small = len(theirs) in SEARCHED[2]
        self._space, self._variant = cache(self._make_space), cache(self._make_variant)
        self._glimpse, self._rows = (
            cache(self._make_glimpse),
            telling_rows(theirs, solution.structure),
        )

    def causes(self, size: int) -> list[tuple[str, ...]]:
        """Each set of so many bugs that gives their labels."""
        searched = size == 1 or len(self.theirs) in SEARCHED[size]
        tried = counted(sets_of(size), "causes", " tried")
        return list(filter(self.has, tried)) if searched else []

    def has(self, names: Sequence[str]) -> bool:
        """Whether DBSCAN with all these bugs, in any of their forms, gives their labels."""
        for forms in product(*(BUGS[name].forms for name in names)):
            rules = Rules(**{rule: value for form in forms for rule, value in form.items()})
            if variant := self._worth_running(rules):
                for order in self._orders(variant, rules):
                    ours = variant.labels(rules, order, self.theirs)
                    if ours is not None and self._agrees(ours, variant, rules):
                        return True
        return False

    def _worth_running(self, rules: Rules) -> Variant | None:
        """The cores under these rules, unless one of three tests, the quickest first, fails."""
        noise, least = self.theirs < 0, max(self.solution.min_samples + rules.more, 1)
        if not rules.may_leave(noise):
            return None
        if not (
            (glimpse := self._glimpse(rules.power, rules.metric)) and glimpse.allows(least, rules)
        ):
            return None
        variant = self._variant(rules.power, rules.slack, rules.metric, least)
        return variant if variant and variant.may_leave(noise, rules) else None

    def _make_space(self, power: float, slack: float, metric: str | None) -> Neighbourhoods | None:
        space, options = self.solution.space, self.solution.options
        if (power != 1 or metric) and options.metric != "euclidean":
            return None
        if (power, slack, metric) == (1, TIE, None):
            return space
        points, index = space.points, space.index
        if metric == "first":
            index = build_index(Points(points.coords[points.present, :1]), options)
        elif metric:
            index = build_index(points, replace(options, metric=metric))
        return Neighbourhoods(points, index, space.eps**power, slack)

    def _make_glimpse(self, power: float, metric: str | None) -> Glimpse | None:
        with suppress(InputError, OverflowError):
            if (space := self._space(power, TIE, metric)) is not None:
                return Glimpse(self.theirs, self._rows, space)
        return None

    def _make_variant(
        self, power: float, slack: float, metric: str | None, least: int
    ) -> Variant | None:
        space = self._space(power, slack, metric)
        assert space is not None
        # Some radii make everyone neighbours, which is refused.
        with suppress(InputError):
            if self._small or (power, metric) == (1, None) or space.pairs is not None:
                return Variant(Structure(space, least))
        return None

    def _orders(self, variant: Variant, rules: Rules) -> Iterator[Ints]:
        """The visiting orders to try.

        Some bugs make the result depend on which core starts a cluster, and a program that takes
        its seeds from a set has an order of its own. For those, two more orders are tried.
        """
        yield (order := self.solution.order)
        if self._small and (rules.grows != "cores" or rules.labels_seed != "always"):
            yield order[::-1]
            seeds = np.array(list(self._seeds(variant, rules)), dtype=np.intp)
            if rules.reclaims and len(seeds):
                yield np.r_[seeds, order[~np.isin(order, seeds)]]

    def _seeds(self, variant: Variant, rules: Rules) -> Iterator[int]:
        """For each of their clusters, a core that may have started it."""
        theirs, cores = self.theirs, np.flatnonzero(variant.core)
        if rules.labels_seed != "always":
            yield from cores[theirs[cores] < 0].tolist()
            return
        for label in np.unique(theirs[cores][theirs[cores] >= 0]):
            members = theirs == label
            own = cores[members[cores]][:50].tolist()
            yield max(own, key=lambda core: members[variant.space.neighbours(core)].sum())

    def _agrees(self, ours: Ints, variant: Variant, rules: Rules) -> bool:
        """Whether the labels match, apart from numbering and from legal choices of border."""
        theirs = self.theirs
        if ((theirs < 0) != (ours < 0)).any():
            return False
        if (match_labels(theirs, ours, ours >= 0) == ours).all():
            return True
        if rules.grows != "cores" or rules.noise not in ("noise", "alone"):
            return False
        points, cores = variant.structure.touching
        points, cores = (side[ours[points] < len(ours)] for side in (points, cores))
        differs = match_labels(theirs, ours, ~np.isin(np.arange(len(ours)), points)) != ours
        differs[points[theirs[points] == theirs[cores]]] = False
        return not differs.any()

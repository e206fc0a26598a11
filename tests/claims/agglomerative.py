"""Checkers for what is said of hierarchical clustering."""

from itertools import combinations

import numpy as np

from claims.claims import checks, claims_nothing
from claims.relatives import (
    at_most,
    closes_a_cluster_of_that_size,
    equal,
    family,
    gives_the_clusters,
    only_the_method_differs,
    sizes,
    steering,
)
from stepdbscan.families.agglomerative.events import GroupsJoined

LINKAGES = "single", "complete", "average", "ward"

claims_nothing("joining_axis", "joining_opening")


def linkage_of(truth):
    return truth.options["linkage"] if family(truth) == "agglomerative" else None


def gap_between(truth, a, b):
    if linkage_of(truth) == "ward":
        apart = np.linalg.norm(truth.points[a].mean(axis=0) - truth.points[b].mean(axis=0))
        return apart * np.sqrt(2 * len(a) * len(b) / (len(a) + len(b)))
    measure = {"single": np.min, "complete": np.max, "average": np.mean}[linkage_of(truth)]
    return measure(truth.distances[np.ix_(a, b)])


def joins_of(truth):
    """Each join's event, its two groups, and all the groups that there were before it."""
    groups = [[point] for point in range(truth.size)]
    for event in truth.events:
        if isinstance(event, GroupsJoined):
            a, b = (next(g for g in groups if end in g) for end in (event.point, event.other))
            yield event, a, b, groups
            groups = [g for g in groups if g not in (a, b)] + [a + b]


def heights_of(truth):
    return np.array([gap_between(truth, a, b) for _, a, b, _ in joins_of(truth)])


def is_the_least(truth, a, b, groups):
    least = min(gap_between(truth, *pair) for pair in combinations(groups, 2))
    return equal(gap_between(truth, a, b), least)


def told_joins(claim):
    """The joins under the line that are of the nearest groups, and have the gap that it shows."""
    truth, playing = claim.truth, claim.events(GroupsJoined)
    cut = steering(truth).get("eps", np.inf)
    for event, a, b, groups in joins_of(truth):
        if event in playing and claim.shows("gap", gap := gap_between(truth, a, b), 3):
            same_side = at_most(claim.number("gap"), cut) == at_most(gap, cut)
            if same_side and is_the_least(truth, a, b, groups):
                yield a, b


@checks(*(f"{kind}_{name}" for kind in ("linkage", "gap") for name in LINKAGES))
def _(claim):
    return claim.key.split("_")[1] in map(linkage_of, claim.truths)


@checks("joining_points")
def _(claim):
    named = {claim.point(), claim.point("other")}
    return any({*a, *b} == named for a, b in told_joins(claim))


@checks("joining_groups")
def _(claim):
    told = sorted([claim.number("a"), claim.number("b")])
    return any(sorted([len(a), len(b)]) == told for a, b in told_joins(claim))


@checks("joining_chain")
def _(claim):
    spans = [claim.truth.distances[p, q] for a, b in told_joins(claim) for p in a for q in b]
    far = linkage_of(claim.truth) == "single" and claim.number("span") > 2 * claim.number("gap")
    return far and any(claim.shows("span", span, 3) for span in spans)


@checks("joining_all")
def _(claim):
    truth = claim.truth
    return all(equal(event.gap, gap_between(truth, a, b)) for event, a, b, _ in joins_of(truth))


@checks("joining_cut", "joining_cut_one")
def _(claim):
    truth, height = claim.truth, claim.number("height")
    crossed = truth.size - at_most(heights_of(truth), height).sum()
    return claim.number() == crossed == len(sizes(truth)) and gives_the_clusters(truth, height)


@checks("joining_cut_tied")
def _(claim):
    """The last join that stays is as high as the first that is undone. No cut lies under 0."""
    count, heights = len(sizes(claim.truth)), np.r_[0, heights_of(claim.truth)]
    stays, undone = heights[claim.truth.size - count :][:2]
    return claim.number() == count and equal(stays, undone) and claim.shows("height", stays, 3)


@checks("joining_branch", "joining_branch_one")
def _(claim):
    return closes_a_cluster_of_that_size(claim)


@checks("joining_labelling")
def _(claim):
    truth = claim.truth
    branches = [{point} for point in range(truth.size)]
    branches += [{*a, *b} for _, a, b, _ in joins_of(truth)]
    return all(set(np.flatnonzero(truth.labels == each)) in branches for each in truth.labels)


@checks("joining_result", "joining_result_one")
def _(claim):
    return claim.truth.labels.min() >= 0 and claim.number() == len(sizes(claim.truth))


@checks("compare_joining")
def _(claim):
    return any(map(linkage_of, claim.truths))


@checks("cause_single", "cause_compact")
def _(claim):
    """The two runs must be cut alike, and the other must not do the same as this one."""
    ours, theirs = claim.truth, claim.truths[0]
    if not (steering(ours).keys() & steering(theirs) and only_the_method_differs(claim)):
        return False
    if claim.key == "cause_single":
        return linkage_of(ours) == "single" != linkage_of(theirs)
    compact = LINKAGES[1:]
    return (
        linkage_of(ours) in compact
        and linkage_of(theirs) not in compact
        and family(theirs) != "kmeans"
    )

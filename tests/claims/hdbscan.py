"""Checkers for what is said of HDBSCAN."""

from functools import lru_cache

import numpy as np
from scipy.sparse.csgraph import connected_components

from claims.claims import checks, claims_nothing
from claims.relatives import (
    DBSCAN,
    at_most,
    closes_a_cluster_of_that_size,
    core_distances,
    equal,
    family,
    only_the_method_differs,
    sizes,
)
from stepdbscan.families.hdbscan.events import BranchWeighed, EdgeAdded, EdgesCut, PointFell

claims_nothing("hdbscan_axis", "hdbscan_width", "hdbscan_rings")
claims_nothing("hdbscan_opening", "hdbscan_weight", "hdbscan_cutting")


def least_of(truth):
    return truth.options["min_cluster_size"]


def weights_of(truth):
    cores = core_distances(truth)
    return np.maximum(truth.distances, np.maximum.outer(cores, cores))


def pieces_of(points, linked):
    count, groups = connected_components(linked[np.ix_(points, points)])
    return [points[groups == group] for group in range(count)]


class Branch:
    """A group, followed down through every weight of the complete graph."""

    def __init__(self, weights, least, points, birth):
        self.points, self.cuts, self.children, self.stability = set(points), [], [], 0
        for level in np.unique(weights[np.ix_(points, points)])[::-1]:
            pieces = pieces_of(points, ~at_most(level, weights))
            if len(pieces) == 1:
                continue
            large = [piece for piece in pieces if len(piece) >= least]
            self.cuts.append((level, [piece for piece in pieces if len(piece) < least], large))
            leaving = len(points) - (len(large[0]) if len(large) == 1 else 0)
            self.stability += leaving * (1 / level - 1 / birth) if level else np.inf
            if len(large) != 1:
                self.children = [Branch(weights, least, piece, level) for piece in large]
                break
            (points,) = large
        self.rival = sum(max(child.stability, child.rival) for child in self.children)

    def below(self):
        return [each for child in self.children for each in (child, *child.below())]

    def chosen(self):
        kept = ([c] if at_most(c.rival, c.stability) else c.chosen() for c in self.children)
        return [branch for each in kept for branch in each]


@lru_cache(4)
def root_of(truth):
    return Branch(weights_of(truth), least_of(truth), np.arange(truth.size), np.inf)


def cuts_at(claim):
    """The small and the large pieces of each cut at the level that the line shows."""
    root = root_of(claim.truth)
    cuts = [cut for branch in (root, *root.below()) for cut in branch.cuts]
    return [(small, large) for level, small, large in cuts if claim.shows("level", level, 3)]


def labels_are_the_chosen(truth):
    clusters = {frozenset(np.flatnonzero(truth.labels == n)) for n in range(len(sizes(truth)))}
    return clusters == {frozenset(branch.points) for branch in root_of(truth).chosen()}


@checks("min_cluster_size")
def _(claim):
    runs = [truth for truth in claim.truths if family(truth) == "hdbscan"]
    return any(claim.number() == least_of(t) <= min(sizes(t), default=np.inf) for t in runs)


@checks("hdbscan_measuring", "hdbscan_measuring_one")
def _(claim):
    return (claim.truth.min_samples == 1) == claim.key.endswith("_one")


@checks("hdbscan_core")
def _(claim):
    distance = core_distances(claim.truth)[claim.moment.ball.point]
    return claim.number() == claim.truth.min_samples and claim.shows("distance", distance, 3)


@checks("hdbscan_edge")
def _(claim):
    edges = [event for event in claim.events(EdgeAdded) if event.point == claim.point()]
    weights = weights_of(claim.truth)
    return any(claim.shows("weight", weights[edge.source, edge.point], 3) for edge in edges)


@checks("hdbscan_spanning")
def _(claim):
    weights = weights_of(claim.truth)
    edges = [event for event in claim.truth.events if isinstance(event, EdgeAdded)]
    inside = np.arange(claim.truth.size) == edges[0].source
    for edge in edges:
        if not equal(weights[edge.source, edge.point], weights[np.ix_(inside, ~inside)].min()):
            return False
        inside[edge.point] = True
    return True


@checks("hdbscan_shed", "hdbscan_shed_one", "hdbscan_shed_pieces")
def _(claim):
    few = claim.key == "hdbscan_shed_pieces" or claim.number() < least_of(claim.truth)
    return few and any(large and sum(map(len, s)) == claim.number() for s, large in cuts_at(claim))


@checks("hdbscan_ended")
def _(claim):
    return any(not large for _, large in cuts_at(claim))


@checks("hdbscan_severed")
def _(claim):
    return claim.events(EdgesCut) and cuts_at(claim)


@checks("hdbscan_falling")
def _(claim):
    return claim.number("least") == least_of(claim.truth) and claim.events(EdgesCut)


@checks("hdbscan_forked", "hdbscan_branches")
def _(claim):
    splits = any(len(large) == claim.number() > 1 for _, large in cuts_at(claim))
    return splits and claim.shows("least", least_of(claim.truth))


@checks("hdbscan_level")
def _(claim):
    cuts = [event for event in claim.truth.events[: claim.moment.k] if isinstance(event, EdgesCut)]
    return claim.shows("eps", cuts[-1].level, 3)


@checks("hdbscan_score", "hdbscan_together")
def _(claim):
    """The score is that of the branch which has just been weighed."""
    name = "stability" if claim.key == "hdbscan_score" else "rival"
    runs = zip(claim.truths, claim.frames[-1].moments, strict=True)
    tagged = [(truth, moment.k) for truth, moment in runs if any(tag.text for tag in moment.tags)]
    scores = [getattr(truth.events[k - 1], name) for truth, k in tagged]
    if claim.line.values[name] == "∞":
        return np.inf in scores
    return any(claim.shows(name, score, 3) for score in scores)


@checks("hdbscan_fell")
def _(claim):
    root = root_of(claim.truth)
    small = [p for branch in (root, *root.below()) for _, pieces, _ in branch.cuts for p in pieces]
    falls = any(event.point == claim.point() for event in claim.events(PointFell))
    return falls and any(claim.point() in piece for piece in small)


def verdict_on(branch):
    if not branch.children:
        return "leaf_pile" if branch.stability == np.inf else "leaf"
    if equal(branch.stability, branch.rival):
        return "tied"
    if branch.rival == np.inf:
        return "dropped_pile"
    return "kept" if branch.stability > branch.rival else "dropped"


@checks(
    *("hdbscan_leaf", "hdbscan_leaf_pile", "hdbscan_tied"),
    *("hdbscan_kept", "hdbscan_dropped", "hdbscan_dropped_pile"),
)
def _(claim):
    if claim.has("rival"):
        lead = claim.number("stability") - claim.number("rival")
        if not (lead > 0 if claim.key == "hdbscan_kept" else lead < 0):
            return False
    return any(
        claim.key == f"hdbscan_{verdict_on(branch)}"
        and claim.shows("stability", branch.stability, 3)
        and claim.shows("rival", branch.rival, 3)
        and np.isclose(event.stability, branch.stability)
        and event.kept == ("dropped" not in claim.key)
        for branch in root_of(claim.truth).below()
        for event in claim.events(BranchWeighed)
    )


@checks("hdbscan_weighing", "hdbscan_labelling", "hdbscan_outside")
def _(claim):
    return sizes(claim.truth) and labels_are_the_chosen(claim.truth)


@checks("hdbscan_cluster")
def _(claim):
    return closes_a_cluster_of_that_size(claim) and labels_are_the_chosen(claim.truth)


@checks("hdbscan_points")
def _(claim):
    return claim.number() in sizes(claim.truth)


@checks("hdbscan_none")
def _(claim):
    truth = claim.truth
    return claim.number() == least_of(truth) and not root_of(truth).children and not sizes(truth)


@checks("compare_hdbscan")
def _(claim):
    return "hdbscan" in map(family, claim.truths)


@checks("cause_stability")
def _(claim):
    against_dbscan = family(claim.truth) == "hdbscan" and family(claim.truths[0]) in DBSCAN
    return against_dbscan and sizes(claim.truth) and only_the_method_differs(claim)

"""Checkers for what is said of k-means."""

import numpy as np
from scipy.spatial.distance import cdist

from claims.claims import checks
from claims.relatives import (
    DBSCAN,
    at_most,
    equal,
    family,
    only_the_method_differs,
    same_input,
    sizes,
    steering,
)
from stepdbscan import CentreMoved, CentrePlaced, RoundStarted
from stepdbscan.engine.events import ClusterClosed, PointAssigned
from stepdbscan.families.kmeans import lloyd


def k_of(truth):
    return steering(truth).get("k") if family(truth) == "kmeans" else None


class Round:
    """A round's events, and what its centres imply."""

    def __init__(self, truth, number):
        starts = [at for at, e in enumerate(truth.events) if isinstance(e, RoundStarted)]
        start, stop = [*starts, len(truth.events)][number - 1 : number + 1]
        placed = [e for e in truth.events[:start] if isinstance(e, CentrePlaced | CentreMoved)]
        self.truth, self.number, self.events = truth, number, truth.events[start:stop]
        self.centres = np.array(list({e.cluster: e.position for e in placed}.values()))
        self.moved = {e.cluster: e.position for e in self.events if isinstance(e, CentreMoved)}
        self.gaps = cdist(truth.points, self.centres)
        self.before, self.after = (truth.run.state(k).labels for k in (start, stop))
        self.own_gaps = self.gaps[np.arange(truth.size), self.after]
        self.empty = sorted(set(range(len(self.centres))) - set(self.after.tolist()))

    @property
    def all_are_at_their_nearest(self):
        return at_most(self.own_gaps, self.gaps.min(axis=1)).all()

    def moves_to_mean(self, cluster, members):
        weights = self.truth.weights[members]
        mean = np.average(self.truth.points[members], 0, weights) if weights.any() else None
        return mean is not None and np.allclose(self.moved[cluster], mean)


def rounds(claim, *kinds):
    """The rounds in which events of these kinds play under the line, with those events."""
    truth, playing = claim.truth, {at for span in claim.spans() for at in range(*span)}
    starts = [at for at, event in enumerate(truth.events) if isinstance(event, RoundStarted)]
    found = {}
    for at in sorted(playing):
        if isinstance(truth.events[at], kinds):
            found.setdefault(int(np.searchsorted(starts, at, "right")), []).append(truth.events[at])
    return [(Round(truth, number), events) for number, events in found.items()]


def agrees_in_number(claim, k):
    return claim.key.endswith("_one") == (k == 1)


@checks("means_opening", "means_opening_one", "means_place", "means_place_one")
def _(claim):
    return claim.shows("k", k_of(claim.truth)) and agrees_in_number(claim, k_of(claim.truth))


@checks("means_repeat", "means_repeat_one")
def _(claim):
    return agrees_in_number(claim, max(filter(None, map(k_of, claim.truths))))


@checks("means_round")
def _(claim):
    return any(claim.shows("round", each.number) for each, _ in rounds(claim, RoundStarted))


@checks("means_point", "means_point_tied")
def _(claim):
    for each, _ in rounds(claim, PointAssigned):
        gaps = each.gaps[claim.point()]
        nearest = np.flatnonzero(at_most(gaps, gaps.min())).tolist()
        if claim.cluster() in nearest and each.after[claim.point()] == claim.cluster():
            tied = claim.key == "means_point_tied"
            if len(nearest) > 1 if tied else len(nearest) == 1:
                return True
    return False


@checks("means_assign", "means_assign_one")
def _(claim):
    each = Round(claim.truth, int(claim.number("round")))
    return each.all_are_at_their_nearest and claim.number() == (each.before != each.after).sum()


@checks("means_move", "means_move_one", "means_move_weighted")
def _(claim):
    if ("weighted" in claim.key) != claim.truth.weighted:
        return False
    return (claim.truth.weighted or agrees_in_number(claim, k_of(claim.truth))) and any(
        all(each.moves_to_mean(e.cluster, each.after == e.cluster) for e in moves)
        for each, moves in rounds(claim, CentreMoved)
    )


@checks("means_move_rest")
def _(claim):
    return any(
        each.empty and any(e.cluster not in each.empty for e in moves)
        for each, moves in rounds(claim, CentreMoved)
    )


@checks("means_weightless")
def _(claim):
    cluster = claim.cluster()
    return any(
        not claim.truth.weights[each.after == cluster].any()
        and np.array_equal(each.moved[cluster], each.centres[cluster])
        for each, _ in rounds(claim, CentreMoved)
    )


@checks("means_empty", "means_empty_next")
def _(claim):
    for each, _ in rounds(claim, CentreMoved):
        if claim.cluster() in each.empty:
            rank, goal = each.empty.index(claim.cluster()), each.moved[claim.cluster()]
            taken = np.isclose(claim.truth.points, goal).all(axis=1)
            far = np.sort(each.gaps.min(axis=1))[::-1][rank]
            if (rank > 0) == (claim.key == "means_empty_next") and taken.any():
                return equal(each.gaps.min(axis=1)[taken][0], far)
    return False


@checks("means_stop", "means_limit")
def _(claim):
    ((last, _),) = rounds(claim, ClusterClosed)
    settled = np.array_equal(last.before, last.after)
    if claim.key == "means_stop":
        return settled and last.all_are_at_their_nearest
    return not settled and claim.number("round") == last.number == lloyd.MOST_ROUNDS


@checks("means_result", "means_result_one")
def _(claim):
    return claim.truth.labels.min() >= 0 and claim.number() == len(sizes(claim.truth))


@checks("compare_means")
def _(claim):
    names = set(map(family, claim.truths))
    return "kmeans" in names and bool(names & set(DBSCAN))


@checks("k")
def _(claim):
    return any(steering(truth).get("k") == claim.number("k") for truth in claim.truths)


@checks("legend_centre")
def _(claim):
    return any(
        claim.number() == sum(isinstance(e, CentrePlaced) for e in truth.events[: moment.counted])
        for truth, moment in zip(claim.truths, claim.frames[-1].moments, strict=True)
    )


@checks("cause_centres")
def _(claim):
    return k_of(claim.truth) and not k_of(claim.truths[0]) and only_the_method_differs(claim)


@checks("cause_start", "cause_k")
def _(claim):
    a, b = claim.truth, claim.truths[0]
    if not (k_of(a) and k_of(b) and same_input(a, b)):
        return False
    if claim.key == "cause_k":
        return k_of(a) != k_of(b)
    return k_of(a) == k_of(b) and not np.array_equal(Round(a, 1).centres, Round(b, 1).centres)

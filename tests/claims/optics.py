"""Checkers for what is said of OPTICS."""

import numpy as np

from claims.claims import checks, claims_nothing
from claims.relatives import (
    at_most,
    closes_a_cluster_of_that_size,
    core_distances,
    equal,
    family,
    only_the_method_differs,
    sizes,
    steering,
)
from stepdbscan.families.optics.events import PointOrdered

claims_nothing("optics_axis", "optics_opening_bounded")
claims_nothing("optics_across", "optics_first", "optics_reach", "optics_fall", "optics_rise")
# Issued by no film, and kept so that users' files still open.
claims_nothing("optics_queue")


def order_of(truth):
    return [event.point for event in truth.events if isinstance(event, PointOrdered)]


def offers(truth):
    """The reachability of each column's point from each row's."""
    allowed = at_most(truth.distances, truth.options["max_eps"] or np.inf)
    return np.where(allowed, np.maximum(truth.distances, core_distances(truth)[:, None]), np.inf)


def queue_after(truth, count):
    """Each waiting point's reachability, once so many points have made their offers."""
    order = order_of(truth)
    best = offers(truth)[order[:count]].min(axis=0, initial=np.inf)
    return {point: best[point] for point in order[count:]}


def bars_of(truth):
    order, table = order_of(truth), offers(truth)
    return np.array([table[order[:at], p].min(initial=np.inf) for at, p in enumerate(order)])


def place_of(claim):
    """Of the point that a line names or, if it names none, that the arrow points to."""
    point = claim.point() if claim.has("point") else claim.moment.arrows[0].target
    return order_of(claim.truth).index(point)


def xi_of(truth):
    return None if "eps" in steering(truth) else truth.options["xi"] or 0.05


def places_of_clusters(truth):
    labels = truth.labels[order_of(truth)]
    return [np.flatnonzero(labels == cluster) for cluster in range(labels.max() + 1)]


def clusters_are_stretches(truth):
    return all(np.ptp(places) + 1 == len(places) for places in places_of_clusters(truth))


@checks("optics_opening")
def _(claim):
    return xi_of(claim.truth) and not claim.truth.options["max_eps"]


@checks("xi")
def _(claim):
    runs = [truth for truth in claim.truths if family(truth) == "optics" and xi_of(truth)]
    return any(claim.shows("xi", xi_of(truth)) for truth in runs)


@checks("optics_visit", "optics_visit_new", "optics_start")
def _(claim):
    waiting = queue_after(claim.truth, place_of(claim))
    least = min(waiting.values())
    return equal(waiting[claim.point()], least) and (least < np.inf) == (
        claim.key == "optics_visit"
    )


@checks("optics_placed")
def _(claim):
    truth, bar = claim.truth, bars_of(claim.truth)[place_of(claim)]
    source = claim.point("source")
    line = steering(truth).get("eps", np.inf)
    return (
        order_of(truth).index(source) < place_of(claim)
        and equal(offers(truth)[source, claim.point()], bar)
        and claim.shows("distance", bar, 3)
        and at_most(claim.number("distance"), line) == at_most(bar, line)
    )


@checks("optics_core")
def _(claim):
    truth, ball = claim.truth, claim.moment.ball
    radius = core_distances(truth)[ball.point]
    return claim.shows("min_samples", truth.min_samples) and claim.shows("distance", radius, 3)


@checks("optics_cost")
def _(claim):
    arrows = [each for each in claim.moment.arrows if each.label == claim.line.text]
    costs = [offers(claim.truth)[each.source, each.target] for each in arrows]
    return costs and all(claim.shows("distance", cost, 3) for cost in costs)


@checks("optics_step")
def _(claim):
    (arrow,), place = claim.moment.arrows, place_of(claim)
    cheapest = min(queue_after(claim.truth, place).values())
    return equal(offers(claim.truth)[arrow.source, arrow.target], cheapest)


@checks("optics_thinner")
def _(claim):
    order, bars = order_of(claim.truth), bars_of(claim.truth)
    places = [order.index(event.point) for event in claim.events(PointOrdered)]
    return np.inf > np.median(bars[places]) > np.median(bars[: places[0]])


@checks("optics_cluster", "optics_cluster_one")
def _(claim):
    return claim.shows("n", (claim.truth.labels == claim.cluster()).sum())


@checks("optics_leap", "optics_this_leap")
def _(claim):
    before, bar, after = bars_of(claim.truth)[place_of(claim) - 1 : place_of(claim) + 2]
    return not at_most(bar, max(before, after)) and bar < np.inf


@checks("optics_no_core")
def _(claim):
    return core_distances(claim.truth)[claim.point()] == np.inf


@checks("optics_lowered", "optics_lowered_one", "optics_unchanged")
def _(claim):
    before, after = (queue_after(claim.truth, place_of(claim) + done) for done in (0, 1))
    lowered = sum(not at_most(before[point], now) for point, now in after.items())
    return lowered == (0 if claim.key == "optics_unchanged" else claim.number())


@checks("optics_ordering", "optics_onward", "optics_ordering_none")
def _(claim):
    truth, bars = claim.truth, bars_of(claim.truth)
    if np.isinf(core_distances(truth)).all():
        return claim.key == "optics_ordering_none"
    easiest = [min(queue_after(truth, at).values()) for at in range(truth.size)]
    return claim.key != "optics_ordering_none" and at_most(bars, np.array(easiest)).all()


@checks("optics_line")
def _(claim):
    """Each run of bars under the line is one cluster, with the core that stands before it."""
    truth, eps = claim.truth, claim.number("eps")
    order, under = order_of(truth), at_most(bars_of(truth), eps)
    starts = ~under & at_most(core_distances(truth)[order], eps)
    labels = np.where(under | starts, np.cumsum(starts) - 1, -1)
    return claim.shows("eps", truth.options.eps) and np.array_equal(labels, truth.labels[order])


@checks("optics_steep", "optics_sides")
def _(claim):
    if not (xi := xi_of(claim.truth)) or not claim.shows("percent", 100 * xi):
        return False
    bars = np.append(bars_of(claim.truth), np.inf)
    falls, rises = at_most(bars[1:], bars[:-1] * (1 - xi)), at_most(bars[:-1], bars[1:] * (1 - xi))
    return all(
        falls[: places[-1]].any() and rises[places[0] + 1 :].any()
        for places in places_of_clusters(claim.truth)
    )


@checks("optics_valley", "optics_valley_one")
def _(claim):
    truth = claim.truth
    if claim.key == "optics_valley_one":
        (point,) = np.flatnonzero(truth.labels == claim.cluster())
        after = np.append(bars_of(truth), np.inf)[order_of(truth).index(point) + 1]
        eps = steering(truth)["eps"]
        if at_most(after, eps) or not at_most(core_distances(truth)[point], eps):
            return False
    return closes_a_cluster_of_that_size(claim) and clusters_are_stretches(truth)


@checks("optics_labelling", "optics_innermost", "optics_outside", "optics_none")
def _(claim):
    found = bool(sizes(claim.truth))
    return found != (claim.key == "optics_none") and clusters_are_stretches(claim.truth)


@checks("compare_optics")
def _(claim):
    return "optics" in map(family, claim.truths)


@checks("cause_valleys")
def _(claim):
    differs = family(claim.truth) == "optics" != family(claim.truths[0])
    return differs and only_the_method_differs(claim)

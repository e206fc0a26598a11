"""The claims of the explainer of MinPts. Each is judged at the run's own eps."""

from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components

from claims.claims import checks, claims_nothing
from claims.explainers import columns, keys, speaks_of_weight_rightly
from claims.truth import TIE


def groups(truth, level):
    """For each core, a number that it shares with the cores chained to it; otherwise -1."""
    core = truth.counts >= level * (1 - TIE)
    return np.where(core, connected_components(truth.near & core & core[:, None])[1], -1)


def count(found):
    return len(set(found.tolist()) - {-1})


def usual_weight(truth):
    return max(round(np.median(truth.weights)), 1)


def first_groups(truth):
    return groups(truth, 2 * usual_weight(truth))


def said_groups(claim):
    return groups(claim.truth, claim.number("min_samples"))


def splits(claim):
    """The pieces of each first cluster that has come apart at the MinPts that is said."""
    old, new = first_groups(claim.truth), said_groups(claim)
    return [new[old == n] for n in set(old.tolist()) - {-1} if count(new[old == n]) > 1]


def chain(claim):
    arrows = claim.moment.arrows
    return [arrows[0].source, *(arrow.target for arrow in arrows)]


def counted(claim):
    """The ball that is being counted, or that was as the line began."""
    frames = [*claim.frames[::-1], claim.before]
    balls = (frame.moments[0].ball for frame in frames if frame)
    return next((ball for ball in balls if ball and ball.count), None)


claims_nothing(*keys("minpts", "title x y noisy"))
checks("minpts_steady")(lambda claim: not splits(claim) and count(said_groups(claim)))
checks("minpts_crumbs", "minpts_noisy_here")(splits)
checks("minpts_none_left", "minpts_no_cores")(lambda claim: not count(said_groups(claim)))


@checks("minpts_opening", "minpts_opening_weighted")
def _(claim):
    is_first = claim.number("min_samples") == 2 * usual_weight(claim.truth)
    return is_first and speaks_of_weight_rightly(claim)


@checks("minpts_trail", "minpts_neck")
def _(claim):
    truth, points = claim.truth, chain(claim)
    is_linked = all(truth.near[a, b] for a, b in pairwise(points))
    level = min(truth.counts[points[0]], truth.counts[points[-1]])
    is_thinner = truth.counts[points[1:-1]].max() < level
    are_strays = len(points) >= 5 and truth.near[points[1:-1]].sum(axis=1).max() <= 5
    is_worded_rightly = are_strays == (claim.key == "minpts_trail")
    return is_linked and is_thinner and is_worded_rightly and first_groups(truth)[points].min() >= 0


@checks("minpts_weak", "minpts_thinner")
def _(claim):
    truth, ball = claim.truth, counted(claim)
    own = first_groups(truth) == first_groups(truth)[ball.point]
    is_thin = truth.near[ball.point].sum() <= 5 or claim.key == "minpts_thinner"
    return is_thin and ball.count.needed <= truth.counts[ball.point] < truth.counts[own].max()


@checks("minpts_parted")
def _(claim):
    ball = counted(claim)
    return splits(claim) and (not ball or said_groups(claim)[ball.point] < 0)


@checks("minpts_fullest")
def _(claim):
    truth, ball = claim.truth, counted(claim)
    found = groups(truth, ball.count.needed)
    own = found == found[ball.point]
    return found[ball.point] >= 0 and truth.counts[ball.point] >= truth.counts[own].max() - 1e-9


@checks("minpts_dissolved")
def _(claim):
    ball, level = counted(claim), claim.number("min_samples")
    return not ball or level - 1 <= claim.truth.counts[ball.point] * (1 + TIE) < level


@checks(*(f"minpts_rule{a}{b}" for a in ("", "_many", "_matrix") for b in ("", "_weighted")))
def _(claim):
    own = 0 if claim.truth.options.metric == "precomputed" else columns(claim.truth)
    kind, advised = ("_many", 20) if own > 10 else ("", 2 * own) if own else ("_matrix", 4)
    is_its_kind = claim.key.removesuffix("_weighted") == f"minpts_rule{kind}"
    return is_its_kind and claim.number() == advised and speaks_of_weight_rightly(claim)


def level_in_view(claim):
    """The level whose cores are those that the plot has."""
    story = claim.truth.run.explain("min-samples")._made(False).chapters[0].story
    cores = story.script.content().state(claim.moment.k).roles == "core"
    return [level for level in story.values if ((groups(claim.truth, level) >= 0) == cores).all()]


checks("minpts_level")(lambda claim: claim.number("min_samples") in level_in_view(claim))


@checks("minpts_summary", "minpts_summary_one")
def _(claim):
    truth = claim.truth
    found = groups(truth, level_in_view(claim)[0])
    kept = (
        found >= 0 if truth.options["border"] == "none" else truth.near[:, found >= 0].any(axis=1)
    )
    return (claim.number(), claim.number("noise")) == (count(found), np.count_nonzero(~kept))

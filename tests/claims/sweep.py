"""The claims of the film that sweeps eps."""

from functools import lru_cache
from itertools import pairwise, product

import numpy as np
from sklearn.cluster import DBSCAN, HDBSCAN
from sklearn.metrics import adjusted_rand_score

from claims.claims import checks, claims_nothing
from claims.curves import has_knee, is_at_the_knee, k_distances, knee_of
from stepdbscan.families.dbscan.facts.sweep import Sweep

claims_nothing("sweep_x")


@lru_cache(1)
def sweep_of(truth):
    """Only the values of eps that the film passes through are taken from it."""
    return Sweep(truth.run._setup.space, truth.run.tune())


def always_cores(truth):
    return truth.min_samples == 1 and (truth.weights >= 1).all()


@lru_cache(1)
def curve(truth):
    return k_distances(truth, truth.min_samples + always_cores(truth))


def shows_suggestion(claim):
    sweep = sweep_of(claim.truth)
    return claim.shows("eps", sweep.radii[claim.moment.k]) and claim.shows("eps", sweep.tuning.eps)


checks("sweep_y")(lambda claim: claim.number("k") == max(claim.truth.min_samples - 1, 1))
checks("sweep_knee_label")(lambda claim: has_knee(curve(claim.truth)))
checks("sweep_no_knee")(lambda claim: not has_knee(curve(claim.truth)) and shows_suggestion(claim))


@checks("sweep_opening")
def _(claim):
    truth, tuning = claim.truth, sweep_of(claim.truth).tuning
    is_drawn = np.allclose(tuning.distances, np.sort(k_distances(truth)))
    return is_drawn and (truth.weights >= 0).all() and claim.number("k") == tuning.k


@checks("sweep_opening_other")
def _(claim):
    nearest = np.sort(claim.truth.distances, axis=1)[:, 1]
    return np.allclose(sweep_of(claim.truth).tuning.distances, np.sort(nearest))


@checks("sweep_opening_other_weighted")
def _(claim):
    radii = k_distances(claim.truth, claim.number("needed"))
    return np.allclose(sweep_of(claim.truth).tuning.distances, np.sort(radii))


@checks("sweep_knee")
def _(claim):
    radii = curve(claim.truth)
    just_above = is_at_the_knee(claim.number("eps"), radii, 1, 1.12)
    return has_knee(radii) and just_above and shows_suggestion(claim)


@checks("sweep_off_knee")
def _(claim):
    truth, knee = claim.truth, knee_of(curve(claim.truth))[0]
    suggested, at_knee = (
        DBSCAN(eps, min_samples=truth.min_samples, metric="precomputed")
        .fit(truth.distances)
        .labels_
        for eps in (claim.number("eps"), 1.1 * knee)
    )
    sizes = max(round(0.02 * truth.size), 10), max(round(0.08 * truth.size), 30)
    opinions = (
        HDBSCAN(size, least, metric="precomputed", copy=True).fit(truth.distances).labels_
        for size, least in product(sizes, (truth.min_samples, 10))
    )
    return shows_suggestion(claim) and any(
        adjusted_rand_score(labels, suggested) > adjusted_rand_score(labels, at_knee)
        for labels in opinions
    )


@lru_cache(2)
def stretch(truth, is_below):
    """Each core's group, and the count of noise, at each eps on one side of the suggestion."""
    sweep = sweep_of(truth)
    radii = sweep.radii[: sweep.suggested + 1] if is_below else sweep.radii[sweep.suggested :]
    nears = {truth.near_at(eps).sum(): eps for eps in radii}
    groups = [truth.groups_at(eps) for eps in nears.values()]
    noise = [(~truth.near_at(e)[:, truth.cores_at(e)].any(axis=1)).sum() for e in nears.values()]
    return groups, noise


def passing(claim):
    first = claim.frames[0].moments[0].k
    return stretch(claim.truth, first <= sweep_of(claim.truth).suggested)


def sources(claim):
    """For each cluster at each eps, how many clusters of the eps before had its cores."""
    return [
        len(set(before[after == group]) - {-1})
        for before, after in pairwise(passing(claim)[0])
        for group in set(after) - {-1}
    ]


def cluster_counts(claim):
    return {len(set(groups) - {-1}) for groups in passing(claim)[0]}


def noise_shrinks(claim):
    noise = passing(claim)[1]
    return noise[-1] < noise[0]


def clusters_merge(claim):
    return max(sources(claim), default=0) > 1


@checks("sweep_rising", "sweep_rising_one")
def _(claim):
    groups, born = passing(claim)[0], sources(claim).count(0)
    more_cores = (groups[-1] >= 0).sum() > (groups[0] >= 0).sum()
    appear = born == 1 if claim.key.endswith("_one") else born > 1
    return more_cores and noise_shrinks(claim) and appear


def only_merge(claim):
    """Merging is the whole story only if the count never rises."""
    counts = [len(set(groups) - {-1}) for groups in passing(claim)[0]]
    return clusters_merge(claim) and counts == sorted(counts, reverse=True)


checks("sweep_merging")(lambda claim: noise_shrinks(claim) and only_merge(claim))
checks("sweep_joining")(only_merge)
checks("sweep_mixed")(lambda claim: 0 in sources(claim) and clusters_merge(claim))
checks("sweep_swallowing")(noise_shrinks)
checks("sweep_changing")(lambda claim: len(cluster_counts(claim)) > 1)
checks("sweep_steady")(lambda claim: cluster_counts(claim) == {claim.number()})

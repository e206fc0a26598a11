"""The claims of the explainer of scaling."""

from functools import lru_cache

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from claims.claims import checks, claims_nothing
from claims.explainers import definitions, is_plain_length, keys
from claims.truth import TIE, distances_of


def given(truth):
    return truth.run._setup.points.given


def scale(truth):
    return "minmax" if truth.options.scale == "minmax" else "standard"


def spreads(truth):
    return np.ptp(given(truth), axis=0) if scale(truth) == "minmax" else given(truth).std(axis=0)


@lru_cache(1)
def radii(truth):
    """The run's eps serves its own side. The other side's is a choice, and so taken as given."""
    story = truth.run.explain("scaling")._made(False).chapters[0].story
    before, after = story.raw.space.eps, story.space.eps
    assert truth.eps == (before if truth.options.scale == "none" else after)
    return before, after


def groups(truth, is_scaled):
    """Each core's cluster, and -1 for any other point."""
    scaler = MinMaxScaler() if scale(truth) == "minmax" else StandardScaler()
    rows = scaler.fit_transform(given(truth)) if is_scaled else given(truth)
    eps, least = radii(truth)[is_scaled] * (1 + TIE), truth.min_samples
    distances = distances_of(rows, truth.options.metric, truth.options.p)
    found = DBSCAN(eps, min_samples=least, metric="precomputed")
    found.fit(distances, sample_weight=truth.weights)
    return np.where(np.isin(np.arange(len(rows)), found.core_sample_indices_), found.labels_, -1)


def clusters(truth, is_scaled):
    return groups(truth, is_scaled).max() + 1


def column(claim, field):
    name, axes = claim.line.values[field], claim.truth.run._setup.points.axes
    return axes.index(name) if name in axes else int(name.removeprefix("column ")) - 1


def ratio(claim):
    own = spreads(claim.truth)
    return own[column(claim, "wide")] / own[column(claim, "narrow")]


def spans_the_narrow_column(claim):
    reach = radii(claim.truth)[0] * (1 + 1e-6)
    return reach >= np.ptp(given(claim.truth)[:, column(claim, "narrow")])


claims_nothing(*keys("scaling", "title advice column before_term after_term even"))
checks("scaling_even_many")(lambda claim: given(claim.truth).shape[1] > 2)
for kind in "standard", "minmax":
    checks(f"scaling_{kind}", f"scaling_{kind}_spread", *definitions("scaling", kind))(
        lambda claim: claim.key.split("_")[1] == scale(claim.truth)
    )
checks("scaling_two_columns")(lambda claim: claim.number() == given(claim.truth).shape[1] > 2)
checks("scaling_opening")(lambda claim: claim.shows("ratio", ratio(claim), digits=2))
checks("scaling_alike")(lambda claim: 1 - 1e-9 <= ratio(claim) <= 2 + 1e-9)
checks("scaling_stripe")(spans_the_narrow_column)
checks("scaling_stretched")(
    lambda claim: spreads(claim.truth)[column(claim, "narrow")] < spreads(claim.truth).max() / 1.99
)
checks("scaling_circle")(lambda claim: claim.truth.options.metric == "euclidean")
checks("scaling_one_column")(lambda claim: np.count_nonzero(spreads(claim.truth) > 1e-12) < 2)
checks("scaling_no_coordinates")(lambda claim: claim.truth.options.metric == "precomputed")
checks("scaling_map")(lambda claim: claim.truth.options.metric == "haversine")
checks("scaling_other_metric")(lambda claim: not is_plain_length(claim.truth))
checks("scaling_weighed")(
    lambda claim: (
        claim.truth.options.axis_weights
        or claim.truth.options.metric in ("seuclidean", "mahalanobis")
    )
)
checks("scaling_too_few")(lambda claim: claim.truth.weights.sum() < max(claim.truth.min_samples, 2))


@checks("scaling_bands")
def _(claim):
    labels, values = groups(claim.truth, False), given(claim.truth)[:, column(claim, "wide")]
    bands = sorted(
        (values[labels == n].min(), values[labels == n].max()) for n in set(labels) - {-1}
    )
    are_apart = (np.diff(np.ravel(bands)) >= 0).all()
    return are_apart and claim.number() == len(bands) > 1 and spans_the_narrow_column(claim)


@checks(
    *(
        f"scaling_{name}{end}"
        for name in ("found", "before_note", "result", "after_note")
        for end in ("", "_one")
    )
)
def _(claim):
    is_scaled = claim.key.split("_")[1] in ("result", "after")
    has_eps = claim.shows("eps", radii(claim.truth)[is_scaled])
    return has_eps and claim.number() == clusters(claim.truth, is_scaled)


@checks("scaling_parted")
def _(claim):
    before, after = (clusters(claim.truth, is_scaled) for is_scaled in (False, True))
    return claim.number("bands") == before < after == claim.number()

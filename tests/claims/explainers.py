"""The claims of five explainers. `min_samples.py`, `scaling.py` and `sweep.py` have the rest."""

from functools import lru_cache

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from claims.claims import checks, claims_nothing
from claims.curves import has_knee, is_at_the_knee, k_distances, knee_of, rounds_up
from claims.truth import TIE, distances_of

METRICS = ("manhattan", "euclidean", "chebyshev")


def keys(prefix, names):
    return [f"{prefix}_{name}" for name in names.split()]


def definitions(prefix, names):
    return [f"{key}_{part}" for key in keys(prefix, names) for part in ("term", "note")]


def borders(truth):
    return ~truth.core & truth.near[:, truth.core].any(axis=1)


def noise(truth):
    return ~truth.core & ~borders(truth)


def columns(truth):
    return truth.points.shape[1]


def ball_is_drawn(truth):
    flat = columns(truth) == 2 or (columns(truth) == 1 and truth.options.metric != "cosine")
    return flat and truth.options.metric != "precomputed"


def speaks_of_weight_rightly(claim):
    return claim.key.endswith("_weighted") == claim.truth.weighted


def shows_options(claim):
    truth = claim.truth
    return claim.shows("eps", truth.eps) and claim.shows("min_samples", truth.min_samples)


def shows_count(claim):
    return claim.shows("n", claim.truth.counts[claim.point()]) and speaks_of_weight_rightly(claim)


# Roles.

claims_nothing("roles_close")
claims_nothing(
    *keys("roles", "title ask_border ask_noise core_term"),
    *definitions("roles", "ball border noise"),
)
checks("roles_core_note", "roles_core_note_weighted")(speaks_of_weight_rightly)
checks("roles_ball")(
    lambda claim: (
        (ball_is_drawn(claim.truth) or claim.moment.camera.centre) and shows_options(claim)
    )
)
# Issued by no film, now that every view can draw a ball. Users' files may still have them.
claims_nothing("ball_unseen", "roles_no_ball")


@checks("roles_hood")
def _(claim):
    ball = claim.moment.ball
    return ball.point == claim.point() and claim.truth.near[ball.point, list(ball.spokes)].all()


@checks("roles_dense")
def _(claim):
    return len(set(claim.truth.near.sum(axis=1))) > 1


@checks("roles_count_core", "roles_count_core_weighted", "kdist_grow", "kdist_grow_weighted")
def _(claim):
    is_shown = claim.moment.ball.point == claim.point()
    return is_shown and shows_options(claim) and speaks_of_weight_rightly(claim)


@checks(*keys("roles", "is_core is_core_one is_core_weighted"))
def _(claim):
    return claim.truth.core[claim.point()] and shows_count(claim)


@checks(
    *keys("roles", "count_border count_border_weighted"),
    *keys("roles", "count_noise count_noise_one count_noise_weighted"),
    *keys("reach", "back back_weighted"),
)
def _(claim):
    falls_short = claim.number() < claim.truth.min_samples
    return not claim.truth.core[claim.point()] and shows_count(claim) and falls_short


@checks("roles_is_border")
def _(claim):
    truth, core, point = claim.truth, claim.point("core"), claim.moment.arrows[-1].target
    return truth.core[core] and truth.near[core, point] and not truth.core[point]


checks("roles_is_noise")(lambda claim: noise(claim.truth)[claim.point()])
checks("roles_no_border", "reach_no_border")(lambda claim: not borders(claim.truth).any())
checks("roles_no_noise")(lambda claim: not noise(claim.truth).any())
checks("roles_only_noise", "kdist_no_cores")(lambda claim: not claim.truth.core.any())


@checks("roles_no_core", "roles_no_core_weighted")
def _(claim):
    return not claim.truth.core.any() and shows_options(claim) and speaks_of_weight_rightly(claim)


checks("roles_all_core", "roles_all_core_one")(lambda c: c.number() == c.truth.core.sum())
checks("roles_all_border", "roles_all_border_one")(lambda c: c.number() == borders(c.truth).sum())
checks("roles_all_noise", "roles_all_noise_one")(lambda c: c.number() == noise(c.truth).sum())


@checks("roles_borders_dropped", "reach_borders_dropped")
def _(claim):
    return borders(claim.truth).any() and ((claim.truth.labels >= 0) == claim.truth.core).all()


# Reachability.

claims_nothing(
    *keys("reach", "title opening ask_back"),
    *definitions("reach", "direct chain connected cluster"),
)
checks("reach_core", "reach_hop")(lambda claim: claim.truth.core[claim.point()])


def chains(claim):
    """The arrows as paths, provided that each is a direct hop."""
    paths = []
    for source, target, *_ in claim.moment.arrows:
        assert claim.truth.core[source] and claim.truth.near[source, target] and source != target
        if not paths or paths[-1][-1] != source:
            paths.append([source])
        paths[-1].append(target)
    return paths


def ends(claim):
    return [(path[0], path[-1]) for path in chains(claim)]


def reached_from(truth, core):
    return [point for point in range(truth.size) if truth.reachable(core, point)]


checks("reach_direct")(lambda claim: chains(claim) == [[claim.point("core"), claim.point()]])
checks("reach_chain")(lambda claim: ends(claim) == [(claim.point("core"), claim.point())])
checks("reach_no_chain")(lambda claim: [len(path) for path in chains(claim)] == [2])
checks("reach_two_ways")(lambda claim: claim.truth.reachable(*ends(claim)[0][::-1]))
checks("reach_no_fork")(lambda claim: claim.truth.connected(*ends(claim)[0]))
checks("reach_fork")(lambda claim: ends(claim)[1] == (claim.point("core"), claim.point("b")))


@checks("reach_one_way")
def _(claim):
    core, point = claim.point("core"), claim.point()
    return claim.truth.reachable(core, point) and not claim.truth.reachable(point, core)


@checks("reach_connected")
def _(claim):
    core, a, b = map(claim.point, ("core", "a", "b"))
    return a != b and ends(claim) == [(core, a), (core, b)]


@checks("reach_connected_only")
def _(claim):
    (first, a), (second, b) = ends(claim)
    either = claim.truth.reachable(a, b) or claim.truth.reachable(b, a)
    return first == second == claim.point("core") and a != b and not either


checks("reach_cluster")(lambda c: c.number() == len(reached_from(c.truth, c.point("core"))))


@checks("reach_shared", "reach_shared_one")
def _(claim):
    truth = claim.truth
    rivals = [(point, truth.groups_reaching(point)) for point in range(truth.size)]
    shared = (
        {point for point, groups in rivals if group in groups and len(groups) > 1}
        for group in set(truth.groups)
    )
    return any(each == set(claim.moment.marked) and len(each) == claim.number() for each in shared)


@checks("reach_others", "reach_others_one")
def _(claim):
    groups = claim.truth.groups
    return claim.number() == len(set(groups) - {-1, groups[claim.point("core")]})


def could_reach(truth):
    """Whether any ε might serve."""
    return truth.size > 1 and truth.weights.clip(0).sum() >= truth.min_samples * (1 - TIE)


checks("reach_too_few")(lambda claim: not could_reach(claim.truth))
checks("reach_no_cores")(lambda claim: could_reach(claim.truth) and not claim.truth.core.any())


@checks("reach_no_neighbours")
def _(claim):
    truth = claim.truth
    return could_reach(truth) and truth.near[truth.core].sum() == truth.core.sum()


# The k-distance curve.

claims_nothing(*keys("kdist", "title sort x"))


def radius_in_view(claim):
    balls = (frame.moments[0].ball for frame in (claim.frames[0], claim.before) if frame)
    return k_distances(claim.truth)[next(filter(None, balls)).point]


@checks(*keys("kdist", "bar bar_weighted bar_far"))
def _(claim):
    worded = claim.key == "kdist_bar_far" or speaks_of_weight_rightly(claim)
    is_k = claim.number("k") == max(claim.truth.min_samples - 1, 1)
    return worded and is_k and rounds_up(claim.number("distance"), radius_in_view(claim))


@checks("kdist_grow_far")
def _(claim):
    radii = k_distances(claim.truth)
    return radii[claim.point()] > np.sort(radii[radii > 0])[(radii > 0).sum() // 5]


checks("kdist_all")(lambda claim: np.isfinite(k_distances(claim.truth)).all())
checks("kdist_sample")(lambda claim: 200 <= claim.number() < claim.truth.size)
checks("kdist_no_knee")(lambda claim: not has_knee(k_distances(claim.truth)))
checks("kdist_all_cores")(lambda claim: claim.truth.core.all())
checks("kdist_negative")(lambda claim: (claim.truth.weights < 0).any())


@checks("kdist_knee", "kdist_knee_one")
def _(claim):
    radii, said = k_distances(claim.truth), claim.number("knee")
    knees = [knee for knee in knee_of(radii) if rounds_up(said, knee)]
    beyond = [(radii > knee * (1 + TIE)).sum() for knee in knees]
    agrees = any(n == 1 if claim.key.endswith("_one") else n > 1 for n in beyond)
    return has_knee(radii) and agrees


@checks("kdist_line")
def _(claim):
    truth = claim.truth
    fits = k_distances(truth) <= truth.eps * (1 + TIE)
    return shows_options(claim) and (fits == truth.core).all()


@checks("kdist_near", "kdist_under", "kdist_over")
def _(claim):
    truth, radii = claim.truth, k_distances(claim.truth)
    low, high = {"near": (1, 1.5), "under": (0, 1), "over": (2, np.inf)}[claim.key[6:]]
    counts = claim.number(), claim.number("rest")
    placed = has_knee(radii) and is_at_the_knee(truth.eps, radii, low, high)
    return placed and counts == (truth.core.sum(), (~truth.core).sum()) and min(counts) > 1


@checks("kdist_cores", "kdist_cores_one")
def _(claim):
    return claim.number() == claim.truth.core.sum() and claim.number("total") == claim.truth.size


@checks("kdist_trivial")
def _(claim):
    return claim.truth.min_samples == 1 and (claim.truth.weights >= 1).all()


@checks("kdist_too_few", "kdist_too_few_weighted")
def _(claim):
    none = np.isinf(k_distances(claim.truth)).all()
    return none and shows_options(claim) and speaks_of_weight_rightly(claim)


@checks("kdist_all_zero", "kdist_all_zero_weighted")
def _(claim):
    return not k_distances(claim.truth).any() and speaks_of_weight_rightly(claim)


# Metrics. Each is judged at the run's own eps, on the run's own coordinates.

claims_nothing(
    *keys("metrics", "title manhattan euclidean chebyshev"),
    *(f"metrics_{metric}_term" for metric in METRICS),
)


def is_plain_length(truth):
    return truth.options.metric in (*METRICS, "minkowski") and not truth.options.axis_weights


def near_by(truth, metric):
    assert is_plain_length(truth)
    return distances_of(truth.points, metric) <= truth.eps * (1 + TIE)


def cores_by(truth, metric):
    return near_by(truth, metric) @ truth.weights >= truth.min_samples * (1 - TIE)


def ringed(claim):
    return claim.moment.marked[0]


def gains(claim):
    small, large = (near_by(claim.truth, metric)[ringed(claim)].sum() for metric in METRICS[::2])
    return small < large


checks("metrics_opening")(lambda claim: ringed(claim) == claim.point() and gains(claim))
checks("metrics_back")(gains)
checks("metrics_no_ball")(lambda claim: claim.number() == columns(claim.truth) > 2)
checks("metrics_no_coordinates", "dims_no_coordinates")(
    lambda claim: claim.truth.options.metric == "precomputed"
)
checks("metrics_other_unit")(lambda claim: not is_plain_length(claim.truth))
checks("metrics_one_column")(lambda claim: columns(claim.truth) == 1)
checks(*(f"metrics_{metric}_note" for metric in METRICS))(lambda c: columns(c.truth) == 2)
claims_nothing(*(f"metrics_{metric}_many_note" for metric in METRICS))


@checks(
    *(f"metrics_{metric}_ball{end}" for metric in METRICS for end in ("", "_weighted")),
    *keys("metrics", "held held_one held_weighted"),
)
def _(claim):
    truth, (metric,) = claim.truth, claim.moment.lines
    named = "held" in claim.key or (metric in claim.key and ball_is_drawn(truth))
    at_rest = not any(frame.moments[0].arrivals for frame in claim.frames)
    held = near_by(truth, metric)[ringed(claim)] @ truth.weights
    return named and at_rest and claim.shows("n", held) and speaks_of_weight_rightly(claim)


@checks("metrics_back_flips")
def _(claim):
    small, large = (cores_by(claim.truth, metric)[claim.point()] for metric in METRICS[::2])
    return large and not small


checks(*(f"metrics_{metric}_cores" for metric in METRICS))(
    lambda claim: claim.moment.lines == {claim.key.split("_")[1]}
)


@checks(*keys("metrics", "found found_one found_single found_none"))
def _(claim):
    metric = claim.parent.key.split("_")[1]
    core = cores_by(claim.truth, metric)
    clusters = connected_components(near_by(claim.truth, metric)[core][:, core])[0]
    said = {"metrics_found_single": (1, 1), "metrics_found_none": (0, 0)}.get(claim.key)
    return (said or (claim.number("cores"), claim.number())) == (core.sum(), clusters)


@checks("metrics_no_difference")
def _(claim):
    return (near_by(claim.truth, "manhattan") == near_by(claim.truth, "chebyshev")).all()


# Dimensions.

claims_nothing(*keys("dims", "title going nearest farthest"))


@lru_cache(1)
def staged(truth):
    """The sample, its ringed point and the random columns are choices, and so taken as given."""
    story = truth.run.explain("dimensions")._made(False).chapters[0].story
    own, given = story.table[:, : columns(truth)], truth.points[story.rows]
    ours, theirs = cdist(own, own), cdist(given, given)
    assert np.allclose(ours / ours.max(), theirs / theirs.max())
    return story.table, story.centre


def sorted_distances(truth, count):
    table = staged(truth)[0][:, :count]
    return np.sort(cdist(table, table), axis=1)


def contrast(truth, count):
    own = sorted_distances(truth, count)[staged(truth)[1]]
    return own[1] / own[-1]


def curve(claim):
    """In the columns that are in use at the start of the film or, after that, at its end."""
    truth = claim.truth
    count = min(columns(truth), 2) if claim.moment.k <= 3 else None
    return sorted_distances(truth, count)[:, max(truth.min_samples - 1, 1)]


def shows_share(claim, share):
    said = claim.number("share")
    extremes_agree = (said == 0) == (share < 1e-12) and (said == 100) == (share > 1 - 1e-9)
    return abs(said - 100 * share) <= 0.501 and extremes_agree


def added(claim):
    """Whether columns of the data's own are added, and whether random ones are."""
    return columns(claim.truth) > 2, staged(claim.truth)[0].shape[1] > columns(claim.truth)


checks("dims_euclidean")(lambda claim: claim.truth.options.metric != "euclidean")
checks("dims_unweighted")(lambda claim: claim.truth.weighted)
checks("dims_two_columns")(lambda claim: claim.number() == columns(claim.truth) > 2)
checks("dims_opening")(lambda claim: len(staged(claim.truth)[0]) == claim.truth.size)
checks("dims_sample")(lambda c: c.number() == len(staged(c.truth)[0]) < c.truth.size)
checks("dims_near", "dims_near_one", "dims_far")(
    lambda claim: shows_share(claim, contrast(claim.truth, int(claim.number())))
)
checks("dims_piled")(lambda claim: not curve(claim).any())
checks("dims_random")(lambda claim: added(claim) == (False, True))
checks("dims_own")(lambda claim: added(claim) == (True, False))
checks("dims_own_then_random")(lambda claim: added(claim) == (True, True))
checks("dims_closing")(
    lambda c: contrast(c.truth, None) > contrast(c.truth, min(columns(c.truth), 2))
)
checks("dims_axis")(lambda claim: claim.number("k") == max(claim.truth.min_samples - 1, 1))


@checks(*keys("dims", "curve start flat bent"))
def _(claim):
    start = curve(claim).min() / curve(claim).max()
    shaped = {"dims_flat": start > 0.7, "dims_bent": start < 0.55}.get(claim.key, True)
    return shaped and shows_share(claim, start)


@checks("dims_too_few")
def _(claim):
    return claim.truth.size < claim.number() or not np.ptp(claim.truth.points, axis=0).any()


@checks("dims_sample_too_small")
def _(claim):
    return shows_options(claim) and claim.number() <= claim.truth.min_samples


def columns_in_view(claim):
    """The panels are read at the first step and at the last."""
    first = min(columns(claim.truth), 2)
    return first if claim.moment.k <= 3 else staged(claim.truth)[0].shape[1]


checks("dims_count", "dims_count_one")(lambda claim: claim.number() == columns_in_view(claim))
checks("dims_ratio")(lambda c: shows_share(c, contrast(c.truth, columns_in_view(c))))

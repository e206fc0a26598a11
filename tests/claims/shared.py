"""Checkers for the lines that any algorithm's film may use: results, headings, comparisons."""

import numpy as np

from claims.claims import checks, claims_nothing, english
from claims.explainers import ball_is_drawn

claims_nothing("point", "eps_bar", "scaled", "component", "embedding", "cluster_name")
claims_nothing(*(key for key in english() if key.startswith("run_")))
claims_nothing("radius_bar", "compare_option", "routine", "sentence", "sketch_empty")
claims_nothing("axis_in_unit", "lanes", "piles_key")
# test_lesson.py checks the note under a table.
claims_nothing("table_rows", "table_part")
# The far points' count and the date of a time axis are checked in test_awkward_data.py.
claims_nothing("far_points", "far_points_one", "far_points_short", "time_axis")
# These come only with a window, and test_cues.py checks them.
claims_nothing("outside_window", "result_cropped")
# These only join other lines, which are checked by themselves.
claims_nothing("in_run", "differs_both", "differs_list", "log_axis")
# Issued by no film: they only stand in for newer keys in users' files.
claims_nothing("compare_result", "compare_result_one")


def clusters_of(labels):
    return {frozenset(np.flatnonzero(labels == k).tolist()) for k in set(labels.tolist()) - {-1}}


def states(claim):
    """What each plot shows."""
    moments = claim.frames[-1].moments
    if len(moments) > len(claim.truths):
        # The ending has a plot of the known classes, and then each run's result.
        return [t.run.state(-1) for t in claim.truths]
    return [t.run.state(m.counted) for t, m in zip(claim.truths, moments, strict=True)]


@checks("result", "result_one", "result_all_noise")
def _(claim):
    count = len(clusters_of(claim.truth.labels))
    return count == 0 if claim.key == "result_all_noise" else count and claim.shows("n", count)


@checks("result_noise", "result_noise_one", "result_no_noise")
def _(claim):
    noise = (claim.truth.labels < 0).sum()
    return noise == 0 if claim.key == "result_no_noise" else claim.shows("n", noise)


@checks("speck_first", "speck", "speck_title")
def _(claim):
    labels = claim.truth.run.labels
    return claim.shows("n", (labels == int(claim.number("cluster"))).sum())


@checks("speck_all", "speck_some", "speck_some_one")
def _(claim):
    shown = len(claim.frames[-1].moments) - 1
    rest = len(clusters_of(claim.truth.labels)) - shown
    if claim.key == "speck_all":
        return rest == 0
    return claim.shows("shown", shown) and claim.shows("rest", rest)


@checks("eps", "eps_suggested")
def _(claim):
    """A sweep's or an explainer's line shows the eps that it has come to, in its own chart."""
    chart = claim.picture.canvas and not claim.picture.canvas.picture(0).heading[1].count(
        claim.line.text
    )
    if chart and not claim.picture.run_names:
        return claim.number("eps") > 0
    suggested = claim.key == "eps_suggested"
    return any(
        claim.shows("eps", each.options.eps or each.eps) and suggested == (not each.options.eps)
        for each in claim.truths
    )


@checks("min_samples")
def _(claim):
    return any(claim.shows("min_samples", each.min_samples) for each in claim.truths)


@checks("projection")
def _(claim):
    return claim.shows("n", claim.truth.points.shape[1])


@checks("alt_text", "alt_text_one")
def _(claim):
    return claim.shows("n", claim.truth.size)


@checks("clusters")
def _(claim):
    return claim.shows("n", len(clusters_of(states(claim)[0].labels)))


@checks("cluster_size")
def _(claim):
    return claim.shows("n", (states(claim)[0].labels == claim.cluster()).sum())


@checks("clusters_more", "clusters_more_one")
def _(claim):
    return 0 < claim.number() <= len(clusters_of(claim.truth.labels))


@checks("legend_noise", "legend_unvisited", "legend_member")
def _(claim):
    return claim.shows("n", (states(claim)[0].roles == claim.key.removeprefix("legend_")).sum())


@checks("compare_tally", "compare_tally_one")
def _(claim):
    """In a sweep it is the tally of the eps on show, which the sweep's own test holds."""
    if not claim.picture.run_names:
        looks = claim.picture.canvas.picture(0).plots[0].content
        shown = [looks.state(claim.moment.counted)]
    else:
        shown = states(claim)
    return any(
        claim.shows("n", len(clusters_of(each.labels)))
        and claim.shows("noise", (each.roles == "noise").sum())
        for each in shown
    )


@checks("shuffles_map", "shuffles_map_one", "shuffles_once", "shuffles_once_one")
def _(claim):
    """Only a point that some order can move is counted, and those are the ringed ones."""
    truth, ringed = claim.truth, claim.moment.marked
    contested = all(len(truth.groups_reaching(p)) > 1 and not truth.core[p] for p in ringed)
    return claim.shows("n", len(ringed)) and contested


def clustered(truth):
    return ~np.isnan(truth.points).any(axis=1)


@checks("compare_opening", "compare_opening_one", "compare_opening_table")
def _(claim):
    rows, *others = map(clustered, claim.truths)
    same = all(np.array_equal(rows, each) for each in others)
    told = claim.shows("n", rows.sum()) and claim.shows("runs", len(claim.truths))
    return told and same == (claim.key != "compare_opening_table")


def are_same(a, b):
    return clusters_of(a.labels) == clusters_of(b.labels)


@checks("compare_same")
def _(claim):
    return all(are_same(claim.truth, other) for other in claim.truths)


@checks("differs", "differs_because", "differs_not")
def _(claim):
    other = claim.truths[claim.picture.run_names.index(claim.line.values["run"], 1)]
    return are_same(claim.truths[0], other) == (claim.key == "differs_not")


@checks("differs_count", "differs_few", "differs_few_one")
def _(claim):
    """The count takes in at least every point that is noise in only one of the runs."""
    first, *others = claim.truths
    if claim.has("run"):
        others = [claim.truths[claim.picture.run_names.index(claim.line.values["run"], 1)]]
    flips = [((first.labels < 0) != (it.labels < 0)) & clustered(it) for it in others]
    least = (np.any(flips, axis=0) & clustered(first)).sum()
    if claim.key == "differs_count":
        return least <= claim.number() <= first.size
    return least <= claim.number("total") and claim.shows("n", len(claim.moment.marked))


def correspondence(claim):
    """Each old cluster's new ones, and each new cluster's old ones."""
    old, new = claim.truths[0], claim.truth
    known = [np.isin(each.run.roles, ["core", "member"]) for each in (old, new)]
    pairs = {(old.labels[p], new.labels[p]) for p in np.flatnonzero(known[0] & known[1])}
    forward = {a: {y for x, y in pairs if x == a} for a in set(old.labels.tolist()) - {-1}}
    backward = {b: {x for x, y in pairs if y == b} for b in set(new.labels.tolist()) - {-1}}
    return forward, backward


@checks("differs_merged", "differs_split", "differs_split_one")
def _(claim):
    forward, backward = correspondence(claim)
    several = [
        each for each in (backward if "merged" in claim.key else forward).values() if len(each) > 1
    ]
    few, many = len(several), len(set().union(*several))
    n, pieces = (many, few) if "merged" in claim.key else (few, many)
    return claim.shows("n", n) and claim.shows("pieces", pieces)


@checks("differs_cut", "differs_cut_one")
def _(claim):
    forward, backward = correspondence(claim)
    cut = [pieces for pieces in forward.values() if len(pieces) > 1]
    return claim.shows("n", len(cut)) and any(len(backward[b]) > 1 for each in cut for b in each)


@checks("differs_lost", "differs_lost_one", "differs_found", "differs_found_one")
def _(claim):
    side = correspondence(claim)["found" in claim.key]
    counts = handovers(claim)
    whole = top(claim).line.text
    kind, words = ("left", "leave") if "found" in claim.key else ("absorbed", "over to")
    told = words in whole or not counts[kind]
    return claim.shows("n", sum(not partners for partners in side.values())) and told


def top(claim):
    return top(claim.parent) if claim.parent else claim


def handovers(claim):
    """How many points go from a cluster to a new one, and from a lost one to one that remains."""
    forward, backward = correspondence(claim)
    pairs = zip(claim.truths[0].labels, claim.truth.labels, strict=True)
    pairs = [(a, b) for a, b in pairs if min(a, b) >= 0]
    return {
        "left": sum(not backward[b] for _, b in pairs),
        "absorbed": sum(not forward[a] and bool(backward[b]) for a, b in pairs),
    }


@checks("differs_left", "differs_left_one", "differs_absorbed", "differs_absorbed_one")
def _(claim):
    return claim.shows("n", handovers(claim)[claim.key.split("_")[1]])


@checks(
    *(f"differs_{kind}{end}" for kind in ("noisier", "cleaner", "moved") for end in ("", "_one"))
)
def _(claim):
    forward, _ = correspondence(claim)
    rows = np.flatnonzero(clustered(claim.truths[0]) & clustered(claim.truth))
    pairs = [(claim.truths[0].labels[p], claim.truth.labels[p]) for p in rows]
    found = {
        "noisier": sum(b < 0 <= a for a, b in pairs),
        "cleaner": sum(a < 0 <= b for a, b in pairs),
        "moved": sum(min(a, b) >= 0 and b not in forward[a] for a, b in pairs),
    }
    return claim.shows("n", found[claim.key.split("_")[1]])


@checks("cause_data", "cause_metric", "cause_weights")
def _(claim):
    a, b = claim.truths[0], claim.truth
    changed = {
        "cause_data": not np.array_equal(a.points, b.points, equal_nan=True),
        "cause_metric": (a.options.metric, a.options.p) != (b.options.metric, b.options.p),
        "cause_weights": not np.array_equal(a.weights, b.weights),
        "method": (a.options.algorithm, a.eps, a.min_samples)
        != (b.options.algorithm, b.eps, b.min_samples),
    }
    return [name for name, differs in changed.items() if differs] == [claim.key]


checks("centred_steps")(lambda claim: not ball_is_drawn(claim.truth))


@checks("centred_view", "centred_axis")
def _(claim):
    """Some plot is laid out round the point named. That it is so to scale is a property's job."""
    cameras = [moment.camera for moment in claim.frames[-1].moments if moment.camera]
    ends = [end for each in cameras for end in (each.shift or [each])[:2] if end and end.centre]
    return claim.point() in [end.centre.point for end in ends]

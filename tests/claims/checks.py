"""Checkers for `check`, the notice of a tie, and exercise sheets.

Lines about given labels find them in `truth.given`, and a line of a key's step finds the visited
point in `truth.visit`.
"""

import math

import numpy as np

from claims.claims import checks, claims_nothing


def listed(claim, name="points"):
    """The rows in a list, and whether it is whole."""
    names = claim.line.values[name].split(", ")
    return {claim.truth.rows[each] for each in names if each != "…"}, names[-1] != "…"


def has_label(claim, point="point", label="label"):
    return claim.line.values[label] == str(claim.truth.given[claim.point(point)])


def lists(claim, members):
    rows, whole = listed(claim)
    members = set(np.flatnonzero(members).tolist())
    return rows == members if whole else rows < members


def tells_the_ball(claim):
    truth, point = claim.truth, claim.point()
    if claim.key.endswith("_weighted") != truth.weighted:
        return False
    count = truth.counts[point]
    if claim.has("weight") and (claim.number("weight") >= truth.min_samples) != truth.core[point]:
        return False
    amounts = claim.shows("n", count) and claim.shows("weight", count)
    return amounts and (not claim.has("points") or lists(claim, truth.near[point]))


def tells_the_distance(claim):
    truth, pair = claim.truth, (claim.point(), claim.point("other"))
    within = claim.number("distance") <= truth.eps * (1 + 1e-9)
    return claim.shows("distance", truth.distances[pair], 3) and within == truth.near[pair]


def variants(key):
    return key, f"{key}_one", f"{key}_weighted"


@checks(*variants("witness_core_as_noise"))
def _(claim):
    truth, point = claim.truth, claim.point()
    return tells_the_ball(claim) and truth.core[point] and truth.given[point] < 0


@checks(*variants("witness_noise_in_cluster"))
def _(claim):
    reached = claim.truth.groups_reaching(claim.point())
    return tells_the_ball(claim) and not reached and has_label(claim)


@checks(*variants("witness_border_kept"))
def _(claim):
    dropped = claim.truth.options["border"] == "none" and not claim.truth.core[claim.point()]
    return tells_the_ball(claim) and dropped and has_label(claim)


@checks("witness_split")
def _(claim):
    truth, a, b = claim.truth, claim.point(), claim.point("other")
    linked = truth.core[a] and truth.core[b] and truth.near[a, b] and tells_the_distance(claim)
    labelled = has_label(claim) and has_label(claim, "other", "other_label")
    return linked and labelled and truth.given[a] != truth.given[b]


@checks("witness_merge", "witness_merge_unstored")
def _(claim):
    truth, a, b = claim.truth, claim.point(), claim.point("other")
    apart = truth.core[a] and truth.core[b] and truth.groups[a] != truth.groups[b]
    told = not claim.has("distance") or tells_the_distance(claim)
    alike = has_label(claim) and has_label(claim, "other")
    return apart and told and alike and lists(claim, truth.groups == truth.groups[a])


@checks("witness_border_as_noise")
def _(claim):
    truth, point, core = claim.truth, claim.point(), claim.point("other")
    reached = truth.core[core] and truth.near[point, core]
    return reached and tells_the_distance(claim) and truth.given[point] < 0


@checks("witness_border_misplaced")
def _(claim):
    truth, point = claim.truth, claim.point()
    cores = truth.near[point] & truth.core
    foreign = truth.given[point] not in truth.given[cores]
    return not truth.core[point] and has_label(claim) and foreign and lists(claim, cores)


def differing(truth):
    """The points whose fellow cores, or whose being noise, differ between the two labellings."""

    def company(labels):
        return np.c_[(labels[:, None] == labels) & truth.core, labels < 0]

    return np.flatnonzero((company(truth.given) != company(truth.labels)).any(axis=1))


@checks("check_same")
def _(claim):
    return not len(differing(claim.truth))


@checks("check_legal", "check_legal_one")
def _(claim):
    truth, points = claim.truth, differing(claim.truth)
    return claim.number() == len(points) and all(
        len(truth.groups_reaching(p)) > 1
        and truth.given[p] in truth.given[truth.near[p] & truth.core]
        for p in points
    )


def has_a_tie(truth, eps):
    return np.isclose(truth.distances, eps, rtol=1e-6, atol=0).any()


@checks("check_rounding", "check_rounding_one")
def _(claim):
    truth = claim.truth
    least = np.sum((truth.given < 0) != (truth.labels < 0))
    return has_a_tie(truth, truth.eps) and max(least, 1) <= claim.number() <= truth.size


def noted(claim):
    """The points that the close-up has notes on."""
    return claim.moment.marked


@checks("check_core", "check_core_weighted", "check_no_core", "check_no_core_weighted")
def _(claim):
    truth, core = claim.truth, "no_core" not in claim.key
    return claim.key.endswith("_weighted") == truth.weighted and any(
        truth.core[p] == core
        and all(claim.shows(name, truth.counts[p]) for name in ("n", "weight"))
        for p in noted(claim)
    )


@checks("check_given", "check_noise")
def _(claim):
    return any(
        claim.truth.given[p] == int(claim.line.values.get("label", -1)) for p in noted(claim)
    )


@checks("tie_decides", "tie_decides_cores")
def _(claim):
    truth, eps = claim.truth, claim.number("eps")
    strict = truth.near_at(truth.eps * (1 - 2e-9))
    loses = (strict != truth.near)[truth.core].any()
    return loses and (truth.near_at(eps) == truth.near).all() and not has_a_tie(truth, eps)


claims_nothing(
    *(f"sheet_{key}" for key in ("title", "variant", "sheet", "key", "distances", "hoods")),
    *(f"sheet_task_{key}" for key in ("hoods", "roles", "run", "order")),
    *(f"sheet_{key}" for key in ("point", "hood", "count", "role", "steps", "step", "outcome")),
    *(f"sheet_{key}" for key in ("queue", "empty", "result", "answers", "answer", "members")),
)


@checks("sheet_given")
def _(claim):
    truth, text = claim.truth, claim.line.values["eps"]
    eps = math.sqrt(int(text[1:])) if text.startswith("√") else claim.number("eps")
    metric = claim.line.values["metric"].lower() == truth.options.metric
    same = (truth.near_at(eps) == truth.near).all() and math.isclose(eps, truth.eps)
    return same and metric and claim.number("min_samples") == truth.min_samples


def first_core(truth, label):
    return np.flatnonzero(truth.core & (truth.labels == label))[0]


@checks("sheet_is_noise")
def _(claim):
    truth, point = claim.truth, claim.truth.visit
    label = truth.labels[point]
    return not truth.core[point] and (label < 0 or first_core(truth, label) > point)


@checks("sheet_is_opens", "sheet_is_core")
def _(claim):
    truth, point = claim.truth, claim.truth.visit
    opens = first_core(truth, claim.cluster()) == point
    member = truth.core[point] and truth.labels[point] == claim.cluster()
    return member and opens == claim.key.endswith("opens")


@checks("sheet_is_border")
def _(claim):
    truth, point = claim.truth, claim.truth.visit
    return not truth.core[point] and truth.labels[point] == claim.cluster()


@checks("sheet_is_reclaims")
def _(claim):
    truth, point, core = claim.truth, claim.point(), claim.truth.visit
    taken = truth.near[core, point] and truth.labels[point] == truth.labels[core]
    return taken and not truth.core[point] and point < first_core(truth, truth.labels[core])


@checks("sheet_is_late")
def _(claim):
    truth, point, core = claim.truth, claim.point(), claim.truth.visit
    owned = truth.labels[point] == claim.cluster("owner") != truth.labels[core]
    return owned and truth.near[core, point] and not truth.core[point]


@checks("sheet_contested")
def _(claim):
    truth, point = claim.truth, claim.point()
    rivals = sorted(set(truth.labels[truth.near[point] & truth.core].tolist()))
    return len(rivals) > 1 and claim.line.values["clusters"] == ", ".join(map(str, rivals))


@checks("sheet_unique", "sheet_several")
def _(claim):
    truth = claim.truth
    count = math.prod(len(truth.groups_reaching(p)) or 1 for p in range(truth.size))
    if claim.key == "sheet_unique":
        return count == 1
    return claim.number() == count > 1 and claim.number("shown") == min(count, 32)

"""Checkers for DBSCAN's runs, reports and quiz."""

import numpy as np

import stepdbscan as sd
from claims.claims import checks, claims_nothing, english
from claims.truth import TIE

TAKINGS = sd.BorderAssigned, sd.NoiseReclaimed
PSEUDOCODE = [key for key in english() if key.startswith(("classic_", "cores_first_", "graph_"))]

claims_nothing(*PSEUDOCODE, "ask", "ask_weighted", "pick", "own_running")
claims_nothing("quiz_yes", "quiz_no", "quiz_both", "quiz_nobody")


def variants(*keys):
    return [
        key + end for key in keys for end in ("", "_one", "_weighted") if key + end in english()
    ]


def rule(truth):
    return truth.options["border"] or (
        "nearest" if truth.options.algorithm.name == "graph" else "first"
    )


def state(claim):
    return claim.truth.run.state(claim.moment.k)


def happens(claim, *kinds, **fields):
    """Whether such an event plays under the line."""
    return any(
        all(getattr(event, name) == value for name, value in fields.items())
        for event in claim.events(*kinds)
    )


def counted(claim, kind):
    """Each number of such events that may play under the line."""
    events = claim.truth.events
    return {sum(isinstance(each, kind) for each in events[a:b]) for a, b in claim.spans()}


def centre(claim):
    """The point whose ball the line comes to stand under."""
    return [ball for frame in claim.frames if (ball := frame.moments[claim.run].ball)][-1].point


def tells_count(claim):
    """The count is the ball's, a weight is not called points, and "only itself" is so."""
    truth, point = claim.truth, claim.point()
    calls_it_points = "points within" in claim.line.text or claim.key.endswith("_one")
    return (
        claim.shows("count", truth.counts[point])
        and claim.shows("min_samples", truth.min_samples)
        and not (truth.weighted and calls_it_points)
        and (not claim.key.endswith("_one") or truth.near[point].sum() == 1)
        and (
            not claim.has("count")
            or (claim.number("count") >= truth.min_samples) == truth.core[point]
        )
    )


def reaches(claim, core, point):
    return claim.truth.core[core] and claim.truth.near[core, point]


def gap_to(truth, point, cluster):
    """From a point to a cluster's nearest core."""
    return truth.distances[point, truth.core & (truth.labels == cluster)].min()


def contested_points(truth):
    return [p for p in np.flatnonzero(~truth.core) if len(truth.groups_reaching(p)) > 1]


def opened_at(truth, cluster):
    opening = (isinstance(e, sd.ClusterOpened) and e.cluster == cluster for e in truth.events)
    return list(opening).index(True)


@checks(*variants("opening"))
def _(claim):
    truth = claim.truth
    return (
        claim.shows("eps", truth.eps)
        and claim.shows("min_samples", truth.min_samples)
        and truth.weighted == claim.key.endswith("_weighted")
    )


@checks("visit", "own_visit")
def _(claim):
    return happens(claim, sd.PointVisited, point=claim.point())


@checks("take")
def _(claim):
    queued = (
        e.point for e in claim.truth.events[: claim.moment.k] if isinstance(e, sd.PointEnqueued)
    )
    return claim.point() in queued and happens(claim, sd.PointVisited, point=claim.point())


checks(*variants("count"))(tells_count)


@checks(*variants("sparse", "quiz_too_few"))
def _(claim):
    return tells_count(claim) and not claim.truth.core[claim.point()]


@checks(*variants("noise"))
def _(claim):
    point = claim.point()
    return tells_count(claim) and not claim.truth.core[point] and state(claim).labels[point] < 0


@checks("noise_final", *variants("why_noise"))
def _(claim):
    truth, point = claim.truth, claim.point()
    unreached = rule(truth) == "none" or not truth.groups_reaching(point)
    return tells_count(claim) and not truth.core[point] and unreached


@checks(*variants("core", "quiz_enough"))
def _(claim):
    return tells_count(claim) and claim.truth.core[claim.point()]


@checks(*variants("open"), "seed", "group")
def _(claim):
    point = claim.point()
    seeds = {e.cluster: e.point for e in claim.truth.events if isinstance(e, sd.ClusterOpened)}
    return tells_count(claim) and claim.truth.core[point] and seeds[claim.cluster()] == point


@checks("join", *variants("why_core"))
def _(claim):
    truth, point = claim.truth, claim.point()
    return tells_count(claim) and truth.core[point] and truth.labels[point] == claim.cluster()


@checks("enqueue")
def _(claim):
    point = claim.point()
    return reaches(claim, claim.point("core"), point) and point in state(claim).queue


@checks(*variants("also_queued", "also_queued_cores"))
def _(claim):
    """They are all of the ball's points, or cores, that nothing had reached before."""
    truth, core = claim.truth, centre(claim)
    turn = next(
        k for k, e in enumerate(truth.events) if isinstance(e, sd.PointEnqueued) and e.core == core
    )
    before = truth.run.state(turn)
    visited = before.roles != "unvisited" if truth.options.algorithm.name == "classic" else False
    new = truth.near[core] & (before.labels < 0) & ~np.array(visited)
    new[before.queue] = False
    return claim.shows("n", (new & truth.core if "cores" in claim.key else new).sum())


@checks("also_reclaimed")
def _(claim):
    truth, point = claim.truth, claim.point()
    was_noise = any(e == sd.NoiseAssigned(point, e.line) for e in truth.events[: claim.moment.k])
    return was_noise and not truth.core[point] and happens(claim, sd.NoiseReclaimed, point=point)


@checks("also_contested")
def _(claim):
    core, point, labels = (
        centre(claim),
        claim.point(),
        claim.truth.labels,
    )
    return reaches(claim, core, point) and labels[core] != labels[point] >= 0


@checks(*variants("border"), "reclaim")
def _(claim):
    truth, point, core = claim.truth, claim.point(), claim.point("core")
    if claim.question:
        return tells_count(claim) and not truth.core[point] and reaches(claim, core, point)
    taken = happens(claim, sd.NoiseReclaimed if claim.key == "reclaim" else TAKINGS, point=point)
    return tells_count(claim) and not truth.core[point] and reaches(claim, core, point) and taken


def is_contest(claim):
    truth, point = claim.truth, claim.point()
    rival = claim.cluster()
    return (
        not truth.core[point]
        and gap_to(truth, point, rival) <= truth.eps * (1 + TIE)
        and rival != truth.labels[point] >= 0
    )


@checks("contested")
def _(claim):
    truth, owner = claim.truth, claim.cluster("owner")
    earlier = opened_at(truth, owner) < opened_at(truth, claim.cluster())
    return is_contest(claim) and truth.labels[claim.point()] == owner and earlier


@checks("contested_nearest", "contested_tie")
def _(claim):
    truth, point = claim.truth, claim.point()
    ours, theirs = (gap_to(truth, point, each) for each in (truth.labels[point], claim.cluster()))
    return is_contest(claim) and (theirs <= ours * (1 + TIE)) == (claim.key == "contested_tie")


@checks("quiz_contested")
def _(claim):
    truth, point = claim.truth, claim.point()
    rivals = claim.cluster(), claim.cluster("owner")
    answer = claim.question.choices[claim.question.answer[0]]
    return answer == f"cluster {truth.labels[point]}" and all(
        gap_to(truth, point, each) <= truth.eps * (1 + TIE) for each in rivals
    )


def size_at_closing(claim):
    """Of the cluster that a line names, with its size in the end."""
    truth, cluster = claim.truth, claim.cluster()
    (at,) = (
        k
        for k, e in enumerate(truth.events)
        if e == sd.ClusterClosed(cluster, getattr(e, "size", 0), e.line)
    )
    closing = truth.run.state(at + 1)
    assert not closing.queue and at < claim.moment.k
    return (closing.labels == cluster).sum(), (truth.labels == cluster).sum()


@checks("close", "close_one", "also_closed")
def _(claim):
    then, in_the_end = size_at_closing(claim)
    return then == in_the_end and claim.shows("n", then)


@checks(*variants("cluster_tag"))
def _(claim):
    return claim.shows("n", (state(claim).labels == claim.cluster()).sum())


@checks(*variants("close_cores", "also_closed_cores", "cluster_tag_cores"))
def _(claim):
    cores = (claim.truth.core & (claim.truth.labels == claim.cluster())).sum()
    return size_at_closing(claim)[0] == cores and claim.shows("n", cores)


@checks("close_small")
def _(claim):
    truth, (size, _) = claim.truth, size_at_closing(claim)
    reached = truth.near[truth.core & (truth.labels == claim.cluster())].any(axis=0)
    return claim.shows("n", size) and size < truth.min_samples <= reached.sum()


@checks("close_all")
def _(claim):
    return (state(claim).roles == claim.truth.run.roles).all()


@checks("link")
def _(claim):
    a, b = claim.point(), claim.point("core")
    return reaches(claim, a, b) and reaches(claim, b, a) and happens(claim, sd.CoresLinked, point=a)


@checks("grow", "grow_again", "own_grow")
def _(claim):
    truth, cluster = claim.truth, claim.cluster()
    seeded = truth.events[opened_at(truth, cluster)].point == claim.point()
    if claim.key == "own_grow":
        return seeded
    spreads = (truth.labels == cluster).sum() > 1 or truth.near[claim.point()].sum() > 1
    return seeded and spreads and (claim.key == "grow" or cluster > 0)


@checks(*variants("all_noise"), "all_noise_final")
def _(claim):
    truth, points = claim.truth, [event.point for event in claim.events(sd.NoiseAssigned)]
    stays = claim.key != "all_noise_final" or (truth.labels[points] < 0).all()
    return points and not truth.core[points].any() and stays


@checks(*variants("scan", "scan_first", "own_scan"))
def _(claim):
    """Clusters are "more" only after others."""
    opened, n = claim.events(sd.ClusterOpened), claim.number()
    more = claim.key not in ("scan", "scan_one") or opened[-1].cluster >= n
    if claim.before:
        # However many stretches share the line, the viewer counts all that opens under it.
        under = claim.truth.events[claim.before.moments[claim.run].k : claim.moment.k]
        return n == sum(isinstance(each, sd.ClusterOpened) for each in under) and more
    return n in counted(claim, sd.ClusterOpened) and more


@checks("finish", "finish_one", "finish_none")
def _(claim):
    more = 0 if claim.key == "finish_none" else claim.number()
    closes = happens(claim, sd.ClusterClosed, cluster=claim.cluster())
    return closes and more in counted(claim, sd.ClusterOpened)


@checks(*variants("marking"))
def _(claim):
    return happens(claim, sd.NeighboursCounted, sd.CoreMarked)


@checks("linking", "linking_none")
def _(claim):
    picks = [e for e in claim.events(sd.PointVisited, sd.CoresLinked) if claim.truth.core[e.point]]
    told = happens(claim, sd.CoresLinked) == (claim.key == "linking")
    return claim.truth.options.algorithm.name == "graph" and picks and told


@checks("numbering")
def _(claim):
    return happens(claim, sd.ClusterOpened, sd.CoreJoined)


@checks("attaching")
def _(claim):
    turns = [e for e in claim.events(sd.PointVisited) if not claim.truth.core[e.point]]
    return rule(claim.truth) != "none" and (turns or happens(claim, *TAKINGS, sd.BorderContested))


@checks(*variants("result_none"), "result_too_few")
def _(claim):
    """A larger eps is advised only where it can help."""
    truth = claim.truth
    helps = truth.cores_at(np.inf).any()
    return not truth.core.any() and helps == (claim.key != "result_too_few")


@checks("race_opening")
def _(claim):
    a, b = claim.truths
    return np.array_equal(a.points, b.points) and a.options.order != b.options.order


def racer(claim):
    return claim.truths[claim.picture.run_names.index(claim.line.values["run"])]


@checks("race_taken")
def _(claim):
    truth, point, core = racer(claim), claim.point(), claim.point("core")
    rivals = set(truth.labels[truth.near[point] & truth.core].tolist())
    first = min(rivals, key=lambda cluster: opened_at(truth, cluster))
    return reaches(claim, core, point) and truth.labels[point] == truth.labels[core] == first


@checks("race_nearest", "race_tie")
def _(claim):
    truth, point = racer(claim), claim.point()
    rivals = set(truth.labels[truth.near[point] & truth.core].tolist())
    least, second, *_ = sorted(gap_to(truth, point, each) for each in rivals)
    nearest = gap_to(truth, point, truth.labels[point]) <= least * (1 + TIE)
    return nearest and (second <= least * (1 + TIE)) == (claim.key == "race_tie")


@checks("race_none")
def _(claim):
    return not len(contested_points(claim.truth))


@checks("race_late")
def _(claim):
    takings = [[e.point for e in truth.events if isinstance(e, TAKINGS)] for truth in claim.truths]
    return all(len(set(each)) == len(each) for each in takings)


@checks("map", "map_one", "map_unclaimed", "map_unclaimed_one", "map_none")
def _(claim):
    points = contested_points(claim.truth)
    roles = set(claim.truth.run.roles[points].tolist())
    if claim.key == "map_none":
        return not points
    return claim.shows("n", len(points)) and roles == {"noise" if "uncl" in claim.key else "border"}


@checks("map_close", "map_close_one", "map_close_all")
def _(claim):
    truth, (_, *close) = claim.truth, claim.frames[-1].moments
    for moment in close:
        point, cores = moment.ball.point, [arrow.source for arrow in moment.arrows]
        assert sorted(truth.groups[cores]) == sorted(truth.groups_reaching(point))
        for core in cores:
            nearest = truth.distances[point, truth.groups == truth.groups[core]].min()
            assert truth.distances[point, core] <= nearest * (1 + TIE)
    shown, points = {moment.ball.point for moment in close}, set(contested_points(truth))
    left_out = claim.number("rest") if claim.has("rest") else 0
    return shown <= points and claim.shows("shown", len(shown)) and left_out == len(points - shown)


@checks("map_chance")
def _(claim):
    truth, picture = claim.truth, claim.picture.canvas.picture(0)
    (cell,) = (i for i, region in enumerate(picture.regions) if claim.label.rect.meets([region]))
    point = claim.frames[-1].moments[cell].ball.point
    assert point == claim.point()
    rivals = np.isin(truth.groups, list(truth.groups_reaching(point)))
    chance = np.mean(truth.labels[rivals] != truth.labels[point])
    return abs(float(claim.line.values["chance"].rstrip("%")) - 100 * chance) < 0.501


@checks(*variants("why_border"))
def _(claim):
    truth, point = claim.truth, claim.point()
    return tells_count(claim) and not truth.core[point] and truth.groups_reaching(point)


@checks("why_direct", "why_reachable", "why_connected", "why_none")
def _(claim):
    truth, a, b = claim.truth, claim.point("a"), claim.point("b")
    return {
        "why_direct": reaches(claim, a, b),
        "why_reachable": truth.reachable(a, b),
        "why_connected": truth.connected(a, b),
        "why_none": not truth.connected(a, b),
    }[claim.key]


def answer(claim):
    return claim.question.choices[claim.question.answer[0]]


@checks("quiz_core")
def _(claim):
    return tells_count(claim) and (answer(claim) == "Yes") == claim.truth.core[claim.point()]


@checks("quiz_queue", "quiz_queued", "quiz_queued_one")
def _(claim):
    truth, core, before = claim.truth, claim.point("core"), state(claim)
    known = (
        before.labels >= 0
        if truth.options.algorithm.name != "classic"
        else before.roles != "unvisited"
    )
    new = set(np.flatnonzero(truth.near[core] & ~known).tolist()) - set(before.queue)
    return truth.core[core] and set(claim.question.answer) == new and claim.shows("n", len(new))


@checks(*variants("quiz_border"))
def _(claim):
    truth, point = claim.truth, claim.point()
    return not truth.core[point] and answer(claim) == f"cluster {truth.labels[point]}"


@checks("quiz_noise")
def _(claim):
    point = claim.point()
    stays = not claim.truth.groups_reaching(point)
    return state(claim).roles[point] == "noise" and (answer(claim) == "Yes") == stays


@checks("quiz_stays")
def _(claim):
    return not claim.truth.groups_reaching(claim.point())


@checks("quiz_saved")
def _(claim):
    point = claim.point()
    return reaches(claim, claim.point("core"), point) and not claim.truth.core[point]


@checks("own_count")
def _(claim):
    return happens(claim, sd.NeighboursCounted, point=claim.point(), count=claim.number("count"))


@checks("own_core", "own_border", "own_noise", "own_join")
def _(claim):
    kinds = {
        "own_core": (sd.CoreMarked, sd.ClusterOpened),
        "own_border": TAKINGS,
        "own_noise": sd.NoiseAssigned,
        "own_join": sd.CoreJoined,
    }
    point = claim.point()
    return claim.shows("count", claim.truth.counts[point]) and happens(
        claim, kinds[claim.key], point=point
    )


@checks("own_enqueue", "own_link")
def _(claim):
    kind = sd.PointEnqueued if claim.key == "own_enqueue" else sd.CoresLinked
    return happens(claim, kind, point=claim.point(), core=claim.point("core"))


@checks("own_contested")
def _(claim):
    return happens(claim, sd.BorderContested, point=claim.point(), cluster=claim.cluster())


@checks("own_queued", "own_queued_one")
def _(claim):
    return claim.number() in counted(claim, sd.PointEnqueued)


@checks("own_close")
def _(claim):
    return happens(claim, sd.ClusterClosed, cluster=claim.cluster())


@checks("own_none")
def _(claim):
    return (claim.truth.labels < 0).all()


@checks("legend_core", "legend_border", "legend_provisional", "legend_undecided")
def _(claim):
    role = {"provisional": "noise", "undecided": "unvisited"}.get(claim.key[7:], claim.key[7:])
    return claim.shows("n", (claim.truth.run.state(claim.moment.counted).roles == role).sum())


@checks("queue", "stack", "random", "legend_queued")
def _(claim):
    named = claim.key in ("legend_queued", claim.truth.options["frontier"])
    return named and claim.shows("n", len(claim.truth.run.state(claim.moment.counted).queue))


@checks("legend_contested")
def _(claim):
    events = claim.truth.events[: claim.moment.counted]
    return claim.shows("n", len({e.point for e in events if isinstance(e, sd.BorderContested)}))


@checks("count_running", "count_past")
def _(claim):
    ball = claim.moment.ball
    within = claim.number("count") <= claim.truth.counts[ball.point] * (1 + 1e-6)
    return within and claim.shows("min_samples", claim.truth.min_samples)


def is_only_change(claim, *names):
    """Whether the run differs from the first in nothing else that could move a label."""
    a, b = claim.truths[0], claim.truth
    same = {
        "eps": a.eps == b.eps,
        "min_samples": a.min_samples == b.min_samples,
        "border": rule(a) == rule(b),
        "order": a.options.order == b.options.order or "first" not in (rule(a), rule(b)),
    }
    inputs = np.array_equal(a.distances, b.distances) and np.array_equal(a.weights, b.weights)
    return inputs and all(equal for name, equal in same.items() if name not in names)


@checks("cause_smaller", "cause_larger")
def _(claim):
    larger = claim.truth.eps > claim.truths[0].eps
    return is_only_change(claim, "eps") and larger == (claim.key == "cause_larger")


@checks("cause_stricter", "cause_laxer")
def _(claim):
    more = np.sign(claim.truth.core.sum() - claim.truths[0].core.sum())
    return is_only_change(claim, "min_samples") and more == (1 if "lax" in claim.key else -1)


@checks("cause_first", "cause_nearest", "cause_none")
def _(claim):
    return is_only_change(claim, "border", "order") and claim.key == f"cause_{rule(claim.truth)}"


@checks("cause_density", "compare_running")
def _(claim):
    truths = claim.truths if claim.key == "compare_running" else [claim.truth]
    return any(
        each.options.algorithm.name in ("classic", "cores-first", "graph") for each in truths
    )

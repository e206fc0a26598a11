"""The claims of the still and the film of `diff`. The runs' rows have names that pair them."""

from functools import cached_property, lru_cache
from itertools import pairwise, product

import numpy as np

from claims.claims import checks, claims_nothing
from claims.truth import TIE
from stepdbscan.render import marks


def both(*keys):
    return [key + end for key in keys for end in ("", "_one")]


class Facts:
    """What changed, by brute force. Index 0 is the old run and 1 the new, and rows are names."""

    def __init__(self, *truths):
        self.truths = truths
        self.labels = [dict(zip(t.run.names, t.labels.tolist(), strict=True)) for t in truths]
        self.anchors = [
            {
                name
                for name, role in zip(t.run.names, t.run.roles, strict=True)
                if role in ("core", "member")
            }
            for t in truths
        ]
        self.rules = [t.options["border"] or "first" for t in truths if "core" in t.run.roles]
        old, new = self.labels
        self.shared = old.keys() & new.keys()
        self.removed, self.added = old.keys() - new.keys(), new.keys() - old.keys()
        self.edges = {(old[name], new[name]) for name in self.anchors[0] & self.anchors[1]}

    @cached_property
    def edited(self):
        if self.truths[0].options.metric == "precomputed":
            return set()
        old, new = (
            {n: tuple(t.run._setup.points.given[r]) for n, r in t.rows.items()} for t in self.truths
        )
        return {name for name in self.shared if old[name] != new[name]}

    def partners(self, side, label):
        return {edge[1 - side] for edge in self.edges if edge[side] == label}

    def clusters(self, side, fits):
        return [
            c for c in set(self.labels[side].values()) - {-1} if fits(len(self.partners(side, c)))
        ]

    def distance(self, side, a, b):
        truth = self.truths[side]
        return truth.distances[truth.rows[a], truth.rows[b]]

    def within(self, side, a, b):
        return self.distance(side, a, b) <= self.truths[side].eps * (1 + TIE)

    def reaching(self, side, name):
        return {
            self.labels[side][core] for core in self.anchors[side] if self.within(side, name, core)
        }

    def could_go_either_way(self, name):
        old, new = (labels[name] for labels in self.labels)
        return (
            len(self.rules) == 2
            and "first" in self.rules
            and all(
                len(self.reaching(side, name)) > 1 and name not in self.anchors[side]
                for side in (0, 1)
            )
            and bool(self.reaching(0, name) & self.partners(1, new))
            and bool(self.reaching(1, name) & self.partners(0, old))
        )

    @cached_property
    def counts(self):
        pairs = {name: (self.labels[0][name], self.labels[1][name]) for name in self.shared}
        moved = [name for name, pair in pairs.items() if min(pair) >= 0 and pair not in self.edges]
        by_order = sum(map(self.could_go_either_way, moved))
        return {
            "merge": len(self.clusters(1, lambda n: n > 1)),
            "split": len(self.clusters(0, lambda n: n > 1)),
            "appeared": len(self.clusters(1, lambda n: n == 0)),
            "vanished": len(self.clusters(0, lambda n: n == 0)),
            "noise": sum((old < 0) != (new < 0) for old, new in pairs.values()),
            "switched": len(moved) - by_order,
            self.mover: by_order,
        }

    @property
    def mover(self):
        return "order" if len(set(self.rules)) == 1 else "rule"


_facts = lru_cache(1)(Facts)


def facts(claim):
    return _facts(*claim.truths)


def position(claim):
    """The plot that a line speaks of: the one that a title stands over, or else the first."""
    regions = claim.picture.canvas.picture(0).regions
    return next(
        (i for i, r in enumerate(regions) if claim.label and claim.label.rect.meets([r])), 0
    )


def moment(claim):
    return claim.frames[-1].moments[position(claim)]


def content(claim):
    return claim.picture.canvas.picture(0).plots[0].content


def named(claim, spots):
    return [content(claim).space.points.names[spot] for spot in spots]


def seen(claim):
    """The number of the cluster in whose colour each row is drawn, by name."""
    state = content(claim).state(moment(claim).k)
    drawn = np.flatnonzero(state.roles != "skipped")
    return dict(zip(named(claim, drawn), state.labels[drawn].tolist(), strict=True))


def joined_side(claim):
    return int("merge" in claim.key)


def in_view(claim, spots):
    plot, camera = claim.picture.canvas.picture(0).plots[position(claim)], moment(claim).camera
    viewport = plot.viewport.through(camera) if camera else plot.viewport
    return set(spots) <= set(viewport.seen(0).tolist())


def chain(claim):
    """The chain that is drawn, if it is one of cores in the run that has the clusters joined."""
    f, side, links = facts(claim), joined_side(claim), moment(claim).arrows
    spots = [links[0].source, *(link.target for link in links)]
    names = named(claim, spots)
    assert all(link.form == "link" for link in links) and in_view(claim, spots)
    assert set(names) <= f.anchors[side] and all(f.within(side, *two) for two in pairwise(names))
    return names


def ringed(claim):
    assert in_view(claim, moment(claim).marked) and claim.shows("n", len(moment(claim).marked))
    return named(claim, moment(claim).marked)


claims_nothing("diff_comma", "diff_and", "diff_labels")
checks(*both("diff_before"))(
    lambda c: c.shows("n", len(set(seen(c).values()) - {-1})) and seen(c) == facts(c).labels[0]
)
checks("diff_before_none")(lambda claim: set(facts(claim).labels[0].values()) == {-1})
checks(*both("diff_removed"))(
    lambda c: c.shows("n", len(facts(c).removed)) and not facts(c).removed & seen(c).keys()
)
checks(*both("diff_added"))(
    lambda c: c.shows("n", len(facts(c).added)) and facts(c).added <= seen(c).keys()
)
checks(*both("diff_edited"))(lambda claim: claim.shows("n", len(facts(claim).edited)))


@checks("diff_reordered")
def _(claim):
    old, new = ([n for n in labels if n in facts(claim).shared] for labels in facts(claim).labels)
    return old != new


@checks("diff_settings", "diff_settings_other")
def _(claim):
    old, new = (truth.options for truth in claim.truths)
    return any(name not in old.specs or old[name] != new[name] for name in new.specs)


@checks("diff_roles")
def _(claim):
    old = facts(claim).labels[0]
    kept = facts(claim).shared - facts(claim).edited
    return all(c in (old[n], -1) for n, c in seen(claim).items() if n in kept and old[n] >= 0)


@checks("diff_merge_gap", "diff_split_gap", "diff_title_merge_gap", "diff_title_split_gap")
def _(claim):
    f, side, lines = facts(claim), 1 - joined_side(claim), moment(claim).arrows
    ends = named(claim, [lines[0].source, lines[-1].target])
    if claim.key == "diff_title_merge_gap":
        chain(claim)
    elif claim.has("a"):
        shown = f.labels[0] if side == 0 else seen(claim)
        assert {shown[end] for end in ends} == {claim.cluster("a"), claim.cluster("b")}
    cores = (
        [n for n in f.anchors[side] if f.labels[side][n] == f.labels[side][end]] for end in ends
    )
    gap = min(f.distance(side, a, b) for a, b in product(*cores))
    assert lines[0].form == "link" or np.isclose(f.distance(side, *ends), gap)
    return claim.shows("distance", gap, 2) and claim.number("distance") > claim.truths[side].eps


@checks("diff_merge_chain")
def _(claim):
    ends, old = chain(claim)[:: len(chain(claim)) - 1], facts(claim).labels[0]
    return {old[end] for end in ends} == {claim.cluster("a"), claim.cluster("b")}


@checks("diff_split_chain")
def _(claim):
    (old, new), names = facts(claim).labels, chain(claim)
    return {old[name] for name in names} == {claim.cluster()} and new[names[0]] != new[names[-1]]


@checks(*both("diff_merge_rows", "diff_split_rows"))
def _(claim):
    f, side = facts(claim), joined_side(claim)
    changed = f.edited | (f.added if side else f.removed)
    return all(
        r in changed and any(f.within(side, r, n) for n in chain(claim)) for r in ringed(claim)
    )


@checks(
    *(
        f"diff_how_{how}"
        for how in ("added", "removed", "edited", "added_or_edited", "removed_or_edited")
    )
)
def _(claim):
    kinds = [getattr(facts(claim), how) for how in claim.line.text.split(" or ")]
    rows = set(ringed(claim.parent))
    return rows <= set().union(*kinds) and all(rows & kind for kind in kinds)


@checks(*both("diff_merge_cores", "diff_split_cores"))
def _(claim):
    f, side, rows = facts(claim), joined_side(claim), set(ringed(claim))
    return rows <= set(chain(claim)) & f.shared and not rows & f.anchors[1 - side]


@checks("diff_merge_link", "diff_split_link")
def _(claim):
    (link,) = (each for each in moment(claim).arrows if each.label)
    f, side, ends = facts(claim), joined_side(claim), named(claim, link[:2])
    is_stretched = f.within(side, *ends) and not f.within(1 - side, *ends)
    return is_stretched and claim.shows("distance", f.distance(side, *ends), 2)


def merges(claim):
    """The old clusters of each merge, with the one number that its points are drawn in, or None."""
    f, now = facts(claim), seen(claim)
    for label in f.clusters(1, lambda n: n > 1):
        numbers = {now[name] for name, own in f.labels[1].items() if own == label}
        yield f.partners(1, label), numbers.pop() if len(numbers) == 1 else None


def pieces(claim):
    """The numbers in which the pieces of a cluster that split are drawn."""
    f, now = facts(claim), seen(claim)
    return {now[n] for n in f.anchors[0] & f.anchors[1] if f.labels[0][n] == claim.cluster()}


checks("diff_merge")(lambda c: ({c.cluster("a"), c.cluster("b")}, c.cluster()) in merges(c))
checks("diff_merge_many")(
    lambda c: (c.number(), c.cluster()) in [(len(old), new) for old, new in merges(c)]
)
checks("diff_title_merge")(lambda c: c.number() in [len(old) for old, _ in merges(c)])
checks("diff_split")(lambda c: pieces(c) == {c.cluster("a"), c.cluster("b")})
checks("diff_split_many")(lambda claim: len(pieces(claim)) == claim.number())
checks("diff_title_split")(lambda claim: len(pieces(claim)) > 1)
checks("diff_title_appeared")(lambda claim: facts(claim).counts["appeared"] > 0)
checks("diff_title_vanished")(lambda claim: facts(claim).counts["vanished"] > 0)


@checks("diff_appeared")
def _(claim):
    f = facts(claim)
    (label,) = {f.labels[1][n] for n, c in seen(claim).items() if c == claim.cluster()}
    return not f.partners(1, label)


@checks("diff_vanished")
def _(claim):
    return (
        not facts(claim).partners(0, claim.cluster())
        and claim.cluster() not in seen(claim).values()
    )


@checks(
    "diff_contest", "diff_winner_order", "diff_winner_rule", "diff_title_order", "diff_title_rule"
)
def _(claim):
    f, now, arrows = facts(claim), seen(claim), moment(claim).arrows
    point, *cores = named(claim, [arrows[0].target, *(arrow.source for arrow in arrows)])
    assert f.could_go_either_way(point) and all(f.within(1, point, core) for core in cores)
    if claim.key == "diff_contest":
        return [now[core] for core in cores] == [claim.cluster("a"), claim.cluster("b")]
    return claim.key.endswith(f.mover) and claim.shows("cluster", now[point])


@checks(*both("diff_moved_order", "diff_moved_rule"))
def _(claim):
    return claim.shows("n", facts(claim).counts[claim.key.split("_")[2]])


def top(claim):
    return top(claim.parent) if claim.parent else claim


KINDS = "merge", "split", "appeared", "vanished", "noise", "switched", "order", "rule"


@checks(*both(*(f"diff_count_{kind}" for kind in KINDS)))
def _(claim):
    total = facts(claim).counts[claim.key.split("_")[2]]
    return (
        claim.number() <= total if top(claim).key == "diff_elsewhere" else claim.shows("n", total)
    )


def listed(claim):
    return len(claim.line.values["what"].replace(" and ", ", ").split(", "))


checks("diff_elsewhere")(lambda claim: listed(claim) <= 4)


@checks("diff_total", "diff_same", "diff_renumbered")
def _(claim):
    """The picture ends on the new clusters, each in one colour and under one number."""
    f, now = facts(claim), seen(claim)
    ends = {(label, now[name]) for name, label in f.labels[1].items()}
    assert len(ends) == len(set(now.values())) == len(set(f.labels[1].values()))
    snapshot = content(claim).snapshot(moment(claim).k, True)
    assert (
        marks.RINGED_DOT not in marks.kind_of(snapshot.marks) and now.keys() == f.labels[1].keys()
    )
    changes = sum(map(bool, f.counts.values()))
    if claim.key == "diff_total":
        return listed(claim) == changes
    assert all(now[name] == f.labels[0][name] for name in f.shared)
    return not changes and any(a != b for a, b in f.edges) == (claim.key == "diff_renumbered")


@checks(*both("diff_close", "diff_close_ringed"))
def _(claim):
    f, (_, *close) = facts(claim), claim.frames[-1].moments
    rows = set(named(claim, [spot for each in close for spot in each.marked]))
    changed = rows <= f.added | f.removed | f.edited
    return claim.shows("n", len(close)) and changed and bool(rows) == ("ringed" in claim.key)

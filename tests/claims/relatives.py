"""Checkers for the lines that DBSCAN's relatives share, and the definitions that they share."""

import numpy as np

from claims.claims import checks, claims_nothing
from claims.truth import TIE
from stepdbscan.engine.events import ClusterClosed, PointAssigned
from stepdbscan.families import find
from stepdbscan.render.items import Shape
from stepdbscan.story.wording import code_key

DBSCAN = ("classic", "cores-first", "graph")
RELATIVES = "kmeans", "optics", "agglomerative", "hdbscan"

claims_nothing(
    *(code_key(name, line) for name in RELATIVES for line in ("title", *find(name).pseudocode))
)


def family(truth):
    return truth.options.algorithm.name


def at_most(a, b):
    return a <= b * (1 + TIE) + 1e-13


def equal(a, b):
    return at_most(a, b) and at_most(b, a)


def core_distances(truth):
    """The least radius at which each ball holds min_samples points, if that radius is allowed."""
    if truth.min_samples > truth.size:
        return np.full(truth.size, np.inf)
    found = np.sort(truth.distances, axis=1)[:, truth.min_samples - 1]
    return np.where(at_most(found, truth.options["max_eps"] or np.inf), found, np.inf)


def sizes(truth):
    return [int(n) for n in np.bincount(truth.labels[truth.labels >= 0]) if n]


def closes_a_cluster_of_that_size(claim):
    closed = [event.cluster for event in claim.events(ClusterClosed)]
    size = (claim.truth.labels == claim.cluster()).sum()
    return claim.cluster() in closed and claim.number() == size


def steering(truth):
    """Those of eps, min_samples and k that decide a run's clusters."""
    options, name = truth.options, family(truth)
    if name == "kmeans":
        return {"k": options["k"] or len(options["start"])}
    if name == "agglomerative":
        by_eps = options.eps and not options["k"]
        return {"eps": options.eps} if by_eps else {"k": options["k"] or min(2, truth.size)}
    if name == "hdbscan" or (name == "optics" and (options["xi"] or not options.eps)):
        return {"min_samples": truth.min_samples}
    return {"eps": truth.eps if name in DBSCAN else options.eps, "min_samples": truth.min_samples}


def same_input(a, b):
    return np.array_equal(a.distances, b.distances) and np.array_equal(a.weights, b.weights)


def only_the_method_differs(claim):
    ours, theirs = steering(claim.truth), steering(claim.truths[0])
    alike = all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys())
    return alike and same_input(claim.truth, claim.truths[0])


def is_drawn_at(claim, value):
    """Whether a label in a chart stands by the level that it names, or by an arrow up to it."""
    chart, rect = claim.picture.canvas.picture(0).chart.chart, claim.label.rect
    if chart is None or rect.cut(chart.rect) != rect:
        return True
    canvas = claim.picture.canvas
    shapes = [item for item in canvas.items(claim.frames[-1]) if isinstance(item, Shape)]
    corners = [item.path.vertices for item in shapes if item.ink.face == canvas.theme.accent]
    wide = [xy for xy in corners if abs(np.ptp(xy[:, 0]) - chart.rect.width) < 2]
    lines = [xy[:, 1].mean() for xy in wide if np.ptp(xy[:, 1]) < 5]
    y = chart.rect.bottom - value / chart.top * chart.rect.height
    return any(abs(y - line) < 3 for line in lines) if lines else value > 0.994 * chart.top


@checks("measured", "measured_one")
def _(claim):
    distance = core_distances(claim.truth)[claim.point()]
    if claim.key == "measured_one":
        return claim.truth.min_samples == 1
    return claim.shows("min_samples", claim.truth.min_samples) and claim.shows(
        "distance", distance, 3
    )


@checks("assigned")
def _(claim):
    joins = any(event.point == claim.point() for event in claim.events(PointAssigned))
    return joins and claim.truth.labels[claim.point()] == claim.cluster()


@checks("cut_level")
def _(claim):
    """A linkage's cut gives its clusters when it is typed."""
    level = claim.number("eps")
    if claim.label and not is_drawn_at(claim, level):
        return False
    return any(
        family(truth) == "agglomerative" and gives_the_clusters(truth, level)
        for truth in claim.truths
    )


def gives_the_clusters(truth, eps):
    return np.array_equal(truth.run.rerun(eps=eps).labels, truth.labels)

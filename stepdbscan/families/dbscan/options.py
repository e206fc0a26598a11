"""What steers DBSCAN besides eps, min_samples and the order."""

from dataclasses import replace

from stepdbscan.settings import values
from stepdbscan.settings.options import CLUSTERING, Spec, choice

OPTIONS = {
    "frontier": choice(
        "queue",
        CLUSTERING,
        "frontier",
        "queue stack random",
        "classic, cores-first: which waiting point is next",
    ),
    "border": choice(
        None,
        CLUSTERING,
        "border rule",
        "first nearest none",
        "classic, cores-first, graph: who gets a border point (default: first; graph, nearest)",
    ),
    "numbering": replace(
        choice(
            "found",
            CLUSTERING,
            "numbering",
            "found stable",
            "classic, cores-first, graph: stable numbers clusters by size, alike in any row order",
        ),
        has_control=False,
    ),
}
WATCHED_OPTIONS = {
    "call": Spec(
        CLUSTERING,
        "CODE",
        values.text,
        "your own program: how to call it, such as 'Mine(eps, min_samples).fit(X)'",
        # A call is written for one program, so another algorithm does not inherit it.
        outdates=("algorithm",),
        has_control=False,
    ),
}

"""How one run of a comparison differs from the first, and why, in words."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.data.arrays import Floats
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.state import Result
from stepdbscan.settings.options import CLUSTERING
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.wording import Words

METRIC_OPTIONS = ("metric", "p", "axis_weights")


def what_differs(words: Words, old: Result, new: Result) -> str | None:
    """Every change to whole clusters or, where there is none, every change to points."""
    change = Change(old, new)
    clauses = list(_of_clusters(words, change)) or list(_of_points(words, change, old, new))
    if len(clauses) < 2:
        return clauses[0] if clauses else None
    first, *middle, last = clauses
    for clause in middle:
        first = words("differs_list", a=first, b=clause)
    return words("differs_both", a=first, b=last)


def _of_clusters(words: Words, change: Change) -> Iterator[str]:
    split, merged = change.split, change.merged
    if change.is_tangled:
        yield words("differs_cut", n=len(split))
    else:
        if merged:
            yield words("differs_merged", n=sum(map(len, merged.values())), pieces=len(merged))
        if split:
            yield words("differs_split", n=len(split), pieces=sum(map(len, split.values())))
    if change.vanished:
        yield words("differs_lost", n=len(change.vanished))
    if change.appeared:
        yield words("differs_found", n=len(change.appeared))


def _of_points(words: Words, change: Change, old: Result, new: Result) -> Iterator[str]:
    before, after = old.labels[change.differs], new.labels[change.differs]
    kinds = {
        "differs_moved": (before >= 0) & (after >= 0),
        "differs_noisier": after < 0,
        "differs_cleaner": before < 0,
    }
    return (words(key, n=int(points.sum())) for key, points in kinds.items() if points.any())


def why_it_differs(first: Narrator[Algorithm], other: Narrator[Algorithm]) -> str | None:
    """A reason is known only where a single thing was changed."""
    a, b = first.algorithm, other.algorithm
    inputs = {
        "cause_data": not np.array_equal(a.points.coords, b.points.coords, equal_nan=True),
        "cause_weights": not np.array_equal(_weights(a), _weights(b)),
        "cause_metric": any(a.settings[name] != b.settings[name] for name in METRIC_OPTIONS),
    }
    changed = [key for key, differs in inputs.items() if differs]
    if not changed:
        return other.cause(first)
    return other.words(changed[0]) if len(changed) == 1 and _same_method(a, b) else None


def _weights(algorithm: Algorithm) -> Floats:
    weights = algorithm.points.weights
    return np.ones(len(algorithm.points)) if weights is None else weights


def _same_method(a: Algorithm, b: Algorithm) -> bool:
    """Whether they agree in all but their input. A suggested eps changes with the input."""
    specs = a.settings.specs
    names = [n for n in specs if specs[n].group == CLUSTERING and n not in METRIC_OPTIONS]
    suggested = a.settings.eps is None and a.eps is not None
    return not suggested and all(a.settings[name] == b.settings[name] for name in names)

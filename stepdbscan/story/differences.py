"""How one run of a comparison differs from the first, and why, in words.

`what_differs` puts a `Change` into words. `why_it_differs` gives a reason only if a single thing
was set differently, because with two, either might be the cause. It names a change of input itself,
and otherwise asks the narrator, which uses `same_input` and `set_alike` to rule out other causes.
"""

from collections.abc import Iterator

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.data.arrays import Floats
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.engine.state import Result
from stepdbscan.settings.options import CLUSTERING, DATA
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.wording import Words

METRIC_OPTIONS = ("metric", "p", "axis_weights")


def what_differs(words: Words, old: Result, new: Result) -> str | None:
    """Every change to whole clusters or, where there is none, every change to points."""
    change = Change(old, new)
    clauses = [*_of_clusters(words, change), *_of_handovers(words, change, old, new)]
    clauses = clauses or list(_of_points(words, change, old, new))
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


def _of_handovers(words: Words, change: Change, old: Result, new: Result) -> Iterator[str]:
    """Without these, "appear" suggests that the points were noise, and "vanish" that they are."""
    in_new = np.isin(new.labels, change.appeared)
    if left := int((in_new & (old.labels >= 0)).sum()):
        yield words("differs_left", n=left)
    if taken := int((np.isin(old.labels, change.vanished) & (new.labels >= 0) & ~in_new).sum()):
        yield words("differs_absorbed", n=taken)


def _of_points(words: Words, change: Change, old: Result, new: Result) -> Iterator[str]:
    before, after = old.labels[change.differs], new.labels[change.differs]
    kinds = {
        "differs_moved": (before >= 0) & (after >= 0),
        "differs_noisier": after < 0,
        "differs_cleaner": before < 0,
    }
    return (words(key, n=int(points.sum())) for key, points in kinds.items() if points.any())


def why_it_differs(first: Narrator[Algorithm], other: Narrator[Algorithm]) -> str | None:
    """A clause that names the cause, or None unless exactly one thing was changed."""
    a, b = first.algorithm, other.algorithm
    inputs = {
        "cause_data": not np.array_equal(a.points.coords, b.points.coords, equal_nan=True),
        "cause_weights": not np.array_equal(_weights(a), _weights(b)),
        "cause_metric": not _same_metric(a, b),
    }
    changed = [key for key, differs in inputs.items() if differs]
    if not changed:
        return other.cause(first)
    return other.words(changed[0]) if len(changed) == 1 and _same_method(a, b) else None


def _same_metric(a: Algorithm, b: Algorithm) -> bool:
    return all(a.settings[name] == b.settings[name] for name in METRIC_OPTIONS)


def _weights(algorithm: Algorithm) -> Floats:
    weights = algorithm.points.weights
    return np.ones(len(algorithm.points)) if weights is None else weights


def _same_method(a: Algorithm, b: Algorithm) -> bool:
    """Whether they agree in all but their input. A suggested eps changes with the input."""
    specs = a.settings.specs
    names = [n for n in specs if specs[n].group == CLUSTERING and n not in METRIC_OPTIONS]
    suggested = a.settings.eps is None and a.eps is not None
    return not suggested and all(a.settings[name] == b.settings[name] for name in names)


def same_places(a: Algorithm, b: Algorithm) -> bool:
    """Whether both met the same points at the same distances, and so are drawn alike."""
    return not a.settings.differs(b.settings, DATA) and _same_metric(a, b)


def same_input(a: Algorithm, b: Algorithm) -> bool:
    """Whether both met the same points, at the same distances and in the same order."""
    return same_places(a, b) and np.array_equal(a.order, b.order)


def steering(algorithm: Algorithm) -> dict[str, object]:
    """Those of eps, min_samples and k that bear on a run, with their values in effect."""
    values = {
        "eps": algorithm.eps,
        "min_samples": algorithm.settings.min_samples * ("min_samples" in algorithm.uses),
        "k": getattr(algorithm, "k", None),
    }
    return {name: v for name, v in values.items() if v}


def set_alike(a: Algorithm, b: Algorithm) -> bool:
    """Whether only the method differs: the input is the same, and so is what steers both."""
    ours, theirs = steering(a), steering(b)
    return same_input(a, b) and all(ours[name] == theirs[name] for name in ours.keys() & theirs)

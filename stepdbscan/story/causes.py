"""What was set differently in two runs. A reason is known only where it has no rival."""

import numpy as np

from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.settings.options import DATA


def same_input(a: Algorithm, b: Algorithm) -> bool:
    """Whether both met the same points, at the same distances and in the same order."""
    measures = ("metric", "p", "axis_weights")
    return (
        not a.settings.differs(b.settings, DATA)
        and all(a.settings[name] == b.settings[name] for name in measures)
        and np.array_equal(a.order, b.order)
    )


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

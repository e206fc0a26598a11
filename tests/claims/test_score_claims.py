"""All that the ending with the known classes says is true."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import stepdbscan as sd
from claims.claims import audit
from claims.tables import examples, point_sets
from stepdbscan.api.saveable import Drawable
from stepdbscan.film.score import Ending


class Ended(Drawable):
    """Only the ending of a run or a comparison."""

    def __init__(self, runs):
        self._setup, self._others = runs[0]._setup, [run._setup for run in runs[1:]]

    def _film(self, setup, moving):
        return Ending([setup, *self._others]).film()


@examples(0.4)
@given(point_sets(40), st.integers(0, 10**6), st.lists(st.sampled_from([0.1, 1, 2]), max_size=2))
def test_the_ending_is_true(points, seed, others):
    rng = np.random.default_rng(seed)
    names = np.array(["ash", "elm", "7", "oak", "fir", "-1"][-rng.integers(2, 7) :])
    near = sd.trace(points, rng.choice([0.7, 1, 1.5]), 2).labels
    truth = np.where(near < 0, "-1", names[near % len(names)]).astype(object)
    changed = rng.random(len(points)) < rng.choice([0, 0.2, 1])
    truth[changed] = rng.choice([*names, "nan"], changed.sum())
    truth[0] = names[0]
    runs = [sd.trace(points, 1, 3, truth=truth)]
    runs += [runs[0].rerun(eps=eps, min_samples=4 + n) for n, eps in enumerate(others)]
    audit(lambda: Ended(runs), runs, labels=seed % 4 == 0)

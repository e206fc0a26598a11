"""Clusters against known classes, with scikit-learn as the oracle."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from stepdbscan.analysis.agreement import adjusted_rand

PAIRS = st.lists(st.tuples(st.integers(-1, 4), st.integers(-1, 6)), max_size=40)


@given(PAIRS)
def test_the_index_is_scikit_learns(pairs):
    a, b = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
    assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-12)


def test_the_index_does_not_overflow():
    a = np.random.default_rng(0).integers(0, 2, 300_000, dtype=np.int32)
    b = np.where(np.arange(len(a)) % 5, a, -1)
    assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-12)

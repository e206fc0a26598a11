"""Each shortcut against the plain way of getting the same thing."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from support import grid_cases, scatter

import stepdbscan as sd
from stepdbscan.families.dbscan.algorithms import spanning
from stepdbscan.render.wedges import outer_wedges
from stepdbscan.space import index, neighbours

SEEDS = st.integers(0, 10**6)


@given(
    grid_cases(),
    st.sampled_from(["classic", "cores-first", "graph"]),
    st.sampled_from(["first", "nearest", "none"]),
    SEEDS,
)
def test_the_core_that_takes_a_border_point_is_the_one_in_the_events(case, form, border, seed):
    run = sd.trace(*case, algorithm=form, border=border, order="random", seed=seed)
    family = run._setup.algorithm
    assert dict(family.claims()) == dict(family.claims_of_a_run())


@given(grid_cases(), SEEDS)
def test_links_found_at_once_are_those_found_in_batches(case, seed):
    run = sd.trace(*case)
    space = run._setup.algorithm.space
    cores = np.random.default_rng(seed).permutation(np.flatnonzero(run.roles == "core"))
    np.testing.assert_array_equal(
        spanning._at_once(space.pairs, cores, len(space)), spanning._in_batches(space, cores)
    )


@given(grid_cases(400), st.sampled_from(["euclidean", "cityblock", "chebyshev"]), st.integers(1, 9))
def test_weighing_by_blocks_is_weighing_each_ball(case, metric, stretch):
    points, eps, _ = case
    space = sd.trace(points, stretch * eps, metric=metric)._setup.algorithm.space
    weights = 3 * scatter(len(points))[:, 0]
    expected = (cdist(points, points, metric) <= space.reach) @ weights
    np.testing.assert_allclose(space.index.weigh(weights, space.reach), expected)


@settings(max_examples=40)
@given(SEEDS, st.integers(2, 12))
def test_setting_repeats_aside_changes_no_distance_or_cluster(seed, min_samples):
    rng = np.random.default_rng(seed)
    spots = rng.random((30, 2))
    points = spots[rng.permutation(np.r_[[0] * 60, rng.geometric(0.15, 140) % 30])]

    def results(sample):
        with patch.object(index, "SAMPLE", sample):
            run = sd.trace(points, algorithm="hdbscan", min_samples=min_samples)
            space = sd.trace(points, 0.1)._setup.algorithm.space
            assert (space.index.piles is None) == (sample > len(points))
            return run.labels, space.nearest(np.arange(len(points)), [min_samples])[0][:, 0]

    np.testing.assert_array_equal(results(100), results(1000))


@pytest.mark.parametrize("eps", [1e-5, 1e-3, 0.1, 2])
def test_the_outer_wedges_cover_what_all_the_wedges_do(eps):
    xy = np.random.default_rng(0).normal((1, 0), 0.6, (800, 2))
    outer = outer_wedges(xy, np.arange(len(xy)), eps)
    turns = np.linspace(0, 2 * np.pi, 5000)
    covers = cdist(np.column_stack([np.cos(turns), np.sin(turns)]), xy, "cosine") <= eps
    assert len(outer) < len(xy)
    np.testing.assert_array_equal(covers[:, outer].any(axis=1), covers.any(axis=1))


@given(SEEDS, st.sampled_from(["euclidean", "cityblock", "chebyshev"]), st.integers(1, 12))
def test_dense_data_gets_the_labels_that_listed_pairs_give(seed, metric, min_samples):
    rng = np.random.default_rng(seed)
    columns, spots = rng.integers(1, 4), rng.integers(1, 25)
    centres = rng.uniform(0, 6, (spots, columns))
    points = (centres[rng.integers(spots, size=300)] + rng.normal(0, 0.1, (300, columns))).round(2)
    given = points, rng.choice([0.1, 0.5, 1]), min_samples
    listed = sd.trace(*given, metric=metric, border="nearest").algorithm.solution.labels
    with patch.multiple(neighbours, HELD_PAIRS=0, HELD_PAIRS_PER_POINT=0):
        solution = sd.trace(*given, metric=metric, border="nearest").algorithm.solution
        assert solution.space.pairs is None
        np.testing.assert_array_equal(solution.labels, listed)

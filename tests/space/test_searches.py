"""The search by blocks and the k-d tree give the same answers, and so the same clusters."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

import stepdbscan as sd
from stepdbscan.space import index, mutual, neighbours, search
from stepdbscan.space.components import linked_groups
from stepdbscan.space.search import blocks, nearest, scan, tree
from stepdbscan.space.search.gauges import ProductGauge
from stepdbscan.space.search.scan import BlockSearch
from stepdbscan.space.search.tree import TreeSearch

POWERS = st.sampled_from([2, 2, 2, 1, 3, np.inf])


@contextmanager
def small_parts(by_tree=None, dense=False):
    """Small data is cut into many blocks, tiles and slabs. `dense` lists no pairs."""
    with ExitStack() as stack:
        stack.enter_context(patch.object(blocks, "SIZE", 16))
        stack.enter_context(patch.multiple(scan, SIZE=16, TILE=24))
        stack.enter_context(patch.multiple(nearest, TILE=40, FEWEST_LANES=4))
        stack.enter_context(patch.multiple(tree, SLAB=20, FEWEST_CENTRES=30))
        stack.enter_context(patch.object(mutual, "FEW_POINTS", 0))
        if by_tree is not None:
            stack.enter_context(patch.object(search, "suits_a_tree", lambda *_: by_tree))
        if dense:
            limits = {"HELD_PAIRS": 0, "HELD_PAIRS_PER_POINT": 0, "MOST_GRAPH_PAIRS": 0}
            stack.enter_context(patch.multiple(neighbours, **limits))
        yield


@st.composite
def awkward(draw):
    """Points with large offsets, near-duplicates, piles and ties, and a radius that some meet."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    size, columns = draw(st.integers(2, 150)), draw(st.sampled_from([1, 2, 3, 9, 40, 300]))
    centres = rng.normal(0, draw(st.sampled_from([0, 3, 1e4, 1e7])), (4, columns))
    points = rng.normal(size=(size, columns))
    if draw(st.booleans()):
        points = points.round()
    if wobble := draw(st.sampled_from([0, 1e-300, 1e-7])):
        points = points[rng.integers(size // 3 + 1, size=size)] + wobble * rng.normal(
            size=points.shape
        )
    points += centres[rng.integers(4, size=size)].round() + draw(st.sampled_from([0, 1e8]))
    p = draw(POWERS)
    distances = cdist(points, points, "minkowski", p=p)
    radius = np.quantile(distances, draw(st.floats(0, 0.4)), method="lower")
    return points, p, float(radius if radius > 1e-9 else 1), distances


def as_set(pairs):
    return set(zip(*(ends.tolist() for ends in pairs), strict=True))


@given(awkward(), st.sampled_from([TreeSearch, BlockSearch, BlockSearch]))
def test_a_search_by_radius_finds_exactly_the_pairs_within_it(case, kind):
    points, p, eps, distances = case
    radius, weights = eps * (1 + 1e-9), np.arange(len(points)) % 5 - 1.0
    inside, some = distances <= radius, np.arange(0, len(points), 3)
    with small_parts():
        found = kind(points, p)
        pairs, rim = found.pairs(radius)
        assert len(pairs[0]) == len(as_set(pairs))
        assert as_set(pairs) == as_set(np.nonzero(np.triu(inside, 1)))
        ties = np.triu(inside & (distances > eps * (1 - 1e-9)), 1)
        assert as_set(np.nonzero(ties)) <= as_set(rim) <= as_set(pairs)
        assert np.array_equal(found.count(points, radius), inside.sum(axis=1))
        assert np.array_equal(found.count(points[some], radius), inside[some].sum(axis=1))
        assert np.array_equal(found.within(points[some], radius), np.nonzero(inside[some]))
        assert np.array_equal(found.ball(points[0], radius), np.flatnonzero(inside[0]))
        assert np.allclose(found.weigh(weights, radius), inside @ weights)
        groups, links = found.chained(radius)
    true = linked_groups(len(points), *np.nonzero(inside))
    assert inside[links].all() and np.array_equal(linked_groups(len(points), *links), true)
    assert np.array_equal(groups[:, None] == groups, true[:, None] == true)


@given(awkward(), st.integers(1, 30), st.booleans(), st.sampled_from([TreeSearch, BlockSearch]))
def test_the_nearest_points_are_the_nearest(case, k, is_bounded, kind):
    points, p, eps, distances = case
    bound, ranks = eps * (1 + 1e-9) if is_bounded else np.inf, sorted({1, k // 2 + 1, k})
    true = np.sort(np.pad(distances, ((0, 0), (0, k)), constant_values=np.inf))[
        :, np.array(ranks) - 1
    ]
    true[true > bound] = np.inf
    with small_parts():
        for rows, centres in (slice(None), points), (slice(None, None, 2), points[::2]):
            gaps, found = kind(points, p).nearest(centres, ranks, bound)
            np.testing.assert_allclose(gaps, true[rows], rtol=1e-12, atol=1e-100)
            padded = np.pad(distances[rows], ((0, 0), (0, 1)), constant_values=np.inf)
            np.testing.assert_allclose(np.take_along_axis(padded, found, 1), gaps, atol=1e-100)


@given(awkward(), st.sampled_from([np.float32, np.float64]))
def test_a_product_is_within_its_error_bound(case, precision):
    points, rows = case[0], np.arange(len(case[0]))
    gauge, true = ProductGauge(points, points, precision), cdist(points, points, "sqeuclidean") / 2
    keys = gauge.keys(rows, rows)
    assert (keys <= true).all()
    assert (true <= keys + gauge.left_slack[:, None] + gauge.right_slack).all()


@settings(max_examples=60)
@given(awkward(), st.integers(1, 8), st.booleans())
def test_labels_events_and_reports_are_the_same_by_either_search(case, least, dense):
    points, p, eps, _ = case

    def results(by_tree):
        with small_parts(by_tree, dense):
            run = sd.trace(points, eps, least, metric="minkowski", p=p)
            found = [run.labels.tolist(), list(run.events), str(run.borders()), repr(run)]
            if least <= len(points):
                tree = run.rerun(algorithm="hdbscan", eps=None).algorithm.condensed.tree
                found.append(pytest.approx(list(tree.heights), rel=1e-12, abs=1e-100))
            return found

    ours, theirs = results(False), results(True)
    assert ours[:4] == theirs[:4] and all(
        a.expected == b for a, b in zip(ours[4:], theirs[4:], strict=True)
    )


@pytest.mark.parametrize("metric", ["cosine", "euclidean", "manhattan"])
def test_embeddings_get_scikit_learns_labels(metric):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(8, 96))[rng.integers(8, size=1500)] + rng.normal(0, 0.6, (1500, 96))
    eps = float(
        np.quantile(cdist(points[:200], points, metric.replace("manhattan", "cityblock")), 0.004)
    )
    run = sd.trace(points, eps * (1 + 1e-6), metric=metric)
    assert isinstance(run.algorithm.space.index.search, BlockSearch)
    assert set(run.roles) == {"core", "border", "noise"}
    assert np.array_equal(run.labels, DBSCAN(run.eps, metric=metric).fit_predict(points))


@settings(max_examples=40)
@given(awkward(), st.sampled_from(["euclidean", "cosine"]))
def test_optics_is_the_same_when_far_points_are_not_measured(case, metric):
    points = case[0] + 0.25

    def events(wide):
        with patch.object(index, "WIDE", wide):
            return list(sd.trace(points, min_samples=2, algorithm="optics", metric=metric).events)

    assert events(1) == events(10**6)

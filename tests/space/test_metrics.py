import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances
from sklearn.neighbors import kneighbors_graph, radius_neighbors_graph
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from support import on_a_line, oracle, scatter, texts

import stepdbscan as sd

RADIUS = 6371.0088


def skewed(dimensions):
    mixing = np.eye(dimensions) + 0.6 * scatter(dimensions, 1, dimensions)
    return (scatter(250, 2, dimensions) - 0.3) @ mixing


def cases(points):
    weights = [1, 4, 0.5][: points.shape[1]]
    return {
        "euclidean": ({}, {}),
        "manhattan": ({}, {"metric": "cityblock"}),
        "chebyshev": ({}, {}),
        "minkowski": ({"p": 3, "axis_weights": weights}, {"p": 3, "w": weights}),
        "seuclidean": ({}, {"V": points.var(axis=0, ddof=1)}),
        "mahalanobis": ({}, {"VI": np.linalg.inv(np.atleast_2d(np.cov(points.T)))}),
        "cosine": ({}, {}),
    }


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("metric", cases(skewed(2)))
def test_each_metric_against_scikit_learn(metric, dimensions):
    points = skewed(dimensions)
    ours, theirs = cases(points)[metric]
    distances = cdist(points, points, **{"metric": metric, **theirs}).clip(0)
    eps = 1.01 * np.median(np.sort(distances)[:, 3]) or 0.5
    run = sd.trace(points, eps, 4, metric=metric, **ours)
    expected = oracle(distances, eps, 4, metric="precomputed", algorithm="brute").labels_
    assert run.labels.tolist() == run.state(-1).labels.tolist() == expected.tolist()
    assert run.check(expected).verdict == "same"
    assert run.why(0, 1).distance == pytest.approx(distances[0, 1], abs=1e-12)
    assert run.borders().outcomes >= 1
    assert any("projection" in text for text in texts(run.figure(40))) == (dimensions == 3)


@pytest.mark.parametrize("metric", cases(skewed(2)))
def test_the_drawn_ball_is_the_true_ball(metric):
    points = skewed(2)
    ours, theirs = cases(points)[metric]
    shape = sd.trace(points, 0.2, metric=metric, **ours)._history.space.index.metric
    rim = shape.outline(points[0], 0.2)
    rim = rim[[1, -1]] if metric == "cosine" else rim
    np.testing.assert_allclose(cdist(points[:1], rim, **{"metric": metric, **theirs}), 0.2)


@pytest.mark.parametrize("centre", [(0, 0), (60, 179.9), (89.5, 20), (-88, -100)])
def test_the_ball_on_the_globe(centre):
    shape = sd.trace([centre], 400, metric="haversine")._history.space.index.metric
    rim = shape.outline(np.array(centre[::-1]), 400)[:, ::-1]
    rim = rim[np.abs(rim[:, 0]) < 90]
    np.testing.assert_allclose(
        RADIUS * haversine_distances(np.radians([centre]), np.radians(rim)), 400
    )


def test_haversine_clusters_and_draws_across_the_date_line():
    points = scatter(300) * 6 + (-20, 177)
    points[:, 1] = (points[:, 1] + 180) % 360 - 180
    run = sd.trace(points, 35, 4, metric="haversine")
    expected = oracle(np.radians(points), 35 / RADIUS, 4, metric="haversine", algorithm="ball_tree")
    assert run.labels.tolist() == expected.labels_.tolist()
    figure = run.figure()
    assert np.ptp(figure.axes[0].get_xlim()) < 15
    assert {"178", "180", "−178"} <= set(texts(figure))


def test_haversine_is_in_kilometres():
    points = [(60, 10), (60, 10.01), (60.01, 10)]
    assert sd.trace(points, 0.8, 2, metric="haversine").labels.tolist() == [0, 0, -1]


@pytest.mark.parametrize(
    "metric", ["manhattan", "chebyshev", "minkowski", lambda a, b: abs(a - b).sum()]
)
def test_the_tie_rule_holds_under_other_metrics(metric):
    assert sd.trace(on_a_line(0.1, 0.2, 0.3, 0.4), 0.1, 2, metric=metric).labels.tolist() == [0] * 4


def test_a_callable_and_a_matrix():
    points = scatter(80)
    expected = oracle(points, 0.13, 4, metric="manhattan").labels_.tolist()
    called = sd.trace(points, 0.13, 4, metric=lambda a, b: np.abs(a - b).sum())
    given = sd.trace(cdist(points, points, "cityblock"), 0.13, 4, metric="precomputed")
    for run in called, given:
        assert run.labels.tolist() == run.state(-1).labels.tolist() == expected
        assert run.tune().eps == sd.trace(points, None, 4, metric="manhattan").eps
    assert "a projection of the distances" in texts(given.figure(30))
    assert "ε" not in texts(called.figure(30))


@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler), ("minmax", MinMaxScaler)]
)
def test_scaling_is_scikit_learns(scale, scaler):
    points = np.column_stack([scatter(50) * (1, 1000), np.full(50, 0.1), [0.3, 0.1 + 0.2] * 25])
    np.testing.assert_allclose(
        sd.trace(points, 1, scale=scale).points, scaler().fit_transform(points), atol=1e-12
    )


def test_view_draws_two_chosen_columns():
    figure = sd.trace(scatter(50, dimensions=3) + np.array([0, 10, 20]), 0.3).figure(view=[3, 2])
    assert figure.axes[0].get_xlim()[0] > 19
    assert "3 · a projection of 3 dimensions" in texts(figure)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (on_a_line(0, 1, 2), {"metric": "cosine"}, "Row 0 is all zeros"),
        ([(10, 20), (120, 20)], {"metric": "haversine"}, "Row 1 has latitude 120"),
        ([(1, 2, 3)], {"metric": "haversine"}, "two columns"),
        (on_a_line(0, 1, 2), {"metric": "seuclidean"}, "Column 2 never varies"),
        ([(0, 0), (1, 2), (2, 4)], {"metric": "mahalanobis"}, "follows from"),
        ([(0, 0)], {"metric": "minkowski", "p": 0.5}, "from 1"),
        ([(0, 0)], {"metric": "minkowski", "axis_weights": [1]}, "Give 2"),
        ([(0, 1, 2), (1, 0, 3)], {"metric": "precomputed"}, "square"),
        ([(0, 1), (2, 0)], {"metric": "precomputed"}, "distance back"),
        ([(0, 0), (1, 1)], {"metric": lambda a, b: np.nan}, "not a number"),
    ],
)
def test_what_a_metric_cannot_measure(points, options, message):
    with pytest.raises(sd.InputError, match=message):
        sd.trace(points, 0.1, 2, **options)


@pytest.mark.parametrize("metric", ["l1", "l2", "cityblock", "sqeuclidean"])
def test_scikit_learns_other_names(metric):
    points, eps = scatter(200), 0.005 if metric == "sqeuclidean" else 0.08
    expected = oracle(points, eps, 5, metric=metric, algorithm="brute").labels_
    assert sd.trace(points, eps, metric=metric).labels.tolist() == expected.tolist()


@pytest.mark.parametrize("size", [300, 8000])
@pytest.mark.parametrize("border", ["first", "nearest"])
def test_a_sparse_matrix_of_distances(size, border):
    points, eps = np.repeat(scatter(size // 2), 2, axis=0), 1.3 / size**0.5
    graph = radius_neighbors_graph(points, 1.5 * eps, mode="distance")
    run, plain = (
        sd.trace(graph, eps, metric="precomputed", border=border),
        sd.trace(points, eps, border=border),
    )
    assert run.labels.tolist() == run.state(-1).labels.tolist() == plain.labels.tolist()
    assert run.borders().outcomes == plain.borders().outcomes
    assert run.why(int(run.labels.argmin())).role == "noise"
    assert run.check(run.labels[::-1]).verdict == "wrong"
    assert size > 5000 or "a projection of the distances" in texts(run.figure(30))


def test_a_one_sided_graph_is_refused_and_sparse_points_are_taken():
    graph = kneighbors_graph(scatter(50), 3, mode="distance")
    with pytest.raises(sd.InputError, match="both ways"):
        _ = sd.trace(graph, 0.5, metric="precomputed").labels
    assert sd.trace(csr_array([[0, 1], [0, 1.5], [9, 0]]), 1, 2).labels.tolist() == [0, 0, -1]


@pytest.mark.parametrize("size", [1e-250, 1e-200, 1e-100, 1e140])
@pytest.mark.parametrize("metric", ["seuclidean", "mahalanobis", "cosine", "kmeans"])
def test_the_size_of_the_unit_changes_nothing(metric, size):
    options = {"algorithm": metric, "k": 3} if metric == "kmeans" else {"metric": metric}
    eps = {"cosine": 1e-4, "kmeans": None}.get(metric, 0.3)
    run = sd.trace(skewed(2) * size, eps, **options)
    assert run.labels.tolist() == sd.trace(skewed(2), eps, **options).labels.tolist()
    assert np.ptp(run.figure().axes[0].get_xlim()) > 0

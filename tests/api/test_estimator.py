"""`sd.DBSCAN`, with scikit-learn's own DBSCAN and brute force as oracles."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.cluster import DBSCAN
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import radius_neighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import stepdbscan as sd
from stepdbscan.api.estimator.rows import sparse_ranks

GRIDS = st.lists(st.tuples(st.integers(-4, 4), st.integers(-2, 2)), min_size=2, max_size=30)
RULES = "nearest", "first", "none"


def taxicab(a, b, stretch=1):
    return stretch * np.abs(a - b).sum()


def cloud(n=90, columns=2, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, (n, columns))


def test_it_passes_scikit_learns_checks():
    results = check_estimator(sd.DBSCAN(), on_skip=None)
    assert sum(each["status"] == "passed" for each in results) > 40
    assert sd.DBSCAN().get_params() == DBSCAN().get_params() | {"border": "nearest"}


@pytest.mark.parametrize(
    ("metric", "params", "X"),
    [
        *((name, {}, cloud()) for name in ("euclidean", "l1", "l2", "cityblock", "chebyshev")),
        *((name, {}, cloud()) for name in ("sqeuclidean", "cosine", "haversine", "canberra")),
        ("minkowski", {"p": 3}, cloud()),
        ("minkowski", {"p": np.inf}, cloud()),
        ("minkowski", {"p": 1.5, "w": np.array([1.0, 4])}, cloud()),
        ("seuclidean", {"V": np.array([1.0, 4])}, cloud()),
        ("mahalanobis", {"VI": np.array([[2.0, 1], [1, 3]])}, cloud()),
        ("haversine", {}, 3 * cloud()),
        ("cosine", {}, np.r_[cloud(), [[0, 0]]]),
        ("cosine", {}, csr_array(cloud(columns=20).clip(0))),
        ("euclidean", {}, csr_array(cloud())),
        ("euclidean", {}, cloud(columns=20)),
        ("correlation", {}, cloud(columns=4)),
        (taxicab, {"stretch": 2}, cloud(40)),
    ],
)
def test_every_kind_of_metric_gives_scikit_learns_clusters(metric, params, X, caplog):
    D = pairwise_distances(X, metric=metric, **params)
    eps, weights = np.median(np.sort(D)[:, 3]) * 1.0001, np.resize([1, 2, 0.5, -0.25], len(D))
    given = {"eps": eps, "min_samples": 4, "metric": metric, "metric_params": params}
    theirs = DBSCAN(eps, min_samples=4, metric="precomputed").fit(D, sample_weight=weights)
    ours = sd.DBSCAN(**given, border="first").fit(X, sample_weight=weights)
    assert not caplog.records
    assert ours.core_sample_indices_.tolist() == theirs.core_sample_indices_.tolist()
    pairs = set(zip(ours.labels_, theirs.labels_, strict=True))
    assert len(pairs) == len(set(ours.labels_)) == len(set(theirs.labels_)) > 1
    assert ours.components_.shape == (len(theirs.components_), X.shape[1])
    assert ours.predict(X).tolist() == ours.run_.labels.tolist() == ours.labels_.tolist()


@given(GRIDS, st.integers(1, 5), st.sampled_from(RULES), st.sampled_from([0, 20]), st.booleans())
def test_predict_takes_the_nearest_core_and_no_order_matters(rows, least, border, padding, sparse):
    def form(points):
        wide = np.pad(np.array(points, float), ((0, 0), (0, padding)))
        return csr_array(wide) if sparse else wide

    model = sd.DBSCAN(1.5, min_samples=least, border=border).fit(form(rows))
    usual = sd.trace(rows, 1.5, least, border=border, numbering="stable")
    assert model.labels_.tolist() == usual.labels.tolist()
    if border != "first":
        assert clone(model).fit_predict(form(rows[::-1]))[::-1].tolist() == model.labels_.tolist()
    new = [(x / 2, y / 2) for x in range(-9, 10) for y in range(-5, 6)]
    label_of, cores = dict(zip(rows, model.labels_, strict=True)), model.core_sample_indices_
    for point, gaps, label in zip(new, cdist(new, rows), model.predict(form(new)), strict=True):
        gap, core = min(((gaps[c], rows[c]) for c in cores), default=(9, None))
        assert label == label_of.get(point, label_of[core] if gap <= 1.5 else -1)


@pytest.mark.parametrize("border", RULES)
@pytest.mark.parametrize("sparse", [False, True])
def test_precomputed_distances(border, sparse):
    X, new = cloud(), cloud(seed=1)
    D = (
        radius_neighbors_graph(X, 0.3, mode="distance", include_self=True)
        if sparse
        else cdist(X, X)
    )
    model = sd.DBSCAN(0.2, min_samples=4, metric="precomputed", border=border).fit(D)
    plain = sd.DBSCAN(0.2, min_samples=4, border=border).fit(X)
    assert plain.run_.check(model.labels_).verdict == "same"
    assert model.predict(D).tolist() == model.run_.labels.tolist() == model.labels_.tolist()
    theirs = dict(zip(plain.labels_, model.labels_, strict=True))
    found = model.predict((csr_array if sparse else np.array)(cdist(new, X)))
    assert found.tolist() == [theirs[label] for label in plain.predict(new)]


@given(st.lists(st.tuples(*[st.sampled_from([-2.5, -1, -0.0, 0, 1, 3.0])] * 3), min_size=1))
def test_sparse_rows_rank_as_their_coordinates(rows):
    ranks = sparse_ranks(csr_array(np.array(rows, float)))
    assert ranks.tolist() == [sorted(set(rows)).index(row) for row in rows]


def test_a_pickled_pipeline_is_small_and_still_explains_itself():
    frame = pd.DataFrame(cloud(2000), columns=["id", "height"])
    steps = StandardScaler().set_output(transform="pandas"), sd.DBSCAN(0.09)
    pipeline = make_pipeline(*steps).fit(frame)
    labels, report = pipeline.predict(frame), str(pipeline[-1].run_.borders())
    stored = pickle.dumps(pipeline)
    assert len(stored) < 2.2 * frame.to_numpy().nbytes
    loaded = pickle.loads(stored)
    model = loaded[-1].set_params(eps=5)
    assert loaded.predict(frame).tolist() == labels.tolist() == model.labels_.tolist()
    assert str(model.run_.borders()) == report
    assert model.run_.why(7).label == labels[7]
    assert model.run_.algorithm.points.axes == tuple(model.feature_names_in_) == ("id", "height")


def test_a_run_on_listed_distances_refuses_a_larger_eps():
    X = csr_array(cloud(columns=20))
    run = sd.DBSCAN(3, min_samples=3).fit(X).run_
    assert (
        run.rerun(eps=2.7).labels.tolist() == sd.DBSCAN(2.7, min_samples=3).fit_predict(X).tolist()
    )
    with pytest.raises(sd.InputError, match="only the distances up to 3"):
        run.rerun(eps=4)


def test_two_fits_are_matched_by_their_frames_index():
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 2))).rename(index="k{}".format)
    old, new = (sd.DBSCAN(0.2).fit(each).run_ for each in (frame, frame[:0:-1] + 1))
    assert old.diff(new).removed == ["k0"]


def test_an_undefined_distance_is_out_of_reach():
    model = sd.DBSCAN(0.1, min_samples=2, metric="correlation").fit(
        [[1, 2, 3], [2, 4, 6], [5, 5, 5]]
    )
    assert model.labels_.tolist() == model.run_.labels.tolist() == [0, 0, -1]


def test_changing_the_data_after_fit_changes_nothing():
    X = cloud()
    model = sd.DBSCAN(0.2).fit(X)
    X[:] = 0
    assert model.run_.labels.tolist() == model.predict(cloud()).tolist() == model.labels_.tolist()


def test_without_scikit_learn_only_the_estimator_is_refused():
    code = (
        "import sys; sys.modules['sklearn'] = None\n"
        "from stepdbscan import *\n"
        "print(trace([0, 1], 1, 2, numbering='stable').labels)\n"
        "from stepdbscan import DBSCAN"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "[0 0]\n"
    assert "sd.DBSCAN needs the 'sklearn' extra" in done.stderr.splitlines()[-1]

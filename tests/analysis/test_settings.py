"""`check` blames a difference of settings, and not a bug, where it knows of one."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, HDBSCAN, OPTICS, KMeans, SpectralClustering
from sklearn.datasets import load_iris
from support import on_a_line, scatter

import stepdbscan as sd

IRIS = load_iris().data


def verdict_lines(report):
    return [
        line for line in str(report).splitlines() if line.startswith(("wrong", "same", "legal"))
    ]


@pytest.mark.parametrize("noise", [-1, "noise"])
def test_zero_is_not_read_as_noise_when_the_noise_label_is_known(noise):
    run = sd.trace(on_a_line(0, 1, 2, 10, 11, 12, 30), 2, 3)
    for labels, given in ([0] * 7, noise), ([0] * 6 + [noise], None):
        found = run.check(labels, noise_label=given)
        assert found.verdict == "wrong" and "self-not-counted" not in " ".join(found.causes)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("model", "difference"),
    [
        (DBSCAN(1.06), "eps = 1.06, not 0.45"),
        (DBSCAN(100), "eps = 100, not 0.45"),
        (DBSCAN(0.45, min_samples=6), "min_samples = 6, not 5"),
        (HDBSCAN(), "algorithm = HDBSCAN, not DBSCAN"),
        (OPTICS(), "algorithm = OPTICS, not DBSCAN"),
        (KMeans(3, random_state=0), "algorithm = KMeans, not DBSCAN"),
        (SpectralClustering(3, random_state=0), "algorithm = SpectralClustering, not DBSCAN"),
    ],
)
def test_a_models_settings_are_the_cause_and_come_first(model, difference):
    found = sd.trace(IRIS, 0.45).check(model.fit(IRIS))
    assert (found.causes, found.differences) == (["settings"], [difference])
    assert verdict_lines(found) == str(found).splitlines()[:1]
    assert difference in verdict_lines(found)[0] and "Weka" not in str(found)


@pytest.mark.parametrize(
    ("options", "difference"),
    [
        ({"algorithm": "kmeans", "k": 3}, "algorithm = kmeans, not DBSCAN"),
        ({"eps": 0.45, "scale": "minmax"}, "scale = minmax, not none"),
        ({"eps": 0.45, "border": "none"}, "border = none, not first"),
        ({"eps": 0.45, "weight": [2] * 150}, "the points have other weights"),
    ],
)
def test_another_runs_settings_are_the_cause(options, difference):
    found = sd.trace(IRIS, 0.45).check(sd.trace(IRIS, **options))
    assert (found.causes, found.differences) == (["settings"], [difference])


def test_a_users_own_class_still_has_its_bug_named():
    class Mine:
        eps, min_samples, fit = 0.45, 5, None
        labels_ = DBSCAN(0.45, min_samples=6).fit_predict(IRIS)

    assert sd.trace(IRIS, 0.45).check(Mine()).cause == "self-not-counted"


def test_a_bug_and_a_convention_share_one_verdict_line():
    found = sd.trace(IRIS, 0.45).check(DBSCAN(1.06).fit_predict(IRIS))
    assert {"noise-joins-nearest", "scaled-minmax"} <= set(found.causes)
    assert len(verdict_lines(found)) == 1


def test_a_models_eps_on_the_globe_is_shown_in_km():
    places = scatter(60) / 5 + (50, 10)
    run = sd.trace(places, 0.8, 2, metric="haversine")

    def checked(eps):
        return run.check(DBSCAN(eps, min_samples=2, metric="haversine").fit(np.radians(places)))

    assert checked(0.8).differences == ["eps = 5,097 km (0.8 radians), not 0.8 km"]
    assert checked(0.8).cause == "settings"
    assert checked(0.8 / 6371).differences == run.check(run.rerun()).differences == []
    assert checked(2 / 6371.0088).differences[0].startswith("eps = 2 km")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("metric", "name", "ours", "other"),
    [
        ("minkowski", "w", np.ones(4), np.arange(1.0, 5)),
        ("seuclidean", "V", IRIS.var(axis=0, ddof=1), np.ones(4)),
        ("mahalanobis", "VI", np.linalg.inv(np.cov(IRIS.T)), np.eye(4)),
        ("mahalanobis", "V", np.cov(IRIS.T), np.eye(4)),
    ],
)
def test_metric_params_are_settings(metric, name, ours, other):
    def checked(value):
        search = "ball_tree" if metric == "mahalanobis" else "brute"
        model = DBSCAN(0.77, metric=metric, p=2, metric_params={name: value}, algorithm=search)
        model.p = 2 if metric == "minkowski" else None
        return sd.trace(IRIS, 0.77, metric=metric).check(model.fit(IRIS))

    assert (checked(ours).verdict, checked(ours).differences) == ("same", [])
    assert checked(other).causes == ["settings"] and f"{name} " in checked(other).differences[0]


def test_ordinary_labels_are_right_under_the_usual_border_rule():
    model = DBSCAN(0.45).fit(IRIS)
    for theirs in model, model.labels_, model.labels_ + 1:
        found = sd.trace(IRIS, 0.45, border="none").check(theirs)
        assert found.causes == ["borders-kept"]
        assert "right under the usual border rule" in verdict_lines(found)[0]

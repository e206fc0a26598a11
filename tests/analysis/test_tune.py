import json
import re

import numpy as np
import pytest
from kinds import KINDS
from sklearn.datasets import load_wine, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from support import partition, scatter, texts

import stepdbscan as sd
from stepdbscan.families.dbscan.facts.sweep import Sweep
from stepdbscan.families.dbscan.facts.valleys import parted


def test_the_curve_is_the_sorted_distance_to_the_kth_other_point():
    points = scatter(200)
    tuning = sd.trace(points, 1, 5).tune()
    expected = NearestNeighbors(n_neighbors=4).fit(points).kneighbors()[0][:, -1]
    np.testing.assert_allclose(tuning.distances, np.sort(expected))


def test_weights_count_as_repeated_points():
    points = scatter(100)
    weighted, repeated = (
        sd.trace(points, 1, 7, weight=[2] * 100),
        sd.trace(np.repeat(points, 2, 0), 1, 7),
    )
    np.testing.assert_allclose(weighted.tune().distances, repeated.tune().distances[::2])


@pytest.mark.parametrize(
    "data",
    [
        make_moons(500, noise=0.05, random_state=1),
        make_blobs(900, 3, centers=9 * np.eye(3), random_state=2),
    ],
)
def test_the_suggestion_finds_plain_clusters_despite_a_far_outlier(data):
    points, truth = data
    labels = sd.trace(np.vstack([points, points[:1] + 1e6])).labels
    assert adjusted_rand_score(truth, labels[:-1]) > 0.9


@pytest.mark.parametrize("kind", KINDS)
def test_on_users_kinds_of_data_it_nearly_matches_the_best_eps_or_says_that_none_serves(kind):
    frame, options = KINDS[kind](11)
    run = sd.trace(frame, **options)
    tuning = run.tune()
    ours, *others = (
        adjusted_rand_score(frame.truth, run.rerun(eps=eps).labels)
        for eps in (tuning.eps, *options["eps"] * np.geomspace(0.5, 2.5, 12))
    )
    assert ours >= 0.85 * max(others) or (tuning.warning and kind == "crowd")


def test_wine_has_no_clear_clusters_and_says_so(caplog):
    assert sd.trace(load_wine().data, scale="standard").eps
    assert "No eps parts this data" in caplog.text and "spreads" not in caplog.text
    assert "column 13 spreads" in repr(sd.trace(load_wine().data, algorithm="kmeans", k=3))


def test_many_columns_do_not_ask_for_a_large_min_samples():
    tuning = sd.trace(scatter(60, dimensions=384), 1).tune()
    assert "from 3 to 20" in repr(tuning) and tuning.to_dict()["suggested_min_samples"] == 20


def test_piles_of_duplicates_stay_apart():
    assert len(partition(sd.trace(np.repeat([[0, 0], [1, 0], [5, 5]], 9, axis=0)).labels)) == 3


def test_without_eps_the_notice_and_the_frame_say_so(cli, caplog):
    np.savetxt("a.txt", scatter(100))
    report = json.loads(cli("tune", "a.txt", "--json").out)
    assert (report["k"], report["suggested_min_samples"], report["least_min_samples"]) == (4, 4, 3)
    figure = sd.load("a.txt").figure()
    assert f"suggested eps = {report['eps']}" in caplog.text
    assert any(f"ε = {report['eps']} (suggested)" in text for text in texts(figure))


@pytest.mark.parametrize(("eps", "advice"), [(0.001, "raise eps"), (9, "lower eps")])
def test_a_useless_eps_gets_advice(cli, caplog, eps, advice):
    cli("labels", "moons", "--eps", eps)
    assert advice in caplog.text


def test_each_level_of_the_sweep_is_a_true_run():
    run = sd.load("gaussians")
    sweep = Sweep(run._history.space, run.tune())
    assert sweep.radii[sweep.suggested] == run.tune().eps
    for index in range(0, len(sweep.radii), 9):
        assert partition(sweep.level(index).labels) == partition(
            run.rerun(eps=sweep.radii[index]).labels
        )


def test_too_few_points():
    with pytest.raises(sd.InputError, match="give eps"):
        sd.trace([[0, 0], [1, 1]])


def test_columns_in_unlike_units_get_advice(cli, caplog):
    np.savetxt("a.csv", scatter(99) * (50, 90_000), delimiter=",", header="age,income", comments="")
    assert "try --scale standard" in cli("tune", "a.csv").out
    assert "--scale" not in cli("tune", "a.csv", "--scale", "standard").out
    cli("labels", "a.csv", "--eps", 0.3)
    assert "times as far as age" in caplog.text


@pytest.mark.parametrize("xs", [range(9), [0, 0, 0, 0, 5, 5, 5, 5, 9]])
def test_a_curve_with_no_knee_is_not_said_to_have_one(xs):
    assert "has no knee to go by" in repr(sd.trace([[x] for x in xs], 1, 2).tune())


def test_light_points_need_only_the_weight_of_min_samples():
    tuning = sd.trace([[0], [1], [3], [7]], 1, 1, weight=[0.5] * 4).tune()
    assert tuning.distances.tolist() == [1, 1, 2, 4]


def test_a_chance_gap_in_one_gaussian_is_no_valley():
    for seed in range(40):
        space = sd.trace(np.random.default_rng(seed).normal(size=(190, 2)), 1)._setup.space
        assert not parted(space, space.points.present, 0).any()


def survey(seed):
    """Two camps and a few strays, who answer three questions from 1 to 5."""
    rng = np.random.default_rng(seed)
    camps = rng.normal([1.6, 1.8, 4.3], 0.6, (150, 3)), rng.normal([4.4, 4.2, 1.7], 0.6, (170, 3))
    return np.vstack([*camps, rng.uniform(1, 5, (25, 3))]).round().clip(1, 5)


def test_where_strays_join_piles_it_names_a_min_samples_that_parts_them():
    advice = sd.trace(survey(3), 1).tune().warning
    run = sd.trace(survey(3), min_samples=int(re.search(r"min.samples.(\d+)", advice)[1]))
    assert run.tune().warning is None
    assert adjusted_rand_score([0] * 150 + [1] * 170, run.labels[:320]) > 0.9


@pytest.mark.parametrize("spread", [0.6, 1, 2])
def test_the_gaps_of_a_grid_are_no_valleys(spread):
    for seed in range(5):
        points = np.random.default_rng(seed).normal(0.3 * seed, spread, (200, 2)).round()
        space = sd.trace(points, 1)._setup.space
        assert not parted(space, space.points.present, 1).any()


@pytest.mark.parametrize("far", [[1e4], [60, 1e4], [50, 300, 2e3, 1e5]])
def test_a_few_far_rows_leave_the_knee_where_it_is(far):
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(0, 0.1, (250, 2)), rng.uniform(-3, 3, (50, 2))])
    clean, spoilt = (
        sd.trace(each, 1).tune().to_dict()["knee"]
        for each in (points, np.vstack([points, np.c_[far, far]]))
    )
    assert spoilt == pytest.approx(clean, rel=0.1)

"""Floating point is no bug, and a tie that decides a label is announced."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_iris
from support import SCENES, grid_cases, on_a_line, scatter

import stepdbscan as sd
from stepdbscan.families.dbscan.facts import ties

IRIS, CHAIN = load_iris().data, on_a_line(0.1, 0.2, 0.3, 0.4)
SEARCHES = ("brute", "kd_tree", "ball_tree")
METRICS = {
    **dict.fromkeys(("euclidean", "manhattan", "chebyshev", "minkowski"), SEARCHES),
    **dict.fromkeys(("seuclidean", "mahalanobis", "haversine"), ("brute", "ball_tree")),
    **dict.fromkeys(("sqeuclidean", "cosine", "precomputed"), ("brute",)),
}
FEWER = settings(max_examples=settings().max_examples // 2)


def tied_run(seed, metric, offset):
    """Points on a decimal grid, and an eps that is one of their shorter distances on paper."""
    rng = np.random.default_rng(seed)
    count, width = rng.choice([8, 30, 90]), 2 if metric == "haversine" else rng.integers(2, 5)
    points = rng.integers(1, 3 + 2 * count ** (1 / width), size=(count, width)) / 10
    options = {"metric": metric} | ({"p": 3} if metric == "minkowski" else {})
    if metric == "precomputed":
        points, options = cdist(points, points), {"metric": metric}
    space = sd.trace(points, 1, **options)._setup.space
    gaps = np.sort(space.distances(*np.triu_indices(count, 1)))
    eps = float(f"{gaps[gaps > 1e-9][rng.integers(count)]:.15g}")
    moved = points if metric in ("haversine", "cosine", "precomputed") else points + offset
    return sd.trace(moved, eps, int(rng.integers(2, 6)), **options)


def fitted(run, eps, search, dtype=float):
    metric, points, extra = run._setup.options.metric, run.points, {}
    if metric == "haversine":
        points, eps = np.radians(points), eps / 6371.0088
    elif metric == "minkowski":
        extra = {"p": 3}
    elif metric == "seuclidean":
        extra = {"metric_params": {"V": points.var(axis=0, ddof=1)}}
    elif metric == "mahalanobis":
        extra = {"metric_params": {"VI": np.linalg.inv(np.cov(points.T))}}
    model = DBSCAN(eps, min_samples=run.min_samples, metric=metric, algorithm=search, **extra)
    return model.fit(points.astype(dtype))


def advised(run):
    found = re.search(r"scikit-learn.* at eps = (\S+)\.$", repr(run))
    return found and found[1]


@FEWER
@given(
    st.integers(0, 10**6),
    st.sampled_from(list(METRICS)),
    st.sampled_from([0, 0, 1e3, 5e6, 1.7e9]),
    st.sampled_from([np.float64, np.float32]),
)
def test_scikit_learn_is_never_wrong(seed, metric, offset, dtype):
    run = tied_run(seed, metric, offset)
    for search in METRICS[metric]:
        found = run.check(fitted(run, run.eps, search, dtype))
        assert (found.verdict, found.cause) in {
            ("same", None),
            ("legal", None),
            ("legal", "rounding"),
        }, search
        assert not found.differences


@FEWER
@given(st.integers(0, 10**6), st.sampled_from(list(METRICS)), st.sampled_from([0, 1e3]))
def test_scikit_learn_agrees_at_the_advised_eps_or_else_at_this_one(seed, metric, offset):
    run = tied_run(seed, metric, offset)
    eps = float(advised(run) or run.eps)
    assert run.eps <= eps <= 1.1001 * run.eps
    assert not advised(run.rerun(eps=eps))
    for search in METRICS[metric]:
        assert run.check(fitted(run, eps, search).labels_, -1).cause is None, search


@pytest.mark.parametrize("search", SEARCHES)
def test_iris(search):
    run = sd.trace(IRIS, 0.3, 5)
    assert run.check(fitted(run, 0.3, search)).verdict == "legal"
    assert advised(run) == "0.31"
    assert (fitted(run, 0.31, search).labels_ == run.labels).all()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "precomputed"])
@pytest.mark.parametrize(("offset", "count"), [(0, 20), (0.5, 150), (1e6, 150), (1.7e9, 20)])
def test_a_strict_test_of_exact_distances_stays_wrong(metric, offset, count):
    points = np.random.default_rng(1).integers(2.2 * count**0.5, size=(count, 2)) + offset
    points = np.vstack([points, [offset - 20.1, offset]])
    gaps = cdist(
        points, points, {"manhattan": "cityblock", "precomputed": "euclidean"}.get(metric, metric)
    )
    strict = DBSCAN(2 - 1e-6, min_samples=3, metric="precomputed").fit(gaps).labels_
    found = sd.trace(gaps if metric == "precomputed" else points, 2, 3, metric=metric).check(strict)
    assert (found.verdict, found.cause) == ("wrong", "strict-eps")


@pytest.mark.parametrize("offset", [0, 5e6, 1.7e9])
def test_a_wide_margin_does_not_excuse_damage(offset, monkeypatch):
    monkeypatch.setattr("stepdbscan.families.dbscan.reports.bugs.BUGS", {})
    run = sd.trace(scatter(200) * 30 + offset, 2, 4)
    labels = run.labels
    labels[np.argmax(run.roles == "core")] = -1
    assert run.check(labels).verdict == "wrong"


@pytest.mark.parametrize(
    "command",
    [
        "labels d.csv",
        "events d.csv",
        "borders d.csv",
        "why d.csv 0",
        "check d.csv l.txt",
        "render d.csv -o a.srt -o b.srt",
        "compare d.csv --vs order=reverse -o a.srt",
        "compare d.csv --eps 0.15 --vs eps=0.1 -o a.srt",
        "explain roles d.csv -o a.srt",
    ],
)
def test_each_command_announces_a_tie_once(cli, command, caplog):
    Path("d.csv").write_text("x\n0.1\n0.2\n0.3\n0.4\n0.9\n")
    Path("l.txt").write_text("0\n0\n0\n-1\n-1\n")
    eps = [] if "--eps" in command else ["--eps", 0.1]
    cli(*command.split(), *eps, "--min-samples", 3)
    assert sum("scikit-learn" in each and "0.11" in each for each in caplog.messages) == 1


def test_python_announces_a_tie_once(caplog):
    run = sd.trace(CHAIN, 0.1, 2)
    assert "scikit-learn" in run._repr_mimebundle_()["text/plain"]
    assert run.labels.tolist() == run.labels.tolist() == [0, 0, 0, 0]
    assert caplog.text.count("scikit-learn") == 1
    list(sd.dbscan(CHAIN, 0.1, 2))
    assert caplog.text.count("scikit-learn") == 2


def test_a_tie_is_found_among_many_points():
    assert advised(sd.trace(np.vstack([CHAIN, 5 + 30 * scatter(8000)]), 0.1, 2))


def test_ties_that_are_exact_or_decide_nothing_pass_in_silence():
    assert not advised(sd.trace(on_a_line(1, 2, 3, 4), 1, 2))
    assert not advised(sd.trace(on_a_line(0.1, 0.15, 0.2), 0.1, 2))
    assert [name for name in SCENES if "scikit-learn" in repr(sd.load(name))] == []


@pytest.mark.slow
@pytest.mark.parametrize("columns", [2, 50])
@pytest.mark.parametrize("options", [{}, {"scale": "standard"}])
def test_an_offset_does_not_excuse_merged_or_shuffled_labels_on_large_data(
    columns, options, monkeypatch
):
    monkeypatch.setattr("stepdbscan.families.dbscan.reports.rounding.FULLY_SEARCHED", 100)
    rng = np.random.default_rng(0)
    points = rng.normal(size=(300, columns)) + 30 * np.arange(3).repeat(100)[:, None]
    points[:, 0] += 1.7e9 if columns > 2 else 1.7e10
    run = sd.trace(points, columns**0.5 * (0.05 if options else 1.3), 5, **options)
    assert run.labels.max() == 2
    for labels in run.labels.clip(max=1), rng.permutation(run.labels):
        assert run.check(labels).verdict == "wrong"


@given(grid_cases(12), st.sampled_from(["first", "nearest", "none"]))
def test_ties_that_are_bypassed_decide_nothing(case, border):
    points, _, least = case
    solution = sd.trace(points, 0.2, least, border=border)._setup.algorithm.solution
    found = ties.ties_of(solution.space)
    assert not (ties.are_bypassed(solution, found) and ties.deciding_ties(solution))

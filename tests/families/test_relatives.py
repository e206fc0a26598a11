"""OPTICS, hierarchical clustering and HDBSCAN, against scikit-learn and scipy."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from sklearn.cluster import HDBSCAN, OPTICS
from sklearn.metrics import adjusted_rand_score
from support import SMALL, drawn, film_of

import stepdbscan as sd
from stepdbscan.analysis.dendrogram import Dendrogram, by_first_row
from stepdbscan.families import ALGORITHMS, find
from stepdbscan.settings import limits
from stepdbscan.space import mutual
from stepdbscan.space.neighbours import Space
from stepdbscan.story.wording import code_key

SEEDS = st.integers(0, 10**6)
FAMILIES = "optics", "agglomerative", "hdbscan"
FEWER = settings(max_examples=settings().max_examples // 3 + 1)
pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:::sklearn")


def blobs(seed, grid=False, size=60):
    rng = np.random.default_rng(seed)
    centres, spreads = rng.uniform(0, 12, (4, 2)), rng.uniform(0.3, 1.3, (4, 1))
    which = rng.integers(4, size=size)
    xy = centres[which] + spreads[which] * rng.normal(size=(size, 2))
    return xy.round() if grid else xy


def same(a, b):
    return np.array_equal(by_first_row(np.asarray(a)), by_first_row(np.asarray(b)))


@FEWER
@given(SEEDS, st.booleans(), st.integers(2, 7), st.sampled_from([None, 1.7]), st.booleans())
def test_optics_equals_scikit_learns(seed, grid, min_samples, max_eps, by_xi):
    xy, cut = blobs(seed, grid), {"xi": 0.1} if by_xi else {"eps": 1.1}
    theirs = OPTICS(
        min_samples=min_samples,
        max_eps=max_eps or np.inf,
        cluster_method="xi" if by_xi else "dbscan",
        **cut,
    ).fit(xy)
    run = sd.trace(xy, min_samples=min_samples, algorithm="optics", max_eps=max_eps, **cut)
    for name in "ordering", "reachability", "core_distances", "labels":
        assert np.array_equal(getattr(run, name), getattr(theirs, f"{name}_")), name
    assert np.array_equal(run.state(-1).labels, run.labels)


@given(SEEDS, st.booleans(), st.sampled_from(["single", "complete", "average", "ward"]))
def test_agglomerative_equals_scipys(seed, grid, linkage):
    xy = blobs(seed, grid, 30)
    run, theirs = (
        sd.trace(xy, 2, algorithm="agglomerative", linkage=linkage),
        hierarchy.linkage(xy, linkage),
    )
    assert np.array_equal(run.linkage, theirs)
    assert same(run.labels, hierarchy.fcluster(theirs, 2 + 1e-9, "distance"))
    assert np.array_equal(run.state(-1).labels, run.labels)
    assert run.rerun(k=3).labels.max() == 2
    assert grid or same(run.rerun(k=3).labels, hierarchy.fcluster(theirs, 3, "maxclust"))


@given(SEEDS, st.integers(2, 9))
def test_hdbscan_equals_scikit_learns_where_no_edges_tie(seed, least):
    run = sd.trace(blobs(seed), min_samples=1, algorithm="hdbscan", min_cluster_size=least)
    assert same(run.labels, HDBSCAN(least, 1).fit_predict(blobs(seed)))
    assert np.array_equal(run.state(-1).labels, run.labels)


def test_hdbscan_is_close_to_scikit_learns_where_they_do():
    xy = blobs(3, size=3000)
    ours = sd.trace(xy, algorithm="hdbscan", min_cluster_size=60).labels
    assert adjusted_rand_score(ours, HDBSCAN(60, 5).fit_predict(xy)) > 0.98


@given(SEEDS, st.booleans(), st.integers(1, 7))
def test_hdbscan_ignores_the_order_of_the_rows(seed, grid, min_samples):
    xy, order = blobs(seed, grid) / 10, np.random.default_rng(seed).permutation(60)
    a, b = (sd.trace(x, min_samples=min_samples, algorithm="hdbscan") for x in (xy, xy[order]))
    assert same(a.labels[order], b.labels)


@FEWER
@given(SEEDS, st.booleans(), st.integers(1, 30), st.sampled_from(["euclidean", "manhattan"]))
def test_the_fast_spanning_tree_weighs_what_prims_does(seed, grid, min_samples, metric):
    run = sd.trace(blobs(seed, grid, 300), None, min_samples, algorithm="hdbscan", metric=metric)
    space, rows, cores = run._setup.space, np.arange(300), run.core_distances
    found = mutual.Forest(space.index, cores).edges(), mutual.prim(space, rows, cores)
    assert np.allclose(*(Dendrogram.of_edges(300, edges)[0].heights for edges in found))


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "hdbscan", "eps": 1},
        {"algorithm": "hdbscan", "xi": 0.1},
        {"algorithm": "optics", "eps": 1, "xi": 0.1},
        {"algorithm": "agglomerative", "min_samples": 3},
        {"algorithm": "agglomerative", "k": 2, "eps": 1},
        {"algorithm": "kmeans", "k": 2, "eps": 1},
        {"algorithm": "kmeans", "k": 2, "min_samples": 3},
        {"linkage": "ward"},
    ],
)
def test_an_option_that_does_not_apply_is_an_error(options):
    with pytest.raises(sd.InputError, match=r"does not apply|only one"):
        sd.trace(blobs(0), **options)


def test_k_means_leaves_aside_an_eps_that_was_meant_for_another_run(cli):
    cli("compare", "moons", "--eps", 0.3, "--vs", "algorithm=kmeans,k=2", "-o", "a.srt")
    assert "k-means" in Path("a.srt").read_text(encoding="utf-8")
    assert "k-means" in repr(sd.trace(blobs(0), 1, 4).compare({"algorithm": "kmeans", "k": 2}))
    assert set(sd.load("moons", algorithm="kmeans", k=2).labels) == {0, 1}
    Path("l.toml").write_text("eps = 0.3\n[[chapter]]\nsource = 'moons'\nmin_samples = 4\n")
    cli("render", "l.toml", "--algorithm", "kmeans", "--k", 2, "-o", "l.srt")
    assert "k-means" in Path("l.srt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "kmeans needs"),
        ({"k": 9}, "only 3 places, too few for 9 centres"),
        ({"k": 2, "metric": "manhattan"}, "Euclidean"),
        ({"k": 3, "start": [0, 1]}, "2 centres, but k is 3"),
        ({"start": [[0]] * 5}, "5 centres for 4 points"),
        ({"start": [[0, 1]]}, "needs 1 coordinate"),
    ],
)
def test_k_means_refuses_before_its_events(options, message):
    with pytest.raises(sd.InputError, match=message):
        sd.trace([0, 1, 2, 2], algorithm="kmeans", **options)


def test_hdbscan_counts_different_points_in_many_dimensions_before_any_work(monkeypatch):
    monkeypatch.setattr(limits, "QUADRATIC_POINTS", 20)
    rows = np.random.default_rng(0).normal(size=(21, 50))
    assert len(sd.trace(np.repeat(rows[:2], 1500, axis=0), algorithm="hdbscan").labels) == 3000
    monkeypatch.setattr(Space, "nearest", lambda *_: pytest.fail("It measured first."))
    with pytest.raises(sd.InputError, match="so many dimensions: 21"):
        sd.trace(rows, algorithm="hdbscan")


@pytest.mark.parametrize("algorithm", FAMILIES)
def test_a_sparse_matrix_is_refused_before_any_work(algorithm):
    with pytest.raises(sd.InputError, match="every distance"):
        sd.trace(csr_array(1 - np.eye(6)), metric="precomputed", algorithm=algorithm)


def test_hdbscan_says_why_one_cluster_is_all_noise(cli, caplog):
    Path("d.csv").write_text("x\n0\n1\n2\n3\n4\n5\n")
    cli("labels", "d.csv", "--algorithm", "hdbscan")
    assert "single cluster" in caplog.text


@pytest.mark.parametrize("algorithm", FAMILIES[:2])
def test_quadratic_methods_refuse_too_many_points(algorithm):
    with pytest.raises(sd.InputError, match="the limit is"):
        sd.trace(blobs(0, size=50_001), algorithm=algorithm)


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", FAMILIES)
@pytest.mark.parametrize(
    "xy", [blobs(1, size=25), np.zeros((6, 2)), np.arange(7.0), np.eye(6)], ids=len
)
def test_every_format_and_every_step(algorithm, xy):
    run = sd.trace(xy, algorithm=algorithm, size=SMALL)
    run.save("a.gif", duration=4, fps=3)
    run.save("a.pdf", "a.html", "a.png", "a.svg", motion="none", steps="1-1")
    assert Image.open("a.gif").n_frames > 3
    film = film_of(run, step="event")
    canvas = film.canvas(SMALL)
    for frame in film.steps:
        assert "{" not in frame.caption
    # A long run is drawn at about 15 of its steps, which end on the last.
    for number in range(len(film.steps))[:: -(len(film.steps) // 15 + 1)][::-1]:
        canvas.draw(film.steps[number])
    assert np.array_equal(canvas.rgb(), drawn(film, film.steps[-1]))
    run.compare({"algorithm": "classic", "eps": 1}).save("b.gif", duration=2, fps=2)


@pytest.mark.parametrize("algorithm", FAMILIES)
def test_the_scatter_follows_a_dragged_cut(algorithm):
    stepper = sd.trace(blobs(1), algorithm=algorithm, size=SMALL).stepper()
    chart, seen = stepper._session.sender.canvas.picture(0).chart.chart, []
    for y in chart.rect.top + 5, chart.rect.bottom - 3:
        stepper._receive(None, {"id": 1, "kind": "cut", "y": y}, [])
        # A point that falls from one of HDBSCAN's branches is not noise yet.
        apart = np.isin(stepper.state.roles, ["noise", "unlabelled"]).sum()
        seen.append(apart + stepper.state.clusters)
    assert seen[0] < seen[1]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_no_caption_shares_a_key_with_a_line_of_pseudocode(name):
    family = find(name)
    assert not {code_key(name, line) for line in family.pseudocode} & set(family.wording)


def test_the_scenes_teach_what_they_say():
    for name in "valleys", "stable-branches", "density-bars":
        run = sd.load(name)
        cure = run.rerun(algorithm="hdbscan", min_cluster_size=30) if "bars" in name else run
        assert cure.state(-1).clusters == 3
        assert cure.state(-1).sizes.min() >= 60
        assert "hdbscan" in str(run.rerun(algorithm="classic", eps=1).tune())
    chained = sd.load("chaining")
    assert chained.state(-1).sizes.min() == 2
    assert chained.rerun(linkage="ward").state(-1).sizes.min() > 60
    assert any("Single link chains" in frame.caption for frame in film_of(chained).pages())


def test_a_leap_is_told_only_before_a_valley():
    run = sd.load("valleys")
    leaps = [frame for frame in film_of(run).steps if "The leap to" in frame.caption]
    assert leaps
    for frame in leaps:
        (arrow,) = frame.moments[0].arrows
        place = run.ordering.tolist().index(arrow.target)
        before, bar, *after = run.reachability[run.ordering][place - 1 : place + 11]
        assert bar > max(before, 2 * np.median(after))


def test_events_are_strict_json_though_a_bar_has_no_top(cli):
    lines = cli("events", "valleys").out.splitlines()
    events = [json.loads(line, parse_constant=pytest.fail) for line in lines]
    assert events[1]["reachability"] is None


def test_shuffles_find_what_depends_on_the_order(cli):
    told = json.loads(cli("borders", "contested-border", "--shuffles", 20, "--json").out)
    assert (told["unstable"], told["shuffles"]) == ([6], 20)
    grid = blobs(2, grid=True)
    report = sd.trace(grid, algorithm="agglomerative", linkage="complete", k=6).borders(20)
    assert report.unstable
    assert "sample" in str(report)
    report.save("a.png", size=SMALL)
    assert Image.open("a.png").size == SMALL
    assert sd.trace(grid, algorithm="hdbscan").borders(shuffles=20).unstable == []
    assert "--shuffles" in cli("borders", "valleys", status=2).err


@pytest.mark.parametrize("min_samples", [5, 10])
def test_the_suggestion_finds_all_five_gaussians(min_samples):
    run = sd.load("gaussians", eps=None, min_samples=min_samples)
    assert (run.state(-1).sizes > 150).sum() == 5
    assert "closer to the 5 dense groups" in str(run.tune())


def test_the_suggestion_for_large_data_comes_from_a_sample_in_any_order():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=30_000)
    xy = rng.normal(size=(30_000, 2)) + np.outer(truth, [5.5, 0])
    run = sd.trace(xy)
    assert adjusted_rand_score(truth, run.labels) > 0.7
    assert sd.trace(xy[::-1]).eps == run.eps

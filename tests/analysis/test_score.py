"""Clusters against known classes, with scikit-learn as the oracle."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kinds import KINDS
from sklearn.metrics import adjusted_rand_score
from support import SMALL, film_of, grid_cases, on_a_line

import stepdbscan as sd
from stepdbscan.analysis.agreement import adjusted_rand
from stepdbscan.export.player.manifest import manifest
from stepdbscan.render.items import Label

PAIRS = st.lists(st.tuples(st.integers(-1, 4), st.integers(-1, 6)), max_size=40)


@given(PAIRS)
def test_the_index_is_scikit_learns(pairs):
    a, b = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
    assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-12)


def test_the_index_does_not_overflow():
    a = np.random.default_rng(0).integers(0, 2, 300_000, dtype=np.int32)
    b = np.where(np.arange(len(a)) % 5, a, -1)
    assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-12)


@given(grid_cases(), st.integers(0, 10**6))
def test_a_score_is_scikit_learns_on_the_rows_that_have_a_class(case, seed):
    points, eps, min_samples = case
    truth = np.random.default_rng(seed).choice([0, 1, 2, 10, -1, np.nan], len(points))
    truth[0] = 1
    run = sd.trace(points, eps, min_samples, truth=truth)
    report, known = run.score(), ~np.isnan(truth)
    expected = adjusted_rand_score(truth[known], run.labels[known])
    assert report.adjusted_rand == pytest.approx(expected, abs=1e-12)
    assert report.table.tolist() == [
        [((truth == int(name)) & (run.labels == label)).sum() for label in report.clusters]
        for name in report.classes
    ]
    assert report.table.sum() == report.scored == known.sum()
    part = report._score.excerpt(3 + seed % 3, 3 + seed % 4)
    assert part.counts.sum() == known.sum() and part.counts.sum(axis=0).all()
    assert len(part.rows) <= 3 + seed % 3 and len(part.columns) <= 3 + seed % 4


def trees(**options):
    """Ash is found, elm and fir are joined, oak is split, and yew is lost."""
    places = 0, 1, 10, 11, 12, 13, 20, 21, 30, 31, 40, 50
    truth = ["ash"] * 2 + ["elm"] * 2 + ["fir"] * 2 + ["oak"] * 4 + ["yew"] * 2
    return sd.trace(on_a_line(*places), 1, 2, **{"truth": truth} | options)


def test_the_report_tells_each_fate():
    told = json.loads(json.dumps(trees().score().to_dict()))
    fates = [told[fate] for fate in ("found", "joined", "split", "lost")]
    assert fates == [["ash"], [["elm", "fir"]], ["oak"], ["yew"]]
    assert told["sentence"] == (
        "Of the 5 classes, “ash” is found; “elm” and “fir” are joined in cluster 1; "
        "“oak” is split over 2 clusters; “yew” is lost as noise."
    )


FRAME = pd.DataFrame({"a": [0, 0.1, 5, 5.1], "kind": [9, 70, 9, 70], "b": [1, 1.1, 2, 2.1]})


@pytest.mark.parametrize("columns", [None, "1-3"])
@pytest.mark.parametrize("truth", ["kind", 2, FRAME["kind"], FRAME["kind"].to_numpy()])
def test_the_classes_are_never_clustered_on(truth, columns):
    run = sd.trace(FRAME, 1, 2, truth=truth, columns=columns)
    assert run.points.tolist() == FRAME[["a", "b"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"truth": "kind", "columns": "a,kind"}, "never clustered on"),
        ({"truth": "kind", "columns": "1,2"}, "never clustered on"),
        ({"truth": [1, 2]}, "2 values for 4 points"),
        ({"truth": [None, "", -1, np.nan]}, "No row has a class"),
        ({"truth": FRAME[["kind"]]}, "one value for each row"),
        ({}, "no known classes"),
    ],
)
def test_bad_classes_are_refused(options, message):
    with pytest.raises(sd.InputError, match=message):
        sd.trace(FRAME, 1, 2, **options).score()


def test_labels_tells_the_score_and_leaves_names_alone(cli, caplog):
    rows = "0,0,--eps {n}", "0,1,--eps {n}", "5,5,none", "5,6,none", "5,7,", ",1,none"
    Path("t.csv").write_text("\n".join(["x,y,kind", *rows]))
    printed = cli("labels", "t.csv", "--truth", "kind", "--eps", 1, "--min-samples", 2)
    assert "index is 1.00, on 4 rows, leaving out 2" in caplog.text and "Rand" not in printed.out
    cli("tune", "t.csv", "--truth", "kind", "--min-samples", 2)
    assert "without the classes. The adjusted Rand index" in caplog.text
    report = sd.load("t.csv", truth="kind", eps=9, min_samples=2).score()
    assert "“--eps {n}” and “none” are joined" in repr(report)


def test_a_comparison_tells_the_best_run_and_ties():
    run = trees()
    assert "best match is “ε = 1”" in repr(run.compare({"eps": 100}))
    assert "The runs tie" in film_of(run.compare({"eps": 2})).still().caption
    assert "“ε = 1” and “ε = 2” tie" in repr(run.compare({"eps": 100}, {"eps": 2}))
    assert "for ε = 1; " in repr(run.compare(run.rerun(truth=None, eps=100)))
    assert "truth" not in repr(run.diff(truth=None, eps=100))
    with pytest.raises(sd.InputError, match="same for all the runs"):
        run.compare({"truth": 1})


def test_a_player_names_clusters_in_the_ending_as_it_did_before():
    film = film_of(trees().compare({"order": "reverse"}))
    told = manifest(film, film.canvas(SMALL), np.arange(len(film.steps)), [])
    before, after = (chapter["plots"][-1]["clusters"] for chapter in told["chapters"])
    assert before == after[:4] == ["3", "2", "1", "0"]


@pytest.mark.parametrize("algorithm", ["classic", "optics", "hdbscan", "kmeans", "agglomerative"])
def test_every_form_of_a_film_ends_with_the_score(algorithm):
    run = trees().rerun(algorithm=algorithm, **{"k": 3} if algorithm == "kmeans" else {})
    film = film_of(run, duration=30)
    schedule = film.schedule(2, 30)
    ends = film.still(), film.pages()[-1], film.steps[-1], list(schedule)[-1][0]
    assert {frame.caption for frame in ends} == {run.score().sentence}
    assert schedule.ticks == 60
    assert len(film_of(run, steps="1-2").chapters) == 1


def test_a_lesson_scores_its_runs_before_their_outros():
    FRAME.to_csv("t.csv", index=False)
    Path("lesson.toml").write_text(
        'source = "t.csv"\ntruth = "kind"\neps = 1\nmin_samples = 2\n'
        '[[chapter]]\noutro = "So much for that."\n[[chapter]]\nvs = [{ eps = 9 }]\n'
    )
    film = sd.load("lesson.toml")._made(True)
    last = {page.chapter: page.caption for page in film.pages()}
    assert len(film.contents) == 4 and last[1] == "So much for that."
    assert last[3].startswith("The best match is “ε = 9”")


@pytest.mark.parametrize("size", [SMALL, (480, 480), (360, 640)])
def test_many_long_names_are_drawn_apart_and_in_the_picture(size):
    frame, options = KINDS["stops"](0)
    truth = [f"The district on the far side of the river, number {n % 150}" for n in frame.index]
    film = film_of(sd.trace(frame, truth=truth, **options).score(), size=size)
    items = film.canvas(size).items(film.still())
    rects = [item.rect for item in items if isinstance(item, Label) and item.text]
    assert all(r.left >= 0 and r.right <= size[0] and r.bottom <= size[1] for r in rects)
    assert not any(rect.meets(rects[:n]) for n, rect in enumerate(rects))

"""All that the still and the film of `diff` say is true of the runs, and of the picture."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.spatial.distance import cdist
from support import SMALL, scatter

import stepdbscan as sd
from claims.claims import audit
from claims.tables import examples

POINTS, ALL = scatter(70), np.arange(70)


def run_of(points, rows, **options):
    table = (
        cdist(points[rows], points[rows])
        if options.get("metric") == "precomputed"
        else points[rows]
    )
    settings = {} if "k" in options else {"eps": 0.12, "min_samples": 4}
    return sd.trace(table, names=[f"p{row}" for row in rows], **settings | options)


def audit_diff(old, new):
    for moving in True, False:
        film = audit(lambda: old.diff(new), [old, new], labels=True, moving=moving)
    return film.still()


@examples(0.08)
@given(
    st.integers(0, 10**6),
    st.sampled_from([{}, {}, {"eps": 0.1}, {"eps": 0.14}, {"min_samples": 5}]),
)
def test_random_changes(seed, settings):
    rng = np.random.default_rng(seed)
    points = rng.random((70, 2))
    moved = points + (rng.random((70, 1)) < 0.05 * (seed % 2)) * rng.normal(0, 0.1, (70, 2))
    old, new = (rng.permutation(70)[: rng.integers(60, 71)] for _ in "ab")
    audit_diff(run_of(points, old), run_of(moved, new, **settings))


@pytest.mark.parametrize(
    ("points", "options"),
    [
        (POINTS * [1, 500], {"scale": "minmax"}),
        (np.c_[POINTS, POINTS[::-1, 0] / 20], {}),
        (POINTS[:, :1] * 7, {}),
        (POINTS, {"metric": "precomputed"}),
        (POINTS, {"algorithm": "kmeans", "k": 3}),
    ],
)
def test_rows_come_and_go_in_any_kind_of_plot(points, options):
    still = audit_diff(run_of(points, ALL[:60], **options), run_of(points, ALL[8:], **options))
    assert len(still.moments) > 1


@pytest.mark.parametrize("change", [{"order": "reverse"}, {"border": "nearest"}])
def test_contested_points_change_sides(change):
    run = sd.load("watermelon")
    assert "moved by" in audit_diff(run, run.rerun(**change)).caption


def test_the_same_clusters_need_no_close_up():
    run = run_of(POINTS, ALL, border="nearest")
    for rows, renumbered in (ALL, False), (ALL[::-1], True):
        still = audit_diff(run, run_of(POINTS, rows, border="nearest"))
        assert len(still.moments) == 1
        assert ("renumbered" in still.caption) == renumbered


def test_two_rows_are_saved_in_every_form(tmp_path):
    pair = np.array([[0.0, 0], [1, 0]])
    old, new = (run_of(pair, [0, 1], eps=eps, min_samples=1) for eps in (0.5, 1.5))
    audit_diff(old, new)
    files = [tmp_path / f"diff.{suffix}" for suffix in ("png", "svg", "srt", "html")]
    old.diff(new).save(*files, size=SMALL)
    assert Image.open(files[0]).size == SMALL
    assert "This link of 1 is now within ε." in files[2].read_text(encoding="utf-8")

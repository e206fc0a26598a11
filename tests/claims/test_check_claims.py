"""What `check`, the notice of a tie and an exercise's key say is true."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN
from support import grid_cases, on_a_line

import stepdbscan as sd
from claims.claims import Claim, judge, recording
from claims.truth import Truth
from stepdbscan.export.paper.blocks import Table
from stepdbscan.render.items import Label

FEWER = settings(max_examples=settings().max_examples // 3 + 1)


def audit_check(run, labels, notes=False):
    truth = Truth(run)
    truth.given = np.asarray(labels)
    with recording() as lines, pytest.MonkeyPatch.context() as patch:
        # The search for a cause would take most of the time, and no line of wording names one.
        patch.setattr("stepdbscan.families.dbscan.reports.bugs.BUGS", {})
        found = run.check(labels, noise_label=-1)
        film = found._made(False)
        place = Claim(None, [truth], [still := film.still()])
        for text in still.caption, found.witness, run._setup.algorithm.caveat(run._setup.words):
            judge(text, lines, place)
        if notes and found.witness:
            items = film.canvas((640, 360)).items(still)
            assert any(isinstance(item, Label) for item in items)
            said = [text for text in lines if "within ε:" in text]
            assert said
            for text in said:
                judge(text, lines, replace(place, label=text))
    return found


@FEWER
@given(grid_cases(24), st.integers(0, 999), st.sampled_from(["first", "nearest", "none"]))
def test_what_check_says_is_true(case, seed, border):
    rng = np.random.default_rng(seed)
    weight = rng.choice([0.5, 1, 2.9999999], len(case[0])) if seed % 4 == 0 else None
    run = sd.trace(*case, border=border, weight=weight)
    labels, row = run.rerun(order="reverse").labels, rng.integers(len(case[0]))
    if seed % 5:
        labels[labels == labels[row] if seed % 3 == 0 else row] = rng.integers(-1, labels.max() + 2)
    audit_check(run, labels, notes=seed % 7 == 0)


def test_what_check_says_of_right_labels_is_true():
    points, melon = on_a_line(0.1, 0.2, 0.3, 0.4), sd.load("watermelon")
    theirs = DBSCAN(0.1, min_samples=2, algorithm="kd_tree").fit_predict(points)
    assert audit_check(sd.trace(points, 0.1, 2), theirs).cause == "rounding"
    assert audit_check(melon, melon.rerun(order="reverse").labels).verdict == "legal"


@FEWER
@given(grid_cases(20), st.sampled_from([1, 1.003, 0.9999996]), st.sampled_from([1, 10, 15]))
def test_what_a_key_says_is_true(case, stretch, scale):
    points, eps, min_samples = case
    exercise = sd.exercise(sd.trace(points * scale * stretch, eps * scale, min_samples))
    worked = exercise._problems[0]
    truth = Truth(sd.Run(worked._setup))
    place = Claim(None, [truth])
    with recording() as lines:
        blocks = list(worked.key())
    for block in blocks:
        if isinstance(block, str):
            judge(block, lines, place)
        elif isinstance(block, Table) and block.header[0] == "step":
            for _, name, outcome, _ in block.rows:
                truth.visit = truth.rows[name]
                judge(outcome, lines, place)
        elif isinstance(block, Table) and not block.header[0]:
            columns = [truth.rows[name] for name in block.header[1:]]
            shown = np.array([row[1:] for row in block.rows], dtype=float)
            assert ((shown <= truth.eps * (1 + 1e-9)) == truth.near[:, columns]).all()
            assert np.allclose(shown, truth.distances[:, columns], rtol=0, atol=truth.eps / 199)

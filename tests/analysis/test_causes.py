"""Witnesses against the definition, and causes against programs written apart from the search."""

import re
import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from support import ROOT, grid_cases, oracle, scatter, texts

import stepdbscan as sd
from stepdbscan.families.dbscan.reports import glimpse
from stepdbscan.families.dbscan.reports.bugs import BUGS
from stepdbscan.families.dbscan.reports.variant import Rules, Variant

PROGRAMS = {
    program: {name.replace("stolen", "border-stolen") for name in bugs}
    for path in sorted(ROOT.glob("tests/students/*.py"))
    for program, bugs in runpy.run_path(str(path))["BUGS"].items()
}

FORMS = [form for bug in BUGS.values() for form in bug.forms]


def data_sets():
    rng = np.random.default_rng(7)
    for _ in range(4):
        n, least = int(rng.integers(30, 100)), int(rng.integers(3, 6))
        blobs = rng.normal(6 * rng.random((3, 2)), 0.5, (n // 3, 3, 2)).reshape(-1, 2)
        yield rng.integers(int(1.9 * n**0.5), size=(n, 2)).astype(float), 2.0, least
        yield 8 * rng.random((n, 2)), round(9 / n**0.5, 2), least
        yield rng.permutation(blobs), 0.45, least


@pytest.mark.slow
def test_the_cause_is_named_in_nine_wrong_runs_of_ten():
    named = []
    for case in data_sets():
        run = sd.trace(*case)
        for program, bugs in PROGRAMS.items():
            found = run.check(program(case[0].copy(), *case[1:]))
            assert bugs or found.verdict != "wrong"
            if found.verdict == "wrong":
                # A second bug need not show on this data.
                named.append(set(found.cause.split(" + ")) <= bugs)
    assert len(named) > 250 and np.mean(named) >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.__name__)
def test_grade_names_every_bug_on_a_few_whole_points(program):
    found, bugs = sd.grade(program).to_dict(), PROGRAMS[program]
    assert found["verdict"] == ("wrong" if bugs else "right")
    if bugs:
        points = np.array(found["points"], dtype=float)
        assert set(found["cause"].split(" + ")) == bugs
        assert len(points) <= 8 and not (points % 1).any()
        assert list(program(points, found["eps"], found["min_samples"])) == found["labels"]
        assert (
            found["expected"] == oracle(points, found["eps"], found["min_samples"]).labels_.tolist()
        )


@pytest.mark.slow
def test_damage_at_random_gets_no_cause():
    rng, run = np.random.default_rng(0), sd.load("moons")
    for _ in range(3):
        labels = run.labels
        labels[rng.integers(len(labels), size=5)] = rng.integers(-1, 3, size=5)
        assert run.check(labels).cause == "unknown"


@given(grid_cases(40), st.integers(0, 999), st.sampled_from(["first", "none"]))
def test_every_wrong_has_a_witness_that_is_true(case, seed, border):
    (points, eps, least), rng = case, np.random.default_rng(seed)
    run = sd.trace(*case, border=border)
    labels, row = run.labels, rng.integers(len(points))
    labels[labels == labels[row] if seed % 3 == 0 else row] = rng.integers(-1, labels.max() + 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("stepdbscan.families.dbscan.reports.bugs.BUGS", {})
        found = run.check(labels, noise_label=-1).to_dict()
    text = found["witness"]
    assert (found["verdict"] == "wrong") == bool(text)
    if not text:
        return
    distances = cdist(points, points)
    near = distances <= eps * (1 + 1e-9)
    core, (p, *rest) = near.sum(axis=1) >= least, found["witness_points"]
    chains = connected_components(near & core & core[:, None])[1]
    q = rest[0] if rest else None
    truths = {
        "both cores": lambda: core[p] and core[q] and near[p, q] and labels[p] != labels[q],
        "no chain": lambda: (
            core[[p, q]].all() and labels[p] == labels[q] and chains[p] != chains[q]
        ),
        "enough for a core|core by itself": lambda: core[p] and labels[p] < 0,
        "none is a core|no other point": lambda: not core[near[p]].any() and labels[p] >= 0,
        "from core": lambda: core[q] and near[p, q] and labels[p] < 0,
        "has that label": lambda: not core[p] and labels[p] not in labels[near[p] & core],
        "only cores are": lambda: not core[p] and labels[p] >= 0 and border == "none",
    }
    assert [bool(holds()) for words, holds in truths.items() if re.search(words, text)] == [True]
    for count in re.findall(r"(\d+) points within", text):
        assert int(count) == near[p].sum()
    for gap in re.findall(r"([\d.]+) (?:apart|from core)", text):
        assert float(gap) == pytest.approx(distances[p, q], rel=0.006)


def test_the_witness_is_drawn_close_up(cli):
    run = sd.load("smiley")
    labels = np.where((run.points[:, 0] > 0) & (run.labels == 0), 7, run.labels)
    np.savetxt("theirs.txt", labels, "%d")
    found = run.check(labels)
    assert found.witness in cli("check", "smiley", "theirs.txt", "-o", "w.png", status=1).out
    figure = found.figure()
    assert found.witness in " ".join(texts(figure))
    assert np.ptp(figure.axes[0].get_ylim()) < 5 * run.eps


def test_the_docs_name_every_cause():
    manual = (ROOT / "docs/homework.md").read_text("utf-8")
    assert [name for name in BUGS if f"`{name}`" not in manual] == []


@given(grid_cases(40), st.lists(st.sampled_from(FORMS), max_size=4), st.integers(0, 999))
def test_the_search_never_rules_out_the_bugs_that_made_the_labels(case, forms, seed):
    rules = Rules(**{rule: value for form in forms for rule, value in form.items()})
    variant = Variant(sd.trace(*case)._setup.algorithm.solution.structure)
    order = np.random.default_rng(seed).permutation(len(case[0]))
    labels = variant.labels(rules, order)
    assert rules.may_leave(labels < 0) and variant.may_leave(labels < 0, rules)
    assert variant.labels(rules, order, labels).tolist() == labels.tolist()
    assert glimpse.Glimpse(labels, np.arange(len(labels)), variant.space).allows(case[2], rules)


@pytest.mark.parametrize("bug", ["manhattan-distance", "squared-distance", "noise-joins-nearest"])
def test_a_glimpse_changes_no_verdict(bug, monkeypatch):
    run = sd.trace(scatter(400) * 20, 1.2, 5)
    (form,), solution = BUGS[bug].forms, run._setup.algorithm.solution
    other = run.rerun(eps=1.2 ** form.get("power", 1), metric=form.get("metric", "euclidean"))
    labels = Variant(other._setup.algorithm.solution.structure).labels(
        Rules(**form), solution.order
    )
    causes = run.check(labels).causes
    monkeypatch.setattr(glimpse, "FEW_POINTS", 400)
    assert bug in causes and run.check(labels).causes == causes

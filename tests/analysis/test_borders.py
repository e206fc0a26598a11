import json
import shlex
from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import grid_cases, on_a_line, oracle, scatter

import stepdbscan as sd
from stepdbscan.families.dbscan.reports.outcomes import count_outcomes


def rivals(seed):
    """A random input with few enough cores to try every order of them, and some contests."""
    rng = np.random.default_rng(seed)
    while True:
        points = rng.integers(6, size=(20, 2))
        model = oracle(points, 1, 4)
        near = np.linalg.norm(points[:, None] - points[model.core_sample_indices_], axis=2) <= 1
        claims = [set(model.labels_[model.core_sample_indices_][row]) for row in near]
        if near.shape[1] <= 5 and sum(len(each) > 1 for each in claims) >= 2:
            return points, model.core_sample_indices_.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_everything_equals_what_all_orders_give(seed):
    points, cores = rivals(seed)
    run, results = sd.trace(points, 1, 4), []
    for first in permutations(cores):
        order = [*first, *(p for p in range(len(points)) if p not in cores)]
        labels = oracle(points[order], 1, 4).labels_[np.argsort(order)]
        ours = dict(zip(labels[cores], run.labels[cores], strict=True))
        results.append([ours.get(label, -1) for label in labels])
    results, report = np.array(results), run.borders()
    assert (report.outcomes, report.outcomes_exact) == (len(np.unique(results, axis=0)), True)
    assert [c.point for c in report.contested] == np.flatnonzero(np.ptp(results, axis=0)).tolist()
    for each in report.contested:
        shares = {label: n / len(results) for label, n in Counter(results[:, each.point]).items()}
        assert each.odds == pytest.approx(shares)
    for each in report.clusters:
        sizes = (results == each.label).sum(axis=1)
        assert (each.min_size, each.max_size) == (sizes.min(), sizes.max())


@given(st.lists(st.frozensets(st.integers(0, 5), min_size=2, max_size=4), max_size=7))
def test_outcomes_equal_a_count_over_all_orders(contests):
    results = {tuple(min(c, key=order.index) for c in contests) for order in permutations(range(6))}
    assert count_outcomes(contests) == (len(results), True)


def test_long_chains_of_rivals_are_exact_and_big_knots_are_bounded():
    chain = [frozenset([i, i + 1]) for i in range(500)]
    assert count_outcomes(chain) == (2**500, True)
    assert count_outcomes(map(frozenset, combinations(range(10), 2))) == (3_628_800, True)
    count, exact = count_outcomes([*chain[:11], frozenset([0, 11])])
    assert not exact
    assert 2**11 <= count <= 2**12 - 2


@given(grid_cases(150), st.sampled_from(["rows", "random"]))
def test_every_flip_order_flips_and_the_named_core_took_the_point(case, order):
    run = sd.trace(*case, order=order)
    taken = {
        e.point: e.core for e in run.events if isinstance(e, sd.BorderAssigned | sd.NoiseReclaimed)
    }
    for each in run.borders().to_dict()["contested"]:
        assert each["core"] == taken[each["point"]]
        flipped = run.rerun(order=each["flip_order"]).labels
        assert flipped[each["point"]] != flipped[each["core"]]


def test_watermelon_as_json(cli):
    report = json.loads(cli("borders", "watermelon", "--json").out)
    x7 = report["contested"][1]
    assert [each["name"] for each in report["contested"]] == ["x4", "x7", "x23"]
    assert (x7["point"], x7["winner"], x7["odds"], x7["flip_order"]) == (
        6,
        0,
        {"0": 5 / 9, "1": 4 / 9},
        [7],
    )
    assert report["outcomes"] == 6
    assert (
        report["clusters"][0].items()
        >= {"label": 0, "size": 10, "min_size": 8, "max_size": 10}.items()
    )


@pytest.mark.parametrize(
    "names",
    [
        [8, 7, 6, 5, 4, 3, 2, 1, 0],
        ["a b"] * 9,
        [f"-{i}, x" for i in range(9)],
        [f"-n {i}" for i in range(9)],
    ],
)
def test_the_printed_order_can_be_pasted_whatever_the_names(cli, tmp_path, names):
    rows = [
        f'"{name}",{x},0' for name, x in zip(names, [0, 1, 2, 4, 8, 12, 14, 15, 16], strict=True)
    ]
    (tmp_path / "a.csv").write_text("\n".join(["name,x,y", *rows]))
    options = ["a.csv", "--eps", 4, "--min-pts", 4, "--names", "name"]
    line = next(line for line in cli("borders", *options).out.splitlines() if "--order" in line)
    labels = cli("labels", *options, *shlex.split(line[line.index("--order") :])).out.splitlines()
    assert labels[5].split(",")[1] == labels[6].split(",")[1]


def test_a_small_cluster_is_explained():
    assert (
        "Cluster 2 has 2 points, under min_samples = 4: cluster 0 took E; cluster 1 took K."
        in str(sd.load("stolen-border").borders())
    )


def test_nothing_contested_is_one_sentence(cli):
    assert (
        cli("borders", "two-blobs").out
        == "No point is contested: every row order gives the same clusters.\n"
    )


def test_under_a_cure_there_is_one_result():
    report = sd.load("watermelon", border="nearest").borders()
    assert report.outcomes == 1
    assert all(each.min_size == each.max_size for each in report.clusters)


def test_only_ties_that_decide_a_label_are_reported():
    assert sd.trace(on_a_line(0.1, 0.2, 0.25), 0.1, 2).borders().ties == [(0, 1)]
    assert sd.trace(on_a_line(0.1, 0.15, 0.2), 0.1, 2).borders().ties == []


def test_the_text_stays_short_and_needs_no_recorded_events():
    run = sd.trace(scatter(100_000), 0.0042, 6)
    report = run.borders()
    assert len(report.contested) > 1000
    assert len(str(report).splitlines()) < 36
    assert "events" not in vars(run._history)


def test_a_long_report_leads_with_the_likeliest_to_move_and_counts_the_rest():
    report = sd.trace(scatter(3000), 0.018, 6).borders()
    found, lines = report.to_dict()["contested"], report.with_flags().splitlines()
    chances = {each["name"]: 1 - each["odds"][str(each["winner"])] for each in found}
    ranked = sorted(chances.values(), reverse=True)
    assert lines[0].startswith(f"{len(found)} contested points among 3,000")
    assert f"moves {sum(ranked):.2g} of them" in lines[0]
    assert "--border nearest" in lines[2]
    assert [chances[line.split()[0]] for line in lines[5:10]] == pytest.approx(ranked[:5])
    assert lines[10].startswith(f"The other {len(found) - 5} have a chance of {ranked[5]:.1%} or")


def test_names_stay_text_in_a_notebook():
    page = (
        sd.load("contested-border", names=[f"<b>${i}$" for i in range(12)]).borders()._repr_html_()
    )
    assert "<b>" not in page
    assert "&lt;b&gt;<span>$</span>6" in page

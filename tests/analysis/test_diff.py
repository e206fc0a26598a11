"""`diff` against brute force: a full matrix of distances, and scikit-learn's cores."""

import json
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from support import grid_cases, on_a_line, oracle, partition, scatter

import stepdbscan as sd
from stepdbscan.space import neighbours


class Truth:
    """One run, with everything by its rows' IDs."""

    def __init__(self, table, eps, least):
        points, ids = table[["x", "y"]].to_numpy(), table.id.tolist()
        model, self.reach = oracle(points, eps, least), eps * (1 + 1e-9)
        self.run = sd.trace(table, eps, least, columns=["x", "y"])
        self.place = dict(zip(ids, map(tuple, points), strict=True))
        self.label = dict(zip(ids, model.labels_.tolist(), strict=True))
        self.cores = {ids[row] for row in model.core_sample_indices_}

    def distance(self, a, b):
        return np.hypot(*np.subtract(self.place[a], self.place[b]))

    def reaching(self, point):
        return {self.label[c] for c in self.cores if self.distance(point, c) <= self.reach}

    def cores_of(self, cluster):
        return [core for core in self.cores if self.label[core] == cluster]


@st.composite
def two_runs(draw):
    points, eps, least = draw(grid_cases(70))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    table = pd.DataFrame({"id": 100 + np.arange(len(points)), "x": points[:, 0], "y": points[:, 1]})
    gone, come, edited = (draw(st.sampled_from([0, 0, 0.1, 0.3])) for _ in range(3))
    fate = np.r_[1, rng.random(len(table) - 1)]
    old, new = table[fate >= come], table[(fate < 1 - gone) | (fate == 1)].copy()
    new["x"] += 0.1 * (rng.random(len(new)) < edited / 3)
    new = new.sample(frac=1, random_state=1) if draw(st.booleans()) else new
    factor, more = draw(st.sampled_from([(1, 0), (1, 0), (1.45, 0), (0.7, 0), (1, 1), (1.45, 2)]))
    return old, (eps, least), new, (eps * factor, least + more)


def check_bridges(joint, parts, joined, parted):
    """They join all the parts, each really connects, and each gap really parts."""
    ends = np.array([[parts.index(c) for c in each["clusters"]] for each in joint["bridges"]])
    links = np.zeros((len(parts), len(parts)))
    links[tuple(ends.T)] = 1
    assert len(ends) == len(parts) - 1 and connected_components(links)[0] == 1
    assert set(joint["through"]) == {p for each in joint["bridges"] for p in each["chain"]}
    novel = {p for p in joined.place if parted.place.get(p) != joined.place[p]}
    for bridge in joint["bridges"]:
        chain, (a, b) = bridge["chain"], bridge["clusters"]
        assert set(chain) <= joined.cores
        assert all(joined.distance(*link) <= joined.reach for link in pairwise(chain))
        assert chain[0] in parted.cores_of(a) and chain[-1] in parted.cores_of(b)
        gap = min(parted.distance(*pair) for pair in product(*map(parted.cores_of, (a, b))))
        assert bridge["gap"] == pytest.approx(gap) and gap > parted.reach
        assert parted.distance(*bridge["gap_between"]) == pytest.approx(gap)
        weak = [p for p in chain if p in parted.place and p not in parted.cores]
        held = {p for p in novel for w in weak if joined.distance(p, w) <= joined.reach}
        assert bridge["weak"] == weak and set(bridge["rows"]) == held | novel & set(chain)
        assert bridge["rows"] or weak or bridge["distance"]


@pytest.mark.parametrize("dense", [False, True])
@given(two_runs())
def test_every_finding_is_that_of_brute_force(dense, tables):
    with pytest.MonkeyPatch.context() as patch:
        if dense:
            patch.setattr(neighbours, "HELD_PAIRS", -(10**9))
        old, new = Truth(tables[0], *tables[1]), Truth(tables[2], *tables[3])
        report = old.run.diff(new.run, key="id")
        found = json.loads(json.dumps(report.to_dict()))
    assert str(report).startswith(found["answer"])
    assert set(found["added"]) == new.place.keys() - old.place.keys()
    assert set(found["removed"]) == old.place.keys() - new.place.keys()
    shared = old.place.keys() & new.place.keys()
    assert set(found["edited"]) == {p for p in shared if old.place[p] != new.place[p]}
    edges = {(old.label[p], new.label[p]) for p in old.cores & new.cores}
    olds = {n: sorted(o for o, each in edges if each == n) for n in set(new.label.values()) - {-1}}
    news = {o: sorted(n for each, n in edges if each == o) for o in set(old.label.values()) - {-1}}
    for name, whole, parts, partners, runs in (
        ("merged", "new", "old", olds, (new, old)),
        ("split", "old", "new", news, (old, new)),
    ):
        wanted = {cluster: each for cluster, each in partners.items() if len(each) > 1}
        assert {joint[whole]: joint[parts] for joint in found[name]} == wanted
        for joint in found[name]:
            check_bridges(joint, joint[parts], *runs)
    assert found["appeared"] == sorted(n for n in olds if not olds[n])
    assert found["vanished"] == sorted(o for o in news if not news[o])
    pairs = {p: (old.label[p], new.label[p]) for p in shared}
    moved = {p for p, pair in pairs.items() if min(pair) >= 0 and pair not in edges}
    by_order = {
        p
        for p in moved - old.cores - new.cores
        if any((o, new.label[p]) in edges for o in old.reaching(p))
        and any((old.label[p], n) in edges for n in new.reaching(p))
    }
    assert set(found["order_only"]) == by_order and set(found["switched"]) == moved - by_order
    assert set(found["left_noise"]) == {p for p, (a, b) in pairs.items() if a < 0 <= b}
    assert set(found["became_noise"]) == {p for p, (a, b) in pairs.items() if b < 0 <= a}
    assert partition(report.labels) == partition(new.run.labels)
    for cluster, number in enumerate(report.numbers.tolist()):
        alone = len(olds[cluster]) == 1 and len(news[olds[cluster][0]]) == 1
        assert number in olds[cluster] or (number >= len(news) and not alone)


@given(grid_cases(), st.integers(0, 99))
def test_a_shuffle_changes_only_numbers_and_winners_however_the_rows_are_matched(case, seed):
    points, eps, least = case
    order = np.random.default_rng(seed).permutation(len(points))
    report = sd.trace(points, eps, least).diff(sd.trace(points[order], eps, least))
    assert report.matched_by == "coordinates" and not (report.added or report.removed)
    assert report.is_same == (not report.order_only)
    differs = np.flatnonzero(report.labels != oracle(points, eps, least).labels_[order])
    assert differs.tolist() == report.order_only


def line(xs, **columns):
    return pd.DataFrame({**columns, "x": xs, "y": 0.0})


def test_the_report_names_the_row_that_made_the_bridge(cli):
    xs = [0, 1, 2, 4, 5, 6, 3]
    table = line(xs, code=[f"00{n}" for n in range(7)])
    table[:6].to_csv("old.csv", index=False)
    table[::-1].to_csv("new.csv", index=False)
    options = "--key", "code", "--eps", 1, "--min-samples", 2
    lines = cli("diff", "old.csv", "new.csv", *options).out.splitlines()
    assert lines[0] == "1 merge." and lines[5] == "  Cause: added row 006."
    assert "002 - 006 - 003" in lines[4]
    found = json.loads(cli("diff", "new.csv", "old.csv", *options, "--json").out)
    assert found["removed"] == ["006"] == found["split"][0]["bridges"][0]["rows"]
    printed = cli("diff", "old.csv", *options, "--vs", "eps=2").out
    assert "eps from 1 to 2" in printed and "002 and 003 are 2 apart" in printed


def test_numbers_survive_a_chain_of_days_and_a_retired_one_is_not_given_again(cli):
    a, b, c, d = ([start, start + 1] for start in (0, 10, 20, 30))
    for day, xs in enumerate([a + b + c, b + a, d + a + b]):
        line(xs, id=[100 + x for x in xs]).to_csv(f"{day}.csv", index=False)
    options = "--eps", 1, "--min-samples", 2
    cli("diff", "0.csv", "1.csv", *options, "-o", "kept-1.csv")
    assert "New: cluster 3" in cli("diff", "kept-1.csv", "2.csv", *options, "-o", "kept-2.csv").out
    assert pd.read_csv("kept-1.csv").label.tolist() == [1, 1, 0, 0]
    assert pd.read_csv("kept-2.csv").label.tolist() == [3, 3, 0, 0, 1, 1]
    before = Path("2.csv").read_text()
    cli("diff", "1.csv", "2.csv", *options, "-o", "2.csv", status=2)
    assert Path("2.csv").read_text() == before
    wrong = cli("diff", "0.csv", "1.csv", *options, "--label-column", "id", status=2)
    assert "one number for each cluster" in wrong.err


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["7", "8", "7.0"], "line 2 and line 4 have the same id, 7"),
        (["a", "b", "b"], "line 3 and line 4 have the same id, 'b'"),
        (["7", "", "9"], "line 3 has no id"),
        (["x", "y", "z"], "share no id"),
    ],
)
def test_a_bad_key_is_named(cli, keys, words):
    line([0, 1, 2], id=[7, 8, 9]).to_csv("old.csv", index=False)
    line([0, 1, 2], id=keys).to_csv("new.csv", index=False)
    assert words in cli("diff", "old.csv", "new.csv", "--key", "id", "--eps", 1, status=2).err


@pytest.mark.parametrize(
    ("saved", "by"),
    [
        (lambda table: table, "the index"),
        (lambda table: table.reset_index(drop=True), "coordinates"),
        (lambda table: table.reset_index(drop=True).round(4), "coordinates"),
        (lambda table: table.reset_index(drop=True).astype("float32"), "coordinates"),
        (lambda table: table.reset_index(drop=True) * (1 + 2e-16), "coordinates"),
        (lambda table: table.reset_index(drop=True)[["y", "x"]], "coordinates"),
    ],
)
def test_rows_are_found_again_without_a_key(saved, by):
    table = pd.DataFrame(scatter(200), columns=["x", "y"])
    report = sd.trace(table, 0.1).diff(sd.trace(saved(table.drop([150, 170])), 0.1))
    assert (report.matched_by, report.removed, report.added) == (by, [150, 170], [])


def test_ids_that_only_count_the_rows_are_not_believed():
    old, new = (line(xs, id=range(len(xs))) for xs in ([0.0, 1, 2, 3, 4], [0.0, 1, 2, 4]))
    report = sd.trace(old, 1, 2, columns=["x"]).diff(sd.trace(new, 1, 2, columns=["x"]))
    assert (report.matched_by, report.removed, report.edited) == ("coordinates", [3], [])


def test_position_is_believed_only_of_rows_that_look_alike():
    points, order = scatter(60), np.random.default_rng(1).permutation(60)
    for old, options in (points, {}), (cdist(points, points), {"metric": "precomputed"}):
        run = sd.trace(old, 0.2, **options)
        assert run.diff(sd.trace(3 * old, 0.6, **options)).is_same
        shuffled = 3 * (old[order][:, order] if options else old[order])
        with pytest.raises(sd.InputError, match="same order"):
            run.diff(sd.trace(shuffled, 0.6, **options))


def test_a_column_of_text_is_a_key_and_may_hold_semicolons(cli):
    line([0, 1, 2], shop=["1.1", "1.10", "a"], note="p; q").to_csv("old.csv", index=False)
    line([0, 1, 9], shop=["1.1", "1.10", "a"], note="p; q").to_csv("new.csv", index=False)
    options = "--eps", 1, "--min-samples", 2
    found = cli("diff", "old.csv", "new.csv", *options, "--key", "shop", "--json", "-o", "kept.csv")
    assert json.loads(found.out)["edited"] == ["a"]
    assert cli("check", "new.csv", "kept.csv", *options).out.startswith("same")
    old, new = (line([0, 1, x], shop=list("abc")) for x in (2, 9))
    assert sd.trace(old, 1).diff(sd.trace(new, 1)).edited == ["c"]


def test_a_matrix_has_bridges_and_another_algorithm_has_none():
    points = on_a_line(0, 1, 2, 4, 5, 6)
    matrix = sd.trace(cdist(points, points), 1, 2, metric="precomputed").diff(eps=2)
    assert matrix.merged[0].through == [2, 3] and matrix.merged[0].bridges[0].gap == (2, 3, 2)
    report = sd.trace(points, algorithm="kmeans", k=1).diff(k=2)
    assert (report.split[0].new, report.split[0].bridges) == ([0, 1], [])


@pytest.mark.slow
@given(st.integers(0, 10**6), st.sampled_from([0.5, 0.96, 1.04, 1.3, 2.5]), st.integers(-3, 9))
def test_check_says_for_which_other_setting_labels_are_right(seed, factor, more):
    points = scatter(150, seed)
    run = sd.trace(points, 0.08, 5)
    eps, least = (0.08 * factor, 5) if seed % 2 else (0.08, 5 + more)
    labels = oracle(points, eps, least).labels_
    report = run.check(labels, noise_label=-1)
    if report.verdict == "wrong" and np.ptp(labels) and "scaled" not in str(report.causes):
        assert ("eps" if seed % 2 else "min_samples") in report.right_for
        for name, value in report.right_for.items():
            assert run.rerun(**{name: value}).check(labels, noise_label=-1).verdict != "wrong"
            assert f"{name}={value:.12g}" in str(report)


def test_check_points_to_diff_when_the_rows_differ(cli):
    Path("labels.txt").write_text("0\n0\n1\n")
    assert "`stepdbscan diff`" in cli("check", "first-steps", "labels.txt", status=2).err

import inspect
import tracemalloc
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from support import grid_cases, on_a_line, oracle, partition, scatter

import stepdbscan as sd
from stepdbscan.families.dbscan.own.grammar import Grammar
from stepdbscan.families.dbscan.state import DbscanState
from stepdbscan.space import neighbours

FORMS = st.sampled_from(["classic", "cores-first", "graph"])
RULES = st.sampled_from(["first", "nearest", "none"])
FRONTIERS = st.sampled_from(["queue", "stack", "random"])
STOLEN = [(-2, 0), (-2, 1), (-2, -1), (2, 0), (2, 1), (2, -1), (-1, 0), (1, 0), (0, 0), (0, 1)]
BRIDGE = on_a_line(0, 1, 2, 4, 8, 12, 14, 15, 16)


@pytest.mark.parametrize(
    ("points", "eps", "min_samples", "labels"),
    [
        (BRIDGE, 4, 4, [0, 0, 0, 0, 0, 1, 1, 1, 1]),
        (STOLEN, 1, 4, [0, 0, 0, 1, 1, 1, 0, 1, 2, 2]),
        (on_a_line(0, 2, 1), 1, 3, [0, 0, 0]),
        ([(0, 0), (1, 0), (0, 1)], 1.5, 3, [0, 0, 0]),
        ([(0, 0), (1, 0), (0, 1)], 1.5, 4, [-1, -1, -1]),
        ([(0, 0), (3, 4), (6, 8)], 5, 3, [0, 0, 0]),
        ([(0, 0), (3, 4), (6, 8)], 4.999, 3, [-1, -1, -1]),
        (on_a_line(0.1, 0.2, 0.3, 0.4), 0.1, 2, [0, 0, 0, 0]),
        (on_a_line(1700000000, 1700000001, 1700000009), 2, 2, [0, 0, -1]),
        ([(1, 1), (1, 1), (1, 1), (5, 5)], 0.5, 3, [0, 0, 0, -1]),
        (on_a_line(1e-200, 2e-200, 9e-200), 1e-200, 2, [0, 0, -1]),
        (on_a_line(1e140, 2e140, 9e140), 1e140, 2, [0, 0, -1]),
        ([(3, 3)], 1, 1, [0]),
    ],
)
def test_cases_that_other_programs_get_wrong(points, eps, min_samples, labels):
    run = sd.trace(points, eps, min_samples)
    assert run.labels.tolist() == run.state(-1).labels.tolist() == labels


def test_the_whole_transcript_of_reclaimed_noise():
    assert list(sd.dbscan(on_a_line(0, 1, 2), 1, 3)) == [
        sd.PointVisited(0, "scan"),
        sd.NeighboursCounted(0, 2, "noise"),
        sd.NoiseAssigned(0, "noise"),
        sd.PointVisited(1, "scan"),
        sd.NeighboursCounted(1, 3, "noise"),
        sd.ClusterOpened(1, 0, "open"),
        sd.CoreMarked(1, 0, "core"),
        sd.PointEnqueued(2, 0, 1, "enqueue"),
        sd.NoiseReclaimed(0, 0, 1, "reclaim"),
        sd.PointVisited(2, "take"),
        sd.NeighboursCounted(2, 2, "border"),
        sd.BorderAssigned(2, 0, 1, "border"),
        sd.ClusterClosed(0, 3, "close"),
    ]


def test_a_border_point_goes_to_the_first_cluster_and_the_second_is_told():
    run = sd.trace(BRIDGE, 4, 4, order="reverse")
    assert run.labels.tolist() == [1, 1, 1, 1, 0, 0, 0, 0, 0]
    assert sd.BorderContested(4, 1, 3, 0, "taken") in run.events


def test_it_is_a_generator_of_frozen_events():
    stream = sd.dbscan(BRIDGE, eps=4, min_samples=4)
    assert inspect.getgeneratorstate(stream) == inspect.GEN_CREATED
    with pytest.raises(FrozenInstanceError):
        next(stream).point = 1


def test_changing_the_input_or_a_result_does_not_change_the_run():
    points = np.array(BRIDGE, dtype=float)
    run = sd.trace(points, 4, 4)
    points[:] = 0
    run.labels[:] = run.state(-1).labels[:] = 7
    assert run.labels.tolist() == run.state(-1).labels.tolist() == [0] * 5 + [1] * 4


@given(grid_cases(), FORMS, FRONTIERS)
def test_labels_and_cores_equal_scikit_learns(case, algorithm, frontier):
    run, model = (
        sd.trace(*case, algorithm=algorithm, frontier=frontier, border="first"),
        oracle(*case),
    )
    assert run.labels.tolist() == run.state(-1).labels.tolist() == model.labels_.tolist()
    marked = sorted(event.point for event in run.events if isinstance(event, sd.CoreMarked))
    assert (
        marked
        == np.flatnonzero(run.roles == "core").tolist()
        == model.core_sample_indices_.tolist()
    )


@given(grid_cases(), FORMS, FRONTIERS, RULES, st.integers(0, 99))
def test_the_events_end_in_the_result_that_is_computed_without_them(
    case, algorithm, frontier, border, seed
):
    run = sd.trace(
        *case, algorithm=algorithm, frontier=frontier, border=border, order="random", seed=seed
    )
    end = run.state(-1)
    assert (end.labels.tolist(), end.roles.tolist(), end.queue) == (
        run.labels.tolist(),
        run.roles.tolist(),
        [],
    )
    assert {event.line for event in run.events} <= set(run._history.algorithm.pseudocode)
    grammar = Grammar(run._history.algorithm.start())
    assert not any(map(grammar.fault, run.events))


@given(grid_cases(), st.integers(0, 99))
def test_an_order_is_the_same_as_shuffling_the_rows(case, seed):
    points, eps, min_samples = case
    order = np.random.default_rng(seed).permutation(len(points))
    labels = sd.trace(*case, order=order).labels
    assert labels[order].tolist() == oracle(points[order], eps, min_samples).labels_.tolist()


@given(grid_cases(), st.sampled_from(["nearest", "none"]), st.integers(0, 99))
def test_the_cures_give_one_partition_in_every_row_order(case, border, seed):
    points, eps, min_samples = case
    order = np.random.default_rng(seed).permutation(len(points))
    shuffled = sd.trace(points[order], eps, min_samples, border=border).labels
    assert partition(shuffled) == partition(sd.trace(*case, border=border).labels[order])


def test_an_exact_tie_under_nearest_ignores_row_numbers():
    for rows in BRIDGE, BRIDGE[::-1]:
        labels = sd.trace(rows, 4, 4, border="nearest").labels
        assert labels[4] == labels[rows.index([4, 0])]


@given(grid_cases(), st.integers(0, 99))
def test_weights_are_scikit_learns_sample_weight(case, seed):
    weight = np.random.default_rng(seed).integers(-1, 7, len(case[0])) / 2
    run = sd.trace(*case, weight=weight)
    assert (
        run.labels.tolist()
        == run.state(-1).labels.tolist()
        == oracle(*case, weight).labels_.tolist()
    )


@given(grid_cases(400), FORMS, st.lists(st.floats(0, 1), min_size=1, max_size=6))
def test_seeking_equals_replay(case, algorithm, places):
    run = sd.trace(*case, algorithm=algorithm)
    for k in (round(place * len(run.events)) for place in places):
        replayed, sought = run._history.algorithm.start(), run.state(k)
        for event in run.events[:k]:
            replayed.apply(event)
        assert sought.k == k
        for name in vars(sought).keys() - {"k"}:
            np.testing.assert_equal(getattr(sought, name), getattr(replayed, name))
        assert sought.queue == replayed.queue


def test_seeking_does_not_replay_from_the_start(monkeypatch):
    run, applied = sd.trace(scatter(5000), 0.03, 5), []
    run.state(-1)
    monkeypatch.setattr(DbscanState, "apply", lambda _, event: applied.append(event))
    run.state(len(run.events) - 100)
    assert 0 < len(applied) < len(run.events) / 20


@given(
    grid_cases(200),
    st.sampled_from(["euclidean", "chebyshev"]),
    st.booleans(),
    st.sampled_from([0, 10**9]),
)
def test_without_the_whole_graph_nothing_changes(case, metric, weighted, most):
    options = {"metric": metric, "weight": np.arange(len(case[0])) % 3 if weighted else None}
    held = sd.trace(*case, **options)
    expected = held.labels.tolist(), held.events, held.borders().to_dict()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "HELD_PAIRS", 0)
        patch.setattr(neighbours, "HELD_PAIRS_PER_POINT", 0)
        patch.setattr(neighbours, "MOST_GRAPH_PAIRS", most)
        run = sd.trace(*case, **options)
        assert run._history.space.pairs is None
        assert (run.labels.tolist(), run.events, run.borders().to_dict()) == expected


def test_memory_is_linear_when_all_are_neighbours():
    tracemalloc.start()
    run = sd.trace(on_a_line(*np.arange(20_000) / 20_000), 2, 5)
    found = set(run.state(-1).labels), run.borders().outcomes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == ({0}, 1)
    assert peak < 50e6


@pytest.mark.parametrize("seed", range(8))
def test_kmeans_is_lloyds_algorithm(seed):
    points, weight = scatter(300, seed), scatter(300, seed + 9)[:, 0] + 0.5
    start = points[:5] if seed % 2 else np.vstack([points[:4], [[9, 9]]])
    run = sd.trace(points, algorithm="kmeans", start=start, weight=weight)
    model = KMeans(5, init=start, n_init=1, tol=0, algorithm="lloyd").fit(
        points, sample_weight=weight
    )
    assert run.labels.tolist() == model.labels_.tolist()
    centres = [trail[-1] for trail in run.state(-1).trails.values()]
    np.testing.assert_allclose(centres, model.cluster_centers_)
    assert any(isinstance(e, sd.CentreMoved) and not e.size for e in run.events) == (seed % 2 == 0)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([], {}, "shape"),
        (np.zeros((2, 2, 2)), {}, "shape"),
        ([[0, 0], [1]], {}, "differ in length"),
        ([[0, 0], [1, np.nan]], {}, "Row 1, column 2: NaN"),
        ([[0, 0], [None, 1]], {}, "Row 1, column 1: NaN"),
        ([[np.inf, 0], [1, 1]], {}, "Row 0, column 1: inf"),
        ([["a", "b"]], {}, "text"),
        ("moons", {}, "load"),
        (BRIDGE, {"eps": 0}, "eps must be a number above 0"),
        (BRIDGE, {"eps": np.nan}, "eps must be"),
        (BRIDGE, {"min_samples": 2.5}, "whole number"),
        (BRIDGE, {"min_samples": True}, "whole number"),
        (BRIDGE, {"order": [9]}, "0 to 8"),
        (BRIDGE, {"frontier": "stak"}, "Did you mean 'stack'"),
        (BRIDGE, {"sample_weight": 1}, "Did you mean 'weight'"),
        (BRIDGE, {"weight": [1, 2]}, "2 values for 9 points"),
        (BRIDGE, {"k": 2}, "k does not apply to classic.*kmeans"),
        (BRIDGE, {"p": 3}, 'metric="minkowski"'),
    ],
)
def test_bad_input_is_refused_at_once(points, options, message):
    with pytest.raises(sd.InputError, match=message):
        sd.dbscan(points, **{"eps": 1, **options})


def test_too_many_neighbour_pairs_are_refused():
    with pytest.raises(sd.InputError, match=r"neighbour pairs.*Lower eps"):
        _ = sd.trace(scatter(100_000), 5, 5).labels

"""`numbering="stable"`: the same label values in every row order, wherever they are shown."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import stepdbscan as sd
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.families.dbscan.films.sweep import _sweep

FORMS = "classic", "cores-first", "graph"
GRIDS = st.lists(st.tuples(st.integers(1, 9), st.integers(1, 5)), min_size=2, max_size=30)
SPACES = [
    {"eps": 1},
    {"eps": 1, "metric": "chebyshev"},
    {"eps": 0.6, "scale": "standard"},
    {"eps": 120, "metric": "haversine"},
    {"eps": 0.002, "metric": "cosine"},
    {"eps": 1, "metric": lambda a, b: np.abs(a - b).sum()},
]


@given(GRIDS, st.sampled_from(SPACES), st.sampled_from(["first", "nearest", "none"]), st.data())
def test_a_shuffle_changes_no_value(rows, space, border, data):
    X, rng = np.array(rows), np.random.default_rng(data.draw(st.integers(0, 99)))
    order, weight = rng.permutation(len(X)), rng.choice([0.7, 1, 1.3], len(X))
    options = dict(space, min_samples=data.draw(st.integers(1, 4)), border=border)
    run = sd.trace(X, weight=weight, numbering="stable", **options)
    other = sd.trace(X[order], weight=weight[order], numbering="stable", **options)
    fixed = (other.roles == "core") | (border != "first")
    assert (run.labels[order] == other.labels)[fixed].all()
    assert run.rerun(numbering="found").check(run.labels, noise_label=-1).verdict == "same"
    assert border == "first" or (np.diff(np.bincount(run.labels + 1)[1:]) <= 0).all()


def test_equal_clusters_go_by_their_lowest_core():
    X = [[5, 9], [5, 8], [5, 0], [6, 0], [20, 0], [21, 0], [22, 0], [0, 30], [0, 31]]
    assert sd.trace(X, 1, 2, numbering="stable").labels.tolist() == [3, 3, 2, 2, 0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("places", "weight"), [([0, 1, 10, 10.5], [1, 1, 1, 1]), ([0, 1, 10, 11], [1, 1, 2, 2])]
)
def test_distances_alone_tell_equal_clusters_apart(places, weight):
    D, weight = cdist(np.c_[places], np.c_[places]), np.array(weight)
    options = {"metric": "precomputed", "numbering": "stable"}
    back = sd.trace(D[::-1, ::-1], 1, 2, weight=weight[::-1], **options).labels[::-1]
    assert back.tolist() == sd.trace(D, 1, 2, weight=weight, **options).labels.tolist()


@pytest.mark.parametrize("algorithm", FORMS)
@pytest.mark.parametrize("border", ["first", "nearest", "none"])
def test_only_the_numbers_differ_from_the_usual_run(algorithm, border):
    found = sd.load("watermelon", order="reverse", algorithm=algorithm, border=border)
    stable = found.rerun(numbering="stable")
    new = dict(zip(found.labels.tolist(), stable.labels.tolist(), strict=True)) | {-1: -1}
    assert any(old != label for old, label in new.items())

    def renumbered(event):
        names = [name for name in ("cluster", "owner") if hasattr(event, name)]
        return replace(event, **{name: new[getattr(event, name)] for name in names})

    assert set(map(renumbered, found.events)) == set(stable.events)
    assert stable.state(-1).labels.tolist() == stable.labels.tolist()
    for ours, theirs in zip(stable.borders().contested, found.borders().contested, strict=True):
        assert ours.odds == {new[label]: odds for label, odds in theirs.odds.items()}
        assert stable.why(ours.point).chain == found.why(ours.point).chain
    assert dict(stable.algorithm.claims()) == dict(found.algorithm.claims())


@pytest.mark.parametrize("algorithm", FORMS)
def test_captions_use_the_stable_numbers(algorithm):
    # A lone core starts first and is numbered last, and it is the one cluster that never spreads.
    X = np.c_[[-9, *range(40), *range(50, 130)]]
    run = sd.trace(X, 1, 1, algorithm=algorithm, step="cluster")
    run.save("found.srt")
    run.rerun(numbering="stable").save("stable.srt")
    found, stable = (Path(f"{name}.srt").read_text("utf-8") for name in ("found", "stable"))
    assert "luster 0" in found
    assert re.sub(r"(?<=luster )\d", lambda m: str(2 - int(m[0])), found) == stable


def test_the_sweep_and_the_explainers_follow_the_run():
    run = sd.load("watermelon", order="reverse", numbering="stable")
    sweep = _sweep(run._setup, Tuning(run._setup.space, run.min_samples))
    for index in sweep.suggested - 8, sweep.suggested - 4:
        expected = run.rerun(eps=sweep.radii[index]).labels
        assert sweep.level(index).numbers.tolist() == expected.tolist()
    run.explain("reachability").save("stable.srt")
    run.rerun(numbering="found").explain("reachability").save("found.srt")
    assert Path("stable.srt").read_bytes() == Path("found.srt").read_bytes()


@pytest.mark.parametrize("algorithm", ["kmeans", "optics", "hdbscan", "agglomerative"])
def test_other_algorithms_refuse_it(algorithm):
    with pytest.raises(sd.InputError, match=f"numbering does not apply to {algorithm}"):
        sd.load("moons", algorithm=algorithm, numbering="stable")

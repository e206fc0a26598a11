"""Every film of k-means, OPTICS, hierarchical clustering and HDBSCAN says only what is true."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stepdbscan as sd
from claims.agglomerative import LINKAGES
from claims.claims import audit
from claims.relatives import RELATIVES
from claims.tables import METRICS, examples, tables
from stepdbscan.families.kmeans import lloyd
from stepdbscan.story.shots import Clock

STEPS = "auto", "event", "point", "wave", "cluster"


@st.composite
def options_for(draw, name, points, given):
    """The keywords of one run, of which `given` offers eps and min_samples."""

    def pick(*values):
        return draw(st.sampled_from(values))

    size, eps, least = len(points), given["eps"], given["min_samples"]
    if name == "kmeans":
        k, random = pick(2, 3, 1, 4), np.random.default_rng(pick(0, 1, 2))
        drawn = {"k": min(k, len(np.unique(points, axis=0))), "seed": pick(0, 1)}
        return pick(drawn, {"start": random.integers(8, size=(min(k, size), points.shape[1]))})
    if name == "optics":
        cut = pick(
            {}, {"eps": eps}, {"xi": 0.2}, {"max_eps": eps}, {"eps": eps, "max_eps": 2 * eps}
        )
        return {"min_samples": least, **cut}
    if name == "agglomerative":
        linkage = pick(*LINKAGES[: 4 if given["metric"] == "euclidean" else 3])
        return {"linkage": linkage, **pick({"eps": eps}, {"k": min(pick(2, 3, 1, 6), size)})}
    if name == "hdbscan":
        return {"min_samples": min(pick(least, 1, 2), size), "min_cluster_size": pick(2, 3, 5)}
    return {"eps": eps, "min_samples": least}


def data_for(*names):
    # Under the cosine, rounding decides whether two points on one ray are a pile.
    metrics = [name for name in (*METRICS, "precomputed") if name != "cosine"]
    means = "kmeans" in names
    return tables(metrics[:1] if means else metrics, weights=names == ("kmeans",), most=16)


def run_of(data, name, points, given):
    shared = {key: given[key] for key in ("metric", "weight") if key in given}
    return sd.trace(points, algorithm=name, **shared, **data.draw(options_for(name, points, given)))


def audit_run(run, steps=STEPS, **options):
    for step in steps:
        audit(lambda: run, [run], step=step, **options)


@pytest.mark.parametrize("name", RELATIVES)
@examples(0.1)
@given(data=st.data())
def test_every_caption_is_true(name, data):
    audit_run(run_of(data, name, *data.draw(data_for(name))))


@pytest.mark.parametrize("name", RELATIVES)
@examples(0.01)
@given(data=st.data())
def test_every_label_is_true(name, data):
    audit_run(run_of(data, name, *data.draw(data_for(name))), ["auto"], labels=True)


@pytest.mark.parametrize("name", RELATIVES)
@examples(0.12)
@given(data=st.data())
def test_a_reason_is_given_only_where_it_is_known(name, data):
    rival = data.draw(st.sampled_from([name, "classic", name, *RELATIVES]))
    points, given = data.draw(data_for(rival, name))
    first = run_of(data, rival, points, given)
    changes = {"algorithm": name, **data.draw(options_for(name, points, given))}
    if name != "kmeans" and given["metric"] == "euclidean":
        changes["scale"] = data.draw(st.sampled_from(["none", "none", "minmax"]))
    if name == "optics":
        # Neither the first run's eps nor its max_eps may put the cut out of reach.
        changes = {"max_eps": None, **({} if "eps" in changes else {"xi": 0.05}), **changes}
    audit(lambda: first.compare(changes), [first, first.rerun(**changes)])


PILES = [0] * 5 + [9] * 5 + [30, 31, 32, 33]
RARE = {
    "means_empty_next": ([0, 1, 5, 6], {"algorithm": "kmeans", "start": [[0], [50], [60]]}),
    "means_point_tied": ([0, 1, 2], {"algorithm": "kmeans", "start": [[0], [2]]}),
    "means_weightless": (
        [0, 1, 9],
        {"algorithm": "kmeans", "start": [[0], [8]], "weight": [1, 1, 0]},
    ),
    "optics_valley_one": ([0, 5, 6], {"algorithm": "optics", "eps": 1, "min_samples": 1}),
    "joining_cut_tied": ([0, 1, 2, 3], {"algorithm": "agglomerative", "k": 2}),
    "joining_chain": ([0, 1, 2, 3, 4.1, 5.1, 6.1, 7.1], {"algorithm": "agglomerative", "k": 1}),
    "hdbscan_dropped_pile": (
        PILES,
        {"algorithm": "hdbscan", "min_samples": 2, "min_cluster_size": 3},
    ),
    "hdbscan_tied": (
        [0, 3, 7, 10, 16, 17],
        {"algorithm": "hdbscan", "min_samples": 1, "min_cluster_size": 2},
    ),
}


def says(run, key):
    story = run._with({"step": "event"})._made(True).chapters[0].story
    longest = max(story.narrator.words(key).replace("}", "{").split("{")[::2], key=len)
    return any(longest in story.frame(number).caption for number in story.numbers)


@pytest.mark.parametrize("key", RARE)
def test_a_rare_line_is_said_and_is_true(key):
    points, options = RARE[key]
    run = sd.trace(points, **options)
    assert says(run, key)
    audit_run(run, STEPS[:2])


def test_k_means_says_when_it_runs_out_of_rounds(monkeypatch):
    monkeypatch.setattr(lloyd, "MOST_ROUNDS", 2)
    run = sd.trace([0, 1, 2, 3, 9, 10], algorithm="kmeans", start=[[0], [1]])
    assert says(run, "means_limit")
    audit_run(run)


@pytest.mark.parametrize(
    ("points", "options"),
    [
        ([0, 1.001, 2.003, 3.007], {"algorithm": "agglomerative", "k": 2}),
        ([[0, 0], [1, 1], [5, 5]], {"algorithm": "agglomerative", "eps": "sqrt(2)"}),
        ([0, 1.001, 2], {"algorithm": "agglomerative", "eps": 1}),
        ([[0, 0], [1, 1], [5, 5]], {"algorithm": "optics", "eps": "sqrt(2)", "min_samples": 2}),
    ],
)
def test_a_shown_cut_gives_what_is_shown_when_it_is_typed(points, options):
    audit_run(sd.trace(points, **options), STEPS[:2])


def test_a_cut_far_above_the_first_split_is_labelled_truly():
    run = sd.trace([0, 1, 3, 4, 40], algorithm="hdbscan", min_samples=1, min_cluster_size=2)
    audit_run(run, ["auto"], labels=True)


def test_the_film_of_chaining_stages_two_points_and_then_the_chain():
    run = sd.load("chaining")
    shots = run._made(True).chapters[0].story.shots(Clock(30, moving=True))
    said = "\n".join(shot.frames[-1].caption for shot in shots)
    assert said.index("No two groups are nearer") < said.index("Single link chains")

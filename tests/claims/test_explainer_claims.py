"""All that the explainers and the sweep say is true, on degenerate data and on the scenes."""

import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from support import SMALL, on_a_line, scatter

import stepdbscan as sd
from claims.claims import Claim, audit, checkers, judge, recording
from claims.tables import examples, tables
from claims.truth import Truth
from stepdbscan.families.dbscan.explainers import EXPLAINERS
from stepdbscan.render.items import Label
from stepdbscan.settings.catalogue import scene_for
from stepdbscan.story.language import FOLDER

KEYS = tomllib.loads((FOLDER / "en/explainers.toml").read_text("utf-8")).keys()
TOPICS = (*EXPLAINERS, "sweep")


def said(run, topic):
    """The captions, once each has been checked."""
    film = audit(lambda: run.tune() if topic == "sweep" else run.explain(topic), [run])
    return "\n".join(frame.caption for frame in film.steps)


def check_panels(run, topic):
    with recording() as lines:
        film = (run.tune() if topic == "sweep" else run.explain(topic))._made(True)
        canvas, truths = film.canvas(SMALL), [Truth(run)]
        for frame in film.steps[0], film.still():
            for item in canvas.items(frame):
                line = lines.get(item.text, [None])[0] if isinstance(item, Label) else None
                if line and line.key in KEYS and item.text != frame.caption:
                    judge(item.text, lines, Claim(None, truths, [frame], label=item))


def test_every_line_has_a_checker():
    assert not KEYS - checkers().keys()


@pytest.mark.parametrize("topic", TOPICS)
@examples(0.15)
@given(tables(), st.sampled_from(["first", "nearest", "none"]), st.booleans())
def test_all_is_true_of_any_small_data(topic, table, border, scaled):
    data, options = table
    if scaled and options["metric"] == "euclidean":
        options = options | {"scale": "standard", "eps": options["eps"] / 2}
    run = sd.trace(data, border=border, **options)
    try:
        assert said(run, topic)
    except sd.InputError as error:
        assert topic == "sweep" and "cannot suggest an eps" in str(error)


@examples(0.15)
@given(
    tables(("euclidean", "manhattan", "chebyshev")),
    st.sampled_from([3, 1000]),
    st.sampled_from(["none", "standard", "minmax"]),
)
def test_scaling_is_true_of_small_data_on_unlike_scales(table, stretch, scale):
    data, options = table
    data[:, -1] *= stretch
    eps = options["eps"] * {"none": stretch / 2, "standard": 0.5, "minmax": 0.2}[scale]
    run = sd.trace(data, **options | {"scale": scale, "eps": eps})
    assert said(run, "scaling")
    check_panels(run, "scaling")


@pytest.mark.parametrize("topic", TOPICS)
def test_all_is_true_of_the_usual_scene_and_of_iris(topic):
    scene = sd.load("moons" if topic == "sweep" else scene_for(topic))
    for run in scene, sd.trace(load_iris().data[::2], 0.6, 4):
        assert said(run, topic)
        check_panels(run, topic)


CONTESTED = on_a_line(0, 0.1, 0.2, 0.3, 1.25, 2.2, 2.3, 2.4, 2.5)
PILES = np.repeat(scatter(3, dimensions=16), 4, axis=0)
TRAIL = sd.load("thin-trail").points
NEGATIVE = {"weight": [2, -1, 2, 1, 1, 1, 1, 2, 1]}


@pytest.mark.parametrize(
    ("topic", "data", "options", "expected"),
    [
        ("roles", CONTESTED, {"border": "none"}, "labels border points as noise"),
        ("roles", [[0, 0]], {"weight": [3.9999999]}, "a weight of only 3.9999999 within"),
        ("roles", [[50, 8], [50, 8.001]], {"metric": "haversine"}, "here it is 1 km"),
        ("reachability", CONTESTED, {}, "another cluster reaches too"),
        ("reachability", [[0, 0]], {"min_samples": 1}, "needs more points"),
        ("reachability", on_a_line(0, 2, 2.5, *range(5, 150, 2)), {"min_samples": 1}, "All 2"),
        ("k-distance", on_a_line(*range(9)), {"min_samples": 2}, "has none to go by"),
        ("k-distance", CONTESTED, {"min_samples": 1, "weight": [0.5] * 9}, "radius of 0.1"),
        ("k-distance", CONTESTED, NEGATIVE, "negative weights"),
        ("k-distance", scatter(230), {"eps": 0.08}, "The chart shows"),
        ("min-samples", TRAIL, {"weight": [100] * len(TRAIL)}, "Raise MinPts to 400"),
        ("min-samples", TRAIL, {"eps": 1.7}, "Here, 6 parts the groups"),
        ("min-samples", CONTESTED, {"eps": 0.01}, "no core even with MinPts = 2"),
        ("min-samples", [[0, 0], [0, 1]], {}, "no core is left"),
        ("min-samples", PILES, {}, "With so many, try 20"),
        ("min-samples", 1 - np.eye(6), {"metric": "precomputed"}, "With none to count"),
        ("scaling", scatter(30), {}, "neither drowns the other"),
        ("scaling", scatter(30) * (0, 1), {}, "takes two that vary"),
        ("scaling", scatter(30, dimensions=3) * (0, 1, 90), {}, "column 3 spreads"),
        ("scaling", scatter(20) + 50, {"metric": "haversine"}, "Do not scale it"),
        ("scaling", [[0, 0], [1, 50]], {}, "scaled or not"),
        ("metrics", scatter(20) + 50, {"metric": "haversine"}, "use Euclidean distance"),
        ("metrics", scatter(30, dimensions=4), {"eps": 0.5}, "By this distance"),
        ("dimensions", scatter(30, dimensions=5), {}, "the rest of the data, and then"),
        ("dimensions", scatter(30, dimensions=3) * [0, 0, 1], {}, "In 200 dimensions"),
        ("dimensions", PILES, {}, "flat at 0"),
        ("dimensions", scatter(601), {"min_samples": 600}, "too few for MinPts = 600"),
        ("sweep", on_a_line(*range(9)), {"min_samples": 2}, "number of clusters stays at 1"),
        ("sweep", CONTESTED, {"min_samples": 1}, "from its nearest neighbour"),
        ("sweep", CONTESTED, NEGATIVE, "first gather a weight of 4"),
    ],
)
def test_rare_data_gets_its_own_words(topic, data, options, expected):
    assert expected in said(sd.trace(data, **{"eps": 1, "min_samples": 4} | options), topic)


@pytest.mark.slow
def test_a_suggestion_away_from_the_knee_is_closer_to_hdbscan():
    assert "fit the dense groups better" in said(sd.load("gaussians"), "sweep")

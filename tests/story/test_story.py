from itertools import groupby

import numpy as np
import pytest
from support import SCENES, film_of, pairings, scatter

import stepdbscan as sd
from stepdbscan.families import all_wording
from stepdbscan.story.shots import reading_time

RUNS = {
    **{name: lambda name=name: sd.load(name) for name in SCENES},
    "one point": lambda: sd.trace([[0, 0]], 1, 1),
    "all noise": lambda: sd.trace(scatter(500), 0.001),
    "tiny clusters": lambda: sd.trace(scatter(20_000), 0.008),
    "one blob": lambda: sd.trace(scatter(3000), 0.2),
    "graph": lambda: sd.load("smiley", algorithm="graph"),
    "cores first": lambda: sd.load("gaussians", algorithm="cores-first", border="nearest"),
    "nearest": lambda: sd.trace(scatter(2000), 0.025, border="nearest"),
    "none": lambda: sd.load("first-steps", border="none", frontier="stack"),
    "kmeans": lambda: sd.trace(scatter(3000), algorithm="kmeans", k=9),
}


def captions(run, **options):
    schedule = film_of(run, **options).schedule(20, 50)
    runs = groupby(schedule, key=lambda shown: shown[0].caption)
    return [(caption, sum(ticks for _, ticks in shown) / schedule.fps) for caption, shown in runs]


@pytest.mark.parametrize("name", RUNS)
def test_the_default_film_is_short_readable_and_complete(name):
    run = RUNS[name]()
    shown = captions(run)
    longer = len(run.labels) < 100 or name in ("valleys", "stable-branches")
    assert sum(seconds for _, seconds in shown) <= (91 if longer else 61)
    for caption, seconds in shown:
        assert seconds >= reading_time(caption) - 0.06 if caption else seconds < 1.5, caption
        assert len(caption) <= 100
    moments = [frame.moments[0] for frame, _ in film_of(run).schedule(20, 50)]
    ks = [moment.k for moment in moments]
    assert ks == sorted(ks)
    assert (ks[0], ks[-1], moments[-1].final) == (0, len(run.events), True)
    assert shown[-1][1] >= 3.9
    assert len(film_of(run).pages()) <= 48


@pytest.mark.parametrize("name", ["first-steps", "tiny clusters", "kmeans", "one point"])
@pytest.mark.parametrize("duration", [2, 20, 45, 300])
def test_a_duration_is_met(name, duration):
    assert sum(
        seconds for _, seconds in captions(RUNS[name](), duration=duration)
    ) == pytest.approx(duration)


def test_each_new_idea_gets_its_own_caption_with_the_real_numbers():
    assert {
        "How many points lie within ε of A?",
        "A has only 2 points within ε. It needs 4, so it is noise for now.",
        "B has 5 points within ε, enough for a core. It starts cluster 0.",
        "Core B reaches A, so it is not noise after all: it is a border point.",
        "G has only 3 within ε, but core E reaches it, so it is a border point.",
        "The queue is empty, so cluster 0 is complete, with 7 points.",
        "Cluster 1 reaches G too, but cluster 0 got there first and keeps it.",
        "The result is 2 clusters, and one point is noise.",
    } <= {caption for caption, _ in captions(sd.load("first-steps"))}


@pytest.mark.parametrize("name", ["ring-and-arcs", "tiny clusters", "graph"])
@pytest.mark.parametrize("options", [{}, {"pace": "flipbook", "fps": 30}, {"step": "point"}])
def test_the_pseudocode_does_not_flash(name, options):
    schedule = film_of(RUNS[name](), **options).schedule(20, 50)
    runs = groupby(schedule, key=lambda shown: shown[0].moments[0].lines)
    changes = np.cumsum([sum(ticks for _, ticks in shown) / schedule.fps for _, shown in runs])
    assert (changes[4:-1] - changes[:-5] >= 0.99).all()


@pytest.mark.parametrize(
    ("name", "step"), [*pairings(RUNS, ["event", "wave"]), *pairings(RUNS, ["point", "cluster"])]
)
def test_every_step_has_a_caption_and_a_chosen_step_is_never_skipped(name, step):
    run = RUNS[name]()
    film = film_of(run, step=step, steps=None)
    script = film.chapters[0].story
    for number in {*range(min(300, len(script.cuts))), *range(len(script.cuts), 0, -97)}:
        assert script.frame(number).caption.endswith((".", "?"))
    if len(script.cuts) < 3000:
        assert set(script.cuts.tolist()) <= {
            frame.moments[0].k for frame, _ in film.schedule(20, 50)
        }


def test_a_wave_is_one_layer_of_a_breadth_first_search():
    run = sd.trace([[x, 0] for x in (0, 1, -1, 2, -2, 3, -3)], 1, 2)
    cuts = film_of(run, step="wave").chapters[0].story.cuts
    assert [run.state(k).queue for k in cuts] == [[], [1, 2], [3, 4], [5, 6], []]


def test_the_pseudocode_fits_its_column():
    for key, text in all_wording().items():
        if key.startswith(("classic_", "cores_first_", "graph_", "kmeans_")):
            assert max(map(len, text.split("\n"))) <= 34


def test_a_cluster_under_min_samples_is_pointed_out():
    assert "Cluster 2 ends with only 2, because others took its border points." in dict(
        captions(sd.load("stolen-border"))
    )

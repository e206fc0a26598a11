"""A cluster keeps its colour and name, and many differences are counted rather than ringed."""

from pathlib import Path

import numpy as np
import pytest
from support import film_of

import stepdbscan as sd
from stepdbscan.render import marks

SMALL = 640, 360
LESSON = """
source = "groups.csv"
min_samples = 4
[[chapter]]
eps = 0.5
[[chapter]]
eps = 2.5
order = "reverse"
[[chapter]]
algorithm = "kmeans"
k = 3
scale = "minmax"
[[chapter]]
algorithm = "hdbscan"
min_cluster_size = 15
[[chapter]]
eps = 2.5
vs = [{ eps = 0.5, order = "reverse" }]
[[chapter]]
kind = "sweep"
"""
PROBES = [0, 20, 50]
"""The middle of each of three groups, of which the last two lie close together."""


def groups():
    centres = np.repeat([(0, 9), (9, 0), (12, 0)], [20, 30, 40], axis=0)
    offsets = np.random.default_rng(0).uniform(-0.5, 0.5, centres.shape)
    offsets[PROBES] = 0
    return centres + offsets


def looks(film, chapter):
    """For each plot, the style and the name of each probe's cluster at the end."""
    frame = film.chapters[chapter].story.still()
    for plot, moment in zip(film.canvas(SMALL).picture(chapter).plots, frame.moments, strict=True):
        content = plot.content
        styles = content.snapshot(moment.k, True).marks[PROBES] >> 3 & 63
        names = map(plot.subject.words.cluster, content.state(moment.k).labels[PROBES].tolist())
        yield list(zip(styles.tolist(), names, strict=True))


def test_groups_that_merge_and_part_in_a_lesson_look_as_before():
    np.savetxt("groups.csv", groups(), delimiter=",")
    Path("lesson.toml").write_text(LESSON)
    film = sd.load("lesson.toml")._made(True)
    # The last is drawn first, as a still or a seek would.
    *seen, (a, b, c) = [each for n in range(5, -1, -1) for each in looks(film, n)]
    assert len({a, b, c}) == 3 and marks.NEUTRAL not in dict([a, b, c])
    assert seen[0] in ([a, b, c], [a, c, c])
    assert seen[1:] == [[a, c, c], [a, b, c], [a, b, c], [a, b, c], [a, c, c]]


def test_a_cluster_that_the_first_panel_lacks_looks_alike_in_the_others():
    others = {"eps": 0.5}, {"eps": 0.5, "order": "reverse"}
    first, second, third = looks(film_of(sd.trace(groups(), 2.5, 4).compare(*others)), 0)
    assert second == third and len(set(second)) == 3 and set(first) < set(second)


@pytest.mark.parametrize("size", [SMALL, (480, 480), (360, 640)])
def test_of_many_differences_a_few_are_shown_at_the_seam(size):
    points = groups()
    film = film_of(sd.trace(points, 0.5, 4, size=size).compare({"eps": 2.5}))
    assert "30 points end differently" in film.still().caption
    assert not film.still().moments[0].marked
    close_up = film.pages()[-2]
    for plot, moment in zip(film.canvas(size).picture(0).plots, close_up.moments, strict=True):
        assert points[moment.marked[0], 0] > 9.4
        assert 1 <= len(moment.marked) <= 3 and set(moment.marked) < set(range(20, 50))
        assert set(moment.marked) <= set(plot.viewport.through(moment.camera).seen(0))
    *_, (last, _) = film.schedule(5, 5)
    assert last == film.still()


def test_a_race_with_nothing_contested_is_one_caption():
    film = sd.trace(groups(), 0.5, 4).borders()._made(True)
    (caption,) = {frame.caption for frame, _ in film.schedule(5, 5)}
    assert caption.startswith("No border point is within reach of two clusters")
    assert len(film.pages()) == 1

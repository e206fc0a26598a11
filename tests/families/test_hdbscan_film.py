"""What the film of HDBSCAN draws, measured against the run."""

from itertools import pairwise

import numpy as np
import pytest
from kinds import KINDS
from support import film_of

import stepdbscan as sd
from stepdbscan.families.hdbscan.tree_chart import MOST_STEPS
from stepdbscan.render import marks
from stepdbscan.render.items import Label, Marks, Shape
from stepdbscan.story.beats import beats_of
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import Clock
from stepdbscan.story.transition import between

SIZE = 1280, 720


def crowd():
    """Its branches narrow in more steps than are drawn."""
    random = np.random.default_rng(0)
    points = random.normal(size=(900, 2)) + np.repeat([[0, 0], [9, 0], [0, 6]], 300, axis=0)
    return sd.trace(points, algorithm="hdbscan", min_cluster_size=15)


def stops():
    table, options = KINDS["stops"](0)
    return sd.trace(table, algorithm="hdbscan", columns=options["columns"], metric="haversine")


def scene():
    return sd.load("stable-branches")


def picture_of(run):
    return film_of(run).canvas(SIZE).picture(0)


def area(shape):
    x, y = shape.path.vertices.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def at(run, kind):
    return [k for k, event in enumerate(run.events, 1) if isinstance(event, kind)]


@pytest.mark.parametrize("make", [scene, crowd, stops])
def test_a_branchs_area_is_proportional_to_its_stability(make):
    run = make()
    items = picture_of(run).chart(Moment(len(run.events)))
    filled = (it for it in items if isinstance(it, Shape) and it.ink.face and it.ink.edge)
    areas = np.sort([area(shape) for shape in list(filled)[1:]])
    scores = np.sort([run.events[k - 1].stability for k in at(run, sd.BranchWeighed)])
    assert areas / areas[-1] == pytest.approx(scores / scores[-1], abs=1e-9)
    longest = max(len(branch.losses) for branch in run.algorithm.condensed.branches)
    assert make is not crowd or longest > MOST_STEPS


def test_no_point_is_noise_until_the_branches_are_chosen():
    run = scene()
    content, last = picture_of(run).plots[0].content, at(run, sd.BranchWeighed)[-1]
    for k in [*range(0, last, 9), last]:
        kinds = marks.kind_of(content.snapshot(k, False).marks)
        assert not run.state(k).noise and not {marks.CROSS, marks.PALE_CROSS} & set(kinds)


def test_the_winners_have_their_clusters_looks_before_they_are_labelled():
    run = crowd()
    content, held = picture_of(run).plots[0].content, run.labels >= 0
    shown = content.snapshot(at(run, sd.BranchWeighed)[-1], False).marks
    assert np.array_equal(shown[held], marks.code(marks.SMALL, content.styles[run.labels[held]]))


def test_each_ball_has_the_radius_of_its_points_core_distance():
    run = scene()
    plot = picture_of(run).plots[0]
    balls = [
        it for it in plot(Moment(len(run.labels))) if isinstance(it, Shape) and it.ink.alpha < 0.5
    ]
    radii = []
    for corners in (ball.path.vertices for ball in balls):
        middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        points = np.hypot(*(plot.viewport.places - middle).T) < 1
        radii.append(np.ptp(corners[:, 0]) / 2 / plot.viewport.scale[0])
        assert np.isclose(radii[-1], run.core_distances[points], rtol=0.01).any()
    assert len(radii) > 30 and max(radii) > 8 * min(radii)


def test_between_two_steps_only_an_end_of_the_edge_has_the_second_ball():
    run = sd.load("first-steps", algorithm="hdbscan", min_samples=3, min_cluster_size=3)
    film = film_of(run)
    plot, steps = film.canvas(SIZE).picture(0).plots[0], list(film.steps)[len(run.labels) + 1 :]
    for before, after in [*pairwise(steps), *pairwise(steps[::-1])]:
        (moment,) = between(before, after, 0.3).moments
        ends = plot.viewport.places[moment.pointed_out]
        for ball in (it for it in plot(moment) if isinstance(it, Shape) and it.ink.alpha == 0.14):
            middle = (ball.path.vertices.min(axis=0) + ball.path.vertices.max(axis=0)) / 2
            assert np.hypot(*(ends - middle).T).min() < 1


def test_the_points_that_glow_are_those_of_the_branch_that_is_weighed():
    run = scene()
    film = film_of(run, step="event")
    canvas = film.canvas(SIZE)
    sizes = {run.events[k - 1].branch: run.events[k - 1].size for k in at(run, sd.BranchBorn)}
    for k in at(run, sd.BranchWeighed):
        stamps = (it for it in canvas.items(film.steps[k]) if isinstance(it, Marks))
        (glow,) = (it for it in stamps if it.glyph[0][1].face == canvas.theme.lit)
        assert len(glow.places) == sizes[run.events[k - 1].branch]


def test_code_fills_a_players_empty_chart_and_is_never_in_the_film():
    film = film_of(scene())
    canvas = film.canvas(SIZE)

    def has_code(frame):
        return any(isinstance(it, Label) and it.font.mono for it in canvas.items(frame))

    assert has_code(film.steps[1]) and not has_code(film.steps[-2])
    shots = film.chapters[0].story.shots(Clock(10, moving=True))
    assert not any(has_code(shot.motion(0.95)) for shot in shots if shot.motion)


def test_a_drag_goes_to_where_the_cut_stands_in_that_row():
    chart = picture_of(stops()).chart.chart
    for cut in np.geomspace(chart.depth / 500, chart.depth, 7):
        ((_, y),) = chart.placed([0], cut, chart.view(cut))
        assert chart.value_at(y) == pytest.approx(1 / cut, rel=0.02)


@pytest.mark.parametrize("make", [scene, crowd])
def test_each_term_is_defined_before_it_is_used(make):
    shots = film_of(make()).chapters[0].story.shots(Clock(10, moving=True))
    said = " ".join(beat.end.caption for beat in beats_of(shots))
    terms = "is the core distance", "Core distances", "edge weighs", "lightest", "ε falls"
    terms += "tree splits", "each branch", "score is its area", "This branch scores"
    assert all(said.index(a) < said.index(b) for a, b in pairwise(terms))

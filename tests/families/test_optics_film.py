"""The film of OPTICS: its terms come before their use, and its plot shows what the captions say."""

from functools import cache

import numpy as np
import pytest
from support import film_of

import stepdbscan as sd
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Label, Shape
from stepdbscan.story.shots import Clock

SIZE = 960, 540


@cache
def film():
    return film_of(sd.load("valleys"))


def page_saying(words):
    return next(page for page in film().pages() if words in page.caption)


def test_each_term_is_shown_before_it_is_used():
    said = " ".join(page.caption for page in film().pages())
    terms = "is the core distance", "is its reachability", "as a bar", "make a valley", "steep"
    places = [said.index(term) for term in terms]
    assert places == sorted(places)
    for term, place in zip(terms, places, strict=True):
        assert said.index(term.split()[-1]) >= place


def test_the_plot_arrives_with_the_first_step_and_lies_wide_under_the_scatter():
    canvas = film().canvas(SIZE)
    for words, has_plot in ("is its reachability", False), ("as a bar", True), ("result", True):
        labels = [it for it in canvas.items(page_saying(words)) if isinstance(it, Label)]
        assert ("reachability" in [each.text for each in labels]) == has_plot
        assert not any(each.font.mono for each in labels)
    picture = canvas.picture(0)
    chart = picture.chart.chart.rect
    assert chart.top > picture.plots[0].area.bottom and chart.width > 0.85 * SIZE[0]


def test_a_step_flies_from_its_points_and_lands_as_a_bar_of_its_cost():
    run, picture = sd.load("valleys"), film().canvas(SIZE).picture(0)
    end, shots = page_saying("leap"), film().chapters[0].story.shots(Clock(30, moving=True))
    drop = next(shot for shot in shots if shot.frames[-1] == end)
    (arrow,), viewport = end.moments[0].arrows, picture.plots[0].viewport_of(end.moments[0])
    (first,), (last,) = (
        picture.chart.with_plot(drop.motion(share).moments[0], viewport) for share in (0.001, 0.999)
    )
    step = Rect.holding(viewport.places[[arrow.source, arrow.target]])
    place, cost = run.ordering.tolist().index(arrow.target), run.reachability[arrow.target]
    bar = Rect.holding(picture.chart.chart.to_pixels([place, place + 1], [0, cost]))
    assert np.allclose(first.rect, step, atol=5) and np.allclose(last.rect, bar, atol=5)


def test_a_valley_and_its_points_are_framed_together():
    run, picture = sd.load("valleys"), film().canvas(SIZE).picture(0)
    (moment,) = page_saying("cluster 1").moments
    viewport = picture.plots[0].viewport_of(moment)
    valley, points = (each.rect for each in picture.chart.with_plot(moment, viewport))
    places = np.flatnonzero(run.labels[run.ordering] == 1)
    edges = picture.chart.chart.to_pixels([places[0], places[-1] + 1], 0)[:, 0]
    assert np.allclose([valley.left, valley.right], edges, atol=4)
    inside = ((viewport.places > points[:2]) & (viewport.places < points[2:])).all(axis=1)
    assert np.array_equal(inside, run.labels == 1)


def test_each_valley_has_an_arrow_down_its_fall_and_one_up_its_rise():
    canvas = film().canvas(SIZE)
    panel, moment = canvas.picture(0).chart, page_saying("steep sides").moments[0]
    shapes = [it for it in panel(moment) if isinstance(it, Shape)]
    shafts = [it.path.vertices for it in shapes if it.ink.edge == canvas.theme.ink]
    assert [bool(tip[1] > tail[1]) for tail, tip in shafts] == [True, False] * 3


@pytest.mark.parametrize("seed", range(5))
def test_the_sides_that_are_marked_are_steep(seed):
    points = np.random.default_rng(seed).normal(size=(80, 2))
    run = sd.trace(points, algorithm="optics", min_samples=4, xi=0.1)
    bars, valleys = np.append(run.reachability[run.ordering], np.inf), run._setup.algorithm.valleys
    assert valleys
    for first, last, (foot, rise) in valleys:
        assert first < foot <= rise <= last
        assert bars[foot] <= 0.9 * bars[foot - 1] and bars[rise] <= 0.9 * bars[rise + 1]

"""Far points, piles, crowds of noise, one column, times and maps are all drawn legibly."""

from collections import Counter
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kinds import KINDS
from matplotlib.path import Path
from support import drawn, film_of, texts

import stepdbscan as sd
from stepdbscan.notebook.editor import window_around
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Label
from stepdbscan.render.panels.time_ticks import time_labels
from stepdbscan.render.viewport import Viewport
from stepdbscan.space.far import far_rows
from stepdbscan.space.plane import Plane
from stepdbscan.story.frames import Ball, Camera, Moment
from stepdbscan.story.lengths import length_text

SIZES = (640, 360), (480, 480), (360, 640)


def run_of(kind, seed=0):
    frame, options = KINDS[kind](seed)
    return sd.trace(frame, **options)


def plot_of(run, size=SIZES[0]):
    return film_of(run).canvas(size).picture(0).plots[0]


def labels_in(plot, moment):
    return [item for item in plot(moment) if isinstance(item, Label)]


@pytest.mark.parametrize("size", SIZES)
def test_a_far_point_is_counted_at_the_edge_and_the_rest_fill_the_plot(size):
    run = run_of("outlier")
    plot, far = plot_of(run, size), run.points[:, 0].argmax()
    view = plot.viewport
    assert view.pinned.tolist() == [far] and len(view.seen(0)) == len(run.points)
    assert view.to_scale.right < view.places[far, 0] < view.rect.right
    bulk = np.delete(view.places, far, axis=0)
    assert bulk[:, 0].max() < view.to_scale.right
    assert (np.ptp(bulk, axis=0) / (view.rect.width, view.rect.height)).max() > 0.65
    assert any(it.text.startswith("1 ") and "far" in it.text for it in labels_in(plot, Moment(0)))
    visited = view.through(Camera(*view.plane.xy[far], 2))
    assert far in visited.seen(0) and visited.to_scale == visited.rect
    low, high = window_around(view)
    assert ((low < view.plane.xy) & (view.plane.xy < high)).all()


def test_a_far_group_is_left_to_scale_unless_it_would_make_a_speck_of_the_rest():
    rng = np.random.default_rng(0)
    bulk, group = rng.random((400, 2)), 0.02 * rng.random((10, 2))
    assert not len(far_rows(np.vstack([bulk, group + 2.5])))
    assert far_rows(np.vstack([bulk, group + 50])).tolist() == list(range(400, 410))
    assert far_rows(np.vstack([bulk, group + 2.5, [[np.nan] * 2, [-9, 0]]])).tolist() == [411]
    assert not len(plot_of(run_of("stops")).viewport.pinned)
    assert not len(plot_of(sd.load("two-blobs")).viewport.pinned)


@given(st.integers(0, 999), st.integers(1, 300), st.integers(1, 2))
def test_no_point_is_lost_however_heavy_the_tails(seed, count, columns):
    xy = np.random.default_rng(seed).standard_cauchy((count, 2)) * (1, columns - 1)
    plane = Plane(xy, (), "line" if columns == 1 else "flat")
    view = Viewport(plane, Rect(10, 10, 500, 300), None, None, pad=8, strip=20)
    assert len(view.seen(0)) == count and len(view.pinned) <= count / 20


@pytest.mark.parametrize("size", SIZES)
def test_the_numbers_on_piles_are_their_sizes(size):
    run = run_of("piles")
    plot = plot_of(run, size)
    camera = Camera(*run.points.mean(axis=0), 1.6)
    view = plot.viewport.through(camera)
    numbers = [
        label
        for label in labels_in(plot, Moment(0, camera=camera))
        if label.text.isdecimal() and label.rect.cut(view.rect) == label.rect
    ]
    sizes = Counter(map(tuple, view.places.tolist()))
    assert len(numbers) > 5
    for label in numbers:
        (under,) = (at for at in sizes if label.rect.meets([label.rect.around(*at, *at, 1)]))
        assert int(label.text) == sizes[under] > 1


def test_rows_that_equal_the_centre_of_a_true_ball_are_numbered():
    points = np.random.default_rng(0).random((60, 4))
    points[:7] = points[0]
    film = film_of(sd.trace(points, 0.4, 5))
    moment = film.chapters[0].story.planner.centred(Moment(0, Ball(0)))
    plot = film.canvas(SIZES[0]).picture(0).plots[0]
    assert "7" in [label.text for label in labels_in(plot, moment)]


def test_thousands_of_crosses_are_pale():
    run = run_of("crowd")
    film = film_of(run)
    plot = film.canvas(SIZES[0]).picture(0).plots[0]
    frame = film.steps[-1].changed(camera=None)
    pixels = drawn(film, frame, SIZES[0])
    x, y = plot.viewport_of(frame.moments[0]).places[run.labels < 0].astype(int).T
    assert np.median(pixels[y, x]) > 160


def test_one_column_spreads_out_and_its_ball_holds_just_the_neighbours():
    run = run_of("times")
    home, times = plot_of(run).viewport, run.points[:, 0]
    assert np.ptp(home.places[run.labels == 0, 1]) > home.rect.height / 2
    for point in range(0, len(times), 9):
        view = home.through(Camera(times[point], 0, 100))
        inside = Path(view.balls(point)[0]).contains_points(view.places)
        gaps = np.abs(times - times[point])
        assert inside[gaps < run.eps - 2].all() and not inside[gaps > run.eps + 2].any()
        assert Path(view.balls(point, 0.2)[0]).contains_point(view.places[point])


@given(st.floats(4e8, 4e9), st.floats(1, 1e9), st.sampled_from([1, 1000]))
def test_a_time_tick_says_the_time_at_which_it_stands(low, span, per_second):
    ticks = time_labels(low * per_second, (low + span) * per_second, 6, per_second)
    assert 1 <= len(ticks) <= 7
    for tick, text in ticks.items():
        time = datetime.fromtimestamp(round(tick / per_second, 3), UTC)
        assert text in time.isoformat(timespec="milliseconds")


def test_only_a_column_that_is_named_and_sized_like_times_reads_as_times():
    frame, _ = KINDS["times"](0)
    column = frame[["timestamp"]]

    def shown(table):
        return " | ".join(texts(sd.trace(table, 900).figure(size=SIZES[0])))

    assert "timestamp (UTC), from 2023-11-1" in (times := shown(column)) and "ε = 15 min" in times
    assert "UTC" not in shown(column.set_axis(["revenue"], axis=1)) + shown(column - 1.6e9)


@pytest.mark.parametrize("size", SIZES)
def test_a_map_keeps_its_ticks_and_a_scale_when_zoomed(size):
    plot = plot_of(run_of("stops"), size)
    camera = Camera(*plot.viewport.plane.xy[0], 60)
    shown = labels_in(plot, Moment(0, camera=camera))
    latitudes = [label for label in shown if label.text.startswith(("48.", "49."))]
    assert latitudes and all(label.rect.left >= plot.area.left for label in latitudes)
    assert any(label.text.endswith("0 m") for label in shown)


@pytest.mark.parametrize(
    ("number", "unit", "text"),
    [
        ("0.1", "km", "100 m"),
        ("0.1000004", "km", "100.0004 m"),
        ("1e-05", "km", "0.01 m"),
        ("1200", "km", "1200 km"),
        ("150", "s", "150 s"),
        ("5400", "s", "1 h 30 min"),
        ("9.0061e+07", "ms", "1 d 1 h 1 min 1 s"),
        ("20", "ms", "20 ms"),
        ("inf", "km", "inf"),
        ("0.1", "", "0.1"),
    ],
)
def test_lengths_are_said_in_a_teachers_units(number, unit, text):
    assert length_text(number, unit) == text


def test_captions_give_lengths_their_unit_but_a_value_to_type_stays_bare():
    run = run_of("stops")
    assert "ε = 100 m of p" in film_of(run).steps[0].caption
    assert "eps = 0.1001." in run._setup.words("tie_decides", eps="0.1001")

"""Where the plane has no true ball, a count is made among points at their true distances."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kinds import KINDS
from matplotlib.path import Path
from scipy.spatial.distance import cdist, pdist
from sklearn.neighbors import radius_neighbors_graph
from support import drawn, film_of, scatter

import stepdbscan as sd
from stepdbscan.render.items import Label
from stepdbscan.story.frames import Ball, Moment
from stepdbscan.story.transition import between

SIZES = (640, 360), (480, 480), (360, 640)


def a_run(form, points, eps):
    """The run, and its distances as SciPy measures them."""
    metric = {"manhattan": "cityblock", "cosine": "cosine", "function": "chebyshev"}.get(form)
    distances = cdist(points, points, metric or "euclidean")
    data, options = {
        "matrix": (distances, {"metric": "precomputed"}),
        "view": (points, {"view": [1, 3]}),
        "function": (points, {"metric": lambda a, b: np.abs(a - b).max()}),
    }.get(form, (points, {"metric": form}))
    if form == "sparse":
        data = radius_neighbors_graph(points, 1.5 * eps, mode="distance")
        options = {"metric": "precomputed"}
    return sd.trace(data, eps, 3, **options), distances


def seen(run, point, size=SIZES[0]):
    """The viewport in which a point is counted."""
    film = film_of(run)
    moment = film.chapters[0].story.planner.centred(Moment(0, Ball(point)))
    return film.canvas(size).picture(0).plots[0].viewport_of(moment)


@settings(max_examples=settings().max_examples // 2)
@given(
    st.sampled_from(["euclidean", "manhattan", "cosine", "matrix", "sparse", "view", "function"]),
    st.integers(0, 10**6),
    st.sampled_from(SIZES),
)
def test_the_drawn_circle_holds_exactly_the_neighbours(form, seed, size):
    """On a coarse grid many points are at exactly eps, or coincide."""
    rng = np.random.default_rng(seed)
    points = rng.integers(1, 5, size=(rng.integers(41, 60), rng.integers(3, 7))) / 10
    eps, point = rng.choice([0.1, 0.2, 0.3]) / (4 if form == "cosine" else 1), seed % len(points)
    run, distances = a_run(form, points, eps)
    viewport = seen(run, point, size)
    (circle,), rect = viewport.balls(point), viewport.rect
    held = Path(circle).contains_points(viewport.places)
    assert (held == (distances[point] <= eps * (1 + 1e-9))).all()
    assert (circle > rect[:2]).all() and (circle < rect[2:]).all()
    assert np.ptp(circle[:, 1]) >= rect.height / 4
    near = distances[point] < 1.4 * eps
    lengths = np.hypot(*(viewport.places - viewport.places[point]).T)
    true = distances[point] / eps * np.ptp(circle[:, 1]) / 2
    assert lengths[near] == pytest.approx(true[near], abs=2.5)


def test_neighbours_that_coincide_in_the_projection_are_parted():
    hidden = np.vstack([np.zeros(4), np.eye(4), -np.eye(4), np.eye(4)[:2]])
    points = np.c_[np.zeros((11, 2)), hidden]
    viewport = seen(sd.trace(np.vstack([points, np.full(6, 9)]), 1, 3, view=[1, 2]), 0)
    assert pdist(viewport.places[:11]).min() > 0.12 * np.ptp(viewport.balls(0)[0][:, 1]) / 2


def test_copies_of_the_counted_point_are_numbered():
    points = np.vstack([np.zeros((3, 4)), scatter(50, dimensions=4)])
    film = film_of(sd.trace(points, 0.8, 3).why(0))
    items = film.canvas(SIZES[0]).picture(0).plots[0](film.still().moments[0])
    assert {"3", "×3"} & {item.text for item in items if isinstance(item, Label)}


@pytest.fixture(scope="module")
def run():
    frame, options = KINDS["measurements"](0)
    return sd.trace(frame, **options)


@pytest.mark.parametrize("topic", [None, "roles", "reachability", "k-distance"])
def test_every_count_is_made_in_the_view_which_is_introduced_once(run, topic):
    film = film_of(run.explain(topic) if topic else run)
    schedule = film.schedule(4, 60)
    for frames in [frame for frame, _ in schedule], film.pages():
        counts = [m for frame in frames for m in frame.moments if m.ball and m.ball.count]
        counts = [m for m in counts if m.ball.growth == 1]
        assert counts
        assert all(m.camera.centre.point == m.ball.point for m in counts)
    assert sum("true distance" in caption for caption, *_ in schedule.cues()) == 1


def test_ticks_and_axis_names_leave_with_the_points(run):
    film = film_of(run, view=[1, 2])
    plot = film.canvas(SIZES[0]).picture(0).plots[0]
    home, centred = (
        {item.text for item in plot(film.step(n).moments[0]) if isinstance(item, Label)}
        for n in (0, 1)
    )
    assert "m1" in home
    assert not home & centred
    assert any(text.startswith("true distances from") for text in centred)


def test_a_figure_of_one_event_keeps_its_data_coordinates(run):
    limits = (run.figure(k, view=[1, 2], size=SIZES[0]).axes[0].get_xlim() for k in (0, 2))
    (low, high), (left, right) = limits
    assert low - 1 < left < right < high + 1


def test_a_far_point_that_is_spoken_of_stays_in_sight(run):
    far = int(cdist(run.points[:1], run.points).argmax())
    film = film_of(run.why(0, far))
    plot = film.canvas(SIZES[0]).picture(0).plots[0]
    assert {0, far} <= set(plot.viewport_of(film.still().moments[0]).seen(0))


def test_playing_and_seeking_give_the_same_pixels(run):
    film = film_of(run)
    canvas = film.canvas(SIZES[0])
    for step in 0, 1:
        for share in 0.2, 0.5, 0.8, 1:
            frame = between(film.step(step), film.step(step + 1), share)
            canvas.draw(frame)
            assert (canvas.pixels[..., :3] == drawn(film, frame, SIZES[0])).all()

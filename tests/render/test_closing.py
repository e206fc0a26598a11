"""The result takes the room of the code, and charts and lists suit the data."""

import numpy as np
import pytest
from kinds import KINDS
from support import film_of

import stepdbscan as sd
from stepdbscan.render.items import Label
from stepdbscan.render.layout import Layout

SIZES = (640, 360), (480, 480), (360, 640)


def labels(film, frame, size=SIZES[0]):
    return [item for item in film.canvas(size).items(frame) if isinstance(item, Label)]


def words(film, frame, size=SIZES[0]):
    return [label.text for label in labels(film, frame, size)]


def clumps(count, upright=True):
    """Cluster i has 3 + i points."""
    sizes = 3 + np.arange(count)
    centres = np.repeat(np.column_stack(np.divmod(np.arange(count), 8)), sizes, axis=0)
    centres = centres if upright else centres[:, ::-1]
    return sd.trace(centres + np.random.default_rng(0).random(centres.shape) / 10, 0.2, 3)


@pytest.mark.parametrize("size", SIZES)
def test_the_result_takes_the_room_of_the_code(size):
    film = film_of(clumps(7, upright=size[0] <= size[1]))
    picture, listed = film.canvas(size).picture(0), {f"{c} ({3 + c})" for c in range(7)}
    assert any(label.font.mono for label in labels(film, film.steps[3], size))
    for frame in film.still(), film.pages()[-1], film.steps[-1]:
        shown = labels(film, frame, size)
        assert listed <= {label.text for label in shown}
        assert not any(label.font.mono for label in shown)
    (closing,), (working,) = picture.plots_in(film.still()), picture.plots
    assert closing.viewport.scale[0] > working.viewport.scale[0]
    # A player's pointer relies on the points staying where they are.
    assert picture.plots_in(film.steps[-1]) == [working]


def test_a_film_eases_into_its_closing_picture():
    film = film_of(sd.load("no-bridge"))
    frames = [frame for frame, _ in film.schedule(20, 20)]
    spreads = [frame.spread or 0 for frame in frames]
    assert frames[-1] == film.still()
    assert np.diff(spreads).min() == 0 and np.diff(spreads).max() < 0.1


@pytest.mark.parametrize("size", SIZES)
def test_a_long_list_keeps_the_largest_and_counts_the_rest(size):
    film = film_of(clumps(60))
    shown = labels(film, film.still(), size)
    listed = [label for label in shown if label.text.endswith(")")]
    rest = 60 - len(listed)
    assert {label.text for label in listed} == {f"{c} ({3 + c})" for c in range(rest, 60)}
    assert f"and {rest} more, none larger" in [label.text for label in shown]
    body = Layout.of(film.canvas(size).kit).body
    assert all(label.rect.cut(body) == label.rect for label in listed)


@pytest.mark.parametrize("algorithm", ["optics", "agglomerative"])
def test_a_chart_waits_for_its_data_and_gives_tight_clusters_height(algorithm):
    table, options = KINDS["stops"](0)
    kept = "columns", "metric", "eps"
    options = {name: options[name] for name in kept if name in options}
    film = film_of(sd.trace(table, algorithm=algorithm, **options))
    chart = film.canvas(SIZES[0]).picture(0).chart.chart
    ((_, y),) = chart.to_pixels([0], 0.1)
    assert chart.rect.bottom - y > 0.15 * chart.rect.height
    assert chart.value_at(y) == pytest.approx(0.1)
    assert any("(log)" in text for text in words(film, film.still(), (1280, 720)))
    assert not any("(log)" in text for text in words(film, film.steps[0]))


@pytest.mark.parametrize("prefix", ["", "Mill Lane "])
def test_a_small_dendrogram_names_its_leaves_under_their_branches(prefix):
    places = {"A": 0, "B": 10, "C": 1, "D": 12, "E": 30}
    points = np.column_stack([list(places.values()), np.zeros(5)])
    names = [prefix + name for name in places]
    film = film_of(sd.trace(points, algorithm="agglomerative", k=2, names=names))
    chart = film.canvas(SIZES[0]).picture(0).chart.chart.rect
    under = [it for it in labels(film, film.steps[-1]) if it.rect.left >= chart.left]
    under = sorted((it for it in under if it.text in names), key=lambda it: it.rect.left)
    order = "".join(label.text[-1] for label in under)
    assert sorted(order) == list("ABCDE") and all(it.rect.top >= chart.bottom for it in under)
    assert all(abs(order.index(a) - order.index(b)) == 1 for a, b in ("AC", "BD"))

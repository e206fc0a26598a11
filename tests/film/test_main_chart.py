"""A family can ask for a chart as large as the plot, which is absent while it is empty."""

import numpy as np
import pytest
from support import film_of
from toy import Leader

import stepdbscan as sd
from stepdbscan import extend as ex
from stepdbscan.render.items import Label

POINTS = np.array([[0, 0], [1, 0], [8, 5], [9, 5], [0, 6]], dtype=float)
WIDE, TALL, SINCE = (640, 360), (360, 640), 4


def word(kit, rect, illustrator):
    return lambda moment: [kit.text(rect.left, rect.bottom, "chart", kit.font(), kit.theme.ink)]


def film_with(*panels):
    illustrator = type("Charted", (ex.Illustrator,), {"side_panels": lambda self: panels})
    family = type("Drawn", (Leader,), {"illustrator": illustrator})
    return film_of(sd.trace(POINTS, algorithm=family))


@pytest.mark.parametrize(
    ("place", "size", "is_under"),
    [("under", WIDE, True), ("beside", WIDE, False), ("beside", TALL, True)],
)
def test_the_chart_has_about_half_of_the_room(place, size, is_under):
    plot, chart = film_with(ex.MainChart(word, place=place)).canvas(size).picture(0).regions
    assert (chart.top >= plot.bottom, chart.left >= plot.right) == (is_under, not is_under)
    assert chart.width * chart.height > 0.25 * size[0] * size[1]


def test_the_plot_has_the_room_until_the_chart_begins_and_then_makes_way():
    film = film_with(ex.MainChart(word, since=SINCE))
    canvas, frames = film.canvas(WIDE), [frame for frame, _ in film.schedule(20, 20)]
    spreads = [frame.spread or 0 for frame in frames]
    assert spreads[0] == 1 and np.diff(spreads).min() > -0.15 and np.diff(spreads).max() == 0
    assert frames[-1] == film.still()
    for page in film.pages():
        labels = [item for item in canvas.items(page) if isinstance(item, Label)]
        assert ("chart" in [each.text for each in labels]) == (page.moments[0].k > SINCE)
        assert not any(each.font.mono for each in labels)
    picture = canvas.picture(0)
    assert picture.plots_in(frames[0])[0].viewport.scale[0] > picture.plots[0].viewport.scale[0]
    # A player's pointer relies on the points staying where they are.
    assert picture.plots_in(film.steps[0]) == picture.plots


def test_it_leaves_no_room_for_other_panels():
    with pytest.raises(ex.InputError, match="list it alone"):
        film_with(ex.PSEUDOCODE, ex.MainChart(word)).canvas(WIDE).picture(0)

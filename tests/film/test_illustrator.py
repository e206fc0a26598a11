"""What the author of a family gets from `Illustrator`, its overlay and its side panels."""

from itertools import combinations

import numpy as np
import pytest
from support import SMALL, drawn, film_of, texts
from toy import Leader, tally

import stepdbscan as sd
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.panels.side import SidePanel

POINTS = np.array([[0, 0], [1, 0], [8, 5], [9, 5], [0, 6]], dtype=float)


def film_with(illustrator, points=POINTS, **options):
    family = type("Drawn", (Leader,), {"illustrator": illustrator})
    return film_of(sd.trace(points, algorithm=family, size=SMALL, **options))


def plot_of(film):
    return film.canvas(SMALL).picture(0).plots_in(film.still())[0]


def test_it_has_few_public_members():
    illustrator = plot_of(film_with(Illustrator)).content.illustrator
    assert len([name for name in dir(illustrator) if not name.startswith("_")]) <= 12


@pytest.mark.parametrize("columns", [1, 2, 4])
@pytest.mark.parametrize("method", ["dots", "lines", "path"])
def test_an_overlay_is_drawn_at_data_coordinates_in_a_clusters_colour(method, columns):
    points = np.column_stack([POINTS, POINTS**2 / 9])[:, :columns]

    class Between(Illustrator):
        def overlay(self, context):
            a, b = self.algorithm.points.coords[[0, 2]]
            where = {"dots": [(a + b) / 2], "lines": [a, [b]], "path": [[a, b]]}[method]
            return getattr(context, method)(*where, 1, 20)

    film = film_with(Between, points)
    plot = plot_of(film)
    x, y = plot.viewport.centres[[0, 2]].mean(axis=0).astype(int)
    assert tuple(drawn(film, film.still())[y, x]) == plot.kit.theme.hues[1]


@pytest.mark.parametrize(
    ("metric", "points"),
    [
        ("haversine", [[10, 178], [12, -179], [15, -175]]),
        ("cosine", [[1, 0, 2], [0, 30, 1], [4, 4, 0], [9, 1, 1]]),
        ("precomputed", [[0, 1, 3], [1, 0, 3], [3, 3, 0]]),
    ],
)
def test_an_overlay_is_projected_as_the_points_are(metric, points):
    contexts = []

    class Recording(Illustrator):
        def overlay(self, context):
            contexts.append(context)
            return context.rings(points)

    film = film_with(Recording, np.array(points, dtype=float), metric=metric)
    drawn(film, film.still())
    expected = np.empty((0, 2)) if metric == "precomputed" else plot_of(film).viewport.places
    np.testing.assert_allclose(contexts[0].pixels(points), expected, atol=0.51)


def test_no_positions_draw_nothing_and_text_stays_in_the_plot():
    class Sparse(Illustrator):
        def overlay(self, context):
            yield from context.dots([]) + context.rings([]) + context.path([])
            yield from context.lines([0, 0], [])
            yield from context.text([4, 3], "inside") + context.text([400, 3], "outside")

    shown = texts(film_with(Sparse).figure())
    assert "inside" in shown and "outside" not in shown


def test_a_panel_added_to_the_stock_ones_overlaps_none():
    class Crowded(Illustrator):
        def side_panels(self):
            return [*super().side_panels(), SidePanel(tally, height=200)]

    film = film_with(Crowded)
    regions = film.canvas(SMALL).picture(0).regions
    assert len(regions) == 5 and not any(a.meets([b]) for a, b in combinations(regions, 2))
    assert "leaders: 3" in texts(film.figure())

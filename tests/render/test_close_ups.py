"""The overview with close-ups can be read at every shape, as pixels and as a Figure."""

from itertools import combinations

import numpy as np
import pytest
from support import scatter

import stepdbscan as sd
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Label
from stepdbscan.render.panels.boxes import numbered_boxes


@pytest.fixture(scope="module")
def report():
    return sd.trace(scatter(1500), 0.024, 5).borders()


@pytest.mark.parametrize(("size", "count"), [((960, 540), 4), ((700, 700), 3), ((450, 800), 2)])
def test_each_ball_is_whole_and_large_and_no_text_is_cut_or_overlaps(report, size, count):
    film = report._with({"size": size})._made(False)
    canvas, frame = film.canvas(size), film.still()
    _, *plots = canvas.picture(0).plots
    assert len(plots) == count
    for plot, moment in zip(plots, frame.moments[1:], strict=True):
        ball, rect = Rect.holding(plot.viewport.balls(moment.ball.point)[0]), plot.viewport.rect
        assert ball.cut(rect) == ball
        assert ball.height > rect.height / 2
    labels = [item for item in canvas.items(frame) if isinstance(item, Label)]
    assert not any("…" in label.text for label in labels)
    assert not any(a.rect.meets([b.rect]) for a, b in combinations(labels, 2))
    numbers = sorted(label.text for label in labels if label.text.isdigit() and label.font.bold)
    assert numbers == sorted(2 * [str(number + 1) for number in range(count)])


def test_a_figure_has_axes_for_the_overview_and_for_each_close_up(report):
    overview, *close = report.figure().axes
    assert np.ptp(overview.get_xlim()) > 1
    for axes, each in zip(close, report.examples(4), strict=True):
        middle = np.mean([axes.get_xlim(), axes.get_ylim()], axis=1)
        assert middle == pytest.approx(scatter(1500)[each.point])


def test_boxes_of_neighbouring_clusters_keep_apart_and_each_number_touches_only_its_own():
    rng = np.random.default_rng(0)
    middles = [(0, 0), (0, 8), (-17, 1), (60, 50), (-50, -40)]
    points = np.vstack([rng.normal(at, 1, (90 - 10 * n, 2)) for n, at in enumerate(middles)])
    film = sd.trace(points, 1.2)._made(False)
    canvas = film.canvas((1920, 1080))
    overview, *close = (plot.viewport for plot in canvas.picture(0).plots)
    items = list(numbered_boxes(canvas.kit, overview, close))
    boxes, tabs = ([item.rect for item in part] for part in (items[:4], items[4::2]))
    # An item's rectangle is a little larger than its stroke.
    assert not any(Rect.around(*a, -3).meets([b]) for a, b in combinations(boxes, 2))
    assert [[tab.meets([box]) for box in boxes] for tab in tabs] == np.eye(4).tolist()
    assert film.still().caption.endswith("one more is not enlarged.")

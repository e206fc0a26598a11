"""The sorted k-distance curve, with its knee and the line of the current eps."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.families.dbscan.facts.sweep import Sweep
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.render import marks
from stepdbscan.render.chart import Chart
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, DrawingKit, Item, Marks
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import Colour
from stepdbscan.story.frames import Moment
from stepdbscan.story.wording import Words

SAMPLES = 1500
"""The number of points at which the curve is drawn, however many the data has."""


def level_eps(sweep: Sweep, moment: Moment) -> float:
    """The eps that a moment of the sweep shows, to three digits."""
    return float(f"{sweep.radii[moment.counted]:.3g}")


def curve(chart: Chart, tuning: Tuning, colour: Colour, share: float = 1) -> Item:
    """The k-distance curve, or the first `share` of it while it is being drawn."""
    return chart.curve(*_course(tuning, share), colour)[0]


def _course(tuning: Tuning, share: float = 1) -> tuple[Floats, Floats]:
    ranks = np.linspace(0, share * (len(tuning.distances) - 1), SAMPLES)
    return ranks + 1, np.interp(ranks, np.arange(len(tuning.distances)), tuning.distances)


def _crosses(pixels: Floats, rect: Rect) -> bool:
    inside = (pixels >= (rect.left, rect.top)) & (pixels <= (rect.right, rect.bottom))
    return bool(inside.all(axis=1).any())


def knee_mark(
    kit: DrawingKit,
    chart: Chart,
    tuning: Tuning,
    words: Words,
    level: tuple[float, str],
    shown: float = 1,
    over_bars: bool = False,
) -> Iterator[Item]:
    """A ring and a label at the knee, if it is in view. The ring closes in as `shown` goes to 1.

    `level` is the eps at which the chart's line comes to rest, with its text.
    """
    if not tuning.has_knee or tuning.distances[tuning.knee] > chart.top:
        return
    knee = chart.to_pixels([tuning.knee + 1], tuning.distances[tuning.knee])
    ink, (x, y) = kit.faded(kit.theme.ink, shown), knee[0]
    if y < chart.rect.top:
        return
    yield Marks(marks.ring((60 - 46 * shown) * kit.unit, ink, 4 * kit.unit), knee, chart.rect)
    line, (plate, _) = chart.level(*level)
    over = min(y, line.rect.top) - kit.px(16)
    # The word goes under the ring, beside it or over the line, wherever the line at rest is not.
    spots = [
        (x + kit.px(14), y + kit.px(58)),
        (min(x + kit.px(44), chart.rect.right - kit.px(8)), y + kit.px(84)),
        (x - kit.px(24), y - kit.px(4)),
        (x - kit.px(24), over),
    ]
    text, font, room = words("sweep_knee_label"), kit.font(bold=True), x - chart.rect.left
    spots.append((x - kit.px(24), min(over, plate.rect.top - kit.px(10))))
    labels = [kit.text(*spot, text, font, ink, room, RIGHT) for spot in spots[2 * over_bars :]]
    taken = [Rect.around(*line.rect, kit.px(1)), plate.rect]
    free = (it for it in labels if it.rect.cut(chart.rect) == it.rect and not it.rect.meets(taken))
    course = chart.to_pixels(*_course(tuning))
    # Of those, the first that the curve does not run through is best.
    label = min(free, key=lambda it: _crosses(course, it.rect), default=labels[0])
    # A moving line passes behind it.
    yield kit.box(Rect.around(*label.rect, kit.px(2)), Ink(kit.theme.paper, alpha=shown))
    yield label


class KDistance:
    """The sweep's side panel: the curve, and a line that rises with eps."""

    def __init__(self, kit: DrawingKit, area: Rect, sweep: Sweep, words: Words) -> None:
        self._kit, self._sweep, self._words, tuning = kit, sweep, words, sweep.tuning
        # A caption speaks of the knee, so the chart holds it.
        knee = 1.1 * float(tuning.distances[tuning.knee]) * tuning.has_knee
        right, top = (
            1.02 * len(tuning.distances),
            1.1 * max(sweep.radii[-1], 1.5 * tuning.eps, knee),
        )
        self._chart = Chart(
            kit, area, right, top, (words("sweep_x"), words.axis("sweep_y", k=tuning.k))
        )
        self._fixed = [
            *self._chart.frame,
            *knee_mark(
                kit,
                self._chart,
                tuning,
                words,
                (tuning.eps, words("eps_suggested", eps=tuning.eps)),
            ),
            curve(self._chart, tuning, kit.theme.hues[0]),
        ]

    def __call__(self, moment: Moment) -> list[Item]:
        sweep, level = self._sweep, moment.arrivals[-1].since if moment.arrivals else moment.k
        past = moment.arrivals[-1].progress * (moment.k - level) if moment.arrivals else 0
        eps = float(np.interp(level + past, range(len(sweep.radii)), sweep.radii))
        key = "eps_suggested" if moment.k == level == sweep.suggested else "eps"
        line, label = self._chart.level(eps, self._words(key, eps=level_eps(sweep, moment)))
        return [line, *self._fixed, *label]

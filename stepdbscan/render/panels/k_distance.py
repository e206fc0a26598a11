"""The sorted k-distance curve, with its knee and the line of the current eps."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.analysis.sweep import Sweep
from stepdbscan.arrays import Floats, Ints
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, polyline
from stepdbscan.render.items import RIGHT, Item, Marks, Pen, Shape
from stepdbscan.render.panels.axes import Axes
from stepdbscan.render.surface import Ink
from stepdbscan.render.theme import HUES
from stepdbscan.story.shots import Frame
from stepdbscan.wording import Words

SAMPLES = 1500


def level_of(frame: Frame) -> int:
    """The last level that the line has reached."""
    return frame.moments[0].k - (frame.moments[0].growth < 1)


def level_eps(sweep: Sweep, frame: Frame) -> float:
    return float(f"{sweep.radii[level_of(frame)]:.3g}")


class KDistance:
    def __init__(self, pen: Pen, area: Rect, sweep: Sweep, words: Words) -> None:
        self._pen, self._sweep, self._words, tuning = pen, sweep, words, sweep.tuning
        self._right, self._top = (
            1.02 * len(tuning.distances),
            1.1 * max(sweep.radii[-1], 1.5 * tuning.eps),
        )
        names = words("sweep_x"), words("sweep_y", k=tuning.k)
        axes = Axes(pen, area, lambda rect: (0, self._right, 0, self._top), names, (True, True))
        self._rect = axes.rect
        self._fixed = [*axes.items(), *self._curve()]

    def _pixels(self, ranks: Ints) -> Floats:
        rect, heights = self._rect, np.minimum(self._sweep.tuning.distances[ranks] / self._top, 9)
        return np.column_stack(
            [
                rect.left + (ranks + 1) / self._right * rect.width,
                rect.bottom - heights * rect.height,
            ]
        )

    def _curve(self) -> Iterator[Item]:
        pen, rect, tuning, theme = self._pen, self._rect, self._sweep.tuning, self._pen.theme
        ranks = np.unique(np.linspace(0, len(tuning.distances) - 1, SAMPLES).astype(int))
        yield Shape(polyline(self._pixels(ranks)), Ink(None, HUES[0], 5 * pen.unit), rect)
        knee = self._pixels(np.array([tuning.knee]))
        yield Marks(marks.ring(12 * pen.unit, theme.ink, 4 * pen.unit), knee, rect)
        x, y = min(knee[0, 0] + pen.px(36), rect.right - pen.px(8)), knee[0, 1] + pen.px(52)
        yield pen.text(
            x, y, self._words("sweep_knee_label"), pen.font(), theme.ink, x - rect.left, RIGHT
        )

    def __call__(self, frame: Frame) -> list[Item]:
        pen, rect, sweep, moment = self._pen, self._rect, self._sweep, frame.moments[0]
        eps = np.interp(moment.k - 1 + moment.growth, range(len(sweep.radii)), sweep.radii)
        y = rect.bottom - round(eps / self._top * rect.height)
        key = "eps_suggested" if (moment.k, moment.growth) == (sweep.suggested, 1) else "eps"
        text, font = self._words(key, eps=level_eps(sweep, frame)), pen.font(32, bold=True)
        label = pen.text(
            rect.left + pen.px(16), y - pen.px(16), text, font, pen.theme.ink, rect.width
        )
        line = pen.box(Rect(rect.left, y - pen.px(2), rect.right, y + pen.px(2)), Ink(HUES[3]))
        plate = pen.box(Rect.around(*label.rect, pen.px(5)), Ink(pen.theme.paper))
        return [line, *self._fixed, plate, label]

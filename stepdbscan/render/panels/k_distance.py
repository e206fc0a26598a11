"""The sorted k-distance curve, with its knee and the line of the current eps."""

import numpy as np

from stepdbscan.analysis.sweep import Sweep
from stepdbscan.arrays import Floats
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, polyline
from stepdbscan.render.items import RIGHT, Item, Marks, Pen, Shape
from stepdbscan.render.panels.axes import Axes
from stepdbscan.render.stage import Panel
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


def k_distance(pen: Pen, area: Rect, sweep: Sweep, words: Words) -> Panel:
    tuning, theme = sweep.tuning, pen.theme
    curve, top = tuning.distances, 1.1 * max(sweep.radii[-1], 1.5 * tuning.eps)
    limits = (0.0, 1.02 * len(curve), 0.0, top)
    axes = Axes(
        pen,
        area,
        lambda rect: limits,
        (words("sweep_x"), words("sweep_y", k=tuning.k)),
        (True, True),
    )
    rect = axes.rect

    def pixels(ranks: Floats, distances: Floats) -> Floats:
        heights = np.minimum(distances / top, 9) * rect.height
        return np.column_stack([rect.left + ranks / limits[1] * rect.width, rect.bottom - heights])

    ranks = np.unique(np.linspace(0, len(curve) - 1, SAMPLES).astype(int))
    knee = pixels(np.array([tuning.knee + 1.0]), curve[[tuning.knee]])
    ring = ((marks.scaled(marks.CIRCLE, 12 * pen.unit), Ink(theme.paper, theme.ink, 4 * pen.unit)),)
    x, y = knee[0].tolist()
    fixed = [
        *axes.items(),
        Shape(polyline(pixels(ranks + 1.0, curve[ranks])), Ink(None, HUES[0], 5 * pen.unit), rect),
        Marks(ring, knee, rect),
        pen.text(
            min(x + pen.px(36), rect.right - pen.px(8)),
            y + pen.px(52),
            words("sweep_knee_label"),
            pen.font(),
            theme.ink,
            x - rect.left,
            RIGHT,
        ),
    ]

    def items(frame: Frame) -> list[Item]:
        moment = frame.moments[0]
        eps = np.interp(moment.k - 1 + moment.growth, range(len(sweep.radii)), sweep.radii)
        y = rect.bottom - round(eps / top * rect.height)
        suggested = (moment.k, moment.growth) == (sweep.suggested, 1)
        label = words("eps_suggested" if suggested else "eps", eps=level_eps(sweep, frame))
        return [
            pen.box(Rect(rect.left, y - pen.px(2), rect.right, y + pen.px(2)), Ink(HUES[3])),
            *fixed,
            pen.text(
                rect.left + pen.px(16),
                y - pen.px(14),
                label,
                pen.font(32, bold=True),
                theme.ink,
                rect.width,
            ),
        ]

    return items

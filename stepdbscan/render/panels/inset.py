"""A small map of all the points, which shows where the camera is."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, rounded
from stepdbscan.render.items import DrawingKit, Item, Marks, Shape
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.viewport import Viewport

SHARE = 0.21
"""The map's size, as a share of the plot's."""
MOST_DOTS = 1200
"""Larger data is thinned to about this many dots."""


def inset(kit: DrawingKit, home: Viewport, near: Viewport, present: np.ndarray) -> Iterator[Item]:
    """The map, with a frame round what `near` sees. It fades in as the camera zooms in."""
    if (opacity := round(min((near.zoom - 1) / 0.6, 1) * 16) / 16) <= 0:
        return
    plot, theme = home.rect, kit.theme
    corner = np.array(plot[:2]) + kit.px(14)

    def small(pixels: np.ndarray) -> np.ndarray:
        return np.asarray(corner + SHARE * (pixels - plot[:2]))

    box = Rect.holding(small(np.reshape(plot, (2, 2))))
    yield kit.box(box, Ink(theme.paper, theme.faint, 2 * kit.unit, opacity))
    dot = marks.scaled(marks.CIRCLE, max((3 if len(present) < 100 else 1.5) * kit.unit, 0.8))
    dots = small(home.places[present[:: len(present) // MOST_DOTS + 1]])
    yield Marks(((dot, Ink(theme.muted, alpha=opacity)),), dots, box)
    seen = small(home.to_pixels(near.to_data(np.reshape(plot, (2, 2)).astype(float))))
    window = Rect.holding(seen, max(4 * kit.unit - np.ptp(seen, axis=0).min() / 2, 0)).cut(box)
    yield Shape(rounded(window, 0), Ink(None, kit.theme.accent, 3 * kit.unit, opacity))

"""The length of eps, in a corner that is free."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.render.geometry import segments
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.viewport import Viewport


def scale_bar(kit: DrawingKit, viewport: Viewport, label: str, radius: float) -> Iterator[Item]:
    """A bar as long as eps. There is none unless balls are as wide as high and a corner is free."""
    rect, ball, font, muted = viewport.rect, viewport.rigid_ball, kit.font(34), kit.theme.muted
    if ball is None or np.ptp(np.ptp(ball, axis=0)) > 1:
        return
    length, inset = float(ball[:, 0].max()), kit.px(28)
    width = length + kit.px(12) + kit.fonts.width(label, font)
    corners = [
        (x, y)
        for y in (rect.bottom - inset, rect.top + inset)
        for x in (rect.left + inset, rect.right - inset - width)
    ]
    for x, y in corners if kit.px(18) < length < rect.width / 3 else ():
        outside = np.abs(viewport.places - (x + width / 2, y)) - (width / 2, kit.px(14))
        if np.linalg.norm(np.maximum(outside, 0), axis=1).min() > max(0.8 * length, 3.5 * radius):
            ticks = [[(end, y - kit.px(7)), (end, y + kit.px(7))] for end in (x, x + length)]
            yield Shape(
                segments(np.array([[(x, y), (x + length, y)], *ticks])),
                Ink(None, muted, 3 * kit.unit),
            )
            yield kit.text(x + length + kit.px(12), y + kit.px(10), label, font, muted)
            return

"""The length of eps or, on a map where that is a speck, a round distance, in a free corner."""

from collections.abc import Iterator, Sequence

import numpy as np

from stepdbscan.render.geometry import Rect, segments
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.viewport import Viewport
from stepdbscan.space.metrics.haversine import EARTH_RADIUS_KM
from stepdbscan.story.wording import Words

SHORTEST = 18
"""The length of the shortest bar, in design pixels."""
MOST_DEGREES = 12
"""A map that spans more latitude than this has no one scale."""


def scale_bar(kit: DrawingKit, viewport: Viewport, label: str, radius: float) -> Iterator[Item]:
    """A bar as long as eps. There is none unless balls are as wide as high and a corner is free."""
    ball = viewport.rigid_ball
    if ball is not None and np.ptp(np.ptp(ball, axis=0)) <= 1:
        length = float(ball[:, 0].max())
        yield from _bar(kit, viewport, length, label, max(1.05 * length, 3.5 * radius), ())


def map_scale(
    kit: DrawingKit, viewport: Viewport, words: Words, radius: float, taken: Sequence[Item]
) -> Iterator[Item]:
    """A bar of a round distance, such as 500 m, for a map of a small enough part of the globe."""
    per_degree = abs(float(viewport.scale[1]))
    if viewport.rect.height > MOST_DEGREES * per_degree:
        return
    per_km = per_degree / np.radians(EARTH_RADIUS_KM)
    most = viewport.rect.width / 6 / per_km
    power = 10 ** np.floor(np.log10(most))
    km = float(max(step * power for step in (0.5, 1, 2, 5) if step * power <= most))
    yield from _bar(kit, viewport, km * per_km, words.length(km), 2 * radius, taken)


def _bar(
    kit: DrawingKit,
    viewport: Viewport,
    length: float,
    label: str,
    clearance: float,
    taken: Sequence[Item],
) -> Iterator[Item]:
    font, muted = kit.font(34), kit.theme.muted
    width = length + kit.px(12) + kit.fonts.width(label, font)
    fits = kit.px(SHORTEST) < length < viewport.rect.width / 3
    if fits and (corner := free_corner(kit, viewport, width, clearance, taken)):
        x, y = corner
        ticks = [[(end, y - kit.px(7)), (end, y + kit.px(7))] for end in (x, x + length)]
        bar = segments(np.array([[(x, y), (x + length, y)], *ticks]))
        yield Shape(bar, Ink(None, muted, 3 * kit.unit))
        yield kit.text(x + length + kit.px(12), y + kit.px(10), label, font, muted)


def free_corner(
    kit: DrawingKit, viewport: Viewport, width: float, clearance: float, taken: Sequence[Item]
) -> tuple[float, float] | None:
    """The left end of a row of text in a corner, clear of the points and of what is `taken`."""
    rect, inset = viewport.to_scale, kit.px(28)
    corners = [
        (x, y)
        for y in (rect.bottom - inset, rect.top + inset)
        for x in (rect.left + inset, rect.right - inset - width)
    ]
    for x, y in corners if width < rect.width - 2 * inset else ():
        outside = np.abs(viewport.places - (x + width / 2, y)) - (width / 2, kit.px(14))
        is_taken = Rect.around(x, y, x + width, y, kit.px(14)).meets([it.rect for it in taken])
        if not is_taken and np.linalg.norm(np.maximum(outside, 0), axis=1).min() > clearance:
            return x, y
    return None

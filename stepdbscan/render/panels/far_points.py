"""The strips along a plot's edges that hold its far points, each with an arrow and a count."""

from collections.abc import Iterator

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.render.geometry import Rect, segments
from stepdbscan.render.items import CENTRE, DrawingKit, Item, Marks, Shape
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.viewport import Viewport
from stepdbscan.story.wording import Words

STRIP = 60
"""A strip's width, in design pixels."""


def far_points(kit: DrawingKit, viewport: Viewport, words: Words, radius: float) -> Iterator[Item]:
    """A point in a corner lies in two strips, and is counted in the upright one."""
    places, inner = viewport.places[viewport.pinned], viewport.to_scale
    for side, outwards in enumerate([(-1, 0), (0, -1), (1, 0), (0, 1)]):
        if inner[side] == viewport.rect[side]:
            continue
        axis = side % 2
        own = (places[:, axis] - inner[side]) * outwards[axis] > 0
        if axis:
            own &= (places[:, 0] >= inner.left) & (places[:, 0] <= inner.right)
        edges = list(inner if axis else viewport.rect)
        edges[side], edges[(side + 2) % 4] = viewport.rect[side], inner[side]
        yield kit.box(strip := Rect(*edges), Ink(kit.theme.faint, alpha=0.16))
        yield _break(kit, strip, axis, inner[side])
        if own.any():
            yield _arrows(kit, places[own], outwards, radius, viewport.rect)
            n = int(own.sum())
            texts = [words("far_points", n=n), words("far_points_short", n=n), f"{n:,}"]
            yield from _count(kit, strip, axis, places[own, 1 - axis], texts, radius)


def _break(kit: DrawingKit, strip: Rect, axis: int, edge: int) -> Item:
    """A dashed line, where the scale ends."""
    along = np.arange(strip[1 - axis], strip[3 - axis], kit.px(10), dtype=np.float64)
    ends = np.column_stack([np.full(len(along), edge), along])[:, :: -1 if axis else 1]
    dashes = ends[: len(ends) // 2 * 2].reshape(-1, 2, 2)
    return Shape(segments(dashes), Ink(None, kit.theme.muted, 2 * kit.unit))


def _arrows(
    kit: DrawingKit, places: Floats, outwards: tuple[int, int], radius: float, clip: Rect
) -> Item:
    # A glyph has y up.
    tip = np.array([outwards[0], -outwards[1]]) * 9 * kit.unit
    head = segments(np.array([[tip[::-1], tip], [-tip[::-1], tip]]))
    gap = min(radius + 5 * kit.unit, 17 * kit.unit)
    ink = Ink(None, kit.theme.ink, 3 * kit.unit)
    return Marks(((head, ink),), places + gap * np.array(outwards), clip)


def _count(
    kit: DrawingKit, strip: Rect, axis: int, marks: Floats, texts: list[str], radius: float
) -> Iterator[Item]:
    """The first text that fits the longest stretch of the strip that is free of marks."""
    stops = np.sort([strip[1 - axis], *marks, strip[3 - axis]])
    longest, font = int(np.diff(stops).argmax()), kit.font()
    start, end = stops[longest : longest + 2]
    room = end - start - 2 * (radius + kit.px(16))
    for text in [each for each in texts if kit.fonts.width(each, font) < room][:1]:
        across = (strip[axis] + strip[axis + 2]) / 2 + 0.35 * font.size
        x, y = ((start + end) / 2, across)[:: 1 if axis else -1]
        yield kit.text(x, y, text, font, kit.theme.muted, align=CENTRE, upright=bool(axis))

"""The numbered boxes that show where on an overview its close-ups lie."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from stepdbscan.render.geometry import Rect, rounded
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.panels.badges import HEIGHT, Plates, text_plate
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.viewport import Viewport

SMALLEST_BOX, APART = 26, 8
"""A box's least size, so that it can be found, and its gap from the next, in design pixels."""
CROWD = 1000
"""Among more points than this, a small box needs an edge of paper to be found."""


def numbered_boxes(kit: DrawingKit, whole: Viewport, parts: Sequence[Viewport]) -> Iterator[Item]:
    boxes, theme = [_box(kit, whole, part) for part in parts], kit.theme
    for a, b in combinations(range(len(boxes)), 2):
        boxes[a], boxes[b] = _parted(boxes[a], boxes[b], kit.px(APART / 2))
    small = [box for box in boxes if box.height < whole.rect.height / 8]
    for box in small if len(whole.places) > CROWD else ():
        yield Shape(rounded(box, 0), Ink(None, theme.paper, 8 * kit.unit))
    for box in boxes:
        colour, width = (theme.ink, 3) if box in small else (theme.muted, 2)
        yield Shape(rounded(box, 0), Ink(None, colour, width * kit.unit))
    yield from _numbers(kit, whole, boxes)


def _box(kit: DrawingKit, whole: Viewport, part: Viewport) -> Rect:
    """Round the window that a close-up was asked to show."""
    corners = whole.to_pixels(np.array(part.plane.window))
    seen = part.seen(0)
    if len(seen) and np.isin(seen, whole.pinned).all():
        corners = whole.places[seen]
    pad = max(kit.px(SMALLEST_BOX) - np.ptp(corners, axis=0).min(), 0) / 2
    if whole.plane.kind == "line":
        corners = np.vstack([corners, whole.places[seen]])
    return Rect.holding(corners, pad).cut(Rect.around(*whole.rect, -kit.px(3)))


def _parted(a: Rect, b: Rect, gap: int) -> tuple[Rect, Rect]:
    """Boxes whose margins overlap both draw back. Those that overlap by more stay as they are."""
    both = a.cut(b)
    if both.empty:
        return a, b
    shares = both.width / min(a.width, b.width), both.height / min(a.height, b.height)
    if min(shares) > 0.4:
        return a, b
    axis = int(np.argmin(shares))
    middle, start, end = (both[axis] + both[axis + 2]) // 2, *Rect._fields[axis::2]
    if a[axis] < b[axis]:
        return a._replace(**{end: middle - gap}), b._replace(**{start: middle + gap})
    return a._replace(**{start: middle + gap}), b._replace(**{end: middle - gap})


def _tabs(box: Rect, side: int) -> Iterator[Rect]:
    """The squares that touch a box from outside, at the middle or an end of a side."""
    for share in 0.5, 0, 1:
        x = round(box.left + share * (box.width - side))
        y = round(box.top + share * (box.height - side))
        for left, top in (x, box.top - side), (box.right, y), (box.left - side, y), (x, box.bottom):
            yield Rect(left, top, left + side, top + side)


def _numbers(kit: DrawingKit, whole: Viewport, boxes: list[Rect]) -> list[Item]:
    """Each number is a tab on its own box. Where others leave no room, a line leads to the box."""
    placed: list[Item] = []
    middles = np.reshape(boxes, (-1, 2, 2)).mean(axis=1)

    def hidden(tab: Rect) -> int:
        near = Rect.around(*tab, kit.px(APART))
        return int(((whole.places > near[:2]) & (whole.places < near[2:])).all(axis=1).sum())

    for at, box in enumerate(boxes):
        others = [each for each in boxes if box.cut(each) != box]
        taken = [Rect.around(*it, kit.px(APART)) for it in (*others, *(p.rect for p in placed))]
        tabs = _tabs(box, kit.px(HEIGHT))
        if free := [tab for tab in tabs if tab.cut(whole.to_scale) == tab and not tab.meets(taken)]:
            placed += text_plate(kit, min(free, key=hidden), str(at + 1))
        else:
            plates = Plates(kit, whole.rect, [item.rect for item in placed], whole.places)
            reach, rivals = box.height / 2, np.delete(middles, at, axis=0)
            placed += plates.text(str(at + 1), middles[at], reach, 1, rivals, reach)
    return placed

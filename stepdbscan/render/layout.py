"""Where things go. Lengths are for 1920x1080, and the plot takes up any other aspect ratio."""

from dataclasses import dataclass

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Pen

MARGIN, GUTTER, SIDE = 48, 36, 640
BODY_TOP, BODY_BOTTOM = 116, 156
CODE, QUEUE, LEGEND = 490, 150, 150


@dataclass(frozen=True)
class Layout:
    header: Rect
    body: Rect
    caption: Rect
    timeline: Rect

    @classmethod
    def of(cls, pen: Pen) -> "Layout":
        (width, height), px = pen.size, pen.px
        left, right = px(MARGIN), width - px(MARGIN)
        return cls(
            Rect(left, px(24), right, px(84)),
            Rect(left, px(BODY_TOP), right, height - px(BODY_BOTTOM)),
            Rect(left, height - px(132), right, height - px(80)),
            Rect(left, height - px(48), right, height - px(34)),
        )


@dataclass(frozen=True)
class SideColumn:
    plot: Rect
    code: Rect
    queue: Rect
    legend: Rect

    @classmethod
    def of(cls, pen: Pen, body: Rect) -> "SideColumn":
        px, (_, top, right, bottom) = pen.px, body
        left = right - px(SIDE)
        legend = Rect(left, bottom - px(LEGEND), right, bottom)
        queue = Rect(left, legend.top - px(QUEUE), right, legend.top)
        plot = body._replace(right=left - px(GUTTER))
        return cls(plot, Rect(left, top, right, top + px(CODE)), queue, legend)


def cells(pen: Pen, body: Rect, count: int) -> list[Rect]:
    """Two or three in a row; four in a square."""
    columns, rows = (2, 2) if count == 4 else (count, 1)
    gap_x, gap_y = pen.px(GUTTER), pen.px(10)
    width, height = (body.width + gap_x) // columns, (body.height + gap_y) // rows
    first = Rect(body.left, body.top, body.left + width - gap_x, body.top + height - gap_y)
    return [first.moved(i % columns * width, i // columns * height) for i in range(count)]

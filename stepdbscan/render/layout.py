"""Where things go in a picture. Constants are in design pixels, and rectangles in real ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit
from stepdbscan.story.camera import NARROWEST

MARGIN, GUTTER, SIDE = 48, 36, 640
"""The space at the picture's sides, the space between panels, and the side column's width."""
BODY_TOP, FOOTER = 116, 22
"""Where the body starts, and the extra height that a theme's footer takes."""
COLUMN, SHORTEST = 800, 200
"""The height that side panels share, and the least that the first of them is cut down to."""
CHART_BESIDE, CHART_UNDER = 0.5, {"wide": 0.4, "square": 0.44, "tall": 0.44}
"""The shares of the body that a main chart takes, beside the plot or under it."""


@dataclass(frozen=True)
class Layout:
    """The main regions of a picture. The body holds the plots and the side panels."""

    header: Rect
    body: Rect
    caption: Rect
    timeline: Rect
    footer: Rect

    @classmethod
    def of(cls, kit: DrawingKit) -> "Layout":
        (width, height), px = kit.size, kit.px
        left, right = px(MARGIN), width - px(MARGIN)
        # A tall picture has its parameters under its title, and more rows of caption.
        above, below = (px(50), px(100)) if kit.shape == "tall" else (0, 0)
        floor = height - px(FOOTER) * bool(kit.theme.footer)
        top = floor - px(148) - below if kit.captions else floor - px(66)
        return cls(
            Rect(left, px(24), right, px(84) + above),
            Rect(left, px(BODY_TOP) + above, right, top - (px(156) - px(148))),
            Rect(left, top, right, floor - px(54) if kit.captions else top),
            Rect(left, floor - px(48), right, floor - px(34)),
            Rect(left, height - px(42), right, height - px(16)),
        )


@dataclass(frozen=True)
class Room:
    """The size that a side panel asks for, in design pixels."""

    height: float
    width: int = SIDE


def side_room(kit: DrawingKit) -> Room:
    """The whole side column or, under the plot, about half of the picture."""
    return Room(
        {"wide": Layout.of(kit).body.height / kit.unit, "square": 490, "tall": 600}[kit.shape]
    )


def share_out(kit: DrawingKit, body: Rect, rooms: Sequence[Room]) -> tuple[Rect, list[Rect]]:
    """The plot's rectangle, and each panel's: beside the plot, or under it in columns."""
    heights, gutter = [kit.px(room.height) for room in rooms], kit.px(GUTTER)
    if not rooms:
        return body, []
    if len(rooms) > 1 and (excess := sum(room.height for room in rooms) - COLUMN) > 0:
        heights[0] = min(heights[0], kit.px(max(rooms[0].height - excess, SHORTEST)))
    if kit.shape == "wide":
        column = body._replace(left=body.right - kit.px(max(room.width for room in rooms)))
        return body._replace(right=column.left - gutter), _stacked(column, heights)
    if kit.shape == "tall" or len(rooms) == 1:
        column = body._replace(top=body.bottom - sum(heights))
        return body._replace(bottom=column.top - gutter // 2), _stacked(column, heights)
    top, middle = body.bottom - max(heights[0], sum(heights[1:])), (body.left + body.right) // 2
    left = Rect(body.left, top, middle - gutter // 2, top + heights[0])
    right = Rect(middle + gutter // 2, top, body.right, body.bottom)
    return body._replace(bottom=top - gutter // 2), [left, *_stacked(right, heights[1:])]


def halves(kit: DrawingKit, body: Rect, beside: bool) -> tuple[Rect, Rect]:
    """The plot's rectangle, and its main chart's. Only a wide picture has room `beside`."""
    gutter = kit.px(GUTTER)
    if beside and kit.shape == "wide":
        chart = body._replace(left=body.right - round(CHART_BESIDE * body.width))
        return body._replace(right=chart.left - gutter), chart
    chart = body._replace(top=body.bottom - round(CHART_UNDER[kit.shape] * body.height))
    return body._replace(bottom=chart.top - gutter // 3), chart


def for_plot_alone(body: Rect) -> Rect:
    """The room of a plot whose main chart is absent. In a taller one, balls would look small."""
    spare = max(body.height - round(body.width / NARROWEST), 0) // 2
    return body._replace(top=body.top + spare, bottom=body.bottom - spare)


def _stacked(column: Rect, heights: Sequence[int]) -> list[Rect]:
    """The first hangs from the top, and the others stand on the bottom."""
    tops = [column.top, *(column.bottom - sum(heights[i:]) for i in range(1, len(heights)))]
    return [column._replace(top=top, bottom=top + h) for top, h in zip(tops, heights, strict=True)]


def cells(kit: DrawingKit, body: Rect, count: int) -> list[Rect]:
    """Rectangles for a comparison: a row or, unless the picture is wide, a column.

    Four make a square.
    """
    columns, rows = (2, 2) if count == 4 else (count, 1) if kit.shape == "wide" else (1, count)
    gap_x, gap_y = kit.px(GUTTER), kit.px(10)
    width, height = (body.width + gap_x) // columns, (body.height + gap_y) // rows
    first = Rect(body.left, body.top, body.left + width - gap_x, body.top + height - gap_y)
    return [first.moved(i % columns * width, i // columns * height) for i in range(count)]

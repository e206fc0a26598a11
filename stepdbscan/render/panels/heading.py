"""The title, the parameters and the caption."""

from functools import lru_cache

from stepdbscan.render.canvas import Panel
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, Item, Pen
from stepdbscan.render.wrapping import PITCH, fitted

CAPTION_SIZES = 44, 38, 34, 30


def header(pen: Pen, rect: Rect, title: str, parameters: str) -> Panel:
    theme, bold = pen.theme, pen.font(52, bold=True)
    if pen.shape == "tall":
        rows = [
            pen.text(rect.left, rect.top + pen.px(60), title, bold, theme.ink, rect.width),
            pen.text(rect.left, rect.bottom, parameters, pen.font(38), theme.muted, rect.width),
        ]
        return lambda frame: rows
    right = pen.text(
        rect.right, rect.bottom, parameters, pen.font(38), theme.muted, 0.62 * rect.width, RIGHT
    )
    room = right.rect.left - rect.left - pen.px(48)
    items = [
        pen.text(rect.left, rect.bottom, title, bold, theme.ink, room),
        right,
    ]
    return lambda frame: items


def caption(pen: Pen, rect: Rect) -> Panel:
    @lru_cache(4)
    def items(text: str) -> list[Item]:
        font, rows = fitted(pen, text, CAPTION_SIZES, rect.width, rect.height)
        pitch = PITCH * font.size
        top = (rect.top + rect.bottom - len(rows) * pitch) / 2 + 0.92 * font.size
        return [
            pen.text(rect.left, top + i * pitch, row, font, pen.theme.ink, rect.width)
            for i, row in enumerate(rows)
        ]

    return lambda frame: items(frame.caption)

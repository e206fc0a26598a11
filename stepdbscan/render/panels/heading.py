"""The title, the parameters and the caption."""

from functools import lru_cache

from stepdbscan.render.canvas import Panel
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, Bitmap, Item, Pen
from stepdbscan.render.layout import Layout
from stepdbscan.render.wrapping import PITCH, fitted

CAPTION_SIZES = 44, 38, 34, 30


def logo_rect(pen: Pen) -> Rect | None:
    """In the top right corner."""
    if not pen.logo:
        return None
    width, height = (pen.px(side / 4) for side in pen.logo.size)
    right, top = Layout.of(pen).header.right, pen.px(62) - height // 2
    return Rect(right - width, top, right, top + height)


def header(pen: Pen, title: str, parameters: str) -> Panel:
    """With the theme's logo and footer."""
    layout, theme, bold, small = Layout.of(pen), pen.theme, pen.font(52, bold=True), pen.font(38)
    rect, foot = layout.header, layout.footer
    items: list[Item] = [
        pen.text(foot.left, foot.bottom, theme.footer, pen.font(), theme.muted, foot.width)
    ] * bool(theme.footer)
    if pen.logo and (corner := logo_rect(pen)):
        items.append(Bitmap(pen.logo, corner))
        rect = rect._replace(right=corner.left - pen.px(36))
    if pen.shape == "tall":
        items += [
            pen.text(rect.left, rect.top + pen.px(60), title, bold, theme.ink, rect.width),
            pen.text(rect.left, rect.bottom, parameters, small, theme.muted, layout.header.width),
        ]
        return lambda frame: items
    right = pen.text(
        rect.right, rect.bottom, parameters, small, theme.muted, 0.62 * rect.width, RIGHT
    )
    room = right.rect.left - rect.left - pen.px(48)
    items += [pen.text(rect.left, rect.bottom, title, bold, theme.ink, room), right]
    return lambda frame: items


def caption(pen: Pen) -> Panel:
    rect = Layout.of(pen).caption

    @lru_cache(4)
    def items(text: str) -> list[Item]:
        font, rows = fitted(pen, text, CAPTION_SIZES, rect.width, rect.height)
        pitch = PITCH * font.size
        top = (rect.top + rect.bottom - len(rows) * pitch) / 2 + 0.92 * font.size
        return [
            pen.text(rect.left, top + i * pitch, row, font, pen.theme.ink, rect.width)
            for i, row in enumerate(rows)
        ]

    return lambda frame: items(frame.caption) if pen.captions else ()

"""The title, the parameters and the caption."""

from functools import lru_cache

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, Bitmap, DrawingKit, Item, Panel
from stepdbscan.render.layout import Layout
from stepdbscan.render.wrapping import PITCH, fitted

CAPTION_SIZES = 44, 38, 34, 30


def logo_rect(kit: DrawingKit) -> Rect | None:
    """Where the theme's logo goes, in the top right corner; None if it has none."""
    if not kit.logo:
        return None
    width, height = (kit.px(side / 4) for side in kit.logo.size)
    right, top = Layout.of(kit).header.right, kit.px(62) - height // 2
    return Rect(right - width, top, right, top + height)


def header(kit: DrawingKit, title: str, parameters: str) -> Panel:
    """The panel with the title and the parameters, and the theme's logo and footer."""
    layout, theme, bold, small = Layout.of(kit), kit.theme, kit.font(52, bold=True), kit.font(38)
    rect, foot = layout.header, layout.footer
    items: list[Item] = [
        kit.text(foot.left, foot.bottom, theme.footer, kit.font(), theme.muted, foot.width)
    ] * bool(theme.footer)
    if kit.logo and (corner := logo_rect(kit)):
        items.append(Bitmap(kit.logo, corner))
        rect = rect._replace(right=corner.left - kit.px(36))
    if kit.shape == "tall":
        items += [
            kit.text(rect.left, rect.top + kit.px(60), title, bold, theme.ink, rect.width),
            kit.text(rect.left, rect.bottom, parameters, small, theme.muted, layout.header.width),
        ]
        return lambda frame: items
    right = kit.text(
        rect.right, rect.bottom, parameters, small, theme.muted, 0.62 * rect.width, RIGHT
    )
    room = right.rect.left - rect.left - kit.px(48)
    items += [kit.text(rect.left, rect.bottom, title, bold, theme.ink, room), right]
    return lambda frame: items


def caption(kit: DrawingKit) -> Panel:
    rect = Layout.of(kit).caption

    @lru_cache(4)
    def items(text: str) -> list[Item]:
        font, rows = fitted(kit, text, CAPTION_SIZES, rect.width, rect.height)
        pitch = PITCH * font.size
        top = (rect.top + rect.bottom - len(rows) * pitch) / 2 + 0.92 * font.size
        return [
            kit.text(rect.left, top + i * pitch, row, font, kit.theme.ink, rect.width)
            for i, row in enumerate(rows)
        ]

    return lambda frame: items(frame.caption) if kit.captions else ()

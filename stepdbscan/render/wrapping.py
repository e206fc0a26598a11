"""Text broken into rows."""

import re
from collections.abc import Sequence

from stepdbscan.render.fonts import Font, printable
from stepdbscan.render.items import DrawingKit

_WIDE, _OPENS, _CLOSES = "\\u2e80-\\u9fff", "（“‘《「『【", "，。、；：？！）”’》」』】…"
_BREAKS = re.compile(f"[{_OPENS}]*(?:[{_WIDE}]|[^ {_WIDE}{_OPENS}{_CLOSES}]+)[{_CLOSES}]* *|.")
"""No row begins with a closing mark, or ends with an opening one."""
PITCH = 1.2
"""The distance between rows, as a multiple of the font's size."""


def wrapped(kit: DrawingKit, text: str, font: Font, room: float) -> list[str]:
    """Rows that fit `room`, broken at spaces or between the characters of scripts with none."""
    text, rows = printable(text[:600]), [""]
    if kit.fonts.width(text, font) <= room:
        return [text]
    for word in _BREAKS.findall(text):
        if rows[-1] and kit.fonts.width(rows[-1] + word.rstrip(), font) > room:
            rows.append("")
        rows[-1] += word
    return [row.rstrip() for row in rows]


def fitted(
    kit: DrawingKit, text: str, sizes: Sequence[int], width: float, height: float
) -> tuple[Font, list[str]]:
    """The largest of `sizes` at which the text fits, and its rows.

    Any excess joins the last row.
    """
    for size in sizes:
        font = kit.font(size)
        most = max(int(height / (PITCH * font.size)), 1)
        if size != sizes[-1] and most == 1 and kit.fonts.width(printable(text[:600]), font) > width:
            continue
        rows = wrapped(kit, text, font, width)
        if len(rows) <= most:
            return font, rows
    return font, [*rows[: most - 1], " ".join(rows[most - 1 :])]

"""The line over a small plot: which run it is, and its clusters and noise so far."""

from collections.abc import Callable, Iterator

import numpy as np

from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, Item, Pen
from stepdbscan.render.stage import Panel
from stepdbscan.render.view import View
from stepdbscan.state import NOISE
from stepdbscan.story.shots import Frame

ROW = 46


def run_tally(view: View) -> Callable[[Frame], str]:
    def text(frame: Frame) -> str:
        state = view.state(frame)
        clusters = int(np.count_nonzero(state.sizes))
        return view.words(
            "compare_tally", n=clusters, noise=int(np.count_nonzero(state.codes == NOISE))
        )

    return text


def tally(
    pen: Pen, cell: Rect, name: Callable[[Frame], str], counts: Callable[[Frame], str]
) -> tuple[Panel, Rect]:
    """The panel, and what is left of the cell. A narrow cell gets two rows."""
    rows = 1 if cell.width > pen.px(800) else 2
    first, last = (cell.top + pen.px(ROW * row - 16) for row in (1, rows))

    def items(frame: Frame) -> Iterator[Item]:
        x, align = (cell.right, RIGHT) if rows == 1 else (cell.left, 0)
        label = pen.text(x, last, counts(frame), pen.font(), pen.theme.muted, cell.width, align)
        yield label
        room = cell.width - (label.rect.width + pen.px(20)) * (rows == 1)
        yield pen.text(cell.left, first, name(frame), pen.font(32, bold=True), pen.theme.ink, room)

    return items, cell._replace(top=cell.top + pen.px(ROW * rows))

"""The line over a small plot: which run it is, and its clusters and noise so far."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from stepdbscan.engine.state import State
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, DrawingKit, Item, RunPanel
from stepdbscan.render.panels.side import PanelSource
from stepdbscan.story.frames import Moment
from stepdbscan.story.wording import Words

ROW = 46
"""The height of a row of text, in design pixels."""


def counts(words: Words, state: State) -> str:
    return words("compare_tally", n=state.clusters, noise=state.noise)


def run_tally(kit: DrawingKit, cell: Rect, name: str, run: PanelSource) -> tuple[RunPanel, Rect]:
    """The tally of a run in a comparison, and what is left of the cell for its plot."""
    text = lru_cache(2)(lambda k: counts(run.words, run.state(k)))
    return tally(kit, cell, lambda _: name, lambda moment: text(moment.counted))


def tally(
    kit: DrawingKit, cell: Rect, name: Callable[[Moment], str], counts: Callable[[Moment], str]
) -> tuple[RunPanel, Rect]:
    """The panel, and what is left of the cell. A narrow cell gets two rows."""
    rows = 1 if cell.width > kit.px(800) else 2
    first, last = (cell.top + kit.px(ROW * row - 16) for row in (1, rows))

    def items(moment: Moment) -> Iterator[Item]:
        x, align = (cell.right, RIGHT) if rows == 1 else (cell.left, 0)
        label = kit.text(x, last, counts(moment), kit.font(), kit.theme.muted, cell.width, align)
        yield label
        room = cell.width - (label.rect.width + kit.px(20)) * (rows == 1)
        yield kit.text(cell.left, first, name(moment), kit.font(32, bold=True), kit.theme.ink, room)

    return items, cell._replace(top=cell.top + kit.px(ROW * rows))

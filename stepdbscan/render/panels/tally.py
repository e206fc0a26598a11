"""The line over a small plot: which run it is, and its clusters and noise so far."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from stepdbscan.engine.state import State
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, DrawingKit, Item, RunPanel
from stepdbscan.render.panels.side import PanelSource
from stepdbscan.render.wrapping import wrapped
from stepdbscan.story.frames import Moment
from stepdbscan.story.wording import Words

ROW = 46
"""The height of a row of text, in design pixels."""
COUNTS = 380
"""The width that is kept for the counts beside a name, in design pixels."""


def counts(words: Words, state: State) -> str:
    return words("compare_tally", n=state.clusters, noise=state.noise)


def run_tally(
    kit: DrawingKit, cell: Rect, name: str, run: PanelSource, names: Sequence[str]
) -> tuple[RunPanel, Rect]:
    """The tally of a run in a comparison, and what is left of the cell for its plot."""
    text = lru_cache(2)(lambda k: counts(run.words, run.state(k)))
    return tally(kit, cell, lambda _: name, lambda moment: text(moment.counted), names)


def tally_rows(kit: DrawingKit, width: int, names: Sequence[str]) -> int:
    """One row if each name fits beside the counts. Otherwise the names have one or two above."""
    font = kit.font(bold=True)
    widest = max((kit.fonts.width(name, font) for name in names), default=0)
    if width > max(kit.px(800), widest + kit.px(COUNTS)):
        return 1
    return 2 + any(len(wrapped(kit, name, font, width)) > 1 for name in names)


def tally(
    kit: DrawingKit,
    cell: Rect,
    name: Callable[[Moment], str],
    counts: Callable[[Moment], str],
    names: Sequence[str] = (),
) -> tuple[RunPanel, Rect]:
    """The panel, and what is left of the cell. There is room for any of `names`, so plots align."""
    rows = tally_rows(kit, cell.width, names)
    baselines = [cell.top + kit.px(ROW * (row + 1) - 16) for row in range(rows)]

    @lru_cache(1)
    def split(text: str) -> list[str]:
        first, *rest = wrapped(kit, text, kit.font(bold=True), cell.width)
        return [first, " ".join(rest)] if rest else [first]

    def items(moment: Moment) -> Iterator[Item]:
        x, align = (cell.right, RIGHT) if rows == 1 else (cell.left, 0)
        label = kit.text(
            x, baselines[-1], counts(moment), kit.font(), kit.theme.muted, cell.width, align
        )
        yield label
        room = cell.width - (label.rect.width + kit.px(20)) * (rows == 1)
        lines = split(name(moment)) if rows == 3 else [name(moment)]
        for y, line in zip(baselines[: max(rows - 1, 1)][-len(lines) :], lines, strict=True):
            yield kit.text(cell.left, y, line, kit.font(32, bold=True), kit.theme.ink, room)

    return items, cell._replace(top=cell.top + kit.px(ROW * rows))

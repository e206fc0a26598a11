"""The picture of the known classes beside each run's clusters, with a table and the index."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from stepdbscan.analysis.score import best_of, written
from stepdbscan.data.arrays import Ints
from stepdbscan.render.arrangements import Heading, framed
from stepdbscan.render.canvas import Picture, of_run
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import RIGHT, DrawingKit, Item, Panel
from stepdbscan.render.layout import GUTTER, Layout
from stepdbscan.render.panels.plot import Plot, Subject
from stepdbscan.render.panels.score_table import ScoredRun, ScoreTable
from stepdbscan.render.panels.tally import ROW, counts, tally, tally_rows
from stepdbscan.render.plot_content import StagedContent
from stepdbscan.render.raster_target import Ink
from stepdbscan.story.frames import Frame, Moment
from stepdbscan.story.score import FATES, INDEX, TABLE

INDEX_HEIGHT, INDEX_WIDTH = 92, 560
"""The room for the line under the table, in design pixels."""


def score_picture(
    kit: DrawingKit,
    heading: Heading,
    shown: Sequence[tuple[Subject, StagedContent]],
    runs: Sequence[ScoredRun],
    class_styles: Ints,
) -> Picture:
    """`shown` has the plot of the classes, and then that of each run."""
    body, gutter = Layout.of(kit).body, kit.px(GUTTER)
    board = _Board(kit, body, runs, class_styles)
    if kit.shape == "wide":
        area = body._replace(right=board.rect.left - gutter - gutter // 2)
    else:
        area = body._replace(bottom=board.rect.top - gutter // 2)
    names = [runs[0].words("score_classes"), *(run.name for run in runs)]
    cells = _grid(kit, area, names, shown[0][0])
    panels: list[Panel] = []
    plots: list[Plot] = []
    for n, (cell, name, (subject, content)) in enumerate(zip(cells, names, shown, strict=True)):
        note = (
            _notes(runs, n - 1, content) if n else _always(_overview(kit, cell, subject, runs[0]))
        )
        line, rest = tally(kit, cell, _always(name), note, names)
        plots.append(Plot(kit, rest, subject, content, None, *plots[:1]))
        panels += of_run(n, plots[n], line)
    if len(runs) > 1:
        panels.append(_outlines(kit, [plot.axes.rect for plot in plots[1:]], runs))
    return framed(kit, heading, [*panels, board], plots, [*cells, board.rect])


def _always(text: str) -> Callable[[Moment], str]:
    return lambda _: text


def _overview(kit: DrawingKit, cell: Rect, subject: Subject, run: ScoredRun) -> str:
    """How many classes there are and, if there is room, that the plots are projections."""
    count = run.words("score_class_count", n=len(run.score.names))
    if subject.plane.kind not in ("components", "columns"):
        return count
    both = f"{count} · {run.words('projection', n=subject.points.coords.shape[1])}"
    return both if kit.fonts.width(both, kit.font()) < 0.7 * cell.width else count


def _outlines(kit: DrawingKit, rects: Sequence[Rect], runs: Sequence[ScoredRun]) -> Panel:
    """The panel that outlines the run that the caption speaks of, and in the end the best."""
    best, ink = best_of([run.score for run in runs]), Ink(None, kit.theme.ink, 4 * kit.unit)

    def items(frame: Frame) -> list[Item]:
        run = frame.moments[0].k - FATES
        return [kit.box(rects[n], ink) for n in (best if run == len(runs) else [run]) if n >= 0]

    return items


def _notes(runs: Sequence[ScoredRun], run: int, content: StagedContent) -> Callable[[Moment], str]:
    """What stands over a plot: its counts or, once several runs have been scored, its index."""
    words, scores = runs[0].words, [each.score for each in runs]
    before, best = counts(words, content.state(0)), best_of(scores)
    index = written(scores)[run]

    def note(moment: Moment) -> str:
        if len(runs) == 1 or moment.counted < INDEX:
            return before
        if moment.k < FATES + len(runs) or run not in best:
            return words("score_run_index", index=index)
        return words("score_run_best" if len(best) == 1 else "score_run_tied", index=index)

    return note


def _grid(kit: DrawingKit, area: Rect, names: Sequence[str], subject: Subject) -> list[Rect]:
    """Cells for the plots, in as many columns as draw these points largest."""
    width, height = np.ptp(subject.plane.bounds, axis=0).tolist()
    aspect = float(np.clip(width / height, 0.7, 3)) if height else 3
    gap_x, gap_y, count = kit.px(GUTTER), kit.px(14), len(names)

    def cell(columns: int) -> tuple[int, int]:
        rows = -(-count // columns)
        return (area.width + gap_x) // columns - gap_x, (area.height + gap_y) // rows - gap_y

    def drawn_height(columns: int) -> float:
        across, down = cell(columns)
        return min(across / aspect, down - kit.px(ROW * tally_rows(kit, across, names)))

    columns = max(range(1, count + 1), key=drawn_height)
    across, down = cell(columns)
    first = Rect(area.left, area.top, area.left + across, area.top + down)
    return [
        first.moved(n % columns * (across + gap_x), n // columns * (down + gap_y))
        for n in range(count)
    ]


class _Board:
    """The table and the index of the run that the caption speaks of, and in the end of the best."""

    def __init__(
        self, kit: DrawingKit, body: Rect, runs: Sequence[ScoredRun], class_styles: Ints
    ) -> None:
        self._kit, self._runs, below = kit, runs, kit.px(INDEX_HEIGHT)
        wide, share = kit.shape == "wide", 0.56 if len(runs) == 1 else 0.44
        across, down = (share + 0.05, 1) if wide else (1, share)
        room = round(across * body.width), round(down * body.height) - below
        self._tables = [ScoreTable(kit, room, run, class_styles) for run in runs]
        width = max(kit.px(INDEX_WIDTH), *(table.size[0] for table in self._tables))
        height = max(table.size[1] for table in self._tables) + below
        left = body.right - width if wide else (body.left + body.right - width) // 2
        top = (body.top + body.bottom - height) // 2 if wide else body.bottom - height
        self.rect = Rect(left, top, left + width, top + height)
        self._items = lru_cache(2)(lambda *state: list(self._draw(*state)))

    def __call__(self, frame: Frame) -> list[Item]:
        moment = frame.moments[0]
        return self._items(moment.k, round(8 * moment.reached) / 8)

    def _draw(self, stage: int, reached: float) -> Iterator[Item]:
        kit, rect, scores = self._kit, self.rect, [run.score for run in self._runs]
        run = max(stage - FATES, 0) if stage < FATES + len(scores) else best_of(scores)[0]
        table = self._tables[run]
        left = (rect.left + rect.right - table.size[0]) // 2
        if stage >= TABLE:
            yield from table.counts(left, rect.top, min(reached - TABLE + 1, 1), stage >= FATES)
        yield from table.heads(left, rect.top, rect.width)
        if stage >= INDEX:
            top = rect.top + table.size[1] + kit.px(20)
            plate = rect._replace(top=top, bottom=top + kit.px(INDEX_HEIGHT - 22))
            yield from self._index(plate, written(scores)[run], min(reached - INDEX + 1, 1))

    def _index(self, plate: Rect, index: str, opacity: float) -> Iterator[Item]:
        kit, pad = self._kit, self._kit.px(20)
        ground = kit.faded(kit.theme.lit, opacity)
        ink, y = kit.faded(kit.theme.ink, opacity, ground), plate.bottom - kit.px(21)
        number = kit.text(plate.right - pad, y, index, kit.font(44, bold=True), ink, align=RIGHT)
        name, room = self._runs[0].words("score_index"), number.rect.left - plate.left - 2 * pad
        yield kit.box(plate, Ink(ground), kit.px(12))
        yield kit.wording(plate.left + pad, y, name, kit.font(34), ink, room)
        yield number

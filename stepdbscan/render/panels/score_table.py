"""The table of known classes against clusters, with each one's mark."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from stepdbscan.analysis.score import REST, Score
from stepdbscan.data.arrays import Ints
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.render.items import CENTRE, SMALLEST_TEXT, DrawingKit, Item, Marks
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.theme import mix
from stepdbscan.render.wrapping import PITCH, wrapped
from stepdbscan.story.score import class_name
from stepdbscan.story.wording import Words

HEAD, ROW, ROOMY_ROW, MARK, PAD = 128, 44, 72, 40, 13
"""In design pixels: the head's height, a row's least and greatest, a mark's width, and a gap."""
WIDEST_NAME, WIDEST_HEAD, ROOMY_CELL = 520, 150, 84
MOST_ROWS, MOST_COLUMNS = 13, 14
LINE, MOST_LINES = 36, 4
"""The height of each line of a long name, and how many it may have."""
SLIVER = 0.05
"""A smaller share of a class is not outlined as one of its pieces."""
LARGE = 1.25
"""A small table is drawn this much larger."""


@dataclass(frozen=True)
class ScoredRun:
    """A run's score, with the name, the words and the styles by which its clusters are known."""

    name: str
    score: Score
    words: Words
    styles: Ints


class ScoreTable:
    """As much of one run's table as fits in `room`. `size` is what it takes of that."""

    def __init__(self, kit: DrawingKit, room: Size, run: ScoredRun, class_styles: Ints) -> None:
        self._kit, self._run, self._class_styles = kit, run, class_styles
        self._scale = LARGE if _is_small(kit, room, run.score) else 1
        self._font = kit.font(SMALLEST_TEXT * self._scale)
        self._glyphs = marks.Glyphs(self._px(12), kit.theme, kit.unit)
        few = len(np.unique(run.score.labels)) <= 4
        self._name_room = min(self._px(WIDEST_NAME), (0.5 if few else 0.36) * room[0])
        body = room[1] - self._px(HEAD)
        self._widths: list[int] = []
        share = body // (len(run.score.names) + 1)
        self._most_lines = int(np.clip(share // self._px(LINE), 2, MOST_LINES))
        self._fit(room[0], body // self._px(ROW))
        if (lines := max(map(len, self._names))) > 1:
            self._fit(room[0], body // self._px(lines * LINE))
        rows, columns = self._table.counts.shape
        self._row = min(body // rows, self._px(max(ROOMY_ROW, lines * LINE + PAD)))
        spare = (room[0] - self._stub - sum(self._widths)) // columns
        self._widths = [max(w, min(w + spare, self._px(ROOMY_CELL))) for w in self._widths]
        self.size = self._stub + sum(self._widths), self._px(HEAD) + rows * self._row

    def _px(self, length: float) -> int:
        return self._kit.px(length * self._scale)

    def _fit(self, width: int, rows: int) -> None:
        """Leave out columns until the rest fit."""
        kit, font = self._kit, self._font._replace(bold=True)
        for columns in range(MOST_COLUMNS, 2, -1):
            table = self._table = self._run.score.excerpt(min(rows, MOST_ROWS), columns)
            self._names = [self._lines(self._row_name(row)) for row in table.rows]
            longest = max(kit.fonts.width(line, self._font) for line in chain(*self._names))
            self._stub = round(min(longest, self._name_room)) + self._px(MARK + PAD)
            self._widths = [
                round(max(min(head, self._px(WIDEST_HEAD)), count, self._px(MARK))) + self._px(PAD)
                for column, most in zip(table.columns, table.counts.max(axis=0), strict=True)
                for head in [kit.fonts.width(self._column_name(column), self._font)]
                for count in [kit.fonts.width(f"{most:,}", font)]
            ]
            if self._stub + sum(self._widths) <= width:
                return

    def _row_name(self, row: int) -> str:
        words = self._run.words
        if row >= 0:
            return class_name(words, self._run.score.names[row], quoted=False)
        return words("score_rest" if row == REST else "score_none", n=self._table.more_classes)

    def _column_name(self, column: int) -> str:
        words = self._run.words
        if column >= 0:
            return words.cluster(column)
        key = "score_rest_columns" if column == REST else "score_noise"
        return words(key, n=self._table.more_clusters)

    def _lines(self, name: str) -> list[str]:
        """A name that is too long loses its middle, since such names often begin alike."""
        kit, font = self._kit, self._font
        lines = wrapped(kit, name, font, self._name_room)
        fits = all(kit.fonts.width(line, font) <= self._name_room for line in lines)
        if fits and len(lines) <= self._most_lines:
            return lines
        end = name[-60:]
        while kit.fonts.width(f"…{end}", font) > self._name_room and end:
            end = end[1:]
        return [*lines[: min(len(lines) - 1, self._most_lines - 1) or 1], f"…{end}"]

    def _mark(self, x: float, y: float, label: int, styles: Ints) -> Iterator[Item]:
        if label != REST:
            code = marks.code(marks.CROSS if label < 0 else marks.SOLID, int(styles[label]))
            yield Marks(self._glyphs.of(int(code)), np.array([[x, y]]))

    def _cells(self, left: int, top: int, height: int) -> list[Rect]:
        edges = (left + self._stub + np.cumsum([0, *self._widths])).tolist()
        return [Rect(a, top, b, top + height) for a, b in pairwise(edges)]

    def heads(self, left: int, top: int, room: int) -> Iterator[Item]:
        """The names and marks of the rows and columns, which are also the key to the plots.

        The run's name stands over them, and may be as wide as `room`.
        """
        kit, font, theme, table = self._kit, self._font, self._kit.theme, self._table
        right, line = left + self.size[0], top + self._px(HEAD)
        bold = kit.font(32, bold=True)
        beside = kit.fonts.width(self._run.name, bold) <= sum(self._widths)
        start = left + (self._stub + sum(self._widths) / 2 if beside else self.size[0] / 2)
        yield kit.text(start, top + kit.px(30), self._run.name, bold, theme.ink, room, CENTRE)
        yield kit.box(Rect(left, line - self._px(2), right, line), Ink(theme.muted))
        for column, cell in zip(table.columns, self._cells(left, top, 0), strict=True):
            x, name = (cell.left + cell.right) / 2, self._column_name(column)
            yield from self._mark(x, line - self._px(64), column, self._run.styles)
            yield kit.text(x, line - self._px(14), name, font, theme.ink, cell.width, CENTRE)
        for place, (row, lines) in enumerate(zip(table.rows, self._names, strict=True)):
            middle, bottom = line + (place + 0.5) * self._row, line + (place + 1) * self._row
            yield kit.box(Rect(left, bottom - self._px(1), right, bottom), Ink(theme.rule))
            yield from self._mark(left + self._px(16), middle, row, self._class_styles)
            for n, text in enumerate(lines):
                y = middle + (0.36 + (PITCH - 0.1) * (n - (len(lines) - 1) / 2)) * font.size
                yield kit.text(left + self._px(MARK), y, text, font, theme.ink, self._name_room)

    def counts(self, left: int, top: int, opacity: float, lit: bool) -> Iterator[Item]:
        """A cell is shaded by its share of its class. If `lit`, the faults are outlined."""
        kit, theme, table, gap = self._kit, self._kit.theme, self._table, self._px(3)
        for place, (row, counts) in enumerate(zip(table.rows, table.counts.tolist(), strict=True)):
            cells = self._cells(left, top + self._px(HEAD) + place * self._row, self._row)
            for column, count, cell in zip(table.columns, counts, cells, strict=True):
                share = count / sum(counts) * (REST not in (row, column))
                hue = marks.hue(int(self._run.styles[max(column, -1)]), theme)
                ground = mix(theme.paper, hue, 0.42 * share * round(8 * opacity) / 8)
                edge = theme.ink if lit and self._is_fault(row, column, share) else None
                plate = Rect.around(*cell, pad=-gap)
                yield kit.box(plate, Ink(ground, edge, 3 * kit.unit * bool(edge)), self._px(8))
                font = self._font._replace(bold=share > 0.5)
                ink = kit.faded(theme.ink if count else theme.faint, opacity, ground)
                x, y = (cell.left + cell.right) / 2, cell.top + cell.height / 2 + 0.36 * font.size
                yield kit.text(x, y, f"{count:,}" if count else "·", font, ink, cell.width, CENTRE)

    def _is_fault(self, row: int, column: int, share: float) -> bool:
        score = self._run.score
        if column < 0:
            return column == -1 and row in score.lost
        return row in score.joined.get(column, ()) or (share > SLIVER and row in score.split)


def _is_small(kit: DrawingKit, room: Size, score: Score) -> bool:
    few = max(len(score.names), len(np.unique(score.labels))) <= 4
    return few and max(map(len, score.names)) <= 12 and min(room) >= kit.px(640)

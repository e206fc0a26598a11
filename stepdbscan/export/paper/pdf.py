"""A4 pages, drawn with the same kit as the films, so that no TeX is needed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from stepdbscan.export.paper.blocks import Block, Heading, Plot, Table, Tasks
from stepdbscan.export.paper.plots import PLOT, figure_of, paper_kit, plot_items
from stepdbscan.export.pdf import pdf_of
from stepdbscan.render.fonts import Font, printable
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.wrapping import wrapped
from stepdbscan.settings.options import Options

PAGE, TEXT = (1680, 2376), Rect(140, 130, 1540, 2236)
BODY, CELL, LEADING, PAD = Font(30), Font(27), 1.45, 13


def write(blocks: Sequence[Block], options: Options, path: Path) -> None:
    kit = paper_kit(options)
    for text in (text for block in blocks for text in _texts(block)):
        kit.fonts.properties(printable(text), BODY)
    figures = (figure_of(kit, items, PAGE) for items in Pages(kit).of(blocks))
    title = next(_texts(blocks[0]))
    path.write_bytes(pdf_of(figures, title, kit.fonts.has_postscript).getbuffer())


def _texts(block: Block) -> Iterator[str]:
    """A block's strings. They decide the fonts, which must be known before any page is made."""
    if isinstance(block, Table):
        yield from (cell for row in (block.header, *block.rows) for cell in row)
    elif isinstance(block, Tasks):
        yield from block.items
    elif not isinstance(block, Plot):
        yield block if isinstance(block, str) else block.text


class Pages:
    """Lays out a document's blocks from top to bottom, and starts a page when one is full."""

    def __init__(self, kit: DrawingKit) -> None:
        self._kit, self._y = kit, float(TEXT.top)
        self._pages: list[list[Item]] = []

    def of(self, blocks: Sequence[Block]) -> Iterator[list[Item]]:
        for block, after in zip(blocks, [*blocks[1:], ""], strict=True):
            self._add(block, after)
            while len(self._pages) > 1:
                yield self._pages.pop(0)
        yield from self._pages

    def _add(self, block: Block, after: Block) -> None:
        if isinstance(block, Heading):
            # A heading needs room for the start of the next block too, so it never ends a page.
            self._room(
                np.inf if block.new_page else 90 + (PLOT[1] if isinstance(after, Plot) else 260)
            )
            self._y += 0 if block.new_page else 14
            self._paragraph(block.text, Font(50 if block.new_page else 36, bold=True))
        elif isinstance(block, Tasks):
            for number, item in enumerate(block.items, 1):
                self._paragraph(item, BODY, f"{number}.")
        elif isinstance(block, Table):
            self._table(block)
        elif isinstance(block, Plot):
            self._room(PLOT[1])
            area = Rect(TEXT.left, round(self._y), TEXT.right, round(self._y) + PLOT[1])
            self._pages[-1] += plot_items(self._kit, block, area)
            self._y += PLOT[1] + 30
        else:
            self._paragraph(block, BODY)

    def _room(self, height: float) -> bool:
        """Start a new page unless `height` fits on this one, and say whether it did."""
        if self._pages and self._y + height <= TEXT.bottom:
            return False
        kit, theme = self._kit, self._kit.theme
        self._pages.append(
            [kit.text(TEXT.left, PAGE[1] - 70, theme.footer, CELL, theme.muted, TEXT.width)]
        )
        self._y = TEXT.top
        return True

    def _write(self, x: float, line: int, text: str, font: Font, room: float = 1e9) -> None:
        y = self._y + (line * LEADING + 1.08) * font.size
        self._pages[-1].append(self._kit.text(x, y, text, font, self._kit.theme.ink, room))

    def _paragraph(self, text: str, font: Font, number: str = "") -> None:
        left = TEXT.left + 56 * bool(number)
        rows = wrapped(self._kit, text, font, TEXT.right - left)
        self._room(height := len(rows) * LEADING * font.size)
        self._write(TEXT.left, 0, number, font)
        for line, row in enumerate(rows):
            self._write(left, line, row, font, TEXT.right - left)
        self._y += height + 18

    def _table(self, table: Table) -> None:
        widths = self._widths(table)
        self._room(min(len(table.rows) + 1, 6) * LEADING * CELL.size)
        every = set(range(len(widths)))
        self._row(table.header, widths, every, heavy=True)
        for i, row in enumerate(table.rows):
            lines = max(
                len(wrapped(self._kit, c, CELL, w - PAD)) for c, w in zip(row, widths, strict=True)
            )
            if self._room(lines * LEADING * CELL.size):
                self._row(table.header, widths, every, heavy=True)
            self._row(row, widths, {j for j in every if (i, j) in table.stressed})
        self._y += 30

    def _widths(self, table: Table) -> list[float]:
        """The columns' widths. If they do not all fit, the widest are narrowed and wrap."""
        bold, width = CELL._replace(bold=True), self._kit.fonts.width
        columns = zip(table.header, *table.rows, strict=True)
        needs = np.array(
            [max(width(printable(c), bold) for c in column) + 2 * PAD for column in columns]
        )
        caps = np.arange(TEXT.width, 0, -1)
        cap = caps[np.argmax(np.minimum(needs, caps[:, None]).sum(axis=1) <= TEXT.width)]
        return [float(each) for each in np.minimum(needs, cap)]

    def _row(
        self, cells: Sequence[str], widths: list[float], bold: set[int], heavy: bool = False
    ) -> None:
        kit, x, lines = self._kit, float(TEXT.left), 1
        for j, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            font = CELL._replace(bold=j in bold)
            for line, text in enumerate(rows := wrapped(kit, cell, font, width - PAD)):
                self._write(x + PAD / 2, line, text, font, width - PAD / 2)
            x, lines = x + width, max(lines, len(rows))
        self._y += lines * LEADING * CELL.size
        rule = Rect(TEXT.left, round(self._y), round(x), round(self._y) + 1 + heavy)
        self._pages[-1].append(kit.box(rule, Ink(kit.theme.ink if heavy else kit.theme.rule)))

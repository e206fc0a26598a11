"""An overview with numbered close-ups beside it, for a still of what is too small to pick out.

A frame of this picture has one moment for the overview, and then one for each close-up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stepdbscan.render.arrangements import Heading, framed
from stepdbscan.render.canvas import Picture, of_run
from stepdbscan.render.geometry import Rect, Size
from stepdbscan.render.items import DrawingKit, Item, shape_of
from stepdbscan.render.layout import GUTTER, Layout
from stepdbscan.render.panels.badges import HEIGHT, text_plate
from stepdbscan.render.panels.boxes import numbered_boxes
from stepdbscan.render.panels.key import KeyEntry, KeyRow
from stepdbscan.render.panels.plot import Plot, Subject
from stepdbscan.render.plot_content import PlotContent
from stepdbscan.space.plane import Window

ROW, GAP = 44, 16
"""The height of a row of text over a close-up, and the space under one, in design pixels."""


@dataclass(frozen=True)
class CloseUp:
    """A part of the plane to enlarge, with a short title and the clusters to name under that."""

    window: Window
    title: str
    key: Sequence[KeyEntry] = ()


def room_for_close_ups(size: Size) -> int:
    """How many can be read in a picture of this size. A caption counts whatever is left out."""
    return {"wide": 4, "square": 3, "tall": 2}[shape_of(size)]


def with_close_ups(
    kit: DrawingKit,
    heading: Heading,
    subject: Subject,
    content: PlotContent,
    close_ups: Sequence[CloseUp],
) -> Picture:
    """The whole plot, on which a numbered box shows where each of the close-ups lies."""
    area, cells = _share_out(kit, Layout.of(kit).body, len(close_ups))
    overview = Plot(kit, area, subject, content)
    top = kit.px(ROW * (1 + any(each.key for each in close_ups)) + 4)
    plots = [
        Plot(kit, cell._replace(top=cell.top + top), subject.within(each.window), content)
        for cell, each in zip(cells, close_ups, strict=True)
    ]
    labels = list(numbered_boxes(kit, overview.viewport, [plot.viewport for plot in plots]))
    for number, (cell, each) in enumerate(zip(cells, close_ups, strict=True), 1):
        labels += _title(kit, cell, number, each)
    plots.insert(0, overview)
    panels = [panel for position, plot in enumerate(plots) for panel in of_run(position, plot)]
    return framed(kit, heading, [*panels, lambda _: labels], plots, [area, *cells])


def _share_out(kit: DrawingKit, body: Rect, count: int) -> tuple[Rect, list[Rect]]:
    """The overview's rectangle, and each close-up's: beside it if the picture is wide, or under."""
    gutter = kit.px(GUTTER)
    if kit.shape == "wide":
        columns = 1 if count <= 2 else 2
        rest = body._replace(left=body.right - round(body.width * (0.4, 0.53)[columns - 1]))
        return body._replace(right=rest.left - gutter), _grid(kit, rest, count, columns)
    columns = count if kit.shape == "square" else 1
    share = 0.58 if count > columns else 0.42
    rest = body._replace(top=body.bottom - round(body.height * share))
    return body._replace(bottom=rest.top - kit.px(GAP)), _grid(kit, rest, count, columns)


def _grid(kit: DrawingKit, rect: Rect, count: int, columns: int) -> list[Rect]:
    """Equal cells, row by row. One that is alone in the last row takes the whole of it."""
    across, down, rows = kit.px(GUTTER * 2 / 3), kit.px(GAP), -(-count // columns)
    width, height = (rect.width + across) // columns, (rect.height + down) // rows
    first = Rect(rect.left, rect.top, rect.left + width - across, rect.top + height - down)
    *cells, last = (first.moved(i % columns * width, i // columns * height) for i in range(count))
    return [*cells, last._replace(right=first.right + (columns - 1) * width)]


def _title(kit: DrawingKit, cell: Rect, number: int, close_up: CloseUp) -> Iterator[Item]:
    badge = Rect(cell.left, cell.top, cell.left + kit.px(HEIGHT), cell.top + kit.px(HEIGHT))
    yield from text_plate(kit, badge, str(number))
    x, font = badge.right + kit.px(12), kit.font(bold=True)
    baseline = (badge.top + badge.bottom) / 2 + 0.38 * font.size
    yield kit.text(x, baseline, close_up.title, font, kit.theme.ink, cell.right - x)
    row = cell._replace(top=cell.top + kit.px(ROW), bottom=cell.top + kit.px(2 * ROW))
    yield from KeyRow(kit, row).items(close_up.key, len(close_up.key))

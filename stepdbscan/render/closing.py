"""The closing picture of a run: the code has left, and the result has taken its room.

A frame's `spread` says how far that has come. First all but the points' marks fades, then the marks
glide to their new places, and then the closing picture fades in round them. The same
move, played backwards, makes way for a main chart.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Marks, Panel, RunPanel
from stepdbscan.render.layout import GUTTER, Layout
from stepdbscan.render.panels.cluster_list import ClusterList
from stepdbscan.render.panels.legend import PITCH, Legend
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.panels.side import PanelSource, SidePanel
from stepdbscan.render.raster_target import Ink
from stepdbscan.story.frames import Frame, Moment
from stepdbscan.story.motion import progress
from stepdbscan.story.shots import ease

FADING = 0.25
"""The share of the move that each of its two fades takes."""
LIST_WIDTH, LIST_HEIGHT = 0.36, 0.22
"""The greatest shares of the body that the list of clusters takes, beside the plot or under it."""
CHART_WIDTH, CHART_HEIGHT = 0.44, 0.36
"""The shares of the body that a chart takes, beside the plot or under it."""
ENTRY = 300
"""The least width of a column of the legend, in design pixels."""
MOST_GLIDING = 20_000
"""Larger data is thinned to about this many marks while they glide."""


class Arranged(NamedTuple):
    """A plot, and the panels that go with it."""

    plot: Plot
    sides: Sequence[RunPanel]

    def items(self, moment: Moment) -> list[Item]:
        return [*self.plot(moment), *(item for side in self.sides for item in side(moment))]


def share_out_result(
    kit: DrawingKit, sides: Sequence[SidePanel], run: PanelSource
) -> tuple[Rect, list[RunPanel]]:
    """The plot's rectangle in the closing picture, and the panels beside it or under it.

    Those are the list of clusters, the legend, and then the family's charts and other panels.
    """
    body, gutter, wide = Layout.of(kit).body, kit.px(GUTTER), kit.shape == "wide"
    clusters, kept = ClusterList(kit, run), [it for it in sides if it.role in (None, "chart")]
    has_chart, entries = any(it.role == "chart" for it in kept), 0
    if any(side.role == "legend" for side in sides):
        entries = sum(map(len, run.legend(Moment(len(run.history.events), final=True))))
    width = body.width
    if wide and has_chart:
        width = round(CHART_WIDTH * body.width)
    elif wide:
        needed = clusters.width(body.height - kit.px(PITCH * entries + GUTTER))
        least = max((side.width for side in kept), default=ENTRY)
        width = max(min(needed, round(LIST_WIDTH * body.width)), kit.px(least))
    columns = max(width // kit.px(ENTRY), 1)
    legend = kit.px(PITCH * math.ceil(entries / columns) + GUTTER / 2)
    heights = [
        round(CHART_HEIGHT * body.height) if side.role else kit.px(side.height) for side in kept
    ]
    room = body.height - legend - sum(heights)
    # A list that has the column to itself runs down it before it starts another.
    across, most = (0, 1) if wide and not has_chart else (width, LIST_HEIGHT)
    listed = min(clusters.height(across), room, round(most * body.height))
    listed *= room >= kit.px(2.2 * PITCH)
    spare = body.height - listed - legend - sum(heights)
    if wide and has_chart:
        heights[[side.role for side in kept].index("chart")] += spare
    column = body._replace(left=body.right - width, top=body.top + (0 if wide else spare))
    edges = np.cumsum([column.top, listed, legend, *heights]).tolist()
    first, second, *rest = (
        column._replace(top=top, bottom=bottom) for top, bottom in pairwise(edges)
    )
    panels = [side.build(kit, rect, run) for side, rect in zip(kept, rest, strict=True)]
    if listed:
        panels.append(clusters.panel(first))
    if entries:
        panels.append(Legend(kit, second.moved(0, kit.px(GUTTER / 3)), run, columns=columns))
    if wide:
        return body._replace(right=column.left - gutter), panels
    return body._replace(bottom=column.top - gutter // 2), panels


def spreading(
    kit: DrawingKit,
    working: Arranged,
    in_place: Callable[[], Arranged],
    closing: Callable[[], Arranged],
) -> Panel:
    """The panel that draws a run as it works, as it ends `in_place`, or as it spreads."""
    body = Rect.around(*Layout.of(kit).body, kit.px(6))

    def items(frame: Frame) -> Iterator[Item]:
        moment, spread = frame.moments[0], frame.spread
        if spread is None and moment.final and not moment.lines:
            yield from in_place().items(moment)
        elif not spread or spread >= 1:
            yield from (closing() if spread else working).items(moment)
        else:
            if (veil := min(spread, 1 - spread) / FADING) < 1:
                yield from (working if spread < 0.5 else closing()).items(moment)
                yield kit.box(body, Ink(kit.theme.paper, alpha=veil))
            way = ease(progress(spread, FADING, 1 - FADING))
            yield from _gliding(working.plot, closing().plot, moment, way)

    return items


def _gliding(old: Plot, new: Plot, moment: Moment, way: float) -> Iterator[Item]:
    """The points' marks, `way` of the way from one plot to the other."""
    kit, present = old.kit, old.subject.points.present
    rows = present[:: len(present) // MOST_GLIDING + 1]
    codes = old.content.snapshot(moment.k, moment.final).marks[rows]
    start, end = old.viewport_of(moment), new.viewport_of(moment)
    places = (1 - way) * start.places[rows] + way * end.places[rows]
    # Under a camera, the points that neither plot has in view must stay out of sight.
    window = Rect(
        *(round((1 - way) * a + way * b) for a, b in zip(start.rect, end.rect, strict=True))
    )
    radius = (1 - way) * old.view(moment.camera).radius + way * new.view(moment.camera).radius
    noise = old.content.noise_among(present)
    glyphs = marks.Glyphs(radius, kit.theme, kit.unit, len(present), noise)
    # Noise goes under the clusters.
    found = np.unique(codes[codes > 0])
    for code in found[np.argsort(marks.kind_of(found) != marks.CROSS, kind="stable")].tolist():
        yield Marks(glyphs.of(code), places[codes == code], window)

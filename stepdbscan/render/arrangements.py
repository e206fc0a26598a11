"""The usual arrangements of panels: one run, and runs side by side."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from stepdbscan.render.canvas import Picture, of_run
from stepdbscan.render.chart import ChartPanel
from stepdbscan.render.checked import checked
from stepdbscan.render.closing import Arranged, share_out_result, spreading
from stepdbscan.render.geometry import Rect
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import DrawingKit, Item, Panel, RunPanel
from stepdbscan.render.layout import (
    Layout,
    Room,
    cells,
    for_plot_alone,
    halves,
    share_out,
    side_room,
)
from stepdbscan.render.panels.cluster_list import ClusterList
from stepdbscan.render.panels.heading import caption, header
from stepdbscan.render.panels.key import ClusterKey
from stepdbscan.render.panels.plot import Plot, Subject
from stepdbscan.render.panels.pseudocode import pseudocode, rows_of
from stepdbscan.render.panels.side import MainChart, PanelSource, SidePanel, main_chart
from stepdbscan.render.panels.tally import run_tally
from stepdbscan.render.panels.timeline import timeline
from stepdbscan.render.plot_content import PlotContent, RunContent
from stepdbscan.story.frames import Moment

TIGHT_ROW, TIGHT = 35, {"chart": 340, "queue": 126}
"""In a tall picture, the heights of a row of pseudocode and of other panels, in design pixels."""

Heading = tuple[str, str]
"""The title, and the parameters."""
Side = Callable[[DrawingKit, Rect, Plot], Sequence[RunPanel]]
"""Makes the panels that go in the rectangle beside a plot."""


def framed(
    kit: DrawingKit,
    heading: Heading,
    panels: Sequence[Panel],
    plots: Sequence[Plot],
    regions: Sequence[Rect],
) -> Picture:
    """A picture of these panels, with the heading and the caption added."""
    frame = header(kit, *heading), caption(kit)
    return Picture([*panels, *frame], plots, heading, regions)


def _timeline(kit: DrawingKit, rect: Rect, run: RunContent) -> RunPanel:
    return timeline(kit, rect, len(run.history.events), run.timeline.milestones, run.style_at)


def _room(kit: DrawingKit, side: SidePanel, run: PanelSource) -> Room:
    """In a tall picture the panels take height from the plot, so those that can are packed."""
    height = side.height
    if kit.shape == "tall" and side.make is pseudocode:
        height = min(height, TIGHT_ROW * len(rows_of(run)))
    elif kit.shape == "tall" and side.role in TIGHT:
        height = min(height, TIGHT[side.role])
    return Room(height, side.width)


def one_run(
    kit: DrawingKit,
    heading: Heading,
    subject: Subject,
    illustrator: Illustrator[Any, Any],
    lecture: bool,
) -> Picture:
    """A run's plot with its side panels and timeline or, unless `lecture`, with only a key."""
    run = RunContent(illustrator)
    layout, sides = Layout.of(kit), illustrator.side_panels() if lecture else []
    if main := main_chart(sides):
        return _with_main_chart(kit, heading, subject, run, main)
    area, rects = share_out(kit, layout.body, [_room(kit, side, illustrator) for side in sides])
    plot = Plot(kit, area, subject, run)
    panels = [side.build(kit, rect, illustrator) for side, rect in zip(sides, rects, strict=True)]
    bar = (
        _timeline(kit, layout.timeline, run)
        if lecture
        else ClusterKey(kit, layout.timeline, illustrator, "cluster_name")
    )
    regions = [plot.area, *sorted(rects, key=lambda rect: rect.height)]
    chart = next((each for each in panels if isinstance(each, ChartPanel)), None)
    working, roles = Arranged(plot, list(map(checked, panels))), [side.role for side in sides]
    if "code" not in roles:
        drawn = of_run(0, plot, *working.sides, bar)
        return replace(framed(kit, heading, drawn, [plot], regions), chart=chart)

    @cache
    def in_place() -> Arranged:
        kept = (
            it
            for it, role in zip(working.sides, roles, strict=True)
            if role not in ("code", "queue")
        )
        clusters = ClusterList(kit, illustrator).panel(rects[roles.index("code")])
        return Arranged(plot, [clusters, *kept])

    @cache
    def closing() -> Arranged:
        wider, beside = share_out_result(kit, sides, illustrator)
        return Arranged(Plot(kit, wider, subject, run), list(map(checked, beside)))

    drawn = [spreading(kit, working, in_place, closing), *of_run(0, bar)]
    picture = framed(kit, heading, drawn, [plot], regions)
    return replace(picture, chart=chart, closing=lambda: closing().plot)


def _with_main_chart(
    kit: DrawingKit, heading: Heading, subject: Subject, run: RunContent, main: MainChart
) -> Picture:
    """A run's plot and its main chart. While the chart is empty, the plot can have all the room."""
    layout = Layout.of(kit)
    area, rect = halves(kit, layout.body, beside=main.place == "beside")
    plot, panel = Plot(kit, area, subject, run), main.build(kit, rect, run.illustrator)
    chart = panel if isinstance(panel, ChartPanel) else None

    def ties(moment: Moment) -> Iterable[Item]:
        return chart.with_plot(moment, plot.viewport_of(moment)) if chart else ()

    working = Arranged(plot, [checked(panel), ties])
    alone = cache(lambda: Arranged(Plot(kit, for_plot_alone(layout.body), subject, run), []))
    bar = of_run(0, _timeline(kit, layout.timeline, run))
    drawn = [spreading(kit, working, lambda: working, alone), *bar]
    picture = framed(kit, heading, drawn, [plot], [plot.area, rect])
    return replace(picture, chart=chart, closing=lambda: alone().plot)


def beside_plot(
    kit: DrawingKit, heading: Heading, subject: Subject, content: PlotContent, side: Side | None
) -> Picture:
    """A plot in the place that a run's has, with `side` filling the whole side column."""
    area, (rect,) = share_out(kit, Layout.of(kit).body, [side_room(kit)])
    plot = Plot(kit, area, subject, content)
    panels = of_run(0, plot, *(side(kit, rect, plot) if side else ()))
    return framed(kit, heading, panels, [plot], [plot.area, rect])


def side_by_side(
    kit: DrawingKit, heading: Heading, named: Sequence[tuple[str, Subject, Illustrator[Any, Any]]]
) -> Picture:
    """A plot for each run, under its name."""
    runs = [(name, subject, RunContent(illustrator)) for name, subject, illustrator in named]
    layout, panels = Layout.of(kit), []
    plots: list[Plot] = []
    metrics = [run.history.algorithm.settings.metric for _, _, run in runs]
    # The same margin in every plot gives them the same scale.
    margin = max(
        run.eps or 0 for (*_, run), m in zip(runs, metrics, strict=True) if m == metrics[0]
    )
    bars = cells(kit, layout.timeline, len(runs)) if len(runs) < 4 and kit.shape == "wide" else []
    for i, cell in enumerate(cells(kit, layout.body, len(runs))):
        name, subject, run = runs[i]
        line, area = run_tally(kit, cell, name, run.illustrator, [each[0] for each in runs])
        plots.append(
            Plot(kit, area, subject, run, margin if metrics[i] == metrics[0] else None, *plots[:1])
        )
        panels += of_run(i, plots[i], line, *(_timeline(kit, bar, run) for bar in bars[i : i + 1]))
    return framed(kit, heading, panels, plots, cells(kit, layout.body, len(runs)))

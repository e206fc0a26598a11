"""The usual arrangements of panels: one run, and runs side by side."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from stepdbscan.render.canvas import Panel, Picture, RunPanel, of_run
from stepdbscan.render.chart import ChartPanel
from stepdbscan.render.geometry import Rect
from stepdbscan.render.illustrator import Illustrator, Looks
from stepdbscan.render.items import Pen
from stepdbscan.render.layout import Layout, cells, share_out, side_room
from stepdbscan.render.panels.heading import caption, header
from stepdbscan.render.panels.key import ClusterKey
from stepdbscan.render.panels.plot import Plot, Subject
from stepdbscan.render.panels.tally import run_tally
from stepdbscan.render.panels.timeline import timeline

Heading = tuple[str, str]
"""The title, and the parameters."""
Side = Callable[[Pen, Rect, Plot], Sequence[RunPanel]]


def framed(
    pen: Pen,
    heading: Heading,
    panels: Sequence[Panel],
    plots: Sequence[Plot],
    regions: Sequence[Rect],
) -> Picture:
    frame = header(pen, *heading), caption(pen)
    return Picture([*panels, *frame], plots, heading, regions)


def one_run(
    pen: Pen, heading: Heading, subject: Subject, run: Illustrator, lecture: bool
) -> Picture:
    layout, sides = Layout.of(pen), run.side_panels() if lecture else []
    area, rects = share_out(pen, layout.body, [room for room, _ in sides])
    plot = Plot(pen, area, subject, run)
    panels = [make(pen, rect, run) for (_, make), rect in zip(sides, rects, strict=True)]
    if lecture:
        panels.append(timeline(pen, layout.timeline, run))
    else:
        panels.append(ClusterKey(pen, layout.timeline, run, "cluster_name"))
    regions = [plot.area, *sorted(rects, key=lambda rect: rect.height)]
    chart = next((each.chart for each in panels if isinstance(each, ChartPanel)), None)
    return replace(framed(pen, heading, of_run(0, plot, *panels), [plot], regions), chart=chart)


def beside_plot(
    pen: Pen, heading: Heading, subject: Subject, looks: Looks, side: Side | None
) -> Picture:
    """The plot stands where a run's does, with one panel in place of the run's three."""
    area, (rect,) = share_out(pen, Layout.of(pen).body, [side_room(pen)])
    plot = Plot(pen, area, subject, looks)
    panels = of_run(0, plot, *(side(pen, rect, plot) if side else ()))
    return framed(pen, heading, panels, [plot], [plot.area, rect])


def side_by_side(
    pen: Pen, heading: Heading, runs: Sequence[tuple[str, Subject, Illustrator]]
) -> Picture:
    layout, panels = Layout.of(pen), []
    plots: list[Plot] = []
    metrics = [run.history.algorithm.settings.metric for _, _, run in runs]
    # The same margin in every plot gives them the same scale.
    margin = max(
        run.eps or 0 for (*_, run), m in zip(runs, metrics, strict=True) if m == metrics[0]
    )
    bars = cells(pen, layout.timeline, len(runs)) if len(runs) < 4 and pen.shape == "wide" else []
    for i, cell in enumerate(cells(pen, layout.body, len(runs))):
        name, subject, run = runs[i]
        line, area = run_tally(pen, cell, name, run)
        plots.append(
            Plot(pen, area, subject, run, margin if metrics[i] == metrics[0] else None, *plots[:1])
        )
        panels += of_run(i, plots[i], line, *(timeline(pen, bar, run) for bar in bars[i : i + 1]))
    return framed(pen, heading, panels, plots, cells(pen, layout.body, len(runs)))

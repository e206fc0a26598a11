"""The three arrangements of panels: one run, runs side by side, and the eps sweep."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from stepdbscan.analysis.sweep import Sweep
from stepdbscan.render import marks
from stepdbscan.render.cloud import Snapshot
from stepdbscan.render.items import Item, Pen
from stepdbscan.render.layout import Layout, SideColumn, cells
from stepdbscan.render.panels.dots import NO_LINKS
from stepdbscan.render.panels.heading import caption, header
from stepdbscan.render.panels.k_distance import KDistance, level_eps, level_of
from stepdbscan.render.panels.key import ClusterKey
from stepdbscan.render.panels.legend import Legend
from stepdbscan.render.panels.plot import Plot, Subject
from stepdbscan.render.panels.pseudocode import pseudocode
from stepdbscan.render.panels.queue import Queue
from stepdbscan.render.panels.tally import run_tally, tally
from stepdbscan.render.panels.timeline import timeline
from stepdbscan.render.stage import Panel, Stage
from stepdbscan.render.territory import NOBODY
from stepdbscan.render.view import View
from stepdbscan.story.shots import Frame

SIDE_PANELS: tuple[Callable[[Pen, SideColumn, View], Panel], ...] = (pseudocode, Queue, Legend)
Heading = tuple[str, str]
"""The title, and the parameters."""


def _eps(view: View) -> float | None:
    return view.trace.space.eps if view.trace.algorithm.density_based else None


def _stage(pen: Pen, heading: Heading, panels: Sequence[Panel]) -> Stage:
    layout = Layout.of(pen)
    return Stage(pen, [*panels, header(pen, layout.header, *heading), caption(pen, layout.caption)])


def one_run(pen: Pen, heading: Heading, subject: Subject, view: View, lecture: bool) -> Stage:
    layout = Layout.of(pen)
    side = SideColumn.of(pen, layout.body)
    panels = Plot(pen, side.plot if lecture else layout.body, subject, _eps(view)).panels(view)
    if lecture:
        panels += [panel(pen, side, view) for panel in SIDE_PANELS]
        panels.append(timeline(pen, layout.timeline, view))
    else:
        panels.append(ClusterKey(pen, layout.timeline, view, "cluster_name"))
    return _stage(pen, heading, panels)


def side_by_side(pen: Pen, heading: Heading, runs: Sequence[tuple[str, Subject, View]]) -> Stage:
    layout, panels = Layout.of(pen), []
    metric = runs[0][2].trace.options.metric
    # The same margin in every plot gives them the same scale.
    radii = [_eps(view) or 0 for _, _, view in runs if view.trace.options.metric == metric]
    bars = cells(pen, layout.timeline, len(runs)) if len(runs) < 4 else []
    for i, cell in enumerate(cells(pen, layout.body, len(runs))):
        name, subject, view = runs[i]
        line, area = tally(pen, cell, lambda frame, name=name: name, run_tally(view))  # type: ignore[misc]
        margin = max(radii) if view.trace.options.metric == metric else None
        panels += [*Plot(pen, area, subject, _eps(view), margin).panels(view), line]
        panels += [timeline(pen, bar, view) for bar in bars[i : i + 1]]
    return _stage(pen, heading, panels)


def eps_sweep(pen: Pen, heading: Heading, subject: Subject, sweep: Sweep) -> Stage:
    chart, cell = cells(pen, Layout.of(pen).body, 2)
    words, present = subject.words, np.isin(np.arange(len(subject.points)), subject.points.present)

    def radius(frame: Frame) -> str:
        return words("eps", eps=level_eps(sweep, frame))

    def counts(frame: Frame) -> str:
        level = sweep.level(level_of(frame))
        return words(
            "compare_tally", n=level.clusters, noise=int((present & (level.labels < 0)).sum())
        )

    line, area = tally(pen, cell, radius, counts)
    plot = Plot(pen, area, subject, None)
    fixed = [*plot.frame, *plot.names(NO_LINKS).values()]

    @lru_cache(1)
    def snapshot(index: int) -> Snapshot:
        level = sweep.level(index)
        kinds = np.where(
            level.core, marks.CORE, np.where(level.labels >= 0, marks.BORDER, marks.NOISE)
        )
        codes = marks.code(kinds, np.maximum(level.labels, 0) % marks.STYLES) * present
        return Snapshot(codes, np.full(len(codes), NOBODY), NO_LINKS)

    def cloud(frame: Frame) -> list[Item]:
        plot.cloud.snapshot = snapshot(level_of(frame))
        return [plot.cloud, *fixed]

    return _stage(
        pen, heading, [cloud, line, KDistance(pen, chart._replace(top=area.top), sweep, words)]
    )

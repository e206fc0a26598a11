"""How OPTICS looks: its queue, and the reachability plot."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.families.optics.family import Optics, OpticsState
from stepdbscan.families.optics.ordering import EVENTS_A_POINT
from stepdbscan.render import marks
from stepdbscan.render.chart import Chart, ChartPanel, log_floor
from stepdbscan.render.geometry import Rect, polygons
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.panels.pseudocode import PSEUDOCODE
from stepdbscan.render.panels.queue import QUEUE
from stepdbscan.render.panels.side import SidePanel, Waiting
from stepdbscan.render.panels.timeline import Timeline
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import Snapshot
from stepdbscan.story.frames import Moment
from stepdbscan.story.shots import ease

MOST_BARS = 500
"""The most bars that the plot draws."""
BLOCK = 25
"""Bars are drawn and cached in blocks of this many, so a frame remakes only those that change."""


class OpticsIllustrator(Illustrator[Optics, OpticsState]):
    """Shows the priority queue while the points are being ordered, and the reachability plot."""

    def side_panels(self) -> list[SidePanel]:
        return [
            replace(PSEUDOCODE, height=260),
            QUEUE,
            SidePanel(ReachabilityPlot, height=385, role="chart"),
        ]

    def queue(self, k: int, final: bool) -> Waiting:
        state, ordering = self.state(k), k <= EVENTS_A_POINT * len(self.history.points.present)
        return Waiting("optics_queue" if ordering else None, state.reached, state.queue, [])

    def snapshot(self, k: int, final: bool) -> Snapshot:
        """The link by which a point was reached stays only if it lies within its cluster."""
        whole, labels = super().snapshot(k, final), self.state(k).labels
        crosses = labels[whole.links[:, 0]] != labels[whole.links[:, 1]]
        outside = crosses | (final & (labels[whole.links[:, 0]] < 0))
        return replace(whole, links=np.where(outside[:, None], -1, whole.links))

    def timeline(self) -> Timeline:
        events, last = self.history.events, len(self.history.events) - 1
        return Timeline(cluster_at=lambda k: getattr(events[min(k, last)], "cluster", None))


class ReachabilityPlot(ChartPanel):
    """A bar for each point in order. If points outnumber bars, each shows the tallest of a run."""

    def __init__(self, kit: DrawingKit, rect: Rect, run: OpticsIllustrator) -> None:
        optics = run.algorithm
        self._kit, self._run, self._eps = kit, run, optics.eps
        self._label = run.words("eps", eps=optics.shown_eps) if optics.eps else ""
        bars, self._count = optics.reachability[optics.ordering], len(optics.ordering)
        self._edges = np.linspace(0, len(bars), min(len(bars), MOST_BARS) + 1).astype(int)
        spans = zip(self._edges, self._edges[1:], strict=False)
        self._points = optics.ordering[[a + bars[a:b].argmax() for a, b in spans]]
        finite = np.append(bars[np.isfinite(bars)], 0)
        # A few far points must not flatten the valleys.
        top = 1.1 * min(finite.max(), 3 * np.quantile(finite, 0.9)) or 1
        area = rect._replace(top=rect.top + kit.px(16))
        if floor := log_floor(finite, top):
            top = 1.3 * finite.max()
        name = run.words.axis("optics_axis")
        self.chart = Chart.of_heights(kit, area, len(bars), top, floor, name, run)
        self._heights: Floats = np.minimum(optics.reachability[self._points], top)
        self._block = lru_cache(2 * MOST_BARS // BLOCK)(lambda *key: list(self._bars(*key)))

    def __call__(self, moment: Moment) -> Iterator[Item]:
        run, placed = self._run, moment.reached / EVENTS_A_POINT
        shares = ((placed - self._edges[:-1]) / np.diff(self._edges)).clip(0, 1)
        # A bar is whole once its own event has passed, though its point has two more.
        shares = np.where(moment.arrivals == (), shares > 0.3, shares)
        styles = run.styles[run.state(moment.counted).labels[self._points]]
        if placed > 0:
            yield from self.chart.frame
        for first in range(0, len(shares), BLOCK):
            block = slice(first, first + BLOCK)
            yield from self._block(
                first, tuple(shares[block].tolist()), tuple(styles[block].tolist())
            )
        if self._eps and placed > self._count:
            yield from self.chart.falling_level(self._eps, self._label, ease(self._fallen(moment)))

    def _fallen(self, moment: Moment) -> float:
        return min(moment.reached - EVENTS_A_POINT * self._count, 1)

    def _bars(
        self, first: int, shares: tuple[float, ...], styles: tuple[int, ...]
    ) -> Iterator[Item]:
        """One block of bars. Each drops in from above as its share goes from 0 to 1."""
        chart, theme, bars = self.chart, self._kit.theme, np.arange(first, first + len(shares))
        done = np.array(shares, dtype=np.float64)
        lift = np.outer(1 - done**2, (0, -chart.rect.height))
        gap = self._kit.px(2) * (self._count <= 80)
        low = (chart.to_pixels(self._edges[bars], 0) + lift).round() + np.array([gap, 0])
        high = (chart.to_pixels(self._edges[bars + 1], self._heights[bars]) + lift).round()
        across = np.column_stack([low[:, 0], high[:, 1]]), np.column_stack([high[:, 0], low[:, 1]])
        corners = np.stack([low, across[0], high, across[1]], axis=1)
        for style in sorted(set(styles)):
            if (chosen := (np.array(styles) == style) & (done > 0)).any():
                colour = theme.faint if style == marks.NEUTRAL else marks.hue(style, theme)
                yield Shape(polygons(corners[chosen]), Ink(colour), chart.rect)

"""Radii that fly from the plot to a chart, sort themselves, and are parted by a line."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.families.dbscan.facts.tune import Tuning
from stepdbscan.families.dbscan.films.k_distance_panel import curve, knee_mark
from stepdbscan.render.chart import Chart
from stepdbscan.render.geometry import Rect, segments
from stepdbscan.render.items import DrawingKit, Item, Shape
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Ink
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.frames import Moment

FLIGHT = 0.3
"""The share of a stage that each bar is under way."""


class Stages(NamedTuple):
    """The `k` at which each thing is done. After the knee, the line rises over `levels` more."""

    examples: list[tuple[int, int]]
    """For each, its radius is drawn, and then it has flown."""
    measured: int
    flown: int
    sorted: int
    traced: int
    knee: int
    levels: int


class Radii(NamedTuple):
    """The k-distances that become bars, with the eps line and the top of the chart."""

    pairs: Ints
    """Each point that has a bar, with the neighbour at its k-distance."""
    lengths: Floats
    examples: Ints
    """The positions of the first to fly."""
    eps: float
    top: float


class Bars:
    """The side panel of the k-distance explainer. Called with a moment, it yields what to draw."""

    def __init__(
        self, kit: DrawingKit, rect: Rect, plot: Plot, tuning: Tuning, radii: Radii, stages: Stages
    ) -> None:
        self._kit, self._plot, self._words = kit, plot, plot.subject.words
        self._tuning, self._radii, self._stages = tuning, radii, stages
        names = self._words("kdist_x"), self._words.axis("sweep_y", k=tuning.k)
        count, total = len(radii.lengths), len(tuning.distances)
        self._chart = Chart(kit, rect, 1.02 * total + 1, radii.top, names)
        # Unsorted, they stand as their points do, from left to right.
        self._slots = np.argsort(np.argsort(plot.viewport.places[radii.pairs[:, 0], 0]))
        self._ranks = np.argsort(np.argsort(radii.lengths, kind="stable"))
        self._xs = np.linspace(1, total, count)
        self._width = min(0.72 * self._chart.rect.width / count, 16 * kit.unit)

    def __call__(self, moment: Moment) -> Iterator[Item]:
        stages, chart, eps = self._stages, self._chart, self._radii.eps
        risen = max(moment.reached - stages.knee, 0) / stages.levels
        yield from chart.frame
        yield from self._bars(moment, risen)
        if traced := _done(moment, stages.traced):
            yield curve(chart, self._tuning, self._kit.theme.ink, traced)
        label: list[Item] = []
        if risen:
            text = self._words("eps", eps=eps if risen == 1 else float(f"{risen * eps:.2g}"))
            line, label = chart.level(risen * eps, text)
            yield line
        if shown := _done(moment, stages.knee):
            level = eps, self._words("eps", eps=eps)
            yield from knee_mark(self._kit, chart, self._tuning, self._words, level, shown, True)
        yield from label

    def _lines(self, moment: Moment) -> tuple[Floats, Floats, Floats]:
        """Each one's ends, how much of it is drawn, and how far it has flown."""
        stages, radii, chart, count = self._stages, self._radii, self._chart, len(self._slots)
        drawn = np.full(count, _done(moment, stages.measured), dtype=np.float64)
        flight = _staggered(_done(moment, stages.flown), self._slots / count)
        firsts = np.array([[_done(moment, stage) for stage in each] for each in stages.examples])
        drawn[radii.examples], flight[radii.examples] = _eased(firsts).T
        start, end = self._xs[self._slots], self._xs[self._ranks]
        xs = start + (end - start) * _staggered(
            _done(moment, stages.sorted), 1 - self._ranks / count
        )
        ends = chart.to_pixels(xs, 0), chart.to_pixels(xs, np.minimum(radii.lengths, chart.top))
        lines = self._plot.viewport_of(moment).lines(radii.pairs)
        lines += (np.stack(ends, axis=1) - lines) * flight[:, None, None]
        lines[:, 1] += (drawn[:, None] - 1) * (lines[:, 1] - lines[:, 0])
        return lines, drawn, flight

    def _bars(self, moment: Moment, risen: float) -> Iterator[Item]:
        kit, radii, (lines, drawn, flight) = self._kit, self._radii, self._lines(moment)
        under = (radii.lengths <= risen * radii.eps * (1 + TIE)) & (risen > 0)
        first = np.isin(np.arange(len(lines)), radii.examples) & (not risen)
        for chosen, ink in (
            (~first & (flight < 1), Ink(None, kit.theme.muted, 2.2 * kit.unit)),
            (~first & ~under & (flight == 1), Ink(None, kit.theme.faint, self._width)),
            (under, Ink(None, kit.theme.hues[0], self._width)),
            (first, Ink(None, kit.theme.accent, max(self._width, 7 * kit.unit))),
        ):
            for standing in False, True:
                if (part := chosen & (drawn > 0) & ((flight == 1) == standing)).any():
                    yield Shape(segments(lines[part]), ink, self._chart.rect if standing else None)


def _done(moment: Moment, stage: int) -> float:
    """How much of a stage has been played, from 0 to 1."""
    return min(max(moment.reached - stage + 1, 0), 1)


def _eased(shares: Floats) -> Floats:
    return shares * shares * (3 - 2 * shares)


def _staggered(share: float, turns: Floats) -> Floats:
    """Each bar's progress, when they set out one after another in the order of `turns`."""
    return _eased(np.clip((share * (1 + 1e-9) - turns * (1 - FLIGHT)) / FLIGHT, 0, 1))

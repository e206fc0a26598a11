"""As columns are added, all the points come to lie about as far from any one of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.state import SKIPPED
from stepdbscan.families.dbscan.explainers.explainer import Explainer
from stepdbscan.render import marks
from stepdbscan.render.arrangements import Heading
from stepdbscan.render.canvas import Picture, of_run
from stepdbscan.render.chart import Chart
from stepdbscan.render.geometry import Rect, polygon
from stepdbscan.render.items import CENTRE, DrawingKit, Item, Marks, RunPanel, Shape
from stepdbscan.render.panels.axes import outline
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Ink
from stepdbscan.render.snapshot import codes_of
from stepdbscan.space.true_distances import at_distances, directions
from stepdbscan.story.frames import Moment
from stepdbscan.story.motion import SLOW
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import ease

SAMPLE, FEWEST = 600, 8
"""The most points that are shown, and the fewest that show anything."""
MANY, ENOUGH = 200, 16
"""Data with fewer than ENOUGH columns gets random ones, up to MANY."""
LEVELS = 12
"""Distances are computed for so many numbers of columns, and interpolated between them."""
CENTRED, RINGED, CURVED = 1, 2, 3
"""The stages before the first column is added."""
FLAT, BENT = 0.75, 0.5
"""Where a curve starts, as a share of its top: the least if it is flat, and the most if bent."""
FADING = 0.2
"""The share of the first move in which the data's axes fade."""


class Level(NamedTuple):
    """What so many columns give. Each distance is a share of the greatest."""

    columns: int
    distances: Floats
    curve: Floats

    @property
    def nearest(self) -> float:
        return float(np.partition(self.distances, 1)[1])


class Dimensions(Explainer):
    """Explains why one eps fails in many dimensions, by adding columns to a sample of the data."""

    key = "dims"
    takes = "It stands at one point."
    has_places = False

    def prepare(self) -> str | None:
        rows, random = self.points.present, np.random.default_rng(self.run.options.seed)
        self.shown, shuffled = self.focus[:1], random.permutation(rows)
        first = np.argsort(~np.isin(shuffled, self.shown), kind="stable")
        self.rows = np.sort(shuffled[first][:SAMPLE])
        if self.run.options.metric == "precomputed":
            return self.text("no_coordinates")
        own, fewest = self.points.coords[self.rows], max(FEWEST, self.min_samples + 1)
        if SAMPLE < fewest <= len(rows):
            return self.text("sample_too_small", n=SAMPLE)
        if len(own) < fewest or not np.ptp(own, axis=0).any():
            return self.text("too_few", n=fewest)
        # Constant columns go last, or the first two might give no distance at all.
        own = own[:, np.argsort(np.ptp(own, axis=0) == 0, kind="stable")]
        own = (own - own.mean(axis=0)) / np.ptp(own, axis=0).max()
        self._own = own.shape[1]
        added = (MANY - self._own) * (self._own < ENOUGH)
        spread = np.sqrt(own.var(axis=0).mean())
        self.table = np.hstack([own, spread * random.standard_normal((len(own), added))])
        gaps = np.linalg.norm(self.xy[self.rows] - self.xy[self.rows].mean(axis=0), axis=1)
        self.centre = int(np.where(np.isin(self.rows, self.shown), -1, gaps).argmin())
        counts = np.geomspace(min(self._own, 2), self.table.shape[1], LEVELS).round().astype(int)
        self.levels = [self._level(columns) for columns in np.unique(counts).tolist()]
        self.script.has_eps = False
        self.run.settle_look()
        # The points move, so `_rings_panel` draws them.
        self.script.change(rows, SKIPPED)
        return None

    def _level(self, columns: int) -> Level:
        distances = cdist(self.table[:, :columns], self.table[:, :columns])
        k = max(self.min_samples - 1, 1)
        own, curve = distances[self.centre], np.sort(np.partition(distances, k, axis=1)[:, k])
        return Level(columns, own / own.max(), curve / (curve[-1] or 1))

    def parameters(self) -> dict[str, str]:
        return {"min_samples": self.run.parameters()["min_samples"]}

    def direct(self, builder: ShotBuilder) -> None:
        first, last = self.levels[0], self.levels[-1]
        middle, whole = len(self.levels) // 2, len(self.rows) == len(self.points.present)
        self._state_terms(builder)
        builder.say(self.text("opening" if whole else "sample", n=len(self.rows)))
        builder.play(4 * SLOW, k=CENTRED)
        builder.say(self.text("near", n=first.columns, share=_percent(first.nearest)))
        builder.play(2.5 * SLOW, k=RINGED)
        builder.say(
            self.text("curve" if first.curve.any() else "piled", share=_percent(first.curve[0]))
        )
        builder.play(3 * SLOW, k=CURVED)
        added = "random" if self._own <= 2 else "own" if self._own >= ENOUGH else "own_then_random"
        builder.say(self.text(added))
        builder.play(9 * SLOW, k=CURVED + middle)
        builder.say(self.text("closing" if last.nearest > first.nearest + 0.01 else "going"))
        builder.play(7 * SLOW, k=CURVED + len(self.levels) - 1)
        builder.say(self.text("far", n=last.columns, share=_percent(last.nearest)))
        start = last.curve[0]
        shape = "flat" if start >= FLAT else "bent" if start <= BENT else "start"
        builder.say(self.text(shape if last.curve.any() else "piled", share=_percent(start)))

    def _state_terms(self, builder: ShotBuilder) -> None:
        """Each way in which the distances shown are not those of the run."""
        if self.run.options.metric != "euclidean":
            builder.say(self.text("euclidean"))
        if self.points.weights is not None:
            builder.say(self.text("unweighted"))
        if self._own > 2:
            builder.say(self.text("two_columns", n=self._own))

    def _level_at(self, moment: Moment) -> Level:
        """Between two levels, the counter keeps to one and the picture moves on."""
        at = max(moment.reached - CURVED, 0)
        a, b = (self.levels[min(int(at) + more, len(self.levels) - 1)] for more in (0, 1))
        distances, curve = (x + (y - x) * (at % 1) for x, y in zip(a[1:], b[1:], strict=True))
        return Level((a, b)[round(at % 1)].columns, distances, curve)

    def picture(self, kit: DrawingKit, heading: Heading) -> Picture:
        usual = super().picture(kit, heading)
        if self.refusal:
            return usual
        # The plot is the first panel.
        rings = of_run(0, partial(self._rings_panel, usual.plots[0]))
        return replace(usual, panels=[*rings, *usual.panels[1:]])

    def _rings_panel(self, plot: Plot, moment: Moment) -> Iterator[Item]:
        """The plot's axes, grid and names belong to the points' old places, so they leave."""
        kit, rect, at = plot.kit, plot.viewport.rect, moment.reached
        if at < FADING:
            yield from plot(Moment(0))
            if not at:
                return
            yield kit.box(plot.area, Ink(kit.theme.paper, alpha=at / FADING))
        yield from outline(kit, rect)
        level, homes = self._level_at(moment), plot.viewport.places[self.rows]
        middle = np.reshape(rect, (2, 2)).mean(axis=0)
        radius = min(rect.width, rect.height) / 2 - kit.px(44)
        angles = directions(homes - homes[self.centre])
        ringed = middle + at_distances(angles, radius * level.distances)
        places = homes + (ringed - homes) * ease(min(at, 1))
        if shown := ease(min(max(at - CENTRED, 0), 1)):
            yield from self._rings(kit, middle, radius, level.nearest * radius, shown)
        yield from self._marks(plot, at, places)

    def _rings(
        self, kit: DrawingKit, middle: Floats, outer: float, inner: float, shown: float
    ) -> Iterator[Item]:
        circle, theme = np.asarray(marks.CIRCLE.vertices)[:-1], kit.theme
        outer = inner + (outer - inner) * shown
        band = kit.faded(theme.lit, 0.5)
        for radius, face in (outer, band), (inner, theme.paper):
            yield Shape(polygon(middle + radius * circle), Ink(face, theme.muted, 2.5 * kit.unit))
        ink, (x, y) = kit.faded(theme.muted, shown), middle
        yield kit.text(
            x, y - outer - kit.px(10), self.text("farthest"), kit.font(), ink, align=CENTRE
        )
        if inner > kit.px(130):
            yield kit.text(
                x, y - inner + kit.px(52), self.text("nearest"), kit.font(), ink, align=CENTRE
            )

    def _marks(self, plot: Plot, at: float, places: Floats) -> Iterator[Item]:
        """In their clusters' colours, which they take as they set out."""
        kit, labels = plot.kit, self.solution.labels[self.rows]
        glyphs = marks.Glyphs(plot.radius, kit.theme, kit.unit)
        kinds = np.where(labels < 0, marks.CROSS, marks.SMALL)
        dots = codes_of(np.full(len(labels), marks.DOT), np.full(len(labels), marks.NEUTRAL))
        codes = codes_of(kinds, self._styles[labels])
        codes = marks.morph(dots.astype(np.int64), codes, min(3 * at, 1))
        for code in np.unique(codes).tolist():
            yield Marks(glyphs.of(code), places[codes == code], plot.viewport.rect)
        ring = marks.ring(max(1.7 * plot.radius, kit.px(12)), kit.theme.ink, 4 * kit.unit)
        yield Marks(ring, places[[self.centre]])

    @cached_property
    def _styles(self) -> Ints:
        return self.run.illustrator().styles

    def side_panels(self, kit: DrawingKit, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        k, first = max(self.min_samples - 1, 1), self.levels[0].curve
        names = self.run.words("sweep_x"), self.text("axis", k=k)
        chart = Chart(kit, rect._replace(top=rect.top + kit.px(130)), len(first), 104, names)
        xs, theme = np.arange(1, len(first) + 1), kit.theme

        def panel(moment: Moment) -> Iterator[Item]:
            level, at = self._level_at(moment), moment.reached
            count = self.text("count", n=level.columns)
            yield kit.text(
                rect.left, rect.top + kit.px(44), count, kit.font(48, True), theme.ink, rect.width
            )
            if at > CENTRED:
                ratio = self.text("ratio", share=_percent(level.nearest))
                ink = kit.faded(theme.ink, min(at - CENTRED, 1))
                yield kit.text(
                    rect.left, rect.top + kit.px(96), ratio, kit.font(32), ink, rect.width
                )
            yield from chart.frame
            if (drawn := round(len(xs) * min(at - RINGED, 1))) > 1:
                yield from chart.curve(xs[:drawn], 100 * first[:drawn], theme.faint)
                yield from chart.curve(xs[:drawn], 100 * level.curve[:drawn], kit.theme.hues[0])

        return [panel]


def _percent(share: float) -> float:
    """Whole, unless that would make 0 or 100 of a share that is neither."""
    percent = 100 * float(share)
    if percent < 1:
        return float(f"{percent:.1g}")
    return math.floor(10 * percent + 1e-6) / 10 if percent > 99 else round(percent)

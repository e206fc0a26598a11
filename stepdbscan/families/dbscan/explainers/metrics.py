"""Round one point the ball goes from diamond to circle to square; then every point is judged."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from stepdbscan.analysis.agreement import match_labels
from stepdbscan.data.arrays import Bools, Floats
from stepdbscan.engine.state import CORE
from stepdbscan.families.dbscan.explainers.explainer import Explainer, flow_to, highlighted, reveal
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, polygon, polyline
from stepdbscan.render.items import DrawingKit, Item, Marks, RunPanel, Shape
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.badges import Plates
from stepdbscan.render.panels.notes import Notes
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Ink
from stepdbscan.space.metrics.minkowski import Minkowski
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.frames import Count
from stepdbscan.story.motion import SLOW
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import ease

POWERS = {"manhattan": 1, "euclidean": 2, "chebyshev": math.inf}
MORPH = 2.6
"""Seconds for the ball to change its shape."""
# Each stage: the ball's size, 1 over its power, and the metric whose way to a neighbour is drawn.
STAGES: Sequence[tuple[float, float, str | None]] = (
    (0, 1, None),
    (0, 1, "manhattan"),
    (1, 1, "manhattan"),
    (1, 1, "euclidean"),
    (1, 0.5, "euclidean"),
    (1, 0.5, "chebyshev"),
    (1, 0, "chebyshev"),
    (1, 1, None),
    (0, 1, None),
)


class Metrics(Explainer):
    """Explains how the Manhattan, Euclidean and Chebyshev distances change the clusters."""

    key = "metrics"
    takes = "It shows one point, whose square holds more than its diamond."

    def prepare(self) -> str | None:
        options = self.run.options
        if options.metric == "precomputed":
            return self.text("no_coordinates")
        # Kilometres on a map, or an angle, would mean something else as the size of a diamond.
        if options.metric not in (*POWERS, "minkowski") or options.axis_weights:
            return self.text("other_unit")
        if self.points.coords.shape[1] == 1:
            return self.text("one_column")
        same_eps = {"eps": self.space.eps}
        runs = {n: self.run.setup.varied({"metric": n, **same_eps}).history for n in POWERS}
        self.results = {name: run.result for name, run in runs.items()}
        spaces = {name: run.space.at(self.space.eps) for name, run in runs.items()}
        self.counts = {name: space.counts for name, space in spaces.items()}
        self.cores = {name: result.codes == CORE for name, result in self.results.items()}
        differing = np.flatnonzero(spaces["manhattan"].sizes < spaces["chebyshev"].sizes)
        if not len(differing):
            return self.text("no_difference")
        flipping = differing[
            self.cores["chebyshev"][differing] > self.cores["manhattan"][differing]
        ]
        found = (self.best(points, self._cost) for points in (flipping, differing))
        best = np.array([point for point in found if point is not None])
        self.point = min(best[self.preferred(best)].tolist(), key=self._cost)
        self.shown = [self.point]
        self._near = spaces["chebyshev"].neighbours(self.point)
        self._gaps = self.points.coords[self._near] - self.points.coords[self.point]
        self.script.has_eps = False
        for _ in STAGES[1:]:
            self.script.change()
        self._fronts = dict(zip(POWERS, self._set_fronts(), strict=True))
        return None

    def _set_fronts(self) -> Iterator[int]:
        """Each metric's result over the last one's, in the colours of the run's own clusters."""
        ours, own = self.solution.labels, self.run.illustrator().styles
        before = np.full((2, len(ours)), -2)
        for result in self.results.values():
            labels = match_labels(result.labels, ours, result.codes == CORE)
            styles = np.where(
                labels < len(own) - 1, own[labels.clip(max=len(own) - 1)], labels % marks.STYLES
            )
            now = np.array([result.codes, styles])
            rows = self.left_to_right(
                np.intersect1d(self.points.present, np.flatnonzero((now != before).any(axis=0)))
            )
            yield self.script.front(rows, *now[:, rows])
            before = now

    def _cost(self, point: int) -> float:
        """Best is a few neighbours in each ball, with a core made on the way."""
        low, middle, high = (counts[point] for counts in self.counts.values())
        flips = self.cores["chebyshev"][point] > self.cores["manhattan"][point]
        gains = min(low - 1, 1) + min(middle - low, 2) + min(high - middle, 2)
        gains += 2 * (low < middle < high)
        return float(self.blur(point) - gains - 2 * flips)

    def parameters(self) -> dict[str, str]:
        shown = self.run.parameters().items()
        return {name: text for name, text in shown if self.refusal or name != "metric"}

    def direct(self, builder: ShotBuilder) -> None:
        point, name = self.point, self.name(self.point)
        builder.say(self.text("opening", point=name))
        builder.move_to(self.planner.at(self.space.eps).above(point, None))
        builder.ring((point,))
        if (dimensions := self.points.coords.shape[1]) > 2:
            builder.say(self.text("no_ball", n=dimensions))
        for stage, metric in enumerate(POWERS):
            builder.say(self.text(metric))
            # The point's name would hide the way.
            builder.cut(hurried=True)
            builder.play(MORPH / 1.5, k=2 * stage + 1, lines=highlighted(metric))
            key = f"{metric}_ball" if self.planner.draws_balls else "held"
            held = self.text(key, point=name, n=self.amount(self.counts[metric][point]))
            reveal(builder, held, partial(builder.play, MORPH, k=2 * stage + 2))
        flips = self.cores["chebyshev"][point] > self.cores["manhattan"][point]
        builder.say(self.text("back_flips" if flips else "back", point=name))
        builder.play(1.5 * MORPH, k=7, lines=highlighted("manhattan"))
        for metric, result in self.results.items():
            cores = int(self.cores[metric].sum())
            key = {0: "found_none", 1: "found_single"}.get(cores, "found")
            found = self.text(key, cores=cores, n=result.clusters)
            builder.say(self.text(f"{metric}_cores", found=found))
            if builder.now.k == 7:
                builder.play(SLOW, k=8, marked=())
            flow_to(builder, self._fronts[metric], 3.5, metric)

    def _lengths(self, power: float) -> Floats:
        """Of the ways to the neighbours, as shares of eps."""
        lengths: Floats = np.linalg.norm(self._gaps / self.space.eps, power, axis=1)
        return lengths

    def overlay(self, context: OverlayContext) -> Iterator[Item]:
        if self.refusal or not 0 < (at := context.moment.reached) < len(STAGES) - 1:
            return
        stage, share = math.ceil(at), ease(at - math.ceil(at) + 1)
        (old_size, old_bend, old_way), (size, bend, way) = STAGES[stage - 1 : stage + 1]
        settled = share == 1 or (size, bend) == (old_size, old_bend)
        size, bend = old_size + (size - old_size) * share, old_bend + (bend - old_bend) * share
        power = 1 / bend if bend > 0.01 else math.inf
        inside = self._lengths(power) <= size * (1 + TIE)
        if size:
            yield from self._ball(context, size, power, inside, settled)
        if way and self.planner.draws_balls:
            yield from self._way(context, way, 1 if way == old_way else share)

    def _ball(
        self, context: OverlayContext, size: float, power: float, inside: Bools, settled: bool
    ) -> Iterator[Item]:
        kit, viewport = context.kit, context.viewport
        at, reach = viewport.places[self.point], abs(viewport.scale[1]) * self.space.eps
        if self.planner.draws_balls:
            outline = Minkowski(power).outline(self.xy[self.point], size * self.space.eps)
            ball = polygon(viewport.to_pixels(outline))
            yield Shape(ball, Ink(kit.theme.hues[0], alpha=kit.theme.tint / 1.5), viewport.rect)
            yield Shape(ball, Ink(None, kit.theme.ink, 3.2 * kit.unit), viewport.rect)
        glyphs = marks.Glyphs(context.radius, kit.theme, kit.unit)
        held = self._near[inside]
        yield Marks(
            glyphs.of(int(marks.code(marks.RINGED_DOT, 0))), viewport.places[held], viewport.rect
        )
        total = len(held) if self.points.weights is None else self.points.weights[held].sum()
        enough = total >= self.min_samples * (1 - TIE)
        count = Count(float(total), self.min_samples, float(enough), settled)
        plates = Plates(kit, viewport.rect, (), viewport.places[viewport.seen(0)])
        widest = self.counts["chebyshev"][self.point]
        yield from plates.counter(count, widest, at, min(reach, 0.4 * viewport.rect.height), size)

    def _way(self, context: OverlayContext, metric: str, share: float) -> Iterator[Item]:
        """To the neighbour that turns the sharpest corner."""
        kit, viewport = context.kit, context.viewport
        other = self._near[np.abs(self._gaps).min(axis=1).argmax()]
        start, end = viewport.places[[self.point, other]]
        across_first = abs(end[0] - start[0]) >= abs(end[1] - start[1])
        corner = np.array([end[0], start[1]] if across_first else [start[0], end[1]])
        ways = {"manhattan": [corner, end], "euclidean": [end], "chebyshev": [corner]}
        way = np.array([start, *ways[metric]])
        along = np.r_[0, np.cumsum(np.hypot(*np.diff(way, axis=0).T))]
        stops = np.minimum(along, share * along[-1])
        drawn = np.column_stack([np.interp(stops, along, side) for side in way.T])
        guide = polyline([start, corner, end])
        yield Shape(guide, Ink(None, kit.theme.faint, 2.5 * kit.unit), viewport.rect)
        yield Marks(
            marks.ring(1.3 * context.radius, kit.theme.accent, 5 * kit.unit),
            end[None],
            viewport.rect,
        )
        yield Shape(polyline(drawn), Ink(None, kit.theme.accent, 8 * kit.unit), viewport.rect)

    def side_panels(self, kit: DrawingKit, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        ink, notes = Ink(kit.theme.pale(kit.theme.hues[0]), kit.theme.ink, 3 * kit.unit), []
        for stage, (metric, power) in enumerate(POWERS.items()):
            icon = polygon(Minkowski(power).outline(np.zeros(2), kit.px(19)))
            note = self.note(metric, 2 * stage + 1, ((icon, ink),))
            if not self.planner.draws_balls:
                note = note._replace(text=self.text(f"{metric}_many_note"), glyph=())
            notes.append(note)
        return [Notes(kit, rect, notes)]

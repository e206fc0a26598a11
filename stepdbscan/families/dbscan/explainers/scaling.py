"""On unlike scales the ball is a stripe. The axes are rescaled, and it closes to a circle."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.state import MEMBER, NOISE, Result
from stepdbscan.families.dbscan.explainers.columns import Columns
from stepdbscan.families.dbscan.explainers.explainer import Explainer, flow_to, highlighted
from stepdbscan.families.dbscan.explainers.spread_panels import Spread, Spreads, rescaling
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.film.setup import Setup
from stepdbscan.render import marks
from stepdbscan.render.arrangements import Heading
from stepdbscan.render.canvas import Picture, of_run
from stepdbscan.render.geometry import Rect, polygon, polygons
from stepdbscan.render.items import DrawingKit, Item, Marks, RunPanel, Shape
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.notes import Notes
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Ink
from stepdbscan.space.metrics.minkowski import Minkowski
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.motion import SLOW, progress
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import ease

CLOSING, FRONT = 3.4, 3.2
"""Seconds for the ball to change its shape, and for all the points to take their clusters."""
LONGEST = 2.5
"""A ball that is this many times as long as the plot looks no different from a longer one."""
MOST_TINTED = 1500
"""A colour with more distinct balls than this gets no tint. They would be specks."""


class Stages(NamedTuple):
    """The `k` at which each thing is done."""

    measured: int
    grown: int
    banded: int
    noted: int
    cleared: int
    rescaled: int
    closed: int
    gone: int
    grouped: int
    done: int


class Scaling(Explainer):
    """Explains why columns on unlike scales must be scaled.

    The points stand at their scaled places throughout, which is where a plot that fits each axis
    to its own column would have them. Only the ticks, the ball and the clusters change.
    """

    key = "scaling"
    takes = "It draws the ball of one point."

    def __init__(self, setup: Setup) -> None:
        self.columns = Columns(setup)
        super().__init__(setup if self.columns.obstacle else self.columns.scaled)

    def prepare(self) -> str | None:
        if obstacle := self.columns.obstacle:
            return self.text(obstacle, **(self._names() if obstacle == "alike" else {}))
        self.raw = cast(Dbscan, self.columns.unscaled.algorithm).solution
        self.before, self.after = (Result(it.codes, it.labels) for it in (self.raw, self.solution))
        self._metric = cast(Minkowski, self.space.index.metric)
        self._reach = self.raw.space.eps / self.columns.units
        """How far the unscaled ball reaches across and up, on the scaled axes."""
        self._wide = int(self.columns.units.argmax())
        self.point = cast(int, self.best(self.points.present, self._cost))
        self.shown = [self.point]
        # The captions name the columns, so the axes must, even if the data does not.
        plane = replace(self.run.subject.plane, axes=self._axes())
        self.run.subject = replace(self.run.subject, plane=plane)
        self._write_script()
        return None

    def _axes(self) -> tuple[str, ...]:
        setup, columns = self.run.setup, self.columns
        axes = setup.points.axes or ("",) * len(columns.spreads)
        own = axes if setup.source.from_file else list(map(self.run.words.language.text, axes))
        return tuple(own[j] or self.text("column", number=j + 1) for j in columns.shown)

    def _names(self) -> dict[str, str]:
        """Of the column that spreads further, and of the other."""
        names, wide = self._axes(), int(self.columns.units.argmax())
        return {"wide": names[wide], "narrow": names[1 - wide]}

    def _cost(self, point: int) -> float:
        """Best is a core whose unscaled ball holds many points that lie far from it."""
        near, far = self.space.sizes[point], self.raw.space.sizes[point]
        is_core = self.solution.structure.core[point]
        return float(-min(max(far - near, 0), 2 * near) * (1 + is_core))

    def _write_script(self) -> None:
        script, before, after = self.script, self.before, self.after
        rows = self.left_to_right(self.points.present)
        self._old_styles, styles = self.styles_of([before, after])
        script.has_eps, script.holders = False, np.flatnonzero(after.anchors)
        # As plain members they get no round territories, and `_bands` draws their true ones.
        roles = np.where(before.labels[rows] < 0, NOISE, MEMBER)
        self.stages = Stages(
            script.change(),
            script.change(),
            script.front(rows, roles, self._old_styles[rows]),
            script.change(),
            script.change(rows),
            script.change(),
            script.change(),
            script.change(),
            script.front(rows, after.codes[rows], styles[rows]),
            script.change(),
        )

    def parameters(self) -> dict[str, str]:
        shown = self.run.parameters().items()
        return {name: text for name, text in shown if self.refusal or name != "eps"}

    # The story.

    def direct(self, builder: ShotBuilder) -> None:
        say: Callable[..., str] = partial(self.text, **self._names())
        stages, units = self.stages, self.columns.units
        if (count := len(self.columns.spreads)) > 2:
            builder.say(say("two_columns", n=count))
        builder.say(say("opening", ratio=_rounded(units.max() / units.min())))
        builder.play(3 * SLOW, k=stages.measured)
        builder.say(say("stripe" if self._is_stripe else "stretched"))
        # The overlay rings any point. Only one that the user chose is worth its name.
        builder.ring((self.point,) * (self.point in self.focus))
        builder.play(CLOSING, k=stages.grown)
        builder.say(say("bands" if self._has_bands else "found", n=self.before.clusters))
        flow_to(builder, stages.banded, FRONT)
        builder.play(SLOW, k=stages.noted, lines=highlighted("before"))
        builder.say(say(self.columns.scale))
        builder.play(SLOW, k=stages.cleared, lines=highlighted("rule"))
        builder.play(CLOSING, k=stages.rescaled)
        is_round = self.run.options.metric == "euclidean" and self._is_stripe
        builder.say(say("even_many" if count > 2 else "circle" if is_round else "even"))
        builder.play(CLOSING, k=stages.closed)
        if self.planner.is_a_speck(self.point):
            builder.move_to(self.planner.above(self.point, None))
            builder.pause(SLOW)
        builder.say(say(self._outcome(), n=self.after.clusters, bands=self.before.clusters))
        builder.play(SLOW, k=stages.gone)
        flow_to(builder, stages.grouped, FRONT)
        builder.play(SLOW, k=stages.done, lines=highlighted("after"))
        builder.say(say("advice"))

    @property
    def _is_stripe(self) -> bool:
        """Whether the ball reaches past both ends of the narrow column."""
        narrow = self.xy[self.points.present, 1 - self._wide]
        return bool(self._reach[1 - self._wide] >= np.ptp(narrow))

    @property
    def _has_bands(self) -> bool:
        """Whether there are several clusters, and the wide column alone parts their cores."""
        cores = np.flatnonzero(self.before.anchors)
        in_turn = self.before.labels[cores[np.argsort(self.xy[cores, self._wide], kind="stable")]]
        bands = np.count_nonzero(np.diff(in_turn)) + 1
        return self._is_stripe and bool(1 < self.before.clusters == bands)

    def _outcome(self) -> str:
        # With more columns than are drawn, new groups may lie on top of one another.
        gains = self.after.clusters > self.before.clusters and len(self.columns.spreads) == 2
        parted = self._has_bands and gains and Change(self.before, self.after).split
        return "parted" if parted else "result"

    # The picture.

    def overlay(self, context: OverlayContext) -> Iterator[Item]:
        if self.refusal:
            return
        at, stages = context.moment.reached, self.stages
        if stages.grown < at < stages.cleared:
            yield from self._bands(context, at)
        if stages.measured < at < stages.gone:
            yield from self._ball(context, at)

    def _longest(self, context: OverlayContext) -> Floats:
        """The unscaled ball's reach, cut down where the rest of it would be out of sight."""
        limits = np.reshape(context.viewport.limits, (2, 2))
        return np.asarray(np.minimum(self._reach, LONGEST * np.ptp(limits, axis=1)))

    def _ball(self, context: OverlayContext, at: float) -> Iterator[Item]:
        kit, viewport, stages = context.kit, context.viewport, self.stages
        done = (ease(progress(at, k - 1, k)) for k in (stages.grown, stages.closed, stages.gone))
        (grown, closed, gone), start = done, self._longest(context)
        # It grows evenly until the narrow column has no more room for it, and then only lengthens.
        reach = np.minimum(start, start.max() ** grown * (start.min() / 2) ** (1 - grown))
        reach = reach * min(8 * grown, 1) * (self.space.eps / reach) ** closed * (1 - gone)
        outline = self.xy[self.point] + self._metric.outline(np.zeros(2), 1) * reach
        ball, clip = polygon(viewport.to_pixels(outline)), viewport.to_scale
        yield Shape(ball, Ink(kit.theme.faint, alpha=kit.theme.tint), clip)
        yield Shape(ball, Ink(None, kit.theme.ink, 3.2 * kit.unit), clip)
        # The neighbours make way for the marks of the bands, and come back as those go.
        away = min(6 * progress(at, stages.grown, stages.banded), 1)
        away -= progress(at, stages.noted, stages.cleared)
        held = self._held(reach, grown == 1 and not closed, closed > 0)
        if len(held) and away < 1:
            ink = Ink(kit.theme.ink, alpha=1 - away)
            dot = marks.scaled(marks.CIRCLE, 0.72 * context.radius), ink
            yield Marks((dot,), viewport.places[held], viewport.rect)
        centre = marks.ring(max(1.5 * context.radius, 8 * kit.unit), kit.theme.ink, 4.5 * kit.unit)
        yield Marks(centre, viewport.places[[self.point]], viewport.rect)

    def _held(self, reach: Floats, is_whole: bool, is_closing: bool) -> Ints:
        """The neighbours within a ball that is changing. At rest they are just those of a run."""
        old, new = (each.look_up(self.point) for each in (self.raw.space, self.space))
        if is_whole:
            return old
        rows = np.union1d(old, new) if is_closing else old
        gaps = np.abs(self.xy[rows] - self.xy[self.point]) / np.maximum(reach, 1e-300)
        inside = np.linalg.norm(gaps.clip(max=2), self._metric.p, axis=1) <= 1 + TIE
        has_closed = is_closing and bool((reach <= self.space.eps * (1 + TIE)).all())
        return np.asarray(rows[inside & (np.isin(rows, new) | (not has_closed))])

    def _bands(self, context: OverlayContext, at: float) -> Iterator[Item]:
        """The unscaled balls of the cores, which are wiped in behind the front and then fade."""
        theme, viewport, stages = context.kit.theme, context.viewport, self.stages
        if not self.planner.draws_balls:
            return
        rect, share = viewport.to_scale, progress(at, stages.grown, stages.banded)
        front = np.quantile(
            [rect.left, *viewport.places[self.points.present, 0], rect.right], share
        )
        clip = rect._replace(right=min(max(round(front), rect.left + 1), rect.right))
        opacity = theme.tint * (1 - progress(at, stages.noted, stages.cleared))
        reach, cores = self._longest(context), np.flatnonzero(self.before.anchors)
        ball = self._metric.outline(np.zeros(2), 1)[::2] * reach * viewport.scale
        hues = marks.HUE_OF_STYLE[self._old_styles[cores]]
        for hue in np.unique(hues).tolist():
            own = cores[hues == hue]
            cells = np.floor(self.xy[own] / (reach / 8))
            own = own[np.unique(cells[:, 0] + 1j * cells[:, 1], return_index=True)[1]]
            if len(own) <= MOST_TINTED:
                balls = polygons(viewport.centres[own, None] + ball)
                yield Shape(balls, Ink(theme.hues[hue], alpha=opacity), clip)

    def picture(self, kit: DrawingKit, heading: Heading) -> Picture:
        usual = super().picture(kit, heading)
        if self.refusal:
            return usual
        # The plot is the first panel.
        plot = rescaling(usual.plots[0], self.columns, self.stages.rescaled)
        return replace(usual, panels=[*of_run(0, plot), *usual.panels[1:]])

    def side_panels(self, kit: DrawingKit, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        stages, scale, units = self.stages, self.columns.scale, np.sort(self.columns.units)[::-1]
        spreads = list(map(Spread, self._names().values(), units.tolist()))
        title = self.text(f"{scale}_spread")
        bars = Spreads(kit, rect, title, spreads, (stages.measured, stages.rescaled))
        found = {
            "before": (stages.noted, self.raw.space.eps, self.before),
            "after": (stages.done, self.space.eps, self.after),
        }
        first, last = (
            self.note(line, stage, eps=self.length(eps), n=result.clusters)
            for line, (stage, eps, result) in found.items()
        )
        rule = self.note(scale, stages.cleared)._replace(line="rule")
        return [bars, Notes(kit, bars.rest, [first, rule, last])]


def _rounded(ratio: float) -> int | float:
    """To two digits, with no exponent."""
    value = float(f"{ratio:.2g}")
    return round(value) if value >= 10 else value

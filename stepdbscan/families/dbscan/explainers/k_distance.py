"""A ball grows to its k-th neighbour, radii become bars, and the bars become the curve."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import CORE
from stepdbscan.families.dbscan.explainers.bars import Bars, Radii, Stages
from stepdbscan.families.dbscan.explainers.explainer import Explainer, flow_to
from stepdbscan.families.dbscan.facts.tune import Tuning, needs_no_neighbour, rounded_up
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, RunPanel
from stepdbscan.render.panels.plot import Plot
from stepdbscan.space.density import core_distances
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.balls import ball_of
from stepdbscan.story.comparison import MOST_RINGED
from stepdbscan.story.frames import Ball, Count, Moment
from stepdbscan.story.motion import SLOW
from stepdbscan.story.shot_builder import ShotBuilder

MOST_BARS, LEVELS, GROWING = 200, 40, 2.6
"""The bars in the chart, the steps in which the eps line rises, and seconds for a ball to grow."""
NEAR, FAR = 1.5, 2
"""As multiples of the knee: the most that is a little above it, and the least that is far."""


class KDistance(Explainer):
    """Explains where the k-distance curve comes from, and how eps divides it."""

    key = "kdist"
    takes = "It measures two points, whose k-distances differ and are above 0."

    def prepare(self) -> str | None:
        weights = self.points.weights
        if weights is not None and weights[self.points.present].min() < 0:
            return self.text("negative")
        if needs_no_neighbour(self.space, self.min_samples):
            return self.text("trivial")
        rows, self.distances = self.points.present, np.full(len(self.points), np.inf)
        self.distances[rows] = core_distances(self.space, self.min_samples, rows)
        ranked = rows[np.argsort(self.distances[rows], kind="stable")]
        ranked = ranked[np.isfinite(self.distances[ranked])]
        apart = ranked[self.distances[ranked] > 0]
        if not len(apart):
            return self.text("all_zero" if len(ranked) else "too_few")
        self.tuning = Tuning(self.space, self.min_samples)
        self._knee = float(self.tuning.distances[self.tuning.knee])
        dense = self.best(apart[len(apart) // 5 : len(apart) // 2 + 1], self._blur)
        chosen: list[int] = apart[np.isin(apart, self.focus)].tolist()
        self.examples = chosen[:1] or [int(apart[0]) if dense is None else dense]
        # The chart holds whatever is spoken of, but a far outlier must not flatten it.
        spoken = max(self.space.eps, self._knee, *self.distances[[*self.examples, *chosen]])
        self._top = 1.15 * max(spoken, min(self.distances[apart[-1]], 4 * spoken))
        fitting = self.planner.in_window(apart[self.distances[apart] <= self._top])
        far, least = (chosen[-1], 1.0) if len(chosen) > 1 else (fitting[-1], 1.2)
        if self.distances[far] > least * self.distances[self.examples[0]]:
            self.examples.append(int(far))
        self.shown = self.examples
        sample = ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), MOST_BARS)).astype(int)]
        self._barred = np.union1d(sample, self.examples)
        self._write_script()
        return None

    def _blur(self, point: int) -> float:
        near = self._near(point)
        gaps = np.sort(self.space.distances(np.array([point]), near)) / self.distances[point]
        # Neighbours that enter one at a time can be counted.
        return float(-np.diff(gaps).min(initial=1))

    def _near(self, point: int) -> Ints:
        """Nearest first, as many as its ball then holds, or a sample of those."""
        distances = self.space.distances(np.array([point]), self.points.present)
        inside = np.flatnonzero(distances <= self.distances[point] * (1 + TIE))
        near: Ints = self.points.present[inside[np.argsort(distances[inside], kind="stable")]]
        return near

    def _write_script(self) -> None:
        script, self._core = self.script, self.solution.structure.core
        script.has_eps = False
        examples = [(script.change(), script.change()) for _ in self.examples]
        self._stages = Stages._make([examples, *(script.change() for _ in range(5)), LEVELS])
        levels = np.minimum(np.ceil(self.distances / self.space.eps * LEVELS).clip(1), LEVELS)
        for level in range(1, LEVELS + 1):
            self._last = script.change(np.flatnonzero(self._core & (levels == level)), CORE, 0)

    def parameters(self) -> dict[str, str]:
        return {name: text for name, text in self.run.parameters().items() if name != "eps"}

    def direct(self, builder: ShotBuilder) -> None:
        say, stages = partial(self.text, k=self.tuning.k), self._stages
        size = float(self.distances[self.examples[0]] / self.space.eps)
        self.introduce_centring(builder, Ball(self.examples[0], growth=0, size=size))
        for point, (drawn, flown), key in zip(
            self.examples, stages.examples, ("", "_far"), strict=False
        ):
            facts = {"point": self.name(point), "distance": self._enough(self.distances[point])}
            builder.say(say(f"grow{key}", **facts))
            self._grow(builder, point)
            builder.say(say(f"bar{key}", **facts))
            builder.play(SLOW, k=drawn)
            if builder.clock.moving:
                builder.pause(SLOW, early=4 * SLOW)
                builder.let_go()
                builder.cut(ball=None)
            if not (builder.now.ball or self.planner.centres):
                builder.move_to(None)
            builder.play(2 * SLOW, k=flown)
        whole = len(self._barred) == len(self.points.present)
        builder.say(say("all" if whole else "sample", n=len(self._barred)))
        builder.move_to(None)
        builder.play(2 * SLOW, k=stages.measured, ball=None)
        builder.play(4.5 * SLOW, k=stages.flown)
        builder.say(say("sort"))
        builder.play(4.5 * SLOW, k=stages.sorted)
        builder.play(2 * SLOW, k=stages.traced)
        self._show_knee(builder)
        builder.say(say("line"))
        flow_to(builder, self._last, 6)
        builder.say(self._result())

    def _enough(self, radius: float) -> str:
        """Rounded up, so that it does as an eps what is said of it."""
        return self.length(rounded_up(radius))

    def _show_knee(self, builder: ShotBuilder) -> None:
        rows, has_knee = self.points.present, self.tuning.has_knee
        beyond = self.left_to_right(rows[self.distances[rows] > self._knee * (1 + TIE)])
        key = "knee" if has_knee else "no_knee"
        builder.say(self.text(key, knee=self._enough(self._knee), n=len(beyond)))
        builder.play(SLOW, k=self._stages.knee)
        builder.cut(hurried=True)
        builder.ring(tuple(beyond.tolist()) if has_knee and len(beyond) <= MOST_RINGED else ())

    def _result(self) -> str:
        cores, total = int(self._core.sum()), len(self.points.present)
        if cores in (0, total):
            return self.text("all_cores" if cores else "no_cores")
        plural = min(cores, total - cores) > 1
        place = self._place_of_eps() if plural and self.tuning.has_knee else None
        return self.text(place or "cores", n=cores, rest=total - cores, total=total)

    def _place_of_eps(self) -> str | None:
        """Against the knee, where the numbers on the screen leave no doubt."""
        eps, knee = self.space.eps, self._knee
        if eps * (1 + TIE) < knee:
            return "under"
        if rounded_up(knee) < eps <= NEAR * knee:
            return "near"
        return "over" if eps > FAR * knee else None

    def _grow(self, builder: ShotBuilder, point: int) -> None:
        """Each neighbour gets its spoke as the rim passes it."""
        near, radius = self._near(point), self.distances[point]
        gaps = self.space.distances(np.array([point]), near) / radius
        weights = self.points.weights
        totals = np.cumsum(np.ones(len(near)) if weights is None else weights[near])
        spokes = ball_of(self.space, point, near).spokes
        size = float(radius / self.space.eps)

        def grown(share: float) -> Ball:
            held = max(int(np.searchsorted(gaps, share * (1 + 2 * TIE), "right")), 1)
            complete = share == 1
            count = Count(float(totals[held - 1]), self.min_samples, float(complete), complete)
            inside = set(near[:held].tolist())
            reached = tuple(each for each in spokes if each in inside)
            return Ball(point, reached, count=count, size=size * max(share, 0.01))

        def growing(moment: Moment, share: float) -> Moment:
            return replace(moment, ball=grown(share))

        builder.move_to(self.planner.at(radius).on(point, builder.now.camera))
        builder.play(GROWING, growing, ball=grown(1))

    def side_panels(self, kit: DrawingKit, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        ends = [self._near(point)[-1] for point in self._barred.tolist()]
        pairs = np.column_stack([self._barred, ends])
        examples = np.searchsorted(self._barred, self.examples)
        radii = Radii(pairs, self.distances[self._barred], examples, self.space.eps, self._top)
        return [Bars(kit, rect, plot, self.tuning, radii, self._stages)]

"""A ball grows to its k-th neighbour, radii become bars, and the bars become the curve."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from stepdbscan.analysis.tune import Tuning
from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import CORE
from stepdbscan.families.dbscan.explainers.bars import Bars, Radii, Stages
from stepdbscan.families.dbscan.explainers.explainer import Explainer, flow_to
from stepdbscan.render.canvas import RunPanel
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import Pen
from stepdbscan.render.panels.plot import Plot
from stepdbscan.space.density import core_distances
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.comparison import MOST_RINGED
from stepdbscan.story.frames import Ball, Count, Moment
from stepdbscan.story.narrator import ball_of
from stepdbscan.story.phased import short
from stepdbscan.story.take import SLOW, Take

MOST_BARS, LEVELS, GROWING = 200, 40, 2.6


class KDistance(Explainer):
    key = "kdist"

    def prepare(self) -> str | None:
        if self.min_samples == 1:
            return self.text("trivial")
        rows, self.distances = self.points.present, np.full(len(self.points), np.inf)
        self.distances[rows] = core_distances(self.space, self.min_samples, rows)
        ranked = rows[np.argsort(self.distances[rows], kind="stable")]
        ranked = ranked[np.isfinite(self.distances[ranked])]
        apart = ranked[self.distances[ranked] > 0]
        if not len(apart):
            return self.text("all_zero" if len(ranked) else "too_few")
        self.tuning = Tuning(self.space, self.min_samples)
        self._top = 1.15 * max(self.space.eps, min(self.distances[apart[-1]], 4 * self.space.eps))
        dense = self.best(apart[len(apart) // 5 : len(apart) // 2 + 1], self._blur)
        fitting = apart[self.distances[apart] <= self._top]
        self.examples = [int(apart[0]) if dense is None else dense]
        if len(fitting) and self.distances[fitting[-1]] > 1.2 * self.distances[self.examples[0]]:
            self.examples.append(int(fitting[-1]))
        sample = ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), MOST_BARS)).astype(int)]
        self._barred = np.union1d(sample, self.examples)
        self._set_board()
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

    def _set_board(self) -> None:
        board, self._core = self.board, self.solution.structure.core
        board.has_eps = False
        examples = [(board.change(), board.change()) for _ in self.examples]
        self._stages = Stages._make([examples, *(board.change() for _ in range(5)), LEVELS])
        levels = np.minimum(np.ceil(self.distances / self.space.eps * LEVELS).clip(1), LEVELS)
        for level in range(1, LEVELS + 1):
            self._last = board.change(np.flatnonzero(self._core & (levels == level)), CORE, 0)

    def parameters(self) -> dict[str, str]:
        return {name: text for name, text in self.run.parameters().items() if name != "eps"}

    def direct(self, take: Take) -> None:
        say, stages = partial(self.text, k=self.tuning.k), self._stages
        for point, (drawn, flown), key in zip(
            self.examples, stages.examples, ("", "_far"), strict=False
        ):
            facts = {"point": self.name(point), "distance": short(self.distances[point])}
            take.say(say(f"grow{key}", **facts))
            self._grow(take, point)
            weighted = "" if self.points.weights is None else "_weighted"
            take.say(say(f"bar{key or weighted}", **facts))
            take.play(SLOW, k=drawn)
            if take.clock.moving:
                take.pause(SLOW, early=4 * SLOW)
                take.let_go()
                take.cut(ball=None)
            take.move_to(None)
            take.play(2 * SLOW, k=flown)
        whole = len(self._barred) == len(self.points.present)
        take.say(say("all" if whole else "sample", n=len(self._barred)))
        take.play(2 * SLOW, k=stages.measured, ball=None)
        take.play(4.5 * SLOW, k=stages.flown)
        take.say(say("sort"))
        take.play(4.5 * SLOW, k=stages.sorted)
        take.play(2 * SLOW, k=stages.traced)
        take.say(say("knee", knee=short(self.tuning.distances[self.tuning.knee])))
        take.play(SLOW, k=stages.knee)
        rows, knee = self.points.present, self.tuning.distances[self.tuning.knee]
        beyond = self.left_to_right(rows[self.distances[rows] > knee * (1 + TIE)])
        take.cut(hurried=True)
        take.ring(tuple(beyond.tolist()) if len(beyond) <= MOST_RINGED else ())
        take.say(say("line"))
        flow_to(take, self._last, 6)
        cores = int(self._core.sum())
        place = (
            "under" if self.space.eps < knee else "near" if self.space.eps <= 2 * knee else "over"
        )
        take.say(say(place, n=cores, rest=len(self.points.present) - cores))

    def _grow(self, take: Take, point: int) -> None:
        """Each neighbour gets its spoke as the rim passes it."""
        near, radius = self._near(point), self.distances[point]
        gaps = self.space.distances(np.array([point]), near) / radius
        weights = self.points.weights
        totals = np.cumsum(np.ones(len(near)) if weights is None else weights[near])
        spokes = ball_of(self.space, point, near).spokes
        size = float(radius / self.space.eps)

        def grown(share: float) -> Ball:
            held = max(int(np.searchsorted(gaps, share * (1 + 2 * TIE), "right")), 1)
            count = Count(float(totals[held - 1]), self.min_samples, float(share == 1))
            inside = set(near[:held].tolist())
            reached = tuple(each for each in spokes if each in inside)
            return Ball(point, reached, count=count, size=size * max(share, 0.01))

        def growing(moment: Moment, share: float) -> Moment:
            return replace(moment, ball=grown(share))

        take.move_to(self.lens.at(radius).on(point, take.now.camera))
        take.play(GROWING, growing, ball=grown(1))

    def side(self, pen: Pen, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        ends = [self._near(point)[-1] for point in self._barred.tolist()]
        pairs = np.column_stack([self._barred, ends])
        examples = np.searchsorted(self._barred, self.examples)
        radii = Radii(pairs, self.distances[self._barred], examples, self.space.eps, self._top)
        return [Bars(pen, rect, plot, self.tuning, radii, self._stages)]

"""As MinPts rises, a thin trail loses its cores and two groups part. Then a group dissolves."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import NOISE
from stepdbscan.families.dbscan.explainers.explainer import Explainer, flow_to
from stepdbscan.families.dbscan.explainers.level_chart import Level, LevelChart
from stepdbscan.families.dbscan.explainers.levels import Dissolving, Levels, Parting
from stepdbscan.families.dbscan.facts.tune import FEW_COLUMNS
from stepdbscan.families.dbscan.films.counting import count_ball
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, RunPanel
from stepdbscan.render.panels.plot import Plot
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.frames import Arrival, Arrow, Ball, Count, Moment
from stepdbscan.story.motion import QUICK, SLOW, USUAL
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import ease

MOST_LEVELS, FRONT = 11, 3.0
"""The columns of the chart, and seconds for all the points to take their first clusters."""
TRAIL, STRAY = 3, 5
"""A trail has at least so many points, whose balls hold no more than so many."""


class MinSamples(Explainer):
    """Explains what MinPts is for and how to choose it, by raising it at one eps."""

    key = "minpts"
    takes = "It takes a point on the link between two groups, and one of the group to dissolve."

    def prepare(self) -> str | None:
        levels = self.levels = Levels(self.solution)
        if not levels.result(levels.first).clusters:
            return self.text("no_cores", min_samples=levels.first)
        self.parting = levels.parting
        self.middle = self.parting.level if self.parting else max(levels.usual, levels.ladder[1])
        """The level of the second result that is spoken of."""
        link = self.parting.chain[1:-1] if self.parting else []
        others = [point for point in self.focus if point not in link]
        self.dissolving = levels.dissolving(self.middle, others)
        if link:
            self.weak = self.best(np.array(link), self._cost)
            self.shown += [] if self.weak is None else [self.weak]
        needed = [levels.first, self.middle, levels.usual]
        if self.dissolving:
            needed += [self.dissolving.level - 1, self.dissolving.level]
            self.shown += [point for point in others if point in self.dissolving.members]
        self.values = levels.spaced(needed, MOST_LEVELS)
        self._write_script()
        return None

    def _cost(self, point: int) -> float:
        """Best is a point that stays a core until the groups part, and lies midway between them."""
        assert self.parting
        chain, counts = self.parting.chain, self.space.counts
        aside = abs(chain.index(point) - (len(chain) - 1) / 2) / len(chain)
        return float(self.blur(point) + aside - counts[point] / counts[chain[1:-1]].max())

    def _write_script(self) -> None:
        """At each level the roles change first, and then the colours of the pieces that part."""
        script, rows = self.script, self.left_to_right(self.points.present)
        results = [self.levels.result(value) for value in self.values]
        self._styles = self.styles_of(results)
        script.holders = np.flatnonzero(results[0].anchors)
        first = script.front(rows, results[0].codes[rows], self._styles[0][rows])
        self._stages = [(first, first)]
        """For each level, the `k` at which it has its roles, and that at which it is complete."""
        for result, (old, new) in zip(results[1:], pairwise(self._styles), strict=True):
            is_noise = result.codes == NOISE
            start = script.change(rows, result.codes[rows], np.where(is_noise, new, old)[rows])
            moved = rows[((old != new) & ~is_noise)[rows]]
            end = script.front(moved, result.codes[moved], new[moved]) if len(moved) else start
            self._stages.append((start, end))
        self._returns = {value: self._return_to(value) for value in self._endings()}

    def _endings(self) -> list[int]:
        """The levels to go back to: the rule of thumb, and any higher one that parts the groups."""
        usual = self.levels.usual
        if usual == self.values[-1]:
            return []
        return [usual, self.middle] if self.parting and self.middle > usual else [usual]

    def _return_to(self, value: int) -> int:
        rows, place = self.points.present, self.values.index(value)
        return self.script.change(
            rows, self.levels.at(value).codes[rows], self._styles[place][rows]
        )

    def parameters(self) -> dict[str, str]:
        return {name: text for name, text in self.run.parameters().items() if name != "min_samples"}

    # The story.

    def direct(self, builder: ShotBuilder) -> None:
        builder.say(self.text("opening", min_samples=self.levels.first))
        flow_to(builder, self._stages[0][1], FRONT)
        if self.parting:
            self._part(builder, self.parting)
        else:
            splits = Change(*map(self.levels.result, (self.levels.first, self.middle))).split
            key = "crumbs" if splits else "steady" if self.dissolving else "none_left"
            builder.say(self.text(key, min_samples=self.middle))
            self._rise(builder, self.middle)
        if self.dissolving:
            self._dissolve(builder, self.dissolving)
        self._advise(builder)

    def _part(self, builder: ShotBuilder, parting: Parting) -> None:
        link, point = parting.chain[1:-1], self.weak
        assert point is not None
        is_trail = len(link) >= TRAIL and self.space.sizes[link].max() <= STRAY
        both = self.planner.around([*parting.chain, *parting.members.tolist()])
        builder.say(self.text("trail" if is_trail else "neck"))
        builder.move_to(both)
        _draw_chain(builder, parting.chain)
        self._count(builder, point, "weak" if is_trail else "thinner", self.levels.first)
        builder.say(self.text("parted", min_samples=parting.level))
        self._rise(builder, parting.level, recolours=False)
        builder.pause(SLOW, early=2 * SLOW)
        self._leave(builder, parting.members)
        self._recolour(builder, parting.level, 1.6)
        builder.pause(SLOW)

    def _dissolve(self, builder: ShotBuilder, dissolving: Dissolving) -> None:
        self._count(builder, dissolving.fullest, "fullest", self.middle)
        builder.say(self.text("dissolved", min_samples=dissolving.level))
        self._rise(builder, dissolving.level)
        builder.pause(SLOW)
        if not self.planner.holds(builder.now, dissolving.members.tolist()):
            self._leave(builder, dissolving.members)

    def _advise(self, builder: ShotBuilder) -> None:
        levels, returns = self.levels, list(self._returns.values())
        key = "rule" if levels.columns else "rule_matrix"
        key = "rule_many" if levels.columns > FEW_COLUMNS else key
        builder.say(self.text(key, n=levels.advised))
        self._leave(builder, self.points.present)
        if returns:
            builder.play(2 * SLOW, k=returns[0])
        else:
            self._rise(builder, levels.usual)
        builder.say(self.text("noisy_here" if returns[1:] else "noisy", min_samples=self.middle))
        for k in returns[1:]:
            _shrink_to(builder, k, 2 * SLOW)

    def _count(self, builder: ShotBuilder, point: int, key: str, level: int) -> None:
        self.introduce_centring(builder, Ball(point, growth=0))
        builder.say(self.text(key))
        builder.visit(point)
        count_ball(builder, self.space, point, level)

    def _leave(self, builder: ShotBuilder, members: Ints) -> None:
        builder.let_go(QUICK)
        builder.cut(ball=None)
        whole = len(members) == len(self.points.present)
        builder.move_to(None if whole else self.planner.around(members.tolist()))

    def _rise(self, builder: ShotBuilder, last: int, recolours: bool = True) -> None:
        """Level by level. A ball that is in view keeps its count, and compares it with each."""
        ahead = [
            (value, start)
            for value, (start, _) in zip(self.values, self._stages, strict=True)
            if start > builder.now.k and value <= last
        ]
        seconds = min(SLOW, 2.4 / max(len(ahead), 1))
        for value, start in ahead:
            if (ball := builder.now.ball) and (count := ball.count):
                met = float(count.so_far >= value * (1 - TIE))
                builder.cut(ball=replace(ball, count=Count(count.so_far, value, met)))
            _shrink_to(builder, start, 1.5 * SLOW if value == last else seconds)
            if recolours or value < last:
                self._recolour(builder, value, QUICK)

    def _recolour(self, builder: ShotBuilder, value: int, seconds: float) -> None:
        end = self._stages[self.values.index(value)][1]
        if seconds > USUAL and end > builder.now.k:
            flow_to(builder, end, seconds, camera=builder.now.camera)
        else:
            builder.play(seconds, k=end)

    # The picture.

    def _position(self, moment: Moment) -> tuple[float, float]:
        """Which level a moment is at, and the highest so far. Before the first, they are -1."""
        knots = [(0, -1), (self._stages[0][1], 0)]
        for place, (start, end) in enumerate(self._stages[1:], 1):
            knots += [(start, place), (end, place)]
        ks, places = np.transpose(knots)
        highest = float(np.interp(moment.reached, ks, places))
        if moment.reached <= ks[-1]:
            return highest, highest
        ends = [knots[-1], *((k, self.values.index(v)) for v, k in self._returns.items())]
        return float(np.interp(moment.reached, *np.transpose(ends))), highest

    def side_panels(self, kit: DrawingKit, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        levels = []
        for value, styles in zip(self.values, self._styles, strict=True):
            result, rows = self.levels.result(value), self.points.present
            summary = self.text("summary", n=result.clusters, noise=result.noise)
            own = np.where(result.labels < 0, marks.NEUTRAL, styles)[rows]
            levels.append(Level(value, self.text("level", min_samples=value), summary, own))
        names = self.text("x"), self.text("y")
        return [LevelChart(kit, rect, levels, names, self._position)]


def _draw_chain(builder: ShotBuilder, chain: list[int]) -> None:
    links = tuple(Arrow(a, b, form="link") for a, b in pairwise(chain))

    def drawn(moment: Moment, share: float) -> Moment:
        done = ease(share) * len(links)
        begun = (it._replace(length=min(done - i, 1)) for i, it in enumerate(links) if done > i)
        return replace(moment, arrows=tuple(begun))

    builder.play(min(USUAL * len(links), 3), drawn, arrows=links)


def _shrink_to(builder: ShotBuilder, k: int, seconds: float) -> None:
    """A plot can only grow the balls of new cores, so losing cores is that played backwards."""
    before = builder.now.k

    def backwards(moment: Moment, share: float) -> Moment:
        return replace(moment, k=before, arrivals=(Arrival(k, 1 - share),))

    builder.play(seconds, backwards, k=k)

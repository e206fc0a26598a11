"""Directly reachable, reachable, one way only, connected; and so the cluster."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import BORDER, CORE, NOISE
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.explainers.chains import WANTED, best_fork
from stepdbscan.families.dbscan.explainers.explainer import Explainer, flow_to, highlighted
from stepdbscan.families.dbscan.films.counting import count_ball
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, Marks, RunPanel
from stepdbscan.render.marks import Glyphs
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.names import MOST_NAMED
from stepdbscan.render.panels.notes import Notes
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Ink
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.comparison import MOST_RINGED
from stepdbscan.story.frames import Arrow, Ball
from stepdbscan.story.motion import SLOW
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.visits import is_tight

ORIGINS, FRONT = 24, 5.5
"""About how many cores are tried as the origin, and seconds for a cluster to take its colour."""
TERMS = ("direct", "chain", "connected", "cluster")


class Reachability(Explainer):
    """Explains density-reachability along two chains of cores that leave one core."""

    key = "reach"
    takes = "It starts from one core, and ends its two chains within three hops of that."

    def prepare(self) -> str | None:
        structure, rows = self.solution.structure, self.points.present
        roles = np.where(structure.core, CORE, NOISE)
        roles[structure.touching[0]] = BORDER
        rows, self._roles = self.left_to_right(rows), roles
        self._shown = self.script.front(rows, roles[rows])
        fork = cache(lambda origin: best_fork(structure, self.planner, origin, self.focus))

        def cost(core: int) -> float:
            return fork(core).cost + self.blur(core) - WANTED * (core in self.focus)

        origin = min(self._origins(), key=cost, default=None)
        if origin is None or not fork(origin).first:
            return self.text(self._why_nothing_is_reached())
        self.origin, (_, self.first, self.second) = origin, fork(origin)
        self.shown = [*self.first, *self.second]
        self._stages = {term: self.script.change() for term in TERMS}
        self._set_clusters()
        return None

    def _why_nothing_is_reached(self) -> str:
        rows, weights = self.points.present, self.points.weights
        most = len(rows) if weights is None else weights[rows].clip(0).sum()
        if len(rows) == 1 or most < self.min_samples * (1 - TIE):
            return "too_few"
        return "no_neighbours" if self.solution.structure.core.any() else "no_cores"

    def _origins(self) -> list[int]:
        """Cores with a neighbour, above all those a few hops inside from a border point."""
        structure = self.solution.structure
        cores: Ints = np.flatnonzero(structure.core & (self.space.sizes > 1))
        cores, (borders, rim) = self.planner.in_window(cores), structure.touching
        near = rim[np.isin(borders, self.focus)].tolist()[:ORIGINS]
        rim = self.planner.in_window(np.unique(rim))
        inside = (
            best_fork(structure, self.planner, core).first[-2:]
            for core in [*near, *rim[:: 2 * len(rim) // ORIGINS + 1].tolist()]
        )
        sample = [
            *self.focus,
            *near,
            *cores[:: len(cores) // ORIGINS + 1].tolist(),
            *(p for each in inside for p in each),
        ]
        return [
            point
            for point in dict.fromkeys(sample)
            if structure.core[point] and self.space.sizes[point] > 1
        ]

    def _set_clusters(self) -> None:
        """A run that starts from the origin gives its cluster all that it reaches, in order."""
        changes = {"order": [self.origin], "border": "first", "numbering": "found"}
        history = self.run.setup.varied(changes | {"eps": self.space.eps}).history
        takings = (ev.CoreMarked, ev.BorderAssigned, ev.NoiseReclaimed)
        taken = np.array([event.point for event in history.events if isinstance(event, takings)])
        theirs, core = history.result.labels, self.solution.structure.core
        renumbered = np.full(theirs.max() + 2, -1)
        renumbered[theirs[core]] = self.solution.labels[core]
        labels, styles = renumbered[theirs], self.run.illustrator().styles

        def front(points: Ints) -> int:
            return self.script.front(points, self._roles[points], styles[labels[points]])

        self.cluster, self._style = taken[theirs[taken] == 0], int(styles[labels[self.origin]])
        self._fronts = front(self.cluster), front(taken[theirs[taken] != 0])
        self.script.holders = np.flatnonzero(core)

    def direct(self, builder: ShotBuilder) -> None:
        builder.say(self.text("opening"))
        flow_to(builder, self._shown, FRONT / 2)
        self.introduce_centring(builder, Ball(self.origin))
        self._first_chain(builder)
        self._way_back(builder)
        self._second_chain(builder)
        builder.say(self.text("cluster", core=self.name(self.origin), n=len(self.cluster)))
        builder.play(
            SLOW,
            k=self._stages["cluster"],
            lines=highlighted("cluster"),
            arrows=(),
            marked=(self.origin,),
        )
        members = self.cluster.tolist()
        camera = self.planner.around(members) if is_tight(members, self.planner) else None
        flow_to(builder, self._fronts[0], FRONT, "cluster", camera=camera, marked=(self.origin,))
        shared = np.intersect1d(self.cluster, self.solution.structure.contests[0])
        if len(shared) and not self.drops_borders:
            builder.say(self.text("shared", n=len(shared)))
            builder.ring(tuple(shared.tolist()) if len(shared) <= MOST_RINGED else ())
        if others := self.solution.structure.group_count - 1:
            builder.say(self.text("others", core=self.name(self.origin), n=others))
            flow_to(builder, self._fronts[1], FRONT, "cluster", marked=(self.origin,))
        if self.drops_borders:
            builder.say(self.text("borders_dropped"))

    def _follow(self, builder: ShotBuilder, chain: list[int], arrows_from: int = 0) -> None:
        for source, target in list(pairwise(chain))[arrows_from:]:
            builder.hop(source)
            builder.chain(Arrow(source, target, cluster=self._style))

    def _show_chains(self, builder: ShotBuilder) -> None:
        builder.move_to(self.planner.around([*self.first, *self.second]))

    def _can_count(self, point: int) -> bool:
        """Whether the point's ball can be counted while both chains are in view."""
        return self.planner.is_legible(point, self.planner.around([*self.first, *self.second]))

    def _define(self, builder: ShotBuilder, term: str, *marked: int) -> None:
        builder.play(SLOW, k=self._stages[term], lines=highlighted(term), marked=marked)

    def _first_chain(self, builder: ShotBuilder) -> None:
        origin, (core, step, end) = self.origin, (self.name(self.first[i]) for i in (0, 1, -1))
        builder.say(self.text("core", **self.facts(origin)))
        if self._can_count(origin):
            self._show_chains(builder)
        else:
            builder.look(origin)
        builder.hop(origin)
        count_ball(builder, self.space, origin, self.min_samples)
        builder.pause(SLOW)
        builder.say(self.text("direct", core=core, point=step))
        builder.fan_in()
        builder.cut(ball=Ball(origin))
        self._define(builder, "direct", self.first[1])
        self._follow(builder, self.first[:2])
        if len(self.first) == 2:
            builder.say(self.text("no_chain"))
        else:
            builder.say(self.text("hop", point=step))
            if not self.planner.centres:
                self._show_chains(builder)
            self._follow(builder, self.first, 1)
            builder.say(self.text("chain", core=core, point=end))
            builder.cut(marked=(origin, self.first[-1]))
            self._show_chains(builder)
        self._define(builder, "chain", origin, self.first[-1])

    def _way_back(self, builder: ShotBuilder) -> None:
        *_, before, end = self.first
        if self._roles[end] == CORE:
            builder.say(self.text("two_ways" if BORDER in self._roles else "no_border"))
            return
        arrows = builder.now.arrows
        builder.say(self.text("ask_back", **self.facts(end)))
        if self._can_count(end):
            builder.hop(end, marked=(self.origin, end))
        else:
            builder.hop(end, marked=(end,), arrows=arrows[-1:])
            builder.look(end)
        self.count(builder, end, self.text("back", **self.facts(end)))
        builder.say(self.text("one_way", point=self.name(end), core=self.name(self.origin)))
        builder.cut(ball=Ball(end), arrows=arrows[:-1], marked=(self.origin, end))
        self._show_chains(builder)
        builder.chain(Arrow(end, before))
        builder.turn_back()

    def _second_chain(self, builder: ShotBuilder) -> None:
        if not self.second:
            builder.say(self.text("no_fork"))
            self._define(builder, "connected")
            return
        a, b = self.first[-1], self.second[-1]
        names = {"core": self.name(self.origin), "a": self.name(a), "b": self.name(b)}
        builder.say(self.text("fork", **names))
        self._show_chains(builder)
        builder.cut(marked=(self.origin, b))
        whole = tuple(Arrow(*hop, cluster=self._style) for hop in pairwise(self.first))
        if builder.now.arrows != whole:
            builder.cut(arrows=whole[:-1])
            builder.chain(whole[-1])
        self._follow(builder, self.second)
        neither = self._roles[a] == self._roles[b] == BORDER
        builder.say(self.text("connected_only" if neither else "connected", **names))
        self._show_chains(builder)
        builder.hop(self.origin)
        self._define(builder, "connected", self.origin, a, b)

    def overlay(self, context: OverlayContext) -> Iterator[Item]:
        """In a crowd, all but the chains steps back."""
        if self.refusal or len(self.points) <= MOST_NAMED:
            return
        at, kit, viewport = context.moment.reached, context.kit, context.viewport
        if (shown := min(at - self._shown, self._stages["cluster"] - at, 1)) > 0:
            yield kit.box(viewport.rect, Ink(kit.theme.paper, alpha=0.68 * shown))
            glyphs = Glyphs(context.radius, kit.theme, kit.unit)
            for point in (*self.first, *self.second):
                glyph = glyphs.of(int(context.snapshot.marks[point]))
                yield Marks(glyph, viewport.places[[point]], viewport.rect)

    def side_panels(self, kit: DrawingKit, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        return [Notes(kit, rect, [self.note(term, self._stages[term]) for term in TERMS])]

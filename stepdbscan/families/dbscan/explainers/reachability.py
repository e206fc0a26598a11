"""Directly reachable, reachable, one way only, connected; and so the cluster."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import BORDER, CORE, NOISE
from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.explainers.chains import best_fork
from stepdbscan.families.dbscan.explainers.explainer import Explainer, flow_to, lit
from stepdbscan.families.dbscan.films.counting import count_ball
from stepdbscan.render.canvas import RunPanel
from stepdbscan.render.geometry import Rect
from stepdbscan.render.illustrator import Sight
from stepdbscan.render.items import Item, Marks, Pen
from stepdbscan.render.marks import Glyphs
from stepdbscan.render.panels.names import MOST_NAMED
from stepdbscan.render.panels.notes import Notes
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.surface import Ink
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.comparison import MOST_RINGED
from stepdbscan.story.frames import Arrow, Ball
from stepdbscan.story.take import SLOW, Take

ORIGINS, FRONT = 24, 5.5
TERMS = ("direct", "chain", "connected", "cluster")


class Reachability(Explainer):
    key = "reach"

    def prepare(self) -> str | None:
        structure, rows = self.solution.structure, self.points.present
        roles = np.where(structure.core, CORE, NOISE)
        roles[structure.touching[0]] = BORDER
        rows, self._roles = self.left_to_right(rows), roles
        self._shown = self.board.front(rows, roles[rows])
        fork = cache(lambda origin: best_fork(structure, self.lens, origin))
        origin = min(
            self._origins(), key=lambda core: fork(core).cost + self.blur(core), default=None
        )
        if origin is None or not fork(origin).first:
            return self.text(self._why_nothing_is_reached())
        self.origin, (_, self.first, self.second) = origin, fork(origin)
        self._stages = {term: self.board.change() for term in TERMS}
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
        cores = np.flatnonzero(structure.core & (self.space.sizes > 1))
        rim = np.unique(structure.touching[1])
        inside = (
            best_fork(structure, self.lens, core).first[-2:]
            for core in rim[:: 2 * len(rim) // ORIGINS + 1].tolist()
        )
        sample = [
            *cores[:: len(cores) // ORIGINS + 1].tolist(),
            *(p for each in inside for p in each),
        ]
        return [point for point in dict.fromkeys(sample) if structure.core[point]]

    def _set_clusters(self) -> None:
        """A run that starts from the origin gives its cluster all that it reaches, in order."""
        changes = {"order": [self.origin], "border": "first", "eps": self.space.eps}
        history = self.run.setup.varied(changes).history
        takings = (ev.CoreMarked, ev.BorderAssigned, ev.NoiseReclaimed)
        taken = np.array([event.point for event in history.events if isinstance(event, takings)])
        theirs, core = history.result.labels, self.solution.structure.core
        renumbered = np.full(theirs.max() + 2, -1)
        renumbered[theirs[core]] = self.solution.labels[core]
        labels, styles = renumbered[theirs], self.run.illustrator().styles

        def front(points: Ints) -> int:
            looks = self._roles[points], styles[labels[points]], labels[points]
            return self.board.front(points, *looks)

        self.cluster, self._style = taken[theirs[taken] == 0], int(styles[labels[self.origin]])
        self._fronts = front(self.cluster), front(taken[theirs[taken] != 0])
        self.board.holders = np.flatnonzero(core)

    def direct(self, take: Take) -> None:
        take.say(self.text("opening"))
        flow_to(take, self._shown, FRONT / 2)
        self.mention_unseen_ball(take)
        self._first_chain(take)
        self._way_back(take)
        self._second_chain(take)
        take.say(self.text("cluster", core=self.name(self.origin), n=len(self.cluster)))
        take.play(SLOW, k=self._stages["cluster"], lines=lit("cluster"), arrows=(), marked=())
        flow_to(take, self._fronts[0], FRONT, "cluster")
        shared = np.intersect1d(self.cluster, self.solution.structure.contests[0])
        if len(shared) and not self.drops_borders:
            take.say(self.text("shared", n=len(shared)))
            take.ring(tuple(shared.tolist()) if len(shared) <= MOST_RINGED else ())
        if others := self.solution.structure.group_count - 1:
            take.say(self.text("others", core=self.name(self.origin), n=others))
            flow_to(take, self._fronts[1], FRONT, "cluster")
        if self.drops_borders:
            take.say(self.text("borders_dropped"))

    def _follow(self, take: Take, chain: list[int], arrows_from: int = 0) -> None:
        for source, target in list(pairwise(chain))[arrows_from:]:
            take.hop(source)
            take.chain(Arrow(source, target, cluster=self._style))

    def _define(self, take: Take, term: str, *marked: int) -> None:
        take.play(SLOW, k=self._stages[term], lines=lit(term), marked=marked)

    def _first_chain(self, take: Take) -> None:
        origin, (core, step, end) = self.origin, (self.name(self.first[i]) for i in (0, 1, -1))
        take.say(self.text("core", **self.facts(origin)))
        take.move_to(self.lens.around([*self.first, *self.second]))
        take.hop(origin)
        count_ball(take, self.space, origin, self.min_samples)
        take.pause(SLOW)
        take.say(self.text("direct", core=core, point=step))
        take.fan_in()
        take.cut(ball=Ball(origin))
        self._define(take, "direct", self.first[1])
        self._follow(take, self.first[:2])
        if len(self.first) == 2:
            take.say(self.text("no_chain"))
        else:
            take.say(self.text("hop", point=step))
            take.cut(marked=())
            self._follow(take, self.first, 1)
            take.say(self.text("chain", core=core, point=end))
        self._define(take, "chain", origin, self.first[-1])

    def _way_back(self, take: Take) -> None:
        *_, before, end = self.first
        if self._roles[end] == CORE:
            take.say(self.text("two_ways" if BORDER in self._roles else "no_border"))
            return
        arrows = take.now.arrows
        take.say(self.text("ask_back", **self.facts(end)))
        take.hop(end, marked=(self.origin, end))
        self.count(take, end, self.text("back", **self.facts(end)))
        take.say(self.text("one_way", point=self.name(end), core=self.name(self.origin)))
        take.cut(ball=Ball(end), arrows=arrows[:-1])
        take.chain(Arrow(end, before))
        take.turn_back()

    def _second_chain(self, take: Take) -> None:
        if not self.second:
            take.say(self.text("no_fork"))
            self._define(take, "connected")
            return
        a, b = self.first[-1], self.second[-1]
        names = {"core": self.name(self.origin), "a": self.name(a), "b": self.name(b)}
        take.say(self.text("fork", **names))
        whole = tuple(Arrow(*hop, cluster=self._style) for hop in pairwise(self.first))
        if take.now.arrows != whole:
            take.cut(arrows=whole[:-1])
            take.chain(whole[-1])
        take.cut(marked=(self.origin,))
        self._follow(take, self.second)
        neither = self._roles[a] == self._roles[b] == BORDER
        take.say(self.text("connected_only" if neither else "connected", **names))
        take.hop(self.origin)
        self._define(take, "connected", self.origin, a, b)

    def overlay(self, sight: Sight) -> Iterator[Item]:
        """In a crowd, all but the chains steps back."""
        if self.lack or len(self.points) <= MOST_NAMED:
            return
        at, pen, viewport = sight.moment.reached, sight.pen, sight.viewport
        if (shown := min(at - self._shown, self._stages["cluster"] - at, 1)) > 0:
            yield pen.box(viewport.rect, Ink(pen.theme.paper, alpha=0.68 * shown))
            glyphs = Glyphs(sight.radius, pen.theme, pen.unit)
            for point in (*self.first, *self.second):
                glyph = glyphs.of(int(sight.snapshot.marks[point]))
                yield Marks(glyph, viewport.places[[point]], viewport.rect)

    def side(self, pen: Pen, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        return [Notes(pen, rect, [self.note(term, self._stages[term]) for term in TERMS])]

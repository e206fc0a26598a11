"""The ball and N(p); a core, a border point and a noise point counted; then every point."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.state import BORDER, CORE, NOISE
from stepdbscan.families.dbscan.explainers.explainer import (
    Explainer,
    cheapest,
    flow_to,
    highlighted,
)
from stepdbscan.render import marks
from stepdbscan.render.geometry import Rect, segments
from stepdbscan.render.items import CENTRE, DrawingKit, Item, RunPanel, Shape
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.notes import Notes
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Ink
from stepdbscan.story.balls import ball_of
from stepdbscan.story.frames import Arrow, Ball
from stepdbscan.story.motion import SLOW
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.visits import visits

HUE, FRONT = 0, 4.5
"""The one colour that is used, and seconds for all points of a role to take their marker."""
ROLES = {"core": CORE, "border": BORDER, "noise": NOISE}


class Roles(Explainer):
    """Explains core, border and noise points, with one counted example of each."""

    key = "roles"
    takes = "It counts one core, one border point and one noise point."

    def prepare(self) -> None:
        structure, script, rows = self.solution.structure, self.script, self.points.present
        borders, cores = structure.touching
        roles = np.where(structure.core, CORE, NOISE)
        roles[borders] = BORDER
        self.members = {name: rows[roles[rows] == role] for name, role in ROLES.items()}
        self.examples = {name: self.best(each, self.blur) for name, each in self.members.items()}
        self._pair(borders, cores)
        self.shown = [point for point in self.examples.values() if point is not None]
        script.holders, self._stages = self.members["core"], {"ball": script.change()}
        for name, point in self.examples.items():
            self._stages[name] = script.change([] if point is None else [point], ROLES[name], HUE)
        self._fronts = {
            name: script.front(self.left_to_right(points), ROLES[name], HUE)
            for name, points in self.members.items()
        }

    def _pair(self, borders: Ints, cores: Ints) -> None:
        """The core that is counted then serves to reach the border point, if `focus` allows."""
        pairs = np.flatnonzero(self.preferred(borders))
        pairs = pairs[self.preferred(cores[pairs])]
        pair = cheapest(pairs, lambda i: self.blur(borders[i]) + self.blur(cores[i]))
        self._reaching = None if pair is None else int(cores[pair])
        if pair is not None:
            self.examples["border"] = int(borders[pair])
            if self._reaching in self.focus or self.examples["core"] not in self.focus:
                self.examples["core"] = self._reaching

    def direct(self, builder: ShotBuilder) -> None:
        self._introduce(builder)
        for name, point in self.examples.items():
            if point is None:
                builder.say(self.text(f"no_{name}"))
                builder.let_go()
                builder.play(SLOW, k=self._stages[name], lines=highlighted(name))
            else:
                self._example(builder, name, point)
        for name, points in self.members.items():
            if len(points):
                key = f"all_{name}" if len(self.members["core"]) else "only_noise"
                builder.say(self.text(key, n=len(points)))
                flow_to(builder, self._fronts[name], FRONT, name)
        for visit in visits(self.solution.labels, self.planner)[:1]:
            builder.say(self.text("close"))
            builder.cut(lines=highlighted())
            builder.move_to(self.planner.around(visit.members))
        if self.drops_borders:
            builder.say(self.text("borders_dropped"))

    def _introduce(self, builder: ShotBuilder) -> None:
        shown, first = self.shown, self.shown[0]
        self.introduce_centring(builder, Ball(first, growth=0))
        builder.say(self.text("ball"))
        builder.visit(first, lines=highlighted("radius"))
        builder.say(self.text("hood", point=self.name(first)))
        builder.play(SLOW, k=self._stages["ball"], lines=highlighted("ball"))
        builder.fan_out(ball_of(self.space, first), 2 * SLOW)
        thinnest = min(shown, key=lambda point: self.space.sizes[point])
        if self.space.sizes[thinnest] < self.space.sizes[first]:
            builder.say(self.text("dense"))
            builder.visit(thinnest)
            builder.fan_out(ball_of(self.space, thinnest))

    def _example(self, builder: ShotBuilder, name: str, point: int) -> None:
        facts, core = self.facts(point), self._reaching
        builder.say(self.text("count_core" if name == "core" else f"ask_{name}", **facts))
        builder.visit(point, lines=highlighted())
        builder.fan_in()
        self.count(
            builder, point, self.text("is_core" if name == "core" else f"count_{name}", **facts)
        )
        if name != "core":
            builder.say(
                self.text(f"is_{name}", **facts, core="" if core is None else self.name(core))
            )
        if name == "border" and core is not None:
            builder.visit(core)
            builder.reach(Arrow(core, point, cluster=HUE), marked=(point,))
        builder.play(SLOW, k=self._stages[name], lines=highlighted(name))

    def side_panels(self, kit: DrawingKit, rect: Rect, plot: Plot) -> Sequence[RunPanel]:
        glyphs = {
            "ball": marks.ring(kit.px(18), kit.theme.ink, 3 * kit.unit),
            **{n: self.mark(kit, marks.KIND_OF_ROLE[role], HUE) for n, role in ROLES.items()},
        }
        return [Notes(kit, rect, [self.note(n, self._stages[n], it) for n, it in glyphs.items()])]

    def overlay(self, context: OverlayContext) -> Iterator[Item]:
        """The radius, drawn where it passes the fewest points."""
        ball, viewport, kit = context.moment.ball, context.viewport, context.kit
        if not ball or "radius" not in context.moment.lines or viewport.rigid_ball is None:
            return
        centre, near = (
            viewport.places[ball.point],
            viewport.places[self.space.neighbours(ball.point)],
        )
        room = cdist(centre + 0.6 * viewport.rigid_ball, near[near[:, 0] != centre[0]][:200])
        way = ball.growth * viewport.rigid_ball[room.min(axis=1, initial=1e9).argmax()]
        line = segments(np.array([[centre, centre + way]]))
        yield Shape(line, Ink(None, kit.theme.ink, 4 * kit.unit), viewport.rect)
        if np.hypot(*way) > kit.px(70):
            (x, y), text = centre + 0.58 * way, self.run.words("eps_bar")
            label = kit.text(x, y + kit.px(12), text, kit.font(44), kit.theme.ink, align=CENTRE)
            yield kit.box(Rect.around(*label.rect, kit.px(7)), Ink(kit.theme.paper))
            yield label

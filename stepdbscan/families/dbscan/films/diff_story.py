"""The film of `diff`: the old run turns into the new, and the camera visits the gravest changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.families.dbscan.films import diff_marks as stage
from stepdbscan.families.dbscan.films.diff_ground import Ground
from stepdbscan.families.dbscan.films.diff_marks import DiffMarks
from stepdbscan.families.dbscan.films.diff_narration import DiffNarrator
from stepdbscan.families.dbscan.films.diff_sights import Crossing, Sight
from stepdbscan.families.dbscan.reports.diff import Diff
from stepdbscan.space.plane import Window
from stepdbscan.story.frames import Arrow, Ball, Camera, Frame, Moment
from stepdbscan.story.motion import QUICK, SLOW, USUAL
from stepdbscan.story.scripted import Scripted
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot, lengthened

FEW = 12
"""Up to this many rows are ringed as they come or go. More rings would bury the plot."""
BEAT = 1.2
"""The least seconds for which a change stays in view before the next begins."""


def links(crossing: Crossing) -> tuple[Arrow, ...]:
    return tuple(Arrow(a, b, form="link") for a, b in pairwise(crossing.chain))


def measure(ends: tuple[int, int, float] | None, label: str = "") -> tuple[Arrow, ...]:
    return (Arrow(*ends[:2], form="measure", label=label),) if ends else ()


def relabelled(diff: Diff) -> tuple[int, ...]:
    """The points that changed cluster, or went to or from noise, if they are few enough to ring."""
    return _few(np.concatenate(diff.moves))


def contest(sight: Sight, ground: Ground, marks: DiffMarks) -> tuple[Ball, tuple[Arrow, ...]]:
    """The ball of a point that the order moved, and an arrow from a core of each rival."""
    (point, *cores), radii = sight.in_view, ground.radii
    styles = marks.styles[[*sight.old, *sight.new]].tolist()
    arrows = (Arrow(core, point, cluster=style) for core, style in zip(cores, styles, strict=True))
    return Ball(point, size=radii[1] / max(radii) if radii else 1), tuple(arrows)


@dataclass(eq=False)
class DiffStory(Scripted):
    """Each change is shown by its cause first, and then by the colours that follow from it."""

    diff: Diff
    ground: Ground
    marks: DiffMarks
    narrator: DiffNarrator
    settings: str | None
    """The caption about the settings, if any differ."""
    camera_on: Callable[[Window], Camera | None]
    duration: float | None

    def shots(self, clock: Clock) -> list[Shot]:
        opening = Frame((Moment(stage.OLD, final=True),), self.narrator.opening())
        builder, marks = ShotBuilder(clock, self.ground.planner, opening), self.marks
        self._change_inputs(builder)
        visited = [sight for sight in marks.turns if sight.kind != "order"]
        if visited and marks.differ(stage.EDITED, stage.ROLES):
            self._say(builder, "diff_roles")
            builder.play(SLOW, k=stage.ROLES)
        for sight in visited:
            self._visit(builder, sight)
        self._change_the_rest(builder, visited)
        if len(moved := self.diff.moves.order_only):
            self._change_winners(builder, moved)
        self._go(builder, None)
        builder.cut(k=marks.end)
        builder.say(self.narrator.closing())
        builder.ring(() if marks.turns else relabelled(self.diff))
        builder.pause(RESULT_HOLD)
        return lengthened(builder.shots, self.duration or 0)

    def _say(self, builder: ShotBuilder, key: str, **values: object) -> None:
        builder.say(self.narrator.words(key, **values))

    def _go(self, builder: ShotBuilder, sight: Sight | None) -> None:
        """Clear the picture, and move to a sight or to the whole. No caption outlasts its sight."""
        builder.pause(BEAT if builder.frame.caption else 0)
        builder.say("")
        builder.let_go()
        builder.play(QUICK, ball=None, arrows=(), marked=())
        builder.move_to(
            self.camera_on(self.ground.planner.window(sight.in_view)) if sight else None
        )
        if sight:
            builder.cut(k=self.marks.turns[sight] - stage.VISIT + 1)

    def _change_inputs(self, builder: ShotBuilder) -> None:
        pairing, spots = self.diff.pairing, self.ground.spots
        for key, rows, k in (
            ("diff_removed", spots[pairing.removed], stage.REMOVED),
            ("diff_added", pairing.added, stage.ADDED),
            ("diff_edited", pairing.edited, stage.EDITED),
        ):
            if len(rows):
                self._say(builder, key, n=len(rows))
                builder.cut(marked=(), arrows=self._moves() if k == stage.EDITED else ())
                builder.ring(_few(rows))
                if k == stage.REMOVED:
                    builder.play(SLOW, k=stage.LEAVING)
                builder.play(SLOW, k=k)
                builder.pause(BEAT)
        reordered = self.narrator.words("diff_reordered") if pairing.is_reordered else None
        for caption in filter(None, [reordered, self.settings]):
            builder.say(caption)
            builder.cut(marked=(), arrows=())
        builder.pause()
        builder.cut(k=stage.EDITED, marked=(), arrows=())

    def _moves(self) -> tuple[Arrow, ...]:
        """An arrow from each edited row's old place to its new one, if they are few."""
        spots, old_rows = self.ground.spots, self.diff.pairing.old_rows
        return tuple(
            Arrow(int(spots[old_rows[row]]), row) for row in _few(self.diff.pairing.edited)
        )

    def _visit(self, builder: ShotBuilder, sight: Sight) -> None:
        self._go(builder, sight)
        crossing, gap, of = sight.crossing, self.narrator.gap(sight), self.narrator.of
        if crossing and gap and sight.kind == "merge":
            builder.say(of(sight, "merge_gap", distance=gap))
            _draw(builder, measure(crossing.gap, gap))
        if crossing:
            builder.say(of(sight, f"{sight.kind}_chain"))
            made = self.marks.turns[sight] - 1 if sight.kind == "merge" else builder.now.k
            builder.play(USUAL, arrows=(), k=made)
            _draw(builder, links(crossing))
            self._explain(builder, sight, crossing)
        many = "_many" * (max(len(sight.old), len(sight.new)) > 2)
        builder.say(of(sight, sight.kind + many))
        kept = links(crossing) if crossing and sight.kind == "merge" else ()
        builder.play(QUICK, arrows=kept, marked=())
        builder.play(SLOW, k=self.marks.turns[sight])
        if crossing and gap and sight.kind == "split":
            builder.say(of(sight, "split_gap", distance=gap))
            _draw(builder, measure(crossing.gap, gap))

    def _explain(self, builder: ShotBuilder, sight: Sight, crossing: Crossing) -> None:
        """Why only one of the runs has the chain: its cores, its rows, and the length of a link."""
        kind, narrator, weak = sight.kind, self.narrator, crossing.weak
        if weak:
            builder.say(narrator.of(sight, f"{kind}_cores", n=len(weak)))
            builder.ring(weak)
            builder.play(SLOW, k=self.marks.turns[sight] - 1)
        if rows := crossing.rows:
            builder.say(narrator.of(sight, f"{kind}_rows", n=len(rows), how=narrator.how(sight)))
            builder.cut(marked=())
            builder.ring(rows)
        if link := crossing.stretched:
            length = narrator.length(link[2], kind == "merge")
            builder.say(narrator.of(sight, f"{kind}_link", distance=length))
            labelled = (
                each._replace(label=length) if each[:2] == link[:2] else each
                for each in links(crossing)
            )
            builder.cut(arrows=tuple(labelled), marked=())

    def _change_the_rest(self, builder: ShotBuilder, visited: list[Sight]) -> None:
        caption = self.narrator.elsewhere(visited)
        if caption or self.marks.differ(builder.now.k, self.marks.rest):
            self._go(builder, None)
            builder.say(caption or self.narrator.words("diff_labels"))
            builder.play(SLOW, k=self.marks.rest)

    def _change_winners(self, builder: ShotBuilder, moved: Ints) -> None:
        """One of the points that only the order moved is shown close up, and then all change."""
        narrator, examples = self.narrator, [s for s in self.marks.turns if s.kind == "order"]
        for sight in examples:
            self._go(builder, sight)
            ball, arrows = contest(sight, self.ground, self.marks)
            builder.say(narrator.of(sight, "contest"))
            builder.become(replace(builder.now, ball=ball, arrows=arrows), 2 * USUAL)
            builder.say(narrator.of(sight, f"winner_{narrator.mover}"))
            builder.play(SLOW, k=self.marks.turns[sight])
        if len(moved) > len(examples):
            self._go(builder, None)
            self._say(builder, f"diff_moved_{narrator.mover}", n=len(moved))
            builder.ring(_few(moved))
            builder.play(SLOW, k=self.marks.end)


def _few(spots: Ints) -> tuple[int, ...]:
    return tuple(spots[spots >= 0].tolist()) if len(spots) <= FEW else ()


def _draw(builder: ShotBuilder, lines: Sequence[Arrow]) -> None:
    """The lines grow one after another, as if a pen went along them."""

    def growing(moment: Moment, share: float) -> Moment:
        lengths = (min(max(share * len(lines) - place, 0), 1) for place in range(len(lines)))
        grown = (line._replace(length=n) for line, n in zip(lines, lengths, strict=True))
        return replace(moment, arrows=tuple(grown))

    builder.play(min(USUAL * len(lines), 3 * USUAL), growing, arrows=tuple(lines))

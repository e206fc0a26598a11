"""How HDBSCAN is staged."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stepdbscan.analysis.condensed import Branch
from stepdbscan.data.arrays import Bools, Floats, Ints
from stepdbscan.engine.events import ClusterClosed, CoreMeasured, Event
from stepdbscan.families.hdbscan import events as ev
from stepdbscan.families.hdbscan.narration import HdbscanNarrator, scores
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Arrow, Camera, Moment, Tag
from stepdbscan.story.motion import QUICK, SLOW, arrows_grow
from stepdbscan.story.phased_director import ACTED, PhasedDirector
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import Shot, ease
from stepdbscan.story.visits import MOST_VISITS, is_tight

SHARES, FEW_STEPS = (0.17, 0.2, 0.53, 0.1, 0.01), 40
"""How the phases share the time for routine work. With few steps, one takes only a part."""
MOST_RINGED = 4
"""If a cut sheds more points or breaks more edges than this, none is pointed out."""
CHIP = 20
"""A new branch is ringed if it has at most so many points, and one in so many of all."""
BEFORE_BREAKING, LOOK = 0.9, 1.5
"""Seconds for which an edge is seen before it breaks, and the least for which a verdict stays."""


class HdbscanDirector(PhasedDirector[HdbscanNarrator]):
    """Defines each term on its first example, and lights the branches that decide most."""

    ideas = dict.fromkeys([ev.BranchBorn, ev.BranchWeighed, CoreMeasured], 1)
    has_many_ideas = True
    least_flow = 0.2

    def landmarks(self) -> Mapping[str, Bools]:
        return {"clusters": self.index.is_a(ev.BranchBorn, ClusterClosed)}

    def starts(self, unit: str) -> Bools:
        """In a film the winners have their colours already, so all are labelled in one step."""
        starts = super().starts(unit).copy()
        if unit == "beat":
            starts[self.phases()[-1] + 1 :] = False
        return starts

    def step_weights(self, starts: Ints) -> Floats:
        """Each phase has its share of the time, however many steps it has."""
        phases = np.searchsorted(self.phases(), starts, "right") - 1
        counts = np.bincount(phases)[phases]
        return np.asarray(np.take(SHARES, phases) / np.maximum(counts, FEW_STEPS))

    # The examples.

    @property
    def _branches(self) -> list[Branch]:
        return self.narrator.algorithm.condensed.branches

    def _weighed_at(self, branch: Branch) -> int:
        """The position of its weighing. The youngest comes first, and the labels follow."""
        return self.phases()[-1] - branch.number

    def oddities(self) -> Sequence[int]:
        """The other steps worth a caption, the most needed first."""
        algorithm, forks = self.narrator.algorithm, [it for it in self._branches[1:] if it.children]
        verdicts = [
            self._weighed_at(max(alike, key=_plainness))
            for kept in (False, True)
            if (alike := [branch for branch in forks if branch.kept == kept])
        ]
        first_edge, first_cut = len(algorithm.order), algorithm.cut_begins
        return [*verdicts[:1], first_edge, first_cut, *verdicts[1:], self.phases()[-1]]

    def good_examples(self) -> Sequence[int]:
        """The tip on which to define a score: the largest of those that are weighed early."""
        tips = [branch for branch in self._branches[1:] if not branch.children]
        verdicts = [at for at in self.oddities() if isinstance(self.events[at], ev.BranchWeighed)]
        early = [tip for tip in tips if self._weighed_at(tip) < min(verdicts, default=math.inf)]
        return [self._weighed_at(max(early, key=_plainness))] if early else []

    def obscurity(self, start: int, stop: int, planner: CameraPlanner) -> float:
        """A term is defined on its first example, since the routine work after it uses the term."""
        if isinstance(self.events[start], ev.BranchWeighed):
            return 0 if start in self._tip else 9
        return 9 * start

    @cached_property
    def _tip(self) -> Sequence[int]:
        return self.good_examples()

    # The still picture of a step.

    def point_out(self, event: Event, at: int) -> Moment:
        match event:
            case CoreMeasured():
                return Moment(0, self.core_ball(event.point, event.distance))
            case ev.EdgeAdded():
                return self._edge(event)
            case ev.EdgesCut():
                fell = self.events[at + 1 : at + 1 + event.lost * (event.lost <= MOST_RINGED)]
                marked = tuple(each.point for each in fell if isinstance(each, ev.PointFell))
                broken = self._broken(self._branches[event.branch], event.level)
                return Moment(0, marked=marked, arrows=broken)
            case ev.BranchBorn():
                parent = self._branches[event.parent]
                return Moment(0, marked=self._chip(parent), arrows=self._broken(parent, parent.end))
            case ev.PointFell():
                return Moment(0, marked=(event.point,))
            case ev.BranchWeighed():
                return Moment(0, tags=(self._tag(self._branches[event.branch]),))
        return Moment(0)

    def _edge(self, event: ev.EdgeAdded) -> Moment:
        """The edge, with the larger of its two balls. The illustrator adds the other."""
        cores = self.narrator.algorithm.core_distances
        larger = max(event.point, event.source, key=lambda point: cores[point])
        ball = replace(self.core_ball(larger, cores[larger]), spokes=())
        link = Arrow(
            event.source, event.point, form="link", label=self.narrator.length(event.weight)
        )
        return Moment(0, ball, arrows=(link,), marked=(event.point,) * (larger != event.point))

    def _broken(self, branch: Branch, level: float) -> tuple[Arrow, ...]:
        """Dashes where the edges of this weight were."""
        edges = self.narrator.algorithm.edges_cut(branch, level).tolist()
        label = self.narrator.length(level) if len(edges) == 1 else ""
        dashes = tuple(Arrow(a, b, form="measure", label=label) for a, b in edges)
        return dashes if len(edges) <= MOST_RINGED else ()

    def _chip(self, parent: Branch) -> tuple[int, ...]:
        """The points of a new branch that is so small a part of the data that it must be ringed."""
        algorithm = self.narrator.algorithm
        rows = min(map(algorithm.members, parent.children), key=len).tolist()
        return tuple(rows) if len(rows) <= min(CHIP, len(algorithm.order) / CHIP) else ()

    def _tag(self, branch: Branch, planner: CameraPlanner | None = None) -> Tag:
        """Its score, by its highest point or else its sparsest, which is likely to be at a rim."""
        algorithm = self.narrator.algorithm
        rows = algorithm.members(branch).tolist()
        rim = planner.offsets(rows[0], rows)[:, 1] if planner else algorithm.core_distances[rows]
        text = self.narrator.words("hdbscan_score", stability=scores(branch)[0])
        return Tag(rows[rim.argmax()], text)

    # The motion.

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        frame, event = self.frame(start, stop), self.events[self.index.telling(start, stop)]
        (moment,), is_one = frame.moments, self.narrator.is_one_step(start, stop)
        builder.say((first and is_one and self.narrator.introduction(event)) or frame.caption)
        if moment.ball:
            self._measure(builder, moment)
            return
        builder.let_go()
        builder.cut(ball=None)
        builder.move_to(self._camera_on(event, moment, builder.planner) if is_one else None)
        if is_one and isinstance(event, ev.BranchWeighed):
            tag = self._tag(self._branches[event.branch], builder.planner)
            self._weigh(builder, replace(moment, tags=(tag,)))
        elif stop == self.index.total and not is_one:
            builder.play(SLOW, k=stop, arrows=(), marked=tuple(self.focus))
        else:
            self._break(builder, moment, start)

    def _measure(self, builder: ShotBuilder, moment: Moment) -> None:
        """The ball grows, and then the edge is drawn, if there is one."""
        assert moment.ball
        camera, ball = builder.planner.framed(moment, builder.now.camera).camera, moment.ball
        builder.let_go(QUICK)
        builder.cut(ball=None, arrows=(), marked=())
        if moment.arrows:
            # The balls of the other points leave first, so that the camera moves in on just two.
            builder.play(SLOW, k=moment.k)
        builder.move_to(camera)
        growing = replace(ball, spokes=())
        builder.play(
            ACTED,
            lambda now, share: replace(
                now, ball=replace(growing, growth=ball.growth * ease(share))
            ),
            ball=growing,
        )
        if ball.spokes:
            builder.fan_out(ball)
        for arrow in moment.arrows:
            builder.reach(arrow, marked=moment.marked)
        builder.play(QUICK, k=moment.k)

    def _break(self, builder: ShotBuilder, moment: Moment, start: int) -> None:
        """The edges that are about to break stand out, and then they are dashes."""
        if whole := tuple(arrow._replace(form="link") for arrow in moment.arrows):
            builder.play(
                SLOW, arrows_grow(builder.now), k=start + 1, arrows=whole, marked=moment.marked
            )
            if builder.clock.moving:
                builder.add(Shot([builder.frame], BEFORE_BREAKING))
        builder.play(SLOW, _snapping, k=moment.k, arrows=moment.arrows, marked=moment.marked)

    def _weigh(self, builder: ShotBuilder, moment: Moment) -> None:
        """The light goes out before the next step, since it is always on the latest branch."""
        builder.play(SLOW, _tags_appear, k=moment.k, tags=moment.tags, arrows=(), marked=())
        builder.pause(LOOK)
        builder.say("")
        builder.tag()

    def rush(self, builder: ShotBuilder, start: int, stop: int, seconds: float) -> None:
        moment = self.frame(start, stop).moments[0]
        arrows = tuple(arrow._replace(label="") for arrow in moment.arrows if moment.ball)
        builder.become(replace(moment, hurried=True, marked=(), tags=(), arrows=arrows), seconds)

    def _camera_on(self, event: Event, moment: Moment, planner: CameraPlanner) -> Camera | None:
        """Close up on a branch that is only a speck in the whole picture."""
        if not planner.holds(moment, moment.pointed_out):
            return planner.everything()
        if not isinstance(event, ev.BranchBorn | ev.BranchWeighed):
            return None
        number = event.parent if isinstance(event, ev.BranchBorn) else event.branch
        rows = self.narrator.algorithm.members(self._branches[number]).tolist()
        return planner.around(rows) if is_tight(rows, planner) else None

    def camera_for(self, start: int, stop: int, planner: CameraPlanner) -> Camera | None:
        """Where the clusters are specks, so are their balls: those are watched in the largest."""
        specks = (
            self.visits(planner, MOST_VISITS) if stop <= len(self.narrator.algorithm.order) else []
        )
        return planner.around(specks[0].members) if specks else None


def _snapping(moment: Moment, share: float) -> Moment:
    """Each broken edge draws back as a whole line, and leaves its dashes behind."""
    dashes = [arrow for arrow in moment.arrows if arrow.form == "measure" and arrow.length == 1]
    going = (arrow._replace(form="link", length=1 - ease(share), label="") for arrow in dashes)
    return replace(moment, arrows=(*moment.arrows, *going))


def _tags_appear(moment: Moment, share: float) -> Moment:
    return replace(moment, tags=tuple(tag._replace(opacity=share) for tag in moment.tags))


def _plainness(branch: Branch) -> float:
    """How well its weighing can be seen: the smaller of the two areas that are compared."""
    area = min(branch.stability, branch.rival) if branch.children else branch.stability
    return area if math.isfinite(area + branch.rival) else 0

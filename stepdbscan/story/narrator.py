"""What a family says about its events. Only `opening` and `sentence` have no default."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.engine import events as ev
from stepdbscan.engine.history import History
from stepdbscan.space.neighbours import Neighbourhoods
from stepdbscan.story.asides import Question
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import Ball, Frame, Moment
from stepdbscan.story.shot_builder import SLOW, USUAL, ShotBuilder
from stepdbscan.story.steps import EventIndex, after, first_of_each_run
from stepdbscan.story.wording import Words

MOST_SPOKES = 60


class Narrator(ABC):
    ranking: ClassVar[Sequence[type]] = (ev.PointVisited, ev.ClusterClosed)
    """From the least telling kind of event to the most. A step is about its most telling one."""
    ideas: Mapping[type, int] = {}
    """The kinds of event that a film dwells on, the most instructive first, and how often."""
    unit: ClassVar[str] = "point"
    """The size of a step, unless the user says otherwise."""
    slowest_step = 1.0
    """Seconds for a routine step when there is time to spare."""
    has_many_ideas = False
    """Whether its film needs as long as a small run's may take."""

    def __init__(self, history: History, words: Words) -> None:
        self.history, self.words, self.events = history, words, history.events
        self.index = EventIndex(history, self.ranking, self.lines())

    def lines(self) -> Iterable[str]:
        """For each event, the line of code to light."""
        return (event.line for event in self.events)

    def why(self, point: int, in_full: bool) -> str | None:
        """For the stepper: why a point ends as it does, as a whole report or in one caption."""
        return None

    @abstractmethod
    def opening(self) -> str:
        """The caption of the bare data."""

    @abstractmethod
    def sentence(self, start: int, stop: int) -> str:
        """The caption of one step, which holds the events from `start` to `stop`."""

    def summary(self, start: int, stop: int) -> str:
        """One steady caption for many steps."""
        return self.sentence(start, stop)

    def conclusion(self) -> str:
        result, words = self.history.result, self.words
        rest = words("result_noise", n=result.noise) if result.noise else words("result_no_noise")
        key = "result" if result.clusters else "result_all_noise"
        return words(key, n=result.clusters, noise=rest)

    def contrast(self, others: Sequence["Narrator"]) -> str | None:
        """How this algorithm differs from those beside it, if that is worth a caption."""
        return None

    def cause(self, other: "Narrator") -> str | None:
        """A clause on why this run's clusters are not the other's, if that is known.

        It is asked only where the two have the same points, weights and metric.
        """
        return None

    def frame(self, start: int, stop: int) -> Frame:
        moment = Moment(stop, lines=self.index.lines_between(start, stop))
        return Frame((moment,), self.sentence(start, stop))

    def introduce(self, builder: ShotBuilder) -> None:
        """What happens under the opening caption."""
        return

    def act(self, builder: ShotBuilder, start: int, stop: int, first: bool) -> None:
        """A step that the film dwells on. `first` says that its idea is new."""
        frame = self.frame(start, stop)
        moment = frame.moments[0]
        builder.say(frame.caption)
        if moment.ball:
            builder.visit(moment.ball.point)
        else:
            builder.tag()
            builder.let_go()
            builder.cut(ball=None, arrows=())
            builder.look(None)
        builder.play(SLOW, k=stop, ball=moment.ball, lines=moment.lines, marked=moment.marked)

    def rush(self, builder: ShotBuilder, start: int, stop: int, seconds: float) -> None:
        """A routine step that there is just time to follow."""
        ball, travel = self.frame(start, stop).moments[0].ball, min(seconds / 3, USUAL - 0.01)
        if not ball:
            builder.let_go(travel)
            builder.play(SLOW, k=stop)
            return
        builder.visit(ball.point, travel)
        builder.fan_in()
        if seconds > 2 * USUAL:
            builder.fan_out(ball, travel)
            seconds -= travel
        builder.play(seconds - travel, k=stop, ball=ball)

    def round_off(self, builder: ShotBuilder, stop: int) -> None:
        """What happens as a stretch of routine work ends on the event before `stop`."""
        return

    def obscurity(self, start: int, stop: int, planner: CameraPlanner) -> float:
        """How poor an example of its idea a step is. A difference of 1 is worth a long wait."""
        return 0

    def starts(self, unit: str) -> Bools:
        """The events that begin a point, a wave, a cluster, or a `beat` of the film."""
        closed = self.index.is_a(ev.ClusterClosed)
        if unit in ("wave", "cluster"):
            return after(closed) & ~closed
        visits = self.index.is_a(ev.PointVisited)
        return visits | first_of_each_run(closed) if visits.any() else ~closed

    def phases(self) -> Sequence[int]:
        """The events at which a new part of the algorithm begins."""
        return ()

    def spans(self) -> Sequence[tuple[int, int]]:
        """The first and last event of each stretch that deserves a caption of its own."""
        return ()

    def oddities(self) -> Sequence[int]:
        """Events that deserve a caption though their kind does not."""
        return ()

    def landmarks(self) -> Mapping[str, Bools]:
        """The events that a player can jump to: clusters, contested or reclaimed."""
        return {}

    def questions(self, planner: CameraPlanner) -> Sequence[Question]:
        """What a quiz asks, in any order."""
        return ()

    def cuts(self, unit: str) -> Ints:
        """Step i holds the events from cuts[i - 1] to cuts[i]."""
        total = self.index.total
        starts = np.ones(total, dtype=np.bool_) if unit == "event" else self.starts(unit)
        return np.flatnonzero(np.r_[True, starts[1:], True][: total + 1])

    def telling(self, start: int, stop: int) -> int:
        """The position of the most telling event among these."""
        return start + int(self.index.kinds[start:stop].argmax())

    def name(self, point: int) -> str:
        return self.words.point(self.history.points, point)

    def ball(self, point: int, near: Ints | None = None) -> Ball:
        balls = self.history.algorithm.balls
        return ball_of(balls, point, near) if balls else Ball(point, growth=0)


def ball_of(space: Neighbourhoods, point: int, near: Ints | None = None) -> Ball:
    """With a spoke to each of `near`, by default the point's neighbours."""
    near = space.neighbours(point) if near is None else near
    return Ball(point, tuple(near[:: len(near) // MOST_SPOKES + 1].tolist()))

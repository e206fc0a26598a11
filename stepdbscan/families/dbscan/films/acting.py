"""One point's step, acted out: the visit, the count, the verdict, and what follows from it."""

from itertools import groupby

from stepdbscan.families.dbscan import events as ev
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.films.counting import count_ball
from stepdbscan.families.dbscan.films.narration import DbscanNarrator
from stepdbscan.story.frames import Arrow, Ball
from stepdbscan.story.motion import QUICK, SLOW
from stepdbscan.story.shot_builder import ShotBuilder

ONE_BY_ONE = 6
"""Up to this many like events are acted singly, and more are shown together."""
_COUNTED = (ev.NeighboursCounted, ev.CoreMarked, ev.BorderAssigned)
_ABOUT_ANOTHER = (ev.PointEnqueued, ev.NoiseReclaimed, ev.BorderContested, ev.CoresLinked)


class Acting:
    """Adds one featured step to a film, for `DbscanDirector`. `ball` is on the point concerned."""

    def __init__(
        self,
        narrator: DbscanNarrator[Dbscan],
        builder: ShotBuilder,
        step: range,
        ball: Ball,
        caption: str,
    ) -> None:
        self._narrator, self._builder, self._events = narrator, builder, narrator.events
        self._start, self._stop, self._ball, self._caption = step.start, step.stop, ball, caption

    def play(self, first: bool) -> None:
        """`first` says that the idea is new, so each consequence gets a caption of its own."""
        narrator, builder, start, ball = self._narrator, self._builder, self._start, self._ball
        telling, tally = (
            narrator.index.telling(start, self._stop),
            narrator.index.tally(start, self._stop),
        )
        counts = not isinstance(self._events[telling], _ABOUT_ANOTHER) and (
            any(tally[kind] for kind in _COUNTED)
            or (tally[ev.NoiseAssigned] and narrator.algorithm.decides_on_visit)
        )
        verdict = (
            narrator.sentence(self._events[telling], self._stop - start == 1)
            if first
            else self._caption
        )
        # A verdict is said when it is seen, so a count runs under a question.
        builder.say(narrator.words("ask", point=narrator.name(ball.point)) if counts else verdict)
        at = start + isinstance(self._events[start], ev.PointVisited)
        builder.visit(ball.point, k=at, lines=self._line(start))
        if counts:
            builder.fan_in()
            lines = self._line(min(at, self._stop - 1))
            count_ball(
                builder, narrator.algorithm.space, ball.point, narrator.min_samples, lines=lines
            )
        elif ball.spokes and not isinstance(self._events[telling], _ABOUT_ANOTHER):
            builder.fan_out(ball)
        builder.say(verdict)
        for kind, run in groupby(range(at, self._stop), lambda i: type(self._events[i])):
            self._happen(kind, list(run), first)
        builder.cut(k=self._stop)

    def _line(self, at: int) -> frozenset[str]:
        return frozenset([self._narrator.index.line(at)])

    def _happen(self, kind: type, run: list[int], first: bool) -> None:
        """A run of events of one kind: one by one if they are few, and otherwise together."""
        builder, narrator = self._builder, self._narrator
        if kind is ev.PointEnqueued and first and run[0] > self._start:
            builder.say(narrator.say_queued(len(run)))
        if kind is ev.ClusterOpened:
            builder.play(QUICK, lines=self._line(run[0]))
        elif kind is ev.NeighboursCounted:
            return
        elif len(run) > ONE_BY_ONE:
            builder.play(SLOW, k=run[-1] + 1, lines=self._line(run[0]))
        else:
            for at in run:
                self._one(at)

    def _one(self, at: int) -> None:
        builder, event, line = self._builder, self._events[at], self._line(at)
        match event:
            case ev.BorderAssigned() | ev.NoiseReclaimed() | ev.BorderContested():
                arrow = Arrow(event.core, event.point, cluster=event.cluster)
                builder.reach(
                    arrow,
                    lines=line,
                    marked=() if event.point == self._ball.point else (event.point,),
                )
                if isinstance(event, ev.BorderContested):
                    builder.turn_back()
                builder.play(SLOW, k=at + 1)
            case _:
                builder.play(SLOW, k=at + 1, lines=line)

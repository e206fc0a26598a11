"""The gestures of a film: how the camera, the ball, arrows, rings and tags move."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stepdbscan.space.neighbours import TIE
from stepdbscan.story.frames import (
    Arrow,
    Ball,
    Camera,
    Count,
    Moment,
    Tag,
)
from stepdbscan.story.motion import (
    CAMERA,
    QUICK,
    SLOW,
    USUAL,
    Motion,
)
from stepdbscan.story.shots import briskly, ease
from stepdbscan.story.timeline import Timeline
from stepdbscan.story.wording import Words

SPOKE = 0.42
"""Seconds for one spoke of a count."""
COUNTED_SLOWLY, HURRIED_COUNT = 8, 0.9
"""At most so many spokes are counted at that pace, and the rest share at most these seconds."""


class ShotBuilder(Timeline):
    """Directors and explainers call its methods in the order in which things are to happen.

    Where a method takes `**end`, those are other fields of the `Moment` that the gesture ends on.
    """

    # The camera.

    def look(self, point: int | None) -> None:
        """Move in on a point's neighbourhood or, with None, back to the whole."""
        self.move_to(None if point is None else self.planner.on(point, self.now.camera))

    def move_to(self, camera: Camera | None) -> None:
        """Move the camera or, where nothing moves, cut to its new view."""
        if camera != self.now.camera:
            self.play(CAMERA, self._glide(self.now.camera, camera), camera=camera)

    def _glide(self, start: Camera | None, end: Camera | None) -> Motion:
        return lambda moment, t: replace(moment, camera=self.planner.between(start, end, ease(t)))

    # The ball.

    def visit(self, point: int, seconds: float = SLOW, run: int | None = None, **end: Any) -> None:
        """The ball travels to a point, with the camera if need be, and grows to its size there."""
        old, start = self.frame.moments[run or 0].ball, self.now.camera
        end |= {"marked": (), "arrows": ()}
        self.tag(run=run)
        growth, hurried = old.growth if old else 0.0, seconds < USUAL
        if old and old.point != point:
            if old.count or not hurried:
                self.fan_in()
            camera = start if hurried else self.planner.on(point, start)
            moves = [self._glide(start, camera)] if camera != start else []
            moves.append(_travel(old.point))
            ball = Ball(point, growth=growth)
            self.play(
                CAMERA if camera != start else seconds,
                *moves,
                run=run,
                ball=ball,
                camera=camera,
                **end,
            )
        elif not hurried:
            self.look(point)
        if growth < 1:
            self.play(
                seconds,
                lambda m, t: _with_ball(m, growth=briskly(t)),
                run=run,
                ball=Ball(point),
                **end,
            )
        self.play(QUICK, run=run, **end)

    def introduce_centring(self, ball: Ball, words: Words, name: str) -> None:
        """Where the plane has no ball, show and say how the points move to give one, once."""
        cameras = (shot.frames[-1].moments[0].camera for shot in self.shots)
        if not self.planner.centres or any(each and each.centre for each in cameras):
            return
        self.say(words("centred_view", point=name))
        self.fan_in()
        self.let_go()
        self.cut(ball=None, marked=(ball.point,))
        self.pause(early=self.clock.reading_time(self.frame.caption) - 2 * CAMERA)
        camera = self.planner.centred_on(ball.point, ball.size)
        self.play(2 * CAMERA, self._glide(self.now.camera, camera), camera=camera)
        if not ball.growth:
            self.pause()
        self.cut(ball=Ball(ball.point, growth=0), marked=())
        if ball.growth:
            grown = Ball(ball.point, size=ball.size)
            self.play(SLOW, lambda m, t: _with_ball(m, growth=briskly(t)), ball=grown)

    def count(self, ball: Ball, totals: Sequence[float], needed: int, **end: Any) -> None:
        """Spokes reach the neighbours one by one. `totals` is the count before each, and after."""
        if self.planner.centres:
            self.look(ball.point)
        spokes = len(ball.spokes)
        slow = min(
            spokes, COUNTED_SLOWLY if spokes <= 1.5 * COUNTED_SLOWLY else needed - 1, COUNTED_SLOWLY
        )
        seconds = max(SPOKE * slow + min(HURRIED_COUNT, SPOKE / 2 * (spokes - slow)), QUICK)

        enough = next(
            (i for i, total in enumerate(totals) if total >= needed * (1 - TIE)), math.inf
        )

        def counter(reached: float) -> Count:
            met = min(max(2 * (reached - enough) + 1, 0), 1)
            return Count(totals[int(reached)], needed, met, complete=reached >= spokes)

        def counting(moment: Moment, share: float) -> Moment:
            beats = share * seconds / SPOKE
            late = (beats - slow) / max(seconds / SPOKE - slow, 1e-9)
            reached = min(beats if beats <= slow else slow + (spokes - slow) * late, spokes)
            return _with_ball(moment, reached=reached, count=counter(reached))

        self.play(seconds, counting, ball=replace(ball, count=counter(spokes)), **end)

    def hop(self, point: int, **end: Any) -> None:
        """The ball goes to a point under a camera that stays, and the arrows stay too."""
        old, start = self.now.ball, self.now.camera
        if start and start.centre and old and old.growth and old.point != point:
            # Only the point in the middle has a true ball, so the view goes with it.
            camera = self.planner.centred_on(point)
            travel = [self._glide(start, camera), _travel(old.point)]
            self.play(CAMERA, *travel, ball=Ball(point), camera=camera, **end)
        elif not old or not old.growth:
            self.play(SLOW, lambda m, t: _with_ball(m, growth=briskly(t)), ball=Ball(point), **end)
        elif old.point != point:
            self.play(SLOW, _travel(old.point), ball=Ball(point), **end)

    def fan_out(self, ball: Ball, seconds: float = USUAL) -> None:
        """The spokes go out in one sweep, uncounted."""
        self.play(seconds, lambda m, t: _with_ball(m, reached=t * len(ball.spokes)), ball=ball)

    def fan_in(self) -> None:
        """Draw the ball's spokes back in, and drop its counter."""
        if self.clock.moving and (ball := self.now.ball) and (ball.spokes or ball.count):
            self.play(
                QUICK,
                lambda m, t: replace(m, ball=replace(ball, reached=(1 - t) * len(ball.spokes))),
                ball=Ball(ball.point),
                arrows=(),
                marked=(),
            )

    def let_go(self, seconds: float = USUAL) -> None:
        """The ball shrinks to its point, from where it can travel on."""
        if self.clock.moving and (ball := self.now.ball) and ball.growth:
            gone = Ball(ball.point, growth=0)
            self.play(
                seconds,
                lambda m, t: replace(m, ball=replace(ball, growth=1 - ease(t))),
                ball=gone,
                arrows=(),
                marked=(),
            )

    # Arrows and tags.

    def reach(self, arrow: Arrow, run: int | None = None, **end: Any) -> None:
        """Grow an arrow from its source to its target, in place of any others."""
        self.play(
            SLOW,
            lambda m, t: replace(m, arrows=(arrow._replace(length=briskly(t)),)),
            run=run,
            arrows=(arrow,),
            **end,
        )

    def chain(self, arrow: Arrow, **end: Any) -> None:
        """As `reach`, but the earlier arrows stay."""
        kept = self.now.arrows
        self.play(
            SLOW,
            lambda m, t: replace(m, arrows=(*kept, arrow._replace(length=briskly(t)))),
            arrows=(*kept, arrow),
            **end,
        )

    def turn_back(self, to: float = 0.45) -> None:
        """Bounce the latest arrow off its target, back to the share `to` of its length."""
        *kept, arrow = self.now.arrows

        def falling(moment: Moment, t: float) -> Moment:
            return replace(moment, arrows=(*kept, arrow._replace(length=1 - (1 - to) * ease(t))))

        self.play(SLOW, falling, arrows=(*kept, arrow._replace(length=to)))

    def ring(self, points: tuple[int, ...]) -> None:
        """Put a ring round each of these points, one after another."""
        if points:
            seconds = min(QUICK * len(points), 2.0)
            self.play(
                seconds,
                lambda m, t: replace(m, marked=points[: math.ceil(t * len(points))]),
                marked=points,
            )

    def tag(self, *tags: Tag, run: int | None = None) -> None:
        """Fade these in or, with none, fade out those that are there."""
        shown = tags or self.frame.moments[run or 0].tags

        def fading(moment: Moment, t: float) -> Moment:
            return replace(
                moment, tags=tuple(each._replace(opacity=t if tags else 1 - t) for each in shown)
            )

        if shown:
            self.play(USUAL if tags else QUICK, fading, run=run, tags=tags)


def _travel(origin: int) -> Motion:
    return lambda moment, t: _with_ball(moment, origin=origin, travel=ease(t))


def _with_ball(moment: Moment, **changes: Any) -> Moment:
    assert moment.ball
    return replace(moment, ball=replace(moment.ball, **changes))

"""A film as it is being directed: each call adds what happens next.

The shots that come out hold functions of time alone, so any frame can be drawn by itself.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from stepdbscan.space.neighbours import TIE
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import (
    Arrival,
    Arrow,
    Ball,
    Camera,
    Count,
    Frame,
    LightMove,
    Moment,
    Tag,
)
from stepdbscan.story.shots import Clock, Shot, briskly, ease
from stepdbscan.story.transition import between

QUICK, USUAL, SLOW, CAMERA = 0.35, 0.6, 0.7, 1.1
"""Seconds for one motion."""
LIGHT = 0.45
SPOKE, COUNTED_SLOWLY, HURRIED_COUNT = 0.42, 8, 0.9
FRONT_RATE, FADE = 15, 0.4
"""In routine work: batches of changes a second, and the seconds that each takes."""

Change = Callable[[Moment, float], Moment]
"""From the moment that a motion ends on, and a share of the way, to the moment to show."""


class ShotBuilder:
    def __init__(self, clock: Clock, planner: CameraPlanner, frame: Frame) -> None:
        self.clock, self.planner, self.frame = clock, planner, frame
        self.shots: list[Shot] = []
        self._said = 0.0

    @property
    def now(self) -> Moment:
        return self.frame.moments[0]

    # Captions and time.

    def say(self, caption: str) -> None:
        """Change the caption, once the last has been read."""
        if caption != self.frame.caption:
            self.pause()
            self.frame, self._said = replace(self.frame, caption=caption), 0

    def pause(self, at_least: float = 0, early: float = 0) -> None:
        """Stand still until the caption is read, or until `early` seconds before that."""
        unread = self.clock.reading_time(self.frame.caption) - early - self._said
        if self.frame.caption and (seconds := max(unread, at_least)) > 1e-6:
            self.add(Shot([self.frame], seconds))

    def finish(self, brevity: float, at_least: float = 0) -> None:
        """Give the caption only a share of its time."""
        seconds = brevity * max(self.clock.reading_time(self.frame.caption), at_least)
        self.add(Shot([self.frame], max(seconds - self._said, seconds / 4)))
        self._said = math.inf

    def conclude(self, result: Frame) -> None:
        """Whatever was pointed out gives way, and the marks take their last form."""
        start, seconds = self.frame, CAMERA if self.now.camera else USUAL

        def at(share: float) -> Frame:
            pairs = zip(start.moments, result.moments, strict=True)
            moments = (
                self._leaving(old, _following(old, new, share, seconds), share)
                for old, new in pairs
            )
            return replace(result, moments=tuple(moments))

        self.frame = result
        if self.clock.moving and start.changed(marked=()).moments != result.moments:
            self.add(Shot([result], seconds, key=False, motion=at))

    def add(self, shot: Shot) -> None:
        self.shots.append(shot)
        self.frame, self._said = shot.frames[-1], self._said + shot.seconds

    def cut(self, run: int | None = None, **changes: Any) -> None:
        """Change one run's moment, or every run's, at once."""
        moments = self.frame.moments
        changed = (replace(m, **changes) if run in (None, i) else m for i, m in enumerate(moments))
        self.frame = replace(self.frame, moments=tuple(changed))

    def play(self, seconds: float, *changes: Change, run: int | None = None, **end: Any) -> None:
        """Move to the moment that has the fields `end`. Light and marks follow unasked."""
        start = self.frame
        self.cut(run, **end)
        last = self.frame
        if not self.clock.moving or (last == start and not changes):
            return

        def at(share: float) -> Frame:
            moments = []
            for i, (before, after) in enumerate(zip(start.moments, last.moments, strict=True)):
                moment = _following(before, after, share, seconds)
                for change in changes if run in (None, i) else ():
                    moment = change(moment, share)
                moments.append(moment)
            return replace(last, moments=tuple(moments))

        self.add(Shot([last], seconds, key=False, motion=at))

    def become(self, moment: Moment, seconds: float) -> None:
        """Move to a whole moment of one run, under the same camera."""
        start = self.frame
        self.frame = last = replace(start, moments=(replace(moment, camera=self.now.camera),))
        if self.clock.moving:
            self.add(Shot([last], seconds, key=False, motion=partial(between, start, last)))

    # The camera.

    def look(self, point: int | None) -> None:
        """Move in on a point's neighbourhood or, with None, back to the whole."""
        start = self.now.camera
        end = None if point is None else self.planner.on(point, start)
        if self.clock.moving and end != start:
            self.play(CAMERA, self._glide(start, end), camera=end)

    def move_to(self, camera: Camera | None) -> None:
        """Unlike `look`, it goes there in a slide too."""
        if camera != self.now.camera:
            self.play(CAMERA, self._glide(self.now.camera, camera), camera=camera)

    def _glide(self, start: Camera | None, end: Camera | None) -> Change:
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
            camera = start if hurried or not self.clock.moving else self.planner.on(point, start)
            moves = [self._glide(start, camera)] if camera != start else []
            moves.append(lambda m, t: _with_ball(m, origin=old.point, travel=ease(t)))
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

    def count(self, ball: Ball, totals: Sequence[float], needed: int, **end: Any) -> None:
        """Spokes reach the neighbours one by one. `totals` is the count before each, and after."""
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
        old = self.now.ball
        if not old or not old.growth:
            self.play(SLOW, lambda m, t: _with_ball(m, growth=briskly(t)), ball=Ball(point), **end)
        elif old.point != point:
            self.play(
                SLOW,
                lambda m, t: _with_ball(m, origin=old.point, travel=ease(t)),
                ball=Ball(point),
                **end,
            )

    def fan_out(self, ball: Ball, seconds: float = USUAL) -> None:
        """The spokes go out in one sweep, uncounted."""
        self.play(seconds, lambda m, t: _with_ball(m, reached=t * len(ball.spokes)), ball=ball)

    def fan_in(self) -> None:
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
        """The newest arrow."""
        *kept, arrow = self.now.arrows

        def falling(moment: Moment, t: float) -> Moment:
            return replace(moment, arrows=(*kept, arrow._replace(length=1 - (1 - to) * ease(t))))

        self.play(SLOW, falling, arrows=(*kept, arrow._replace(length=to)))

    def ring(self, points: tuple[int, ...]) -> None:
        """One after another."""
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

    # Routine work.

    def flow(
        self, seconds: float, *ks: Callable[[float], int], lines: frozenset[str] = frozenset()
    ) -> None:
        """One front: `ks` give each run's state for a share of the way. The camera draws back."""
        start, batches = self.frame, max(round((seconds - FADE) * FRONT_RATE), 1)
        fade = max(seconds * FRONT_RATE - batches, 1)
        ends = (Moment(k(1), lines=lines) for k in ks)
        last = replace(start, moments=tuple(ends))

        def moment(before: Moment, k: Callable[[float], int], share: float) -> Moment:
            def state(batch: int) -> int:
                return k(min(batch / batches, 1)) if batch > 0 else before.k

            now, elapsed = share * (batches + fade), share * seconds
            newest = min(math.ceil(now), batches)
            recent = range(max(math.floor(now - fade) + 1, 0), newest)
            arrivals = tuple(
                Arrival(state(b), (now - b) / fade) for b in recent if state(b) != state(b + 1)
            )
            shown = Moment(
                state(newest), arrivals=arrivals, lines=lines, flowing=True, hurried=True
            )
            return self._leaving(before, shown, elapsed / min(seconds, CAMERA))

        def at(share: float) -> Frame:
            return replace(
                last,
                moments=tuple(moment(m, k, share) for m, k in zip(start.moments, ks, strict=True)),
            )

        self.add(Shot([last], seconds, motion=at))

    def _leaving(self, before: Moment, moment: Moment, share: float) -> Moment:
        """What was being pointed out gives way, as `share` goes to 1."""
        if share >= 1:
            return moment
        early = min(share * CAMERA / USUAL, 1)
        ball = (
            replace(before.ball, growth=before.ball.growth * (1 - ease(early)))
            if before.ball and early < 1
            else None
        )
        return replace(
            moment,
            ball=ball,
            camera=before.camera and self.planner.between(before.camera, None, ease(share)),
            slide=LightMove(before.lines, briskly(early)) if early < 1 else None,
            tags=tuple(tag._replace(opacity=1 - early) for tag in before.tags if early < 1),
        )


def _following(before: Moment, after: Moment, share: float, seconds: float) -> Moment:
    changed = (before.k, before.final) != (after.k, after.final)
    return replace(
        after,
        arrivals=(Arrival(before.k, share),) if changed else (),
        arrows=after.arrows
        or tuple(each._replace(length=each.length * (1 - share)) for each in before.arrows),
        slide=LightMove(before.lines, briskly(min(share * seconds / min(LIGHT, seconds), 1)))
        if before.lines != after.lines
        else None,
    )


def _with_ball(moment: Moment, **changes: Any) -> Moment:
    assert moment.ball
    return replace(moment, ball=replace(moment.ball, **changes))

"""The shots of a film as they are added, one after another.

A `Timeline` holds the current frame. `cut` changes that frame at once, and `play` adds a shot that
moves to the changed frame. It also tracks how long the caption has been on screen, so that `say`
can wait until it has been read. Where the clock is not `moving`, motions take no time and only
their last frames remain.

A shot's motion is a function of time alone, so any frame can be drawn without those before it.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.frames import (
    Arrival,
    Camera,
    Frame,
    Moment,
)
from stepdbscan.story.motion import (
    CAMERA,
    QUICK,
    USUAL,
    Motion,
    animated,
    arrows_retract,
    ball_shrinks,
    during,
    highlight_moves,
    markers_change,
    tags_fade,
    together,
    until,
)
from stepdbscan.story.shots import Clock, Shot, ease
from stepdbscan.story.transition import between

HIGHLIGHT = 0.45
"""Seconds for the pseudocode's highlight to slide, however long the motion that it is part of."""
FRONT_RATE, FADE = 15, 0.4
"""In routine work: batches of changes a second, and the seconds that each takes."""


class Timeline:
    """Captions, pauses and whole-picture motions. `ShotBuilder` adds the gestures to it."""

    def __init__(self, clock: Clock, planner: CameraPlanner, frame: Frame) -> None:
        self.clock, self.planner, self.frame = clock, planner, frame
        self.shots: list[Shot] = []
        self._said = 0.0

    @property
    def now(self) -> Moment:
        """The current moment of the first run."""
        return self.frame.moments[0]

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
        """End the caption after only the share `brevity` of its usual time, for a short film."""
        seconds = brevity * max(self.clock.reading_time(self.frame.caption), at_least)
        self.add(Shot([self.frame], max(seconds - self._said, seconds / 4)))
        self._said = math.inf

    def add(self, shot: Shot) -> None:
        self.shots.append(shot)
        self.frame, self._said = shot.frames[-1], self._said + shot.seconds

    def cut(self, run: int | None = None, **changes: Any) -> None:
        """Change one run's moment, or every run's, at once."""
        moments = self.frame.moments
        changed = (replace(m, **changes) if run in (None, i) else m for i, m in enumerate(moments))
        self.frame = replace(self.frame, moments=tuple(changed))

    def play(self, seconds: float, *motions: Motion, run: int | None = None, **end: Any) -> None:
        """Move one run, or every run, to the moment that has the fields `end`.

        Besides `motions`, the pseudocode highlight, the markers and old arrows are animated too.
        """
        start = self.frame
        self.cut(run, **end)
        if not self.clock.moving or (self.frame == start and not motions):
            return
        each_run = [
            together(
                markers_change(before),
                arrows_retract(before),
                during(0, min(HIGHLIGHT / seconds, 1), highlight_moves(before)),
                *(motions if run in (None, i) else ()),
            )
            for i, before in enumerate(start.moments)
        ]
        self.add(Shot([self.frame], seconds, motion=animated(self.frame, each_run)))

    def become(self, moment: Moment, seconds: float) -> None:
        """Move to a whole moment of one run, under the same camera."""
        start = self.frame
        self.frame = last = replace(start, moments=(replace(moment, camera=self.now.camera),))
        if self.clock.moving:
            self.add(Shot([last], seconds, motion=partial(between, start, last)))

    def conclude(self, result: Frame) -> None:
        """Clear away whatever was pointed out, while the markers take their final look."""
        start, seconds = (
            self.frame,
            CAMERA if self.now.camera != result.moments[0].camera else USUAL,
        )
        self.frame = result
        if self.clock.moving and start.changed(marked=()).moments != result.moments:
            each_run = [
                together(
                    markers_change(before),
                    arrows_retract(before),
                    self._clearing(before, after.camera),
                )
                for before, after in zip(start.moments, result.moments, strict=True)
            ]
            self.add(Shot([result], seconds, motion=animated(result, each_run)))

    def spread(self, seconds: float) -> None:
        """The code leaves, and the result takes its room."""
        self.frame = last = replace(self.frame, spread=1)
        if self.clock.moving:
            self.add(Shot([last], seconds, motion=lambda t: replace(last, spread=t)))

    def flow(
        self,
        seconds: float,
        *ks: Callable[[float], int],
        lines: frozenset[str] = frozenset(),
        camera: Camera | None = None,
        marked: tuple[int, ...] = (),
    ) -> None:
        """Play routine work as one advancing front, seen through `camera` or from afar.

        There is one of `ks` for each run. It gives the events done at a share of the way.
        """
        last = replace(
            self.frame,
            moments=tuple(Moment(k(1), camera=camera, lines=lines, marked=marked) for k in ks),
        )
        each_run = [
            together(
                _front(before, k, seconds),
                until(min(QUICK / seconds, 1), arrows_retract(before)),
                until(min(CAMERA / seconds, 1), self._clearing(before, camera)),
            )
            for before, k in zip(self.frame.moments, ks, strict=True)
        ]
        self.add(Shot([last], seconds, motion=animated(last, each_run)))

    def _clearing(self, before: Moment, end: Camera | None) -> Motion:
        """The ball, the highlight and the tags go, and the camera moves to `end`."""

        def glide(moment: Moment, share: float) -> Moment:
            if before.camera == end:
                return moment
            return replace(moment, camera=self.planner.between(before.camera, end, ease(share)))

        going = together(ball_shrinks(before), highlight_moves(before), tags_fade(before))
        return together(until(USUAL / CAMERA, going), until(1, glide))


def _front(before: Moment, k: Callable[[float], int], seconds: float) -> Motion:
    """The events are played in batches, and each batch is still fading in as the next begins."""
    batches = max(round((seconds - FADE) * FRONT_RATE), 1)
    fade = max(seconds * FRONT_RATE - batches, 1)

    def state(batch: int) -> int:
        return k(min(batch / batches, 1)) if batch > 0 else before.k

    def motion(moment: Moment, share: float) -> Moment:
        now = share * (batches + fade)
        newest = min(math.ceil(now), batches)
        recent = range(max(math.floor(now - fade) + 1, 0), newest)
        arrivals = tuple(
            Arrival(state(b), (now - b) / fade) for b in recent if state(b) != state(b + 1)
        )
        return replace(moment, k=state(newest), arrivals=arrivals, flowing=True, hurried=True)

    return motion

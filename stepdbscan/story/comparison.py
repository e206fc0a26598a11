"""Several runs side by side: they start together, keep in step, and end on what differs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from stepdbscan.analysis.change import Change
from stepdbscan.story.asides import Aside
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.differences import same_places, what_differs, why_it_differs
from stepdbscan.story.frames import Frame, Lazy, Moment
from stepdbscan.story.motion import CAMERA, SLOW, Motion, animated
from stepdbscan.story.run import RunStory
from stepdbscan.story.seams import at_the_seam
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot, ease, length
from stepdbscan.story.story import Story
from stepdbscan.story.timeline import FADE
from stepdbscan.story.transition import between

RUN_SECONDS, SLOWEST_STEP = 16, 0.7
"""The most seconds for the runs as a whole, and for one step."""
MOST_RINGED = 60
"""More rings than this would hide the picture, so none is drawn."""
ALL_RINGED = 10
"""A comparison rings up to this many points that differ. Of more, a few stand for the rest."""
CONTEXT = 0.6
"""A close-up of differences has this share of the zoom that would just hold them."""


@dataclass(frozen=True)
class Pause:
    """A stop in a comparison, at which `act` shows something."""

    progress: float
    """How far through the runs it comes."""
    act: Callable[[ShotBuilder], None]


class ComparisonStory(Story):
    """The story of `compare`. All runs advance by the same share of their steps."""

    def __init__(self, runs: Sequence[RunStory], names: Sequence[str], lesson: str | None) -> None:
        self.runs, self.names, self._lesson = runs, names, lesson
        self.narrators = [run.narrator for run in runs]
        self.words = self.narrators[0].words
        self._steps = max(len(run.cuts) - 1 for run in runs)
        first, *others = (narrator.history.result for narrator in self.narrators)
        self._differ = [Change(first, other).differs for other in others]
        self.differing: list[int] = np.flatnonzero(np.any(self._differ, axis=0)).tolist()

    @property
    def planners(self) -> list[CameraPlanner]:
        """One for each plot. Runs on the same plane share one, and so have the same camera."""
        first = self.narrators[0].algorithm
        return [
            (self.runs[0] if same_places(first, run.narrator.algorithm) else run).planner
            for run in self.runs
        ]

    def opening(self) -> str:
        rows, *others = (narrator.history.points.present for narrator in self.narrators)
        same = all(np.array_equal(rows, each) for each in others)
        key = "compare_opening" if same else "compare_opening_table"
        return self.words(key, n=len(rows), runs=len(self.runs))

    def running(self) -> list[str]:
        """What is said while the runs go on: how each works."""
        said = (narrator.contrast(self.narrators) for narrator in self.narrators)
        return list(dict.fromkeys(filter(None, said))) or [self.words("compare_running")]

    def resumed(self, caption: str) -> str:
        """What is said in its place when the runs go on after a pause."""
        return caption

    def event_about(self, point: int, kind: str | None) -> int:
        return self.runs[0].event_about(point, kind)

    def pauses(self) -> list[Pause]:
        """One for each event of the first run that a cue or `focus` asks to see."""
        return list(map(self.pause_at, dict.fromkeys(self.runs[0].wanted)))

    def pause_at(self, event: int) -> Pause:
        first = self.runs[0]
        return Pause(first.step_of(event) / (len(first.cuts) - 1), partial(self._show, event))

    def _show(self, event: int, builder: ShotBuilder) -> None:
        first = self.runs[0]
        frame, point = first.event_frame(event), int(first.director.point_events.points[event])
        builder.say(self.words("in_run", run=self.names[0], what=frame.caption))
        builder.cut(ball=None, arrows=(), marked=())
        if ball := frame.moments[0].ball:
            cameras = [planner.on(ball.point, None) for planner in self.planners]
            pairs = zip(builder.frame.moments, cameras, strict=True)
            moments = tuple(replace(moment, camera=camera) for moment, camera in pairs)
            self._glide(builder, replace(builder.frame, moments=moments))
            start = builder.frame
            builder.cut(0, ball=ball)
            if builder.clock.moving:
                builder.add(Shot([builder.frame], 2 * SLOW, partial(between, start, builder.frame)))
        builder.ring((point,))

    def point_out(self, builder: ShotBuilder, points: tuple[int, ...]) -> None:
        """Show the points that an ending speaks of."""
        builder.ring(points)

    def agreement(self) -> str:
        """What is said if no run differs."""
        return self.words("compare_same")

    def verdict(self, run: int) -> str:
        """What a run does otherwise than the first, and why."""
        words, first, other = self.words, self.narrators[0], self.narrators[run]
        what = what_differs(words, first.history.result, other.history.result)
        if what is None:
            return words("differs_not", run=self.names[run])
        cause, total = why_it_differs(first, other), len(self.differing)
        key = "differs_because" if cause else "differs"
        return words(key, run=self.names[run], what=what, cause=cause, n=total)

    def _result(self, caption: str, points: Sequence[int]) -> Frame:
        marked = tuple(points) if len(points) <= ALL_RINGED else ()
        moments = (Moment(int(run.cuts[-1]), marked=marked, final=True) for run in self.runs)
        return Frame(tuple(moments), caption)

    def _close_up(self, run: int) -> Frame:
        """A few of a run's many differences. Runs on the same plane share one camera."""
        old, new = (self.narrators[each].history.result for each in (0, run))
        few, across = at_the_seam(old, new, self._differ[run - 1], self.runs[0].planner)
        cameras = []
        for planner, narrator in zip(self.planners, self.narrators, strict=True):
            shown = np.intersect1d([*few, *across], narrator.history.points.present).tolist()
            near = planner.around(shown) if shown else None
            wider = near and near._replace(zoom=CONTEXT * near.zoom)
            cameras.append(wider if wider and wider.zoom > 1.3 else None)
        total = int(self._differ[run - 1].sum())
        frame = self._result(
            self.words("differs_few", run=self.names[run], n=len(few), total=total), few
        )
        moments = (replace(m, camera=c) for m, c in zip(frame.moments, cameras, strict=True))
        return replace(frame, moments=tuple(moments))

    def _endings(self, close_ups: bool = True) -> list[Frame]:
        """Each run's difference with its points ringed, or a few close up, and then the lesson."""
        endings = []
        for run, differs in enumerate(self._differ, 1):
            endings.append(self._result(self.verdict(run), np.flatnonzero(differs).tolist()))
            if close_ups and differs.sum() > ALL_RINGED:
                endings.append(self._close_up(run))
        if not self.differing:
            endings = [self._result(self.agreement(), ())]
        if self._lesson:
            lesson = self.words.language.text(self._lesson)
            lesson = lesson if lesson[-1] in ".!?。！？" else self.words("sentence", what=lesson)
            endings.append(self._result(lesson, self.differing))
        return endings

    def still(self) -> Frame:
        """The lesson or, with none, every difference if they fit, and else the gravest."""
        captions = [frame.caption for frame in self._endings(close_ups=False)]
        told = " ".join(dict.fromkeys(captions))
        gravest = (
            max(range(len(self._differ)), key=lambda i: self._differ[i].sum())
            if self.differing
            else 0
        )
        caption = captions[-1] if self._lesson else told if len(told) < 170 else captions[gravest]
        if len(self.differing) > ALL_RINGED and not self._lesson:
            counted = self.words("differs_count", n=len(self.differing))
            caption = f"{caption if len(caption + counted) < 170 else captions[gravest]} {counted}"
        return self._result(caption, self.differing)

    @property
    def numbers(self) -> range:
        return range(self._steps + 2)

    def frame(self, number: int, since: int | None = None) -> Frame:
        if number == 0:
            return Frame((Moment(0),) * len(self.runs), self.opening())
        if number > self._steps:
            return self.still()
        progress, running = number / self._steps, self.running()
        moments = (run.frame(_step(run, progress)).moments[0] for run in self.runs)
        return Frame(tuple(moments), running[min(int(progress * len(running)), len(running) - 1)])

    def asides(self) -> Sequence[Aside]:
        found = []
        for run, story in enumerate(self.runs):
            pace = self._steps / (len(story.cuts) - 1)
            for aside in story.asides():
                step = int((aside.step - 1) * pace + 1e-6) + 1
                own = aside.frame or partial(story.frame, aside.step)
                k = int(self.runs[0].cuts[_step(self.runs[0], min(step / self._steps, 1))])
                found.append(Aside(aside.kind, step, k, partial(self._beside, step, run, own)))
        return sorted(found, key=lambda each: each.step)

    def _beside(self, step: int, run: int, own: Callable[[], Frame]) -> Frame:
        """One run's frame, while the others stand by."""
        frame, moments = own(), list(self.frame(step).changed(ball=None, marked=()).moments)
        moments[run] = frame.moments[0]
        return Frame(tuple(moments), self.words("in_run", run=self.names[run], what=frame.caption))

    def flipbook(self, fps: float) -> Sequence[Frame]:
        return Lazy(self._steps, lambda i: self.frame(i + 1 + (i + 1 == self._steps)))

    def shots(self, clock: Clock) -> list[Shot]:
        """A `duration` is met by the pace of the runs, as far as the captions allow."""
        usual, duration = min(RUN_SECONDS, SLOWEST_STEP * self._steps), self.runs[0].duration
        shots = self._shots(clock, usual, close_ups=True)
        if not duration:
            return shots
        # Close-ups are dropped before the runs are hurried.
        if not (close_ups := length(shots) <= duration):
            shots = self._shots(clock, usual, close_ups)
        return self._shots(clock, max(usual + duration - length(shots), 1), close_ups)

    def _shots(self, clock: Clock, seconds: float, close_ups: bool) -> list[Shot]:
        builder, done = ShotBuilder(clock, self.runs[0].planner, self.frame(0)), 0.0
        running = self.running()
        stops = [Pause((i + 1) / len(running), lambda _: None) for i in range(len(running))]
        for pause in sorted([*self.pauses(), *stops], key=lambda each: each.progress):
            if pause.progress > done:
                caption = running[int(done * len(running) + 1e-9)]
                self._flow(builder, done, pause.progress, caption, seconds)
            pause.act(builder)
            done = pause.progress
        for ending in self._endings(close_ups):
            builder.say(ending.caption)
            if any(moment.camera for moment in (*builder.frame.moments, *ending.moments)):
                self._travel(builder, ending.changed(marked=()))
            else:
                builder.conclude(ending.changed(marked=()))
            if any(moment.camera for moment in ending.moments):
                builder.ring(ending.moments[0].marked)
            else:
                self.point_out(builder, ending.moments[0].marked)
        if ending.moments[0].camera and builder.clock.moving:
            # The film ends on the whole result.
            builder.say(self.still().caption)
            self._travel(builder, self.still())
        builder.pause(RESULT_HOLD)
        return builder.shots

    def _travel(self, builder: ShotBuilder, end: Frame) -> None:
        """Each run's camera glides to where `end` has it, once the runs are over."""
        if not builder.now.final or not builder.clock.moving:
            builder.conclude(end.changed(camera=None))
        self._glide(builder, end)

    def _glide(self, builder: ShotBuilder, end: Frame) -> None:
        start = builder.frame

        def glide(run: RunStory, before: Moment) -> Motion:
            def motion(moment: Moment, share: float) -> Moment:
                way = run.planner.between(before.camera, moment.camera, ease(share))
                return replace(
                    moment, camera=way if before.camera != moment.camera else moment.camera
                )

            return motion

        builder.frame = end
        if builder.clock.moving and start.moments != end.moments:
            glides = list(map(glide, self.runs, start.moments))
            builder.add(Shot([end], CAMERA, motion=animated(end, glides)))

    def _flow(
        self, builder: ShotBuilder, begin: float, end: float, caption: str, whole: float
    ) -> None:
        seconds = (end - begin) * whole + FADE
        # A short way between two pauses needs no caption of its own.
        if any(shot.frames[-1].caption == caption for shot in builder.shots):
            caption = self.resumed(caption)

        def k(run: RunStory, share: float) -> int:
            return int(run.cuts[_step(run, begin + (end - begin) * share)])

        if seconds > builder.clock.reading_time(caption) / 2 or not begin:
            builder.say(caption)
            seconds = max(seconds, builder.clock.reading_time(caption))
        else:
            builder.say("")
            if builder.now.camera:
                # The way is too short for the camera to leave and come back.
                for position, run in enumerate(self.runs):
                    builder.play(FADE, run=position, k=k(run, 1))
                return
        if builder.clock.moving:
            builder.flow(seconds, *(partial(k, run) for run in self.runs))
            return
        count, frame = (
            max(min(round((end - begin) * self._steps), round(seconds * builder.clock.fps)), 1),
            builder.frame,
        )
        frames = Lazy(
            count,
            lambda i: replace(
                frame, moments=tuple(Moment(k(run, (i + 1) / count)) for run in self.runs)
            ),
        )
        builder.add(Shot(frames, seconds))


def _step(run: RunStory, progress: float) -> int:
    """The run's step that is this share of the way through it."""
    return math.ceil(progress * (len(run.cuts) - 1) - 1e-6)

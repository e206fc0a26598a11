"""One run's film, steps and still, as its options ask for them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from stepdbscan.data.arrays import Ints
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.settings import limits
from stepdbscan.settings.cues import END, START
from stepdbscan.settings.errors import InputError, unknown
from stepdbscan.settings.options import Options
from stepdbscan.story.asides import Aside
from stepdbscan.story.beats import FEWER_PAGES
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.chart_entrance import MAKING_WAY, with_entrance
from stepdbscan.story.cued import cue_seconds
from stepdbscan.story.director import Director
from stepdbscan.story.frames import Ball, Frame, Lazy, Moment
from stepdbscan.story.motion import CAMERA
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.pacing import FEW_STEPS, Pacing
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot, length, lengthened
from stepdbscan.story.story import Story
from stepdbscan.story.visits import MOST_VISITS

FILM_SECONDS, RICH_FILM_SECONDS, SMALL_FILM_SECONDS = 60, 82, 90
STEP = 1.4
"""Seconds for the motion into a step that is not acted out."""
SPREAD = 1.2
"""Seconds for the result to take the room of the code."""
ENDS = 0.25
"""The most of a film that its opening and its result may take."""
LOOK = 2.0
"""The least seconds for which the camera rests on a cluster that it visits."""


class RunStory(Story):
    """Step 0 is the bare data, steps 1 to n are the work, and step n + 1 is the result."""

    ranged = True
    chart_since: int | None = None
    """If the picture has a main chart, the number of events for which that is still empty."""

    def __init__(
        self, director: Director[Narrator[Algorithm]], planner: CameraPlanner, options: Options
    ) -> None:
        self.director, self.narrator = director, director.narrator
        self.planner, self._options = planner, options
        self._chosen = options.step != "auto" or options.steps is not None
        self.unit = options.step if options.step != "auto" else director.unit
        self.duration = options.duration
        self._only = None if options.dwell is None else self._kinds(options.dwell)

    def _kinds(self, names: Sequence[str]) -> list[type]:
        known = {kind.__name__: kind for kind in self.director.index.ranking}
        for name in [name for name in names if name not in (*known, "none")]:
            raise unknown("event to dwell on", name, ["none", *known])
        return [known[name] for name in names if name != "none"]

    def event_about(self, point: int, kind: str | None) -> int:
        return self.director.point_events.find(point, kind)

    @cached_property
    def wanted(self) -> list[int]:
        """The events that `focus` and the cues ask to see."""
        find, cues = self.director.history.points.find, self._options.cue or ()
        cued = (self.event_about(find(c.at), c.event) for c in cues if c.at not in (START, END))
        return [*(self.event_about(point, None) for point in self.director.focus), *cued]

    @cached_property
    def cuts(self) -> Ints:
        return self.director.cuts(self.unit)

    @property
    def numbers(self) -> range:
        first, last = self._options.steps or (0, None)
        if max(first, last or 0) > len(self.cuts):
            raise InputError(
                f"There is no step {max(first, last or 0)}. By {self.unit}, this run has steps "
                f"0 to {len(self.cuts)}."
            )
        return range(first, (len(self.cuts) if last is None else last) + 1)

    def frame(self, number: int, since: int | None = None) -> Frame:
        if number == 0:
            return Frame((Moment(0),), self._opening_step)
        if number == len(self.cuts):
            return Frame((Moment(int(self.cuts[-1]), final=True),), self._conclusion)
        start = self.cuts[number - 1 if since is None else since]
        return self._centred(self.director.frame(int(start), int(self.cuts[number])))

    @cached_property
    def _conclusion(self) -> str:
        caption, rows = self.narrator.conclusion(), self.director.history.points.present
        hidden = len(rows) - len(self.planner.in_window(rows))
        return f"{caption} {self.narrator.words('result_cropped')}" if hidden else caption

    @cached_property
    def _opening_step(self) -> str:
        """Steps have no time set aside to show the points moving, so the first says it in words."""
        caption = self.narrator.opening()
        if self.planner.centres and self._first_ball:
            return f"{caption} {self.narrator.words('centred_steps')}"
        return caption

    @cached_property
    def _first_ball(self) -> Ball | None:
        return self.director.first_ball(self.planner)

    def _centred(self, frame: Frame) -> Frame:
        return replace(frame, moments=tuple(map(self.planner.centred, frame.moments)))

    def _spreads(self, frame: Frame) -> bool:
        """Whether it shows the result beside code of which no line is running."""
        moment = frame.moments[0]
        has_code = self._options.layout == "lecture" and self.chart_since is None
        return has_code and moment.final and not moment.lines

    def _before_chart(self, frame: Frame) -> Frame:
        """The plot has all the room if the main chart is still empty."""
        is_empty = self.chart_since is not None and frame.moments[0].k <= self.chart_since
        return replace(frame, spread=1) if is_empty else frame

    def _slide(self, number: int) -> Frame:
        """A step with the camera on its ball. A player has none, as its points must stay put."""
        frame = self.frame(number)
        frame = replace(frame, moments=tuple(map(self.planner.framed, frame.moments)))
        return replace(frame, spread=1) if self._spreads(frame) else frame

    def still(self) -> Frame:
        return self._before_chart(self._slide(self.numbers[-1]))

    def bare(self) -> Frame:
        return self._before_chart(self._start)

    @property
    def _start(self) -> Frame:
        return Frame((Moment(self.events_before(self.numbers.start)),), "")

    def events_before(self, number: int) -> int:
        return int(self.cuts[min(max(number - 1, 0), len(self.cuts) - 1)])

    def step_of(self, event: int) -> int:
        return int(np.searchsorted(self.cuts, event, "right"))

    def event_frame(self, event: int) -> Frame:
        return self._centred(self.director.frame(event, event + 1))

    def asides(self) -> Sequence[Aside]:
        """A step is about the cluster that it opens, but it can hold several other landmarks."""
        marks = self.director.landmarks().items()
        found = sorted((at, kind) for kind, flags in marks for at in np.flatnonzero(flags).tolist())
        steps = np.searchsorted(self.cuts, [at for at, _ in found], "right").tolist()
        return [
            Aside(kind, step, at + 1, None if kind == "clusters" else partial(self.event_frame, at))
            for (at, kind), step in zip(found, steps, strict=True)
        ]

    def questions(self) -> Sequence[Aside]:
        asked = sorted(self.director.questions(self.planner), key=lambda each: each.event)
        return [
            Aside("question", self.step_of(q.event), q.event, partial(replace, q.frame), q)
            for q in asked
        ]

    def _step_by_step(self, clock: Clock) -> list[Shot]:
        """A beat for each step that the user chose."""
        limits.require(len(self.numbers), limits.PAGES, "pages", FEWER_PAGES)
        builder = ShotBuilder(clock, self.planner, self._start)
        for frame in map(self._slide, self.numbers):
            builder.frame = replace(builder.frame, caption=frame.caption)
            if frame.spread:
                self.conclude(builder, replace(frame, spread=0))
                builder.spread(SPREAD)
            elif builder.shots:
                builder.move_to(frame.moments[0].camera)
                builder.become(frame.moments[0], STEP)
            builder.add(replace(clock.hold(frame), closes=True))
        return builder.shots

    def shots(self, clock: Clock) -> list[Shot]:
        shots = self._told(clock)
        return shots if self.chart_since is None else with_entrance(shots, self.chart_since, clock)

    def _told(self, clock: Clock) -> list[Shot]:
        if clock.clicked and self._chosen:
            return self._step_by_step(clock)
        if self.duration:
            cued = cue_seconds(self._options.cue or (), clock)
            entrance = MAKING_WAY * (clock.moving and self.chart_since is not None)
            duration = max(self.duration - cued - entrance, self.duration / 4)
            return lengthened(self._lecture(clock, duration), duration)
        few = len(self.director.cuts("beat")) <= 2 * FEW_STEPS
        usual = RICH_FILM_SECONDS if self.director.has_many_ideas else FILM_SECONDS
        return self._lecture(clock, SMALL_FILM_SECONDS if few else usual)

    @property
    def _work(self) -> range:
        return range(max(self.numbers.start, 1), min(self.numbers.stop, len(self.cuts)))

    def _lecture(self, clock: Clock, seconds: float) -> list[Shot]:
        numbers, work, result = self.numbers, self._work, self.frame(len(self.cuts))
        cuts = self.cuts[work.start - 1 : work.stop] if self._chosen else self.director.cuts("beat")
        builder = ShotBuilder(clock, self.planner, self._start)
        ends = [self.frame(number).caption for number in (0, len(self.cuts)) if number in numbers]
        reading = sum(max(clock.reading_time(caption), RESULT_HOLD) for caption in ends) + CAMERA
        # In a short film the work, not the two ends, should get most of the time.
        brevity = min(1, (ENDS if self._only is None else 2 * ENDS) * seconds / reading)
        if 0 in numbers:
            builder.say(self.narrator.opening())
            if self.planner.centres:
                builder.finish(brevity)
                self._introduce_centring(builder, brevity)
            elif brevity == 1:
                self.director.introduce(builder)
            builder.finish(brevity)
        if len(cuts) > 1:
            Pacing(self.director, cuts, builder, self._chosen, self._only, self.wanted).direct(
                seconds - brevity * reading, bool(self.duration) or not clock.moving
            )
        if len(self.cuts) in numbers:
            if brevity == 1 and not self._chosen:
                self._tour(builder, result, seconds if self.duration else math.inf)
            builder.say(result.caption)
            if self._spreads(result):
                self.conclude(builder, replace(result, spread=0))
                builder.spread(brevity * SPREAD)
            else:
                self.conclude(builder, result)
            builder.finish(brevity, RESULT_HOLD)
        builder.pause()
        return builder.shots

    def _introduce_centring(self, builder: ShotBuilder, brevity: float) -> None:
        """A very short film has only the line under the plot to say what the view is."""
        if brevity > 0.5 and (ball := self._first_ball):
            builder.introduce_centring(ball, self.narrator.words, self.narrator.name(ball.point))

    def _tour(self, builder: ShotBuilder, result: Frame, until: float) -> None:
        """Visit clusters that are specks, unless they were seen growing or the time is up."""
        seen = {shot.frames[-1].moments[0].camera for shot in builder.shots}
        stops = [
            (each, self.planner.around(each.members))
            for each in self.director.visits(self.planner, MOST_VISITS)
        ]
        for number, (visit, camera) in enumerate(stop for stop in stops if stop[1] not in seen):
            caption = visit.caption(self.narrator.words, first=not number)
            needed = sum(map(builder.clock.reading_time, (caption, result.caption)))
            if length(builder.shots) + needed < until:
                builder.say(caption)
                builder.conclude(Frame(result.changed(camera=camera).moments, caption))
                builder.pause(LOOK)

    def conclude(self, builder: ShotBuilder, result: Frame) -> None:
        """Move from the last step to the closing picture."""
        builder.conclude(result)

    def flipbook(self, fps: float) -> Sequence[Frame]:
        work, whole, window = self._work, not self._options.steps, math.ceil(fps)
        numbers = (work or range(1)) if whole else self.numbers

        def at(index: int) -> Frame:
            number = numbers[index]
            if whole and number == len(self.cuts) - 1:
                return self.frame(len(self.cuts))
            if fps <= 3 or number not in work:
                return self.frame(number)
            # The pseudocode lights all that runs within this second, so that it does not flash.
            first = (number - 1) // window * window
            last = min(first + window, len(self.cuts) - 1)
            lines = self.director.index.lines_between(self.cuts[first], self.cuts[last])
            return self.frame(number).changed(lines=lines, hurried=True, camera=None)

        return Lazy(len(numbers), at)

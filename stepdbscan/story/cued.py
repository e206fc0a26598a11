"""Any story with a lecturer's cues laid into it.

A cue with something to `say` becomes a beat of its own, after the beat that shows its event. One
without extends that beat. Where there are only steps, as in a run's page, a flipbook or a still,
the cue changes the step's own frame. A run makes sure to stage each cue's event: see `RunStory`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from stepdbscan.settings.advice import Advice
from stepdbscan.settings.cues import END, START, Cue
from stepdbscan.settings.errors import InputError, located
from stepdbscan.settings.values import items
from stepdbscan.story.beats import Beat, beats_of
from stepdbscan.story.cue_pictures import Placed, Stage, moves_between, under_cues
from stepdbscan.story.frames import Frame, Lazy
from stepdbscan.story.motion import CAMERA
from stepdbscan.story.shots import SHORTEST_CAPTION, Clock, Shot, length, scaled
from stepdbscan.story.story import Story, Wrapper


def cue_seconds(cues: Sequence[Cue], clock: Clock) -> float:
    """About how much these cues add to a film."""
    said = sum(clock.reading_time(cue.say) for cue in cues if cue.say)
    return said + sum(cue.hold + CAMERA * bool(cue.zoom or cue.mark) for cue in cues)


class CuedStory(Wrapper):
    """Making one checks every cue, so that none fails once drawing has begun."""

    def __init__(
        self, story: Story, cues: Sequence[Cue], stage: Stage | None, duration: float | None
    ) -> None:
        super().__init__(story)
        self._stage, self._duration, self._cues = stage, duration, list[Placed]()
        for number, cue in enumerate(cues, 1):
            with located(f"cue {number}"):
                placed = self._placed(cue)
            self._cues += [placed] * self._is_in_range(placed)

    # Where each cue belongs.

    def _find(self, reference: str | int) -> int:
        if not self._stage:
            raise InputError(
                'This shows no point that a cue can name. Give at = "start" or "end", '
                "with say, hold or note."
            )
        return self._stage.points.find(reference)

    def _find_all(self, references: Sequence[str | int]) -> tuple[int, ...]:
        """Text with commas is a list, unless a point has it as its name."""
        names = set(self._stage.points.names or ()) if self._stage and references else ()
        parts = (p for each in references for p in ([each] if each in names else items(each)))
        return tuple(dict.fromkeys(map(self._find, parts)))

    def _placed(self, cue: Cue) -> Placed:
        point = None if cue.at in (START, END) else self._point_at(cue.at)
        event = None if point is None else self.story.event_about(point, cue.event)
        if point is not None and event is None:
            self._require_stop(point, cue.event)
        marks, in_view = self._find_all(cue.mark), None
        if cue.zoom is True:
            in_view = marks if point is None else (point, *marks)
        elif cue.zoom is not None:
            in_view = self._find_all(cue.zoom or ())
        return Placed(cue, point, event, marks, in_view)

    def _point_at(self, at: str | int) -> int:
        try:
            return self._find(at)
        except InputError:
            if (word := str(at).lower()) in (START, END):
                raise InputError(f'No point is named {at!r}. Write at = "{word}".') from None
            raise

    def _require_stop(self, point: int, kind: str | None) -> None:
        """A story that has no events fires a cue where it shows the point."""
        assert self._stage
        if kind:
            raise InputError("Only a run or a comparison has events. Leave out event.")
        shown = dict.fromkeys(row for frame in self._steps for row in _subjects(frame))
        if point not in shown:
            name = self._stage.points.name
            others = ", ".join(repr(name(row)) for row in list(shown)[:8]) or "no point"
            said = (
                f"{name(point)!r} stays in the background: this stops at {others}. "
                'In an explainer, make it an example with focus. Or give at = "end", and mark it.'
            )
            raise InputError(Advice.worded(said, said, said))

    @cached_property
    def _steps(self) -> Sequence[Frame]:
        numbers = self.story.numbers
        return Lazy(len(numbers), lambda index: self.story.frame(numbers[index]))

    def _is_in_range(self, placed: Placed) -> bool:
        """A range of steps is a passing choice, so the cues outside it are no error."""
        if not self.ranged:
            return True
        last = self._steps[-1].moments[0]
        if placed.event is not None:
            return self.story.bare().moments[0].k <= placed.event < last.k
        return last.final if placed.cue.at == END else self.numbers.start == 0

    def _among(self, frames: Sequence[Frame]) -> Mapping[int, list[Placed]]:
        """The cues, by the position of the frame that each belongs to."""
        found = defaultdict(list)
        for placed in self._cues:
            found[_position(placed, frames)].append(placed)
        return found

    # Steps.

    @cached_property
    def _by_step(self) -> Mapping[int, list[Placed]]:
        return {self.numbers[index]: cues for index, cues in self._among(self._steps).items()}

    def cued_steps(self) -> Sequence[int]:
        return list(self._by_step)

    def frame(self, number: int, since: int | None = None) -> Frame:
        return under_cues(
            self.story.frame(number, since), self._by_step.get(number, ()), self._stage
        )

    def still(self) -> Frame:
        last = self._by_step.get(self.numbers[-1], ())
        return under_cues(
            self.story.still(), [each for each in last if not each.opens], self._stage
        )

    def flipbook(self, fps: float) -> Sequence[Frame]:
        frames = self.story.flipbook(fps)
        cues = self._among(frames)
        return Lazy(len(frames), lambda n: under_cues(frames[n], cues.get(n, ()), self._stage))

    # The film.

    def shots(self, clock: Clock) -> list[Shot]:
        own = self.story.shots(clock)
        shots = self._with_cues(own, clock)
        if not self._duration:
            return shots
        # A stated duration covers the cues too, and they keep the time that they ask for.
        left = max(self._duration - (length(shots) - length(own)), self._duration / 4)
        return self._with_cues(scaled(own, left / length(own)), clock)

    def _with_cues(self, own: list[Shot], clock: Clock) -> list[Shot]:
        beats = [part for beat in beats_of(own) for part in self._parted(beat)]
        places, bare = self._among([beat.end for beat in beats]), self.story.bare()
        shots = self._fired([each for each in self._cues if each.opens], bare, clock, returns=True)
        for number, beat in enumerate(beats):
            *first, last = beat.shots
            cues = [each for each in places.get(number, ()) if not each.opens]
            is_extended = bool(cues) and not cues[0].cue.say
            shots += [*first, replace(last, closes=last.closes and not is_extended)]
            shots += self._fired(cues, beat.end, clock, returns=number < len(beats) - 1)
        return shots + own[sum(len(beat.shots) for beat in beats) :]

    def _parted(self, beat: Beat) -> list[Beat]:
        """A beat that visits a point and counts its ball is cut in two for a cue at the visit."""
        end = beat.end.moments[0]
        cues = [c.cue for c in self._cues if c.event == end.k - 1 and c.cue.event == "PointVisited"]
        counting = [n for n, shot in enumerate(beat.shots) if _counted(shot.frames[-1]) is not None]
        # A shot of the last point's count may lead in, so the cut is before the last unbroken run.
        cut = next((n for n in reversed(counting) if n - 1 not in counting), 0)
        if not (cues and cut and _counted(beat.end) is not None):
            return [beat]
        visit = beat.shots[:cut]
        if cues[0].say:
            visit = [shot.changed(caption="") for shot in visit]
        return [Beat(visit), Beat(beat.shots[cut:])]

    def _fired(
        self, cues: Sequence[Placed], rest: Frame, clock: Clock, returns: bool
    ) -> list[Shot]:
        """The cues' shots from the frame `rest` and, if it `returns`, the way back to it."""
        shots: list[Shot] = []
        for placed in cues:
            now = shots[-1].frames[-1] if shots else rest
            # A cue with nothing to say adds to the beat before it, whoever's that is.
            end = under_cues(rest if placed.cue.say else now, [placed], self._stage)
            if shots and not placed.cue.say:
                shots[-1] = replace(shots[-1], closes=False)
            moves = moves_between(now, end, self._stage, clock)
            least = SHORTEST_CAPTION if end.moments != now.moments else 0
            reading = clock.reading_time(end.caption) - length(moves) if placed.cue.say else 0
            shots += [*moves, Shot([end], max(reading, least) + placed.cue.hold, closes=True)]
        if shots and returns:
            shots += moves_between(
                shots[-1].frames[-1], replace(rest, caption=""), self._stage, clock
            )
        return shots


def _subjects(frame: Frame) -> list[int]:
    moment = frame.moments[0]
    return [*([moment.ball.point] if moment.ball else []), *moment.pointed_out]


def _counted(frame: Frame) -> int | None:
    """The point whose ball is being counted, if any is."""
    ball = frame.moments[0].ball
    return ball.point if ball and ball.count else None


def _position(placed: Placed, frames: Sequence[Frame]) -> int:
    """Which of the frames a cue belongs to."""
    if placed.point is None:
        return 0 if placed.cue.at == START else len(frames) - 1
    if placed.event is None:
        return _verdict_on(placed.point, frames)
    return _first_showing(placed.event, placed.point, frames)


def _verdict_on(point: int, frames: Sequence[Frame]) -> int:
    """The end of the stretch that counts the point's ball or, if none does, that last shows it."""
    about = [number for number, frame in enumerate(frames) if point in _subjects(frame)]
    counts = [number for number in about if _counted(frames[number]) == point]
    start = max(counts or about, default=0)
    return next((n for n in about if n >= start and n + 1 not in about), len(frames) - 1)


def _first_showing(event: int, point: int, frames: Sequence[Frame]) -> int:
    """A comparison runs up to an event under one caption, and points it out under a later one."""

    def done(frame: Frame) -> int:
        return frame.moments[0].k

    first = min(bisect_right(frames, event, key=done), len(frames) - 1)
    # A count changes no mark, so its event passes with the next one, though it is seen before.
    is_silent = first and done(frames[first - 1]) == event < done(frames[first]) - 1
    if is_silent and _counted(frames[first - 1]) == point:
        return first - 1
    alike = range(first, bisect_right(frames, done(frames[first]), first, key=done))
    return next((number for number in alike if point in _subjects(frames[number])), first)

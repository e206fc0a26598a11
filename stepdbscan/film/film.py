"""What every writer and both players take: chapters, and their frames for each kind of output."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import accumulate, pairwise, starmap
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stepdbscan.film.setup import words_of
from stepdbscan.render.canvas import Canvas, Picture
from stepdbscan.render.geometry import Size
from stepdbscan.render.house_style import theme_of
from stepdbscan.render.items import DrawingKit
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options
from stepdbscan.story import shots
from stepdbscan.story.asides import Aside
from stepdbscan.story.beats import FEWER_PAGES, Beat, beats_of
from stepdbscan.story.cue_pictures import Stage
from stepdbscan.story.cued import CuedStory
from stepdbscan.story.frames import Frame, Lazy
from stepdbscan.story.language import language_of
from stepdbscan.story.shots import Clock, Schedule, Shot, waiting
from stepdbscan.story.story import Story
from stepdbscan.story.wording import Words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HD, FULL_HD = (1280, 720), (1920, 1080)
VIDEO_FPS, FLIPBOOK_FPS = 30, 10


class Lines(NamedTuple):
    """What a card says, for a format that can hold it as text."""

    text: tuple[str, ...]
    is_title: bool


@dataclass(frozen=True)
class Chapter:
    """A part of a film: a story that gives its frames, and the picture that they are drawn in."""

    title: str
    story: Story
    picture: Callable[[DrawingKit], Picture]
    quiz: bool = False
    card: Lines | None = None
    image: Path | None = None


def with_cues(chapter: Chapter, options: Options, stage: Stage | None) -> Chapter:
    """The chapter with the cues of `options`. Without a `stage`, they can name no point."""
    if not options.cue:
        return chapter
    text = language_of(options.lang).text
    cues = [replace(cue, say=text(cue.say), note=text(cue.note)) for cue in options.cue]
    return replace(chapter, story=CuedStory(chapter.story, cues, stage, options.duration))


@dataclass(frozen=True)
class Film:
    """Chapters with their options.

    It gives timed frames for films, beats for slides and decks, and steps for players.
    """

    title: str
    options: Options
    chapters: Sequence[Chapter]
    reading_time: Callable[[str], float] = shots.reading_time
    contents: Sequence[str] = ()
    """A lesson's chapter titles. Its chapters are made on demand, and these are known before."""
    wording: Mapping[str, str] = field(default_factory=dict)
    """A scene's own lines."""
    least_seconds: float = 0
    """The sum of the durations that a lesson's chapters state."""

    @classmethod
    def of(cls, chapter: Chapter, options: Options) -> "Film":
        return cls(chapter.title, options, [replace(chapter, quiz=options.quiz)])

    def sized(self, size: Size) -> "Film":
        return replace(self, options=replace(self.options, size=size))

    def canvas(self, default_size: Size, like: Canvas | None = None) -> Canvas:
        """A canvas to draw its frames on. It reuses the kit of `like`, if the look is the same."""
        options, old = self.options, like and like.kit
        look = (
            options.size or default_size,
            theme_of(options.theme),
            language_of(options.lang),
            options.captions == "on",
        )
        kit = (
            old
            if old and (old.size, old.theme, old.language, old.captions) == look
            else DrawingKit(*look)
        )
        return Canvas(kit, lambda chapter: self.chapters[chapter].picture(kit))

    @cached_property
    def words(self) -> Words:
        return words_of(self.options, self.wording)

    def still(self) -> Frame:
        """The one frame that stands for the film, as in a PNG."""
        return replace(self.chapters[-1].story.still(), chapter=len(self.chapters) - 1)

    def figure(self, in_place: bool = False) -> "Figure":
        """With `in_place` the points keep their coordinates, so that users can draw among them."""
        frame = self.still()
        if in_place and any(each.camera and each.camera.centre for each in frame.moments):
            frame = frame.changed(camera=None)
        return self.canvas(FULL_HD).figure(frame)

    @cached_property
    def starts(self) -> list[int]:
        """The position among the steps at which each chapter begins, and then their number."""
        return [0, *accumulate(len(chapter.story.numbers) for chapter in self.chapters)]

    @property
    def steps(self) -> Sequence[Frame]:
        return Lazy(self.starts[-1], self.step)

    def step(self, position: int, since: int | None = None) -> Frame:
        """The frame of a step.

        With `since`, all its chapter's changes after that step come at once.
        """
        chapter = bisect_right(self.starts, position) - 1
        story, start = self.chapters[chapter].story, self.starts[chapter]
        before = None if since is None or since < start else story.numbers[since - start]
        return replace(story.frame(story.numbers[position - start], before), chapter=chapter)

    @property
    def ranged(self) -> bool:
        """Whether the `steps` option can pick a range of it."""
        return not self.contents and self.chapters[0].story.ranged

    def asides(self) -> list[Aside]:
        """Each chapter's landmarks and, in a quiz, questions. Their steps count as `steps` does."""
        found = []
        for number, chapter in enumerate(self.chapters):
            story = chapter.story
            own = [*story.asides(), *(story.questions() if chapter.quiz else ())]
            for aside in self._placed(number, [each for each in own if each.step in story.numbers]):
                frame = aside.frame and partial(_in_chapter, aside.frame, number)
                found.append(replace(aside, frame=frame))
        return found

    def cued_steps(self) -> list[int]:
        """The positions of the steps that have cues. A lesson's page keeps all its beats anyway."""
        story = self.chapters[0].story
        return [] if self.contents else [n - story.numbers[0] for n in story.cued_steps()]

    def _placed(self, chapter: int, asides: Sequence[Aside]) -> Iterator[Aside]:
        """A chapter's asides, with their steps counted from the start of the film."""
        offset = self.starts[chapter] - self.chapters[chapter].story.numbers[0]
        return (replace(each, step=each.step + offset) for each in asides)

    @property
    def clicked_fps(self) -> float:
        """The frame rate of its beats, which are those of its MP4."""
        return (self.options.pace == "lecture" and self.options.fps) or VIDEO_FPS

    def beats(self, chapters: range | None = None) -> Iterator[Beat]:
        """Those of all the chapters, or of some. They are made anew, a chapter at a time."""
        clock = Clock(self.clicked_fps, self.reading_time, self.options.motion == "full", True)
        return beats_of(
            shot.changed(chapter=number)
            for number in chapters or range(len(self.chapters))
            for shot in self.chapters[number].story.shots(clock)
        )

    def pages(self) -> Sequence[Frame]:
        """The frames for slides, which are the ends of the beats."""
        return self._pages

    @cached_property
    def _pages(self) -> Sequence[Frame]:
        pages = []
        for beat in self.beats():
            pages.append(beat.end)
            limits.require(len(pages), limits.PAGES, "pages", FEWER_PAGES)
        return pages

    def sections(self, pages: Sequence[Frame]) -> list[tuple[str, range]]:
        """Each title of the contents, with the positions of its pages."""
        edges = [
            bisect_left(pages, n, key=attrgetter("chapter")) for n in range(len(self.contents) + 1)
        ]
        return list(zip(self.contents, starmap(range, pairwise(edges)), strict=True))

    def schedule(self, usual_fps: float, most_fps: float) -> Schedule:
        """Its frames in time, for a format with this usual frame rate and this highest one."""
        options = self.options
        fps = planned_fps(options, usual_fps, most_fps)
        if options.pace != "flipbook":
            shots.require_frames(options.duration or self.least_seconds, fps)
        elif options.duration:
            fps = sum(len(each.story.flipbook(fps)) for each in self.chapters) / options.duration
            _require_rate(fps, most_fps, "Raise --duration, or use a coarser --step.")
        shots_of = lru_cache(1)(lambda number: self._shots(self.chapters[number].story, fps))
        return Schedule(Lazy(len(self.chapters), shots_of), fps, options.duration)

    def narrated(self, silent: Schedule, spoken: Callable[[str], float]) -> Schedule:
        """The `silent` schedule, waiting wherever a caption takes longer to say than to show."""
        waits = lru_cache(1)(lambda number: waiting(silent.shots_of(number), spoken))
        return Schedule(Lazy(len(self.chapters), waits), silent.fps, None)

    def _shots(self, story: Story, fps: float) -> list[Shot]:
        if self.options.pace == "flipbook":
            frames = story.flipbook(fps)
            return [Shot(frames, len(frames) / fps)]
        return story.shots(Clock(fps, self.reading_time, self.options.motion == "full"))


def planned_fps(options: Options, usual_fps: float, most_fps: float) -> float:
    """The frame rate to use. Bad timing options are refused here, before any film is built."""
    flipbook = options.pace == "flipbook"
    if flipbook and options.duration and options.fps:
        raise InputError("A flipbook has one frame a step, so give --fps or --duration, not both.")
    fps = options.fps or (FLIPBOOK_FPS if flipbook else usual_fps)
    _require_rate(fps, most_fps, "Lower --fps.")
    if options.duration and not flipbook:
        shots.require_frames(options.duration, fps)
    return fps


def _require_rate(fps: float, most: float, remedy: str) -> None:
    if fps > most:
        raise InputError(
            f"This format plays at most {most:g} frames a second, not {fps:.4g}. {remedy}"
        )


def _in_chapter(frame: Callable[[], Frame], chapter: int) -> Frame:
    return replace(frame(), chapter=chapter)

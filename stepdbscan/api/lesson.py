"""A lesson: one film of many chapters, from a lesson file.

Opening a lesson checks every chapter, so that a fault in the last is reported before anything is
drawn. Only a few facts about each are kept. The chapters are made again one at a time as a writer
asks for them, which keeps a long lesson on large data within memory.
"""

import gc
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from stepdbscan.api.chapters import Chapters
from stepdbscan.api.saveable import Saveable
from stepdbscan.data.lesson import CARDS, ChapterPlan, LessonPlan
from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.film.film import FULL_HD, Chapter, Film
from stepdbscan.film.lesson_film import LessonFilm
from stepdbscan.film.runs import require_drawable
from stepdbscan.film.score import SEAM, has_ending
from stepdbscan.film.setup import Setup
from stepdbscan.render.canvas import Picture
from stepdbscan.render.images import load_image
from stepdbscan.render.items import DrawingKit, shape_of
from stepdbscan.render.panels.curtain import Dots, curtain, last_dots
from stepdbscan.settings.errors import InputError, located, unannounced, unknown
from stepdbscan.settings.notices import GivenNotices
from stepdbscan.settings.options import Options, canonical
from stepdbscan.story.chapter import ChapterStory, Seam
from stepdbscan.story.frames import Lazy

KEPT_POINTS, MOST_KEPT = 20_000, 24
"""Small chapters are kept between the passes of a writer, up to so many points in all."""


class ChapterFacts(NamedTuple):
    """What a lesson knows of a chapter while the chapter is not in memory."""

    data: int | None = None
    """A checksum of its points before any scaling, to tell whether two chapters show the same."""
    size: int = 0
    eps: float = 0
    arrangement: object = None
    paths: tuple[Path, ...] = ()
    scored: bool = False
    """Whether it ends with the known classes, which take a chapter of the film to themselves."""
    spreads: bool = False
    """Whether its result takes the room of its code, which moves the points."""
    scale: str = "none"


class Lesson(Saveable):
    """A film of many chapters, from `load`. It prints as its table of contents.

    Keywords apply to every chapter, and `chapter=3`, `"3-5"` or a title picks some of them.
    """

    def __init__(
        self, plan: LessonPlan, given: Mapping[str, Any], notices: GivenNotices | None = None
    ) -> None:
        self._plan, self._given = plan, {canonical(key): value for key, value in given.items()}
        options = {name: value for name, value in self._given.items() if name != "chapter"}
        self._maker = Chapters(plan, options, notices or GivenNotices())
        self._chosen = self._choose(self._given.get("chapter"))
        self._facts = [
            self._checked(each, n in self._chosen) for n, each in enumerate(plan.chapters)
        ]

    def _checked(self, chapter: ChapterPlan, chosen: bool) -> ChapterFacts:
        with located(chapter.place, keys=True):
            if chapter.image:
                load_image(chapter.image, (8, 8), (0, 0, 0))
            if not (setup := self._maker.setup(chapter)):
                return ChapterFacts(paths=(chapter.image,) if chapter.image else ())
            if chosen:
                require_drawable(setup)
            if chapter.show == "table":
                return ChapterFacts(size=len(setup.points), paths=setup.source.paths)
            eps = 0.0
            if chapter.kind not in CARDS or chapter.show == "clusters":
                drawable = self._maker.drawable(chapter, setup)
                if chosen:
                    (drawable._announce if drawable else setup.announce)()
                _ = setup.algorithm.order
                if drawable and chapter.kind in ("why", "diff"):
                    # Their plots are close-ups or have other rows, so no point glides to them.
                    return ChapterFacts(size=len(setup.points), paths=(*drawable._inputs(),))
                eps = ball_eps(setup.algorithm) or 0
            data = zlib.crc32(setup.points.given.tobytes())
            arrangement = _arrangement(chapter, setup)
            scored = chapter.kind in ("run", "compare") and has_ending(setup)
            spreads = chapter.kind == "run" and setup.options.layout == "lecture"
            size, paths, scale = len(setup.points), setup.source.paths, setup.options.scale
            return ChapterFacts(data, size, eps, arrangement, paths, scored, spreads, scale)

    def _choose(self, given: object) -> range:
        """The indices of the chapters that a number, a span or a title picks."""
        count = len(self._plan.chapters)
        titles = [str(each.changes.get("title", "")) for each in self._plan.chapters]
        if given is None:
            return range(count)
        if span := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", str(given)):
            first, last = int(span[1]), int(span[2] or span[1])
            if not 1 <= first <= last <= count:
                raise InputError(f"There is no chapter {given}. This lesson has 1 to {count}.")
            return range(first - 1, last)
        for number, title in enumerate(titles):
            if str(given).casefold() in (title.casefold(), self._maker.text(title).casefold()):
                return range(number, number + 1)
        raise unknown("chapter", given, filter(None, titles))

    @property
    def name(self) -> str:
        """The name of its file, without the suffix."""
        return self._plan.path.stem

    def _with(self, options: Mapping[str, Any]) -> "Lesson":
        if not options:
            return self
        return Lesson(self._plan, {**self._given, **options}, self._maker.notices)

    @property
    def _options(self) -> Options:
        return self._maker.options

    def _inputs(self) -> Sequence[Path]:
        return [self._plan.path, *{path for facts in self._facts for path in facts.paths}]

    def _made(self, moving: bool) -> Film:
        largest = max(self._facts[number].size for number in self._chosen)
        kept = min(max(KEPT_POINTS // (largest + 1), 1), MOST_KEPT)
        # The dots of the chapter drawn last, from which the next chapter's dots glide in.
        left: dict[object, list[Dots]] = {}
        parts = [(n, part) for n in self._chosen for part in range(1 + self._facts[n].scored)]

        @lru_cache(kept)
        def chapter(position: int) -> Chapter:
            if kept < len(parts):
                # A picture's caches refer to themselves, and only a collection frees them.
                gc.collect()
            made = self._chapter(*parts[position])

            def picture(kit: DrawingKit) -> Picture:
                def earlier() -> list[Dots]:
                    last = chapter(position - 1)
                    return last_dots(last.story, last.picture(kit))

                plain, before = made.picture(kit), left.get((position - 1, kit))
                left.clear()
                if moving:
                    left[position, kit] = last_dots(made.story, plain)
                fade = curtain(kit, plain, lambda: before or earlier())
                return replace(plain, panels=[*plain.panels, fade])

            return replace(made, picture=picture)

        chapters = Lazy(len(parts), chapter)
        contents = [each.title or self._maker.title for each in chapters]
        stated = sum(float(self._plan.chapters[n].changes.get("duration", 0)) for n in self._chosen)
        title, options = self._maker.title, self._maker.options
        return LessonFilm(title, options, chapters, contents=contents, least_seconds=stated)

    def _chapter(self, number: int, part: int) -> Chapter:
        """Part 0 is the chapter itself, and part 1 its ending with the known classes."""
        plan, facts = self._plan.chapters[number], self._facts[number]
        # Chapters on the same points share the widest margin, so that the points stay in place.
        alike = (it for it in self._facts if (it.data, it.scale) == (facts.data, facts.scale))
        room = max(each.eps for each in alike) or None
        with located(plan.place, keys=True), unannounced():
            before, after = self._seam(number - 1), self._seam(number)
            intro, outro = (list(map(self._maker.text, each)) for each in (plan.intro, plan.outro))
            if facts.scored and (setup := self._maker.setup(plan, room)):
                ending = self._maker.ending(plan, setup)
                rest, own = ending.split(setup.options.duration)
                if part:
                    made = ending.chapter
                    story = ChapterStory(made.story, ((), outro), (SEAM, after), own)
                    return replace(made, story=story)
                plan = replace(plan, changes={**plan.changes, "duration": rest})
                outro, after = [], SEAM
            made, options = self._maker.made(plan, room)
            _ = made.story.numbers  # A range of steps that the run lacks is refused here.
            seams = before, after
            story = ChapterStory(made.story, (intro, outro), seams, options.duration)
        return replace(made, story=story)

    def _seam(self, number: int) -> Seam | None:
        """The transition from this chapter to the next, or None unless both are shown."""
        if number not in self._chosen or number + 1 not in self._chosen:
            return None
        a, b = self._facts[number : number + 2]
        moves = a.scored or a.spreads or a.arrangement != b.arrangement
        return Seam(a.data is not None and a.data == b.data, moves)

    # `load` returns runs too, so say which this is. Type checkers must not see a catch-all.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise AttributeError(
                f"This is a lesson, and has no {name!r}. It has save() and player()."
            )

    def __repr__(self) -> str:
        rows = (
            f"{number:3}  {each.kind:8} {each.changes.get('title', each.topic or '')}".rstrip()
            for number, each in enumerate(self._plan.chapters, 1)
        )
        return "\n".join([self._maker.title, *rows])


def _arrangement(chapter: ChapterPlan, setup: Setup) -> object:
    """Equal for two chapters only if they draw the same points in the same places."""
    options, axes = setup.options, setup.points.axes
    in_column = shape_of(options.size or FULL_HD) == "wide" and (
        chapter.kind != "run" or options.layout == "lecture"
    )
    # That explainer draws two scaled columns under their names, whatever the chapter has.
    redraws = chapter.topic == "scaling" and (options.scale == "none" or len(axes) != 2)
    # DBSCAN's relatives have no fixed ball to leave room for, and may start with all the room.
    is_relative = chapter.kind == "run" and setup.algorithm.radius_varies
    is_own = chapter.kind in ("compare", "race") or redraws or is_relative or not in_column
    return is_own and chapter.place, options.view, options.metric, options.window, options.scale

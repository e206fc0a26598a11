"""Making one chapter of a lesson: from its plan to a `Setup`, and from that to a `Chapter`."""

import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from stepdbscan import families
from stepdbscan.api.comparison import Comparison
from stepdbscan.api.diff_report import DiffReport, diff_of
from stepdbscan.api.explanation import Explanation
from stepdbscan.api.reports import BordersReport, RelationReport, TuningReport, WhyReport
from stepdbscan.api.saveable import Drawable
from stepdbscan.data.lesson import CARDS, NOT_HANDED_DOWN, WHOLE_FILM, ChapterPlan, LessonPlan
from stepdbscan.data.source import source_of
from stepdbscan.film.card import card
from stepdbscan.film.film import Chapter, with_cues
from stepdbscan.film.image import image_chapter
from stepdbscan.film.runs import DrawnRun
from stepdbscan.film.score import Ending
from stepdbscan.film.setup import Setup
from stepdbscan.render.looks import Looks
from stepdbscan.settings.catalogue import scene_for
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.notices import GivenNotices
from stepdbscan.settings.options import Options, canonical
from stepdbscan.story.language import language_of
from stepdbscan.story.wording import check_wording


class Chapters:
    """Makes any chapter of a lesson on demand, for `Lesson`.

    Each of these options overrides those before it: the scene's, the lesson's, the chapter's and
    the caller's.
    """

    def __init__(self, plan: LessonPlan, given: Mapping[str, Any], notices: GivenNotices) -> None:
        if given.get("cue"):
            raise InputError("In a lesson a cue belongs to a chapter. Write it as [[chapter.cue]].")
        self.notices = notices
        self._looks: defaultdict[object, Looks] = defaultdict(Looks)
        self.plan, self._defaults = plan, families.default_options()
        self.options = self._defaults.update(plan.settings, False).update(given, False)
        self.text = language_of(self.options.lang).text
        self._shared, self._given = (
            {key: value for key, value in each.items() if key not in (*NOT_HANDED_DOWN, "cue")}
            for each in (plan.settings, given)
        )
        self._given |= {name: self.options[name] for name in WHOLE_FILM}

    def options_of(self, chapter: ChapterPlan, under: Options) -> Options:
        """The chapter's options, laid over those of its scene. A scene's duration is dropped,
        and so are its cues where the chapter does not show its run.
        """
        options = under.update({"duration": None}).update(self._shared, False)
        if chapter.kind not in ("run", "compare"):
            options = options.update({"cue": None})
        if chapter.kind in ("explain", "sweep"):
            options = options.update({"algorithm": None})
        _check_stored(options, chapter.changes)
        return options.update(chapter.changes, False).update(self._given, False)

    def setup(self, chapter: ChapterPlan, room: float | None = None) -> Setup | None:
        """The chapter's data and options, or None for a card that shows no points.

        `room` is the margin to leave round the points, in the units of eps.
        """
        check_wording(chapter.wording, families.all_wording(), families.default_options().specs)
        name = chapter.source or (chapter.topic and str(scene_for(chapter.topic)))
        if not name:
            self.options_of(chapter, self._defaults)
            return None
        with self.notices.only_new():
            scene, path = self.plan.scene(name, self._defaults)
        check_wording(scene.wording, families.all_wording(), families.default_options().specs)
        options = self.options_of(chapter, scene.options)
        wording = {**scene.wording, **chapter.wording}
        with self.notices.only_new():
            source = replace(source_of(scene, path, options), wording=wording, room=room)
            source = replace(source, key=chapter.key)
        if name in self.plan.scenes:
            source = replace(source, title=name)
        setup = Setup(source, options, given=self.notices)
        setup.looks = self._looks[_rows(setup)]
        return setup

    def drawable(self, chapter: ChapterPlan, setup: Setup) -> Drawable | None:
        """What the chapter shows, or None if it is a card or a plain run."""
        if chapter.topic:
            return Explanation(setup, chapter.topic)
        if chapter.kind == "compare":
            comparison = Comparison(setup, chapter.vs, chapter.teaches, strict=False)
            for changes in chapter.vs:
                _check_stored(setup.options, changes)
            return comparison
        if chapter.kind == "why":
            a, *other = chapter.points
            return RelationReport(setup, a, *other) if other else WhyReport(setup, a)
        if chapter.kind == "diff":
            return self._diff(chapter, setup)
        if chapter.kind == "race":
            return BordersReport(setup)
        return TuningReport(setup) if chapter.kind == "sweep" else None

    def _diff(self, chapter: ChapterPlan, old: Setup) -> DiffReport:
        """Later rows in a plain file are clustered as the earlier ones were."""
        new, changes = old, {name: value for each in chapter.vs for name, value in each.items()}
        if chapter.new:
            with self.notices.only_new():
                scene, path = self.plan.scene(chapter.new, old.options, "new")
                is_plain = scene.options is old.options
                options = old.options if is_plain else self.options_of(chapter, scene.options)
                source = replace(source_of(scene, path, options), key=chapter.key)
            new = Setup(source, options, given=self.notices)
        _check_stored(new.options, changes)
        return diff_of(old, new, changes, chapter.key, None)

    def made(self, chapter: ChapterPlan, room: float | None) -> tuple[Chapter, Options]:
        """The chapter without its intro and outro, and the options that it was made with."""
        setup = self.setup(chapter, room)
        options = setup.options if setup else self.options_of(chapter, self._defaults)
        if chapter.kind in CARDS or not setup:
            run = DrawnRun(setup) if setup else None
            made = self._card(chapter, run, options.duration)
            stage = run.stage if run and options.cue and chapter.show != "table" else None
            return with_cues(made, options, stage), options
        drawable = self.drawable(chapter, setup)
        if isinstance(drawable, Comparison):
            return drawable._side_by_side(setup).chapters[0], options
        film = drawable._film(drawable._setup, True) if drawable else DrawnRun(setup).film()
        return film.chapters[0], options

    def _card(self, chapter: ChapterPlan, run: DrawnRun | None, seconds: float | None) -> Chapter:
        is_title, lines = chapter.kind == "title", list(map(self.text, chapter.text))
        title = self.text(chapter.changes.get("title") or (self.title if is_title else ""))
        if chapter.image:
            return image_chapter(title, chapter.image, lines, seconds)
        beside = (run, chapter.show) if run else None
        return card(title, lines, is_title, beside, seconds)

    def ending(self, chapter: ChapterPlan, setup: Setup) -> Ending:
        """The known classes beside the clusters of a run or a comparison."""
        drawable = self.drawable(chapter, setup)
        return Ending(drawable._styled(setup) if isinstance(drawable, Comparison) else [setup])

    @property
    def title(self) -> str:
        return self.text(self.plan.path.stem if self.options.title is None else self.options.title)


def _rows(setup: Setup) -> object:
    """Equal for two chapters on the same rows, whichever of a file's columns they cluster on."""
    source, given = setup.source, setup.points.given
    if source.from_file:
        return source.paths[-1], setup.options["sheet"], len(given)
    return zlib.crc32(given.tobytes()), len(given)


def _check_stored(options: Options, changes: Mapping[str, Any]) -> None:
    """Refuse an option that does not apply to the algorithm, unless it is eps or min_samples.

    A file may hold those two for any algorithm, and they are ignored where they do not apply.
    """
    named = {canonical(key): value for key, value in changes.items()}
    chosen = options.update({"algorithm": named.get("algorithm", options.algorithm)})
    ignored = {"eps", "min_samples"} - set(chosen.algorithm.uses)
    options.update({name: value for name, value in named.items() if name not in ignored})

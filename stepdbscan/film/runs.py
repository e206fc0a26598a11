"""From setups to films: one run, or several side by side."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from stepdbscan.data.arrays import Floats
from stepdbscan.film.film import FULL_HD, Chapter, Film, with_cues
from stepdbscan.film.run_names import run_names, shared_parameters
from stepdbscan.film.setup import Setup
from stepdbscan.render import arrangements
from stepdbscan.render.canvas import Picture
from stepdbscan.render.illustrator import Illustrator
from stepdbscan.render.items import DrawingKit, shape_of
from stepdbscan.render.looks import Look, Looks
from stepdbscan.render.panels.plot import Subject
from stepdbscan.render.panels.side import main_chart
from stepdbscan.settings import limits
from stepdbscan.settings.errors import InputError, located
from stepdbscan.space.plane import build_plane, cropped
from stepdbscan.story.camera import CameraPlanner
from stepdbscan.story.comparison import ComparisonStory
from stepdbscan.story.cue_pictures import Stage
from stepdbscan.story.director import Director
from stepdbscan.story.run import RunStory
from stepdbscan.story.story import Story
from stepdbscan.story.wording import code_key

GAP = "    "


def _resolved(part: type | str) -> Any:
    return pkgutil.resolve_name(part) if isinstance(part, str) else part


def require_drawable(setup: Setup) -> None:
    remedy = "Draw a sample; labels and borders take more."
    limits.require(len(setup.points), limits.DRAWN_POINTS, "points to draw", remedy)


class DrawnRun:
    """The plane, camera, story and illustrator of one setup, made once for all its films."""

    story_class = RunStory

    def __init__(
        self, setup: Setup, window: tuple[Floats, Floats] | None = None, looks: Looks | None = None
    ) -> None:
        """With `looks`, or in a lesson, its clusters look as they did in the runs before it."""
        self.window = window
        require_drawable(setup)
        self.setup, self.options, self.words = setup, setup.options, setup.words
        self._looks = looks or setup.looks
        if self._looks:
            name = self.words.cluster
            self.words = self.words.naming(lambda label: name(self.look.number(label)))
        self.given_title = setup.source.title if self.options.title is None else self.options.title

    @property
    def title(self) -> str:
        return (
            self._own_title
            if self.given_title is None
            else self.words.language.text(self.given_title)
        )

    @property
    def _own_title(self) -> str:
        return self.words(code_key(self.options.algorithm.name, "title"))

    @cached_property
    def subject(self) -> Subject:
        setup, scaled = self.setup, self.options.scale != "none"
        plane = build_plane(setup.points, setup.space.index, self.options)
        axes = plane.axes if setup.source.from_file else map(self.words.language.text, plane.axes)
        plane = replace(plane, axes=tuple(axes), window=self.window, room=setup.source.room)
        plane = replace(plane, fits_all=not setup.source.has_units)
        if self.options.window and not self.window:
            plane = cropped(plane, self.options.window)
        return Subject(setup.points, plane, self.words, setup.source.has_units, scaled)

    @cached_property
    def planner(self) -> CameraPlanner:
        width, height = self.options.size or FULL_HD
        wide = shape_of((width, height)) == "wide" and self.options.layout == "lecture"
        aspect = (0.6 if wide else 0.95) * width / (0.75 * height)
        plane, algorithm = self.subject.plane, self.setup.algorithm
        return CameraPlanner(plane, algorithm.balls, max(aspect, 1), not algorithm.radius_varies)

    @cached_property
    def focus(self) -> list[int]:
        with located("focus"):
            return list(dict.fromkeys(map(self.setup.points.find, self.options.focus or ())))

    @cached_property
    def story(self) -> RunStory:
        planner = self.planner
        narrator = _resolved(self.options.algorithm.narrator)(self.setup.history, self.words)
        director = _resolved(getattr(narrator, "director", Director))(narrator)
        director.focus = self.focus
        story = self.story_class(director, planner, self.options)
        if self.options.layout == "lecture":
            chart = main_chart(self._illustrator().side_panels())
            story.chart_since = chart.since if chart else None
        return story

    @cached_property
    def look(self) -> Look:
        """Its clusters' styles and numbers. Runs that share `looks` must first ask in order."""
        return (self._looks or Looks()).of(self.setup.history.result, self._illustrator().styles)

    def settle_look(self) -> None:
        """Take its place among the runs that share `looks`, since pictures come in any order."""
        if self._looks:
            _ = self.look

    def illustrator(self) -> Illustrator[Any, Any]:
        made = self._illustrator()
        if self._looks:
            made.styles = self.look.styles
        return made

    def _illustrator(self) -> Illustrator[Any, Any]:
        kind = _resolved(self.options.algorithm.illustrator)
        made: Illustrator[Any, Any] = kind(self.setup.history, self.words)
        return made

    def parameters(self) -> dict[str, str]:
        parts, metric = self.setup.algorithm.parameters(self.words), self.options.metric
        if isinstance(metric, str) and metric != "euclidean":
            power = f", p = {self.options.p:g}" if self.options.p and metric == "minkowski" else ""
            parts["metric"] = self.words.language.text(metric) + power
        return parts

    def film(self, story: Story | None = None) -> Film:
        """The film of the run or, with only the plot in view, of another story about it."""
        heading = self.title, GAP.join(self.parameters().values())
        self.settle_look()
        lecture = story is None and self.options.layout == "lecture"

        def picture(kit: DrawingKit) -> Picture:
            return arrangements.one_run(kit, heading, self.subject, self.illustrator(), lecture)

        return self.film_of(Chapter(self.title, story or self.story, picture))

    @property
    def stage(self) -> Stage:
        return Stage(self.setup.points, [self.planner])

    def film_of(self, chapter: Chapter, stage: Callable[[], Stage | None] | None = None) -> Film:
        """The chapter with the cues laid in. `stage` gives their points, if not this run's."""
        if self.options.cue:
            chapter = with_cues(chapter, self.options, stage() if stage else self.stage)
        return replace(Film.of(chapter, self.options), wording=self.setup.source.wording)

    def refuse_steps(self) -> None:
        if self.options.steps:
            raise InputError("--steps numbers the steps of one run. Leave it out here.")


def alike(setups: Sequence[Setup]) -> list[DrawnRun]:
    """Runs on the same rows, whose corresponding clusters share their colours and names."""
    looks = setups[0].looks or Looks()
    runs = [DrawnRun(setup, looks=looks) for setup in setups]
    for run in runs:
        run.settle_look()
    return runs


def side_by_side(
    setups: Sequence[Setup],
    story: type[ComparisonStory] = ComparisonStory,
    lesson: str | None = None,
) -> Film:
    runs = alike(setups)
    first, names = runs[0], run_names(runs)
    first.refuse_steps()

    def picture(kit: DrawingKit) -> Picture:
        cells = [
            (name, run.subject, run.illustrator()) for name, run in zip(names, runs, strict=True)
        ]
        return arrangements.side_by_side(
            kit, (first.title, GAP.join(shared_parameters(runs).values())), cells
        )

    told = story([run.story for run in runs], names, lesson)
    chapter = Chapter(first.title, told, picture)
    return first.film_of(chapter, lambda: Stage(first.setup.points, told.planners))

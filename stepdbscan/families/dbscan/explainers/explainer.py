"""What the explainers share: the run, its scripted markers, and the picture round them."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, cast

import numpy as np

from stepdbscan.data.arrays import Bools, Ints
from stepdbscan.engine.state import Result
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.families.dbscan.films.counting import blur, count_ball
from stepdbscan.families.dbscan.films.scripted_marks import ScriptedMarks
from stepdbscan.film.film import Chapter, Film
from stepdbscan.film.runs import GAP, DrawnRun
from stepdbscan.film.setup import Setup
from stepdbscan.render import marks
from stepdbscan.render.arrangements import Heading, beside_plot
from stepdbscan.render.canvas import Picture
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit, Item, RunPanel
from stepdbscan.render.looks import Looks
from stepdbscan.render.overlay import OverlayContext
from stepdbscan.render.panels.notes import Note
from stepdbscan.render.panels.plot import Plot
from stepdbscan.render.raster_target import Glyph
from stepdbscan.settings.errors import notice
from stepdbscan.space.neighbours import TIE
from stepdbscan.story.abridged import Abridged
from stepdbscan.story.frames import Ball, Camera, Frame, Moment
from stepdbscan.story.scripted import Scripted
from stepdbscan.story.shot_builder import ShotBuilder
from stepdbscan.story.shots import RESULT_HOLD, Clock, Shot, lengthened

CANDIDATES = 150
"""About so many points are tried in the search for a clear example."""


class Explainer(Scripted):
    """The base of the short films that `explain` makes, each on one idea.

    `prepare` picks examples from the user's data and lists the changes of markers in `script`. A
    moment's `k` counts those changes, not events. `direct` then acts them out.
    """

    key: ClassVar[str]
    """What its wording keys begin with."""
    takes: ClassVar[str]
    """A sentence on which points of `focus` it can use."""
    has_places: ClassVar[bool] = True
    """Whether the points stay where the plot has them, so that a cue can ring one."""

    def __init__(self, setup: Setup) -> None:
        self.run, self.solution = DrawnRun(setup), cast(Dbscan, setup.algorithm).solution
        self.space, self.min_samples = self.solution.space, self.solution.min_samples
        self.points, self.planner, self.xy = (
            self.space.points,
            self.run.planner,
            self.run.subject.plane.xy,
        )
        self.script = ScriptedMarks(self.space, self.overlay)
        self.focus = self.run.focus
        self.shown: list[int] = []
        """The examples that `prepare` has picked."""
        self.refusal = self.prepare()

    @abstractmethod
    def prepare(self) -> str | None:
        """Pick the examples. If the data has nothing to show, return a caption that says why."""

    @abstractmethod
    def direct(self, builder: ShotBuilder) -> None: ...

    @abstractmethod
    def side_panels(self, kit: DrawingKit, rect: Rect, plot: Plot) -> Sequence[RunPanel]: ...

    def overlay(self, context: OverlayContext) -> Iterable[Item]:
        return ()

    def parameters(self) -> dict[str, str]:
        return self.run.parameters()

    def film(self) -> Film:
        scene, title = self.run.setup.source.options, self.run.options.title
        if title is None or (scene and title == scene.title):
            title = self.text("title")
        title = self.run.words.language.text(title)

        heading = title, GAP.join(self.parameters().values())
        self._announce_unused()
        span = self.run.options.steps
        story = Abridged(self, span, self.run.options.duration) if span else self
        chapter = Chapter(title, story, lambda kit: self.picture(kit, heading))
        return self.run.film_of(chapter, lambda: self.run.stage if self.has_places else None)

    def _announce_unused(self) -> None:
        if unused := [repr(self.points.name(p)) for p in self.focus if p not in self.shown]:
            with self.run.setup.notices.only_new():
                notice(f"From --focus, this has no use for {', '.join(unused)}. {self.takes}")

    def picture(self, kit: DrawingKit, heading: Heading) -> Picture:
        side = None if self.refusal else self.side_panels
        return beside_plot(kit, heading, self.run.subject, self.script.content(), side)

    def shots(self, clock: Clock) -> list[Shot]:
        builder = ShotBuilder(clock, self.planner, Frame((Moment(0),), ""))
        if self.refusal:
            builder.say(self.refusal)
        else:
            self.direct(builder)
        builder.pause(RESULT_HOLD / 2)
        return lengthened(builder.shots, self.run.options.duration or 0)

    # For the scripts.

    def text(self, key: str, **values: object) -> str:
        known = {"eps": self.length(self.space.eps), "min_samples": self.min_samples}
        return self.run.words(f"{self.key}_{key}", **known | values)

    def name(self, point: int) -> str:
        return self.run.words.point(self.points, point)

    def length(self, distance: float) -> str:
        return self.run.words.length(float(distance))

    def amount(self, count: float) -> int | str:
        """What a ball holds. A weight that falls short of MinPts is never rounded up to it."""
        if self.points.weights is None:
            return int(count)
        text = f"{count:.6g}"
        misleads = count < self.min_samples * (1 - TIE) <= float(text)
        return f"{count:.12g}" if misleads else text

    def facts(self, point: int) -> dict[str, Any]:
        return {"point": self.name(point), "n": self.amount(self.space.counts[point])}

    @property
    def drops_borders(self) -> bool:
        """Whether the run labels as noise some points that are border points by definition."""
        return bool((self.solution.labels[self.solution.structure.touching[0]] < 0).any())

    def introduce_centring(self, builder: ShotBuilder, ball: Ball) -> None:
        builder.introduce_centring(ball, self.run.words, self.name(ball.point))

    def count(self, builder: ShotBuilder, point: int, verdict: str) -> None:
        reveal(builder, verdict, lambda: count_ball(builder, self.space, point, self.min_samples))

    def note(self, line: str, stage: int, glyph: Glyph = (), **values: object) -> Note:
        term, text = (self.text(f"{line}_{part}", **values) for part in ("term", "note"))
        return Note(line, stage, term, text, glyph)

    def mark(self, kit: DrawingKit, kind: int, style: int = 0) -> Glyph:
        return marks.Glyphs(kit.px(15), kit.theme, kit.unit).of(int(marks.code(kind, style)))

    def styles_of(self, results: Iterable[Result]) -> list[Ints]:
        """Each point's style in other clusterings, whose clusters look like the run's own."""
        looks = Looks([self.run.look])
        own = ((it, marks.style_table(np.arange(len(it.sizes)))) for it in results)
        return [looks.of(result, styles).styles[result.labels] for result, styles in own]

    def blur(self, point: int) -> float:
        return blur(self.space, self.planner, point, self.min_samples)

    def preferred(self, points: Ints) -> Bools:
        """Those that are in `focus` or, failing that, in the window, or else all."""
        choices = np.isin(points, self.focus), self.planner.shows(points)
        return next((each for each in choices if each.any()), np.ones(len(points), dtype=np.bool_))

    def best(self, points: Ints, cost: Callable[[int], float]) -> int | None:
        """The point of least cost, among a sample of those that are preferred."""
        return cheapest(points[self.preferred(points)], cost)

    def left_to_right(self, points: Ints) -> Ints:
        return points[np.argsort(self.xy[points, 0], kind="stable")]


def cheapest(items: Ints, cost: Callable[[int], float]) -> int | None:
    sample: list[int] = items[:: len(items) // CANDIDATES + 1].tolist()
    return min(sample, key=cost, default=None)


def highlighted(*lines: str) -> frozenset[str]:
    return frozenset(lines)


def reveal(builder: ShotBuilder, verdict: str, show: Callable[[], None]) -> None:
    """The verdict is said once it has been seen or, where nothing moves, at once."""
    if not builder.clock.moving:
        builder.say(verdict)
    show()
    builder.say(verdict)


def flow_to(
    builder: ShotBuilder,
    k: int,
    seconds: float,
    *lines: str,
    camera: Camera | None = None,
    marked: tuple[int, ...] = (),
) -> None:
    """Every change up to `k`, as one front, seen from afar or through `camera`."""
    start = builder.now.k
    if builder.clock.moving:
        seconds = min(seconds, 0.6 * (k - start) + 0.8)
        builder.flow(
            seconds,
            lambda share: start + round(share * (k - start)),
            lines=highlighted(*lines),
            camera=camera,
            marked=marked,
        )
    else:
        builder.cut(
            k=k,
            ball=None,
            camera=camera,
            arrows=(),
            marked=marked,
            tags=(),
            lines=highlighted(*lines),
        )

"""The Python interface. Keywords are the options of the command line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from stepdbscan import families
from stepdbscan.api.dbscan import dbscan_to_check, dbscan_to_explain
from stepdbscan.api.results import Answer, Comparison, Drawable, Explanation, tuning_of
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.data.documents import read_toml
from stepdbscan.data.labels import read_labels
from stepdbscan.data.models import differences, model_of
from stepdbscan.data.source import in_memory, locate, open_source
from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.engine.events import Event
from stepdbscan.engine.state import State
from stepdbscan.film.setup import Setup
from stepdbscan.settings import limits
from stepdbscan.space.metrics.haversine import EARTH_RADIUS_KM
from stepdbscan.story.wording import check_wording

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stepdbscan.api.lesson import Lesson
    from stepdbscan.film.film import Film
    from stepdbscan.notebook.stepper import Stepper


def dbscan(
    X: Any, eps: float | None = None, min_samples: int | None = None, **options: Any
) -> Iterator[Event]:
    """A lazy generator of events. The input is checked at once; the work waits to be asked for."""
    return events_of(trace(X, eps, min_samples, **options)._setup)


def events_of(setup: Setup) -> Iterator[Event]:
    """Any caveat follows the last event, since it takes the whole result to find."""
    algorithm = setup.algorithm

    def stream() -> Iterator[Event]:
        yield from algorithm.events()
        setup.announce()

    return stream()


def trace(
    X: Any, eps: float | None = None, min_samples: int | None = None, **options: Any
) -> "Run":
    """A run on an array, a list of rows or a data frame.

    `eps` defaults to the suggested one, and `min_samples` to 5.
    """
    given = {"eps": eps, "min_samples": min_samples, **options}
    return Run(Setup(in_memory(X), families.default_options().update(given)))


def load(source: str | Path, **options: Any) -> "Run | Lesson":
    """A run on a scene or a data file, or a lesson. Keywords override what the file says."""
    return open_lesson(source, options) or Run(open_setup(source, options))


def sketch(eps: float = 1, min_samples: int = 4, **options: Any) -> "Stepper":
    """A stepper on an empty plot, about 12 by 8, for points drawn by hand."""
    stepper = trace([[0, 0], [10, 7]], eps, min_samples).stepper(**options)
    stepper.clear()
    return stepper


def open_lesson(name: str | Path, changes: Mapping[str, Any]) -> "Lesson | None":
    path = locate(name)
    if path.suffix.lower() != ".toml" or not _is_lesson(document := read_toml(path)):
        return None
    from stepdbscan.api.lesson import Lesson
    from stepdbscan.data.lesson import plan_of

    return Lesson(plan_of(document, path, families.default_options()), changes)


def _is_lesson(document: Mapping[str, Any]) -> bool:
    """A misspelt `chapter` counts, so that the error is about that key and not about scenes."""
    return bool(get_close_matches("chapter", [key.casefold() for key in document], cutoff=0.75))


def open_setup(name: str | Path, changes: Mapping[str, Any]) -> Setup:
    source, options = open_source(name, families.default_options(), changes)
    if source.wording:
        check_wording(source.wording, families.all_wording())
    return Setup(source, options)


class Run(Drawable):
    """One clustering. Labels, events and pictures are each worked out when first asked for."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._history = setup, setup.history

    @property
    def labels(self) -> Ints:
        """As scikit-learn's `labels_`: 0, 1, ... and -1 for noise. A skipped row has -1 too."""
        self._announce()
        return self._history.result.labels.astype(np.intp)

    @property
    def roles(self) -> NDArray[np.str_]:
        """core, border, noise or skipped; under other algorithms than DBSCAN, member."""
        self._announce()
        return self._history.result.roles

    @property
    def events(self) -> Sequence[Event]:
        self._announce()
        return self._history.events

    @property
    def points(self) -> Floats:
        """The coordinates that were clustered, after any scaling."""
        return self._history.points.coords.copy()

    @property
    def names(self) -> list[str]:
        return [self._history.points.name(row) for row in range(len(self._history.points))]

    @property
    def eps(self) -> float | None:
        return self._setup.algorithm.eps

    @property
    def min_samples(self) -> int:
        return self._setup.options.min_samples

    def __getattr__(self, name: str) -> Any:
        """What only some algorithms give, such as `reachability` or `linkage`."""
        if name.startswith("_") or name not in (
            "ordering",
            "reachability",
            "core_distances",
            "linkage",
        ):
            raise AttributeError(f"A run of this algorithm has no attribute {name!r}.")
        return getattr(self._setup.algorithm, name).copy()

    def state(self, k: int) -> State:
        """After `k` events: `labels`, `roles`, `queue` and `current`. -1 is the end."""
        return self._history.state(k)

    def rerun(self, **options: Any) -> "Run":
        """A new run on the same data, with some options changed."""
        return Run(self._setup.varied(options))

    def borders(self, shuffles: int | None = None) -> Answer:
        """What depends on the visiting order: exactly, or as far as so many `shuffles` show."""
        self._announce()
        if shuffles is not None:
            from stepdbscan.film.shuffles import DrawnShuffles

            return Answer(self._setup, DrawnShuffles(self._setup, shuffles))
        from stepdbscan.families.dbscan.films.reports import DrawnBorders

        remedy = "Try some orders with --shuffles 30, or leave out --algorithm."
        return Answer(self._setup, DrawnBorders(dbscan_to_explain(self._setup, remedy)))

    def why(self, point: int | str, other: int | str | None = None) -> Answer:
        """Why a point is what it is, or how two are related. Give names or row numbers."""
        from stepdbscan.families.dbscan.films.reports import DrawnRelation, DrawnWhy

        find, form = self._history.points.find, dbscan_to_explain(self._setup)
        report = (
            DrawnWhy(form, find(point))
            if other is None
            else DrawnRelation(form, find(point), find(other))
        )
        self._announce()
        return Answer(self._setup, report)

    def check(
        self, labels: Any = None, noise_label: object = None, label_column: str | int | None = None
    ) -> Answer:
        """Whether another program's labels are right: an array, a frame, a path or a model.

        With no labels it judges the run's own, which tells whether your generator is right.
        """
        from stepdbscan.families.dbscan.films.verdict import DrawnCheck

        setup, theirs = self._setup, self if labels is None else labels
        form = dbscan_to_check(setup)
        model = theirs._as_model() if isinstance(theirs, Run) else model_of(theirs)
        unlike: tuple[str, ...] = ()
        if model is not None:
            theirs, noise_label = model.labels_, -1 if noise_label is None else noise_label
            unlike = tuple(differences(model, setup.options, form.space.eps, EARTH_RADIUS_KM))
        table, points, options = setup.source.table, setup.points, setup.options
        readings = read_labels(theirs, table, points, options, noise_label, label_column)
        self._announce()
        report = DrawnCheck(form.solution, [replace(each, differences=unlike) for each in readings])
        return Answer(setup, report)

    def _as_model(self) -> SimpleNamespace:
        options = self._setup.options
        settings = {name: options[name] for name in ("min_samples", "metric", "p")}
        eps = ball_eps(self._setup.algorithm)
        return SimpleNamespace(labels_=self._history.result.labels, eps=eps, **settings)

    def tune(self) -> Answer:
        """The suggested eps for this data and min_samples."""
        return tuning_of(self._setup)

    def explain(self, topic: str) -> Explanation:
        """A film of `roles`, `reachability`, `k-distance`, `metrics` or `dimensions`."""
        explanation = Explanation(self._setup, topic)
        if self._setup.options.eps and ball_eps(self._setup.algorithm):
            self._announce()
        return explanation

    def compare(self, *variations: "Mapping[str, Any] | Run") -> Comparison:
        """This run beside others, each a run or a dict of options; by default, the scene's."""
        given: Any = variations
        comparison = Comparison(self._setup, given)
        self._announce()
        for other in comparison._others:
            other.announce()
        return comparison

    def figure(self, k: int | None = None, **options: Any) -> "Figure":
        """The picture after `k` events, by default the result, as a matplotlib Figure."""
        if k is None:
            return super().figure(**options)
        from stepdbscan.film.runs import require_drawable

        run = self.rerun(**options)
        require_drawable(run._setup)
        position = run._history.position(k)
        return run.figure(step="event", steps=position + (position == len(run.events)))

    def stepper(self, **options: Any) -> "Stepper":
        """A live widget for Jupyter. It needs the `notebook` extra."""
        from stepdbscan.notebook.stepper import Stepper

        return Stepper(self._ready(options)._setup, Run)

    def _varied(self, options: dict[str, Any]) -> Setup:
        return self._setup.varied(options)

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.film.runs import DrawnRun

        setup.announce()
        return DrawnRun(setup).film()

    def _announce(self) -> None:
        self._setup.announce()

    def _caveat(self) -> str | None:
        return self._setup.algorithm.caveat(self._setup.words)

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._setup.summary(), self._caveat()]))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if len(self._history.points) > limits.DRAWN_POINTS:
            return {"text/plain": repr(self)}
        from stepdbscan.notebook.display import picture_bundle

        film = self._film(self._varied({"layout": "plot"}), False)
        english = self._setup.options.lang == "en"
        return picture_bundle(film, repr(self), caption=self._setup.summary() if english else None)

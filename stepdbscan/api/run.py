"""`Run`, the object that `trace` and `load` return."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from stepdbscan.api.comparison import Comparison
from stepdbscan.api.explanation import Explanation, Topic
from stepdbscan.api.keywords import RunOptions, SaveOptions, lists_options
from stepdbscan.api.saveable import Drawable
from stepdbscan.data.arrays import Floats, Ints
from stepdbscan.engine.algorithm import ball_eps
from stepdbscan.engine.events import Event
from stepdbscan.engine.state import State
from stepdbscan.film.family import Family
from stepdbscan.film.setup import Setup
from stepdbscan.settings import limits
from stepdbscan.settings.advice import with_keywords
from stepdbscan.settings.errors import InputError
from stepdbscan.space.spreads import unlike_columns

# Reports, films and widgets are imported on first use, so that labels alone come quickly.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stepdbscan.api.check_report import CheckReport
    from stepdbscan.api.diff_report import DiffReport
    from stepdbscan.api.reports import (
        BordersReport,
        RelationReport,
        ShufflesReport,
        TuningReport,
        WhyReport,
    )
    from stepdbscan.api.score_report import ScoreReport
    from stepdbscan.api.stepper import Stepper
    from stepdbscan.film.film import Film


class Run(Drawable):
    """One clustering of some points, from `trace`, `load` or another run's `rerun`.

    Labels, events and pictures are each worked out when they are first asked for. A run never
    changes: `rerun` makes a new one with other options.
    """

    _keeps_cues = True

    def __init__(self, setup: Setup) -> None:
        self._setup, self._history = setup, setup.history

    @property
    def labels(self) -> Ints:
        """As scikit-learn's `labels_`: 0, 1, ... and -1 for noise. A skipped row has -1 too."""
        self._announce()
        return self._history.result.labels.astype(np.intp)

    @property
    def roles(self) -> NDArray[np.str_]:
        """Each row's role: core, border, noise or skipped, or member if it is not DBSCAN."""
        self._announce()
        return self._history.result.roles

    @property
    def events(self) -> Sequence[Event]:
        """Everything that the algorithm did, in order."""
        self._announce()
        return self._history.events

    @property
    def points(self) -> Floats:
        """The coordinates that were clustered, after any scaling."""
        return self._history.points.coords.copy()

    @property
    def names(self) -> list[str]:
        """Each row's name, as captions and reports show it."""
        return [self._history.points.name(row) for row in range(len(self._history.points))]

    @property
    def algorithm(self) -> Family:
        """The `Family` at work on these points. Read your own family's extra results from it."""
        return self._setup.algorithm

    @property
    def eps(self) -> float | None:
        """The eps in effect, whether given or suggested. None if the algorithm is using none."""
        return self.algorithm.eps

    @property
    def min_samples(self) -> int | None:
        """The min_samples in effect. None if the algorithm has none, as k-means has not."""
        return self._setup.options.min_samples if "min_samples" in self.algorithm.uses else None

    @property
    def ordering(self) -> Ints:
        """OPTICS only: the rows, in the order of the reachability plot."""
        return self._array("ordering", "optics")

    @property
    def reachability(self) -> Floats:
        """OPTICS only: each row's reachability distance, which is inf if nothing reached it."""
        return self._array("reachability", "optics")

    @property
    def core_distances(self) -> Floats:
        """OPTICS and HDBSCAN only: the least radius at which each row is a core."""
        return self._array("core_distances", "optics", "hdbscan")

    @property
    def linkage(self) -> Floats:
        """Agglomerative only: scipy's linkage matrix, for the points in their visiting order."""
        return self._array("linkage", "agglomerative")

    def _array(self, name: str, *owners: str) -> NDArray[Any]:
        """A copy of a result that only the algorithms in `owners` have."""
        if not hasattr(self.algorithm, name):
            remedy = " or ".join(f"algorithm={owner!r}" for owner in owners)
            raise AttributeError(f"A run of {self.algorithm.name} has no {name}. Use {remedy}.")
        return np.array(getattr(self.algorithm, name))

    def state(self, k: int) -> State:
        """The `labels`, `roles`, `queue` and `current` point after `k` events. -1 is the end."""
        return self._history.state(k)

    @overload
    def rerun(self, **options: Unpack[RunOptions]) -> "Run": ...
    @overload
    def rerun(self, *, algorithm: type[Family], **options: Any) -> "Run": ...
    @lists_options(RunOptions)
    def rerun(self, **options: Any) -> "Run":
        """A new run on the same data, with some options changed.

        An option that is left out keeps this run's value, and None restores its default.
        """
        return Run(self._setup.varied(options))

    @overload
    def borders(self, shuffles: None = None) -> "BordersReport": ...
    @overload
    def borders(self, shuffles: int) -> "ShufflesReport": ...
    def borders(self, shuffles: int | None = None) -> "BordersReport | ShufflesReport":
        """Report what depends on the order in which the points are visited.

        Parameters
        ----------
        shuffles : int | None, default None
            How many random orders to try, with any algorithm. None gives DBSCAN's exact answer.
        """
        from stepdbscan.api.reports import BordersReport, ShufflesReport

        self._announce()
        if shuffles is None:
            remedy = "Try some orders with --shuffles 30, or leave out --algorithm."
            return BordersReport(self._setup, remedy)
        return ShufflesReport(self._setup, shuffles)

    @overload
    def why(self, point: int | str, other: None = None) -> "WhyReport": ...
    @overload
    def why(self, point: int | str, other: int | str) -> "RelationReport": ...
    def why(self, point: int | str, other: int | str | None = None) -> "WhyReport | RelationReport":
        """Report why a point is core, border or noise, or how two points are related.

        Parameters
        ----------
        point : int | str
            A point's name, or its row number from 0.
        other : int | str | None, default None
            A second point, to ask whether one is reachable from the other.
        """
        from stepdbscan.api.reports import RelationReport, WhyReport

        setup = self._setup
        report = WhyReport(setup, point) if other is None else RelationReport(setup, point, other)
        self._announce()
        return report

    def check(
        self, labels: Any = None, noise_label: object = None, label_column: str | int | None = None
    ) -> "CheckReport":
        """Judge whether another program's labels are a right answer for this run.

        Parameters
        ----------
        labels : array, data frame, path, fitted model or Run, default None
            The labels to judge. None judges this run's own, which tests your own generator.
        noise_label : object, default None
            The label that means noise. By default it is worked out.
        label_column : str | int | None, default None
            The column of a table that holds the labels, by name or by position from 1.
        """
        from stepdbscan.api.check_report import CheckReport
        from stepdbscan.api.their_labels import readings_of

        given = self if labels is None else labels
        theirs = given._setup if isinstance(given, Run) else given
        readings = readings_of(theirs, self._setup, noise_label, label_column)
        self._announce()
        return CheckReport(self._setup, readings)

    @lists_options(RunOptions)
    def diff(
        self,
        other: "Run | None" = None,
        key: str | int | None = None,
        label_column: str | int | None = None,
        **options: Unpack[RunOptions],
    ) -> "DiffReport":
        """Report what changed from this run to another, and why.

        Keywords change the later run's options, as in `run.diff(eps=0.6)`.

        Parameters
        ----------
        other : Run | None, default None
            The later run, which may have other rows. None is this run again.
        key : str | int | None, default None
            The column that tells the rows apart, by name or by position from 1. By default they
            are matched by their IDs, names, index or coordinates.
        label_column : str | int | None, default None
            The column of this run's table that holds the cluster numbers to keep.
        """
        from stepdbscan.api.diff_report import DiffReport, diff_of

        if not isinstance(other, Run | None) or (other is None and not options):
            raise InputError(
                "diff takes another run, as in old.diff(sd.trace(X, eps)), or options to change, "
                "as in run.diff(eps=0.6)."
            )
        if other and not options:
            return DiffReport(self._setup, other._setup, key, label_column)
        return diff_of(self._setup, (other or self)._setup, options, key, label_column)

    def score(self) -> "ScoreReport":
        """Report how well the clusters match the known classes, which `truth` gave."""
        from stepdbscan.api.score_report import ScoreReport

        report = ScoreReport(self._setup)
        self._announce()
        return report

    def tune(self) -> "TuningReport":
        """Suggest an eps for this data and min_samples."""
        from stepdbscan.api.reports import TuningReport

        return TuningReport(self._setup)

    def explain(self, topic: Topic) -> Explanation:
        """Make the film of one of DBSCAN's ideas, on this data.

        Parameters
        ----------
        topic : str
            The idea to explain: 'roles', 'reachability', 'k-distance', 'min-samples', 'scaling',
            'metrics' or 'dimensions'.
        """
        explanation = Explanation(self._setup, topic)
        if self._setup.options.eps and ball_eps(self.algorithm):
            self._announce()
        return explanation

    @lists_options(RunOptions)
    def compare(
        self, *variations: "Mapping[str, Any] | Run", **options: Unpack[RunOptions]
    ) -> Comparison:
        """Show this run beside one to three others. With no argument they are the scene's `vs`.

        Keywords make one more variation, as in `run.compare(eps=0.5)`. Give picture options other
        than `title` to `save`, since all the runs share them.

        Parameters
        ----------
        *variations : dict or Run
            Each is another run on the same rows, or the options in which it differs from this one.
        """
        comparison = Comparison(self._setup, [*variations, options] if options else variations)
        comparison._announce()
        return comparison

    @lists_options(SaveOptions)
    def figure(self, k: int | None = None, **options: Unpack[SaveOptions]) -> "Figure":
        """The picture as a matplotlib Figure. Its `axes[0]` is in data coordinates.

        Parameters
        ----------
        k : int | None, default None
            How many events have happened. None shows the result.
        """
        if k is None:
            return super().figure(**options)
        from stepdbscan.film.runs import require_drawable

        run = Run(self._varied(options))
        require_drawable(run._setup)
        position = run._history.position(k)
        # The result is one step further on than the last event.
        step = position + (position == len(run.events))
        return run._ready({"step": "event", "steps": step})._made(False).figure(in_place=True)

    @lists_options(RunOptions)
    def stepper(self, **options: Unpack[RunOptions]) -> "Stepper":
        """A live widget for Jupyter, to step through the run. It needs the `notebook` extra."""
        from stepdbscan.api.stepper import Stepper

        return Stepper(self._ready({**options, "cue": None})._setup, Run)

    def _varied(self, options: Mapping[str, Any]) -> Setup:
        return self._setup.varied(options)

    def _film(self, setup: Setup, moving: bool) -> "Film":
        from stepdbscan.film.result_still import run_still
        from stepdbscan.film.runs import DrawnRun
        from stepdbscan.film.score import with_ending

        setup.announce()
        film_of = DrawnRun.film if moving else run_still
        return with_ending([setup], lambda own: film_of(DrawnRun(own)))

    def __repr__(self) -> str:
        caveat = self.algorithm.caveat(self._setup.words)
        unlike = unlike_columns(self._setup.space)
        return "\n".join(
            filter(None, [self._setup.summary(), caveat, unlike and with_keywords(unlike)])
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if len(self._history.points) > limits.DRAWN_POINTS:
            return {"text/plain": repr(self)}
        from stepdbscan.notebook.display import picture_bundle

        film = self._film(self._varied({"layout": "plot"}), False)
        # The summary exists only in English, so other languages keep the film's own caption.
        english = self._setup.options.lang == "en"
        return picture_bundle(film, repr(self), caption=self._setup.summary() if english else None)

"""The functions that users start from. Their keywords are the options of the command line.

`dbscan`, `trace` and `load` have a second signature for a user's own `Family`, which may have
options that no table of ours lists.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from stepdbscan import families
from stepdbscan.api.keywords import LoadOptions, TraceOptions, lists_options
from stepdbscan.api.run import Run
from stepdbscan.api.sources import open_lesson, open_setup
from stepdbscan.data.source import in_memory
from stepdbscan.engine.events import Event
from stepdbscan.film.family import Family
from stepdbscan.film.setup import Setup

if TYPE_CHECKING:
    from stepdbscan.api.lesson import Lesson
    from stepdbscan.api.stepper import Stepper

Radius = float | str | None


@overload
def trace(
    X: Any, eps: Radius = None, min_samples: int | None = None, **options: Unpack[TraceOptions]
) -> Run: ...
@overload
def trace(
    X: Any,
    eps: Radius = None,
    min_samples: int | None = None,
    *,
    algorithm: type[Family],
    **options: Any,
) -> Run: ...
@lists_options(TraceOptions)
def trace(X: Any, eps: Radius = None, min_samples: int | None = None, **options: Any) -> Run:
    """Cluster some points, and return a `Run` with the labels, events, films and reports.

    Parameters
    ----------
    X : array, list of rows, data frame or sparse matrix
        One row for each point, or their distances if `metric` is 'precomputed'.
    eps : float | str | None, default None
        The radius of a neighbourhood, such as 0.3 or 'sqrt(10)'. DBSCAN suggests one if None.
    min_samples : int | None, default 5
        How many points within eps make a core, the point itself included.
    """
    given = {"eps": eps, "min_samples": min_samples, **options}
    return Run(Setup(in_memory(X), families.default_options().update(given)))


@overload
def dbscan(
    X: Any, eps: Radius = None, min_samples: int | None = None, **options: Unpack[TraceOptions]
) -> Iterator[Event]: ...
@overload
def dbscan(
    X: Any,
    eps: Radius = None,
    min_samples: int | None = None,
    *,
    algorithm: type[Family],
    **options: Any,
) -> Iterator[Event]: ...
@lists_options(TraceOptions)
def dbscan(
    X: Any, eps: Radius = None, min_samples: int | None = None, **options: Any
) -> Iterator[Event]:
    """Yield the events of a run one at a time.

    The input is checked at once, and the clustering advances only as events are taken.

    Parameters
    ----------
    X : array, list of rows, data frame or sparse matrix
        One row for each point, or their distances if `metric` is 'precomputed'.
    eps : float | str | None, default None
        The radius of a neighbourhood, such as 0.3 or 'sqrt(10)'. DBSCAN suggests one if None.
    min_samples : int | None, default 5
        How many points within eps make a core, the point itself included.
    """
    run: Run = trace(X, eps, min_samples, **options)
    return run._setup.stream_events()


@overload
def load(  # type: ignore[overload-overlap]
    source: Literal["full-lesson"], **options: Unpack[LoadOptions]
) -> "Lesson": ...
@overload
def load(source: str | Path, **options: Unpack[LoadOptions]) -> Run: ...
@overload
def load(source: str | Path, *, algorithm: type[Family], **options: Any) -> Run: ...
@lists_options(LoadOptions)
def load(source: str | Path, **options: Any) -> "Run | Lesson":
    """Open a scene or a data file as a `Run`, or a lesson file as a `Lesson`.

    Keywords override what the file says. A type checker cannot see into a file, and takes your
    own lesson for a run: `save`, `figure`, `frames` and `player` are called alike on both.

    Parameters
    ----------
    source : str | Path
        The name of a built-in scene, such as 'moons', or the path of a file.
    """
    return open_lesson(source, options) or Run(open_setup(source, options))


@lists_options(TraceOptions)
def sketch(
    eps: float | str = 1, min_samples: int = 4, **options: Unpack[TraceOptions]
) -> "Stepper":
    """A stepper on an empty plot, about 12 by 8, for points that you draw by hand.

    Parameters
    ----------
    eps : float | str, default 1
        The radius of a neighbourhood.
    min_samples : int, default 4
        How many points within eps make a core, the point itself included.
    """
    # These two corners set the extent of the plot, which stays when they are cleared away.
    stepper = trace([[0, 0], [10, 7]], eps, min_samples).stepper(**options)
    stepper.clear()
    return stepper

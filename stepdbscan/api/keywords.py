"""The options as typed Python keywords, for editors, type checkers and `help()`.

An option is defined by its `Spec`, which parses it and holds its default. A type checker cannot
read those, so the tables here repeat each name with its Python type and a sentence for Python
users. tests/api/test_keywords.py holds the names, groups and choices equal to the Specs'.

A function takes a table as `**options: Unpack[Table]`. `lists_options` then spells the table out
in the function's docstring and signature, which is where `help()` and Jupyter look.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, TypeVar, get_args

from stepdbscan import families
from stepdbscan.film.family import Family
from stepdbscan.settings.options import SHARED

Function = TypeVar("Function", bound=Callable[..., Any])
NameOrNumber = str | int
Several = str | Iterable[NameOrNumber]
"""Names or numbers, as a list or as text with commas."""
MetricName = Literal[
    "euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "seuclidean", "mahalanobis",
    "cosine", "haversine", "precomputed", "l1", "l2", "cityblock", "infinity",
]  # fmt: skip


class DataOptions(TypedDict, total=False):
    """How a table becomes points."""

    columns: Annotated[
        Several | int | None, "The coordinate columns, by name or by position from 1."
    ]
    names: Annotated[
        NameOrNumber | Iterable[object] | None,
        "The column that names the points, or one name for each row.",
    ]
    weight: Annotated[
        NameOrNumber | Iterable[float] | None,
        "The column of sample weights, or one weight for each row.",
    ]
    truth: Annotated[
        NameOrNumber | Iterable[object] | None,
        "The column of known classes, or one class for each row. It is never clustered on.",
    ]
    sheet: Annotated[NameOrNumber | None, "A workbook's sheet, by name or by position from 1."]
    encoding: Annotated[str | None, "A text file's encoding. By default it is detected."]
    decimal: Annotated[
        Literal["point", "comma"] | None, "A file's decimal mark, where 45,000 could be either."
    ]
    scale: Annotated[
        Literal["none", "standard", "minmax"], "How each column is rescaled before clustering."
    ]


class DensityOptions(TypedDict, total=False):
    """The two clustering options that some functions also take by position."""

    eps: Annotated[
        float | str | None,
        "The radius of a neighbourhood, such as 0.3 or 'sqrt(10)'. DBSCAN suggests one if None.",
    ]
    min_samples: Annotated[
        int | None, "How many points within eps make a core, the point itself included."
    ]


class ClusteringOptions(TypedDict, total=False):
    """The other options that decide the labels."""

    algorithm: Annotated[
        str | type[Family] | Callable[..., object] | None,
        f"One of {', '.join(families.ALGORITHMS)};\n"
        "or your own DBSCAN, generator of events or Family, itself or as 'FILE[:NAME]'.",
    ]
    call: Annotated[
        str | None, "Your own DBSCAN: how to call it, such as 'Mine(eps, min_samples).fit(X)'."
    ]
    metric: Annotated[
        MetricName | Callable[..., float],
        "How distance is measured: a name, or a function of two points.",
    ]
    p: Annotated[float | None, "The power of the minkowski metric."]
    axis_weights: Annotated[
        str | Iterable[float] | None, "The minkowski metric's weight for each column."
    ]
    order: Annotated[
        Several | int, "The visiting order: 'rows', 'reverse', 'random', or points to visit first."
    ]
    seed: Annotated[int, "The seed of every random choice."]
    frontier: Annotated[
        Literal["queue", "stack", "random"], "DBSCAN: which waiting point is expanded next."
    ]
    border: Annotated[
        Literal["first", "nearest", "none"] | None,
        "DBSCAN: which cluster gets a border point. By default 'first', or 'nearest' for graph.",
    ]
    numbering: Annotated[
        Literal["found", "stable"],
        "DBSCAN: number the clusters as they are found, or largest first in every row order.",
    ]
    k: Annotated[int | None, "k-means and agglomerative: how many clusters to make."]
    start: Annotated[
        str | Iterable[NameOrNumber | Iterable[float]] | None,
        "k-means: where the centres start, as points of the data or as coordinates.",
    ]
    xi: Annotated[
        float | None, "OPTICS: how steep a valley's sides must be. It is 0.05 unless eps is given."
    ]
    max_eps: Annotated[float | str | None, "OPTICS: the farthest that a core reaches."]
    linkage: Annotated[
        Literal["single", "complete", "average", "ward"],
        "Agglomerative: how the gap between two groups is measured.",
    ]
    min_cluster_size: Annotated[int, "HDBSCAN: the fewest points in a cluster."]


class PictureOptions(TypedDict, total=False):
    """How a result is shown. None of these changes a label."""

    step: Annotated[
        Literal["auto", "event", "point", "wave", "cluster"], "How much happens in one step."
    ]
    steps: Annotated[
        int | str | Sequence[int] | None,
        "Show only these steps, such as 12 or '10-20'. A still shows the last of them.",
    ]
    dwell: Annotated[str | Iterable[str] | None, "The kinds of event to act out slowly, or 'none'."]
    pace: Annotated[
        Literal["lecture", "flipbook"],
        "A lecture leaves time to read. A flipbook has exactly one frame for each step.",
    ]
    motion: Annotated[Literal["full", "none"], "With 'none', the film cuts from step to step."]
    fps: Annotated[
        float | None, "Frames a second. By default 20 in a GIF, 30 in an MP4, 10 in a flipbook."
    ]
    duration: Annotated[float | None, "The length of the film in seconds."]
    size: Annotated[
        str | Sequence[int] | None,
        "Width and height in pixels. By default '1280x720' for GIF and HTML, else '1920x1080'.",
    ]
    title: Annotated[str | None, "The heading of the frame."]
    theme: Annotated[str | Path, "'light', 'dark', or your own .toml file."]
    lang: Annotated[str | Path, "The language: 'en', 'zh', or your own .toml file."]
    captions: Annotated[Literal["on", "off"] | bool, "Whether the picture has captions."]
    voice: Annotated[
        str | Path | None, "The voice that narrates: 'en_US-ljspeech-medium', or an .onnx file."
    ]
    layout: Annotated[Literal["lecture", "plot"], "'plot' leaves out the side column."]
    quiz: Annotated[bool, "Whether the player asks what happens next before it shows it."]
    view: Annotated[Several | None, "Two of the columns to draw, in place of a projection."]
    window: Annotated[
        str | Iterable[float] | None, "The part to show, as [x0, x1, y0, y1] on the plot's axes."
    ]
    focus: Annotated[Several | int | None, "The points to use as examples, by name or row."]
    cue: Annotated[
        Sequence[Mapping[str, Any]] | None,
        "Cues, each a dict with `at` and any of event, say, mark, zoom, hold and note.",
    ]


class SaveOptions(PictureOptions, total=False):
    """What `save`, `frames` and `player` take."""

    chapter: Annotated[
        NameOrNumber | None, "For a lesson only: the chapters to show, as 3, '3-5' or a title."
    ]


class TraceOptions(DataOptions, ClusteringOptions, PictureOptions, total=False):
    """Every option but eps and min_samples, for the functions that name those two themselves."""


class RunOptions(DensityOptions, TraceOptions, total=False):
    """Every option of a run."""


class LoadOptions(RunOptions, SaveOptions, total=False):
    """Every option of a run or a lesson."""


def lists_options(table: type) -> Callable[[Function], Function]:
    """Add the keywords in `table` to a function's docstring and signature. Calls are unchanged."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *named, rest = signature.parameters.values()
        names = table.__annotations__
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=_default(name))
            for name in names
        ]
        parameters = [*named, *added, rest.replace(annotation=rest.empty)]
        vars(function)["__signature__"] = signature.replace(parameters=parameters)
        entries = "\n".join(_entry(name, hint) for name, hint in names.items())
        summary = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = f"{summary}\n\nOther Parameters\n----------------\n{entries}"
        return function

    return decorate


def _default(name: str) -> object:
    spec = SHARED.get(name) or families.OPTIONS.get(name)
    return spec.default if spec else None


@cache
def _entry(name: str, hint: object) -> str:
    """One keyword in numpy's docstring style, with its type's module names left out."""
    kind, sentence = get_args(hint)
    shown = re.sub(r"\b(?:\w+\.)+|<class '|'>", "", str(kind))
    return f"{name} : {shown}, default {_default(name)!r}\n    " + str(sentence).replace(
        "\n", "\n    "
    )

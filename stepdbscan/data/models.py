"""What a fitted clusterer says about itself."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any

from stepdbscan.data.memory import is_frame
from stepdbscan.settings.errors import InputError
from stepdbscan.settings.options import Options

SYNONYMS = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan", "p": "minkowski"}
POWERS = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}


def model_of(source: Any) -> Any:
    """The clusterer itself, or the last step of a pipeline. None for anything else."""
    if not hasattr(source, "fit") or is_frame(source):
        return None
    model = source[-1] if hasattr(source, "steps") else source
    if not hasattr(model, "labels_"):
        raise InputError(f"This {type(model).__name__} has no labels_. Fit it first.")
    return model


def differences(model: Any, options: Options, eps: float, radian: float) -> Iterator[str]:
    """The settings in which it differs from the run. On a globe, its eps may be in `radian`s."""
    theirs = getattr(model, "eps", None)
    units = (1, radian) if options.metric == "haversine" else (1,)
    if isinstance(theirs, Real) and not any(math.isclose(float(theirs) * u, eps) for u in units):
        yield f"eps = {float(theirs):.10g}, not {eps:.10g}"
    least = getattr(model, "min_samples", None)
    if isinstance(least, Real) and least != options.min_samples:
        yield f"min_samples = {least}, not {options.min_samples}"
    power = getattr(model, "p", None) or (getattr(model, "metric_params", None) or {}).get("p")
    metrics = _metric(getattr(model, "metric", None), power), _metric(options.metric, options.p)
    if None not in metrics and metrics[0] != metrics[1]:
        yield f"metric = {metrics[0]}, not {metrics[1]}"


def _metric(metric: object, p: float | None) -> str | None:
    """One name for each metric. A function or a matrix may stand for any, and has none."""
    if not isinstance(metric, str) or metric == "precomputed":
        return None
    name = SYNONYMS.get(metric, metric)
    return POWERS.get(p or 2, f"minkowski with p = {p or 2:g}") if name == "minkowski" else name

"""The settings in which a fitted model, or another run, differs from the run that checks it.

Each difference is a phrase such as "eps = 1.06, not 0.45", with their value first.
"""

import math
import re
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from stepdbscan.data.arrays import Floats
from stepdbscan.engine.algorithm import Algorithm
from stepdbscan.families.dbscan.facts.solution import Solution
from stepdbscan.families.dbscan.family import Dbscan
from stepdbscan.space.metrics.haversine import EARTH_RADIUS_KM

SYNONYMS = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan", "p": "minkowski"}
POWERS = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}
OTHER_METHODS = re.compile(r"(?i)hdbscan|optics|k_?me(ans|doids)|agglomerative|mean_?shift|birch")
SAME_GLOBE = 1e-5
"""Two radii on the globe count as equal within this share, so 6371 km passes for our radius."""


def model_differences(model: Any, solution: Solution) -> Iterator[str]:
    """For an object with scikit-learn's attributes. A setting that it lacks is not compared."""
    if _is_another_method(type(model)):
        yield f"algorithm = {type(model).__name__}, not DBSCAN"
        return
    given = getattr(model, "metric_params", None) or {}
    metric = _metric_name(
        getattr(model, "metric", None), getattr(model, "p", None) or given.get("p")
    )
    if isinstance(eps := getattr(model, "eps", None), Real):
        yield from _model_eps(float(eps), metric, solution)
    yield from _min_samples_and_metric(getattr(model, "min_samples", None), metric, solution)
    if getattr(model, "border", None) == "none" != solution.border:
        yield f"border = none, not {solution.border}"
    if metric == _metric_name(solution.options.metric, solution.options.p):
        yield from _metric_parameters(given, solution)


def run_differences(theirs: Algorithm, solution: Solution) -> Iterator[str]:
    """For another run of this package, whose eps is in the same unit as ours."""
    if not isinstance(theirs, Dbscan):
        yield f"algorithm = {theirs.name}, not DBSCAN"
        return
    their, our = theirs.settings, solution.options
    if not math.isclose(theirs.space.eps, solution.space.eps):
        eps = [f"{each.eps:.10g} {each.unit}".strip() for each in (theirs.space, solution.space)]
        yield f"eps = {eps[0]}, not {eps[1]}"
    metric = _metric_name(their.metric, their.p)
    yield from _min_samples_and_metric(their.min_samples, metric, solution)
    for name in "axis_weights", "scale":
        if their[name] != our[name]:
            yield f"{name} = {their[name] or 'none'}, not {our[name] or 'none'}"
    a, b = (
        np.ones(len(p)) if p.weights is None else p.weights
        for p in (theirs.points, solution.points)
    )
    if not np.array_equal(a, b):
        yield "the points have other weights"
    # The rules `first` and `nearest` allow the same labels, so only `none` is a difference.
    if (theirs.border == "none") != (solution.border == "none"):
        yield f"border = {theirs.border}, not {solution.border}"


def _is_another_method(kind: type) -> bool:
    """A class of unknown origin is taken for the user's own DBSCAN, whose bugs we should name."""
    if OTHER_METHODS.search(kind.__name__):
        return True
    clusterers = ("sklearn.cluster.", "sklearn.mixture.")
    inherited = [each.__name__ for each in kind.__mro__ if each.__module__.startswith(clusterers)]
    return bool(inherited) and "DBSCAN" not in inherited


def _model_eps(theirs: float, metric: str | None, solution: Solution) -> Iterator[str]:
    """Under haversine, scikit-learn's eps is in radians and ours is in km."""
    ours, on_globe = solution.space.eps, solution.options.metric == "haversine"
    km = theirs * EARTH_RADIUS_KM
    if metric is not None and (metric == "haversine") != on_globe:
        # An angle cannot be compared with a length, and the metric is named as a difference.
        return
    if on_globe and math.isclose(km, ours, rel_tol=SAME_GLOBE):
        return
    if metric == "haversine":
        shown = f"{km:,.0f}" if km >= 1000 and abs(km - ours) > 1 else f"{km:,.6g}"
        yield f"eps = {shown} km ({theirs:.6g} radians), not {ours:,.10g} km"
    elif not math.isclose(theirs, ours):
        yield f"eps = {theirs:.10g}, not {ours:.10g}"


def _min_samples_and_metric(least: object, metric: str | None, solution: Solution) -> Iterator[str]:
    if isinstance(least, Real) and least != solution.min_samples:
        yield f"min_samples = {least}, not {solution.min_samples}"
    ours = _metric_name(solution.options.metric, solution.options.p)
    if metric and ours and metric != ours:
        yield f"metric = {metric}, not {ours}"


def _metric_name(metric: object, p: float | None) -> str | None:
    """One name for each metric. A function or a matrix may stand for any, and has none."""
    if not isinstance(metric, str) or metric == "precomputed":
        return None
    name = SYNONYMS.get(metric, metric)
    return POWERS.get(p or 2, f"minkowski with p = {p or 2:g}") if name == "minkowski" else name


def _metric_parameters(given: dict[str, Any], solution: Solution) -> Iterator[str]:
    """Compare scikit-learn's `metric_params` with the values that this run's metric uses."""
    options, rows = solution.options, solution.points.coords[solution.points.present]
    if given.get("w") is not None or options.axis_weights:
        plain = np.ones(rows.shape[1])
        theirs = plain if given.get("w") is None else np.ravel(given["w"])
        ours = np.array(options.axis_weights or plain)
        if not _agree(theirs, ours):
            yield f"axis weights w = {_listed(theirs)}, not {_listed(ours)}"
    if options.metric == "seuclidean" and given.get("V") is not None:
        theirs, ours = np.ravel(given["V"]), rows.var(axis=0, ddof=1)
        if not _agree(theirs, ours):
            yield f"variances V = {_listed(theirs)}, not the data's {_listed(ours)}"
    if options.metric == "mahalanobis":
        covariance = np.atleast_2d(np.cov(rows, rowvar=False))
        if given.get("VI") is not None:
            if not _agree(np.atleast_2d(given["VI"]), np.linalg.inv(covariance)):
                yield "VI is not the inverse of the data's covariance matrix"
        elif given.get("V") is not None and not _agree(np.atleast_2d(given["V"]), covariance):
            yield "V is not the data's covariance matrix"


def _agree(theirs: Floats, ours: Floats) -> bool:
    """Equal to single precision. An entry near 0 is judged by the diagonal of its matrix."""
    size = np.abs(ours) if ours.ndim == 1 else np.sqrt(np.outer(ours.diagonal(), ours.diagonal()))
    return theirs.shape == ours.shape and bool((np.abs(theirs - ours) <= 1e-5 * size).all())


def _listed(values: Floats) -> str:
    return f"[{', '.join(f'{value:.6g}' for value in values[:6])}{', ...' * (len(values) > 6)}]"
